"""The shape of an input: its lines, arrays and repeats, without names or bounds.

Values have no names yet, so a count refers to one by its index in the scope. The format
`n: 1..9` then `a[n]: 1..9` has the shape `LineShape(1)` then `LineShape(0, array=Count(0))`.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count, groupby
from typing import NamedTuple

Scope = tuple[int | None, ...]
"""The single values that have been read, in order. None stands for one that is no integer."""
Lines = Sequence[list[str]]
"""An input, as the words of each line."""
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


class SeenLine(NamedTuple):
    """A line of an input, with the circumstances in which it was read."""

    words: list[str]
    scope: Scope
    run: int = 0
    """Identifies one run of the innermost loop around it, from its first round to its last."""
    round: int = 1
    """Its round in that run, from 1."""


class InputCursor(NamedTuple):
    """A position in an input: the index of the next line, and the scope there."""

    lines: Lines
    row: int = 0
    scope: Scope = ()

    @property
    def is_at_end(self) -> bool:
        return self.row >= len(self.lines)

    @property
    def next_words(self) -> list[str]:
        return self.lines[self.row] if self.row < len(self.lines) else []


class Readings:
    """What each part of a shape has read in all the inputs, by its path."""

    def __init__(self) -> None:
        self.lines: dict[ShapePath, list[SeenLine]] = defaultdict(list)
        self.round_counts: dict[ShapePath, list[int]] = defaultdict(list)
        """For a loop, the number of rounds in each of its runs."""
        self.run_numbers = count(1)


def count_in(shape: Shape) -> Count | None:
    """Returns the length of a line's array, or the number of a loop's rounds."""
    return shape.array if isinstance(shape, LineShape) else shape.rounds


def integers(words: Sequence[str]) -> Scope:
    return tuple(int(word) if INTEGER.fullmatch(word) else None for word in words)


def by_run(seen: Sequence[SeenLine]) -> list[list[SeenLine]]:
    """Groups the lines of a loop by its runs: one list for each grid or graph, for example."""
    return [list(lines) for _, lines in groupby(seen, key=lambda line: line.run)]


def read_all(body: tuple[Shape, ...], inputs: Sequence[Lines]) -> Readings | None:
    """Returns what each part of a shape reads, or None unless all the inputs follow it."""
    readings = Readings()
    for lines in inputs:
        end = read_block(body, InputCursor(lines), readings)
        if end is None or not end.is_at_end:
            return None
    return readings


def read_block(
    body: tuple[Shape, ...],
    start: InputCursor,
    readings: Readings | None = None,
    path: ShapePath = (),
    run: int = 0,
    round_number: int = 1,
) -> InputCursor | None:
    """Returns the position after a block, or None if the lines do not follow it."""
    lines, row, scope = start
    for position, shape in enumerate(body):
        if isinstance(shape, LoopShape):
            end = _read_loop(shape, InputCursor(lines, row, scope), readings, (*path, position))
            if end is None:
                return None
            row = end
            continue
        # As in validation, there is one more empty line just past the end.
        words = lines[row] if row < len(lines) else []
        if row > len(lines) or len(words) < shape.scalars:
            return None
        if readings is not None:
            readings.lines[(*path, position)].append(SeenLine(words, scope, run, round_number))
        scope += integers(words[: shape.scalars])
        if not shape.allows_rest(len(words) - shape.scalars, scope):
            return None
        row += 1
    return InputCursor(lines, row, scope)


def _read_loop(
    loop: LoopShape, start: InputCursor, readings: Readings | None, path: ShapePath
) -> int | None:
    """Returns the index of the line after a loop, or None if the lines do not follow it."""
    lines, row, scope = start
    most_rounds = loop.rounds.evaluate(scope) if loop.rounds else len(lines)
    if most_rounds < 0:
        return None
    run = next(readings.run_numbers) if readings else 0
    rounds = 0
    while rounds < most_rounds:
        if not loop.rounds and (row >= len(lines) or tuple(lines[row]) == loop.until):
            break
        rounds += 1
        end = read_block(loop.body, InputCursor(lines, row, scope), readings, path, run, rounds)
        if end is None:
            return None
        row = end.row
    if loop.until:
        if row >= len(lines):
            return None
        row += 1
    if readings:
        readings.round_counts[path].append(rounds)
    return row
