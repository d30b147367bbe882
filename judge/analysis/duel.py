"""A solution against the reference, on inputs that are not stored."""

import contextlib
from typing import NamedTuple

from judge.engine import authoring
from judge.engine.authoring import ReferenceFailedError
from judge.engine.engine import Engine
from judge.languages.program import Program
from judge.model.errors import JudgeError
from judge.model.problem import Problem, TestCase
from judge.model.results import TestResult
from judge.model.verdict import Verdict

_KEPT_OUTPUT = 64 << 20


class Counterexample(NamedTuple):
    input: bytes
    expected: bytes
    output: bytes
    result: TestResult


class Duel(NamedTuple):
    engine: Engine
    problem: Problem
    reference: Program | None
    """An interactive problem needs none."""

    def case(self, data: bytes) -> TestCase:
        """The input with the reference's answer. Raises ReferenceFailedError."""
        test = TestCase("", data)
        if self.reference is None:
            return test
        return test._replace(
            answer=authoring.answer(self.engine, self.problem, self.reference, test)
        )

    def fails(self, program: Program, test: TestCase, settle: bool = True) -> Counterexample | None:
        runner = self.engine.runner
        with contextlib.closing(runner.execute(self.problem, program, test, settle)) as run:
            result = runner.conclude(self.problem, program, test, run)
            if result.verdict is Verdict.JE:
                raise JudgeError(result.message)
            if result.verdict is Verdict.AC:
                return None
            run.output.seek(0)
            data, answer = (each if isinstance(each, bytes) else b"" for each in test[1:])
            return Counterexample(data, answer, run.output.read(_KEPT_OUTPUT), result)

    def attempt(self, program: Program, data: bytes) -> Counterexample | None:
        """An input that the reference cannot answer shows nothing."""
        try:
            return self.fails(program, self.case(data))
        except ReferenceFailedError:
            return None
