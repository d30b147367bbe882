"""The expression trees in bounds and conditions, and their evaluation. Nothing is `eval`ed.

Every kind of node starts with the same five fields:

- `text` is how the user wrote it. It is empty for most inner nodes.
- `least` and `most` enclose all the values that it can have or, for a word, all its lengths.
- `names` holds the names that occur in it.
- `type` is the type of its value.
"""

from __future__ import annotations

import operator
from enum import Enum
from fractions import Fraction
from typing import Any, Callable, Iterator, Mapping, NamedTuple, Union

Values = Mapping[str, Any]
"""The current value of each name."""

LARGEST_BITS = 13_000  # a little under the 4,300 digits that Python will print
LONGEST_LIST = 10**8
"""The greatest length that a list is assumed to have."""

# The built-in names `index`, `u`, `v` and `degree` are stored under names that no item can have.
INDEX = "#index"
EDGE_START = "#u"
EDGE_END = "#v"
DEGREE = "#degree"
GATHERED_PREFIX = "*"
"""In a `require`, `*x` is the list of all the values of `x` that its block has read."""


class ValueType(Enum):
    """The type of an expression. A choice is one of some fixed words, or one letter of a word."""

    INTEGER = "integer"
    REAL = "real"
    WORD = "word"
    CHOICE = "choice"
    TRUTH = "truth"
    INTEGERS = "integers"
    REALS = "reals"
    WORDS = "words"
    CHOICES = "choices"


class UndefinedError(ArithmeticError):
    """An expression has no value, or none of a sensible size.

    The message is a predicate, such as "divides by zero", to be put after the expression's text.
    """


class Constant(NamedTuple):
    """A number or a quoted word. The `content` of a real is scaled: 0.25 is 25, with 2 decimals."""

    text: str
    least: int
    most: int
    names: frozenset[str]
    type: ValueType
    content: Any
    decimals: int = 0

    def value(self, values: Values) -> Any:
        if self.decimals:
            return Fraction(self.content, 10**self.decimals)
        return self.content


class Name(NamedTuple):
    """A reference to an item that has been read, or to a built-in name."""

    text: str
    least: int
    most: int
    names: frozenset[str]
    type: ValueType
    name: str
    decimals: int = 0

    def value(self, values: Values) -> Any:
        stored = values[self.name]
        if not self.decimals:
            return stored
        scale = 10**self.decimals
        if isinstance(stored, list):
            return [Fraction(element, scale) for element in stored]
        return Fraction(stored, scale)


class Operation(NamedTuple):
    """An operator, or a function of two arguments. `symbol` is `and`, `or` or in `OPERATIONS`."""

    text: str
    least: int
    most: int
    names: frozenset[str]
    type: ValueType
    symbol: str
    left: Expression
    right: Expression

    def value(self, values: Values) -> Any:
        symbol = self.symbol
        if symbol == "and":
            return self.left.value(values) and self.right.value(values)
        if symbol == "or":
            return self.left.value(values) or self.right.value(values)
        return OPERATIONS[symbol](self.left.value(values), self.right.value(values))


class Function(NamedTuple):
    """A function of one argument. `symbol` is a key of `_FUNCTIONS`."""

    text: str
    least: int
    most: int
    names: frozenset[str]
    type: ValueType
    symbol: str
    argument: Expression

    def value(self, values: Values) -> Any:
        return _FUNCTIONS[self.symbol](self.argument.value(values))


Expression = Union[Constant, Name, Operation, Function]


def nodes(node: Expression) -> Iterator[Expression]:
    """Yields a node and all the nodes below it."""
    yield node
    if isinstance(node, Operation):
        yield from nodes(node.left)
        yield from nodes(node.right)
    elif isinstance(node, Function):
        yield from nodes(node.argument)


def _divide(left: Any, right: Any) -> Any:
    """Divides integers rounding down, and reals exactly."""
    if not right:
        raise UndefinedError("divides by zero")
    if type(left) is int and type(right) is int:
        return left // right
    return left / right


def _remainder(left: Any, right: Any) -> Any:
    if not right:
        raise UndefinedError("divides by zero")
    return left % right


def _power(base: Any, exponent: int) -> Any:
    if exponent < 0:
        raise UndefinedError("has a negative exponent")
    if abs(base) > 1 and (int(abs(base)).bit_length() - 1) * exponent > LARGEST_BITS:
        raise UndefinedError("is absurdly large")
    return base**exponent


def _element(sequence: Any, position: int) -> Any:
    """Returns the element at a position that counts from 1."""
    if not 1 <= position <= len(sequence):
        raise UndefinedError(f"asks for value {position} of {len(sequence)}")
    return sequence[position - 1]


def _not_empty(values: Any) -> Any:
    if not values:
        raise UndefinedError("takes the least or the greatest of no values")
    return values


COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
"""The comparison that says the same once the two sides are swapped."""

OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _remainder,
    "^": _power,
    "min": min,
    "max": max,
    **COMPARISONS,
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
    "min": lambda values: min(_not_empty(values)),
    "max": lambda values: max(_not_empty(values)),
}
