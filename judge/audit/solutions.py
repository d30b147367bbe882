"""Compares the result of each stored solution with what the spec expects of it.

If a solution that should fail passes every test, `--fix` runs a stress test on it and adds the
counterexample as a test.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from judge.audit.corpus import CorpusEntry
from judge.audit.findings import AuditLog, UnexpectedResult, UnjudgedSolution
from judge.audit.suite import Suite
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.model.errors import UsageError
from judge.model.events import Stage
from judge.model.job import Job
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.stress.stress_test import StressTest

_STRESS_S = 10
_LONGEST_NAME = 80


class SolutionCheck:
    """The audit of a problem's stored solutions, on the tests that the suite has by now."""

    def __init__(self, engine: Engine, problem: Problem, suite: Suite, seed: int) -> None:
        self._engine = engine
        self._problem = problem
        self._suite = suite
        self._seed = seed

    def run(self, log: AuditLog, *, fix: bool) -> tuple[SolutionResult, ...]:
        """Logs each unexpected result, and returns the results of all solutions."""
        solutions = self._problem.solutions
        results = dict(zip(solutions, self._judge(solutions), strict=True))
        if fix and self._can_search():
            for solution, result in results.items():
                if result.verdict is Verdict.AC and not result.ok:
                    results[solution] = self._try_to_catch(solution, log)
        for solution, result in results.items():
            self._log_if_unexpected(solution, result, log)
        return tuple(results.values())

    def _can_search(self) -> bool:
        inputs = self._problem.inputs
        return bool(self._problem.solution_rules.reference and (inputs.format or inputs.generator))

    def _judge(self, solutions: Sequence[Solution]) -> list[SolutionResult]:
        problem = self._suite.problem
        self._engine.emit(Stage(f"{problem.id}: judging the solutions"))
        jobs = [
            Job(problem, solution, problem.expectation_of(solution.name)) for solution in solutions
        ]
        return list(judge_all(self._engine, jobs))

    def _try_to_catch(self, solution: Solution, log: AuditLog) -> SolutionResult:
        """Adds a test that a wrong solution fails, if one is needed. Returns its new result."""
        [result] = self._judge([solution])  # a test that was added for another may catch it too
        if result.verdict is Verdict.AC and self._add_counterexample(solution, log):
            [result] = self._judge([solution])
        return result

    def _add_counterexample(self, solution: Solution, log: AuditLog) -> bool:
        """Runs a stress test on the solution, and says whether that led to a new test."""
        try:
            stress_test = StressTest(self._engine, self._problem, solution)
            counterexample = stress_test.run(self._seed, _STRESS_S).counterexample
        except UsageError as error:
            log.skip(solution.name, error.problem)
            return False
        if counterexample is None:
            return False
        answer = counterexample.expected if self._problem.has_answers else None
        test = TestCase("", counterexample.input, answer)
        entry = CorpusEntry(test, size=len(counterexample.input), seconds=0)
        name = re.sub(r"\W+", "-", Path(solution.name).stem)[:_LONGEST_NAME]
        return self._suite.add(f"catches-{name}", entry)

    def _log_if_unexpected(self, solution: Solution, result: SolutionResult, log: AuditLog) -> None:
        if result.verdict is Verdict.SKIP:
            log.skip(solution.name, result.message)
            return
        if result.ok:
            return
        if result.verdict is Verdict.JE:
            log.add(UnjudgedSolution(solution.name, result.message))
            return
        expectation = self._problem.expectation_of(solution.name)
        # Other steps report a failing reference, and a slow solution that passes.
        if solution == self._problem.solution_rules.reference:
            return
        if result.verdict is Verdict.AC and expectation.is_too_slow:
            return
        score = result.score if expectation.score else None
        log.add(UnexpectedResult(solution.name, result.verdict, score, str(result.expected)))
