"""What both shrinkers share: their loop, and ways to cut a sequence and to lower a number."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def exhaust(
    candidates: Callable[[], Iterable[T]],
    keep_first: Callable[[Iterable[T]], int | None],
    back: int = 0,
) -> None:
    """Offers candidates until none is kept, resuming `back` places before the last success."""
    skipped = 0
    while (found := keep_first(islice(candidates(), skipped, None))) is not None:
        skipped = max(0, skipped + found - back)


def chunks(length: int) -> Iterator[tuple[int, int]]:
    """Yields the start and size of each piece to try removing: halves first, elements last."""
    size = length
    while size > 1:
        size = (size + 1) // 2
        for start in reversed(range(0, length, size)):
            yield start, min(size, length - start)
    if length == 1:
        yield 0, 1


def lower(distance: int, accepts: Callable[[int], bool]) -> None:
    """Finds a small number that `accepts` takes, given that it would take `distance`.

    Small numbers come first, in growing steps, since most values hardly matter.
    """
    refused, step = -1, 1
    while distance - refused > 1:
        guess = min(refused + step, (refused + distance) // 2)
        if accepts(guess):
            distance = guess
        else:
            refused, step = guess, max(1, guess * guess)
