"""Splits sample inputs into words, and decides how much of each one is read.

The smallest inputs are read whole, for as long as a fixed amount of work lasts. Some of the others
are skimmed: see `reader`. So the time hardly depends on the size, and the draft is always the same.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

_WEIGHT_READ_WHOLE = 12_000
_WEIGHT_SKIMMED = 5000
_MOST_SKIMMED_INPUTS = 10
_CHARACTERS_PER_WEIGHT = 40


class Lines:
    """The lines of an input. Each is split into words when it is first asked for."""

    def __init__(self, data: bytes) -> None:
        self._texts = data.decode(errors="replace").rstrip().split("\n")
        self._words: dict[int, list[str]] = {}
        self.total = len(self._texts)

    def words(self, row: int) -> list[str]:
        """Returns the words of a line. Past the end there are none."""
        words = self._words.get(row)
        if words is None:
            words = self._texts[row].split() if row < self.total else []
            self._words[row] = words
        return words

    def rows_to_look_at(self, start: int, count: int, most: int) -> Sequence[int]:
        """Returns about `most` of the `count` rows from `start` on, or all if they are no more."""
        if count <= most:
            return range(start, start + count)
        rows = {start + offset for offset in spread(count, most)}
        if start <= self.longest_row < start + count:  # it may be an array among short lines
            rows.add(self.longest_row)
        return sorted(rows)

    @cached_property
    def longest_row(self) -> int:
        return self._texts.index(max(self._texts, key=len))

    def weight(self, row: int) -> int:
        """Measures the work of drafting from a line: mostly, that is its number of words."""
        characters = len(self._texts[row]) if row < self.total else 0
        return 1 + len(self.words(row)) + characters // _CHARACTERS_PER_WEIGHT

    def weight_up_to(self, limit: int) -> int:
        """Returns the weight of all the lines, or some number above the limit."""
        weight = 0
        for row in range(self.total):
            weight += self.weight(row)
            if weight > limit:
                break
        return weight


class Sample(NamedTuple):
    """An input, and the weight of its lines that may be read."""

    lines: Lines
    quota: float = math.inf

    @property
    def is_skimmed(self) -> bool:
        return self.quota < math.inf


def choose_samples(inputs: Sequence[bytes]) -> list[Sample]:
    """Returns the first inputs to be read whole, and then some others to be skimmed.

    The smallest inputs must come first.
    """
    whole: list[Sample] = []
    weight_left = _WEIGHT_READ_WHOLE
    for data in inputs:
        if len(data) > weight_left * _CHARACTERS_PER_WEIGHT:
            break
        lines = Lines(data)
        weight_left -= lines.weight_up_to(weight_left)
        if weight_left < 0:
            break
        whole.append(Sample(lines))
    others = inputs[len(whole) :]
    chosen = spread(len(others), _MOST_SKIMMED_INPUTS)
    return whole + [Sample(Lines(others[index]), _WEIGHT_SKIMMED / len(chosen)) for index in chosen]


def spread(total: int, most: int) -> Sequence[int]:
    """Returns up to `most` indices below `total`, far apart, with the first and the last.

    The steps are uneven, so that lines of two kinds that take turns are both met.
    """
    if total <= most:
        return range(total)
    step = (total - 1) // (most - 1)
    starts = [number * (total - 1) // (most - 1) for number in range(most - 1)]
    return [start + number % step for number, start in enumerate(starts)] + [total - 1]
