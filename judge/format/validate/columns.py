"""The fast path for a repeat of one line of integers, such as `repeat q: l: 1..n, r: l..n`.

It takes a batch of lines, converts each column at once, and compares only the column's least and
greatest value with the bounds. It never reports an error. Whenever it has a doubt, it leaves the
lines unread, and the ordinary reader goes through them one by one.
"""

from __future__ import annotations

import operator
from itertools import chain

from judge.format.syntax.expression import Values
from judge.format.syntax.tree import Item, Repeat, only_line_items
from judge.format.validate.line_reader import BATCH_SIZE, LineReader
from judge.format.validate.numerals import plain_integers

_FEWEST_LINES = 3  # fewer are read faster one by one


def skip_plain_rounds(reader: LineReader, repeat: Repeat, rounds: int) -> int:
    """Checks and passes over as many of the next rounds as it can. Returns how many that was."""
    if rounds < _FEWEST_LINES or repeat.largest_size or repeat.distinct or repeat.distinct_keys:
        return 0
    items = only_line_items(repeat)
    if not items or not all(_is_plain_integer(item, reader) for item in items):
        return 0
    skipped = 0
    while rounds - skipped >= _FEWEST_LINES:
        line_count = min(rounds - skipped, BATCH_SIZE)
        if not _skip_batch(reader, items, line_count):
            break
        skipped += line_count
    return skipped


def _is_plain_integer(item: Item, reader: LineReader) -> bool:
    if item.size or item.options or item.decimals:
        return False
    return item.is_simple and item.key not in reader.values.totals


def _skip_batch(reader: LineReader, items: tuple[Item, ...], line_count: int) -> bool:
    """Passes over so many lines if all are certainly valid, and says whether it did."""
    rows = list(map(bytes.split, reader.lines[reader.row : reader.row + line_count]))
    if len(rows) < line_count or set(map(len, rows)) != {len(items)}:
        return False
    tokens = list(chain.from_iterable(rows))
    columns: dict[str, list[int]] = {}
    margins = []
    for index, item in enumerate(items):
        column = plain_integers(tokens[index :: len(items)])
        if not column:
            return False
        above_low = _margin_above_low(item, column, columns, reader.values)
        below_high = _margin_below_high(item, column, columns, reader.values)
        if above_low is None or below_high is None or min(above_low, below_high) < 0:
            return False
        margins.append((above_low, below_high))
        columns[item.name] = column
    for item, (above_low, below_high) in zip(items, margins):
        reader.note_bounds(item.key, at_min=above_low == 0, at_max=below_high == 0)
        reader.values.bind(item.name, columns[item.name])
    reader.row += line_count
    return True


def _margin_above_low(
    item: Item, column: list[int], earlier: dict[str, list[int]], values: Values
) -> int | None:
    """Returns the least `value - low` in a column, or None if `low` is a formula of the line."""
    if item.low.text in earlier:
        return int(min(map(operator.sub, column, earlier[item.low.text])))
    if item.low.names.isdisjoint(earlier):
        return int(min(column) - item.low.value(values))
    return None


def _margin_below_high(
    item: Item, column: list[int], earlier: dict[str, list[int]], values: Values
) -> int | None:
    """Returns the least `high - value` in a column, or None if `high` is a formula of the line."""
    if item.high.text in earlier:
        return int(min(map(operator.sub, earlier[item.high.text], column)))
    if item.high.names.isdisjoint(earlier):
        return int(item.high.value(values) - max(column))
    return None
