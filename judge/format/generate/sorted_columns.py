"""Finds the columns that the stored tests have in order, and sorts those of a new input.

Many problems promise their events in order of time. A format cannot state that, and a random list
of more than a few lines is never sorted, so a validator would refuse every large input.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

from judge.format.syntax.tree import (
    Format,
    Frame,
    Item,
    ItemKind,
    Repeat,
    Statement,
    only_line_items,
)


def keys_of_sorted_columns(format: Format, tests: Iterable[Frame]) -> frozenset[int]:
    """Returns the keys of the columns of numbers that rise in some test, and fall in none."""
    rising, falling = set(), set()
    for test in tests:
        for columns, rounds in _tables(format.body, test):
            for item in columns:
                steps = [later[item.key] - earlier[item.key] for earlier, later in pairwise(rounds)]
                if any(step > 0 for step in steps):
                    rising.add(item.key)
                if any(step < 0 for step in steps):
                    falling.add(item.key)
    return frozenset(rising - falling)


def sort_columns(format: Format, frame: Frame, keys: Collection[int]) -> None:
    """Puts the columns with these keys in order, in place. The input may then break the format.

    The lines of a repeat are sorted by the first such column. A later one is then sorted too if
    it ends an interval that the first begins, as in `end: start..10^9`. Any other is left alone,
    since two sorted columns would turn random points or edges into a diagonal.
    """
    for columns, rounds in _tables(format.body, frame):
        wanted = [item for item in columns if item.key in keys]
        if not wanted:
            continue
        first, *others = wanted
        rounds.sort(key=itemgetter(first.key))
        for item in others:
            if first.name in item.low.names:
                _sort_alone(item, rounds)


def _tables(body: Sequence[Statement], frame: Frame) -> Iterator[tuple[list[Item], list[Frame]]]:
    """Yields the columns of numbers and the rounds of each repeat of a single line."""
    for statement in body:
        if not isinstance(statement, Repeat):
            continue
        rounds = frame[statement.key]
        items = only_line_items(statement)
        if items:
            yield [item for item in items if item.kind is ItemKind.NUMBER and not item.size], rounds
            continue
        for inner in rounds:
            yield from _tables(statement.body, inner)


def _sort_alone(item: Item, rounds: list[Frame]) -> None:
    values = sorted(map(itemgetter(item.key), rounds))
    for frame, value in zip(rounds, values, strict=True):
        frame[item.key] = value
