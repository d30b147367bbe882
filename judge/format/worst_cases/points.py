"""Worst cases for points in the plane, which are two columns of numbers with the same range."""

import math
import random
from itertools import pairwise

from judge.format.generate.proposer import Wish
from judge.format.syntax.tree import Item, ItemKind, Repeat
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Field, Layout

_STEPS = 1 << 52


class Circle(InputFamily):
    """Points around a circle, counterclockwise.

    Of n random points, only about log n lie on the convex hull. Here nearly all do. In this order
    they also form a simple polygon, which random points seldom do.
    """

    name = "circle"
    description = "points on a circle"

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self._x_keys = set(list(self._targets)[::2])

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        """Returns the first two coordinates in each repeat, x before y."""
        columns = [field for field in layout.full_range_numbers if _may_be_coordinate(field)]
        pairs: dict[int, tuple[Field, Field]] = {}
        for x, y in pairwise(columns):
            if x.parent and x.parent is y.parent and x.item.text == y.item.text:
                pairs.setdefault(x.parent.key, (x, y))
        return [field for pair in pairs.values() for field in pair]

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        wave = math.cos if item.key in self._x_keys else math.sin
        shares = ((1 + wave(math.tau * index / count)) / 2 for index in range(count))
        # In integers, since the range may be too wide for a float.
        return [low + (high - low) * round(share * _STEPS) // _STEPS for share in shares]


def _may_be_coordinate(field: Field) -> bool:
    item = field.item
    is_column = isinstance(field.parent, Repeat) and not item.size
    is_position = bool(item.high.names)
    return is_column and item.kind is ItemKind.NUMBER and not (is_position or item.distinct)
