"""A parsed input format, and an input held as values."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from judge.format.expression import Expression
from judge.model.errors import UsageError
from judge.model.problem import Excerpt

Frame = dict[int, Any]
"""One pass through a block. By key: an item's value or list of values, or a list of frames.

A real is held as an integer, scaled by its decimals.
"""

U, V = -1, -2
"""The keys of an edge's ends in its frame."""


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

    def written(self, value: int | str) -> str:
        if not self.decimals or isinstance(value, str):
            return str(value)
        whole, part = divmod(abs(value), 10**self.decimals)
        return f"{'-' * (value < 0)}{whole}.{part:0{self.decimals}}"


class Line(NamedTuple):
    items: tuple[Item, ...]


class Repeat(NamedTuple):
    key: int
    place: Place
    size: Expression
    body: tuple["Statement", ...]


class Edges(NamedTuple):
    """A tree is a simple, connected graph with one edge fewer than vertices."""

    key: int
    place: Place
    vertices: Expression
    size: Expression
    simple: bool
    connected: bool
    items: tuple[Item, ...]


class Total(NamedTuple):
    """A bound on the sum of `term`, which grows each time the item `key` is read."""

    key: int
    place: Place
    term: Expression
    limit: Expression


Statement = Line | Repeat | Edges


class Format(NamedTuple):
    body: tuple[Statement, ...]
    totals: tuple[Total, ...]

    def statements(self) -> Iterator[Statement]:
        waiting = list(reversed(self.body))
        while waiting:
            yield (statement := waiting.pop())
            if isinstance(statement, Repeat):
                waiting += reversed(statement.body)

    def items(self) -> Iterator[Item]:
        for statement in self.statements():
            if not isinstance(statement, Repeat):
                yield from statement.items

    def sizing_names(self) -> frozenset[str]:
        """Returns the names that decide how long an input is."""
        sizes = [each.size for each in self.statements() if not isinstance(each, Line)]
        sizes += (each.vertices for each in self.statements() if isinstance(each, Edges))
        for item in self.items():
            sizes += [item.size] if item.size else []
            sizes += [item.low, item.high] if item.kind == "word" else []
        return frozenset().union(*(size.names for size in sizes))

    def render(self, frame: Frame) -> bytes:
        return "".join(f"{line}\n" for line in _lines(self.body, frame)).encode()


def _words(items: tuple[Item, ...], frame: Frame) -> list[str]:
    words: list[str] = []
    for item in items:
        values = frame[item.key] if item.size else [frame[item.key]]
        words += map(item.written if item.decimals else str, values)
    return words


def _lines(body: tuple[Statement, ...], frame: Frame) -> Iterator[str]:
    for statement in body:
        if isinstance(statement, Line):
            yield " ".join(_words(statement.items, frame)).rstrip()
        elif isinstance(statement, Repeat):
            for inner in frame[statement.key]:
                yield from _lines(statement.body, inner)
        else:
            for edge in frame[statement.key]:
                yield " ".join([str(edge[U]), str(edge[V]), *_words(statement.items, edge)])


class Components:
    """Which vertices are joined."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def root(self, vertex: int) -> int:
        parent = self._parent
        while (above := parent.get(vertex, vertex)) != vertex:
            parent[vertex] = vertex = parent.get(above, above)
        return vertex

    def join(self, u: int, v: int) -> bool:
        """Says whether they were apart."""
        u, v = self.root(u), self.root(v)
        self._parent[u] = v
        return u != v
