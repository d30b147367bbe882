"""Decides what a search does about an input that cannot be made, answered or judged.

Such an input is left out where that is to be expected, as when a brute force is too slow for it. It
ends the search with an error where it shows a fault, as when a generator crashes.
"""

import re

from judge.authoring.answers import ReferenceFailedError
from judge.model.errors import JudgeError, MachineError, UsageError
from judge.model.events import Notice
from judge.model.text import shorten
from judge.model.verdict import Verdict
from judge.stress.input_source import Draw, InputSource
from judge.stress.state import TINY_SIZE, StressState

_MOST_SLOW_STARTS = 3
"""A reference that is too slow this often, before its first answer, is of no use."""
_MOST_FAILED_DRAWS = 5
"""A format that gives no input this often, before its first one, is taken to have none."""

_TOO_DEEP = r"RecursionError|StackOverflowError|stack (size exceeded|level too deep|overflow)"
"""How the runtimes of various languages report a recursion that is too deep."""
_SHOWN_BYTES = 400


class Setbacks:
    """The setbacks of the search through one source of inputs."""

    def __init__(self, source: InputSource, state: StressState, *, is_guess: bool) -> None:
        self._source = source
        self._state = state
        self._is_guess = is_guess
        self._slow_answers = 0
        self._failed_draws = 0

    def handle(
        self, error: UsageError | JudgeError, draw: Draw, data: bytes | None, seed: int
    ) -> None:
        """Leaves out a draw, whose `data` is None if it gave no input. Raises at a fault."""
        caps = self._state.caps
        if not caps.allow(draw):  # they have been lowered since
            return
        if data is None:
            self._handle_failed_draw(error)
            return
        where = f"Seed {seed}. The input starts:\n{shorten(data, _SHOWN_BYTES).rstrip()}"
        if not isinstance(error, ReferenceFailedError):
            self._handle_judge_error(error, where)
        elif caps.is_answerable(draw):
            self._handle_missing_answer(draw, data, error, where)

    def _handle_failed_draw(self, error: UsageError | JudgeError) -> None:
        """A generator must never fail, but a format's rare condition may defeat some draws."""
        self._failed_draws += 1
        if self._source.generator:
            raise error
        has_no_inputs = self._failed_draws >= _MOST_FAILED_DRAWS and not self._state.tries
        if has_no_inputs and not self._is_guess:
            raise error

    def _handle_judge_error(self, error: UsageError | JudgeError, where: str) -> None:
        located = JudgeError(f"{error}\n{where}")
        # A guessed format may make what the problem forbids, and a checker may fail on that alone.
        may_be_forbidden = self._is_guess and self._state.tries > 0
        if isinstance(error, MachineError) or not may_be_forbidden:
            raise located
        if self._state.judge_error is None:
            self._state.judge_error = located

    def _handle_crash_of_reference(self, error: UsageError) -> None:
        if self._is_guess:  # the input is taken as one that the problem forbids
            return
        # Without validators, the likeliest cause is a mistake in the format or the generator. With
        # them it is a corner that no test covers, and the reference may be of use elsewhere.
        if not self._source.problem.inputs.validators:
            raise error
        if self._state.reference_error is None:
            self._state.reference_error = error

    def _handle_missing_answer(
        self, draw: Draw, data: bytes, error: ReferenceFailedError, where: str
    ) -> None:
        self._state.unanswered += 1
        if not is_too_hard(draw, error):
            self._handle_crash_of_reference(UsageError(f"{error.problem}\n{where}", error.fix))
            return
        self._slow_answers += 1
        if self._slow_answers == 1:
            how = "recurses too deeply" if error.verdict is Verdict.RE else f"gets {error.verdict}"
            self._source.engine.emit(
                Notice(f"the reference {how} on some inputs, so sizes are lowered")
            )
        if not self._source.generator and self._state.caps.lower_for_reference(draw, data):
            return
        if self._slow_answers >= _MOST_SLOW_STARTS and not self._state.tries:
            fix = "Give smaller inputs, higher limits or another reference."
            raise UsageError(f"{error.problem}\n{where}", fix)


def is_too_hard(draw: Draw, error: ReferenceFailedError) -> bool:
    """Says whether the reference ran out of time, memory or stack, as a brute force may."""
    if error.verdict in (Verdict.TLE, Verdict.MLE):
        return True
    # The hint for any segmentation fault mentions the stack, but a tiny input cannot overflow it.
    if "SIGSEGV" in error.problem and draw.size <= TINY_SIZE:
        return False
    return re.search(_TOO_DEEP, error.problem) is not None
