"""Writes problems as one Gradescope autograder, which holds a copy of this judge."""

import importlib.metadata
import shutil
from collections.abc import Sequence
from pathlib import Path

from judge.authoring.generated_tests import refresh
from judge.engine.engine import Engine
from judge.exchange.kattis.writer.programs import write_files
from judge.exchange.notes import (
    Consequence,
    Loss,
    Note,
)
from judge.model.problem import Problem
from judge.workspace import text, yaml_files
from judge.workspace.workspace import SPEC

_PACKAGE = Path(__file__).parents[1]
_FOR_SETTERS = ("reference", "expect", "generate", "generator", "validator")
_SETUP = b"""#!/bin/sh
# Add the packages of any other language that students may use.
set -e
cd "$(dirname "$0")"
wanted=
command -v g++ >/dev/null || wanted="$wanted g++"
command -v javac >/dev/null || wanted="$wanted default-jdk-headless"
python3 -c 'import ensurepip' 2>/dev/null || wanted="$wanted python3 python3-venv libseccomp2"
if [ -n "$wanted" ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $wanted
fi
python3 -m venv environment
environment/bin/python -m pip install --quiet --requirement requirements.txt
"""
_RUN = b"""#!/bin/sh
cd "$(dirname "$0")"
[ -d source ] || cd ..
PYTHONPATH=source exec source/environment/bin/python -m judge.cli.autograder
"""


def write_autograder(engine: Engine, problems: Sequence[Problem], folder: Path) -> list[Note]:
    """Returns what the user should know."""
    needs = importlib.metadata.requires("judge-harness") or ()
    requirements = "".join(f"{each}\n" for each in needs if "extra ==" not in each).encode()
    write_files(
        folder, {"setup.sh": _SETUP, "run_autograder": _RUN, "requirements.txt": requirements}
    )
    for script in ("setup.sh", "run_autograder"):
        (folder / script).chmod(0o755)
    shutil.copytree(_PACKAGE, folder / "judge", ignore=shutil.ignore_patterns("__pycache__"))
    for problem in problems:
        refresh(engine, problem)
        _write_problem(engine, problem, folder / "workspace")
    settings = (problems[0].location.workspace or folder) / "judge.yaml"
    if settings.is_file():
        shutil.copyfile(settings, folder / "workspace/judge.yaml")
    if engine.settings.includes:
        return [Loss("the libraries under 'include:' are not in it", Consequence.SOLUTION_MAY_FAIL)]
    return []


def _write_problem(engine: Engine, problem: Problem, workspace: Path) -> None:
    own = workspace / "problems" / problem.id
    own.mkdir(parents=True)
    path = problem.folder / SPEC
    spec = (yaml_files.load(path).plain() if path.is_file() else None) or {}
    spec = {key: value for key, value in spec.items() if key not in _FOR_SETTERS}
    # Each program goes with the files that it names, wherever those lay.
    for role, helper in {
        "checker": problem.checking.checker,
        "interactor": problem.task.interactor,
    }.items():
        if helper:
            write_files(own / role, engine.read_helper(problem, helper)[0].files)
            entry = spec[role] if isinstance(spec[role], dict) else {"args": list(helper.args)}
            spec[role] = entry | {"program": role}
    if problem.task.supplied:
        shutil.copytree(problem.task.supplied, own / "supplied")
        spec["supplied"] = "supplied"
    (own / SPEC).write_text(yaml_files.dump(spec), "utf-8")
    for test in problem.tests:
        parts = {"in": test.input, "out": test.answer}
        files = {
            f"{test.name}.{end}": text.read_test_file(p, problem) for end, p in parts.items() if p
        }
        write_files(workspace / "testcases" / problem.id, files)
