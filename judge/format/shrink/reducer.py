"""The searches that both shrinkers share: for an edit, for a piece to cut, for a low number."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def exhaust(
    candidates: Callable[[], Iterable[T]],
    keep_first: Callable[[Iterable[T]], int | None],
    back: int = 0,
) -> None:
    """Offers candidates until none is kept.

    `keep_first` adopts the first candidate that works, and returns its position. The candidates are
    then listed afresh, and the search resumes `back` places before that position.
    """
    start = 0
    while True:
        position = keep_first(islice(candidates(), start, None))
        if position is None:
            return
        start = max(0, start + position - back)


def chunks(length: int) -> Iterator[tuple[int, int]]:
    """Yields the start and size of each piece to try removing: halves first, elements last.

    A length of 4 gives (2, 2), (0, 2), (3, 1), (2, 1), (1, 1) and (0, 1).
    """
    if length == 1:
        yield 0, 1
    size = length
    while size > 1:
        size = (size + 1) // 2
        for start in reversed(range(0, length, size)):
            yield start, min(size, length - start)


def lower(accepted: int, accepts: Callable[[int], bool]) -> None:
    """Searches for a small number that `accepts` takes, below one that it is known to take.

    Most values hardly matter, so small numbers come first, in growing steps: 0, 1, 2, 6, 42. From
    the first success on, this is a binary search. `accepts` must itself keep what it takes.
    """
    refused = -1
    step = 1
    while accepted - refused > 1:
        guess = min(refused + step, (refused + accepted) // 2)
        if accepts(guess):
            accepted = guess
        else:
            refused = guess
            step = max(1, guess * guess)
