"""Draws random numbers in styles that tend to break programs.

An item keeps one style throughout an input, so that its values collide and cluster.
"""

import random
from collections.abc import Callable, Sequence
from enum import Enum, auto

NumberSource = Callable[[], int]

_FLOAT_STEPS = 1 << 53  # the number of values that `random()` can return
_WIDEST_FOR_FLOATS = 1 << 40
_MOST_KNOWN_NUMBERS = 3


class NumberStyle(Enum):
    """Where in their range numbers are drawn. The simplest number is the one nearest to zero."""

    UNIFORM = auto()
    SMALL = auto()
    """Near the simplest number."""
    BOUNDS = auto()
    """At or beside the bounds, or the simplest number."""
    FEW = auto()
    """One to three numbers, at the same relative places for all items."""
    LOW = auto()
    HIGH = auto()
    SCALED = auto()
    """Within a random power of two of the simplest number."""
    MIXED = auto()
    """Each number is UNIFORM, SMALL or BOUNDS."""
    KNOWN = auto()
    """At or beside numbers from the problem's tests and solutions."""


_STYLES = (NumberStyle.UNIFORM, NumberStyle.SMALL, *list(NumberStyle)[1:])  # SMALL counts twice
_MIXED_STYLES = (NumberStyle.UNIFORM, NumberStyle.SMALL, NumberStyle.BOUNDS)


class NumberStyles:
    """The styles of one input. Half of all inputs have the same style for every item."""

    def __init__(self, chance: random.Random, known_numbers: Sequence[int]) -> None:
        self._chance = chance
        self._known_numbers = known_numbers
        self._shared_style = chance.choice([None, chance.choice(_STYLES)])
        self._style_by_key: dict[int, NumberStyle] = {}
        self._favourite_places = [chance.random() for _ in range(chance.randint(1, 3))]

    def style_of(self, key: int) -> NumberStyle:
        if key not in self._style_by_key:
            self._style_by_key[key] = self._shared_style or self._chance.choice(_STYLES)
        return self._style_by_key[key]

    def source(self, style: NumberStyle, low: int, high: int, reach: int) -> NumberSource:
        """Returns a function that draws numbers. `reach` is the distance that counts as near."""
        chance = self._chance
        if style is NumberStyle.MIXED:
            sources = [self.source(part, low, high, reach) for part in _MIXED_STYLES]

            def draw_mixed() -> int:
                return chance.choice(sources)()

            return draw_mixed
        # Scaling `random()` is several times as fast as `choice` or `randint`.
        candidates = self._candidates(style, low, high)
        if candidates:
            return lambda: candidates[int(chance.random() * len(candidates))]
        low, high = self._subrange(style, low, high, reach)
        if high - low < _WIDEST_FOR_FLOATS:
            return lambda: low + int(chance.random() * (high - low + 1))
        return lambda: chance.randint(low, high)

    def _candidates(self, style: NumberStyle, low: int, high: int) -> list[int]:
        """Returns the numbers to draw from, if the style has a short list of them."""
        if style is NumberStyle.BOUNDS:
            simplest = min(max(0, low), high)
            return [low, high, simplest, low, high, min(low + 1, high), max(high - 1, low)]
        if style is NumberStyle.FEW:
            # In integers, since the range may be too wide for a float.
            steps = [int(place * _FLOAT_STEPS) for place in self._favourite_places]
            return [low + (high - low + 1) * step // _FLOAT_STEPS for step in steps]
        if style is NumberStyle.KNOWN:
            return self._near_known_numbers(low, high)
        return []

    def _near_known_numbers(self, low: int, high: int) -> list[int]:
        known = [number for number in self._known_numbers if low <= number <= high]
        chosen = self._chance.sample(known, min(len(known), _MOST_KNOWN_NUMBERS))
        near = [number + step for number in chosen for step in (0, 0, -1, 1)]
        return [number for number in near if low <= number <= high]

    def _subrange(self, style: NumberStyle, low: int, high: int, reach: int) -> tuple[int, int]:
        """Returns the part of the range in which the style draws uniformly."""
        if style is NumberStyle.UNIFORM:
            return low, high
        chance = self._chance
        simplest = min(max(0, low), high)
        if style is NumberStyle.LOW:
            return low, chance.choice([low, max(low, simplest - 1), min(low + reach, high)])
        if style is NumberStyle.HIGH:
            return chance.choice([high, min(high, simplest + 1), max(high - reach, low)]), high
        if style is NumberStyle.SCALED:
            reach = 1 << chance.randint(0, (high - low).bit_length())
        return max(low, simplest - reach), min(high, simplest + reach)
