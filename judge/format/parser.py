"""Parses an input format, and refuses bounds that plainly nothing can satisfy."""

import re
from functools import lru_cache
from itertools import count

from judge.format import expression
from judge.format.expression import Expression
from judge.format.scanner import NAME, Scanner
from judge.format.syntax import Edges, Format, Item, Line, Place, Repeat, Statement, Total
from judge.model.problem import Excerpt

_MOST_VALUES = 10**8
_DEEPEST = 10
_REAL = r"(-?)([0-9]{1,100})\.([0-9]{1,100})"
_NO_WORD = r"[\w)](?:\.{2,3}|…)[-\w(]|^-?[0-9]+(?:\^|\*10\^)[0-9]+$"
_RANGE_AS_CLASS = r"\w *(?:\.{2,3}|…) *-?\w|^-?[0-9]+(?:-[1-9][0-9]+|-10\^[0-9]+|,-?[0-9][0-9^]+)$"
_ONE = expression.number(1)

Names = dict[str, Expression | str]


@lru_cache(maxsize=64)
def parse_format(source: Excerpt) -> Format:
    parser = _Parser(source)
    body = parser.block(-1, {}, depth=0)
    if not body:
        raise Place(source, 0, 0).error("it describes no line", "Write one such as 'n: 1..100'.")
    return Format(body, tuple(map(parser.total, parser.postponed)))


class _Parser:
    def __init__(self, source: Excerpt) -> None:
        self._source = source
        lines = (re.sub(r"(^\s*#|\s#\s).*", "", line).rstrip() for line in source.text.split("\n"))
        self._lines = [(row, line) for row, line in enumerate(lines) if line][::-1]
        self._keys = count()
        self._summable: dict[str, Item] = {}
        self.postponed: list[tuple[Scanner, dict[str, Item]]] = []

    def block(self, outer_indent: int, names: Names, depth: int) -> tuple[Statement, ...]:
        body = []
        own_indent = None
        while self._lines:
            row, line = self._lines[-1]
            indent = len(line) - len(line.lstrip())
            if indent <= outer_indent:
                break
            place = Place(self._source, row, indent)
            if own_indent not in (None, indent):
                raise place.error("this indentation fits no block", "Indent only under 'repeat'.")
            own_indent = indent
            self._lines.pop()
            scanner = Scanner(line, place, names)
            if scanner.take(r"sum\s+(?![:\[])"):
                self.postponed.append((scanner, dict(self._summable)))
            else:
                body.append(self._statement(scanner, indent, names, depth))
        return tuple(body)

    def _statement(self, scanner: Scanner, indent: int, names: Names, depth: int) -> Statement:
        place = scanner.place
        keyword = scanner.take(r"(repeat|tree|graph)\b(?!\s*[:\[])")
        if keyword and keyword[1] == "repeat":
            if depth >= _DEEPEST:
                raise place.error("repeats are nested too deeply")
            size = self._size(scanner)
            scanner.need(":", "':'", "Write 'repeat COUNT:', and indent the lines below it.")
            scanner.names = inner = dict(names)
            if scanner.take("$"):
                body = self.block(indent, inner, depth + 1)
            else:
                body = (self._statement(scanner, indent, inner, depth + 1),)
            if not body:
                raise place.error(
                    "nothing to repeat",
                    "Indent the lines below it; after a ';', with a second space.",
                )
            return Repeat(next(self._keys), place, size, body)
        statement: Statement
        if keyword:
            statement = self._edges(scanner, keyword[1] == "tree", place, dict(names))
        else:
            statement = Line(self._items(scanner, names))
        hint = "Write a number as 100000 or 10^5, a product as 2*n, a word's length as {1..n}."
        scanner.need("$", "',' or the end of the line", hint)
        return statement

    def _size(self, scanner: Scanner) -> Expression:
        place = scanner.place
        size = scanner.expression()
        if size.most < 0 or size.least > _MOST_VALUES:
            raise place.error(f"{size.text} is {'negative' if size.most < 0 else 'absurdly large'}")
        return size

    def _flags(self, scanner: Scanner, words: str) -> set[str]:
        flags = set()
        while flag := scanner.take(rf",?\s*({words})\b(?!\s*[:\[])"):
            flags.add(flag[1])
        return flags

    def _edges(self, scanner: Scanner, is_tree: bool, place: Place, names: Names) -> Edges:
        vertices = self._size(scanner)
        if is_tree:
            size = expression.combine("-", vertices, _ONE)._replace(text=f"{vertices.text}-1")
            flags = {"simple", "connected"}
        else:
            size = self._size(scanner)
            flags = self._flags(scanner, "simple|connected")
        if "connected" in flags and size.most < max(vertices.least - 1, 0):
            raise place.error(f"{size.text} edges can never connect {vertices.text} vertices")
        if "simple" in flags and size.least > vertices.most * (vertices.most - 1) // 2:
            raise place.error(f"no simple graph on {vertices.text} vertices has {size.text} edges")
        scanner.names = names
        items = self._items(scanner, names) if scanner.take(",") else ()
        key = next(self._keys)
        return Edges(key, place, vertices, size, "simple" in flags, "connected" in flags, items)

    def _items(self, scanner: Scanner, names: Names) -> tuple[Item, ...]:
        items = [self._item(scanner, names)]
        while scanner.take(","):
            items.append(self._item(scanner, names))
        return tuple(items)

    def _item(self, scanner: Scanner, names: Names) -> Item:
        place = scanner.place
        name = scanner.need(NAME, "a name", "Write an item such as 'n: 1..100'.")[0]
        if name in names:
            raise place.error(f"'{name}' is already a name", "Give each value a name of its own.")
        size = None
        if scanner.take(r"\["):
            size = self._size(scanner)
            scanner.need(r"\]", "']'")
        scanner.need(":", "':'", f"Write '{name}: 1..100'; for a grid, put a row under 'repeat'.")
        start = scanner.place
        item = _domain(scanner, Item(next(self._keys), name, place, "number", "", _ONE, _ONE, size))
        item = item._replace(text=scanner.text[start.column : scanner.position].strip())
        flags = self._flags(scanner, "distinct|sorted")
        if flags and not size:
            raise place.error(
                f"only several values can be {min(flags)}", f"Write '{name}[n]: ...'."
            )
        item = item._replace(
            distinct=item.distinct or "distinct" in flags, ordered="sorted" in flags
        )
        _check_satisfiable(item, start)
        if size or item.decimals or item.kind != "number":
            names[name] = "is not a single integer"
        else:
            names[name] = expression.name(name, item.low.least, item.high.most)
        if not (size or item.decimals or item.kind == "choice"):
            self._summable[name] = item
        return item

    def total(self, postponed: tuple[Scanner, dict[str, Item]]) -> Total:
        # Read last, since a `sum` line may stand before the repeat that it is about.
        scanner, earlier = postponed
        items = {**self._summable, **earlier}
        scanner.names = {
            name: expression.name(name, item.low.least, item.high.most)
            for name, item in items.items()
        }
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


def _domain(scanner: Scanner, item: Item) -> Item:
    if scanner.take(r"permutation\b(?!\s*\|)"):
        if not item.size:
            raise item.place.error("a permutation needs a size", f"Write '{item.name}[n]: ...'.")
        return item._replace(kind="permutation", high=item.size, distinct=True)
    place = scanner.place
    if scanner.take(r"\["):
        letters = _letters(scanner.need(r"((?:\\.|[^\]\\])+)\]", "characters and ']'")[1], place)
        low = high = _ONE
        if scanner.take(r"\{"):
            low = scanner.expression()
            high = scanner.expression() if scanner.take(r"\.\.") else low
            scanner.need(r"\}", "'}'", "Write a length as {6} or {1..n}.")
        return item._replace(kind="word", options=letters, low=low, high=high)
    if words := scanner.take(r"[^\s,|]+(?:\s*\|\s*[^\s,|]+)+"):
        options = tuple(dict.fromkeys(word.strip() for word in words[0].split("|")))
        if number := next(filter(re.compile(_NO_WORD).search, options), None):
            fix = "Write one range that covers them all, and narrow it with a validator."
            raise place.error(f"{number} is not a word, and '|' stands only between words", fix)
        return item._replace(kind="choice", options=options)
    low, low_decimals = _bound(scanner)
    scanner.need(r"\.\.", "'..'", "Write a range as 1..100.")
    high, high_decimals = _bound(scanner)
    decimals = max(low_decimals, high_decimals)
    low, high = (
        expression.combine("*", end, expression.number(10**shift)) if shift else end
        for end, shift in ((low, decimals - low_decimals), (high, decimals - high_decimals))
    )
    return item._replace(low=low, high=high, decimals=decimals)


def _bound(scanner: Scanner) -> tuple[Expression, int]:
    if real := scanner.take(_REAL):
        return expression.number(int("".join(real.groups())), real[0]), len(real[3])
    return scanner.expression(), 0


def _letters(listing: str, place: Place) -> tuple[str, ...]:
    if listing.startswith("^") or re.search(r"\\[A-Za-z]", listing):
        fix = "List the characters, as in [a-z0-9]; write \\^ for a ^ that comes first."
        raise place.error("a class has no negation and no shorthands", fix)
    if re.search(_RANGE_AS_CLASS, listing):
        fix = "Write a range of numbers as 1..100, without brackets, and of letters as [a-z]."
        raise place.error(f"[{listing}] looks like a range, but would be a list of characters", fix)
    letters: list[str] = []
    for first, last in re.findall(r"\\?(.)(?:-\\?(.))?", listing):
        if last and last < first:
            raise place.error(f"{first}-{last} runs backwards")
        letters += map(chr, range(ord(first), ord(last or first) + 1))
    if not all(letter.isprintable() and not letter.isspace() for letter in letters):
        raise place.error("a word cannot hold spaces or control characters")
    return tuple(dict.fromkeys(letters))


def _check_satisfiable(item: Item, place: Place) -> None:
    if item.kind == "permutation":
        return
    if item.low.least > item.high.most or (item.kind == "word" and item.high.most < 0):
        raise place.error(f"no value fits {item.text}", "Put the lower bound first.")
    if item.kind == "word" and item.low.least > _MOST_VALUES:
        raise place.error("this length is absurdly large")
    room = {"number": item.high.most - item.low.least + 1, "choice": len(item.options)}
    if item.distinct and item.size and item.size.least > room.get(item.kind, _MOST_VALUES):
        raise place.error(f"{item.text} does not hold {item.size.text} distinct values")
