"""The shape of an input: its lines, arrays and repeats, without names or bounds.

Values have no names yet, so a count refers to one by its index in the scope. The format
`n: 1..9` then `a[n]: 1..9` has the shape `LineShape(1)` then `LineShape(0, array=Count(0))`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

Scope = tuple[int | None, ...]
"""The single values that have been read, in order. None stands for one that is no integer."""
ShapePath = tuple[int, ...]
"""Where a shape stands: its index in the outermost block, then in the loop there, and so on."""

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")


class Count(NamedTuple):
    """The formula `times * scope[factor] * scope[other_factor] + plus`. None omits a factor."""

    factor: int | None
    times: int = 1
    plus: int = 0
    other_factor: int | None = None

    @property
    def indices(self) -> list[int]:
        return [index for index in (self.factor, self.other_factor) if index is not None]

    def evaluate(self, scope: Scope) -> int:
        """Returns the count, or a negative number if a factor is no integer."""
        first = 1 if self.factor is None else scope[self.factor]
        second = 1 if self.other_factor is None else scope[self.other_factor]
        if first is None or second is None:
            return -1
        return self.times * first * second + self.plus


class LineShape(NamedTuple):
    """A line of so many single values, and then perhaps an array."""

    scalars: int
    array: Count | None = None
    """The length of the array, if there is one and the input says how long it is."""
    is_open: bool = False
    """Whether an array of any length follows."""
    is_keyed: bool = False
    """Whether the first word says what kind of line it is, and so how long."""

    @property
    def has_array(self) -> bool:
        return self.array is not None or self.is_open

    def allows_rest(self, word_count: int, scope: Scope) -> bool:
        """Says whether so many words may follow the single values."""
        if self.is_open or self.is_keyed:
            return word_count > 0
        return word_count >= 0 and word_count == (self.array.evaluate(scope) if self.array else 0)


class LoopShape(NamedTuple):
    """A block that is repeated."""

    rounds: Count | None
    """If None, it goes on to the line `until`, or to the end of the input."""
    body: tuple["LineShape | LoopShape", ...] = ()
    until: tuple[str, ...] = ()


Shape = LineShape | LoopShape

_ANY_LINE = LineShape(0, is_open=True)
ANY_LINES: tuple[Shape, ...] = (LoopShape(None, (_ANY_LINE,)),)
"""The last resort: any number of lines, each of any length."""


class SeenLine(NamedTuple):
    """A line of an input, with the circumstances in which it was read."""

    words: list[str]
    scope: Scope
    run: int = 0
    """Identifies one run of the innermost loop around it, from its first round to its last."""
    round: int = 1
    """Its round in that run, from 1."""
    stride: int = 1
    """The distance between the values of its array that are looked at."""
    is_partial: bool = False
    """Whether it also stands for values or lines that were passed over."""


def is_shapeless(body: tuple[Shape, ...]) -> bool:
    """Says whether a shape is only a loop of lines of any length."""
    loop = body[0]
    return len(body) == 1 and isinstance(loop, LoopShape) and loop.body == (_ANY_LINE,)


def count_in(shape: Shape) -> Count | None:
    """Returns the length of a line's array, or the number of a loop's rounds."""
    return shape.array if isinstance(shape, LineShape) else shape.rounds


def integers(words: Sequence[str]) -> Scope:
    return tuple(int(word) if INTEGER.fullmatch(word) else None for word in words)
