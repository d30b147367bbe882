"""Chooses at random how large the counts and numbers of an input are, compared with each other.

With every count at its maximum and uniform values, a large input is often easy: all n of the n
vertices are exits, or the sum that is asked for exceeds the whole array. So each count gets a share
of its range, and each number a band of its range. For example, `n` is at its maximum, `k` is 1, the
array's values are at most 3, and the sum that is asked for is half of `n`. Letters and kinds of
line get a mixture, as in a maze that has few walls.

A *skew* chooses all of these anew, and a *tweak* only one. Both depend on a seed alone, and choose
in terms that suit any size. So seeds that make a solution slow on a medium input are likely to do
so on the largest.
"""

import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from judge.format.syntax.tree import Item, ItemKind, OneOf, statements
from judge.format.worst_cases.layout import Field, Layout

_MINOR_COUNT_DIVISOR = 100
"""A count whose upper bound is this many times below the highest cannot make an input large."""
_FEW = (1, 1, 2, 3, 10)
_MULTIPLES_OF_SIZE = (0.01, 0.1, 0.5, 1, 1, 10)
_STEPS = 1 << 30
"""A fraction is held as a number of these steps, since a range may be too wide for a float."""
_ODDS_OF_FAVOURITE = (3, 10, 100)
_SHARE_OF_EVEN_MIXTURES = 0.5
_SHARE_OF_JOINT_CHOICES = 0.6
"""How often columns with the same range, such as coordinates, get the same band."""

_Option = TypeVar("_Option")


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
    _Band.BOTTOM: 2,
    _Band.MIDDLE: 1,
    _Band.TOP: 3,
}
"""The weights with which the shares and the bands are chosen."""


class _Choices(NamedTuple):
    """What is chosen for one item or one `one of`. By default, nothing is changed."""

    share: _Share = _Share.ALL
    band: _Band | None = None
    few: int = 1
    multiple_of_size: float = 1
    exponent: float = 1
    steps: int = _STEPS
    """The place of a single number in its band."""
    favourite: float = 0
    """The place of the likeliest letter or kind of line among all, from 0 to 1."""
    odds: int = 0
    """How much likelier that is than all the others together, or 0 if they are all level."""

    @classmethod
    def drawn(cls, chance: random.Random) -> "_Choices":
        is_even = chance.random() < _SHARE_OF_EVEN_MIXTURES
        return cls(
            share=_weighted_choice(_SHARES, chance),
            band=_weighted_choice(_BANDS, chance),
            few=chance.choice(_FEW),
            multiple_of_size=chance.choice(_MULTIPLES_OF_SIZE),
            exponent=chance.random(),
            steps=chance.randint(_STEPS // 2, _STEPS),
            favourite=chance.random(),
            odds=0 if is_even else chance.choice(_ODDS_OF_FAVOURITE),
        )

    def differs_from(self, other: "_Choices") -> bool:
        """Says whether a change would show, be the item a count, a number or a word."""
        has_other_band = self.band is not (other.band or _Band.WHOLE)
        return has_other_band and self.share is not other.share and self.odds != other.odds


def _weighted_choice(weights: Mapping[_Option, int], chance: random.Random) -> _Option:
    return chance.choices(list(weights), list(weights.values()))[0]


class Proportions:
    """The shares, bands and mixtures of one input."""

    def __init__(self, layout: Layout, skew_seed: int | None, tweaks: Sequence[int] = ()) -> None:
        self.reverses_edges: bool | None = None
        """None leaves that to the family."""
        self._layout = layout
        self._choices: dict[int, _Choices] = defaultdict(_Choices)
        """By the key of an item or of a `one of`."""
        if skew_seed is not None:
            self._skew(random.Random(f"proportions {skew_seed}"))
        for tweak in tweaks:
            self._tweak(random.Random(f"tweak {tweak}"))

    def _skew(self, chance: random.Random) -> None:
        self.reverses_edges = chance.random() < 0.5
        for keys in _groups_of_keys(self._layout, chance):
            self._choices.update(dict.fromkeys(keys, _Choices.drawn(chance)))
        for item in _counts_to_keep_whole(self._layout, chance):
            self._choices[item.key] = self._choices[item.key]._replace(share=_Share.ALL)

    def _tweak(self, chance: random.Random) -> None:
        groups = _groups_of_keys(self._layout, chance)
        if not groups:
            return
        keys = chance.choice(groups)
        choices = _Choices.drawn(chance)
        while not choices.differs_from(self._choices[keys[0]]):
            choices = _Choices.drawn(chance)
        self._choices.update(dict.fromkeys(keys, choices))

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
        if choices.band is None:
            return low, high
        start, end = _band(choices, low, high, size * 10**field.item.decimals)
        if not field.is_sequence:
            place = start + (end - start) * choices.steps // _STEPS
            return place, place
        if not field.may_repeat:  # the values need room to differ
            return max(low, start - size), min(high, end + size)
        return start, end

    def mixture(self, key: int, options: Sequence[_Option]) -> list[_Option]:
        """Returns letters or kinds of line to choose from, of which one may come many times."""
        choices = self._choices[key]
        favourite = options[int(choices.favourite * len(options))]
        return [*options, *[favourite] * (choices.odds * (len(options) - 1))]


def _groups_of_keys(layout: Layout, chance: random.Random) -> list[list[int]]:
    """Returns the keys for which there is something to choose. A group gets the same choices."""
    are_joint = chance.random() < _SHARE_OF_JOINT_CHOICES
    groups: dict[int | str, list[int]] = defaultdict(list)
    for field in layout.fields:
        item = field.item
        if item.kind is ItemKind.CHOICE and len(item.options) == 1:
            continue
        groups[item.text if are_joint and field.is_sequence else item.key].append(item.key)
    for statement in statements(layout.format.body):
        if isinstance(statement, OneOf):
            groups[statement.key].append(statement.key)
    return list(groups.values())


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
