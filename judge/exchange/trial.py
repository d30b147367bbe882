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
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict

_TIME_S = 60.0
_BEYOND_ANY_SCORE = 2.0**40
"""A power of two, so that dividing by it loses nothing."""


def unhurried(problem: Problem) -> Problem:
    """Returns the problem with time enough for any solution that its package accepts."""
    time_s = max(_TIME_S, problem.limits.time_s)
    return replace(problem, limits=problem.limits._replace(time_s=time_s))


def run_trial(
    engine: Engine, problem: Problem, names: Collection[str], purpose: str
) -> list[SolutionResult]:
    """Returns the results of those of these solutions that run on this machine."""
    problem = unhurried(problem)
    jobs = [Job(problem, solution) for solution in problem.solutions if solution.name in names]
    engine.emit(Stage(purpose, len(jobs) * len(problem.tests), True))
    results = list(judge_all(engine, jobs))
    if broken := next((each for each in results if each.verdict is Verdict.JE), None):
        raise UsageError(f"judge error while {purpose}: {broken.message}", "Nothing was imported.")
    return [each for each in results if each.tests]


def points_given(engine: Engine, problem: Problem, name: str) -> dict[str, float] | None:
    """Returns what the checker gives this solution, on each test for which it names a number.

    It is None if the solution does not pass every test here.
    """

    def uncapped(helper: Helper | None) -> Helper | None:
        return helper and helper._replace(full_points=_BEYOND_ANY_SCORE)

    problem = replace(
        problem,
        checking=problem.checking._replace(
            checker=uncapped(problem.checking.checker),
            overrides=tuple(each._replace(full_points=None) for each in problem.checking.overrides),
        ),
        task=problem.task._replace(interactor=uncapped(problem.task.interactor)),
    )
    results = run_trial(engine, problem, [name], "finding what the tests are worth")
    tests = [test for result in results for test in result.tests]
    # To testlib, no points at all are a wrong answer.
    scored = [t for t in tests if t.verdict is Verdict.PA or t.message.startswith("points ")]
    passed = {test.name for test in scored} | {t.name for t in tests if t.verdict is Verdict.AC}
    if len(passed) < len(problem.tests):
        return None
    return {test.name: test.share * _BEYOND_ANY_SCORE for test in scored}
