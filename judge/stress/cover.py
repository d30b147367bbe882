"""Chooses a few tests that between them catch everything that many candidates catch."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

Entry = TypeVar("Entry", bound=Hashable)
Target = TypeVar("Target", bound=Hashable)


def greedy_cover(
    catches: Mapping[Entry, Sequence[Target]], size_of: Callable[[Entry], int]
) -> Iterator[tuple[Entry, list[Target]]]:
    """Yields a few entries that between them catch all targets, each with those it newly catches.

    Each step takes the entry that catches the most targets that are left, the smaller of equals.
    For example, if A catches 1 and 2, B catches 2, and C catches 3, it yields A and then C.
    """
    remaining = {entry: list(targets) for entry, targets in catches.items()}
    while any(remaining.values()):
        best = max(remaining, key=lambda entry: (len(remaining[entry]), -size_of(entry)))
        caught = remaining[best]
        yield best, caught
        for entry, targets in remaining.items():
            remaining[entry] = [target for target in targets if target not in caught]
