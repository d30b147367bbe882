"""Parses the statements of a format, and refuses a format that plainly no input can satisfy."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from judge.format.syntax import operators
from judge.format.syntax.expression import EDGE_END, EDGE_START, GATHERED_PREFIX, Expression
from judge.format.syntax.item_parser import ItemParser, read_count, read_count_or_range, read_flags
from judge.format.syntax.names import (
    Names,
    amount_of,
    edge_end_names,
    index_name,
    names_for_require,
)
from judge.format.syntax.narrowing import Narrowing
from judge.format.syntax.position import FormatPosition
from judge.format.syntax.rules import most_edges
from judge.format.syntax.scanner import NOT_AN_ITEM, QUOTED, Scanner
from judge.format.syntax.tree import (
    Edges,
    Format,
    Item,
    ItemKind,
    Line,
    OneOf,
    Repeat,
    Require,
    Statement,
    Total,
    items_in,
    statements,
)
from judge.model.problem import Excerpt

_DEEPEST_NESTING = 10
# A comment is a line that starts with `#`, or follows ` # ` outside quotes and classes.
_COMMENT = rf"(?P<kept>{QUOTED}|:\s*\[[^\]]*\])|(?:^\s*#|\s#\s).*"

Block = tuple[Statement, ...]


@lru_cache(maxsize=64)
def parse_format(source: Excerpt, condition: Excerpt | None = None) -> Format:
    """Returns the format, narrowed by any subtask's `condition`. Raises UsageError."""
    narrowing = Narrowing(condition)
    parser = _StatementParser(source, narrowing)
    names: Names = {}
    body = parser.read_block(names, outer_indent=-1, depth=0)
    body += narrowing.remaining(names_for_require(names, body))

    has_edges = any(isinstance(statement, Edges) for statement in statements(body))
    if not (has_edges or any(items_in(body))):
        start = FormatPosition(source, 0, 0)
        raise start.error("it describes no line", "Write one such as 'n: 1..100'.")
    _check_repeats_can_end(body, is_outermost=True)
    for item in _distinct_fields(body):
        fix = f"Write '{item.name}[n]: ...', or put it under a 'repeat'."
        raise item.place.error("only several values can be distinct", fix)

    sizing_names = _names_in(_size_expressions(body))
    used_names = sizing_names | _names_in(_value_expressions(body))
    gathered = frozenset(
        name.removeprefix(GATHERED_PREFIX)
        for name in used_names
        if name.startswith(GATHERED_PREFIX)
    )
    uses_ends = not {EDGE_START, EDGE_END}.isdisjoint(used_names | gathered)
    return Format(body, parser.read_totals(), sizing_names, gathered, uses_ends)


def _check_repeats_can_end(body: Block, is_outermost: bool) -> None:
    """Refuses a repeat that has neither a count nor a closing line, unless it ends the format."""
    reading = [statement for statement in body if not isinstance(statement, Require)]
    for statement in reading:
        if not isinstance(statement, Repeat):
            continue
        ends_format = is_outermost and statement is reading[-1]
        if statement.largest_size and not statement.until and not ends_format:
            problem = "a repeat without a count reads to the end of the input"
            fix = 'Put it last, or end it with a line: repeat 1..100 until "0":'
            raise statement.place.error(problem, fix)
        _check_repeats_can_end(statement.body, is_outermost=False)


def _distinct_fields(body: Block) -> Iterator[Item]:
    """Yields the single values marked `distinct` in a block, but not in its repeats and graphs."""
    lines = [statement for statement in body if isinstance(statement, Line | OneOf)]
    return (item for item in items_in(lines) if item.distinct and not item.size)


def _size_expressions(body: Block) -> Iterator[Expression | None]:
    """Yields the expressions that decide how long an input is."""
    for statement in statements(body):
        if isinstance(statement, Repeat):
            yield from (statement.size, statement.largest_size)
        elif isinstance(statement, Edges):
            yield from (statement.size, statement.vertices)
    for item in items_in(body):
        yield from (item.size, item.largest_size)
        if item.kind is ItemKind.WORD:
            yield from (item.low, item.high)


def _value_expressions(body: Block) -> Iterator[Expression | None]:
    """Yields all bounds and conditions."""
    for statement in statements(body):
        if isinstance(statement, Require):
            yield statement.condition
        elif isinstance(statement, Edges):
            yield statement.where
    for item in items_in(body):
        yield from (item.where, item.low, item.high)


def _names_in(expressions: Iterable[Expression | None]) -> frozenset[str]:
    return frozenset(name for node in expressions if node for name in node.names)


class _SourceLine(NamedTuple):
    """A line of the format that is not blank, without its comment."""

    row: int
    text: str

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


def _source_lines(format_text: str) -> Iterator[_SourceLine]:
    for row, line in enumerate(format_text.split("\n")):
        text = re.sub(_COMMENT, r"\g<kept>", line).rstrip()
        if text:
            yield _SourceLine(row, text)


class _StatementParser:
    """Consumes the lines of a format from the top, by recursive descent on their indentation.

    Each method gets the names in scope, and the depth of nesting of the statement that it reads.
    """

    def __init__(self, source: Excerpt, narrowing: Narrowing) -> None:
        self._source = source
        self._lines = deque(_source_lines(source.text))
        self._keys = count()
        self._items = ItemParser(source.text, self._keys, narrowing)
        self._sum_lines: list[tuple[Scanner, dict[str, Item]]] = []
        """Each `sum` line that is still to be read, with the items that stand before it."""

    def read_block(self, names: Names, outer_indent: int, depth: int) -> Block:
        """Reads the lines that are indented beyond `outer_indent`, and adds to `names`."""
        body: list[Statement] = []
        block_indent = self._lines[0].indent if self._lines else 0
        while self._lines and self._lines[0].indent > outer_indent:
            line = self._lines.popleft()
            place = FormatPosition(self._source, line.row, line.indent)
            if line.indent != block_indent:
                fix = "Indent only under 'repeat' and 'one of'."
                raise place.error("this indentation fits no block", fix)
            scanner = Scanner(line.text, place, names)
            if scanner.take(r"sum\s+(?![:\[])"):
                self._sum_lines.append((scanner, dict(self._items.summable)))
            elif scanner.take(rf"require\b{NOT_AN_ITEM}"):
                scanner.names = names_for_require(names, body)
                body.append(Require(place, scanner.condition()))
                scanner.expect("$", "the end of the line")
            else:
                body.append(self._read_statement(scanner, names, line.indent, depth))
        return tuple(body)

    def read_totals(self) -> tuple[Total, ...]:
        """Reads the `sum` lines. They come last, since one may stand before the items it names."""
        return tuple(
            _read_total(scanner, self._items.summable | earlier_items)
            for scanner, earlier_items in self._sum_lines
        )

    def _read_statement(self, scanner: Scanner, names: Names, indent: int, depth: int) -> Statement:
        place = scanner.next_place()
        if scanner.take(rf"repeat\b{NOT_AN_ITEM}"):
            return self._read_repeat(scanner, place, names, indent, _deeper(depth, place))
        if scanner.take(r"one\s+of\s*:"):
            return self._read_one_of(scanner, place, names, indent, _deeper(depth, place))
        statement: Statement
        if scanner.take(rf"tree\b{NOT_AN_ITEM}"):
            statement = self._complete_edges(scanner, _read_tree(scanner, place), names)
        elif scanner.take(rf"graph\b{NOT_AN_ITEM}"):
            statement = self._complete_edges(scanner, _read_graph(scanner, place), names)
        else:
            statement = Line(self._items.read_items(scanner, names))
        _expect_end_of_items(scanner)
        return statement

    def _read_repeat(
        self, scanner: Scanner, place: FormatPosition, names: Names, indent: int, depth: int
    ) -> Repeat:
        size, largest_size = read_count_or_range(scanner)
        distinct = bool(scanner.take(r"distinct\b"))
        until = _read_until(scanner) if largest_size else ()
        if not distinct:
            distinct = bool(scanner.take(r"distinct\b"))
        scanner.expect(":", "':'", "Write 'repeat COUNT:', and indent the lines below it.")
        inner_names = names | index_name(self._source.text, largest_size or size)
        scanner.names = inner_names
        if scanner.take("$"):
            body = self.read_block(inner_names, indent, depth)
        else:
            body = (self._read_statement(scanner, inner_names, indent, depth),)
        if all(isinstance(statement, Require) for statement in body):
            fix = "Indent the lines below it; after a ';', with a second space."
            raise place.error("nothing to repeat", fix)
        fields = tuple(item.key for item in _distinct_fields(body))
        return Repeat(next(self._keys), place, size, body, largest_size, until, distinct, fields)

    def _read_one_of(
        self, scanner: Scanner, place: FormatPosition, names: Names, indent: int, depth: int
    ) -> OneOf:
        scanner.expect("$", "the end of the line", "Put each kind of line below it, indented.")
        lines = []
        while self._lines and self._lines[0].text.startswith(" " * (indent + 1)):
            row, text = self._lines.popleft()
            start = FormatPosition(self._source, row, 0)
            line_names = dict(names)
            # No line is indented beyond `len(text)`, so this reads no further lines.
            line_scanner = Scanner(text, start, line_names)
            line = self._read_statement(line_scanner, line_names, len(text), depth)
            if not isinstance(line, Line):
                raise start.error("each choice of 'one of' is a single line")
            lines.append(line)
        if not lines:
            raise place.error("nothing to choose from", "Indent each kind of line below it.")
        return OneOf(next(self._keys), place, tuple(lines))

    def _complete_edges(self, scanner: Scanner, edges: Edges, names: Names) -> Edges:
        """Reads what may follow a graph's flags, a `where` and items, and gives it its key."""
        _check_graph_exists(edges)
        edge_names = names | edge_end_names(self._source.text, edges.vertices)
        scanner.names = edge_names
        where = scanner.condition() if scanner.take(r"where\b") else None
        items = self._items.read_items(scanner, edge_names) if scanner.take(",") else ()
        fields = tuple(item.key for item in _distinct_fields((Line(items),)))
        return edges._replace(key=next(self._keys), items=items, where=where, distinct_keys=fields)


def _deeper(depth: int, place: FormatPosition) -> int:
    if depth >= _DEEPEST_NESTING:
        raise place.error("repeats are nested too deeply")
    return depth + 1


def _expect_end_of_items(scanner: Scanner) -> None:
    """Refuses anything that is left on the line, with a hint at the likely mistake."""
    end_of_item = len(scanner.text[: scanner.column].rstrip())
    if re.match(r"\s+[a-zA-Z]", scanner.text[end_of_item:]):
        hint = "Put a comma between items. An item may end in distinct, sorted or where."
    else:
        hint = "Write a number as 100000 or 10^5, a product as 2*n, a word's length as {1..n}."
    scanner.expect("$", "',' or the end of the line", hint)


def _read_until(scanner: Scanner) -> tuple[str, ...]:
    """Reads `until "0 0"` if it comes next, and returns the quoted words."""
    if not scanner.take(r"until\b"):
        return ()
    words = (scanner.quoted() or "").split()
    if not words:
        raise scanner.next_place().error("expected the last line, in quotes", 'Write until "0 0".')
    return tuple(words)


def _read_tree(scanner: Scanner, place: FormatPosition) -> Edges:
    vertices = read_count(scanner)
    size = operators.combine("-", vertices, operators.number(1))._replace(text=f"{vertices.text}-1")
    flags = {"simple", "connected"} | read_flags(scanner, r"from\s+[01]")
    return _edges_with_flags(place, vertices, size, flags)


def _read_graph(scanner: Scanner, place: FormatPosition) -> Edges:
    vertices = read_count(scanner)
    size = read_count(scanner)
    flags = read_flags(scanner, r"simple|connected|directed|acyclic|from\s+[01]")
    return _edges_with_flags(place, vertices, size, flags)


def _edges_with_flags(
    place: FormatPosition, vertices: Expression, size: Expression, flags: set[str]
) -> Edges:
    """Returns a graph whose key, condition and items are still to be filled in."""
    return Edges(
        key=0,
        place=place,
        vertices=vertices,
        size=size,
        simple="simple" in flags,
        connected="connected" in flags,
        items=(),
        directed="directed" in flags,
        acyclic="acyclic" in flags,
        first=0 if "from 0" in flags else 1,
    )


def _check_graph_exists(edges: Edges) -> None:
    vertices, size = edges.vertices, edges.size
    if edges.connected and size.most < max(vertices.least - 1, 0):
        raise edges.place.error(f"{size.text} edges can never connect {vertices.text} vertices")
    if size.least > most_edges(edges, vertices.most):
        kind = "simple" if edges.simple else "acyclic"
        problem = f"no {kind} graph on {vertices.text} vertices has {size.text} edges"
        raise edges.place.error(problem)


def _read_total(scanner: Scanner, items: dict[str, Item]) -> Total:
    """Reads the rest of a `sum` line. The sum grows whenever the last item of its term is read."""
    scanner.names = {name: amount_of(item) for name, item in items.items()}
    place = scanner.next_place()
    term = scanner.expression()
    scanner.expect("<=|≤", "'<='", "Write 'sum n <= 2*10^5'.")
    limit = scanner.expression()
    scanner.expect("$", "the end of the line")
    if not term.names:
        raise place.error("this sums no name", "Write 'sum n <= 2*10^5'.")
    last = max((items[name] for name in term.names), key=lambda item: item.key)
    for name in sorted(limit.names):
        if items[name].key > last.key:
            raise place.error(f"'{name}' is read after '{last.name}'")
    if term.least > limit.most:
        raise place.error(f"{term.text} is always more than {limit.text}")
    return Total(last.key, place, term, limit)
