"""Runs problemtools and BAPCtools on exported packages.

Neither reads every package that the specification allows, so each gets a copy in which only what
it cannot read is rearranged. docs/exchange.md lists those differences.
"""

import os
import re
import shutil
import subprocess

import yaml

from tests.support import ROOT, need

BAPCTOOLS = ROOT / ".venv/bapctools/bin/bt"
"""Where `make bapctools` puts it."""


def assert_problemtools_accepts(package, parts=("config", "validators", "data", "submissions")):
    need("pypy3")
    command = [need("verifyproblem"), package, "-p", *parts]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "tested: 0 errors" in done.stdout, done.stdout + done.stderr


def change_spec(package, **changes):
    """Sets keys of problem.yaml. None removes one."""
    path = package / "problem.yaml"
    spec = yaml.safe_load(path.read_text()) | changes
    path.write_text(yaml.safe_dump({key: each for key, each in spec.items() if each is not None}))


def as_draft_version(package):
    """Turns a 2025-09 package into the draft of that version which problemtools knows."""
    change_spec(package, problem_format_version="2023-07-draft")
    validator = package / "output_validator"
    if (validator / "build").exists():
        program = validator.rename(package / "program")
        validator.mkdir()
        program.rename(validator / "program")
    for pattern in ("data/**/test_group.yaml", "data/**/*.download"):
        for path in list(package.glob(pattern)):
            path.unlink()


def copy_includes_into_submissions(package):
    """Does what the specification says a judge must, and BAPCtools does not."""
    languages = {".py": "python3", ".cpp": "cpp"}
    for submission in list(package.glob("submissions/*/*")):
        if submission.is_file():
            folder = submission.with_name(submission.name.replace(".", "_"))
            folder.mkdir()
            submission.rename(folder / submission.name)
            submission = folder
        language = languages[next(submission.iterdir()).suffix]
        shutil.copytree(package / "include" / language, submission, dirs_exist_ok=True)
    (package / "submissions/submissions.yaml").unlink(missing_ok=True)


def without_scores(package):
    """Turns a scored package into a pass-fail one, since BAPCtools refuses any other."""
    change_spec(package, type="pass-fail", grading=None)
    for path in package.glob("data/**/test_group.yaml"):
        settings = yaml.safe_load(path.read_text())
        arguments = {key: each for key, each in settings.items() if key.endswith("_args")}
        path.write_text(yaml.safe_dump(arguments))
    for folder in list(package.glob("submissions/partially_accepted")):
        folder.rename(folder.with_name("wrong_answer"))
    (package / "submissions/submissions.yaml").unlink(missing_ok=True)


def bapctools(package, *words):
    """Returns the exit code and the output. Builds are cached beside the package's parent."""
    need("pypy3")
    cache = package.parent.parent
    environment = {**os.environ, "TMPDIR": str(cache), "XDG_CONFIG_HOME": str(cache)}
    done = subprocess.run(
        [need(str(BAPCTOOLS)), *words, "--no-bar"],
        cwd=package,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    without_colours = re.sub(r"\x1b\[[0-9;]*m", "", done.stdout)  # it adds them where CI is set
    return done.returncode, without_colours
