"""Runs a package's own solutions, to learn what the package does not state."""

from collections.abc import Collection
from dataclasses import replace

from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.model.errors import UsageError
from judge.model.events import Stage
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.programs import Helper
from judge.model.results import SolutionResult, TestResult
from judge.model.verdict import Verdict

_GENEROUS_TIME_S = 60.0
_BEYOND_ANY_SCORE = 2.0**40
"""A power of two, so that dividing by it loses nothing."""


def with_generous_time(problem: Problem) -> Problem:
    """Returns the problem with time enough for any solution that its package accepts."""
    time_s = max(_GENEROUS_TIME_S, problem.limits.time_s)
    return replace(problem, limits=problem.limits._replace(time_s=time_s))


def run_trial(
    engine: Engine, problem: Problem, names: Collection[str], purpose: str
) -> list[SolutionResult]:
    """Judges the named solutions, and returns the results of those that run on this machine.

    `purpose` is shown as progress, and is a phrase such as "timing the submissions".
    """
    problem = with_generous_time(problem)
    jobs = [Job(problem, solution) for solution in problem.solutions if solution.name in names]
    engine.emit(Stage(purpose, len(jobs) * len(problem.tests), counts_tests=True))
    results = list(judge_all(engine, jobs))
    for result in results:
        if result.verdict is Verdict.JE:
            fix = "Nothing was imported."
            raise UsageError(f"judge error while {purpose}: {result.message}", fix)
    return [result for result in results if result.tests]


def points_given(engine: Engine, problem: Problem, solution: str) -> dict[str, float] | None:
    """Returns the points that the checker gives a solution, on each test where it names a number.

    The engine only reports a share of a test's full points. So the full points are set beyond any
    real score, and the share is multiplied back. Returns None unless every test is passed.
    """
    problem = _with_unreachable_full_points(problem)
    results = run_trial(engine, problem, [solution], "finding what the tests are worth")
    points = {}
    passed = 0
    for result in results:
        for test in result.tests:
            if _has_points(test):
                points[test.name] = test.share * _BEYOND_ANY_SCORE
            if _has_points(test) or test.verdict is Verdict.AC:
                passed += 1
    if passed < len(problem.tests):
        return None
    return points


def _has_points(test: TestResult) -> bool:
    # The message "points 0" of a testlib checker comes with the verdict WA.
    return test.verdict is Verdict.PA or test.message.startswith("points ")


def _with_unreachable_full_points(problem: Problem) -> Problem:
    def changed(helper: Helper | None) -> Helper | None:
        return helper._replace(full_points=_BEYOND_ANY_SCORE) if helper else None

    overrides = tuple(rule._replace(full_points=None) for rule in problem.checking.overrides)
    problem = replace(problem, checking=problem.checking._replace(overrides=overrides))
    problem = problem.with_checker(changed(problem.checking.checker))
    return problem.with_interactor(changed(problem.task.interactor))
