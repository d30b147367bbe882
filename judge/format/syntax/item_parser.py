"""Parses the items of one line, such as `n: 1..9, "->", a[n]: 1..n distinct`."""

from collections.abc import Iterator

from judge.format.syntax import operators
from judge.format.syntax.domains import check_satisfiable, read_domain
from judge.format.syntax.expression import LONGEST_LIST, Expression
from judge.format.syntax.names import Names, index_name, one_value_of, whole_value_of
from judge.format.syntax.narrowing import Narrowing
from judge.format.syntax.position import FormatPosition
from judge.format.syntax.scanner import NAME, NOT_AN_ITEM, Scanner
from judge.format.syntax.tree import Item, ItemKind

_ONE = operators.number(1)


class ItemParser:
    """Reads the items of a format, numbers them with `keys`, and applies a subtask's condition."""

    def __init__(self, format_text: str, keys: Iterator[int], narrowing: Narrowing) -> None:
        self._format_text = format_text
        self._keys = keys
        self._narrowing = narrowing
        self.summable: dict[str, Item] = {}
        """The items read so far that a `sum` line can name."""

    def read_items(self, scanner: Scanner, names: Names) -> tuple[Item, ...]:
        """Reads items with commas between them, and adds their names to `names`."""
        items: list[Item] = []
        while True:
            place = scanner.next_place()
            if items and (items[-1].largest_size or items[-1].is_spaced):
                name = items[-1].name
                raise place.error(f"nothing can follow '{name}', which takes the rest of the line")
            literal = scanner.quoted()
            if literal is None:
                items.append(self._read_item(scanner, names))
            else:
                items += [self._fixed_word(word, place) for word in literal.split()]
            if not scanner.take(","):
                return tuple(items)

    def _fixed_word(self, word: str, place: FormatPosition) -> Item:
        key = next(self._keys)
        return Item(key, "", place, ItemKind.CHOICE, f'"{word}"', _ONE, _ONE, options=(word,))

    def _read_item(self, scanner: Scanner, names: Names) -> Item:
        place = scanner.next_place()
        name = scanner.expect(NAME, "a name", "Write an item such as 'n: 1..100'.")[0]
        if name in names:
            raise place.error(f"'{name}' is already a name", "Give each value a name of its own.")
        item = Item(next(self._keys), name, place, ItemKind.NUMBER, "", _ONE, _ONE)

        # Within the item, `index` counts its own values, and its name means one of them.
        inner_names = dict(names)
        scanner.names = inner_names
        if scanner.take(r"\["):
            size, largest_size = read_count_or_range(scanner)
            scanner.expect(r"\]", "']'")
            item = item._replace(size=size, largest_size=largest_size)
            inner_names |= index_name(self._format_text, largest_size or size)
        scanner.expect(":", "':'", f"Write '{name}: 1..100'; for a grid, put a row under 'repeat'.")
        domain_start = scanner.next_place()
        item = read_domain(scanner, item)
        item = item._replace(text=scanner.text_since(domain_start))
        inner_names[name] = one_value_of(item)
        item = _read_flags_and_condition(scanner, item)
        item = self._narrowing.narrow(item, inner_names)
        check_satisfiable(item, domain_start)

        scanner.names = names
        names[name] = whole_value_of(item)
        self._remember_for_sums(item)
        return item

    def _remember_for_sums(self, item: Item) -> None:
        """Of several items of one name, `sum` means the latest, but a single value by choice."""
        if item.decimals or item.kind is ItemKind.CHOICE:
            return
        earlier = self.summable.get(item.name)
        if earlier and item.size and not earlier.size:
            return
        self.summable[item.name] = item


def _read_flags_and_condition(scanner: Scanner, item: Item) -> Item:
    """Reads what may follow a domain: `distinct` and `sorted`, before or after a `where`."""
    flags = read_flags(scanner, "distinct|sorted")
    if scanner.take(r"where\b"):
        item = item._replace(where=scanner.condition())
        flags |= read_flags(scanner, "distinct|sorted")
    if "sorted" in flags and not item.size:
        raise item.place.error("only several values can be sorted", f"Write '{item.name}[n]: ...'.")
    return item._replace(distinct=item.distinct or "distinct" in flags, ordered="sorted" in flags)


def read_flags(scanner: Scanner, regex: str) -> set[str]:
    """Reads any number of keywords that match `regex`, with or without commas before them."""
    flags = set()
    while match := scanner.take(rf",?\s*({regex})\b{NOT_AN_ITEM}"):
        flags.add(" ".join(match[1].split()))
    return flags


def read_count(scanner: Scanner) -> Expression:
    place = scanner.next_place()
    count = scanner.expression()
    if count.most < 0:
        raise place.error(f"{count.text} is negative")
    if count.least > LONGEST_LIST:
        raise place.error(f"{count.text} is absurdly large")
    return count


def read_count_or_range(scanner: Scanner) -> tuple[Expression, Expression | None]:
    """Reads `n` and returns it with None, or reads `1..9` and returns both ends."""
    place = scanner.next_place()
    least = read_count(scanner)
    if not scanner.take(r"\.\."):
        return least, None
    most = scanner.expression()
    if least.least > most.most:
        raise place.error("no count fits", "Put the lower bound first.")
    return least, most
