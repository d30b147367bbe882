"""What the parts of one stress test share: its counts, its size caps and its failure."""

import math
import re
import threading
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.format.generate.proposer import LARGEST_SIZE
from judge.format.infer.habits import Likeness
from judge.languages.program import Program
from judge.model.errors import JudgeError, UsageError
from judge.model.results import Counterexample
from judge.stress.input_source import Draw
from judge.stress.replay import DrawAddress

TINY_SIZE = 8
"""Up to this size, an input is too short for its length to be what troubles a program."""

_PATIENCE_S = 1.5
"""For each unit of doubt about a failure's input, the search goes on for so long."""

_MEDIUM_SIZE = 20_000
_NUMBER_CAPS = (10**9, 10**6, 10**4, 1000, 100, 10)
_SCANNED_BYTES = 2000
_FEW_NUMBERS = rb"(-?[0-9]{1,19}\s+){1,%d}" % TINY_SIZE
_WHOLE_NUMBER = rb"(?<![0-9.])[0-9]{1,18}"
"""The start of a run of digits that does not follow a decimal point."""


class Failure(NamedTuple):
    """A counterexample as it was found, before any shrinking."""

    counterexample: Counterexample
    program: Program
    """The build of the solution that failed, which may be the one with sanitizers."""
    draw: Draw | None = None
    """The draw that made its input, if that is random."""
    stored_test: str | None = None
    """The name of the test that holds its input, if that is stored."""
    address: DrawAddress | None = None
    """The place of that draw in the stress test."""
    is_altered: bool = False
    """Whether that draw was tweaked or made smaller, and so differs from what its address names."""
    likeness: Likeness = Likeness()
    """How its input compares with the stored tests, if only those show what the problem allows."""
    is_uncompared: bool = False
    """Whether it is a crash or a broken limit on an input that the reference has not answered."""


@dataclass
class SizeCaps:
    """How large the random inputs may be. The caps fall when inputs prove too slow."""

    makeable_size: int = LARGEST_SIZE
    """The largest size that can be made in time."""
    answerable_size: int = LARGEST_SIZE
    """The largest size that the reference is taken to cope with."""
    reach: int | None = None
    """The cap on the numbers in an input that the reference gets, if there is one."""

    def applied_to(self, draw: Draw) -> Draw:
        """Returns a draw within the caps. One that is for limits need not suit the reference."""
        draw = _no_larger_than(self.makeable_size, draw)
        return draw if draw.is_for_limits else self._for_reference(draw)

    def allow(self, draw: Draw) -> bool:
        """Says whether a draw, which may have been made ahead of time, keeps today's caps."""
        return self.applied_to(draw) == draw

    def is_answerable(self, draw: Draw) -> bool:
        """Says whether the reference can be expected to answer a draw."""
        return self._for_reference(draw) == draw

    def _for_reference(self, draw: Draw) -> Draw:
        draw = _no_larger_than(self.answerable_size, draw)
        if self.reach is None:
            return draw
        return draw._replace(reach=min(self.reach, draw.reach or self.reach))

    def lower_for_slow_making(self, draw: Draw) -> None:
        """Lowers the size to a sixteenth of one that took too long to make, but not below 100."""
        self.makeable_size = min(self.makeable_size, max(draw.size // 16, 100))

    def lower_for_reference(self, draw: Draw, data: bytes) -> bool:
        """Makes later inputs easier than one that was too hard for the reference.

        It lowers the size first, then the numbers, and last the size one by one. Returns False if
        nothing is left to lower.
        """
        # The format's bounds may lie far below the wished size.
        size = min(draw.size, len(data))
        if re.fullmatch(_FEW_NUMBERS, data):  # their digits are no list that could be shorter
            size = len(data.split())
        if size > TINY_SIZE:
            # A reference that is too slow once may be nearly fast enough. After that it is taken
            # for a brute force, as each step costs the time limit. Sizes near 24 fall gently.
            divisor = 4 if self.answerable_size == LARGEST_SIZE or size <= _MEDIUM_SIZE else 32
            self.answerable_size = min(size * 3 // 4, max(size // divisor, 24))
            return True
        largest = max(map(int, re.findall(_WHOLE_NUMBER, data[:_SCANNED_BYTES])), default=0)
        if self.reach:
            largest = min(largest, self.reach)
        for cap in _NUMBER_CAPS:
            if 2 * cap <= largest:
                self.reach = cap
                return True
        if draw.size > 2:
            self.answerable_size = min(draw.size - 1, TINY_SIZE)
            return True
        return False


def _no_larger_than(size: int, draw: Draw) -> Draw:
    if size >= LARGEST_SIZE:
        return draw
    return draw._replace(size=min(draw.size, size), lopsided=None)


@dataclass
class StressState:
    """What the searches of one stress test have done so far, between them."""

    tries: int = 0
    """The number of random inputs that were judged, with repeats."""
    largest_bytes: int = 0
    seen_inputs: set[int] = field(default_factory=set)
    """The hashes of the inputs that were judged."""
    passed_inputs: set[int] = field(default_factory=set)
    """The hashes of the inputs that need not be run again."""
    unanswered: int = 0
    """The number of inputs that were left out because the reference failed on them."""
    uncompared_inputs: set[int] = field(default_factory=set)
    """The hashes of the inputs on which the solution ran alone, as the reference is too slow."""
    judge_error: JudgeError | None = None
    """The first failure of the judge or a checker after which the search went on."""
    reference_error: UsageError | None = None
    """The first crash of the reference on a valid input after which the search went on."""
    caps: SizeCaps = field(default_factory=SizeCaps)
    failure: Failure | None = None
    """The failure that has ended the search."""
    held_back: Failure | None = None
    """A failure on a doubtful input, while the search goes on for one with less doubt."""
    deadline: float = math.inf
    """When the time for the searches is up, by `time.monotonic`."""
    end_of_patience: float = math.inf
    """When a failure that is held back has waited long enough for a less doubtful one."""
    is_stopped: bool = False
    """Whether the search has ended, as by Ctrl-C, though a worker may still be busy with it."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Held while a lane records a trial."""

    @property
    def is_closed(self) -> bool:
        """Says whether no further trial may be recorded."""
        return self.is_stopped or self.failure is not None

    def stop(self) -> None:
        """Ends the search. If a failure was held back, it becomes the result."""
        with self.lock:
            self.is_stopped = True
            self.failure = self.failure or self.held_back

    def is_less_doubtful(self, likeness: Likeness) -> bool:
        """Says whether a failure on such an input would be better than any that is held back."""
        return self.held_back is None or likeness.doubt < self.held_back.likeness.doubt

    def hold_back(self, failure: Failure) -> None:
        self.held_back = failure
        wait_s = _PATIENCE_S * failure.likeness.doubt
        self.end_of_patience = min(self.end_of_patience, time.monotonic() + wait_s)

    def count_input(self, data: bytes) -> bool:
        """Counts an input as judged. Returns True if it had not been seen before."""
        self.tries += 1
        self.largest_bytes = max(self.largest_bytes, len(data))
        fingerprint = hash(data)
        is_new = fingerprint not in self.seen_inputs
        self.seen_inputs.add(fingerprint)
        return is_new

    def count_uncompared_input(self, data: bytes) -> bool:
        """Like `count_input`, for an input on which the solution ran alone."""
        fingerprint = hash(data)
        is_new = fingerprint not in self.uncompared_inputs
        self.uncompared_inputs.add(fingerprint)
        return is_new
