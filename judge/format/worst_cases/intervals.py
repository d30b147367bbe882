"""Worst cases for a list of intervals, such as `repeat n: start: 0..10^9, end: start..10^9`.

Random intervals are long, so most of them overlap, and none ends just where another begins.
"""

import random
from collections.abc import Iterator
from itertools import combinations

from judge.format.generate.proposer import Wish
from judge.format.syntax.expression import INDEX
from judge.format.syntax.tree import Item, Repeat
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Field, Layout

_StartsAndEnds = tuple[list[int], list[int]]


class _IntervalFamily(InputFamily):
    """Shapes both ends of each interval. A rectangle is an interval in each of its directions."""

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self._end_key_of = {start.item.key: end.item.key for start, end in _intervals(layout)}
        self._ends: dict[int, list[int]] = {}
        """By key, the ends that go with the latest column of starts."""

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return [field for interval in _intervals(layout) for field in interval]

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        if item.key in self._ends:
            return self._ends[item.key]
        starts, ends = self.intervals(count, low, high)
        self._ends[self._end_key_of[item.key]] = ends
        return starts

    def intervals(self, count: int, low: int, high: int) -> _StartsAndEnds:
        """Returns so many intervals within these bounds."""
        raise NotImplementedError

    def rising_points(self, count: int, low: int, high: int) -> list[int]:
        return sorted(self.different_numbers(count, low, high))


class Chain(_IntervalFamily):
    """1-3, 3-4, 4-8. Each begins where the last one ends, so read as edges they form a path."""

    name = "chain"
    description = "intervals that touch end to end"

    def intervals(self, count: int, low: int, high: int) -> _StartsAndEnds:
        points = self.rising_points(count + 1, low, high)
        return points[:-1], points[1:]


class Disjoint(_IntervalFamily):
    """1-3, 4-5, 7-8. None can be merged with another, and all of them can be chosen together."""

    name = "disjoint"
    description = "disjoint intervals"

    def intervals(self, count: int, low: int, high: int) -> _StartsAndEnds:
        points = self.rising_points(2 * count, low, high)
        return points[::2], points[1::2]


class Nested(_IntervalFamily):
    """1-8, 3-7, 4-5. Each lies within the last one, so a sweep holds all of them at once."""

    name = "nested"
    description = "nested intervals"

    def intervals(self, count: int, low: int, high: int) -> _StartsAndEnds:
        points = self.rising_points(2 * count, low, high)
        return points[:count], sorted(points[count:], reverse=True)


class Staircase(_IntervalFamily):
    """1-5, 3-7, 4-8. All overlap, and none can be dropped for lying within another."""

    name = "staircase"
    description = "intervals that all overlap, with none inside another"

    def intervals(self, count: int, low: int, high: int) -> _StartsAndEnds:
        points = self.rising_points(2 * count, low, high)
        return points[:count], points[count:]


def _intervals(layout: Layout) -> Iterator[tuple[Field, Field]]:
    """Yields the start and the end of each kind of interval. No field is in two of them."""
    columns = [field for field in layout.free_numbers if _is_column(field)]
    used_keys: set[int] = set()
    for start, end in combinations(columns, 2):
        keys = {start.item.key, end.item.key}
        if used_keys.isdisjoint(keys) and _are_ends(layout, start, end):
            used_keys |= keys
            yield start, end


def _is_column(field: Field) -> bool:
    item = field.item
    return isinstance(field.parent, Repeat) and not item.size and INDEX not in item.names


def _are_ends(layout: Layout, start: Field, end: Field) -> bool:
    if start.parent is not end.parent or not start.has_fixed_bounds:
        return False
    if start.item.name in end.item.high.names:  # it is then a length, or is held near the start
        return False
    return start.item.name in end.item.low.names or (start.item, end.item) in layout.ranges
