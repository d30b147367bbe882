"""Gets the answers of a row that has none, from the row's own solution."""

import math
from dataclasses import replace

from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.languages.errors import CompileError
from judge.model.errors import UsageError
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution, Source

_TIMES_THE_REFERENCE = 4
_REFERENCE_S = 600  # whatever limit the samples get


def with_answers(engine: Engine, problem: Problem, reference: str) -> Problem:
    """Returns the problem with the reference's results as its answers. Raises UsageError.

    The limit of each call grows to four times what the reference needs for its slowest test.
    """
    function = problem.task.function
    assert function, "only a function's answers are left out of a row"
    untimed = problem.task._replace(function=function._replace(call_limit_s=0))
    for_reference = replace(
        problem, task=untimed, limits=problem.limits._replace(time_s=_REFERENCE_S)
    )

    def answered() -> list[tuple[TestCase, float]]:
        try:
            program = engine.build(for_reference, Solution.of(Source(reference, "python")))
        except CompileError as error:
            raise UsageError(f"its canonical solution does not compile: {error}") from None
        runner = Runner(engine, for_reference, program)
        return [_answered(runner, test) for test in problem.tests]

    tests, seconds = zip(*engine.run_on_a_worker(answered), strict=True)
    limit_s = max(function.call_limit_s, math.ceil(_TIMES_THE_REFERENCE * max(seconds)))
    task = problem.task._replace(function=function._replace(call_limit_s=limit_s))
    return replace(problem, tests=tests, task=task)


def _answered(runner: Runner, test: TestCase) -> tuple[TestCase, float]:
    with runner.execute(test) as run:
        if run.result:
            raise UsageError(f"its canonical solution fails on {test.name}: {run.result.message}")
        return test._replace(answer=run.output.read()), run.outcome.cpu_s
