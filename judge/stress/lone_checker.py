"""Uses a checker although there is no reference to give it an answer.

Many checkers need only the input and the output. They are given an empty answer file. A checker
that does read the answer would then reject right outputs or accept wrong ones, so its verdict only
counts if it stays the same when the answer file holds something else.
"""

import io

from judge.engine.engine import Engine
from judge.engine.output_check import check_output
from judge.model.errors import JudgeError, MachineError, UnclearCheckerError, UsageError
from judge.model.problem import Problem, TestCase
from judge.model.verdict import Verdict

_NONSENSE_ANSWERS = (b"987654321\n", b"-987654321\n")
_PROBED_ACCEPTANCES = 8
"""Every rejection is probed with other answers. Acceptances are many, so only the first are."""


class CheckerNeedsAnswerError(UsageError):
    """The checker cannot be used as it is, and a real answer may be what it lacks."""


def _needs_answer(reason: str) -> CheckerNeedsAnswerError:
    message = f"the checker seems to need an answer, and there is no reference: {reason}"
    return CheckerNeedsAnswerError(message, "Give a correct solution with --against FILE.")


class LoneChecker:
    """Probes a checker that judges without answers. Its methods raise CheckerNeedsAnswerError."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine = engine
        self._problem = problem
        self._acceptances = 0

    def confirm_stored_answer(self, test: TestCase, answer: bytes) -> None:
        """Checks that a known right output is accepted without an answer."""
        verdict, message = self._result(test, answer, answer=b"")
        if verdict is not Verdict.AC:
            raise _needs_answer(
                f"without one, it does not accept the stored answer of {test.name}: {message}"
            )
        self._acceptances += 1

    def confirm(self, test: TestCase, output: bytes, verdict: Verdict) -> None:
        """Checks that a verdict does not rest on the empty answer file."""
        if verdict is Verdict.AC:
            if self._acceptances >= _PROBED_ACCEPTANCES:
                return
            self._acceptances += 1
        for answer in (output, *_NONSENSE_ANSWERS):
            other_verdict, _ = self._result(test, output, answer)
            if other_verdict is not verdict:
                raise _needs_answer("its verdict changes with the answer file")

    def explain_failure(self, test: TestCase, output: bytes, error: JudgeError) -> None:
        """Blames the missing answer for a failure of the checker, if it may be the cause."""
        if isinstance(error, MachineError | UnclearCheckerError):
            return
        verdict, _ = self._result(test, output, answer=output)
        if verdict is not Verdict.JE:
            raise _needs_answer(f"with an empty answer file, {error}") from None
        if self._acceptances:  # it has worked without an answer before
            return
        raise CheckerNeedsAnswerError(
            f"the checker fails, whatever the answer file holds: {error}",
            "Correct it or its protocol. If it needs a real answer, give --against FILE.",
        ) from None

    def _result(self, test: TestCase, output: bytes, answer: bytes) -> tuple[Verdict, str]:
        """Returns the checker's verdict and message. A failure of the checker counts as JE."""
        test = TestCase("", test.input, answer)
        try:
            result, _ = check_output(self._engine, self._problem, test, io.BytesIO(output))
        except (MachineError, UnclearCheckerError):  # these have nothing to do with the answer
            raise
        except JudgeError as error:
            return Verdict.JE, str(error)
        return result.verdict, result.message
