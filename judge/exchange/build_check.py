"""Builds an imported problem's checker and interactor, since no solution is judged without them."""

from judge.engine.engine import Engine
from judge.exchange.notes import Consequence, Loss
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Problem
from judge.model.programs import Helper


def build_failures(engine: Engine, problem: Problem) -> list[Loss]:
    """Returns a note for a checker or an interactor that cannot be built on this machine."""
    failures = (_failure_of(engine, problem, helper) for helper in problem.judging_programs)
    return [Loss(failure, Consequence.NOTHING_JUDGED) for failure in failures if failure]


def _failure_of(engine: Engine, problem: Problem, helper: Helper) -> str | None:
    name = helper.path.name
    try:
        engine.build_helper(problem, helper)
    except UsageError as error:  # as when its compiler is not installed
        return f"{name} cannot be built ({error.problem})"
    except JudgeError:  # the compiler's message is too long for a note
        return f"{name} does not compile here (judging any solution shows why)"
    return None
