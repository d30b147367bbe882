import pytest

from judge.audit.mutation import mutants
from tests.support import SUM, burn, need

FORMAT = "input: |\n  a: 1..20, b: 1..20\n"
LARGER = "a, b = map(int, input().split())\nprint(a if a > b else b * 2)\n"


def audit(ws, *options, code=None):
    return ws.json("audit", *options, code=code)["problems"][0]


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
    assert mutant in [each.after for each in mutants(source.encode())]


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
    assert any("not Python" in note for note in report["notes"])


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
