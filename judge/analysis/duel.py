"""A solution against the reference, on inputs that are not stored."""

import contextlib
import io
from typing import NamedTuple

from judge.engine import authoring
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

    def challenge(self, program: Program, data: bytes, quick: bool = True) -> Counterexample | None:
        """Guesses can clear an input, but only ordinary runs make it a counterexample.

        The answer may be a guess; with `quick`, so may the program's output. Raises
        ReferenceFailedError.
        """
        guess = self._guess(self.reference, data)
        test = TestCase("", data, guess) if guess else self.case(data)
        try:
            if quick and self._seems_to_pass(test, self._guess(program, data)):
                return None
            found = self.fails(program, test)
        except JudgeError:  # perhaps the checker met a wrong guess
            return self.fails(program, self.case(data))
        if found and guess and (real := self.case(data)) != test:
            return self.fails(program, real)
        return found

    def _guess(self, program: Program | None, data: bytes) -> bytes | None:
        return self.engine.runner.guess_output(self.problem, program, data) if program else None

    def _seems_to_pass(self, test: TestCase, output: bytes | None) -> bool:
        if not output:
            return False
        ruling, _ = self.engine.runner.check(self.problem, test, io.BytesIO(output))
        return ruling.verdict is Verdict.AC
