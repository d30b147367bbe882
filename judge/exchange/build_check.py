"""Builds an imported problem's checker and interactor, since no solution is judged without them."""

from judge.engine.engine import Engine
from judge.exchange.notes import Consequence, Loss
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Problem
from judge.model.programs import Helper


def build_failures(engine: Engine, problem: Problem) -> list[Loss]:
    """Returns a note for each of those programs that cannot be built on this machine."""
    notes = []
    for helper in problem.judging_programs:
        reason = _reason_for_failure(engine, problem, helper)
        if reason:
            feature = f"{helper.path.name} cannot be built here ({reason})"
            notes.append(Loss(feature, Consequence.NOTHING_JUDGED))
    return notes


def _reason_for_failure(engine: Engine, problem: Problem, helper: Helper) -> str | None:
    try:
        engine.build_helper(problem, helper)
    except UsageError as error:  # as when its compiler is not installed
        return error.problem
    except JudgeError as error:
        return _first_error_in(str(error))
    return None


def _first_error_in(message: str) -> str:
    """Returns the first line of a compiler's message that names an error, or else its last line."""
    lines = [line.strip() for line in message.strip().splitlines()]
    return next((line for line in lines if "error:" in line.lower()), lines[-1])
