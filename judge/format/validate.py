"""Checks an input against a format. Spaces around values and blank lines at the end are free."""

import operator
import re
from itertools import chain
from typing import Any, NoReturn

from judge.format.expression import Expression, UndefinedError
from judge.format.syntax import (
    Components,
    Edges,
    Format,
    Frame,
    Item,
    Line,
    Repeat,
    Statement,
    Total,
    U,
    V,
)
from judge.model.text import shorten
from judge.model.units import count_of

Reached = set[tuple[int, str]]
"""For an item's key: `min`, `max`, or `=` and a letter or word that occurred."""

_MANY_LINES = 3
_NOT_PLAIN = re.compile(rb"[^0-9 -]| 0[0-9]|-0")


class InvalidInputError(Exception):
    """The message says where, what was found and what was expected."""


def validate(format: Format, data: bytes, reached: Reached | None = None) -> None:
    """Adds to `reached` the bounds that the input touches."""
    _Reader(format, data, keep=False, reached=reached).read()


def read_values(format: Format, data: bytes) -> Frame:
    return _Reader(format, data, keep=True, reached=None).read()


def rounds_start_at(format: Format, data: bytes) -> list[int]:
    """Returns the line on which each round of the format's final `repeat` starts, and its end."""
    *header, repeat = format.body
    assert isinstance(repeat, Repeat)
    validate(format, data)
    reader = _Reader(format, data, keep=False, reached=None)
    starts = [reader.row_after(tuple(header))]
    return starts + [reader.row_after(repeat.body) for _ in range(reader.size(repeat.size))]


class _Reader:
    def __init__(self, format: Format, data: bytes, keep: bool, reached: Reached | None) -> None:
        self._format = format
        self._lines = data.removesuffix(b"\n").split(b"\n") if data else []
        self._keep = keep
        self._reached = reached
        self._row = 0
        self._values: dict[str, int] = {}
        self._totals: dict[int, list[Total]] = {}
        for total in format.totals:
            self._totals.setdefault(total.key, []).append(total)
        self._sums = dict.fromkeys(map(id, format.totals), 0)

    def read(self) -> Frame:
        try:
            frame = self._block(self._format.body)
        except UndefinedError as error:
            self._fail(f"a bound {error}")
        for line in self._lines[self._row :]:
            self._row += 1
            if line.strip():
                self._fail(f"expected the end of the input, found {shorten(line.strip())}")
        return frame

    def _fail(self, problem: str, index: int | None = None) -> NoReturn:
        value = "" if index is None else f", value {index + 1}"
        raise InvalidInputError(f"line {max(self._row, 1)}{value}: {problem}")

    def row_after(self, body: tuple[Statement, ...]) -> int:
        self._block(body)
        return self._row

    def size(self, size: Expression) -> int:
        value = size.value(self._values)
        if value < 0:
            self._fail(f"{size.text} = {value}, but it counts something")
        return value

    def _block(self, body: tuple[Statement, ...]) -> Frame:
        frame: Frame = {}
        for statement in body:
            if type(statement) is Line:
                self._items(statement.items, self._tokens(), 0, frame)
            elif type(statement) is Repeat:
                frame[statement.key] = frames = []
                count = self.size(statement.size)
                for _ in range(0 if self._skip_plain_lines(statement, count) else count):
                    inner = self._block(statement.body)
                    if self._keep:
                        frames.append(inner)
            elif type(statement) is Edges:
                frame[statement.key] = self._edges(statement)
        return frame

    def _skip_plain_lines(self, repeat: Repeat, count: int) -> bool:
        """Checks many lines of integers by columns. If it has any doubt, they are read singly."""
        line, *others = repeat.body
        if self._keep or others or count < _MANY_LINES or not isinstance(line, Line):
            return False
        rows = list(map(bytes.split, self._lines[self._row : self._row + count]))
        if len(rows) < count or set(map(len, rows)) != {len(line.items)}:
            return False
        tokens = list(chain.from_iterable(rows))
        columns: dict[str, list[int]] = {}
        touched = []
        for index, item in enumerate(line.items):
            column = _integers(tokens[index :: len(line.items)])
            if not column or item.size or item.options or item.decimals or item.key in self._totals:
                return False
            margins = []
            for bound, sign in ((item.low, 1), (item.high, -1)):
                if bound.text in columns:
                    ends = (column, columns[bound.text])[::sign]
                    margins.append(min(map(operator.sub, *ends)))
                elif bound.names.isdisjoint(columns):
                    nearest = min(column) if sign > 0 else max(column)
                    margins.append(sign * (nearest - bound.value(self._values)))
            if len(margins) < 2 or min(margins) < 0:
                return False
            touched.append((item, margins[0] == 0, margins[1] == 0))
            columns[item.name] = column
        for each in touched:
            self._note(*each)
        self._row += count
        return True

    def _tokens(self) -> list[bytes]:
        # Just past the end there is one more empty line, as for an array of no values.
        self._row += 1
        if self._row <= len(self._lines):
            return self._lines[self._row - 1].split()
        if self._row > len(self._lines) + 1:
            self._fail("the input ends too early")
        return []

    def _missing(self, name: str, expected: str, index: int) -> NoReturn:
        what = "input" if self._row > len(self._lines) else "line"
        self._fail(f"the {what} ends before {name}, expected {expected}", index)

    def _items(
        self, items: tuple[Item, ...], tokens: list[bytes], index: int, frame: Frame
    ) -> None:
        values = self._values
        for item in items:
            key, name, _, kind, _, low, high, size, decimals, _, _, _ = item
            if size:
                count = self.size(size)
                frame[key] = self._array(item, tokens, index, count)
                index += count
                continue
            # By far the commonest case, and so written out.
            try:
                value: Any = int(token := tokens[index])
                plain = kind == "number" and not decimals and b"%d" % value == token
            except (ValueError, IndexError):
                plain = False
            if plain and low.value(values) < value < high.value(values):
                values[name] = frame[key] = value
            else:
                value = frame[key] = self._single(item, tokens, index)
                values[name] = len(value) if isinstance(value, str) else value
            index += value != ""
            if key in self._totals:
                self._add_to_totals(key, index - 1)
        if index < len(tokens):
            self._fail(f"expected the end of the line, found {shorten(tokens[index])}", index)

    def _add_to_totals(self, key: int, index: int) -> None:
        for total in self._totals[key]:
            self._sums[id(total)] += total.term.value(self._values)
            if (amount := self._sums[id(total)]) > total.limit.value(self._values):
                problem = f"sum {total.term.text} = {amount}, expected at most {total.limit.text}"
                self._fail(problem, index)

    def _single(self, item: Item, tokens: list[bytes], index: int) -> int | str:
        low, high = item.low.value(self._values), item.high.value(self._values)
        if index >= len(tokens) and (item.kind != "word" or low > 0):
            self._missing(item.name, item.text, index)
        token = tokens[index] if index < len(tokens) else b""
        value: int | str | None
        if item.kind in ("word", "choice"):
            value = token.decode(errors="replace")
            used = set(value) if item.kind == "word" else {value}
            measure = len(value) if item.kind == "word" else low
            fits = used.issubset(item.options)
        else:
            value, used = _number(token, item.decimals), set()
            measure, fits = value or 0, value is not None
        if value is None or not (fits and low <= measure <= high):
            here = f" (here {item.written(low)}..{item.written(high)})"
            varies = item.low.names or item.high.names
            found = f"{item.name} = {shorten(token)}"
            self._fail(f"{found}, expected {item.text}{here if varies else ''}", index)
        if self._reached is not None:
            self._note(item, measure == low, measure == high)
            self._reached.update((item.key, f"={each}") for each in used)
        return value

    def _note(self, item: Item, at_low: bool, at_high: bool) -> None:
        if self._reached is not None:
            ends = (end for end, touched in (("min", at_low), ("max", at_high)) if touched)
            self._reached.update((item.key, end) for end in ends)

    def _array(self, item: Item, tokens: list[bytes], start: int, count: int) -> list[Any]:
        if start + count > len(tokens):
            found = len(tokens) - start
            expected = f"{count_of(count, 'value')} but found {found}"
            self._missing(f"all of {item.name}", expected, len(tokens))
        values: list[Any] = self._plain_numbers(item, tokens[start : start + count]) or [
            self._single(item, tokens, index) for index in range(start, start + count)
        ]
        if item.ordered and any(map(operator.gt, values, values[1:])):
            index = next(i for i in range(1, count) if values[i] < values[i - 1])
            found_text = f"{item.name} = {shorten(tokens[start + index])}"
            self._fail(f"{found_text}, expected sorted values", start + index)
        if item.distinct and len(set(values)) < count:
            seen = set()
            for index, value in enumerate(values, start):
                if value in seen:
                    expected = "a permutation" if item.kind == "permutation" else "distinct values"
                    found_text = f"{item.name} = {shorten(tokens[index])}"
                    self._fail(f"{found_text} again, expected {expected}", index)
                seen.add(value)
        return values

    def _plain_numbers(self, item: Item, tokens: list[bytes]) -> list[int]:
        """Returns all at once if they are integers in range, and otherwise nothing."""
        if item.options or item.decimals or not (values := _integers(tokens)):
            return []
        low, high = item.low.value(self._values), item.high.value(self._values)
        least, most = min(values), max(values)
        if least < low or most > high:
            return []
        self._note(item, least == low, most == high)
        return values

    def _edges(self, edges: Edges) -> list[Frame]:
        vertices, count = self.size(edges.vertices), self.size(edges.size)
        components = Components()
        joins = 0
        seen = set()
        frames = []
        for number in range(count):
            tokens = self._tokens()
            u, v = self._vertex(tokens, 0, vertices), self._vertex(tokens, 1, vertices)
            if edges.simple:
                pair = u * vertices + v if u < v else v * vertices + u
                if u == v or pair in seen:
                    self._fail(f"the edge {u} {v} is {'a loop' if u == v else 'repeated'}")
                seen.add(pair)
            if edges.connected:
                joins += components.join(u, v)
                if count == vertices - 1 and joins <= number:
                    self._fail(f"the edge {u} {v} closes a cycle, expected a tree")
            frame: Frame = {U: u, V: v}
            self._items(edges.items, tokens, 2, frame)
            if self._keep:
                frames.append(frame)
        if edges.connected and joins < vertices - 1:
            self._fail("the graph that ends here is not connected")
        return frames

    def _vertex(self, tokens: list[bytes], index: int, vertices: int) -> int:
        if index >= len(tokens):
            self._missing("uv"[index], f"1..{vertices}", index)
        token = tokens[index]
        if not token.isdigit() or token[0] == ord("0") or len(token) > 19 or int(token) > vertices:
            self._fail(f"{'uv'[index]} = {shorten(token)}, expected 1..{vertices}", index)
        return int(token)


def _integers(tokens: list[bytes]) -> list[int]:
    """Returns the tokens as integers, or nothing unless all are plainly written."""
    try:
        return [] if _NOT_PLAIN.search(b" " + b" ".join(tokens)) else list(map(int, tokens))
    except ValueError:
        return []


def _number(token: bytes, decimals: int) -> int | None:
    fraction = rb"\.[0-9]{%d}" % decimals if decimals else b""
    if len(token) > 4200 or not re.fullmatch(rb"-?(?:0|[1-9][0-9]*)" + fraction, token):
        return None
    value = int(token.replace(b".", b""))
    return None if token.startswith(b"-") and not value else value
