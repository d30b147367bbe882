"""Works a subtask's condition into a format, so that its inputs can be generated and audited."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from judge.format.syntax import expression
from judge.format.syntax.expression import MIRRORED, Expression, Function, Name, Operation
from judge.format.syntax.scanner import QUOTED, Scanner
from judge.format.syntax.tree import Item, Place, Require
from judge.model.errors import UsageError
from judge.model.problem import Excerpt

_MOST_PARTS = 100  # each may make an item's condition one level deeper


class Narrowing:
    """The parts of a condition. Each holds for every value of the last item that it names.

    One that is about all values together, as `sum(n) <= 99` is, becomes a `require` at the end.
    """

    def __init__(self, source: Excerpt | None) -> None:
        self._parts = list(islice(_parts(source), _MOST_PARTS + 1)) if source else []
        if len(self._parts) > _MOST_PARTS:
            _, place = self._parts[-1]
            raise place.error(f"a condition may have at most {_MOST_PARTS} parts")
        self._used: set[Place] = set()

    def of_item(self, item: Item, names: Mapping[str, Expression]) -> Item:
        for text, place in self._parts:
            try:
                condition = _read(text, place, names)
            except UsageError:  # it names what comes later; any mistake shows in `the_rest`
                continue
            if item.name in condition.names:
                self._used.add(place)
                item = _narrowed(item, condition)
        return item

    def the_rest(self, names: Mapping[str, Expression]) -> Iterator[Require]:
        for text, place in self._parts:
            if place not in self._used:
                yield Require(place, _read(text, place, names))


def _read(text: str, place: Place, names: Mapping[str, Expression]) -> Expression:
    scanner = Scanner(text, place, names)
    condition = scanner.condition()
    scanner.need("$", "the end of the condition")
    return condition


def _parts(source: Excerpt) -> Iterator[tuple[str, Place]]:
    """Splits at line ends, commas and `and`. Yields each line up to a part's end, and its start."""
    for row, line in enumerate(source.text.split("\n")):
        start = depth = 0
        joints = "," if re.search(r"\bor\b", line) else r",|\band\b"
        for found in re.finditer(rf"{QUOTED}|[(\[]|[)\]]|(?P<joint>{joints}|$)", line):
            depth += (found[0] in ("(", "[")) - (found[0] in (")", "]"))
            if found["joint"] is not None and not (depth and found[0]):
                if line[start : found.start()].strip():
                    yield line[: found.start()], Place(source, row, start)
                start = found.end()


def _narrowed(item: Item, condition: Expression) -> Item:
    if isinstance(condition, Operation) and condition.symbol == "and":
        return _narrowed(_narrowed(item, condition.left), condition.right)
    if isinstance(condition, Operation) and condition.symbol in MIRRORED.keys() - {"!="}:
        left, right = condition.left, condition.right
        ways = ((condition.symbol, left, right), (MIRRORED[condition.symbol], right, left))
        for symbol, own, bound in ways:
            if _is_measure(own, item) and item.name not in bound.names and bound.kind == "integer":
                return _bounded(item, symbol, bound)
    if item.where:
        both = f"{item.where.text} and {condition.text}"
        condition = expression.combine("and", item.where, condition)._replace(text=both)
    return item._replace(where=condition._replace(text=condition.text or "the subtask's condition"))


def _is_measure(node: Expression, item: Item) -> bool:
    """Says whether the node is what the item's bounds are about: its value, or its length."""
    if item.kind == "word" and isinstance(node, Function) and node.symbol == "len":
        return node.names == {item.name} and not item.pattern
    is_plain = item.kind == "number" and not (item.decimals or item.ranges)
    return is_plain and isinstance(node, Name) and node.name == item.name


def _bounded(item: Item, symbol: str, bound: Expression) -> Item:
    if symbol in ("<", ">"):
        sign = "-" if symbol == "<" else "+"
        text = f"{_shown(bound)}{sign}1" if bound.names else ""
        bound = expression.combine(sign, bound, expression.number(1))._replace(text=text)
    low = item.low if symbol[0] == "<" else _tighter("max", item.low, bound)
    high = item.high if symbol[0] == ">" else _tighter("min", item.high, bound)
    span = f"{_shown(low)}..{_shown(high)}"
    text = f"{item.text}, of length {span}" if item.kind == "word" else span
    return item._replace(low=low, high=high, text=text)


def _tighter(function: str, old: Expression, new: Expression) -> Expression:
    for lesser, greater in ((old, new), (new, old)):
        if lesser.most <= greater.least:
            return lesser if function == "min" else greater
    text = f"{function}({_shown(old)}, {_shown(new)})"
    return expression.combine(function, old, new)._replace(text=text)


def _shown(node: Expression) -> str:
    return node.text or (", ".join(sorted(node.names)) if node.names else str(node.least))
