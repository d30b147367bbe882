"""The expressions in bounds and conditions. They are trees; nothing is `eval`ed."""

import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

Values = Mapping[str, Any]

LARGEST_BITS = 13_000  # a little under the 4,300 digits that Python will print
MOST_VALUES = 10**8
INDEX = "#index"
"""The name under which `index` is held, which no item can have."""


class Constant(NamedTuple):
    """Every kind of node has its `text`, the `names` in it, and a `kind`.

    That is `integer`, `real`, `word`, `choice` or `truth`, or one of the first four and `s` for a
    list. From `least` to `most` lie all its values or, for a word, its lengths.
    """

    text: str
    least: int
    most: int
    names: frozenset[str]
    kind: str
    content: Any
    decimals: int = 0

    def value(self, values: Values) -> Any:
        return Fraction(self.content, 10**self.decimals) if self.decimals else self.content


class Name(NamedTuple):
    text: str
    least: int
    most: int
    names: frozenset[str]
    kind: str
    name: str
    decimals: int = 0

    def value(self, values: Values) -> Any:
        held = values[self.name]
        if not self.decimals:
            return held
        scale = 10**self.decimals
        return [Fraction(x, scale) for x in held] if type(held) is list else Fraction(held, scale)


class Operation(NamedTuple):
    text: str
    least: int
    most: int
    names: frozenset[str]
    kind: str
    symbol: str
    left: "Expression"
    right: "Expression"

    def value(self, values: Values) -> Any:
        left = self.left.value(values)
        if self.symbol in ("and", "or") and left == (self.symbol == "or"):
            return left
        return _OPERATIONS[self.symbol](left, self.right.value(values))


class Function(NamedTuple):
    text: str
    least: int
    most: int
    names: frozenset[str]
    kind: str
    symbol: str
    argument: "Expression"

    def value(self, values: Values) -> Any:
        return _FUNCTIONS[self.symbol](self.argument.value(values))


Expression = Constant | Name | Operation | Function


class UndefinedError(ArithmeticError):
    """An expression has no value, or none of a sensible size. The message follows its text."""


def _divide(left: Any, right: Any) -> Any:
    if not right:
        raise UndefinedError("divides by zero")
    return left // right if type(left) is type(right) is int else left / right


def _power(base: Any, exponent: int) -> Any:
    if exponent < 0:
        raise UndefinedError("has a negative exponent")
    if abs(base) > 1 and (int(abs(base)).bit_length() - 1) * exponent > LARGEST_BITS:
        raise UndefinedError("is absurdly large")
    return base**exponent


def _element(sequence: Any, position: int) -> Any:
    if not 1 <= position <= len(sequence):
        raise UndefinedError(f"asks for value {position} of {len(sequence)}")
    return sequence[position - 1]


def _extreme(choose: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def of(values: Any) -> Any:
        if not values:
            raise UndefinedError("takes the least or the greatest of no values")
        return choose(values)

    return of


COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * (_divide(left, right) // 1),
    "^": _power,
    "min": min,
    "max": max,
    **COMPARISONS,
    "and": lambda _, right: right,
    "or": lambda _, right: right,
    "[]": _element,
    "count": lambda values, wanted: values.count(wanted),
    "count letters": lambda words, wanted: sum(word.count(wanted) for word in words),
}
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "not": operator.not_,
    "abs": abs,
    "len": len,
    "sum": sum,
    "sum lengths": lambda words: sum(map(len, words)),
    "min": _extreme(min),
    "max": _extreme(max),
}


def number(value: int, text: str = "") -> Expression:
    if value.bit_length() > LARGEST_BITS:
        raise UndefinedError("is absurdly large")
    return Constant(text or str(value), value, value, frozenset(), "integer", value)


def name(word: str, least: int, most: int, kind: str = "integer", decimals: int = 0) -> Expression:
    return Name(word, least, most, frozenset([word]), kind, word, decimals)


def nodes(node: Expression) -> Iterator[Expression]:
    """Yields a node and all below it."""
    yield node
    if isinstance(node, Operation):
        yield from (*nodes(node.left), *nodes(node.right))
    elif isinstance(node, Function):
        yield from nodes(node.argument)


def _need(kinds: str, *operands: Expression) -> None:
    for each in operands:
        if each.kind not in kinds.split():
            what = (
                "a list"
                if each.kind.endswith("s")
                else f"a{'n' * (each.kind[0] == 'i')} {each.kind}"
            )
            raise UndefinedError(f"cannot use {each.text or 'its part'} there, which is {what}")


def combine(symbol: str, left: Expression, right: Expression) -> Expression:
    """Returns an operation. Raises UndefinedError if it makes no sense, or may be huge."""
    names = left.names | right.names
    is_text = left.kind.startswith(("word", "choice"))
    least, most, kind = 0, 1, "truth"
    if symbol in ("and", "or"):
        _need("truth", left, right)
    elif symbol in COMPARISONS:
        _need("word choice" if is_text else "integer real", left, right)
    elif symbol == "[]":
        _need("integers reals words choices word", left)
        _need("integer", right)
        least, most, kind = (
            left.least,
            left.most,
            "choice" if left.kind == "word" else left.kind[:-1],
        )
    elif symbol == "count":
        _need("integers reals words choices word", left)
        _need("word choice" if is_text else "integer real", right)
        symbol = "count letters" if left.kind == "words" else symbol
        most, kind = MOST_VALUES, "integer"
    else:
        _need("integer real", left, right)
        _need("integer", *[right] * (symbol == "^"))
        kind = "real" if "real" in (left.kind, right.kind) else "integer"
        if kind == "integer" and not names:
            return number(_OPERATIONS[symbol](left.least, right.least))
        least, most = _extremes(symbol, left, right)
    return Operation("", least, most, names, kind, symbol, left, right)


def _extremes(symbol: str, left: Expression, right: Expression) -> tuple[int, int]:
    if symbol == "%":
        return min(0, right.least + 1), max(0, right.most - 1)
    # Every other operation takes them at the ends of the ranges, or beside them, or around zero.
    lefts, rights = (
        {
            x
            for x in (side.least, side.most - 1, side.most, -1, 0, 1)
            if side.least <= x <= side.most
        }
        for side in (left, right)
    )
    defined = [y for y in rights if (y if symbol == "/" else y >= 0 or symbol != "^")]
    found = [number(_OPERATIONS[symbol](x, y)).least for x in lefts for y in defined or rights]
    return min(found, default=0), max(found, default=0)


def apply(symbol: str, argument: Expression) -> Expression:
    """Returns a function of one argument. Raises UndefinedError if it makes no sense."""
    least, most, kind = argument.least, argument.most, argument.kind
    if symbol == "not":
        _need("truth", argument)
    elif symbol == "abs":
        _need("integer real", argument)
        least, most = max(0, least, -most), max(most, -least)
    elif symbol == "len":
        _need("integers reals words choices word choice", argument)
        least, most = (least, most) if kind == "word" else (0, MOST_VALUES)
        kind = "integer"
    elif symbol == "sum":
        _need("integers reals words", argument)
        symbol = "sum lengths" if kind == "words" else symbol
        least, most = min(0, least * MOST_VALUES), max(0, most * MOST_VALUES)
        kind = "real" if kind == "reals" else "integer"
    else:
        _need("integers reals", argument)
        kind = kind[:-1]
    return Function("", least, most, argument.names, kind, symbol, argument)
