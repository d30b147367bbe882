"""The tree of a parsed format, and the frames that hold the values of one input.

A format is a block of statements. Every item, and every statement with rounds, has a `key` that is
unique in the format. A frame maps those keys to what one pass through a block has read:

    n: 1..9             2           {0: 2,
    repeat n:           5 6          2: [{1: [5, 6]},
      a[2]: 1..9        7 8              {1: [7, 8]}]}
"""

from __future__ import annotations

from enum import Enum
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Dict, Iterable, Iterator, NamedTuple, Union

from judge.format.syntax.expression import INDEX, Expression, Values

if TYPE_CHECKING:
    from judge.format.syntax.position import FormatPosition

Frame = Dict[int, Any]
"""By key: an item's value or list of values, or a list of frames, one for each round or edge.

A real is stored as an integer, scaled by its decimals: with two decimals, 1.50 is 150.
"""

U, V = -1, -2
"""The keys of an edge's two ends in its frame. Vertices count from 1 there."""
CHOSEN = -3
"""The key, in the frame of a `one of`, of the index of the line that was taken."""


class ItemKind(str, Enum):
    """What sort of values an item has."""

    NUMBER = "number"
    """An integer or a real."""
    PERMUTATION = "permutation"
    WORD = "word"
    """A text that is given by a class of letters or by a regular expression."""
    CHOICE = "choice"
    """One of some fixed words. A quoted literal is a nameless choice of one word."""


TEXT_KINDS = frozenset([ItemKind.WORD, ItemKind.CHOICE])


class Item(NamedTuple):
    """One named value on a line or, if it has a `size`, an array of values."""

    key: int
    name: str
    place: FormatPosition
    kind: ItemKind
    text: str
    """The allowed values as the user wrote them, such as `1..n`."""
    low: Expression
    """The lower bound of a number, or of a word's length."""
    high: Expression
    """The upper bound of a number, or of a word's length."""
    size: Expression | None = None
    decimals: int = 0
    options: tuple[str, ...] = ()
    """The letters of a word, or the words of a choice."""
    distinct: bool = False
    """Whether an array's values differ or, for a single value, those of its repeat or graph."""
    ordered: bool = False
    largest_size: Expression | None = None
    """If set, the array runs to the end of the line, and has `size` to `largest_size` values."""
    ranges: tuple[tuple[Expression, Expression], ...] = ()
    """The allowed ranges, if there are several. `low` and `high` enclose them all."""
    exact: bool = True
    """Whether a real has exactly `decimals` decimals, rather than at most that many."""
    pattern: str = ""
    """A regular expression that a word must match."""
    balanced: bool = False
    """Whether a word must be balanced brackets."""
    where: Expression | None = None
    """A condition that each value must meet."""

    @property
    def is_spaced(self) -> bool:
        """Whether it may contain spaces, and so takes the rest of the line."""
        return " " in self.options or " " in self.pattern

    @property
    def names(self) -> frozenset[str]:
        """The names on which its values depend."""
        names = self.low.names | self.high.names
        if self.where:
            names |= self.where.names
        return names

    @property
    def is_simple(self) -> bool:
        """Whether the only rule for a value is a pair of bounds that is the same at every index."""
        return not (
            self.where or self.ranges or self.pattern or self.balanced or INDEX in self.names
        )

    def written(self, value: int | str) -> str:
        """Returns a stored value as it is written in an input."""
        if not self.decimals or isinstance(value, str):
            return str(value)
        sign = "-" if value < 0 else ""
        whole, fraction = divmod(abs(value), 10**self.decimals)
        text = f"{sign}{whole}.{fraction:0{self.decimals}}"
        return text if self.exact else text.rstrip("0").rstrip(".")


class Line(NamedTuple):
    """One line of input. Without items, it is a blank line."""

    items: tuple[Item, ...]


class Repeat(NamedTuple):
    """A block that is read `size` times. Each pass through it is called a round."""

    key: int
    place: FormatPosition
    size: Expression
    body: tuple[Statement, ...]
    largest_size: Expression | None = None
    """If set, the input gives no count, and there are `size` to `largest_size` rounds."""
    until: tuple[str, ...] = ()
    """The words of the line that ends a repeat without a count. If empty, the input's end does."""
    distinct: bool = False
    distinct_keys: tuple[int, ...] = ()
    """The keys of the single values on its own lines that must differ between rounds."""


class OneOf(NamedTuple):
    """A line that follows any one of `lines`. Its value is a list of one frame, with `CHOSEN`."""

    key: int
    place: FormatPosition
    lines: tuple[Line, ...]


class Require(NamedTuple):
    """A condition on everything that its block has read so far. It reads no line."""

    place: FormatPosition
    condition: Expression


class Edges(NamedTuple):
    """The `size` lines of a graph's edges. A tree is a simple, connected graph of n-1 edges."""

    key: int
    place: FormatPosition
    vertices: Expression
    size: Expression
    simple: bool
    connected: bool
    items: tuple[Item, ...]
    """What follows the two ends on each line, such as a weight."""
    directed: bool = False
    acyclic: bool = False
    first: int = 1
    """The number of the first vertex in an input."""
    where: Expression | None = None
    """A condition on the ends of each edge."""
    distinct_keys: tuple[int, ...] = ()
    """The keys of the single values among `items` that must differ between edges."""

    @property
    def is_forest(self) -> bool:
        return self.acyclic and not self.directed

    @property
    def is_dag(self) -> bool:
        return self.acyclic and self.directed


class Total(NamedTuple):
    """A `sum` line. Each time that the item `key` is read, `term` is added to the sum."""

    key: int
    place: FormatPosition
    term: Expression
    limit: Expression

    def is_near(self, amount: int, values: Values) -> bool:
        """Says whether a sum has come within a tenth of the limit."""
        return bool(10 * amount >= 9 * self.limit.value(values))


Statement = Union[Line, Repeat, Edges, OneOf, Require]


class Format(NamedTuple):
    """A whole parsed format."""

    body: tuple[Statement, ...]
    totals: tuple[Total, ...]
    sizing_names: frozenset[str]
    """The names that decide how long an input is."""
    gathered: frozenset[str]
    """The names whose values some `require` needs as a list."""
    uses_ends: bool
    """Whether any expression uses `u` or `v`, the ends of an edge."""

    def items(self) -> Iterator[Item]:
        return items_in(self.body)

    def render(self, frame: Frame) -> bytes:
        """Returns the input that a frame holds."""
        return "\n".join([*render_lines(self.body, frame), ""]).encode()


def statements(body: Iterable[Statement]) -> Iterator[Statement]:
    """Yields these statements and all that are nested in them."""
    for statement in body:
        yield statement
        if isinstance(statement, Repeat):
            yield from statements(statement.body)
        elif isinstance(statement, OneOf):
            yield from statement.lines


def items_in(body: Iterable[Statement]) -> Iterator[Item]:
    """Yields the items of these statements and of all that are nested in them."""
    for statement in statements(body):
        if isinstance(statement, (Line, Edges)):
            yield from statement.items


def only_line_items(repeat: Repeat) -> tuple[Item, ...]:
    """Returns the items of a repeat whose body is a single line, and otherwise none."""
    line = repeat.body[0]
    if len(repeat.body) == 1 and isinstance(line, Line):
        return line.items
    return ()


def render_lines(body: tuple[Statement, ...], frame: Frame) -> Iterator[str]:
    """Yields the lines of input for one pass through a block."""
    for statement in body:
        if isinstance(statement, Line):
            yield " ".join(_render_words(statement.items, frame))
        elif isinstance(statement, OneOf):
            inner = frame[statement.key][0]
            line = statement.lines[inner[CHOSEN]]
            yield " ".join(_render_words(line.items, inner))
        elif isinstance(statement, Repeat):
            yield from _render_rounds(statement, frame[statement.key])
        elif isinstance(statement, Edges):
            yield from _render_edges(statement, frame[statement.key])


def _render_words(items: tuple[Item, ...], frame: Frame) -> list[str]:
    """Returns the words of a line. An empty word is left out."""
    words: list[str] = []
    for item in items:
        write = item.written if item.decimals else str  # `str` is much faster
        value = frame[item.key]
        if item.size:
            words += map(write, value)
        elif value != "":
            words.append(write(value))
    return words


def _render_rounds(repeat: Repeat, rounds: list[Frame]) -> Iterator[str]:
    items = only_line_items(repeat)
    if items and _are_one_word_each(items):
        yield from map(" ".join, zip(*_render_columns(items, rounds)))
    elif len(repeat.body) == 1 and isinstance(repeat.body[0], OneOf):
        yield from _render_by_kind(repeat.body[0], rounds)
    else:
        for frame in rounds:
            yield from render_lines(repeat.body, frame)
    if repeat.until:
        yield " ".join(repeat.until)


def _render_by_kind(one_of: OneOf, rounds: list[Frame]) -> Iterator[str]:
    """Yields the lines of a repeated `one of`. Each kind is rendered apart, by its columns."""
    frames = [frame[one_of.key][0] for frame in rounds]
    lines_by_kind: list[Iterator[str]] = []
    for kind, line in enumerate(one_of.lines):
        own = [frame for frame in frames if frame[CHOSEN] == kind]
        if line.items and _are_one_word_each(line.items):
            lines_by_kind.append(map(" ".join, zip(*_render_columns(line.items, own))))
        else:
            lines_by_kind.append(iter([" ".join(_render_words(line.items, each)) for each in own]))
    return (next(lines_by_kind[frame[CHOSEN]]) for frame in frames)


def _render_edges(edges: Edges, frames: list[Frame]) -> Iterator[str]:
    shift = edges.first - 1
    ends = (f"{edge[U] + shift} {edge[V] + shift}" for edge in frames)
    if _are_one_word_each(edges.items):
        yield from map(" ".join, zip(ends, *_render_columns(edges.items, frames)))
    else:
        for pair, frame in zip(ends, frames):
            yield " ".join([pair, *_render_words(edges.items, frame)])


def _render_columns(items: tuple[Item, ...], frames: list[Frame]) -> list[Iterator[str]]:
    """Returns each item's words in all the frames. That is several times as fast as by lines."""
    columns: list[Iterator[str]] = []
    for item in items:
        write = item.written if item.decimals else str
        columns.append(map(write, map(itemgetter(item.key), frames)))
    return columns


def _are_one_word_each(items: tuple[Item, ...]) -> bool:
    """Says whether no item is an array, or a word that may be empty."""
    return not any(
        item.size or (item.kind is ItemKind.WORD and item.low.least < 1) for item in items
    )
