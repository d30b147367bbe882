"""Checks an input against a format. Spaces around values and blank lines at the end are free."""

import operator
from collections.abc import Sequence
from itertools import chain
from typing import NoReturn

from judge.format.syntax.expression import INDEX, UndefinedError
from judge.format.syntax.rules import Components, has_cycle
from judge.format.syntax.tree import (
    CHOSEN,
    Edges,
    Format,
    Frame,
    Line,
    OneOf,
    Repeat,
    Require,
    Statement,
    U,
    V,
)
from judge.format.validate.line_reader import (
    AT_ONCE,
    InvalidInputError,
    LineReader,
    Reached,
    integers,
)
from judge.model.text import shorten
from judge.model.units import count_of

__all__ = ["InvalidInputError", "Reached", "read_values", "rounds_start_at", "validate"]

_MANY_LINES = 3


def validate(format: Format, data: bytes, reached: Reached | None = None) -> None:
    """Adds to `reached` the bounds that the input touches."""
    _Reader(format, data, keep=False, reached=reached).read()


def read_values(format: Format, data: bytes) -> Frame:
    return _Reader(format, data, keep=True, reached=None).read()


def rounds_start_at(format: Format, data: bytes) -> list[int]:
    """Returns the line on which each round of the format's final `repeat` starts, and its end."""
    *header, repeat = (each for each in format.body if type(each) is not Require)
    assert isinstance(repeat, Repeat)
    validate(format, data)
    reader = _Reader(format, data, keep=False, reached=None)
    starts = [reader.row_after(tuple(header))]
    return starts + [reader.row_after(repeat.body, n + 1) for n in range(reader.size(repeat.size))]


class _Reader(LineReader):
    def __init__(self, format: Format, data: bytes, keep: bool, reached: Reached | None) -> None:
        super().__init__(format, data, reached)
        self._format = format
        self._keep = keep

    def read(self) -> Frame:
        try:
            frame = self._block(self._format.body)
        except UndefinedError as error:
            self._fail(f"a bound or a condition {error}")
        while self._row < len(self._lines):
            self._row += 1
            if line := self._lines[self._row - 1].strip():
                self._fail(f"expected the end of the input, found {shorten(line)}")
        return frame

    def row_after(self, body: tuple[Statement, ...], index: int = 0) -> int:
        self._values[INDEX] = index
        self._block(body)
        return self._row

    def _block(self, body: tuple[Statement, ...]) -> Frame:
        frame: Frame = {}
        start = self._values.save() if self._values.gathered else ([], {})
        for statement in body:
            if type(statement) is Line:
                self._items(statement.items, self._tokens(), 0, frame)
            elif type(statement) is Repeat:
                frame[statement.key] = self._rounds(statement)
            elif type(statement) is Edges:
                frame[statement.key] = self._edges(statement)
            elif type(statement) is OneOf:
                frame[statement.key] = [self._one_of(statement)]
            elif type(statement) is Require and not self._values.meets(statement, start):
                self._fail(f"{statement.condition.text} does not hold")
        return frame

    def _rounds(self, repeat: Repeat) -> list[Frame]:
        least, count = self.size(repeat.size), 0
        while self._skip_plain_lines(repeat, many := min(least - count, AT_ONCE)):
            count += many
        most = repeat.largest_size.value(self._values) if repeat.largest_size else least
        outer, keep = self._values.get(INDEX), self._keep
        self._keep = keep or repeat.distinct
        frames, seen = [], set()
        while self._has_round(repeat) if repeat.largest_size else count < least:
            self._values[INDEX] = count = count + 1
            inner = self._block(repeat.body)
            if count > most:
                self._fail(f"expected at most {count_of(most, 'round')} of the repeat")
            if repeat.distinct:
                seen.add(repr(inner))
                if len(seen) < count:
                    self._fail("this is there already, expected distinct rounds")
            if keep:
                frames.append(inner)
        self._values[INDEX], self._keep = outer, keep
        if count < least:
            self._fail(f"expected at least {count_of(least, 'round')} of the repeat, found {count}")
        if repeat.largest_size:
            self._note(repeat.key, count == least, count == most, "size ")
        return frames

    def _has_round(self, repeat: Repeat) -> bool:
        """Says whether a repeat without a count goes on. It reads the line that ends it."""
        if not any(self._lines[row].strip() for row in range(self._row, len(self._lines))):
            if repeat.until:
                self._fail(f"the input ends before the line {' '.join(repeat.until)}")
            return False
        ends = bool(repeat.until) and self._lines[self._row].split() == [
            *map(str.encode, repeat.until)
        ]
        self._row += ends
        return not ends

    def _one_of(self, choice: OneOf) -> Frame:
        tokens, state, reached = self._tokens(), self._values.save(), self._reached
        errors = []
        for number, line in enumerate(choice.lines):
            frame: Frame = {CHOSEN: number}
            self._reached = None if reached is None else {(choice.key, f"={number}")}
            try:
                self._items(line.items, tokens, 0, frame)
            except InvalidInputError as error:
                errors.append(error)
                self._values.restore(state)
                continue
            if reached is not None:
                reached.update(self._reached or ())
            self._reached = reached
            return frame
        nearest = max(errors, key=lambda error: error.progress)
        if not nearest.progress:
            self._fail(
                f"found {shorten(b' '.join(tokens)) or 'nothing'}, which fits no line of 'one of'"
            )
        raise nearest

    def _skip_plain_lines(self, repeat: Repeat, count: int) -> bool:
        """Checks many lines of integers by columns. If it has any doubt, they are read singly."""
        line, *others = repeat.body
        if self._keep or others or count < _MANY_LINES or not isinstance(line, Line):
            return False
        if repeat.largest_size or repeat.distinct or not all(item.is_simple for item in line.items):
            return False
        rows = list(map(bytes.split, self._lines[self._row : self._row + count]))
        if len(rows) < count or set(map(len, rows)) != {len(line.items)}:
            return False
        tokens = list(chain.from_iterable(rows))
        columns: dict[str, list[int]] = {}
        touched = []
        for index, item in enumerate(line.items):
            column = integers(tokens[index :: len(line.items)])
            if (
                not column
                or item.size
                or item.options
                or item.decimals
                or item.key in self._values.totals
            ):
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
            touched.append((item.key, margins[0] == 0, margins[1] == 0))
            columns[item.name] = column
        for each in touched:
            self._note(*each)
        for name, column in columns.items():
            self._values.bind(name, column)
        self._row += count
        return True

    def _edges(self, edges: Edges) -> list[Frame]:
        vertices, count = self.size(edges.vertices), self.size(edges.size)
        components, joins = Components(), 0
        is_forest = (edges.acyclic and not edges.directed) or (
            edges.connected and count == vertices - 1
        )
        seen, pairs, frames = set(), [], []
        for number in range(count):
            tokens = self._tokens()
            u, v = (
                self._vertex(tokens, 0, edges.first, vertices),
                self._vertex(tokens, 1, edges.first, vertices),
            )
            if edges.simple:
                seen.add(u * vertices + v if u < v or edges.directed else v * vertices + u)
                if u == v or len(seen) <= number:
                    self._bad_edge(tokens, "is a loop" if u == v else "is repeated")
            if edges.connected or is_forest:
                joins += components.join(u, v)
                if is_forest and joins <= number:
                    self._bad_edge(
                        tokens,
                        f"closes a cycle, expected a {'tree' if edges.connected else 'forest'}",
                    )
            if self._format.uses_ends:
                self._values.bind_ends(edges, u, v)
            if edges.where and not edges.where.value(self._values):
                self._bad_edge(tokens, f"breaks {edges.where.text}")
            if edges.acyclic or self._values.gathered:
                pairs.append((u, v))
            frame: Frame = {U: u, V: v}
            self._items(edges.items, tokens, 2, frame)
            if self._keep:
                frames.append(frame)
        if edges.connected and joins < vertices - 1:
            self._fail("the graph that ends here is not connected")
        if edges.acyclic and edges.directed and has_cycle(pairs):
            self._fail("the graph that ends here has a cycle")
        self._values.bind_degrees(pairs, vertices)
        return frames

    def _bad_edge(self, tokens: Sequence[bytes], what: str) -> NoReturn:
        self._fail(f"the edge {shorten(b' '.join(tokens[:2]))} {what}")

    def _vertex(self, tokens: Sequence[bytes], index: int, first: int, vertices: int) -> int:
        """Reads a vertex, and returns it counted from 1."""
        if index >= len(tokens):
            self._missing("uv"[index], f"{first}..{vertices + first - 1}", index)
        token = tokens[index]
        is_plain = token.isdigit() and len(token) < 20 and (token[0] != ord("0") or token == b"0")
        if not (is_plain and 0 < (vertex := int(token) + 1 - first) <= vertices):
            self._fail(
                f"{'uv'[index]} = {shorten(token)}, expected {first}..{vertices + first - 1}", index
            )
        return vertex
