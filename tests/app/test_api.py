import re
import sys

import pytest

import judge
from tests.support import ROOT, SUM


def test_the_offered_names_exist_and_are_documented():
    manual = (ROOT / "docs/api.md").read_text()
    for name in judge.__all__:
        assert getattr(judge, name).__name__ == name
        assert re.search(rf"(?m)^\| (`\w+`, )?`{name}\b", manual), name


def test_results_are_values_and_nothing_is_printed(ws, capfd):
    ws.problem("expect: {quiet.py: WA}", solutions={"quiet.py": ""})
    problem = judge.load_problem("p", ws.root)
    stored = judge.judge_solution(problem, problem.solutions[0])
    assert (stored.verdict, stored.ok, stored.first_failure.name) == ("WA", True, "1")
    mine = judge.judge_solution(problem, ws.write("mine.txt", SUM), language="python", jobs=1)
    assert (mine.verdict, mine.score) == (judge.Verdict.AC, 100)
    with pytest.raises(judge.UsageError):
        judge.judge_solution(problem, "missing.py")
    assert capfd.readouterr() == ("", "")


def test_the_documented_examples_run(ws):
    first, reward, example = re.findall(
        r"(?s)```python\n(.*?)```", (ROOT / "docs/api.md").read_text()
    )
    exec(first, {})
    exec(reward, {})
    ws.problem(solutions={"a.py": SUM, "b.py": ""}).write("test_solutions.py", example)
    ws.command = [sys.executable, "-m", "pytest"]
    assert "1 failed, 1 passed" in ws.judge("-q", code=1).stdout


def test_a_submitted_file_that_was_skipped_is_not_ok(ws):
    ws.problem(solutions={"a.cpp": ""}).write("judge.yaml", "languages: {cpp: {program: absent}}")
    problem = judge.load_problem("p", ws.root)
    results = (
        judge.judge_solution(problem, each) for each in (*problem.solutions, ws.write("b.cpp"))
    )
    assert [(each.verdict, each.ok) for each in results] == [("SKIP", True), ("SKIP", False)]


def test_a_doubtful_checker_is_a_warning(ws):
    ws.problem("checker: {program: c.py, protocol: testlib}", beside={"c.py": "print(0)"})
    problem = judge.load_problem("p", ws.root)
    with pytest.warns(RuntimeWarning, match="cms") as caught:
        judge.judge_solution(problem, ws.write("a.py"))
    assert caught[0].filename == __file__
