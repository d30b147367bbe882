"""What "clean" says about slow solutions, and the large tests that `--fix` adds."""

import random

import pytest

from judge.audit.corpus import CorpusEntry
from judge.audit.large_inputs import can_be_large, most_telling
from judge.audit.selection import varied
from judge.format.syntax.parser import parse_format
from judge.model import problem as model
from tests.audit.test_audit import audit, messages
from tests.support import burn

ARRAY = "input: |\n  n: 1..3000\n  a[n]: 1..1000000\n"
DISTINCT = "input()\nprint(len(set(input().split())))\n"


def format_of(text):
    return parse_format(model.Excerpt(text), None)


def array_test(values):
    return f"{len(values)}\n{' '.join(map(str, values))}\n", f"{len(set(values))}\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: -1000..1000, b: 1..9", False),
        ("repeat 12:\n  row: [.R]{6}", False),
        ("n: 1..10^9", True),
        ("n: 1..30\na[n]: 0..1", True),
        ("s: [ab]{1..500}", True),
    ],
)
def test_which_formats_allow_slow_solutions(text, expected):
    assert can_be_large(format_of(text)) is expected


@pytest.mark.slow
def test_one_large_input_holds_very_many_tiny_cases(ws):
    spec = "input: |\n  t: 1..500\n  repeat t:\n    n: 1..100\n    a[n]: 1..9\n"
    audit(
        ws.problem(spec, {"1": ("1\n1\n1\n", "1\n")}, {"reference.py": "print(input())"}),
        "--fix",
        code=0,
    )
    tests = [path.read_text().splitlines() for path in ws.root.glob("testcases/p/*lopsided*.in")]
    assert any(count == "500" and max(map(int, cases[::2])) < 10 for count, *cases in tests)


@pytest.mark.slow
def test_fix_adds_both_sides_of_a_threshold(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.threshold_inputs._MOST_S", 60)
    solutions = {"reference.py": "print(int(input()) > 7**8)"}
    problem = ws.problem("input: 'n: 1..10^7'", {"1": ("1\n", "False\n")}, solutions)
    audit(problem, "--fix", "--seconds", "600", code=0)
    tests = {int(path.read_text()) for path in ws.root.glob("testcases/p/*threshold*.in")}
    assert tests == {7**8, 7**8 + 1}


def test_skewed_inputs_with_a_large_or_a_rare_answer_are_chosen():
    answers = {"a": b"-", "b": b"-", "c": b"7", "d": b"0", "e": b"0", "f": b"900", "g": b"900"}
    entries = {
        name: CorpusEntry(model.TestCase("", b"1", answer), 1, 0)
        for name, answer in answers.items()
    }
    assert most_telling(entries, 3) == ["f", "c", "g"]


@pytest.mark.slow
def test_fix_adds_a_large_test_whose_answer_is_not_the_trivial_one(ws):
    spec = "input: |\n  n: 1..6000, goal: 1..10^18\n  a[n]: 0..4\n"
    read = "n, goal = map(int, input().split()); total = sum(map(int, input().split()))\n"
    ws.problem(
        spec,
        {"1": ("1 1\n1\n", "1\n")},
        {"reference.py": read + "print(goal if goal <= total else 'no')"},
    )
    audit(ws, "--fix", code=None)
    ws.write("a.py", read + "print(goal if goal <= total and (n < 6000 or goal < 500) else 'no')")
    assert ws.json("submit", "p", "a.py", code=1)["results"][0]["verdict"] == "WA"


def test_a_rare_kind_of_answer_is_always_chosen():
    answers = [b"%d" % number for number in range(1, 200)] + [b"-1", b"0", b"impossible"]
    entries = [CorpusEntry(model.TestCase("", b"1", answer), 1, 0) for answer in answers]
    chosen = {entry.test.answer for entry in varied(entries, 4)}
    assert {b"-1", b"0", b"impossible"} < chosen


@pytest.mark.slow
def test_repetitive_large_tests_are_a_finding_until_fix_adds_worst_cases(ws):
    tests = {"one": array_test([1000000]), "large": array_test([1] * 3000)}
    ws.problem(ARRAY, tests, {"reference.py": DISTINCT})
    [message] = messages(audit(ws, code=1), "large-tests")
    assert "small or repetitive" in message

    assert "worst-sorted" in audit(ws, "--fix", code=0)["added"]
    count, *values = map(int, (ws.root / "testcases/p/worst-sorted.in").read_text().split())
    assert count == 3000 and values == sorted(values)
    assert audit(ws, "--fix", code=0)["added"] == []


@pytest.mark.slow
def test_varied_large_tests_do_not_make_a_problem_clean_without_a_slow_solution(ws):
    values = random.Random(1).sample(range(1, 1000000), 3000)
    tests = {"ends": array_test([1, 1000000]), "one": array_test([7]), "large": array_test(values)}
    report = audit(ws.problem(ARRAY, tests, {"reference.py": DISTINCT}), code=0)
    assert not report["clean"]
    assert [each.split(":")[0] for each in report["unchecked"]] == ["slow solutions"]


@pytest.mark.slow
def test_tests_on_which_the_reference_is_far_quicker_than_it_can_be(ws, monkeypatch):
    monkeypatch.setattr("judge.audit.coverage._SEARCH_SHARE", 0)
    reference = "n = int(input())\n" + burn("0.3 * (n == 1000000)") + "print(n)"
    spec = "time_limit: 1\ninput: 'n: 1..1000000'"
    monkeypatch.setattr("judge.audit.corpus._DRAWS", 1)
    ws.problem(spec, {"1": ("1", "1")}, {"reference.py": reference})
    [message] = messages(audit(ws, code=1), "large-tests")
    assert message.startswith("the reference takes at most")
