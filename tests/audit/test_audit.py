from typing import get_args

import pytest

from judge.audit.findings import Finding
from judge.audit.mutants.python import mutants
from judge.report.audit_findings import wording_of
from tests.support import SUM, burn, need

FORMAT = "input: |\n  a: 1..20, b: 1..20\n"
LARGER = "a, b = map(int, input().split())\nprint(a if a > b else b * 2)\n"


def audit(ws, *options, code=None):
    """Gives ample time, so that a busy machine leaves nothing unchecked."""
    return ws.json("audit", "--seconds", "900", *options, code=code)["problems"][0]


def messages(report, kind):
    return [finding["message"] for finding in report["findings"] if finding["kind"] == kind]


@pytest.mark.parametrize(
    ("source", "mutant"),
    [
        ("x = (a) < (b)", "x = (a) <= (b)"),
        ("x = 0 <= r < n", "x = r < n"),
        ("x = range(n)", "x = range(n - 1)"),
        ("x = '한' * 4", "x = '한' * 5"),
        ("x = a and (b or c)", "x = (b or c)"),
        ("x = a and b", "x = a or b"),
        ("x = min(a, b)", "x = max(a, b)"),
        ("x = [(0, 1), (1, 0)]", "x = [(1, 0)]"),
        ("x = g[i][j]", "x = g[j][i]"),
        ("x += 1", "pass"),
    ],
)
def test_mutates_as_people_err(source, mutant):
    assert mutant in [each.after for each in mutants(source.encode())[0]]


def test_mutants_that_there_was_no_time_for_are_not_clean(ws, monkeypatch):
    monkeypatch.setattr("judge.audit.coverage._SEARCH_SHARE", 0)
    tests = {"least": ("1 1\n", "2\n"), "most": ("20 20\n", "40\n")}
    report = audit(ws.problem(FORMAT, tests, {"reference.py": LARGER}), code=0)
    assert not report["clean"] and "the time ran out" in report["unchecked"][0]


def test_fix_closes_the_holes_and_then_adds_nothing(ws):
    ws.problem(FORMAT, {"sample": ("5 2\n", "5\n")}, {"reference.py": LARGER})
    report = audit(ws, code=1)
    assert any("+ print(a if a >= b else b * 2)" in each for each in messages(report, "mutant"))
    assert "a is never 20, its maximum" in messages(report, "bound")
    before = ws.snapshot()
    fixed = audit(ws, "--fix", code=0)
    after = ws.snapshot()
    assert fixed["added"] and before.items() < after.items()
    assert audit(ws, "--fix", code=0)["mutants"] == fixed["mutants"]
    assert ws.snapshot() == after


def test_a_mutant_that_is_right_is_neither_a_finding_nor_killed(ws):
    source = LARGER.replace(" * 2", "")
    report = audit(
        ws.problem(FORMAT, {"1": ("1 20", "20"), "2": ("20 1", "20")}, {"reference.py": source})
    )
    counts = report["mutants"]
    assert [each["after"] for each in counts["no_difference"]] == ["print(a if a >= b else b)"]
    assert (counts["killed"], report["findings"]) == (counts["total"] - 1, [])


def test_unsound_tests(ws):
    need("gcc")
    tests = {"a": ("1 2\n", "3"), "b": ("1 2 \r\n", "3"), "c": ("0 3", "3"), "d": ("20 20", "4")}
    reference = {"reference.c": 'int main() { __builtin_puts("3"); }'}
    report = audit(ws.problem(FORMAT, tests, reference), code=1)
    assert messages(report, "duplicate") == ["b has the same input as a"]
    assert messages(report, "invalid-input") == ["c: line 1, value 1: a = 0, expected 1..20"]
    assert messages(report, "answer")[0].startswith("d: the reference gets WA")


@pytest.mark.slow
def test_a_time_limit_that_separates_badly(ws):
    solutions = {"near.py": burn(0.3) + SUM, "slow.py": burn(0.55) + SUM}
    ws.problem("time_limit: 0.5\nexpect: {slow.py: TLE}", solutions=solutions)
    assert [each.split()[0] for each in messages(audit(ws), "time-limit")] == list(solutions)
    shown = ws.judge("audit", code=1).stdout
    assert "█" in shown and "separate them" in shown


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("all(a == b for a, b in zip(output, answer))", ["accepts empty", "accepts truncated"]),
        ("len(output) == len(answer)", ["accepts junk"]),
        ("list(map(int, output)) == [1, 2]", ["crashes on junk"] * 2),
        ("output == answer", []),
    ],
)
def test_weak_checkers(ws, test, words):
    checker = f"import sys\noutput, answer = (open(n, 'rb').read().split() for n in sys.argv[2:4])\nexit(not ({test}))"
    found = messages(
        audit(ws.problem("checker: c.py", {"1": ("", "1 2")}, beside={"c.py": checker})), "checker"
    )
    assert len(found) == len(words)
    assert all(word in message for word, message in zip(words, found, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["checker", "interactive"])
def test_a_new_problem_reaches_a_clean_audit(ws, kind):
    ws.judge("new", "p", "--kind", kind)
    assert audit(ws, "--fix", code=0)["added"]


def test_a_reference_that_crashes_on_valid_input(ws):
    reference = "a, b = map(int, input().split())\nprint(100 // (a - b))"
    ws.problem(FORMAT, {"1": ("2 1", "100")}, {"reference.py": reference})
    assert "RE on a valid input" in messages(audit(ws, code=1), "answer")[0]


def test_a_doubtful_reference_answers_no_new_test(ws):
    ws.problem(FORMAT, {"1": ("2 1", "4")}, {"reference.py": SUM})
    assert audit(ws, "--fix", code=1)["added"] == []


def test_what_was_not_checked_is_never_called_clean(ws):
    ws.problem(solutions={"a.py": SUM})
    assert not audit(ws, code=0)["clean"]
    shown = ws.judge("audit").stdout
    assert "clean" not in shown
    assert "not checked: inputs and bounds; answers and mutants" in shown.splitlines()[0]


def test_the_result_comes_first_and_the_next_step_last(ws):
    ws.problem(FORMAT, {"1": ("1 1\n", "2\n")}, {"reference.py": "print(2)"})
    lines = ws.judge("audit", code=1).stdout.splitlines()
    assert lines[0] == "p: 2 findings" and lines[-1].startswith("Next: run this again with --fix")
    assert not any("killed" in line or "█" in line for line in lines)
    verbose = ws.judge("audit", "-v", code=1).stdout
    assert "3 killed" in verbose and "█" in verbose and verbose.splitlines()[-1] == lines[-1]


def test_every_class_of_finding_has_its_wording():
    assert set(get_args(Finding)) == set(wording_of.registry) - {object}


@pytest.mark.slow
def test_a_sum_that_no_test_comes_near(ws):
    spec = "input: |\n  t: 1..10\n  repeat t:\n    n: 1..200\n  sum n <= 1000\n  sum t <= 99"
    ws.problem(spec, {"1": ("1\n200\n", "1")}, {"reference.py": "print(input())"})
    assert [m for m in messages(audit(ws), "bound") if "sum" in m] == [
        "sum n never comes within a tenth of 1000"
    ]
    assert audit(ws, "--fix", code=0)["findings"] == []


@pytest.mark.parametrize("read", ["", "[*map(int, output)] and "])
def test_a_checker_that_looks_at_only_the_start(ws, read):
    checker = f"import sys\noutput, answer = (open(n, 'rb').read().split() for n in sys.argv[2:4])\ntry: exit(not ({read}len(output) == len(answer) and output[0] == answer[0]))\nexcept ValueError: exit(1)"
    ws.problem("checker: c.py", {"1": ("", "5 6 7")}, beside={"c.py": checker})
    assert messages(audit(ws), "checker") == ["c.py accepts nonsense as value 3 of 3 on 1"]


@pytest.mark.slow
def test_a_wrong_solution_that_passes_is_a_finding_and_fix_catches_it(ws):
    solutions = {
        "reference.py": "print(input())",
        "w.py": "n = int(input()); print(n + (n == 7 * 1234))",
    }
    spec = "input: 'n: 8600..8700'\nexpect: {w.py: WA}"
    ws.problem(spec, {"1": ("8600", "8600")}, solutions)
    assert messages(audit(ws), "solution") == ["w.py gets AC, not WA"]
    assert messages(audit(ws, "--fix"), "solution") == []


SUBTASKS = """
subtasks:
  - {name: tiny, points: 10, tests: "tiny/*", require: "a <= 3 and b <= 3"}
  - {name: equal, points: 20, tests: "equal-*", require: a == b}
  - {name: all, points: 70, tests: "all/*", requires: [tiny, equal]}
"""


@pytest.mark.slow
def test_each_subtask_is_validated_audited_and_filled(ws):
    tests = {"tiny/1": ("4 1", "5"), "equal-1": ("2 2", "4"), "all/1": ("20 3", "23")}
    report = audit(ws.problem(SUBTASKS + FORMAT, tests, {"reference.py": SUM}))
    assert "subtask tiny requires" in messages(report, "invalid-input")[0]
    assert "in subtask tiny, b is never 3, its maximum" in messages(report, "bound")
    assert any(each.startswith("in subtask tiny") for each in messages(report, "mutant"))
    ws.files("testcases/p/tiny", {"1.in": "1 2", "1.out": "3"})
    added = audit(ws, "--fix", code=0)["added"]
    assert {name[:4] for name in added} == {"tiny", "equa", "all/"}
    assert audit(ws, "--fix", code=0)["added"] == []
    assert "equal-added" in ws.judge("add-test", "p", stdin="19  19\n").stdout


@pytest.mark.slow
def test_a_solution_whose_score_hangs_on_the_limit(ws):
    spec = "time_limit: 0.5\nexpect: {slow.py: 40}\nsubtasks: [{name: s, points: 40, tests: s}, {name: l, points: 60, tests: l}]"
    slow = "n = int(input())\n" + burn("0.6 * n") + "print(n)"
    ws.problem(
        spec, {"s": ("0", "0"), "l": ("1", "1")}, {"slow.py": slow, "a.py": "print(input())"}
    )
    report = audit(ws, code=1)
    assert messages(report, "time-limit")[0].startswith("slow.py in l takes")
    assert 0.1 <= report["time_limit"]["recommended_s"] < 0.5


@pytest.mark.slow
@pytest.mark.parametrize("forever", ["while True: pass", "import time; time.sleep(99)"])
def test_no_limit_is_recommended_if_an_accepted_solution_had_to_be_stopped(ws, forever):
    solutions = {"stuck.py": forever, "a.py": "print(input())"}
    ws.problem("time_limit: 0.3", {"1": ("0", "0")}, solutions)
    report = audit(ws, code=1)
    slowest = report["time_limit"]["slowest_accepted"]
    assert (slowest["solution"], slowest["stopped"]) == ("stuck.py", True)
    assert report["time_limit"]["recommended_s"] is None
    said = " ".join(ws.judge("audit", "p", "--verbose", code=1).stdout.split())
    assert "the limit that it needs is not known" in said and "Add a test" not in said


def test_checks(ws):
    checks = {
        "invalid-input/zero.in": "0 1",
        "invalid-input/fine.in": "1 1",
        **{
            f"{kind}-output/{name}.{end}": text
            for kind in ("right", "wrong")
            for name, got in (("same", "3"), ("other", "4"))
            for end, text in (("in", "1 2"), ("out", "3"), ("got", got))
        },
        "wrong-output/half.in": "",
        "typo/a.in": "",
    }
    ws.problem(FORMAT).files("problems/p/checks", checks)
    faulty = [each.split()[0].removeprefix("checks/") for each in messages(audit(ws), "check")]
    assert faulty == [
        "invalid-input/fine",
        "right-output/other",
        "typo/a.in",
        "wrong-output/half",
        "wrong-output/same",
    ]
