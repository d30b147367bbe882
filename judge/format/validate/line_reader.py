"""Reads the items of one line of an input, and says what is wrong with them.

A token is a run of characters between blanks. `index` is always a position among a line's tokens.
"""

from __future__ import annotations

import operator
from itertools import islice
from typing import Any, Callable, NoReturn, Sequence

from judge.format.syntax.expression import INDEX, Expression
from judge.format.syntax.rules import Environment, is_balanced
from judge.format.syntax.tree import Format, Frame, Item, ItemKind
from judge.format.validate.errors import InvalidInputError, counted, quote
from judge.format.validate.marks import MAX, MIN, OPTION_PREFIX, SIZE_PREFIX, SUM_PREFIX, Reached
from judge.format.validate.numerals import plain_integers, scaled_number
from judge.format.validate.pieces import lines_of, tokens_of

PatternMatcher = Callable[[Item, str], bool]
"""Says whether a whole word matches an item's regular expression."""

BATCH_SIZE = 20_000
"""How many values or lines the fast paths check together."""

# Looking up a member of an enumeration is slow, and these are needed for every value.
_NUMBER, _WORD, _CHOICE = ItemKind.NUMBER, ItemKind.WORD, ItemKind.CHOICE


class LineReader:
    """A cursor in the lines of an input, with the values that have been read so far."""

    def __init__(
        self, format: Format, data: bytes, fits_pattern: PatternMatcher, reached: Reached | None
    ) -> None:
        self.lines = lines_of(data)
        self.row = 0
        """How many lines have been taken, and so the number of the current line."""
        self.values = Environment(format)
        self.reached = reached
        """Where to note the marks that the input reaches, if anywhere."""
        self._fits_pattern = fits_pattern

    def fail(self, problem: str, index: int | None = None) -> NoReturn:
        """Raises InvalidInputError for the current line, or for one of its tokens."""
        where = f"line {max(self.row, 1)}"
        if index is not None:
            where += f", value {index + 1}"
        error = InvalidInputError(f"{where}: {problem}")
        error.progress = index or 0
        raise error

    def fail_as_missing(self, name: str, expected: str, index: int) -> NoReturn:
        what = "input" if self.row > len(self.lines) else "line"
        self.fail(f"the {what} ends before {name}, expected {expected}", index)

    def note_bounds(self, key: int, at_min: bool, at_max: bool, prefix: str = "") -> None:
        """Notes the marks for the bounds that a value has reached."""
        if self.reached is None:
            return
        if at_min:
            self.reached.add((key, prefix + MIN))
        if at_max:
            self.reached.add((key, prefix + MAX))

    def evaluate_count(self, count: Expression) -> int:
        value: int = count.value(self.values)
        if value < 0:
            self.fail(f"{count.text} = {value}, but it counts something")
        return value

    def next_line(self) -> Sequence[bytes]:
        """Moves to the next line, and returns its tokens."""
        self.row += 1
        if self.row <= len(self.lines):
            return tokens_of(self.lines[self.row - 1])
        # Just past the end there is one more empty line, as for an array of no values.
        if self.row > len(self.lines) + 1:
            self.fail("the input ends too early")
        return []

    def read_items(
        self, items: tuple[Item, ...], tokens: Sequence[bytes], index: int, frame: Frame
    ) -> None:
        """Reads the tokens from `index` to the end of the line into `frame`."""
        values = self.values
        for item in items:
            value: Any
            if item.size:
                value = self._read_array(item, item.size, tokens, index)
                width = len(value)
            else:
                value = self._inner_integer(item, tokens, index)
                if value is None:
                    if item.kind is _WORD and item.is_spaced:
                        tokens = [*tokens[:index], self._rest_of_line(item, index)]
                    value = self._read_value(item, tokens, index)
                if item.distinct and value in values.taken.get(item.key, ()):
                    shown = quote(item.written(value).encode())
                    self.fail(f"{item.name} = {shown} again, expected distinct values", index)
                width = 0 if value == "" else 1
            frame[item.key] = value
            values.bind(item.name, value)
            if item.key in values.totals:
                self._add_to_sums(item, index)
            index += width
        if index < len(tokens) and tokens[index]:
            self.fail(f"expected the end of the line, found {quote(tokens[index])}", index)

    def _inner_integer(self, item: Item, tokens: Sequence[bytes], index: int) -> int | None:
        """The fast path for the commonest value: a plain integer strictly within its bounds.

        Returns None for anything else, valid or not.
        """
        if item.kind is not _NUMBER or item.decimals or item.where or item.ranges:
            return None
        try:
            token = tokens[index]
            value = int(token)
        except (ValueError, IndexError):
            return None
        values = self.values
        if item.low.value(values) < value < item.high.value(values) and b"%d" % value == token:
            return value
        return None

    def _add_to_sums(self, item: Item, index: int) -> None:
        values = self.values
        exceeded = values.add_to_sums(item)
        if exceeded:
            total, amount = exceeded
            limit = total.limit.text
            self.fail(f"sum {total.term.text} = {amount}, expected at most {limit}", index)
        if self.reached is None:
            return
        for number, total in values.totals[item.key]:
            if total.is_near(values.sums[number], values):
                self.reached.add((item.key, f"{SUM_PREFIX}{number} {MAX}"))

    def _rest_of_line(self, item: Item, index: int) -> bytes:
        """Returns a text with spaces. Those around it count only if it would be too short."""
        line = self.lines[self.row - 1].rstrip(b"\r") if self.row <= len(self.lines) else b""
        rest = b"".join(line.split(None, index)[index:]) if index else line
        is_long_enough = len(rest.strip().decode(errors="replace")) >= item.low.value(self.values)
        return rest.strip() if is_long_enough else rest

    def _read_value(self, item: Item, tokens: Sequence[bytes], index: int) -> int | str:
        """Reads one value of any kind, checks every rule on it, and notes its marks."""
        values = self.values
        low, high = item.low.value(values), item.high.value(values)
        if index < len(tokens):
            token = tokens[index]
        elif item.kind is _WORD and low <= 0:
            token = b""
        else:
            self.fail_as_missing(item.name or "a word", item.text, index)
        value, measure = self._parse(item, token)
        if item.ranges:
            ranges = [(start.value(values), end.value(values)) for start, end in item.ranges]
            is_in_range = any(start <= measure <= end for start, end in ranges)
        else:
            ranges = [(low, high)]
            is_in_range = low <= measure <= high
        if value is None or not is_in_range:
            self._reject(item, token, _describe_domain(item, ranges), index)
        if item.where:
            values[item.name] = value
            if not item.where.value(values):
                self._reject(item, token, item.where.text, index)
        if self.reached is not None:
            self._note_ranges(item, measure, ranges)
            if item.options:
                _note_options(self.reached, item, str(value))
        return value

    def _parse(self, item: Item, token: bytes) -> tuple[int | str | None, int]:
        """Returns a token's value, or None if it is malformed, and what the bounds apply to."""
        if item.kind is _CHOICE:
            word = token.decode(errors="replace")
            return (word if word in item.options else None), item.low.least
        if item.kind is _WORD:
            word = token.decode(errors="replace")
            return (word if self._is_well_formed(item, word) else None), len(word)
        number = scaled_number(token, item.decimals, item.exact)
        return number, number or 0

    def _is_well_formed(self, item: Item, word: str) -> bool:
        if item.pattern:
            return self._fits_pattern(item, word)
        if not set(word).issubset(item.options):
            return False
        return not item.balanced or is_balanced(word)

    def _reject(self, item: Item, token: bytes, expected: str, index: int) -> NoReturn:
        subject = f"{item.name} =" if item.name else "found"
        self.fail(f"{subject} {quote(token)}, expected {expected}", index)

    def _note_ranges(self, item: Item, measure: int, ranges: list[tuple[int, int]]) -> None:
        for number, (low, high) in enumerate(ranges):
            if item.balanced:  # balanced brackets cannot have an odd length
                low += low % 2
                high -= high % 2
            prefix = f"{number} " if item.ranges else ""
            self.note_bounds(item.key, measure == low, measure == high, prefix)

    def _read_array(
        self, item: Item, size: Expression, tokens: Sequence[bytes], start: int
    ) -> list[Any]:
        length = self._array_length(item, size, tokens, start)
        array: list[Any] = self._read_plain_prefix(item, tokens, start, length)
        outer_index = self.values.get(INDEX)
        for offset in range(len(array), length):
            self.values[INDEX] = offset + 1
            array.append(self._read_value(item, tokens, start + offset))
        self.values[INDEX] = outer_index
        if item.ordered:
            self._check_sorted(item, array, tokens, start)
        if item.distinct:
            self._check_distinct(item, array, tokens, start)
        return array

    def _array_length(
        self, item: Item, size: Expression, tokens: Sequence[bytes], start: int
    ) -> int:
        """Returns how many tokens belong to an array, and checks that the line has them."""
        least = self.evaluate_count(size)
        available = max(len(tokens) - start, 0)
        if not item.largest_size:
            if available < least:
                expected = f"{counted(least, 'value')} but found {available}"
                self.fail_as_missing(f"all of {item.name}", expected, len(tokens))
            return least
        most = item.largest_size.value(self.values)
        if not least <= available <= most:
            problem = f"{item.name} has {counted(available, 'value')}, expected {least}..{most}"
            self.fail(problem, start)
        self.note_bounds(item.key, available == least, available == most, SIZE_PREFIX)
        return available

    def _read_plain_prefix(
        self, item: Item, tokens: Sequence[bytes], start: int, length: int
    ) -> list[int]:
        """The fast path for an array: reads whole batches, while they are integers in range."""
        array: list[int] = []
        if item.options or item.decimals or not item.is_simple:
            return array
        end = start + length
        for first in range(start, end, BATCH_SIZE):
            batch = plain_integers(tokens[first : min(first + BATCH_SIZE, end)])
            if not batch:
                break
            low, high = item.low.value(self.values), item.high.value(self.values)
            least, most = min(batch), max(batch)
            if least < low or most > high:
                break
            self.note_bounds(item.key, least == low, most == high)
            array += batch
        return array

    def _check_sorted(
        self, item: Item, array: list[Any], tokens: Sequence[bytes], start: int
    ) -> None:
        if not _any_neighbours(operator.gt, array):
            return
        for offset in range(1, len(array)):
            if array[offset] < array[offset - 1]:
                self._reject(item, tokens[start + offset], "sorted values", start + offset)

    def _check_distinct(
        self, item: Item, array: list[Any], tokens: Sequence[bytes], start: int
    ) -> None:
        if not _any_neighbours(operator.eq, sorted(array)):  # a set would be four times as large
            return
        expected = "a permutation" if item.kind is ItemKind.PERMUTATION else "distinct values"
        seen = set()
        for index, value in enumerate(array, start):
            if value in seen:
                self.fail(f"{item.name} = {quote(tokens[index])} again, expected {expected}", index)
            seen.add(value)


def _any_neighbours(relation: Callable[[Any, Any], bool], array: list[Any]) -> bool:
    """Says whether some value stands in this relation to the next one."""
    return any(map(relation, array, islice(array, 1, None)))


def _note_options(reached: Reached, item: Item, word: str) -> None:
    used = set(word) if item.kind is _WORD else {word}
    reached.update((item.key, OPTION_PREFIX + option) for option in used)


def _describe_domain(item: Item, ranges: list[tuple[int, int]]) -> str:
    """Returns the item's text and, if its bounds use names, their values: `l..9 (here 5..9)`."""
    if not (item.low.names or item.high.names):
        return item.text
    here = " | ".join(f"{item.written(low)}..{item.written(high)}" for low, high in ranges)
    return f"{item.text} (here {here})"
