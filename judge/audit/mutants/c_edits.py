"""Lists the mistakes that can be put into one expression of a C or C++ program."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from judge.audit.mutants.c_tree import parent_is, subtree, text_of
from judge.audit.mutants.mutant import Edit, EditKind

_WRONG_OPERATORS: dict[EditKind, dict[str, list[str]]] = {
    EditKind.COMPARISON: {
        "<": ["<="],
        "<=": ["<"],
        ">": [">="],
        ">=": [">", "=="],
        "==": ["!=", "<=", ">="],
        "!=": ["=="],
    },
    EditKind.AND_OR: {"&&": ["||"], "and": ["or"], "||": ["&&"], "or": ["and"]},
    EditKind.OPERATOR: {
        "+": ["-"],
        "-": ["+"],
        "*": ["+"],
        "/": ["*"],
        "&": ["|"],
        "|": ["&"],
        "^": ["|"],
        "+=": ["="],
        "-=": ["="],
        "*=": ["="],
        "|=": ["="],
        "&=": ["="],
        "^=": ["="],
    },
}
_WRONG_FUNCTIONS = {
    "min": "max",
    "max": "min",
    "lower_bound": "upper_bound",
    "upper_bound": "lower_bound",
    "floor": "ceil",
    "ceil": "floor",
    "front": "back",
    "back": "front",
    "abs": "",  # this leaves the argument in its brackets
    "llabs": "",
}
_INTEGER = r"(?P<digits>0|[1-9][0-9]*)(?P<suffix>[uUlL]*)"
_INT_MAX = 2**31 - 1
_SMALL_CONSTANT = 1000
"""A constant below this is moved both up and down by one. A larger one is only moved up."""


def replacing(kind: EditKind, node: Node, text: str) -> Edit:
    return Edit(kind, node.start_byte, node.end_byte, text)


def edits_below(source: bytes, root: Node) -> Iterator[Edit]:
    """Yields the edits of every operator and value in a statement or an expression."""
    for node in subtree(root):
        yield from _in_binary_operation(source, node)
        yield from _in_value(source, node)


def _in_binary_operation(source: bytes, node: Node) -> Iterator[Edit]:
    left = node.child_by_field_name("left")
    operator = node.child_by_field_name("operator")
    right = node.child_by_field_name("right")
    if not (left and operator and right):
        return
    symbol = text_of(source, operator)
    for kind, table in _WRONG_OPERATORS.items():
        for wrong in table.get(symbol, ()):
            yield replacing(kind, operator, wrong)

    left_text, right_text = text_of(source, left), text_of(source, right)
    # The casts say `signed`, because many solutions have `#define int long long`.
    match symbol:
        case "&&" | "and" | "||" | "or":
            yield replacing(EditKind.CONDITION, node, left_text)
            yield replacing(EditKind.CONDITION, node, right_text)
        case "<" | "<=" if parent_is(node, "for_statement"):
            yield replacing(EditKind.BOUND, right, f"{right_text} - 1")
        case "%":
            yield replacing(EditKind.OPERATOR, node, left_text)
        case "*" if "number_literal" not in (left.type, right.type):
            yield replacing(EditKind.OVERFLOW, node, f"(signed)({left_text} * {right_text})")
        case "+=":
            narrowed = f"{left_text} = (signed)({left_text} + ({right_text}))"
            yield replacing(EditKind.OVERFLOW, node, narrowed)


def _in_value(source: bytes, node: Node) -> Iterator[Edit]:
    operands = node.named_children
    match node.type:
        case "true":
            yield replacing(EditKind.CONSTANT, node, "false")
        case "false":
            yield replacing(EditKind.CONSTANT, node, "true")
        case "unary_expression" if operands:
            yield replacing(EditKind.NEGATION, node, text_of(source, operands[-1]))
        case "conditional_expression":
            for branch in operands[1:]:
                yield replacing(EditKind.CONDITION, node, text_of(source, branch))
        case "subscript_expression" if operands[0].type == "subscript_expression":
            row, column = operands[0].named_children[-1], operands[-1]  # each with its brackets
            swapped = text_of(source, column) + text_of(source, row)
            yield Edit(EditKind.INDICES, row.start_byte, column.end_byte, swapped)
        case _ if node.child_count < 2:
            yield from _in_token(source, node)


def _in_token(source: bytes, node: Node) -> Iterator[Edit]:
    text = text_of(source, node)
    integer = re.fullmatch(_INTEGER, text.replace("'", ""))  # C++ allows 1'000'000
    if integer:
        yield from _in_integer(node, integer["digits"], integer["suffix"])
    elif text in _WRONG_FUNCTIONS and source[node.end_byte :].lstrip().startswith(b"("):
        yield replacing(EditKind.CALL, node, _WRONG_FUNCTIONS[text])


def _in_integer(node: Node, digits: str, suffix: str) -> Iterator[Edit]:
    for value in _nearby_values(int(digits)):
        literal = f"{value}{suffix}"
        yield replacing(EditKind.CONSTANT, node, f"({literal})" if value < 0 else literal)
    if suffix:  # 1 in place of 1LL
        yield replacing(EditKind.OVERFLOW, node, digits)


def _nearby_values(value: int) -> list[int]:
    if value > _INT_MAX:  # an "infinity" that is too small
        return [_INT_MAX]
    if value < _SMALL_CONSTANT:
        return [value + 1, value - 1]
    return [value + 1]
