"""Works a subtask's condition into a format, so that its inputs can be generated and audited.

The condition is split into parts at commas, line ends and `and`. Each part holds for every value of
the last item that it names. With the format `n: 1..1000`:

- `n <= 10` tightens the bounds, to `n: 1..10`;
- `n % 2 == 0` cannot be a bound, and gives `n: 1..1000 where n % 2 == 0`;
- a part that is about all values together, such as `sum(n) <= 99`, becomes a final `require`.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from judge.format.syntax import operators
from judge.format.syntax.expression import (
    MIRRORED,
    Expression,
    Function,
    Name,
    Operation,
    ValueType,
)
from judge.format.syntax.position import FormatPosition
from judge.format.syntax.scanner import QUOTED, Scanner
from judge.format.syntax.tree import Item, ItemKind, Require
from judge.model.errors import UsageError
from judge.model.problem import Excerpt

_BOUNDING_SYMBOLS = ("<", "<=", "==", ">=", ">")


class _ConditionPart(NamedTuple):
    """One part of a condition. `line` is its line, cut off where the part ends."""

    line: str
    start: FormatPosition

    def parse(self, names: Mapping[str, Expression]) -> Expression:
        scanner = Scanner(self.line, self.start, names)
        condition = scanner.condition()
        scanner.expect("$", "the end of the condition")
        return condition


class Narrowing:
    """A subtask's condition, which the parser applies to each item as it reads it."""

    def __init__(self, condition: Excerpt | None) -> None:
        self._parts = list(_split(condition)) if condition else []
        self._applied: set[_ConditionPart] = set()

    def narrow(self, item: Item, names: Mapping[str, Expression]) -> Item:
        """Returns the item with every part applied that names it and nothing later."""
        others = []
        for part in self._parts:
            try:
                condition = part.parse(names)
            except UsageError:  # it names a later item; a real mistake shows in `remaining`
                continue
            if item.name not in condition.names:
                continue
            self._applied.add(part)
            for conjunct in _conjuncts(condition):
                bounded = _with_condition_as_bound(item, conjunct)
                if bounded:
                    item = bounded
                else:
                    others.append(conjunct)
        return _with_where(item, others) if others else item

    def remaining(self, names: Mapping[str, Expression]) -> tuple[Require, ...]:
        """Returns a `require` for each part that was applied to no item."""
        parts = [part for part in self._parts if part not in self._applied]
        return tuple(Require(part.start, part.parse(names)) for part in parts)


def _split(condition: Excerpt) -> Iterator[_ConditionPart]:
    for row, line in enumerate(condition.text.split("\n")):
        start = 0
        for separator_start, separator_end in _separators(line):
            if line[start:separator_start].strip():
                yield _ConditionPart(line[:separator_start], FormatPosition(condition, row, start))
            start = separator_end


def _separators(line: str) -> Iterator[tuple[int, int]]:
    """Yields the span of each comma or `and` outside brackets and quotes, then the line's end."""
    # `and` binds tighter than `or`, so a line with an `or` cannot be split at it.
    separators = [","] if re.search(r"\bor\b", line) else [",", "and"]
    depth = 0
    for token in re.finditer(rf"{QUOTED}|[()\[\],]|\band\b", line):
        if token[0] in ("(", "["):
            depth += 1
        elif token[0] in (")", "]"):
            depth -= 1
        elif token[0] in separators and depth == 0:
            yield token.span()
    yield len(line), len(line)


def _conjuncts(condition: Expression) -> list[Expression]:
    """Splits a condition at each `and`, including the one that `1 < n < 9` implies."""
    if isinstance(condition, Operation) and condition.symbol == "and":
        return _conjuncts(condition.left) + _conjuncts(condition.right)
    return [condition]


def _with_condition_as_bound(item: Item, condition: Expression) -> Item | None:
    """Returns the item with tighter bounds, or None if the condition is not a bound on it."""
    if not isinstance(condition, Operation) or condition.symbol not in _BOUNDING_SYMBOLS:
        return None
    if _is_bound_on(item, condition.left, condition.right):
        return _with_bound(item, condition.symbol, condition.right)
    if _is_bound_on(item, condition.right, condition.left):
        return _with_bound(item, MIRRORED[condition.symbol], condition.left)
    return None


def _with_where(item: Item, conditions: list[Expression]) -> Item:
    """Adds conditions to an item's `where`."""
    if item.where:
        conditions = [item.where, *conditions]
    texts = [condition.text or "the subtask's condition" for condition in conditions]
    where = operators.combine_all("and", conditions)
    return item._replace(where=where._replace(text=" and ".join(dict.fromkeys(texts))))


def _is_bound_on(item: Item, subject: Expression, bound: Expression) -> bool:
    """Says whether comparing `subject` to `bound` limits the item's value, or a word's length."""
    if item.name in bound.names or bound.type is not ValueType.INTEGER:
        return False
    if item.kind is ItemKind.WORD and not item.pattern:
        is_length = isinstance(subject, Function) and subject.symbol == "len"
        return is_length and subject.names == {item.name}
    if item.kind is ItemKind.NUMBER and not (item.decimals or item.ranges):
        return isinstance(subject, Name) and subject.name == item.name
    return False


def _with_bound(item: Item, symbol: str, bound: Expression) -> Item:
    """Tightens the item's bounds so that `item symbol bound` holds."""
    if symbol == "<":
        bound = _shifted_by_one(bound, "-")
    elif symbol == ">":
        bound = _shifted_by_one(bound, "+")
    low, high = item.low, item.high
    if symbol in ("==", ">=", ">"):
        low = _tighter("max", low, bound)
    if symbol in ("==", "<=", "<"):
        high = _tighter("min", high, bound)
    span = f"{_text_of(low)}..{_text_of(high)}"
    text = f"{item.text}, of length {span}" if item.kind is ItemKind.WORD else span
    return item._replace(low=low, high=high, text=text)


def _shifted_by_one(bound: Expression, sign: str) -> Expression:
    text = f"{_text_of(bound)}{sign}1" if bound.names else ""
    return operators.combine(sign, bound, operators.number(1))._replace(text=text)


def _tighter(function: str, old: Expression, new: Expression) -> Expression:
    """Returns the `min` or `max` of two bounds, or just one of them if that one always wins."""
    for lesser, greater in ((old, new), (new, old)):
        if lesser.most <= greater.least:
            return lesser if function == "min" else greater
    text = f"{function}({_text_of(old)}, {_text_of(new)})"
    return operators.combine(function, old, new)._replace(text=text)


def _text_of(node: Expression) -> str:
    """Returns a node's text or, if it has none, the names in it or its value."""
    if node.text:
        return node.text
    return ", ".join(sorted(node.names)) if node.names else str(node.least)
