"""Integer expressions over numbers and names. They are trees; nothing is `eval`ed."""

import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple

Values = Mapping[str, int]

LARGEST_BITS = 13_000  # a little under the 4,300 digits that Python will print


class Number(NamedTuple):
    """Every kind of node has a `text`, the `names` in it, and a range that holds all its values."""

    text: str
    least: int
    most: int
    names: frozenset[str] = frozenset()

    def value(self, values: Values) -> int:
        return self.least


class Name(NamedTuple):
    text: str
    least: int
    most: int
    names: frozenset[str]
    name: str

    def value(self, values: Values) -> int:
        return values[self.name]


class Operation(NamedTuple):
    text: str
    least: int
    most: int
    names: frozenset[str]
    symbol: str
    left: "Expression"
    right: "Expression"

    def value(self, values: Values) -> int:
        return _OPERATIONS[self.symbol](self.left.value(values), self.right.value(values))


Expression = Number | Name | Operation


class UndefinedError(ArithmeticError):
    """An expression has no value, or none of a sensible size."""


def number(value: int, text: str = "") -> Expression:
    if value.bit_length() > LARGEST_BITS:
        raise UndefinedError("is absurdly large")
    return Number(text or str(value), value, value)


def name(word: str, least: int, most: int) -> Expression:
    return Name(word, least, most, frozenset([word]), word)


def _divide(left: int, right: int) -> int:
    if not right:
        raise UndefinedError("divides by zero")
    return left // right


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise UndefinedError("has a negative exponent")
    if abs(base) > 1 and (abs(base).bit_length() - 1) * exponent > LARGEST_BITS:
        raise UndefinedError("is absurdly large")
    return int(base**exponent)


_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "^": _power,
    "min": min,
    "max": max,
}


def combine(symbol: str, left: Expression, right: Expression) -> Expression:
    """Raises UndefinedError if the result is always undefined, or may be absurdly large."""
    apply = _OPERATIONS[symbol]
    names = left.names | right.names
    if not names:
        return number(apply(left.least, right.least))
    # Every operation takes its extremes at the ends of the ranges, or beside them, or around zero.
    lefts, rights = (
        {
            x
            for x in (side.least, side.most - 1, side.most, -1, 0, 1)
            if side.least <= x <= side.most
        }
        for side in (left, right)
    )
    defined = [y for y in rights if (y if symbol == "/" else y >= 0 or symbol != "^")]
    extremes = [number(apply(x, y)).least for x in lefts for y in defined or rights]
    return Operation("", min(extremes), max(extremes), names, symbol, left, right)
