"""Measures how well the time limit separates the accepted solutions from those that are too slow.

Solutions run under twice the limit, so that it shows how far over it a slow one is. A solution that
should earn only part of the score counts on both sides: as accepted in the subtasks that it
finishes in time, and as too slow in the others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from judge.audit.budget import Budget
from judge.audit.findings import AuditLog, BarelyInTime, BarelyTooSlow, Finding
from judge.engine.engine import Engine
from judge.engine.judging import judge_job
from judge.engine.scoring import Groups
from judge.model.expectation import Expectation
from judge.model.job import Job
from judge.model.limits import Scale
from judge.model.problem import Problem
from judge.model.results import SolutionResult, TestResult
from judge.model.time_limit import ACCEPTED_MARGIN, TOO_SLOW_MARGIN, Timing, Timings
from judge.model.units import count_of
from judge.model.verdict import Verdict

_LIMIT_FACTOR = 2
_VERDICTS_OF_CORRECT_CODE = {Verdict.AC, Verdict.TLE, Verdict.SKIP}


class _Sides(NamedTuple):
    """Timings that should lie under the limit, and timings that should lie over it."""

    accepted: Sequence[Timing] = ()
    too_slow: Sequence[Timing] = ()


def measure(engine: Engine, problem: Problem, log: AuditLog, budget: Budget) -> Timings:
    """Times the solutions whose verdicts or scores depend on the limit."""
    expectations = {}
    for solution in problem.solutions:
        expectation = problem.expectation_of(solution.name)
        if expectation.is_accepted or expectation.is_too_slow or expectation.score:
            expectations[solution] = expectation
    relaxed = _with_longer_limits(problem)
    jobs = [Job(relaxed, solution) for solution in expectations]
    results = list(engine.map(partial(judge_job, engine), budget.timely(jobs), ahead=1))
    if len(results) < len(jobs):
        log.skip_for_time(f"the times of {count_of(len(jobs) - len(results), 'solution')}")

    accepted: list[Timing] = []
    too_slow: list[Timing] = []
    for expectation, result in zip(expectations.values(), results, strict=False):
        sides = _sides_of(problem, expectation, result)
        accepted += sides.accepted
        too_slow += [timing for timing in sides.too_slow if not _was_stopped_asleep(timing)]
    return Timings(
        problem.limits.time_s,
        slowest_accepted=max(accepted, key=_slowness, default=None),
        fastest_too_slow=min(too_slow, key=lambda timing: timing.share, default=None),
    )


def findings(timings: Timings) -> Iterator[Finding]:
    """Yields a finding for each side of the limit that lacks its margin."""
    accepted, too_slow = timings.slowest_accepted, timings.fastest_too_slow
    if accepted and accepted.share > 1 / ACCEPTED_MARGIN:
        yield BarelyInTime(accepted)
    if too_slow and too_slow.share < TOO_SLOW_MARGIN:
        yield BarelyTooSlow(too_slow)


def _with_longer_limits(problem: Problem) -> Problem:
    language_limits = {}
    for language, change in problem.language_limits.items():
        scale = Scale(change.time.factor, _LIMIT_FACTOR * change.time.extra)
        language_limits[language] = change._replace(time=scale)
    limits = problem.limits._replace(time_s=_LIMIT_FACTOR * problem.limits.time_s)
    return replace(problem, limits=limits, language_limits=language_limits)


def _slowness(timing: Timing) -> tuple[bool, float]:
    """A solution that was stopped is slower than any that finished, even if it was asleep."""
    return timing.stopped, timing.share


def _was_stopped_asleep(timing: Timing) -> bool:
    """A solution that sleeps uses little CPU time, yet no limit would let it pass."""
    return timing.stopped and timing.share <= 1


def _sides_of(problem: Problem, expectation: Expectation, result: SolutionResult) -> _Sides:
    """Decides on which side of the limit one solution, or each of its subtasks, belongs."""
    if not result.tests:
        return _Sides()
    whole = _timing(result.solution, result, result.tests)
    if expectation.is_accepted:
        return _Sides(accepted=[whole])
    if expectation.score:
        _, highest_score = expectation.score
        parts = list(_timings_by_subtask(problem, result))
        score_in_time = sum(points for timing, points in parts if timing.share <= 1)
        if score_in_time <= highest_score:
            return _Sides(
                accepted=[timing for timing, _ in parts if timing.share <= 1],
                too_slow=[timing for timing, _ in parts if timing.share > 1],
            )
    # It scores too much. If it is anywhere near the limit, it was probably meant to exceed it.
    if expectation.is_too_slow or whole.share > 1 / ACCEPTED_MARGIN:
        return _Sides(too_slow=[whole])
    return _Sides()


def _timing(name: str, result: SolutionResult, tests: Sequence[TestResult]) -> Timing:
    return Timing(
        solution=name,
        seconds=max(test.time_s for test in tests),
        limit_s=result.time_limit_s / _LIMIT_FACTOR,
        stopped=any(test.verdict is Verdict.TLE for test in tests),
    )


def _timings_by_subtask(problem: Problem, result: SolutionResult) -> Iterator[tuple[Timing, float]]:
    """Yields the timing and the points of each subtask that only time could make it lose."""
    groups = Groups(problem, problem.tests)
    for subtask in groups.subtasks:
        if not subtask.points:
            continue
        counted = {subtask.name, *groups.requirements[subtask.name]}
        tests = [
            test
            for test, subtasks_of_test in zip(result.tests, groups.of_test, strict=True)
            if any(holder.name in counted for holder in subtasks_of_test)
        ]
        if tests and all(test.verdict in _VERDICTS_OF_CORRECT_CODE for test in tests):
            name = f"{result.solution} in {subtask.name}" if subtask.name else result.solution
            yield _timing(name, result, tests), subtask.points
