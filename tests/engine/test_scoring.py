import subprocess

import pytest

from tests.support import SUM, need

SUBTASKS = """
time_limit: 0.2
subtasks:
  - {name: a, points: 20, tests: "a/*"}
  - {name: b, points: 30, tests: "b/*", requires: a, scoring: sum}
  - {name: c, points: 50, tests: ["b/1", "c/*"], scoring: prefix}
"""
TESTS = {name: (name, "ok") for name in ("a/1", "a/2", "b/1", "b/2", "b/3", "c/1")}


def failing(how, *names):
    return f"if input() in {names}:\n    {how}\nelse: print('ok')"


@pytest.mark.parametrize(
    ("source", "verdicts", "scores"),
    [
        (failing("pass"), "AC AC AC AC AC AC", [20, 30, 50]),
        (failing("pass", "a/1"), "WA AC AC AC AC AC", [0, 0, 50]),
        (failing("pass", "b/2", "c/1"), "AC AC AC WA AC WA", [20, 20, 25]),
        (failing("while 1: pass", "a/1"), "TLE SKIP AC SKIP SKIP AC", [0, 0, 50]),
        (failing("while 1: pass", "b/1"), "AC AC TLE AC AC SKIP", [20, 20, 0]),
    ],
)
def test_subtasks(ws, source, verdicts, scores):
    result = ws.problem(SUBTASKS, TESTS).submit(source)
    assert " ".join(test["verdict"] for test in result["tests"]) == verdicts
    assert [subtask["score"] for subtask in result["subtasks"]] == scores
    assert (result["score"], result["max_score"]) == (sum(scores), 100)


def test_expectations(ws):
    expect = """
        scoring: sum
        expect:
          "*": TLE
          exact.py: [WA, RE]
          score.py: 83.3333
          other_score.py: 50
          rule.py: {permitted: [AC, WA], required: WA, rules: [{tests: "a/*", permitted: AC}]}
          broken_rule.py: {rules: [{tests: "b/*", permitted: AC}]}"""
    names = ["exact.py", "score.py", "rule.py", "other_score.py", "broken_rule.py", "glob.py"]
    ws.problem(expect, TESTS, dict.fromkeys(names, failing("pass", "b/1")))
    met = {each["solution"] for each in ws.json("run", code=1)["results"] if each["ok"]}
    assert met == set(names[:3])


def test_a_test_in_no_subtask_counts_for_the_verdict_only(ws):
    ws.problem(SUBTASKS, {**TESTS, "stray": ("stray", "ok"), "sample": ("", "")})
    result = ws.submit(
        failing("pass", "stray").replace("input()", "open(0).read()"),
        "--test",
        "[!s]*",
        "--test",
        "stray",
    )
    assert (result["verdict"], result["score"]) == ("WA", 100)
    warning = ws.judge("list").stderr
    assert "stray" in warning and "sample" not in warning


GENERATOR = "import random, sys\nprint(random.randrange(10**9), sys.argv[1])"


@pytest.fixture
def generating(ws):
    spec = "generate:\n  big/1: g.py 5\n  big/2: g.py 5"
    return ws.problem(spec, solutions={"reference.py": SUM}, beside={"g.py": GENERATOR})


def test_generated_tests_come_from_the_spec_alone(generating):
    folder = generating.root / "testcases/p/generated"
    (result,) = generating.json("run", code=0)["results"]
    assert [test["name"] for test in result["tests"]] == ["1", "big/1", "big/2"]
    first = (folder / "big/1.in").read_text()
    assert first != (folder / "big/2.in").read_text()
    (folder / "big/1.in").unlink()
    assert generating.json("generate")["problems"][0]["written"] == ["big/1"]
    assert (folder / "big/1.in").read_text() == first
    subprocess.run([need("git"), "init", "-q"], cwd=generating.root, check=True)
    status = subprocess.check_output(["git", "status", "-uall"], cwd=generating.root, text=True)
    assert "1.in" in status and "generated" not in status


def test_stale_tests_are_made_again_and_a_persons_are_left(generating):
    def written():
        return generating.json("generate")["problems"][0]["written"]

    assert (written(), written()) == (["big/1", "big/2"], [])
    generating.write("solutions/p/reference.py", SUM + "  # changed")
    assert len(written()) == 2
    mine = generating.files("testcases/p/generated", {"mine.in": "1 1", "mine.out": "2"})
    generating.write("problems/p/problem.yaml", "generate:\n  big/1: g.py 6")
    assert written() == ["big/1"]
    assert not (mine / "big/2.in").exists()
    generating.write("problems/p/problem.yaml", "generate:\n  big/1: g.py 6\n  mine: g.py 1")
    assert "mine.in" in generating.refusal("generate")


def test_a_failing_generator_writes_no_test(generating):
    generating.write("problems/p/g.py", "print(1, 2); 1/0")
    assert "ZeroDivisionError" in generating.judge("run", code=3).stderr
    assert not list(generating.root.glob("testcases/p/generated/**/*.in"))
