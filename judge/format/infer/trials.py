"""Checks a shape against a program that reads the problem's inputs.

The sample `3 2`, `1 1 1 1`, `2 1 1 1` may have lines of four values, or of one value and an array
of `n`. Tiny inputs of the second shape settle that: unless `n` is 3, the program looks for more
than they hold, or stops before their end.
"""

from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from typing import Protocol

from judge.format.infer.search import Support


class Stop(Enum):
    """Where a program stopped reading an input."""

    EARLY = auto()
    """Before the last value."""
    AT_THE_END = auto()
    BEYOND = auto()
    """It looked for another value after the last."""
    UNKNOWN = auto()
    """The run does not show it, as when the program crashed before the last value."""


class ReadingProgram(Protocol):
    """A program that reads the problem's inputs, and so knows where one must end."""

    def stop_in(self, data: bytes) -> Stop:
        """Runs the program on an input, and returns how far it has read."""


def support_from(program: ReadingProgram, inputs: Iterable[bytes]) -> Support:
    """Returns what the program's runs on some inputs of one shape say about that shape."""
    stops: Counter[Stop] = Counter()
    for data in inputs:
        stop = program.stop_in(data)
        if stop is Stop.BEYOND:
            return Support.REFUTED
        stops[stop] += 1
    # A program may stop once it knows the answer, so a few early stops mean nothing.
    if stops[Stop.EARLY] > stops[Stop.AT_THE_END]:
        return Support.REFUTED
    if stops[Stop.AT_THE_END] > stops[Stop.EARLY]:
        return Support.CONFIRMED
    return Support.UNDECIDED
