"""Compares the result of each stored solution with what the spec expects of it.

If a solution that should fail passes every test, `--fix` runs a stress test on it and adds the
counterexample as a test.
"""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from judge.audit.budget import Budget
from judge.audit.corpus import CorpusEntry
from judge.audit.findings import AuditLog, UnexpectedResult, UnjudgedSolution
from judge.audit.suite import Suite
from judge.engine.engine import Engine
from judge.engine.judging import judge_job
from judge.model.errors import UsageError
from judge.model.events import Stage
from judge.model.job import Job
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.stress.stress_test import StressTest

_STRESS_S = 10
_STRESS_SHARE = 0.4
"""The most that one stress test may take of the time that is left."""
_LONGEST_NAME = 80


class SolutionCheck:
    """The audit of a problem's stored solutions, on the tests that the suite has by now."""

    def __init__(self, engine: Engine, problem: Problem, suite: Suite, seed: int) -> None:
        self._engine = engine
        self._problem = problem
        self._suite = suite
        self._seed = seed
        self._results: dict[Solution, SolutionResult] = {}

    def judge(self, budget: Budget) -> None:
        """Judges the solutions that there is time for. The new results replace any earlier ones."""
        solutions = self._problem.solutions
        self._results = dict(zip(solutions, self._judge(budget.timely(solutions)), strict=False))

    def catch_wrong_ones(self, log: AuditLog, budget: Budget) -> None:
        """Adds a test for each solution that should fail and does not, if one can be found."""
        if not self._can_search():
            return
        for solution, result in budget.timely(self._results.items()):
            if result.verdict is Verdict.AC and not result.ok:
                self._results[solution] = self._try_to_catch(solution, log, budget)

    def report(self, log: AuditLog) -> tuple[SolutionResult, ...]:
        """Logs each unexpected result, and returns the results of all that were judged."""
        for solution in self._problem.solutions:
            if solution in self._results:
                self._log_if_unexpected(solution, self._results[solution], log)
            else:
                log.skip_for_time(solution.name)
        return tuple(self._results.values())

    def _can_search(self) -> bool:
        inputs = self._problem.inputs
        return bool(self._problem.solution_rules.reference and (inputs.format or inputs.generator))

    def _judge(self, solutions: Iterable[Solution]) -> list[SolutionResult]:
        problem = self._suite.problem
        self._engine.emit(Stage(f"{problem.id}: judging the solutions"))
        jobs = (
            Job(problem, solution, problem.expectation_of(solution.name)) for solution in solutions
        )
        return list(self._engine.map(partial(judge_job, self._engine), jobs, ahead=1))

    def _try_to_catch(self, solution: Solution, log: AuditLog, budget: Budget) -> SolutionResult:
        """Adds a test that a wrong solution fails, if one is needed. Returns its new result."""
        [result] = self._judge([solution])  # a test that was added for another may catch it too
        if result.verdict is Verdict.AC and self._add_counterexample(solution, log, budget):
            [result] = self._judge([solution])
        return result

    def _add_counterexample(self, solution: Solution, log: AuditLog, budget: Budget) -> bool:
        """Runs a stress test on the solution, and says whether that led to a new test."""
        try:
            stress_test = StressTest(self._engine, self._problem, solution)
            seconds = min(_STRESS_S, _STRESS_SHARE * budget.seconds_left)
            found = stress_test.run(self._seed, seconds)
        except UsageError as error:
            log.skip(solution.name, error.problem)
            return False
        counterexample = found.counterexample
        if counterexample is None or found.is_unanswered:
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
