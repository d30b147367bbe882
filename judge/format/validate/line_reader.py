"""Reads the items of one line of an input, and says what is wrong with them."""

import operator
import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, NoReturn

from judge.format.syntax.expression import INDEX, Expression
from judge.format.syntax.matching import fits_pattern
from judge.format.syntax.rules import Environment, is_balanced
from judge.format.syntax.tree import Format, Frame, Item
from judge.format.validate.pieces import lines_of, tokens_of
from judge.model.text import shorten
from judge.model.units import count_of

Reached = set[tuple[int, str]]
"""For the key of an item or a statement, a mark of what occurred.

That is `min` or `max`; one of those after the number of a range, or after `size`; or `=` and a
letter, a word, or the number of a line of `one of`.
"""

AT_ONCE = 20_000
"""How many values or lines are checked together."""
_NOT_PLAIN = re.compile(rb"[^0-9 -]| 0[0-9]|-0")


class InvalidInputError(Exception):
    """The message says where, what was found and what was expected."""

    progress = 0


def _fits_pattern(item: Item, word: str) -> bool:
    if __name__.startswith("judge."):
        return fits_pattern(item, word)
    # This module is also copied into exported validators, which have only the standard library.
    return re.fullmatch(item.pattern, word) is not None


class LineReader:
    def __init__(self, format: Format, data: bytes, reached: Reached | None) -> None:
        self._lines = lines_of(data)
        self._reached = reached
        self._row = 0
        self._values = Environment(format)

    def _fail(self, problem: str, index: int | None = None) -> NoReturn:
        value = "" if index is None else f", value {index + 1}"
        error = InvalidInputError(f"line {max(self._row, 1)}{value}: {problem}")
        error.progress = index or 0
        raise error

    def size(self, size: Expression) -> int:
        value: int = size.value(self._values)
        if value < 0:
            self._fail(f"{size.text} = {value}, but it counts something")
        return value

    def _tokens(self) -> Sequence[bytes]:
        # Just past the end there is one more empty line, as for an array of no values.
        self._row += 1
        if self._row <= len(self._lines):
            return tokens_of(self._lines[self._row - 1])
        if self._row > len(self._lines) + 1:
            self._fail("the input ends too early")
        return []

    def _missing(self, name: str, expected: str, index: int) -> NoReturn:
        what = "input" if self._row > len(self._lines) else "line"
        self._fail(f"the {what} ends before {name}, expected {expected}", index)

    def _items(
        self, items: tuple[Item, ...], tokens: Sequence[bytes], index: int, frame: Frame
    ) -> None:
        values = self._values
        for item in items:
            if item.size:
                frame[item.key] = array = self._array(item, item.size, tokens, index)
                values.bind(item.name, array)
                self._check_totals(item, index)
                index += len(array)
                continue
            # By far the commonest case, and so written out.
            try:
                value: Any = int(token := tokens[index])
                plain = item.kind == "number" and not (item.decimals or item.where or item.ranges)
            except (ValueError, IndexError):
                plain = False
            if not (
                plain
                and item.low.value(values) < value < item.high.value(values)
                and b"%d" % value == token
            ):
                if item.kind == "word" and item.is_spaced:
                    tokens = [*tokens[:index], self._rest_of_line(item, index)]
                value = self._single(item, tokens, index)
            frame[item.key] = value
            values.bind(item.name, value)
            if item.key in values.totals:
                self._check_totals(item, index)
            index += value != ""
        if index < len(tokens) and tokens[index]:
            self._fail(f"expected the end of the line, found {shorten(tokens[index])}", index)

    def _check_totals(self, item: Item, index: int) -> None:
        values = self._values
        if broken := values.exceeded_total(item):
            (total, amount), limit = broken, broken[0].limit.text
            self._fail(f"sum {total.term.text} = {amount}, expected at most {limit}", index)
        for number, total in values.totals.get(item.key, ()) if self._reached is not None else ():
            self._note(
                item.key, False, total.is_near(values.sums[number], values), f"sum {number} "
            )

    def _rest_of_line(self, item: Item, index: int) -> bytes:
        """Returns a text with spaces. Those around it count only if it would be too short."""
        line = self._lines[self._row - 1].rstrip(b"\r") if self._row <= len(self._lines) else b""
        rest = b"".join(line.split(None, index)[index:]) if index else line
        fits = len(rest.strip().decode(errors="replace")) >= item.low.value(self._values)
        return rest.strip() if fits else rest

    def _single(self, item: Item, tokens: Sequence[bytes], index: int) -> int | str:
        values = self._values
        low, high = item.low.value(values), item.high.value(values)
        if index >= len(tokens) and (item.kind != "word" or low > 0):
            self._missing(item.name or "a word", item.text, index)
        token = tokens[index] if index < len(tokens) else b""
        value: int | str | None
        used: set[str] = set()
        if item.kind in ("word", "choice"):
            value = token.decode(errors="replace")
            measure = len(value) if item.kind == "word" else low
            if item.pattern:
                fits = _fits_pattern(item, value)
            else:
                used = set(value) if item.kind == "word" else {value}
                fits = used.issubset(item.options)
            fits = fits and (not item.balanced or is_balanced(value))
        else:
            value = _number(token, item.decimals, item.exact)
            measure, fits = value or 0, value is not None
        ranges = [(start.value(values), end.value(values)) for start, end in item.ranges] or [
            (low, high)
        ]
        found = f"{item.name} = " if item.name else "found "
        if value is None or not (fits and any(start <= measure <= end for start, end in ranges)):
            here = " | ".join(
                f"{item.written(start)}..{item.written(end)}" for start, end in ranges
            )
            note = f" (here {here})" if item.low.names or item.high.names else ""
            self._fail(
                f"{found}{shorten(token)}, expected {item.text}{note}",
                index,
            )
        if item.where:
            values[item.name] = value
            if not item.where.value(values):
                self._fail(f"{found}{shorten(token)}, expected {item.where.text}", index)
        if self._reached is not None:
            for number, (start, end) in enumerate(ranges):
                # Balanced brackets cannot have an odd length.
                start, end = (start + start % 2, end - end % 2) if item.balanced else (start, end)
                self._note(
                    item.key, measure == start, measure == end, f"{number} " if item.ranges else ""
                )
            self._reached.update((item.key, f"={each}") for each in used)
        return value

    def _note(self, key: int, at_low: bool, at_high: bool, which: str = "") -> None:
        if self._reached is not None:
            ends = (end for end, touched in (("min", at_low), ("max", at_high)) if touched)
            self._reached.update((key, which + end) for end in ends)

    def _array(
        self, item: Item, size: Expression, tokens: Sequence[bytes], start: int
    ) -> list[Any]:
        count, found = self.size(size), max(len(tokens) - start, 0)
        if item.largest_size:
            most = item.largest_size.value(self._values)
            if not count <= found <= most:
                self._fail(
                    f"{item.name} has {count_of(found, 'value')}, expected {count}..{most}", start
                )
            self._note(item.key, found == count, found == most, "size ")
            count = found
        if count > found:
            expected = f"{count_of(count, 'value')} but found {found}"
            self._missing(f"all of {item.name}", expected, len(tokens))
        values: list[Any] = []
        for first in range(start, start + count, AT_ONCE):
            batch = tokens[first : min(first + AT_ONCE, start + count)]
            if not (plain := self._plain_numbers(item, batch)):
                break
            values += plain
        outer = self._values.get(INDEX)
        for index in range(len(values), count):
            self._values[INDEX] = index + 1
            values.append(self._single(item, tokens, start + index))
        self._values[INDEX] = outer
        if item.ordered and any(map(operator.gt, values, islice(values, 1, None))):
            index = next(i for i in range(1, count) if values[i] < values[i - 1])
            found_text = f"{item.name} = {shorten(tokens[start + index])}"
            self._fail(f"{found_text}, expected sorted values", start + index)
        ranked = sorted(values) if item.distinct else []  # a set would be four times as large
        if any(map(operator.eq, ranked, islice(ranked, 1, None))):
            seen = set()
            for index, value in enumerate(values, start):
                if value in seen:
                    expected = "a permutation" if item.kind == "permutation" else "distinct values"
                    found_text = f"{item.name} = {shorten(tokens[index])}"
                    self._fail(f"{found_text} again, expected {expected}", index)
                seen.add(value)
        return values

    def _plain_numbers(self, item: Item, tokens: Sequence[bytes]) -> list[int]:
        """Returns all at once if they are integers in range, and otherwise nothing."""
        if item.options or item.decimals or not item.is_simple or not (values := integers(tokens)):
            return []
        low, high = item.low.value(self._values), item.high.value(self._values)
        least, most = min(values), max(values)
        if least < low or most > high:
            return []
        self._note(item.key, least == low, most == high)
        return values


def integers(tokens: Sequence[bytes]) -> list[int]:
    """Returns the tokens as integers, or nothing unless all are plainly written."""
    try:
        return [] if _NOT_PLAIN.search(b" " + b" ".join(tokens)) else list(map(int, tokens))
    except ValueError:
        return []


def _number(token: bytes, decimals: int, exact: bool) -> int | None:
    """Returns a plainly written number, scaled by its decimals, or None."""
    fraction = (
        (rb"\.[0-9]{%d}" if exact else rb"(?:\.[0-9]{1,%d})?") % decimals if decimals else b""
    )
    if len(token) > 4200 or not re.fullmatch(rb"-?(?:0|[1-9][0-9]*)" + fraction, token):
        return None
    whole, _, part = token.partition(b".")
    value = int(whole + part.ljust(decimals, b"0"))
    return None if token.startswith(b"-") and not value else value
