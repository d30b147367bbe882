"""Parses an input format, and refuses bounds that plainly nothing can satisfy."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import count

from judge.format.syntax import expression
from judge.format.syntax.domains import check_satisfiable, read_domain
from judge.format.syntax.expression import MOST_VALUES, Expression
from judge.format.syntax.narrowing import Narrowing
from judge.format.syntax.rules import most_edges
from judge.format.syntax.scanner import NAME, QUOTED, Scanner
from judge.format.syntax.tree import (
    Edges,
    Format,
    Item,
    Line,
    OneOf,
    Place,
    Repeat,
    Require,
    Statement,
    Total,
    items_in,
    statements,
)
from judge.model.problem import Excerpt

_DEEPEST = 10
_ONE = expression.number(1)
_NO_ITEM = r"(?!\s*[:\[])"
"""A keyword that is followed by this is an item's name, as it could be before it was a keyword."""
_COMMENT = rf"({QUOTED}|:\s*\[[^\]]*\])|(?:^\s*#|\s#\s).*"

Names = dict[str, Expression]


@lru_cache(maxsize=64)
def parse_format(source: Excerpt, condition: Excerpt | None = None) -> Format:
    """Returns the format, narrowed by any subtask's `condition`. Raises UsageError."""
    narrowing = Narrowing(condition)
    parser, names = _Parser(source, narrowing), Names()
    body = parser.block(-1, names, depth=0)
    body += tuple(narrowing.the_rest(_with_gathered(names, body)))
    if not any(items_in(body)) and not any(isinstance(each, Edges) for each in statements(body)):
        raise Place(source, 0, 0).error("it describes no line", "Write one such as 'n: 1..100'.")
    _check_open_repeats(body, is_last=True)
    sizes: list[Expression | None] = []
    used: list[Expression | None] = []
    for each in statements(body):
        if isinstance(each, Repeat | Edges):
            sizes += (each.size, each.vertices if isinstance(each, Edges) else each.largest_size)
        used.append(each.condition if isinstance(each, Require) else getattr(each, "where", None))
    for item in items_in(body):
        sizes += (
            item.size,
            item.largest_size,
            *((item.low, item.high) if item.kind == "word" else ()),
        )
        used += (item.where, item.low, item.high)
    sizing, named = (
        frozenset(n for e in some if e for n in e.names) for some in (sizes, used + sizes)
    )
    gathered = frozenset(name[1:] for name in named if name.startswith("*"))
    uses_ends = not {"#u", "#v"}.isdisjoint(named | gathered)
    return Format(body, tuple(map(parser.total, parser.postponed)), sizing, gathered, uses_ends)


def _check_open_repeats(body: tuple[Statement, ...], is_last: bool) -> None:
    reading = [each for each in body if not isinstance(each, Require)]
    for each in reading:
        if isinstance(each, Repeat):
            if each.largest_size and not each.until and not (is_last and each is reading[-1]):
                fix = 'Put it last, or end it with a line: repeat 1..100 until "0":'
                raise each.place.error(
                    "a repeat without a count reads to the end of the input", fix
                )
            _check_open_repeats(each.body, is_last=False)


def _name_of(item: Item, many: bool, held_as: str = "") -> Expression:
    kind = item.kind if item.kind in ("word", "choice") else "real" if item.decimals else "integer"
    least, most = item.low.least // 10**item.decimals, -(-item.high.most // 10**item.decimals)
    node = expression.name(held_as or item.name, least, most, kind + "s" * many, item.decimals)
    return node._replace(text=item.name)


def _amount_of(item: Item) -> Expression:
    """Returns what an item adds to a sum: its value or its length, or those of all its values."""
    name = _name_of(item, many=bool(item.size))
    if item.size:
        return expression.apply("sum", name)
    return expression.apply("len", name) if item.kind == "word" else name


def _with_gathered(names: Names, body: Sequence[Statement]) -> Names:
    """Returns the names of a `require`. What was read in an inner block is a list there."""
    inner = {item.name: _name_of(item, True, f"*{item.name}") for item in items_in(body)}
    if any(isinstance(each, Edges) for each in statements(body)):
        for word in {"u", "v", "degree"} - inner.keys():
            listed = expression.name(f"*#{word}", 0, MOST_VALUES, "integers")
            inner[word] = listed._replace(text=word)
    return inner | names


class _Parser:
    def __init__(self, source: Excerpt, narrowing: Narrowing) -> None:
        self._source = source
        self._narrowing = narrowing
        lines = (
            re.sub(_COMMENT, lambda m: m[1] or "", line).rstrip()
            for line in source.text.split("\n")
        )
        self._lines = [(row, line) for row, line in enumerate(lines) if line][::-1]
        self._keys = count()
        self._summable: dict[str, Item] = {}
        self.postponed: list[tuple[Scanner, dict[str, Item]]] = []

    def block(self, outer_indent: int, names: Names, depth: int) -> tuple[Statement, ...]:
        body: list[Statement] = []
        own_indent = None
        while self._lines:
            row, line = self._lines[-1]
            indent = len(line) - len(line.lstrip())
            if indent <= outer_indent:
                break
            place = Place(self._source, row, indent)
            if own_indent not in (None, indent):
                fix = "Indent only under 'repeat' and 'one of'."
                raise place.error("this indentation fits no block", fix)
            own_indent = indent
            self._lines.pop()
            scanner = Scanner(line, place, names)
            if scanner.take(r"sum\s+(?![:\[])"):
                self.postponed.append((scanner, dict(self._summable)))
            elif scanner.take(rf"require\b{_NO_ITEM}"):
                scanner.names = _with_gathered(names, body)
                body.append(Require(place, scanner.condition()))
                scanner.need("$", "the end of the line")
            else:
                body.append(self._statement(scanner, indent, names, depth))
        return tuple(body)

    def _implied(self, word: str, most: int = MOST_VALUES) -> Names:
        """Returns `index`, `u` or `v`, unless the format has an item of that name."""
        items_only = re.sub(r"(?m)^\s*repeat\b[^:]*:|\bwhere\b[^,\n]*", "", self._source.text)
        if re.search(rf"(?<![\w.]){word}\s*[:\[]", items_only):
            return {}
        return {word: expression.name(f"#{word}", word == "index", most)._replace(text=word)}

    def _statement(self, scanner: Scanner, indent: int, names: Names, depth: int) -> Statement:
        place = scanner.place
        keyword = scanner.take(rf"(repeat|tree|graph)\b{_NO_ITEM}|one\s+of\s*:")
        if keyword and keyword[1] not in ("tree", "graph"):
            if depth >= _DEEPEST:
                raise place.error("repeats are nested too deeply")
            read = self._repeat if keyword[1] else self._one_of
            return read(scanner, place, indent, names, depth + 1)
        statement: Statement
        if keyword:
            statement = self._edges(scanner, keyword[1] == "tree", place, dict(names))
        else:
            statement = Line(self._items(scanner, names))
        hint = "Write a number as 100000 or 10^5, a product as 2*n, a word's length as {1..n}."
        if re.match(r"\s+[a-zA-Z]", scanner.text[len(scanner.text[: scanner.position].rstrip()) :]):
            hint = "Put a comma between items. An item may end in distinct, sorted or where."
        scanner.need("$", "',' or the end of the line", hint)
        return statement

    def _repeat(
        self, scanner: Scanner, place: Place, indent: int, names: Names, depth: int
    ) -> Repeat:
        size, largest = self._sizes(scanner)
        distinct = bool(scanner.take(r"distinct\b"))
        until: tuple[str, ...] = ()
        if largest and scanner.take(r"until\b"):
            until = tuple((scanner.quoted() or "").split())
            if not until:
                raise scanner.place.error("expected the last line, in quotes", 'Write until "0 0".')
        distinct = distinct or bool(scanner.take(r"distinct\b"))
        scanner.need(":", "':'", "Write 'repeat COUNT:', and indent the lines below it.")
        scanner.names = inner = names | self._implied("index", max(1, (largest or size).most))
        if scanner.take("$"):
            body = self.block(indent, inner, depth)
        else:
            body = (self._statement(scanner, indent, inner, depth),)
        if all(isinstance(each, Require) for each in body):
            fix = "Indent the lines below it; after a ';', with a second space."
            raise place.error("nothing to repeat", fix)
        return Repeat(next(self._keys), place, size, body, largest, until, distinct)

    def _one_of(
        self, scanner: Scanner, place: Place, indent: int, names: Names, depth: int
    ) -> OneOf:
        scanner.need("$", "the end of the line", "Put each kind of line below it, indented.")
        lines = []
        while self._lines and (text := self._lines[-1][1]).startswith(" " * (indent + 1)):
            own, at = dict(names), Place(self._source, self._lines.pop()[0], 0)
            line = self._statement(Scanner(text, at, own), len(text), own, depth)
            if not isinstance(line, Line):
                raise at.error("each choice of 'one of' is a single line")
            lines.append(line)
        if not lines:
            raise place.error("nothing to choose from", "Indent each kind of line below it.")
        return OneOf(next(self._keys), place, tuple(lines))

    def _size(self, scanner: Scanner) -> Expression:
        place = scanner.place
        size = scanner.expression()
        if size.most < 0 or size.least > MOST_VALUES:
            raise place.error(f"{size.text} is {'negative' if size.most < 0 else 'absurdly large'}")
        return size

    def _sizes(self, scanner: Scanner) -> tuple[Expression, Expression | None]:
        """Reads a count, or the least and the greatest that there may be."""
        place, size = scanner.place, self._size(scanner)
        largest = scanner.expression() if scanner.take(r"\.\.") else None
        if largest and size.least > largest.most:
            raise place.error("no count fits", "Put the lower bound first.")
        return size, largest

    def _flags(self, scanner: Scanner, words: str) -> set[str]:
        flags = set()
        while flag := scanner.take(rf",?\s*({words})\b{_NO_ITEM}"):
            flags.add(" ".join(flag[1].split()))
        return flags

    def _edges(self, scanner: Scanner, is_tree: bool, place: Place, names: Names) -> Edges:
        vertices = self._size(scanner)
        if is_tree:
            size = expression.combine("-", vertices, _ONE)._replace(text=f"{vertices.text}-1")
            flags = {"simple", "connected", *self._flags(scanner, r"from\s+[01]")}
        else:
            size = self._size(scanner)
            flags = self._flags(scanner, r"simple|connected|directed|acyclic|from\s+[01]")
        simple, connected, directed, acyclic = (
            f in flags for f in ("simple", "connected", "directed", "acyclic")
        )
        if connected and size.most < max(vertices.least - 1, 0):
            raise place.error(f"{size.text} edges can never connect {vertices.text} vertices")
        edges = Edges(
            0,
            place,
            vertices,
            size,
            simple,
            connected,
            (),
            directed,
            acyclic,
            int("from 0" not in flags),
        )
        if size.least > most_edges(edges, vertices.most):
            kind = "simple" if simple else "acyclic"
            raise place.error(f"no {kind} graph on {vertices.text} vertices has {size.text} edges")
        scanner.names = names
        names |= self._implied("u", vertices.most) | self._implied("v", vertices.most)
        where = scanner.condition() if scanner.take(r"where\b") else None
        items = self._items(scanner, names) if scanner.take(",") else ()
        return edges._replace(key=next(self._keys), items=items, where=where)

    def _items(self, scanner: Scanner, names: Names) -> tuple[Item, ...]:
        items: list[Item] = []
        while True:
            place = scanner.place
            if items and (items[-1].largest_size or items[-1].is_spaced):
                raise place.error(
                    f"nothing can follow '{items[-1].name}', which takes the rest of the line"
                )
            if (literal := scanner.quoted()) is None:
                items.append(self._item(scanner, names))
            for word in (literal or "").split():
                fixed = Item(next(self._keys), "", place, "choice", f'"{word}"', _ONE, _ONE)
                items.append(fixed._replace(options=(word,)))
            if not scanner.take(","):
                return tuple(items)

    def _item(self, scanner: Scanner, names: Names) -> Item:
        place = scanner.place
        name = scanner.need(NAME, "a name", "Write an item such as 'n: 1..100'.")[0]
        if name in names:
            raise place.error(f"'{name}' is already a name", "Give each value a name of its own.")
        item = Item(next(self._keys), name, place, "number", "", _ONE, _ONE)
        scanner.names = own = dict(names)
        if scanner.take(r"\["):
            size, largest = self._sizes(scanner)
            scanner.need(r"\]", "']'")
            item = item._replace(size=size, largest_size=largest)
            own |= self._implied("index", max(1, (largest or size).most))
        scanner.need(":", "':'", f"Write '{name}: 1..100'; for a grid, put a row under 'repeat'.")
        start = scanner.place
        item = read_domain(scanner, item)
        item = item._replace(text=scanner.text[start.column : scanner.position].strip())
        flags = self._flags(scanner, "distinct|sorted")
        own[name] = _name_of(item, many=False)
        if scanner.take(r"where\b"):
            item = item._replace(where=scanner.condition())
            flags |= self._flags(scanner, "distinct|sorted")
        if flags and not item.size:
            raise place.error(
                f"only several values can be {min(flags)}", f"Write '{name}[n]: ...'."
            )
        item = item._replace(
            distinct=item.distinct or "distinct" in flags, ordered="sorted" in flags
        )
        item = self._narrowing.of_item(item, own)
        check_satisfiable(item, start)
        scanner.names = names
        names[name] = _name_of(item, many=bool(item.size))
        if not (item.decimals or item.kind == "choice"):
            single = self._summable.get(name)
            self._summable[name] = single if single and item.size and not single.size else item
        return item

    def total(self, postponed: tuple[Scanner, dict[str, Item]]) -> Total:
        # Read last, since a `sum` line may stand before the repeat that it is about.
        scanner, earlier = postponed
        items = {**self._summable, **earlier}
        scanner.names = {name: _amount_of(item) for name, item in items.items()}
        place = scanner.place
        term = scanner.expression()
        scanner.need("<=|≤", "'<='", "Write 'sum n <= 2*10^5'.")
        limit = scanner.expression()
        scanner.need("$", "the end of the line")
        if not term.names:
            raise place.error("this sums no name", "Write 'sum n <= 2*10^5'.")
        last = max((items[name] for name in term.names), key=lambda item: item.key)
        for name in (term.names | limit.names) - {last.name}:
            if items[name].key > last.key:
                raise place.error(f"'{name}' is read after '{last.name}'")
        if term.least > limit.most:
            raise place.error(f"{term.text} is always more than {limit.text}")
        return Total(last.key, place, term, limit)
