"""Writes problems as one Gradescope autograder, which holds a copy of this judge."""

import importlib.metadata
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judge.authoring.generated_tests import refresh
from judge.engine.engine import Engine
from judge.exchange.files import EXECUTABLE, write_files
from judge.exchange.notes import Consequence, Loss, Note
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
    """Writes Gradescope's two scripts, the judge and the problems. Returns the notes on them."""
    scripts = {"setup.sh": _SETUP, "run_autograder": _RUN}
    write_files(folder, {**scripts, "requirements.txt": _requirements().encode()})
    for name in scripts:
        (folder / name).chmod(EXECUTABLE)
    shutil.copytree(_PACKAGE, folder / "judge", ignore=shutil.ignore_patterns("__pycache__"))
    for problem in problems:
        refresh(engine, problem)
        _write_spec_and_programs(engine, problem, folder / "workspace/problems" / problem.id)
        _write_tests(problem, folder / "workspace/testcases" / problem.id)
    workspace = problems[0].location.workspace
    if workspace and (workspace / "judge.yaml").is_file():
        shutil.copyfile(workspace / "judge.yaml", folder / "workspace/judge.yaml")
    if engine.settings.includes:
        return [Loss("the libraries under 'include:' are not in it", Consequence.SOLUTION_MAY_FAIL)]
    return []


def _requirements() -> str:
    """Returns a requirements.txt of what the judge needs, without its extras."""
    requirements = importlib.metadata.requires("judge-harness") or []
    return "".join(f"{line}\n" for line in requirements if "extra ==" not in line)


def _spec_for_judging(problem: Problem) -> dict[str, Any]:
    """Returns the keys of the problem's spec, without those that only a setter needs."""
    path = problem.folder / SPEC
    if not path.is_file():
        return {}
    spec = yaml_files.load(path).plain() or {}
    return {key: value for key, value in spec.items() if key not in _FOR_SETTERS}


def _write_spec_and_programs(engine: Engine, problem: Problem, folder: Path) -> None:
    folder.mkdir(parents=True)
    spec = _spec_for_judging(problem)
    helpers = {"checker": problem.checking.checker, "interactor": problem.task.interactor}
    for role, helper in helpers.items():
        if helper is None:
            continue
        # Each program gets a folder with all of the files that it needs, wherever those lay.
        sources, _ = engine.read_helper(problem, helper)
        write_files(folder / role, sources.files)
        if not isinstance(spec[role], dict):
            spec[role] = {"args": list(helper.args)}
        spec[role]["program"] = role
    if problem.task.supplied:
        shutil.copytree(problem.task.supplied, folder / "supplied")
        spec["supplied"] = "supplied"
    if problem.task.function and "prelude" in spec:
        (folder / "prelude.py").write_text(problem.task.function.prelude, "utf-8")
        spec["prelude"] = "prelude.py"
    (folder / SPEC).write_text(yaml_files.dump(spec), "utf-8")


def _write_tests(problem: Problem, folder: Path) -> None:
    for test in problem.tests:
        for extension, source in (("in", test.input), ("out", test.answer)):
            if source:
                content = text.read_test_file(source, problem)
                write_files(folder, {f"{test.name}.{extension}": content})
