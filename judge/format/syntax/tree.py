"""A parsed input format, and an input held as values."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any, NamedTuple

from judge.format.syntax.expression import INDEX, Expression, Values
from judge.model.errors import UsageError
from judge.model.problem import Excerpt

Frame = dict[int, Any]
"""One pass through a block. By key: an item's value or list of values, or a list of frames.

A real is held as an integer, scaled by its decimals.
"""

U, V, CHOSEN = -1, -2, -3
"""The keys of an edge's ends, which count from 1, and of the line that a `one of` took."""


class Place(NamedTuple):
    format: Excerpt
    row: int
    column: int

    def error(self, problem: str, fix: str = "") -> UsageError:
        line = self.format.text.split("\n")[self.row]
        pointer = f"  {line}\n    {' ' * self.column}^"
        source = self.format.path or "--format"
        details = f"{pointer}\n  {fix}" if fix else pointer
        return UsageError(f"input format: {problem}", details, source, self.format.line + self.row)


class Item(NamedTuple):
    """A named value or, with a `size`, that many of them."""

    key: int
    name: str
    place: Place
    kind: str
    """`number`, `permutation`, `word` or `choice`."""
    text: str
    low: Expression
    """With `high`, the bounds of a number or of a word's length."""
    high: Expression
    size: Expression | None = None
    decimals: int = 0
    options: tuple[str, ...] = ()
    """A word's letters, or the words of a choice."""
    distinct: bool = False
    ordered: bool = False
    largest_size: Expression | None = None
    """With it, the values go on to the end of the line, and `size` is their least number."""
    ranges: tuple[tuple[Expression, Expression], ...] = ()
    """The parts of `low` to `high` that are allowed, if not all."""
    exact: bool = True
    """Whether a real has just so many decimals, and not at most."""
    pattern: str = ""
    """A regular expression that a word must fit."""
    balanced: bool = False
    where: Expression | None = None

    @property
    def is_spaced(self) -> bool:
        """Whether it is the rest of the line."""
        return " " in self.options or " " in self.pattern

    @property
    def names(self) -> frozenset[str]:
        """The names on which its values depend."""
        return self.low.names | self.high.names | (self.where.names if self.where else frozenset())

    @property
    def is_simple(self) -> bool:
        """Whether its values are free within bounds that hold for a whole array."""
        return not (
            self.where or self.ranges or self.pattern or self.balanced or INDEX in self.names
        )

    def written(self, value: int | str) -> str:
        if not self.decimals or isinstance(value, str):
            return str(value)
        whole, part = divmod(abs(value), 10**self.decimals)
        text = f"{'-' * (value < 0)}{whole}.{part:0{self.decimals}}"
        return text if self.exact else text.rstrip("0").rstrip(".")


class Line(NamedTuple):
    items: tuple[Item, ...]


class Repeat(NamedTuple):
    key: int
    place: Place
    size: Expression
    body: tuple["Statement", ...]
    largest_size: Expression | None = None
    """With it, the rounds go on to the end or to `until`, and `size` is their least number."""
    until: tuple[str, ...] = ()
    distinct: bool = False


class OneOf(NamedTuple):
    """In a frame it is a list of one frame, which holds `CHOSEN`."""

    key: int
    place: Place
    lines: tuple[Line, ...]


class Require(NamedTuple):
    """A condition in which `*name` is the list of all that its block has read under that name."""

    place: Place
    condition: Expression


class Edges(NamedTuple):
    """A tree is a simple, connected graph with one edge fewer than vertices."""

    key: int
    place: Place
    vertices: Expression
    size: Expression
    simple: bool
    connected: bool
    items: tuple[Item, ...]
    directed: bool = False
    acyclic: bool = False
    first: int = 1
    """The number of the first vertex in an input."""
    where: Expression | None = None


class Total(NamedTuple):
    """A bound on the sum of `term`, which grows each time the item `key` is read."""

    key: int
    place: Place
    term: Expression
    limit: Expression

    def is_near(self, amount: int, values: Values) -> bool:
        return bool(10 * amount >= 9 * self.limit.value(values))


Statement = Line | Repeat | Edges | OneOf | Require


def statements(body: Iterable[Statement]) -> Iterator[Statement]:
    """Yields these statements and all within them."""
    for statement in body:
        yield statement
        if isinstance(statement, (Repeat, OneOf)):
            yield from statements(
                statement.body if isinstance(statement, Repeat) else statement.lines
            )


def items_in(body: Iterable[Statement]) -> Iterator[Item]:
    for statement in statements(body):
        yield from statement.items if isinstance(statement, (Line, Edges)) else ()


class Format(NamedTuple):
    body: tuple[Statement, ...]
    totals: tuple[Total, ...]
    sizing_names: frozenset[str]
    """The names that decide how long an input is."""
    gathered: frozenset[str]
    """The names whose values some `require` needs as a list."""
    uses_ends: bool
    """Whether any expression names the ends of edges."""

    def items(self) -> Iterator[Item]:
        return items_in(self.body)

    def render(self, frame: Frame) -> bytes:
        return "\n".join([*lines_of(self.body, frame), ""]).encode()


def _words(items: tuple[Item, ...], frame: Frame) -> list[str]:
    words: list[str] = []
    for item in items:
        values = frame[item.key] if item.size else [frame[item.key]]
        words += map(item.written if item.decimals else str, values)
    return words


def _table(
    columns: list[Iterable[str]], items: tuple[Item, ...], frames: list[Frame]
) -> Iterator[str]:
    """Yields many lines of single values, column by column, which is several times as fast."""
    for item in items:
        columns.append(
            map(item.written if item.decimals else str, map(itemgetter(item.key), frames))
        )
    return map(" ".join, zip(*columns))  # noqa: B905


def lines_of(body: tuple[Statement, ...], frame: Frame) -> Iterator[str]:
    for statement in body:
        if isinstance(statement, Line):
            yield " ".join(filter(None, _words(statement.items, frame)))
        elif isinstance(statement, OneOf):
            (inner,) = frame[statement.key]
            yield from lines_of((statement.lines[inner[CHOSEN]],), inner)
        elif isinstance(statement, Repeat):
            line, *others = statement.body
            if isinstance(line, Line) and line.items and not others and _are_single(line.items):
                yield from _table([], line.items, frame[statement.key])
            else:
                for inner in frame[statement.key]:
                    yield from lines_of(statement.body, inner)
            yield from [" ".join(statement.until)] if statement.until else ()
        elif isinstance(statement, Edges):
            frames, shift = frame[statement.key], statement.first - 1
            ends = (f"{edge[U] + shift} {edge[V] + shift}" for edge in frames)
            if _are_single(statement.items):
                yield from _table([ends], statement.items, frames)
            else:
                yield from (" ".join([next(ends), *_words(statement.items, e)]) for e in frames)


def _are_single(items: tuple[Item, ...]) -> bool:
    return not any(item.size or (item.kind == "word" and item.low.least < 1) for item in items)
