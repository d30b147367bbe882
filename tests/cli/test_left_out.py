"""One bad file or problem never stops the others."""

from xml.etree import ElementTree

import pytest

from tests.support import SUM

SPOILT_FILES = {
    "no tests": {"b.py": SUM},
    "damaged store": {"b.py": SUM, ".cph/.b.py_00.prob": "{"},
    "interactive": {"b.py": SUM, ".cph/.b.py_00.prob": '{"interactive": true, "tests": []}'},
    "answer without input": {"b.py": SUM, "b-1.in": "1 2", "b-2.out": "3"},
    "unknown language": {"b.xyz": SUM},
    "no toolchain": {
        "b.odd": "",
        "b-1.in": "",
        "judge.yaml": "languages: {odd: {extensions: [.odd], run: no-such-program}}",
    },
}


def verdicts(document):
    return {each["solution"]: (each["verdict"], each["ok"]) for each in document["results"]}


@pytest.mark.parametrize("fault", SPOILT_FILES)
@pytest.mark.parametrize("position", [0, 1])
def test_a_bad_file_among_good_ones(ws, fault, position):
    for stem in "ac":
        ws.files(".", {f"{stem}.py": SUM, f"{stem}-1.in": "1 2", f"{stem}-1.out": "3"})
    ws.files(".", SPOILT_FILES[fault])
    bad = next(iter(SPOILT_FILES[fault]))
    names = ["a.py", "c.py"]
    names.insert(position, bad)
    document = ws.json("submit", *names, code=2)
    assert verdicts(document) == {"a.py": ("AC", True), "c.py": ("AC", True), bad: ("SKIP", False)}
    assert document["ok"] is False
    reasons = {"unknown language": "unknown-language", "no toolchain": "no-toolchain"}
    assert document["results"][-1]["unknown"] == reasons.get(fault)


@pytest.mark.parametrize("target", ["nowhere", "gone.py"])
def test_a_dead_link_among_the_solutions(ws, target):
    ws.problem(solutions={"a.py": SUM, "z.py": SUM})
    (ws.root / "solutions/p/gone.py").symlink_to(target)
    done = ws.judge("run", code=2)
    assert "gone.py is left out" in done.stderr
    assert ws.verdicts(code=2) == {"a.py": "AC", "z.py": "AC", "solutions/p/gone.py": "SKIP"}


def test_a_missing_file_for_one_problem(ws):
    ws.problem().write("a.py", SUM)
    document = ws.json("submit", "p", "gone.py", "a.py", code=2)
    assert verdicts(document) == {"a.py": ("AC", True), "gone.py": ("SKIP", False)}
    message = ws.judge("submit", "p", "gone.py", "a.py", code=2).stderr
    assert "judge: gone.py is left out: no such file" in message


@pytest.fixture
def one_damaged_spec(ws):
    for name, spec in (("a", ""), ("b", "time_limit: ["), ("c", "")):
        beside = {"statement.md": f"# Task {name}\n\nAdd."}
        ws.problem(spec, solutions={"reference.py": SUM}, beside=beside, name=name)
    return ws


@pytest.mark.parametrize("command", ["list", "generate", "audit"])
def test_a_damaged_spec_is_named_in_the_json(one_damaged_spec, command):
    document = one_damaged_spec.json(command, code=2)
    assert [each.get("id") or each["problem"] for each in document["problems"]] == ["a", "c"]
    [error] = document["errors"]
    assert error["name"] == "b"
    assert error["message"].startswith("problems/b/problem.yaml")


def test_a_booklet_keeps_its_letters(one_damaged_spec):
    ws = one_damaged_spec
    assert "without b" in ws.judge("statement", "--out", "part.html", code=2).stdout
    ws.write("problems/b/problem.yaml")
    ws.judge("statement", "--out", "whole.html")
    headings = [
        [line for line in (ws.root / name).read_text().split("\n") if "Task c</h1>" in line]
        for name in ("part.html", "whole.html")
    ]
    assert headings[0] == headings[1] != []


def test_a_failing_generator_is_a_judge_error_of_its_problem_alone(ws):
    solutions = {"reference.py": SUM}
    ws.problem("generate: {x: g.py}", solutions=solutions, beside={"g.py": "1/0"}, name="a")
    ws.problem(tests={}, solutions=solutions, name="b")
    ws.problem(solutions=solutions, name="c")
    assert ws.verdicts(code=3) == {"reference.py": "AC", "a": "JE", "b": "SKIP"}
    reasons = {result["solution"]: result["unknown"] for result in ws.json("run")["results"]}
    assert reasons["a"] == "judge-error"


def test_junit_fails_a_file_that_was_left_out(ws):
    ws.problem().write("a.py", SUM)
    ws.judge("submit", "p", "gone.py", "a.py", "--junit", "j.xml", code=2)
    root = ElementTree.parse(ws.root / "j.xml").getroot()
    assert (root.get("failures"), root.get("skipped")) == ("1", "0")
    assert "no such file" in root.find(".//failure").get("message")


def test_junit_still_skips_a_stored_solution_without_a_toolchain(ws):
    ws.problem(solutions={"b.odd": ""}).write(
        "judge.yaml", SPOILT_FILES["no toolchain"]["judge.yaml"]
    )
    ws.judge("run", "--junit", "j.xml")
    root = ElementTree.parse(ws.root / "j.xml").getroot()
    assert (root.get("failures"), root.get("skipped")) == ("0", "1")
