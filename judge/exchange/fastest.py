"""Chooses the fastest accepted solution of a package as its reference.

`stress` and `audit` run the reference on every input that they make, so its speed decides how many
they can try.
"""

from collections.abc import Sequence
from dataclasses import replace

from judge.authoring.samples import stored_inputs
from judge.engine.engine import Engine
from judge.exchange.trial import run_trial
from judge.model.errors import UsageError
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict

_MOST_TIMED = 4
"""Each solution must be compiled, so only so many of one kind are timed."""

# A later solution wins only by this factor and this margin, so that noise seldom decides.
_CLEAR_FACTOR = 1.5
_CLEAR_MARGIN_S = 0.02


def fastest_solution(engine: Engine, problem: Problem, accepted: Sequence[str]) -> str | None:
    """Returns the name of the fastest of these solutions, or None if none passes here.

    They are timed on the smallest and the largest test. Those in natively compiled languages start
    far more quickly, so the others are tried only if none of those passes. A judge error,
    as from a checker that crashes, is raised as a UsageError.
    """
    tests = stored_inputs(problem, float("inf"))
    problem = replace(problem, tests=tuple(dict.fromkeys([*tests[:1], *tests[-1:]])))
    native = [name for name in accepted if _is_native(engine, problem, name)]
    others = [name for name in accepted if name not in native]
    for names in (native, others):
        results = _passing(engine, problem, names[:_MOST_TIMED])
        if results:
            return _clearly_fastest(results).solution
    return None


def _is_native(engine: Engine, problem: Problem, name: str) -> bool:
    for solution in problem.solutions:
        if solution.name == name:
            try:
                return engine.languages.of_solution(solution, problem).family.is_native
            except UsageError:  # its language is unknown
                return False
    return False


def _passing(engine: Engine, problem: Problem, names: Sequence[str]) -> list[SolutionResult]:
    if not names:
        return []
    results = run_trial(engine, problem, names, "choosing the reference")
    return [result for result in results if _passes_every_test(result)]


def _passes_every_test(result: SolutionResult) -> bool:
    return all(test.verdict is Verdict.AC for test in result.tests)


def _clearly_fastest(results: Sequence[SolutionResult]) -> SolutionResult:
    best = results[0]
    for result in results[1:]:
        if _seconds(result) * _CLEAR_FACTOR + _CLEAR_MARGIN_S < _seconds(best):
            best = result
    return best


def _seconds(result: SolutionResult) -> float:
    return sum(test.time_s for test in result.tests)
