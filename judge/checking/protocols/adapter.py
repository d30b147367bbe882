"""What the adapter of a protocol must do, and the parts that all adapters share."""

from collections.abc import Mapping
from typing import BinaryIO, NamedTuple, Protocol

from judge.model.errors import JudgeError
from judge.model.text import shorten
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict
from judge.sandbox.command import Outcome

READ_BYTES = 4096
"""How much is read of a file or a stream that holds a message or a score."""
NO_MESSAGE = "rejected, with no message"

_LONGEST_MESSAGE = 1000
_ROUNDING = 1e-9


class CheckResult(NamedTuple):
    """The verdict on one run or one output."""

    verdict: Verdict
    message: str = ""
    share: float = 0.0
    """The part of the test's points that was earned, from 0 to 1."""
    doubt: str = ""
    """A warning that the checker may have meant something else."""
    may_be_a_score: bool = False
    """Whether an accepting testlib checker printed what in another protocol is a full score."""
    needs_stderr: bool = False
    """Whether a testlib checker hid its verdict in a report file, and must be run without one."""
    handed_on: Mapping[str, bytes] | None = None
    """If the checker asks for another pass, its feedback files, which hold the next input."""
    unknown: Unknown | None = None
    """The reason for a JE or a SKIP."""


class Call(NamedTuple):
    """How a helper is to be started."""

    args: tuple[str, ...]
    files: Mapping[str, BinaryIO | None]
    """What to put into its working folder first. None makes a folder."""
    collect: tuple[str, ...] = ()
    """The files to take from that folder afterwards."""
    stdin: BinaryIO | None = None


class Adapter(Protocol):
    """One protocol, for one helper."""

    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        """Returns the call of a checker or, if there is no `output`, of an interactor."""

    def result(self, outcome: Outcome) -> CheckResult:
        """Returns the verdict of a run that did not crash. Raises JudgeError."""

    def accepts_input(self, exit_code: int) -> bool:
        """Says whether an input validator's exit code means that the input is valid."""


def as_message(data: bytes) -> str:
    """Returns what a helper wrote, decoded and cut to the length of a message."""
    return shorten(data.strip(), _LONGEST_MESSAGE)


def result_for_points(points: str, full_points: float, message: str) -> CheckResult:
    """Returns AC, PA or WA for the points that a checker wrote. Raises JudgeError."""
    try:
        earned = float(points)
    except ValueError:
        raise JudgeError(f"gave points that are not a number: '{shorten(points)}'") from None
    share = earned / full_points if full_points else 1.0
    is_in_range = earned >= 0 and share <= 1 + _ROUNDING  # which NaN is not
    if not is_in_range:
        raise JudgeError(f"gave {points} points, but a test is worth 0 to {full_points:g}")
    if share >= 1 - _ROUNDING:
        return CheckResult(Verdict.AC, message, 1.0)
    return CheckResult(Verdict.PA if share else Verdict.WA, message, share)
