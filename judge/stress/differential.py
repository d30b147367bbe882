"""Runs a solution against the reference, on inputs that are not stored."""

from typing import NamedTuple

from judge.authoring.answers import answer
from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.languages.program import Program
from judge.model.errors import JudgeError
from judge.model.problem import Problem, TestCase
from judge.model.results import Counterexample
from judge.model.verdict import Verdict

_KEPT_OUTPUT = 64 << 20


class DifferentialTester(NamedTuple):
    engine: Engine
    problem: Problem
    reference: Runner | None
    """An interactive problem needs none."""

    def case(self, data: bytes) -> TestCase:
        """Returns the input with the reference's answer. Raises ReferenceFailedError."""
        test = TestCase("", data)
        return test._replace(answer=answer(self.reference, test)) if self.reference else test

    def counterexample(self, program: Program, test: TestCase) -> Counterexample | None:
        """Runs the program on the test, and returns None if it passes."""
        runner = Runner(self.engine, self.problem, program)
        with runner.execute(test) as run:
            result = runner.conclude(test, run)
            if result.verdict is Verdict.JE:
                raise JudgeError(result.message)
            if result.verdict is Verdict.AC:
                return None
            run.output.seek(0)
            data, expected = (each if isinstance(each, bytes) else b"" for each in test[1:])
            return Counterexample(data, expected, run.output.read(_KEPT_OUTPUT), result)
