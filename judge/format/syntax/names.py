"""Says what the names in an expression stand for, which depends on where the expression stands.

In `repeat t: n: 1..9`, the name `n` is one integer inside the repeat, the amount to add in a `sum`
line, and the list of all its values in a `require` after the repeat.
"""

import re
from collections.abc import Sequence

from judge.format.syntax import operators
from judge.format.syntax.expression import (
    DEGREE,
    EDGE_END,
    EDGE_START,
    GATHERED_PREFIX,
    INDEX,
    LONGEST_LIST,
    Expression,
    ValueType,
)
from judge.format.syntax.tree import Edges, Item, ItemKind, Statement, items_in, statements

Names = dict[str, Expression]
"""What each name that is in scope stands for."""

_REPEAT_HEADER_OR_CONDITION = r"(?m)^\s*repeat\b[^:]*:|\bwhere\b[^,\n]*"


def one_value_of(item: Item) -> Expression:
    """Returns what an item's name means in its own `where`: one value, even of an array."""
    return _reference(item, item.name, _value_type(item))


def whole_value_of(item: Item) -> Expression:
    """Returns what an item's name means after the item: its value, or the list of an array."""
    if item.size:
        return _reference(item, item.name, operators.LIST_TYPE_OF[_value_type(item)])
    return one_value_of(item)


def amount_of(item: Item) -> Expression:
    """Returns what an item adds to a sum: its value or its length, or those of all its values."""
    value = whole_value_of(item)
    if item.size:
        return operators.apply("sum", value)
    if item.kind is ItemKind.WORD:
        return operators.apply("len", value)
    return value


def names_for_require(names: Names, body: Sequence[Statement]) -> Names:
    """Returns the names in scope, and a list for each name that an inner block of `body` reads."""
    lists: Names = {}
    for item in items_in(body):
        list_type = operators.LIST_TYPE_OF[_value_type(item)]
        lists[item.name] = _reference(item, GATHERED_PREFIX + item.name, list_type)
    if any(isinstance(statement, Edges) for statement in statements(body)):
        for text, stored_as in (("u", EDGE_START), ("v", EDGE_END), ("degree", DEGREE)):
            list_name = GATHERED_PREFIX + stored_as
            built_in = operators.reference(text, list_name, 0, LONGEST_LIST, ValueType.INTEGERS)
            lists.setdefault(text, built_in)
    return lists | names


def index_name(format_text: str, count: Expression) -> Names:
    """Returns the built-in name `index` for an array or a repeat of at most `count` elements."""
    return _built_in(format_text, "index", INDEX, least=1, most=max(1, count.most))


def edge_end_names(format_text: str, vertices: Expression) -> Names:
    """Returns the built-in names `u` and `v` for the edges of a graph."""
    start = _built_in(format_text, "u", EDGE_START, least=0, most=vertices.most)
    return start | _built_in(format_text, "v", EDGE_END, least=0, most=vertices.most)


def _built_in(format_text: str, text: str, stored_as: str, least: int, most: int) -> Names:
    """Returns a built-in name, unless an item anywhere in the format is called the same."""
    declarations = re.sub(_REPEAT_HEADER_OR_CONDITION, "", format_text)
    if re.search(rf"(?<![\w.]){text}\s*[:\[]", declarations):
        return {}
    return {text: operators.reference(text, stored_as, least, most, ValueType.INTEGER)}


def _value_type(item: Item) -> ValueType:
    if item.kind is ItemKind.WORD:
        return ValueType.WORD
    if item.kind is ItemKind.CHOICE:
        return ValueType.CHOICE
    return ValueType.REAL if item.decimals else ValueType.INTEGER


def _reference(item: Item, stored_as: str, value_type: ValueType) -> Expression:
    scale = 10**item.decimals
    least = item.low.least // scale
    most = (item.high.most + scale - 1) // scale  # rounded up
    return operators.reference(item.name, stored_as, least, most, value_type, item.decimals)
