"""Says whether an input is one that the problem allows: by its format, then by its validators."""

from judge.checking.protocols import Call
from judge.engine.engine import Engine
from judge.format.parser import parse_format
from judge.format.validate import InvalidInputError, Reached, validate
from judge.model.names import matches
from judge.model.problem import Problem, TestCase
from judge.model.text import shorten
from judge.workspace.text import open_test_file, read_test_file


class InputValidator:
    """Each `..._error` method returns why an input is refused, or None if it is not."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine = engine
        self._problem = problem
        self.format = parse_format(problem.input_format) if problem.input_format else None

    def format_error(self, test: TestCase, reached: Reached | None = None) -> str | None:
        if self.format:
            try:
                validate(self.format, read_test_file(test.input, self._problem), reached)
            except InvalidInputError as error:
                return str(error)
        return None

    def program_error(self, test: TestCase) -> str | None:
        for helper in self._problem.validators:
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
        tests = [test for test in problem.tests if test.name not in problem.generate]
        errors = self._engine.map(self.validation_error, tests)
        return [(test.name, why) for test, why in zip(tests, errors, strict=True) if why]
