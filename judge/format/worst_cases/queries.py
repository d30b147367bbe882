"""Worst cases for a list of queries, such as `repeat q: l: 1..n, r: l..n`."""

import random
from typing import Any

from judge.format.generate.plain_rounds import has_free_rounds
from judge.format.generate.proposer import Wish
from judge.format.syntax.expression import Operation
from judge.format.syntax.tree import Item, Repeat, items_in
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Layout


def _repeatable_ranges(layout: Layout) -> list[tuple[Item, Item]]:
    repeatable = {field.item.key for field in layout.fields if field.may_repeat}
    return [ends for ends in layout.ranges if all(item.key in repeatable for item in ends)]


class FullRange(InputFamily):
    """Each range covers everything, so a loop over the range takes as long as it can."""

    name = "full-range"
    description = "queries over the full range"

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        ranges = _repeatable_ranges(layout)
        self._start_keys = {start.key for start, _ in ranges}
        self._end_keys = {end.key for _, end in ranges}

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(_repeatable_ranges(layout))

    def value(self, item: Item, low: int, high: int) -> Any:
        if item.key in self._start_keys and not self.attempt:
            return low
        if item.key in self._end_keys and not self.attempt:
            return high
        return super().value(item, low, high)

    def values(self, item: Item, size: int, low: int, high: int) -> list[Any]:
        if item.key in self._start_keys | self._end_keys:
            return [self.value(item, low, high)] * size
        return super().values(item, size, low, high)


class SinglePoint(InputFamily):
    """Each range holds one position. It finds off-by-one errors, and splits intervals the most."""

    name = "single-point"
    description = "queries of a single point"

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self._start_of = {end.key: start for start, end in self._ranges(layout)}
        self._latest: dict[int, Any] = {}
        """By key, the value or the column that was suggested last."""

    @staticmethod
    def _ranges(layout: Layout) -> list[tuple[Item, Item]]:
        """Returns the ranges whose ends may be equal, unlike those of `r: l+1..n`."""
        return [
            (start, end)
            for start, end in _repeatable_ranges(layout)
            if not (end.where or isinstance(end.low, Operation))
        ]

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(cls._ranges(layout))

    def value(self, item: Item, low: int, high: int) -> Any:
        start = self._start_of.get(item.key)
        if start is None or self.attempt:
            self._latest[item.key] = super().value(item, low, high)
        elif start.name in item.names:  # as in `r: l..n` and in `length: 1..n-l+1`
            self._latest[item.key] = low
        else:
            self._latest[item.key] = self._latest[start.key]
        return self._latest[item.key]

    def values(self, item: Item, size: int, low: int, high: int) -> list[Any]:
        if item.key in self._start_of:
            return list(self._latest[self._start_of[item.key].key])
        self._latest[item.key] = super().values(item, size, low, high)
        return list(self._latest[item.key])


class SameQuery(InputFamily):
    """One random query throughout. It defeats a solution that is fast only on average."""

    name = "same-query"
    description = "the same query repeated"

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        queries = self._queries(layout)
        self._repeat_keys = {repeat.key for repeat in queries}
        self._column_keys = {item.key for item in items_in(queries) if not item.size}

    @staticmethod
    def _queries(layout: Layout) -> list[Repeat]:
        return [repeat for repeat in layout.queries if has_free_rounds(layout.format, repeat)]

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(cls._queries(layout))

    def values(self, item: Item, size: int, low: int, high: int) -> list[Any]:
        if item.key in self._column_keys:
            return [self.value(item, low, high)] * size
        return super().values(item, size, low, high)

    def different_rounds(self, repeat: Repeat, count: int) -> int:
        return 1 if repeat.key in self._repeat_keys else super().different_rounds(repeat, count)
