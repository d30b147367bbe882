"""Quicker programs that stand in for slow starters while inputs are screened.

PyPy and the JVM take longer to start than a small input takes to solve. So a PyPy program is also
built for CPython, where it can be predicted, and an accepted solution in a compiled language
answers for a slow reference. What a stand-in prints is only a prediction: it can clear an input,
but a failure counts only once the real programs have shown it.
"""

import os
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.languages.program import Program
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Notice
from judge.model.problem import Problem
from judge.model.programs import Solution

_CANNOT_BE_BUILT = (CompileError, JudgeError, UsageError)


class StandIns(NamedTuple):
    """The stand-ins of one stress test. Each is None where it is not needed or not to be had."""

    solution_under_cpython: Program | None = None
    reference_under_cpython: Program | None = None
    compiled_reference: Runner | None = None
    """An accepted solution that answers the inputs for which the reference has no prediction."""


def build_stand_ins(engine: Engine, problem: Problem, solution: Solution) -> StandIns:
    """Builds whichever stand-ins would help. One that cannot be built is left out."""
    if engine.options.cold or problem.task.has_dialogue:
        return StandIns()
    stand_ins = StandIns(_under_cpython(engine, problem, solution))
    reference = problem.solution_rules.reference
    if reference is None or not problem.has_answers:
        return stand_ins
    return stand_ins._replace(
        reference_under_cpython=_under_cpython(engine, problem, reference),
        compiled_reference=_compiled_reference(engine, problem, reference, solution),
    )


def _under_cpython(engine: Engine, problem: Problem, solution: Solution) -> Program | None:
    try:
        if engine.languages.of_solution(solution, problem).id != "pypy":
            return None
        return engine.build(problem, solution._replace(language="python"))
    except _CANNOT_BE_BUILT:
        return None


def _compiled_reference(
    engine: Engine, problem: Problem, reference: Solution, tested: Solution
) -> Runner | None:
    if reference not in problem.solutions:  # the user has asked for this very reference
        return None
    language = engine.languages.of_solution(reference, problem)
    if language.family.is_native or language.warm:
        return None
    for solution in problem.solutions:
        is_tested = os.path.realpath(solution.path) == os.path.realpath(tested.path)
        if is_tested or not problem.expectation_of(solution.name).is_accepted:
            continue
        program = _if_native(engine, problem, solution)
        if program:
            engine.emit(Notice(f"{solution.name} screens inputs for the slower {reference.name}"))
            return Runner(engine, problem, program)
    return None


def _if_native(engine: Engine, problem: Problem, solution: Solution) -> Program | None:
    try:
        if not engine.languages.of_solution(solution, problem).family.is_native:
            return None
        return engine.build(problem, solution)
    except _CANNOT_BE_BUILT:
        return None
