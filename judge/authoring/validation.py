"""Says whether an input is one that the problem allows: by its format, then by its validators."""

from judge.checking.protocols import Call
from judge.engine.engine import Engine
from judge.format.syntax.parser import parse_format
from judge.format.syntax.tree import Format
from judge.format.validate.validator import InvalidInputError, Reached, validate
from judge.model.errors import JudgeError
from judge.model.names import matches
from judge.model.problem import Problem, Subtask, TestCase
from judge.model.programs import Helper
from judge.model.text import shorten
from judge.workspace.text import open_test_file, read_test_file

_READ_STDOUT_BYTES = 1000
_SHOWN_REASON = 600


class StoppedValidatorError(JudgeError):
    """A validator broke a limit, so it is not known whether the input is valid."""


class InputValidator:
    """Validates a problem's inputs. Each `..._error` method returns a reason to refuse, or None.

    A test's name decides which subtasks' conditions and which validators apply to it. An input
    with the name "" is held only to those that apply to every test.
    """

    def __init__(self, engine: Engine, problem: Problem, subtask: Subtask | None = None) -> None:
        """With a `subtask`, the format is narrowed by that subtask's condition."""
        self._engine = engine
        self._problem = problem
        self.format: Format | None = None
        if problem.inputs.format:
            condition = subtask.condition if subtask else None
            self.format = parse_format(problem.inputs.format, condition)

    def validation_error(self, test: TestCase, reached: Reached | None = None) -> str | None:
        """Asks the format, then the validators. Adds the bounds of a valid input to `reached`."""
        if reached is None:
            return self.format_error(test) or self.program_error(test)
        reached_here: Reached = set()
        error = self.format_error(test, reached_here) or self.program_error(test)
        if not error:
            reached.update(reached_here)
        return error

    def format_error(self, test: TestCase, reached: Reached | None = None) -> str | None:
        """Asks the format, and the conditions of the subtasks that the test's name puts it in."""
        if self.format is None:
            return None
        data = read_test_file(test.input, self._problem)
        error = _format_error(self.format, data, reached)
        if error or not test.name:
            return error
        for subtask in self._problem.scoring.subtasks:
            if matches(test.name, subtask.tests):
                error = self.subtask_error(subtask, data)
                if error:
                    return error
        return None

    def subtask_error(self, subtask: Subtask, data: bytes) -> str | None:
        """Asks the format as one subtask's condition narrows it."""
        format = self._problem.inputs.format
        if format is None or subtask.condition is None:
            return None
        error = _format_error(parse_format(format, subtask.condition), data)
        if error is None:
            return None
        return f"subtask {subtask.name} requires {subtask.condition.text.strip()}: {error}"

    def program_error(self, test: TestCase) -> str | None:
        """Asks the validator programs. Raises JudgeError if one breaks a limit."""
        for helper in self._problem.inputs.validators:
            if matches(test.name, helper.tests):
                error = self._run_validator(helper, test)
                if error:
                    return error
        return None

    def _run_validator(self, helper: Helper, test: TestCase) -> str | None:
        validator = self._engine.build_helper(self._problem, helper)
        with (
            open_test_file(test.input, self._problem) as data,
            validator.run(Call(helper.args, {}, stdin=data)) as outcome,
        ):
            if outcome.stopped:
                raise validator.fault(outcome, kind=StoppedValidatorError)
            if validator.accepts_input(outcome):
                return None
            # A failed assertion is a common way to refuse, so a crash counts as a refusal.
            printed = outcome.stderr or outcome.stdout.read(_READ_STDOUT_BYTES)
        reason = shorten(
            validator.program.in_users_terms(printed).strip(), _SHOWN_REASON, keep_end=True
        )
        return f"{helper.path.name}: {reason or 'refused'}"

    def invalid_stored_tests(self) -> list[tuple[str, str]]:
        """Returns the name of each invalid test that is not generated, and why it is invalid."""
        problem = self._problem
        tests = [test for test in problem.tests if test.name not in problem.inputs.generated]
        errors = self._engine.map(self.validation_error, tests)
        return [(test.name, error) for test, error in zip(tests, errors, strict=True) if error]


def _format_error(format: Format, data: bytes, reached: Reached | None = None) -> str | None:
    try:
        validate(format, data, reached)
    except InvalidInputError as error:
        return str(error)
    return None
