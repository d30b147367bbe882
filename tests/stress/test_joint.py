"""One search for several solutions."""

from collections import Counter
from itertools import count

import pytest

from judge.stress import differential
from judge.stress.stress_test import StressTest
from tests.support import COUNTER, PAIR, SUM, SUM_CPP, need

SPEC = "input: 'a: 0..6, b: 0..2'"
QUICK = ("--seed", "1", "--seconds", "60")


def wrong_if(condition):
    return PAIR + f"print(a + b + ({condition}))"


def contest(ws, solutions, spec=SPEC, **problem):
    ws.problem(spec, {"1": ("0 0\n", "0\n")}, {"reference.py": SUM}, **problem)
    ws.files("subs", solutions)


def by_name(report):
    return {each["solution"].rpartition("/")[2]: each for each in report["solutions"]}


@pytest.fixture
def short_search(monkeypatch):
    """Ends a search soon after it has seen all of these few inputs, whatever the clock says."""
    monkeypatch.setattr("judge.stress.search._MOST_DRAWS_WITHOUT_NEW_INPUT", 150)


def test_solutions_are_grouped_by_their_own_smallest_input(ws):
    solutions = {
        "a.py": wrong_if("a >= 5"),
        "b.py": wrong_if("a >= 2"),
        "c.py": PAIR + "assert a < 2\nprint(a + b)",
        "d.py": wrong_if("b == 2 and a < 2"),
    }
    contest(ws, solutions)
    report = ws.json("stress", "p", *(f"subs/{name}" for name in solutions), *QUICK, code=1)
    found = [(each["solution"], each["verdict"], each["input"]) for each in report["solutions"]]
    assert found == [
        ("subs/a.py", "WA", "5 0\n"),
        ("subs/b.py", "WA", "2 0\n"),
        ("subs/c.py", "RE", "2 0\n"),
        ("subs/d.py", "WA", "0 2\n"),
    ]
    assert report["groups"] == [["subs/b.py", "subs/c.py"], ["subs/a.py"], ["subs/d.py"]]
    alone = ws.json("stress", "p", "subs/a.py", *QUICK, code=1)
    assert set(report["solutions"][0]) >= set(alone) - {"format", "replay_seed", "worst_case"}


def test_save_adds_only_the_tests_that_are_needed(ws):
    conditions = {"a.py": "a >= 5", "b.py": "a >= 2", "c.py": "b == 2 and a == 0"}
    contest(ws, {name: wrong_if(condition) for name, condition in conditions.items()})
    report = ws.json("stress", "p", "--each", "subs", "--save", *QUICK, code=1)
    saved = [(ws.root / f"testcases/p/{name}.in").read_text() for name in report["saved"]]
    assert saved == ["5 0\n", "0 2\n"]
    assert [each["rejected_by"] for each in report["solutions"]] == [
        "stress-1",
        "stress-1",
        "stress-2",
    ]
    results = ws.json("submit", "p", *(f"subs/{name}" for name in conditions))["results"]
    assert [result["verdict"] for result in results] == ["WA"] * 3


def test_save_refuses_what_the_problem_forbids(ws):
    contest(ws, {"a.py": wrong_if("a >= 8"), "b.py": wrong_if("a == 3")})
    wider = ("--format", "a: 0..9, b: 0..2")
    done = ws.judge("stress", "p", "--each", "subs", "--save", *wider, *QUICK, code=1)
    assert "the input for subs/a.py is not saved, as the problem does not allow it" in done.stderr
    assert done.stdout.count("Saved as") == 1
    assert (ws.root / "testcases/p/stress-1.in").read_text() == "3 0\n"


def test_the_reference_answers_each_input_once(ws, monkeypatch, short_search):
    asked = Counter()
    real_answer = differential.answer

    def counted_answer(reference, test):
        asked[test.input] += 1
        return real_answer(reference, test)

    monkeypatch.setattr(differential, "answer", counted_answer)
    contest(ws, {"a.py": wrong_if("a == 4"), "b.py": wrong_if("b == 2"), "c.py": SUM})
    report = ws.json("stress", "p", "--each", "subs", "-j", "2", *QUICK, code=1)
    assert [each["found"] for each in report["solutions"]] == [True, True, False]
    assert len(asked) >= report["solutions"][2]["distinct"] > 10
    assert set(asked.values()) == {1}


def test_what_cannot_be_run_stops_nothing_and_is_not_called_fine(ws):
    contest(ws, {"bad.py": "def (", "odd.xyz": "?", "wrong.py": wrong_if("a == 1")})
    words = ("stress", "p", "gone.py", "solutions/p/reference.py", "--each", "subs", *QUICK)
    found = by_name(ws.json(*words, code=2))
    assert found["wrong.py"]["input"] == "1 0\n"
    for name, reason in [("bad.py", "CE"), ("odd.xyz", "unknown language"), ("gone.py", "no such")]:
        assert found[name]["found"] is None and reason in found[name]["error"]
    assert found["reference.py"]["reference"] and not found["reference.py"]["compared"]
    said = ws.judge(*words, code=2).stdout
    assert "subs/bad.py was not checked: CE" in said
    assert "1 of 5 solutions failed, in 1 group; 3 could not be checked." in said
    assert "Nothing was found" not in said


@pytest.mark.slow
def test_a_checker_that_fails_on_one_solution_costs_only_that_one(ws, short_search):
    checker = """
        import sys
        output, answer = (open(path).read().split() for path in sys.argv[2:4])
        sys.exit(3 if output == ["boom"] else int(output != answer))
        """
    solutions = {"a.py": "print('boom')", "b.py": wrong_if("a == 2")}
    contest(ws, solutions, SPEC + "\nchecker: check.py", beside={"check.py": checker})
    found = by_name(ws.json("stress", "p", "--each", "subs", *QUICK, code=3))
    assert found["a.py"]["found"] is None and "JE" in found["a.py"]["error"]
    assert found["b.py"]["input"] == "2 0\n"


@pytest.mark.slow
def test_a_later_failure_of_the_reference_loses_no_counterexample(ws):
    contest(ws, {"a.py": wrong_if("a == 1"), "b.py": SUM})
    ws.files(".", {"g.py": COUNTER, "brute.py": PAIR + "assert a < 5\nprint(a + b)"})
    options = ("--generator", "g.py", "--against", "brute.py", "--seed", "0", "--seconds", "60")
    found = by_name(ws.json("stress", "p", "--each", "subs", *options, code=2))
    assert found["a.py"]["input"] == "1 0\n"
    assert found["b.py"]["found"] is None and "brute.py fails" in found["b.py"]["error"]


def test_every_solution_meets_the_stored_tests(ws, short_search):
    ws.problem(SPEC, {"far": ("77 1\n", "78\n")}, {"reference.py": SUM})
    ws.files("subs", {"a.py": SUM, "b.py": wrong_if("a == 77"), "c.py": wrong_if("a > 70")})
    report = ws.json("stress", "p", "--each", "subs", *QUICK, code=1)
    assert [each.get("input") for each in report["solutions"]] == [None, "77 1\n", "77 1\n"]


@pytest.mark.slow
def test_right_solutions_in_two_languages_pass(ws, short_search):
    need("g++")
    contest(ws, {"a.cpp": SUM_CPP, "b.py": SUM, "README.md": "notes"})
    said = ws.judge("stress", "p", "--each", "subs", *QUICK).stdout
    assert "Nothing was found for 2 solutions:\n  subs/a.cpp\n  subs/b.py\nNo difference" in said


def test_ctrl_c_keeps_the_failures_and_clears_nobody(ws, monkeypatch):
    real_run = StressTest.run
    rounds = count(1)

    def run_until_second_round(*arguments, **named):
        if next(rounds) == 2:
            raise KeyboardInterrupt
        return real_run(*arguments, **named)

    monkeypatch.setattr(StressTest, "run", run_until_second_round)
    contest(ws, {"a.py": wrong_if("a == 1"), "b.py": SUM})
    report = ws.json("stress", "p", "--each", "subs", *QUICK, code=130)
    assert report["interrupted"]
    assert [each["found"] for each in report["solutions"]] == [True, None]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no file to test"),
        (["--each", "subs"], "a problem is missing"),
        (["p", "--each", "nowhere"], "is not a folder"),
        (["p", "--each", "empty"], "holds no solutions"),
        (["subs/a.py", "subs/a.py"], "FILE --against FILE"),
        (["subs/a.py", "subs/a.py", "subs/a.py"], "name their problem"),
    ],
)
def test_a_wrong_command_line_is_explained(ws, words, message):
    contest(ws, {"a.py": SUM})
    (ws.root / "empty").mkdir()
    assert message in ws.refusal("stress", *words)
