"""Worst cases for a list of intervals, such as `repeat n: start: 0..10^9, end: start..10^9`.

Random intervals are long, so most of them overlap, and none ends just where another begins.
"""

import random
from collections.abc import Iterator
from itertools import combinations, cycle, islice, pairwise

from judge.format.generate.proposer import Wish
from judge.format.syntax.tree import Item, Repeat
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Field, Layout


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
        """Makes whole intervals when it is asked for the starts, which come first on their line."""
        is_start = item.key in self._end_key_of
        if not is_start:
            return self._ends[item.key]
        point_count = min(self.points_needed(count), max(high - low + 1, 2))
        points = sorted(self.different_numbers(point_count, low, high))
        # In a narrow range, the intervals that there is room for come again and again.
        intervals = list(islice(cycle(self.intervals(points)), count))
        self._ends[self._end_key_of[item.key]] = [end for _, end in intervals]
        return [start for start, _ in intervals]

    def points_needed(self, count: int) -> int:
        """Returns how many different numbers the ends of so many intervals take."""
        return 2 * count

    def intervals(self, points: list[int]) -> Iterator[tuple[int, int]]:
        """Joins some rising numbers, of which there are at least two, into intervals."""
        raise NotImplementedError


class Chain(_IntervalFamily):
    """1-3, 3-4, 4-8. Each begins where the last one ends, so read as edges they form a path."""

    name = "chain"
    description = "a chain of intervals that touch end to end"

    def points_needed(self, count: int) -> int:
        return count + 1

    def intervals(self, points: list[int]) -> Iterator[tuple[int, int]]:
        return pairwise(points)


class Disjoint(_IntervalFamily):
    """1-3, 4-5, 7-8. None can be merged with another, and all of them can be chosen together."""

    name = "disjoint"
    description = "intervals of which no two different ones overlap"

    def intervals(self, points: list[int]) -> Iterator[tuple[int, int]]:
        return zip(points[::2], points[1::2], strict=False)


class Nested(_IntervalFamily):
    """1-8, 3-7, 4-5. Each lies within the last one, so a sweep holds all of them at once."""

    name = "nested"
    description = "nested intervals"

    def intervals(self, points: list[int]) -> Iterator[tuple[int, int]]:
        return zip(points[: len(points) // 2], reversed(points), strict=False)


class Staircase(_IntervalFamily):
    """1-5, 3-7, 4-8. All overlap, and none can be dropped for lying within another."""

    name = "staircase"
    description = "a staircase of intervals that all overlap"

    def intervals(self, points: list[int]) -> Iterator[tuple[int, int]]:
        half = len(points) // 2
        return zip(points[:half], points[half:], strict=False)


def _intervals(layout: Layout) -> Iterator[tuple[Field, Field]]:
    """Yields the start and the end of each kind of interval. No field is in two of them."""
    required = layout.names_in_requires()
    free = [field for field in layout.free_numbers if field.item.name not in required]
    columns = [field for field in free if _is_column(field)]
    used_keys: set[int] = set()
    for start, end in combinations(columns, 2):
        keys = {start.item.key, end.item.key}
        if used_keys.isdisjoint(keys) and _are_ends(layout, start, end):
            used_keys |= keys
            yield start, end


def _is_column(field: Field) -> bool:
    """Says whether a field is a single number on a repeated line, with no rule but its bounds."""
    return isinstance(field.parent, Repeat) and not field.item.size and field.item.is_simple


def _are_ends(layout: Layout, start: Field, end: Field) -> bool:
    if start.parent is not end.parent or not start.has_fixed_bounds:
        return False
    if start.item.name in end.item.high.names:  # it is then a length, or is held near the start
        return False
    if end.has_fixed_bounds:  # as in `l: 1..n, r: 1..n`
        return (start.item, end.item) in layout.ranges
    lower_bound = end.item.low.text.replace(" ", "")
    return lower_bound in (start.item.name, f"{start.item.name}+1")
