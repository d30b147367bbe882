"""A solution against the reference, on inputs that are not stored."""

import contextlib
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judge.checking.protocols import adapter_for
from judge.engine import authoring
from judge.engine.engine import Engine
from judge.languages.program import Program
from judge.model.errors import JudgeError
from judge.model.problem import Problem, TestCase
from judge.model.results import TestResult
from judge.model.verdict import Verdict
from judge.sandbox.sandbox import OFTEN, RARELY

_KEPT_OUTPUT = 64 << 20


class Counterexample(NamedTuple):
    input: bytes
    expected: bytes
    output: bytes
    result: TestResult


class Guess(NamedTuple):
    """What the two would probably print. An empty guess is none."""

    answer: bytes
    output: bytes
    agrees: bool


class _Case(NamedTuple):
    input: bytes
    answer: bytes
    output: bytes

    @property
    def whole(self) -> bool:
        return bool(self.answer and self.output)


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

    def guesses(self, program: Program | None, inputs: Sequence[bytes]) -> list[Guess]:
        """Without a `program`, only at the answers."""
        runner = self.engine.runner
        answers = runner.guess_outputs(self.problem, self.reference, inputs, RARELY)
        # Often, so that a mistake which guesses hide is still found, only later.
        outputs = runner.guess_outputs(self.problem, program, inputs, OFTEN)
        cases = list(map(_Case, inputs, answers, outputs))
        agreed = iter(self._guess_agreement(case for case in cases if case.whole))
        return [Guess(case.answer, case.output, case.whole and next(agreed)) for case in cases]

    def _guess_agreement(self, cases: Iterable[_Case]) -> list[bool]:
        checker = self.problem.checker
        if not checker:
            return [
                self._seems_to_pass(TestCase("", data, answer), output)
                for data, answer, output in cases
            ]
        calls = (adapter_for(checker).call(*map(io.BytesIO, case)) for case in cases)
        return self.engine.builds.guess_accepted(self.problem, checker, calls)

    def challenge(self, program: Program, data: bytes, guess: Guess) -> Counterexample | None:
        """Guesses can clear an input, but only ordinary runs make it a counterexample.

        Raises ReferenceFailedError.
        """
        if guess.agrees:
            return None
        test = TestCase("", data, guess.answer) if guess.answer else self.case(data)
        try:
            found = None if self._seems_to_pass(test, guess.output) else self.fails(program, test)
        except JudgeError:
            if not (guess.answer or guess.output):
                raise
            return self.fails(program, self.case(data))  # perhaps the checker met a wrong guess
        if found and guess.answer and (real := self.case(data)) != test:
            return self.fails(program, real)  # the guessed answer was wrong
        return found

    def _seems_to_pass(self, test: TestCase, output: bytes) -> bool:
        if not output:
            return False
        ruling, _ = self.engine.runner.check(self.problem, test, io.BytesIO(output))
        return ruling.verdict is Verdict.AC
