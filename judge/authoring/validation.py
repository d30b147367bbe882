"""Says whether an input is one that the problem allows: by its format, then by its validators."""

from judge.checking.protocols import Call
from judge.engine.engine import Engine
from judge.format.syntax.parser import parse_format
from judge.format.syntax.tree import Format
from judge.format.validate.validator import InvalidInputError, Reached, validate
from judge.model.names import matches
from judge.model.problem import Problem, Subtask, TestCase
from judge.model.text import shorten
from judge.workspace.text import open_test_file, read_test_file


def _error_of(format: Format, data: bytes, reached: Reached | None = None) -> str | None:
    try:
        validate(format, data, reached)
    except InvalidInputError as error:
        return str(error)
    return None


class InputValidator:
    """Each `..._error` method returns why an input is refused, or None if it is not."""

    def __init__(self, engine: Engine, problem: Problem, subtask: Subtask | None = None) -> None:
        """With a `subtask`, the format is narrowed to the inputs of that."""
        self._engine = engine
        self._problem = problem
        source, condition = problem.inputs.format, subtask and subtask.condition
        self.format = parse_format(source, condition) if source else None

    def format_error(self, test: TestCase, reached: Reached | None = None) -> str | None:
        """Asks the format, and the conditions of the subtasks that the test's name puts it in."""
        if not self.format:
            return None
        data = read_test_file(test.input, self._problem)
        own = (
            s for s in self._problem.scoring.subtasks if test.name and matches(test.name, s.tests)
        )
        errors = (self.subtask_error(each, data) for each in own)
        return _error_of(self.format, data, reached) or next(filter(None, errors), None)

    def subtask_error(self, subtask: Subtask, data: bytes) -> str | None:
        if not (self._problem.inputs.format and subtask.condition):
            return None
        error = _error_of(parse_format(self._problem.inputs.format, subtask.condition), data)
        return (
            error and f"subtask {subtask.name} requires {subtask.condition.text.strip()}: {error}"
        )

    def program_error(self, test: TestCase) -> str | None:
        for helper in self._problem.inputs.validators:
            if not matches(test.name, helper.tests):
                continue
            validator = self._engine.build_helper(self._problem, helper)
            with (
                open_test_file(test.input, self._problem) as data,
                validator.run(Call(helper.args, {}, stdin=data)) as outcome,
            ):
                if outcome.stopped:
                    raise validator.fault(outcome)
                if not validator.accepts_input(outcome):
                    # A failed assertion is a common way to refuse, so a crash counts as a refusal.
                    said = outcome.stderr or outcome.stdout.read(1000)
                    reason = shorten(validator.program.in_users_terms(said).strip(), 600, True)
                    return f"{helper.path.name}: {reason or 'refused'}"
        return None

    def validation_error(self, test: TestCase, reached: Reached | None = None) -> str | None:
        """Asks the format, then the validators. Adds a valid input's bounds to `reached`."""
        touched: Reached | None = None if reached is None else set()
        error = self.format_error(test, touched) or self.program_error(test)
        if touched and reached is not None and not error:
            reached |= touched
        return error

    def invalid_stored_tests(self) -> list[tuple[str, str]]:
        """Returns the name of each invalid test that is not generated, and why it is invalid."""
        problem = self._problem
        tests = [test for test in problem.tests if test.name not in problem.inputs.generated]
        errors = self._engine.map(self.validation_error, tests)
        return [(test.name, why) for test, why in zip(tests, errors, strict=True) if why]
