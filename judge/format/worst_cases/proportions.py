"""Chooses at random how large the counts and numbers of an input are, compared with each other.

With every count at its maximum and uniform values, a large input is often easy: all n of the n
vertices are exits, or the sum that is asked for exceeds the whole array. So each count gets a share
of its range, and each number a band of its range. For example, `n` is at its maximum, `k` is 1, the
array's values are at most 3, and the sum that is asked for is half of `n`.

The choices depend on the seed alone, and are made in terms that suit any size. So a seed that makes
a solution slow on a medium input is likely to do so on the largest.
"""

import math
import random
from enum import Enum, auto

from judge.format.syntax.tree import Item, ItemKind
from judge.format.worst_cases.layout import Field, Layout

_MINOR_COUNT_DIVISOR = 100
"""A count whose upper bound is this many times below the highest cannot make an input large."""
_FEW = (1, 1, 2, 3, 10)
_MULTIPLES_OF_SIZE = (0.01, 0.1, 0.5, 1, 1, 10)
_STEPS = 1 << 30
"""A fraction is held as a number of these steps, since a range may be too wide for a float."""


class _Share(Enum):
    """How much of its range a count gets."""

    ALL = auto()
    HALF = auto()
    ROOT = auto()
    FEW = auto()


class _Band(Enum):
    """The part of its range in which a number lies."""

    WHOLE = auto()
    TINY = auto()
    """Within a few steps of the number nearest to zero."""
    LIKE_SIZE = auto()
    """Within some multiple of the input's size of that number."""
    POWER = auto()
    """Within a random power of the range's width of that number, such as its cube root."""
    BOTTOM = auto()
    MIDDLE = auto()
    TOP = auto()


_SHARES = {_Share.ALL: 4, _Share.HALF: 1, _Share.ROOT: 2, _Share.FEW: 3}
_BANDS = {
    _Band.WHOLE: 5,
    _Band.TINY: 3,
    _Band.LIKE_SIZE: 4,
    _Band.POWER: 2,
    _Band.BOTTOM: 1,
    _Band.MIDDLE: 1,
    _Band.TOP: 2,
}
"""The weights with which the shares and the bands are chosen."""


class _Choices:
    """What is chosen for one item."""

    def __init__(self, chance: random.Random) -> None:
        [self.share] = chance.choices(list(_SHARES), list(_SHARES.values()))
        [self.band] = chance.choices(list(_BANDS), list(_BANDS.values()))
        self.few = chance.choice(_FEW)
        self.multiple_of_size = chance.choice(_MULTIPLES_OF_SIZE)
        self.exponent = chance.random()
        self.steps = chance.randint(_STEPS // 2, _STEPS)
        """The place of a single number in its band."""


class Proportions:
    """The shares and bands of one input."""

    def __init__(self, layout: Layout, seed: int) -> None:
        chance = random.Random(f"proportions {seed}")
        self.reverses_edges = chance.random() < 0.5
        self._choices = {field.item.key: _Choices(chance) for field in layout.fields}
        for item in _counts_to_keep_whole(layout, chance):
            self._choices[item.key].share = _Share.ALL

    def count(self, item: Item, low: int, high: int) -> int:
        """Returns the value of a count, or the length of a word."""
        choices = self._choices[item.key]
        wanted = {
            _Share.ALL: high,
            _Share.HALF: high // 2,
            _Share.ROOT: math.isqrt(max(high, 0)),
            _Share.FEW: choices.few,
        }
        return max(low, min(high, wanted[choices.share]))

    def bounds(self, field: Field, low: int, high: int, size: int) -> tuple[int, int]:
        """Narrows the bounds of a number, in an input whose largest count is `size`."""
        choices = self._choices[field.item.key]
        start, end = _band(choices, low, high, size * 10**field.item.decimals)
        if not field.is_sequence:
            place = start + (end - start) * choices.steps // _STEPS
            return place, place
        if not field.may_repeat:  # the values need room to differ
            return max(low, start - size), min(high, end + size)
        return start, end


def _band(choices: _Choices, low: int, high: int, size: int) -> tuple[int, int]:
    band = choices.band
    if band is _Band.WHOLE:
        return low, high
    if band is _Band.BOTTOM:
        return low, min(high, low + choices.few - 1)
    if band is _Band.TOP:
        return max(low, high - choices.few + 1), high
    if band is _Band.MIDDLE:
        middle = (low + high) // 2
        return max(low, middle - choices.few), middle
    reach = choices.few
    if band is _Band.LIKE_SIZE:
        reach = math.ceil(size * choices.multiple_of_size)
    elif band is _Band.POWER:
        reach = 1 << round((high - low).bit_length() * choices.exponent)
    centre = min(max(0, low), high)
    return max(low, centre - reach), min(high, centre + reach)


def _counts_to_keep_whole(layout: Layout, chance: random.Random) -> list[Item]:
    """Chooses a count that makes the input large. Returns it, and the counts that bound it."""
    case_count_names = layout.cases.size.names if layout.cases else frozenset()
    items = [field.item for field in layout.fields if field.item.name not in case_count_names]
    sizes = [
        item
        for item in items
        if item.name in layout.format.sizing_names or item.kind is ItemKind.WORD
    ]
    if not sizes:
        return []
    highest = max(item.high.most for item in sizes)
    chosen = chance.choice([it for it in sizes if it.high.most * _MINOR_COUNT_DIVISOR >= highest])
    return [chosen, *(item for item in items if item.name in chosen.high.names)]
