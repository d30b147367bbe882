"""Worst cases for a grid, whose rows are words of one length or arrays of numbers."""

import random
from collections import Counter
from typing import Any

from judge.format.generate.proposer import Wish
from judge.format.syntax.expression import INDEX, Expression
from judge.format.syntax.tree import Item, ItemKind, Repeat, only_line_items
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Field, Layout

_NARROWEST_GRID = 5
"""A shorter row is rather a record, such as the coordinates of a point."""
_MOST_SIGNS = 10
"""Words with more letters than that are rather names."""
_USUAL_FLOOR = "."
_USUAL_WALLS = "#*Xx"


class _GridFamily(InputFamily):
    """Draws a picture with two kinds of cell, open ones and walls."""

    needs_whole_range = True

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self._rows_made: Counter[int] = Counter()
        self._is_inverted = chance.random() < 0.5
        """Whether the first letter or the lowest number is the wall, as a format does not say."""

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return [field for field in (*layout.words, *layout.full_range_numbers) if _is_row(field)]

    def is_open(self, row: int, column: int, width: int) -> bool:
        """Says whether a cell is open. Rows and columns count from 0."""
        raise NotImplementedError

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[Any]:
        if item.kind is not ItemKind.WORD:
            return self._next_row(item, count, self._in_some_order(low, high))
        width = self.word_length(item, low, high)
        return ["".join(self._next_row(item, width, self._signs(item))) for _ in range(count)]

    def _next_row(self, item: Item, width: int, signs: tuple[Any, Any]) -> list[Any]:
        row = self._next_row_number(item)
        self._rows_made[item.key] += 1
        floor, wall = signs
        return [floor if self.is_open(row, column, width) else wall for column in range(width)]

    def _next_row_number(self, item: Item) -> int:
        return self._rows_made[item.key] % self._height(item)  # each case has a grid of its own

    def _height(self, item: Item) -> int:
        return max(self.plan.lines[item.key], 1)

    def _signs(self, item: Item) -> tuple[str, str]:
        """Returns the letters for an open cell and for a wall."""
        if _USUAL_FLOOR not in item.options:
            return self._in_some_order(*item.options[:2])
        walls = [letter for letter in _USUAL_WALLS if letter in item.options]
        others = [letter for letter in item.options if letter != _USUAL_FLOOR]
        return _USUAL_FLOOR, (walls or others)[0]

    def _in_some_order(self, first: Any, second: Any) -> tuple[Any, Any]:
        return (second, first) if self._is_inverted else (first, second)


class Snake(_GridFamily):
    """One corridor that winds through the grid, so a path is half as long as the grid is large.

    In a random grid, no shortest path is much longer than a side. A search that sweeps the whole
    grid once for each step is then fast enough.
    """

    name = "snake"
    description = "a grid with one winding corridor"

    def is_open(self, row: int, column: int, width: int) -> bool:
        if row % 2 == 0:
            return True
        gap = width - 1 if row % 4 == 1 else 0
        return column == gap

    def _next_row(self, item: Item, width: int, signs: tuple[Any, Any]) -> list[Any]:
        """Puts two further letters of a maze, such as a start and an exit, at the two ends."""
        row = self._next_row_number(item)
        cells = super()._next_row(item, width, signs)
        marks = [letter for letter in item.options if letter not in signs]
        if _USUAL_FLOOR not in signs or not marks or not cells:
            return cells
        last_open_row = (self._height(item) - 1) // 2 * 2
        if row == 0:
            cells[0] = marks[0]
        if row == last_open_row and len(marks) > 1:
            runs_to_the_right = row % 4 == 0
            cells[-1 if runs_to_the_right else 0] = marks[1]
        return cells


class Checkerboard(_GridFamily):
    """No two neighbours are alike, so there are as many regions as there are cells."""

    name = "checkerboard"
    description = "a checkerboard"

    def is_open(self, row: int, column: int, width: int) -> bool:
        return (row + column) % 2 == 0


def _is_row(field: Field) -> bool:
    item, parent = field
    if not isinstance(parent, Repeat) or only_line_items(parent) != (item,):
        return False
    if not field.may_repeat or item.ordered:
        return False
    width = _width_of(item)
    if width is None or INDEX in width.names or width.most < _NARROWEST_GRID:
        return False
    if item.kind is ItemKind.WORD:
        return 1 < len(item.options) <= _MOST_SIGNS
    return item.low.least < item.high.most


def _width_of(item: Item) -> Expression | None:
    """Returns the length of a single word or of an array of numbers, unless that is left open."""
    if item.kind is ItemKind.WORD and item.size is None and item.low is item.high:
        return item.high
    if item.kind is ItemKind.NUMBER and item.largest_size is None:
        return item.size
    return None
