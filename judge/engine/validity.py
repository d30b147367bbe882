"""Whether an input is one that the problem allows: by its format, then by its validators."""

from typing import TYPE_CHECKING

from judge.engine import authoring
from judge.inputs.parser import parse_format
from judge.inputs.validate import InvalidInputError, Reached, validate
from judge.model.problem import Problem, TestCase
from judge.workspace.text import read_test_file

if TYPE_CHECKING:
    from judge.engine.engine import Engine


class Validity:
    def __init__(self, engine: "Engine", problem: Problem) -> None:
        self._engine = engine
        self._problem = problem
        self.format = parse_format(problem.input_format) if problem.input_format else None

    def format_objection(self, test: TestCase, reached: Reached | None = None) -> str | None:
        if self.format:
            try:
                validate(self.format, read_test_file(test.input, self._problem), reached)
            except InvalidInputError as error:
                return str(error)
        return None

    def program_objection(self, test: TestCase) -> str | None:
        return authoring.validators_objection(self._engine, self._problem, test)

    def objection(self, test: TestCase, reached: Reached | None = None) -> str | None:
        """None if the input is valid; only then is `reached` added to. For a worker."""
        touched: Reached | None = None if reached is None else set()
        objection = self.format_objection(test, touched) or self.program_objection(test)
        if touched and reached is not None and not objection:
            reached |= touched
        return objection

    def invalid_stored_tests(self) -> list[tuple[str, str]]:
        """Returns the name of each invalid test that is not generated, and why it is invalid."""
        problem = self._problem
        tests = [test for test in problem.tests if test.name not in problem.generate]
        objections = self._engine.pool.map(self.objection, tests)
        return [(test.name, why) for test, why in zip(tests, objections, strict=True) if why]
