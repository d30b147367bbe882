"""One problem of every kind, in every format, passes problemtools and BAPCtools."""

import re
import shutil

import pytest

from tests.exchange import tools
from tests.support import SUM, need

pytestmark = pytest.mark.slow

TEMPLATES = ("checker", "interactive", "multi-pass", "function")
REFUSED = {("multi-pass", "legacy"), ("function", "domjudge")}
CASES = [
    (kind, format)
    for kind in ("plain", *TEMPLATES, "scored")
    for format in ("legacy", "2025-09", "domjudge")
    if (kind, format) not in REFUSED
]
INPUT = 'input: "a: 1..9, b: 1..9"\n'
SUBTASKS = "subtasks: [{name: a, points: 30, tests: a}, {name: b, points: 70, tests: b}]\n"
TESTS = {"sample": ("1 2\n", "3\n"), "a": ("2 1\n", "3\n"), "b": ("5 5\n", "10\n")}


def make_problem(ws, kind):
    if kind == "plain":
        solutions = {"reference.py": SUM, "three.py": "print(3)"}
        ws.problem(INPUT + "expect: {three.py: WA}", TESTS, solutions)
    elif kind == "scored":
        solutions = {"reference.py": SUM, "three.py": "print(3)"}
        ws.problem(INPUT + SUBTASKS + "expect: {three.py: 30}", TESTS, solutions)
    else:
        ws.judge("new", "p", "--kind", kind)


def exported(ws, kind, format):
    make_problem(ws, kind)
    # problemtools asks for Java 21, which not every machine has.
    (ws.root / "solutions/p/Solution.java").unlink(missing_ok=True)
    ws.judge("export", "p", "pack", "--format", format)
    return ws.root / "pack"


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """One place for all packages, so that BAPCtools compiles its default validator once."""
    return tmp_path_factory.mktemp("bapctools") / "contest"


@pytest.mark.parametrize(("kind", "format"), sorted(REFUSED))
def test_what_a_format_cannot_hold_is_refused(ws, kind, format):
    make_problem(ws, kind)
    assert "cannot represent" in ws.refusal("export", "p", "pack", "--format", format)


def test_a_java_grader_does_not_overwrite_the_submission(ws):
    need("javac")
    ws.judge("new", "p", "--kind", "function")
    for name in ("reference.py", "solution.cpp"):
        (ws.root / "solutions/p" / name).unlink()
    ws.judge("export", "p", "pack")
    assert [path.name for path in ws.root.glob("pack/include/java/*")] == ["Main.java"]
    assert [path.name for path in ws.root.glob("pack/submissions/*/*/*")] == ["Solution.java"]


@pytest.mark.parametrize(("kind", "format"), CASES)
def test_problemtools_accepts(ws, kind, format):
    package = exported(ws, kind, format)
    if format == "2025-09":
        tools.as_draft_version(package)
    if (kind, format) == ("multi-pass", "domjudge"):  # DOMjudge's own addition to legacy
        (package / "output_validators").rename(package / "output_validator")
        (package / "problem_statement").rename(package / "statement")
        tools.change_spec(package, validation=None, type="multi-pass")
        tools.as_draft_version(package)
    parts = ["config", "data"]
    if (kind, format) != ("scored", "2025-09"):  # it does not read this version's points
        parts.append("submissions")
    # This part feeds junk to the validators, which takes long. test_export.py does it for legacy.
    if (kind, format) == ("checker", "2025-09"):
        parts.append("validators")
    tools.assert_problemtools_accepts(package, parts)


@pytest.mark.parametrize(("kind", "format"), CASES)
def test_bapctools_gives_the_same_verdicts(ws, contest, kind, format):
    package = contest / "pack"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(exported(ws, kind, format), package, symlinks=True)
    if format != "2025-09":
        code, output = tools.bapctools(package, "upgrade")
        assert code == 0, output
    if kind == "scored":
        tools.without_scores(package)
    if kind == "function":
        tools.copy_includes_into_submissions(package)

    _, output = tools.bapctools(package, "run", "--no-generate", "--time-limit", "20")
    verdicts = dict(re.findall(r"(?m)^(\w+/\S+): +([A-Z]+) ", output))
    assert verdicts == {
        f"{path.parent.name}/{path.name}": "AC" if path.parent.name == "accepted" else "WA"
        for path in package.glob("submissions/*/*")
    }, output
    assert "AC" in verdicts.values()

    if format == "2025-09":
        _, output = tools.bapctools(package, "validate", "--input", "--overrides")
        assert "Input validation: Done" in output and "supposed to" not in output, output
