"""Finds two inputs that differ by 1 in one number, and have different answers.

Mistakes such as `<` for `<=`, or a square root in floating point, show only where the answer
changes. In a wide range, a random number is never at such a place. But if the answer is 3 for 10
and 31,622 for 10^9, a binary search finds a place between them, such as 999,950,883 and its
successor. Other values change too if their bounds depend on that number.
"""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from judge.format.generate.assemble import reassembled
from judge.format.generate.proposer import LARGEST_SIZE
from judge.format.generate.slots import Slot, edit, slots
from judge.format.syntax.tree import Format, Frame, Item, ItemKind

_NARROWEST_RANGE = 1000
"""In a narrower range, random numbers meet every threshold soon enough."""
_WIDEST_RANGE = 1 << 64
"""Each binary digit of the range costs one answer."""
_MOST_NUMBERS_TRIED = 4

AnswerOf = Callable[[bytes], bytes | None]
"""Gives the answer for an input, or None if there is none."""


class _NoAnswerError(Exception):
    """A changed input breaks the format, or has no answer."""


def has_thresholds(format: Format) -> bool:
    """Says whether the format has a number whose thresholds random inputs would miss."""
    return any(_is_wide_integer(format, item) for item in format.items())


def _is_wide_integer(format: Format, item: Item) -> bool:
    # Problems mostly promise that no real is near a threshold, and seldom have that validated.
    if item.kind is not ItemKind.NUMBER or item.decimals:
        return False
    is_size_or_position = not format.sizing_names.isdisjoint({item.name, *item.high.names})
    is_wide = _NARROWEST_RANGE <= item.high.most - item.low.least <= _WIDEST_RANGE
    return is_wide and not is_size_or_position


class _Number(NamedTuple):
    """One number of an input."""

    slot: Slot
    item: Item
    position: int | None
    """Its index, if it is in an array."""

    @property
    def value(self) -> int:
        return int(self.slot.value if self.position is None else self.slot.value[self.position])

    def replaced(self, value: int) -> int | list[int]:
        """Returns what its slot holds once it has this value."""
        if self.position is None:
            return value
        values = list(self.slot.value)
        values[self.position] = value
        return values


class ThresholdSearch:
    """The search for a threshold near one input."""

    def __init__(self, format: Format, start: Frame, answer_of: AnswerOf) -> None:
        self._format = format
        self._start = start
        self._answer_of = answer_of

    def pair(self, chance: random.Random, reach: int | None = None) -> tuple[bytes, bytes] | None:
        """Returns the inputs on both sides of a threshold, if one of a few numbers has one.

        That number stays within `reach` of zero, unless it has started beyond that.
        """
        numbers = list(self._numbers())
        for number in chance.sample(numbers, min(len(numbers), _MOST_NUMBERS_TRIED)):
            try:
                found = self._pair_for(number, _far_values(number.item, reach, chance))
            except _NoAnswerError:
                continue
            if found:
                return found
        return None

    def _numbers(self) -> Iterator[_Number]:
        for slot in slots(self._format.body, self._start, {}):
            item = slot.part
            if not isinstance(item, Item) or not _is_wide_integer(self._format, item):
                continue
            if item.size:
                yield from (_Number(slot, item, index) for index in range(len(slot.value)))
            else:
                yield _Number(slot, item, None)

    def _pair_for(self, number: _Number, far_values: list[int]) -> tuple[bytes, bytes] | None:
        near = number.value
        near_answer = self._answer(number, near)
        for far in far_values:
            far_answer = self._answer(number, far)
            if far_answer == near_answer:
                continue
            step = 1 if far > near else -1
            if self._answer(number, near + step) != near_answer:
                return None  # the answer changes everywhere, as a sum does
            return self._bisected(number, near + step, far, far_answer)
        return None

    def _bisected(
        self, number: _Number, near: int, far: int, far_answer: bytes
    ) -> tuple[bytes, bytes]:
        """Narrows two values with different answers down to neighbours, staying close to `far`."""
        while abs(far - near) > 1:
            middle = (near + far) // 2
            if self._answer(number, middle) == far_answer:
                far = middle
            else:
                near = middle
        return self._input(number, near), self._input(number, far)

    def _input(self, number: _Number, value: int) -> bytes:
        edits = edit(number.slot, number.replaced(value))
        frame = reassembled(self._format, self._start, edits, LARGEST_SIZE)
        if frame is None:
            raise _NoAnswerError
        return self._format.render(frame)

    def _answer(self, number: _Number, value: int) -> bytes:
        answer = self._answer_of(self._input(number, value))
        if answer is None:
            raise _NoAnswerError
        return answer


def _far_values(item: Item, reach: int | None, chance: random.Random) -> list[int]:
    """Returns values at which the answer may be another: a random one, and then both bounds."""
    low, high = item.low.least, item.high.most
    if reach is not None and low <= reach and -reach <= high:
        low, high = max(low, -reach), min(high, reach)
    return [chance.randint(low, high), high, low]
