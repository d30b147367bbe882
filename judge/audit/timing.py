"""How well the time limit separates the accepted solutions from those meant to be too slow."""

from collections.abc import Iterator
from dataclasses import replace

from judge.audit.findings import Finding, Timing, Timings
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.model.job import Job
from judge.model.problem import Problem, Scale, Solution
from judge.model.units import format_seconds
from judge.model.verdict import Verdict

# The margins of the ICPC package format.
ACCEPTED_MARGIN = 2.0
TOO_SLOW_MARGIN = 1.5


def _with_twice_the_time(problem: Problem) -> Problem:
    scales = {
        language: each._replace(time=Scale(each.time.factor, 2 * each.time.extra))
        for language, each in problem.language_limits.items()
    }
    limits = problem.limits._replace(time_s=2 * problem.limits.time_s)
    return replace(problem, limits=limits, language_limits=scales)


def measure(engine: Engine, problem: Problem) -> Timings:
    generous = _with_twice_the_time(problem)

    def timings(solutions: list[Solution]) -> list[Timing]:
        return [
            Timing(
                each.solution, each.slowest_s, each.time_limit_s / 2, each.verdict is Verdict.TLE
            )
            for each in judge_all(engine, (Job(generous, solution) for solution in solutions))
            if each.tests
        ]

    expected = {each: problem.expectation_of(each.name) for each in problem.solutions}
    accepted = timings([each for each in expected if expected[each].is_accepted])
    too_slow = timings([each for each in expected if expected[each].is_too_slow])
    # One that sleeps has used no time, yet no limit would let it pass.
    too_slow = [each for each in too_slow if not each.stopped or each.share > 1]
    return Timings(
        problem.limits.time_s,
        max(accepted, key=lambda each: each.share, default=None),
        min(too_slow, key=lambda each: each.share, default=None),
    )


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
