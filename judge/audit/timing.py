"""How well the time limit separates the accepted solutions from those meant to be too slow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.audit.findings import Finding
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.engine.scoring import Groups
from judge.model.job import Job
from judge.model.limits import Scale
from judge.model.problem import Problem
from judge.model.results import SolutionResult, TestResult
from judge.model.time_limit import ACCEPTED_MARGIN, TOO_SLOW_MARGIN, Timing, Timings
from judge.model.units import format_seconds
from judge.model.verdict import Verdict


def _with_twice_the_time(problem: Problem) -> Problem:
    scales = {
        language: each._replace(time=Scale(each.time.factor, 2 * each.time.extra))
        for language, each in problem.language_limits.items()
    }
    limits = problem.limits._replace(time_s=2 * problem.limits.time_s)
    return replace(problem, limits=limits, language_limits=scales)


def measure(engine: Engine, problem: Problem) -> Timings:
    """Times the solutions whose verdicts or scores depend on the limit."""
    expected = {each: problem.expectation_of(each.name) for each in problem.solutions}
    timed = {s: e for s, e in expected.items() if e.is_accepted or e.is_too_slow or e.score}
    jobs = (Job(_with_twice_the_time(problem), solution) for solution in timed)
    accepted: list[Timing] = []
    too_slow: list[Timing] = []
    for expectation, result in zip(timed.values(), judge_all(engine, jobs), strict=True):
        whole = _timing(result, result.tests)
        if whole is None:
            continue
        if expectation.is_accepted:
            accepted.append(whole)
            continue
        parts = list(_by_subtask(problem, result))
        in_time = sum(points for part, points in parts if part.share <= 1)
        if expectation.score and in_time <= expectation.score[1]:
            accepted += (part for part, _ in parts if part.share <= 1)
            too_slow += (part for part, _ in parts if part.share > 1)
        elif whole.share > 1 / ACCEPTED_MARGIN or expectation.is_too_slow:
            too_slow.append(whole)
    # One that sleeps has used no time, yet no limit would let it pass.
    too_slow = [each for each in too_slow if not each.stopped or each.share > 1]
    return Timings(
        problem.limits.time_s,
        max(accepted, key=lambda each: each.share, default=None),
        min(too_slow, key=lambda each: each.share, default=None),
    )


def _timing(result: SolutionResult, tests: Sequence[TestResult], where: str = "") -> Timing | None:
    if not tests:
        return None
    stopped = any(test.verdict is Verdict.TLE for test in tests)
    slowest = max(test.time_s for test in tests)
    return Timing(result.solution + where, slowest, result.time_limit_s / 2, stopped)


def _by_subtask(problem: Problem, result: SolutionResult) -> Iterator[tuple[Timing, float]]:
    """Yields the time and the points of each subtask that nothing but time keeps it from."""
    groups = Groups(problem, problem.tests)
    for subtask in (each for each in groups.subtasks if each.points):
        counted = {subtask.name, *groups.requirements[subtask.name]}
        pairs = zip(result.tests, groups.of_test, strict=True)
        own = [test for test, of in pairs if counted & {each.name for each in of}]
        timing = _timing(result, own, f" in {subtask.name}" * bool(subtask.name))
        if timing and {test.verdict for test in own} <= {Verdict.AC, Verdict.TLE, Verdict.SKIP}:
            yield timing, subtask.points


def findings(timings: Timings) -> Iterator[Finding]:
    def took(timing: Timing) -> str:
        return (
            f"{timing.solution} takes {format_seconds(timing.seconds)} "
            f"of a limit of {format_seconds(timing.limit_s)}"
        )

    accepted, too_slow = timings.slowest_accepted, timings.fastest_too_slow
    if accepted and accepted.share > 1 / ACCEPTED_MARGIN:
        remedy = "Raise the limit to twice that time, or make the largest tests smaller."
        yield Finding("time-limit", f"{took(accepted)}, and should pass safely", remedy)
    if too_slow and too_slow.share < TOO_SLOW_MARGIN:
        remedy = "Lower the limit, or add a test on which it is slower."
        yield Finding("time-limit", f"{took(too_slow)}, and should be clearly too slow", remedy)
