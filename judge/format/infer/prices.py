"""Lists the lines and loops that may come next in some inputs, each with its price.

A price says how unlikely a setter is to use a shape. Only the differences between prices matter.
`used` is always the set of indices in the scope that count something already.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from judge.format.infer.clues import Clues
from judge.format.infer.shapes import (
    Count,
    InputCursor,
    LineShape,
    LoopShape,
    Scope,
    SeenLine,
    integers,
)

_LINE = 1
_SCALAR = 0.5
_LINE_WITH_ARRAY = 1.7
_LINE_OF_FIXED_ARRAY = 5
_LINE_OF_ANY_LENGTH = 9
_KEYED_LINE = 3.5
_MIXED_VALUES = 3
"""For a column or an array with both numbers and other words."""
_MIXED_KEYS = 5
_NEEDLESS_OWN_COUNT = 2
"""For an array that is counted on its own line, though all such lines are equally long."""

_REUSED_COUNT = 0.75
_LATER_COUNT = 0.01
_PRODUCT_COUNT = 2.5
_COUNT_FORMULAS = ((1, 0, 0.0), (1, -1, 0.5), (1, 1, 1.2), (2, 0, 1.2))
"""The factor, the offset and the price of n, n-1, n+1 and 2*n."""

_COUNTED_LOOP = 0.6
_FIXED_LOOP = 5.5
_FIXED_LOOP_SEEN_ONCE = 6
_LOOP_TO_THE_END = 6.5
_LOOP_TO_THE_END_WITH_CLUE = 1.5
_LOOP_TO_CLOSING_LINE = 2.4

_MOST_SCALARS = 8
_MOST_SCALARS_BEFORE_ARRAY = 3
_MOST_KINDS_OF_LINE = 8
_RECENT_COUNTS = 10
_RECENT_FACTORS = 4
_SAMPLE_SIZE = 50
_NUMBER = re.compile(r"-?[0-9.]*[0-9]")
_CLOSING_LINE = re.compile(r"(?i)(0|-1)( (0|-1))*|end|#|\*|\.")


class LoopStart(NamedTuple):
    """A loop that may start here, still without a body."""

    loop: LoopShape
    most_rounds: list[int]
    """For each input."""
    price: float


def line_shapes(
    seen: Sequence[SeenLine], used: frozenset[int], is_repeated: bool
) -> Iterator[tuple[LineShape, float]]:
    """Yields each shape that all these lines follow, with its price."""
    widths = {len(line.words) for line in seen}
    if len(widths) == 1:
        yield _fixed_line(seen)
    if max(widths) > 0:
        for scalars in range(min(*widths, _MOST_SCALARS_BEFORE_ARRAY) + 1):
            yield from _lines_with_array(seen, scalars, used, has_one_width=len(widths) == 1)
    if len(widths) > 1 and min(widths) > 0:
        yield LineShape(0, is_open=True), _LINE_OF_ANY_LENGTH
        if is_repeated and max(widths) <= _MOST_SCALARS and _first_word_sets_width(seen):
            price = _KEYED_LINE
            if _is_mixed([line.words[0] for line in seen]):
                price += _MIXED_KEYS
            yield LineShape(0, is_keyed=True), price


def counted_loops(cursors: list[InputCursor], used: frozenset[int]) -> Iterator[LoopStart]:
    """Yields the loops whose number of rounds is in the scope."""
    for count, price in _counts([cursor.scope for cursor in cursors], used):
        rounds = [count.evaluate(cursor.scope) for cursor in cursors]
        if min(rounds) >= 0:
            yield LoopStart(LoopShape(count), rounds, _COUNTED_LOOP + price)


def uncounted_loops(cursors: list[InputCursor], clues: Clues) -> Iterator[LoopStart]:
    """Yields the loops that take the rest of the input."""
    lines_left = [max(0, len(cursor.lines) - cursor.row) for cursor in cursors]
    if len(set(lines_left)) == 1 and lines_left[0] > 2:
        price = _FIXED_LOOP if len(cursors) > 1 else _FIXED_LOOP_SEEN_ONCE
        yield LoopStart(LoopShape(Count(None, times=lines_left[0])), lines_left, price)

    price = _LOOP_TO_THE_END_WITH_CLUE if clues.reads_to_the_end else _LOOP_TO_THE_END
    yield LoopStart(LoopShape(None), lines_left, price)

    last_line = cursors[0].lines[-1]
    is_shared = all(cursor.lines[-1] == last_line for cursor in cursors)
    if is_shared and _CLOSING_LINE.fullmatch(" ".join(last_line)):
        rounds = [max(0, left - 1) for left in lines_left]
        yield LoopStart(LoopShape(None, until=tuple(last_line)), rounds, _LOOP_TO_CLOSING_LINE)


def _fixed_line(seen: Sequence[SeenLine]) -> tuple[LineShape, float]:
    """Takes equally long lines as single values or, if they are long, as an array."""
    width = len(seen[0].words)
    if width > _MOST_SCALARS:
        return LineShape(0, Count(None, times=width)), _LINE_OF_FIXED_ARRAY
    columns = zip(*(line.words for line in seen), strict=True)
    mixed_columns = sum(map(_is_mixed, columns))
    return LineShape(width), _LINE + _SCALAR * width + _MIXED_VALUES * mixed_columns


def _lines_with_array(
    seen: Sequence[SeenLine], scalars: int, used: frozenset[int], has_one_width: bool
) -> Iterator[tuple[LineShape, float]]:
    """Yields the shapes with so many single values, and then an array that some value counts."""
    scopes = [line.scope + integers(line.words[:scalars]) for line in seen]
    lengths = [len(line.words) - scalars for line in seen]
    for count, count_price in _counts(scopes, used):
        pairs = zip(scopes, lengths, strict=True)
        if any(count.evaluate(scope) != length for scope, length in pairs):
            continue
        price = _LINE_WITH_ARRAY + _SCALAR * scalars + count_price
        is_counted_on_own_line = count.indices[0] >= len(seen[0].scope)
        if is_counted_on_own_line and has_one_width:
            price += _NEEDLESS_OWN_COUNT
        arrays = [line.words[scalars : scalars + _SAMPLE_SIZE] for line in seen[:_SAMPLE_SIZE]]
        if _is_mixed([word for array in arrays for word in array]):
            price += _MIXED_VALUES
        yield LineShape(scalars, count), price


def _first_word_sets_width(seen: Sequence[SeenLine]) -> bool:
    """Says whether there are a few first words, some repeated, each with one length of line."""
    keys = {line.words[0] for line in seen}
    keys_with_widths = {(line.words[0], len(line.words)) for line in seen}
    has_few_keys = len(keys) <= _MOST_KINDS_OF_LINE and len(keys) < len(seen)
    return has_few_keys and len(keys_with_widths) == len(keys)


def _counts(scopes: Sequence[Scope], used: frozenset[int]) -> Iterator[tuple[Count, float]]:
    """Yields each count that can be made from recent values in the scopes, with its price."""
    indices = []
    for index, values in enumerate(zip(*scopes, strict=False)):
        if all(value is not None and value >= 0 for value in values):
            indices.append(index)
    for index in indices[-_RECENT_COUNTS:]:
        price = _LATER_COUNT * index
        if index in used:
            price += _REUSED_COUNT
        for times, plus, formula_price in _COUNT_FORMULAS:
            yield Count(index, times, plus), price + formula_price
    for index, other_index in combinations_with_replacement(indices[-_RECENT_FACTORS:], 2):
        yield Count(index, other_factor=other_index), _PRODUCT_COUNT


def _is_mixed(words: Sequence[str]) -> bool:
    """Says whether some of the words are numbers and some are not."""
    return len({_NUMBER.fullmatch(word) is None for word in words}) > 1
