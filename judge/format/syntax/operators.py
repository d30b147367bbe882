"""Builds expression nodes: checks the types of the operands, and works out the range of the result.

Ranges are found by interval arithmetic. If `n` is 1..10, then `2*n - 1` is 1..19. They let the
parser refuse a bound that nothing can meet, and one such as `2^n` that may be too large to compute.
"""

from collections.abc import Collection

from judge.format.syntax.expression import (
    COMPARISONS,
    LARGEST_BITS,
    LONGEST_LIST,
    OPERATIONS,
    Constant,
    Expression,
    Function,
    Name,
    Operation,
    UndefinedError,
    ValueType,
)

LIST_TYPE_OF = {
    ValueType.INTEGER: ValueType.INTEGERS,
    ValueType.REAL: ValueType.REALS,
    ValueType.WORD: ValueType.WORDS,
    ValueType.CHOICE: ValueType.CHOICES,
}
_ELEMENT_TYPE_OF = {
    **{list_type: element_type for element_type, list_type in LIST_TYPE_OF.items()},
    ValueType.WORD: ValueType.CHOICE,
}
NUMBER_TYPES = (ValueType.INTEGER, ValueType.REAL)
_TEXT_TYPES = (ValueType.WORD, ValueType.CHOICE)
_SEQUENCE_TYPES = tuple(_ELEMENT_TYPE_OF)


def number(value: int, text: str = "") -> Expression:
    """Returns an integer constant. Raises UndefinedError if it is huge."""
    if value.bit_length() > LARGEST_BITS:
        raise UndefinedError("is absurdly large")
    return Constant(text or str(value), value, value, frozenset(), ValueType.INTEGER, value)


def reference(
    text: str, stored_as: str, least: int, most: int, value_type: ValueType, decimals: int = 0
) -> Expression:
    """Returns the node for a name that is written as `text` and looked up as `stored_as`."""
    return Name(text, least, most, frozenset([stored_as]), value_type, stored_as, decimals)


def combine(symbol: str, left: Expression, right: Expression) -> Expression:
    """Returns an operation on two nodes. Raises UndefinedError if it is mistyped or may be huge."""
    if symbol in ("and", "or"):
        _require_type([ValueType.TRUTH], left, right)
        return _operation(symbol, left, right, ValueType.TRUTH, (0, 1))
    if symbol in COMPARISONS:
        _require_type(_types_comparable_with(left), left, right)
        return _operation(symbol, left, right, ValueType.TRUTH, (0, 1))
    if symbol == "[]":
        _require_type(_SEQUENCE_TYPES, left)
        _require_type([ValueType.INTEGER], right)
        return _operation(symbol, left, right, _ELEMENT_TYPE_OF[left.type], (left.least, left.most))
    if symbol == "count":
        _require_type(_SEQUENCE_TYPES, left)
        _require_type(_types_comparable_with(left), right)
        if left.type is ValueType.WORDS:
            symbol = "count letters"
        return _operation(symbol, left, right, ValueType.INTEGER, (0, LONGEST_LIST))
    return _arithmetic(symbol, left, right)


def combine_all(symbol: str, operands: list[Expression]) -> Expression:
    """Joins any number of nodes with `min`, `max` or `and`, as a tree that stays shallow."""
    if len(operands) == 1:
        return operands[0]
    middle = len(operands) // 2
    left, right = combine_all(symbol, operands[:middle]), combine_all(symbol, operands[middle:])
    return combine(symbol, left, right)


def apply(symbol: str, argument: Expression) -> Expression:
    """Returns a function of one argument. Raises UndefinedError if it is mistyped."""
    least, most = argument.least, argument.most
    result_type = argument.type
    if symbol == "not":
        _require_type([ValueType.TRUTH], argument)
    elif symbol == "abs":
        _require_type(NUMBER_TYPES, argument)
        least, most = max(0, least, -most), max(most, -least)
    elif symbol == "len":
        _require_type([*_SEQUENCE_TYPES, ValueType.CHOICE], argument)
        if argument.type is not ValueType.WORD:
            least, most = 0, LONGEST_LIST
        result_type = ValueType.INTEGER
    elif symbol == "sum":
        _require_type([ValueType.INTEGERS, ValueType.REALS, ValueType.WORDS], argument)
        if argument.type is ValueType.WORDS:
            symbol = "sum lengths"
        least, most = min(0, least * LONGEST_LIST), max(0, most * LONGEST_LIST)
        result_type = ValueType.REAL if argument.type is ValueType.REALS else ValueType.INTEGER
    else:  # min or max
        _require_type([ValueType.INTEGERS, ValueType.REALS], argument)
        result_type = _ELEMENT_TYPE_OF[argument.type]
    return Function("", least, most, argument.names, result_type, symbol, argument)


def _operation(
    symbol: str, left: Expression, right: Expression, result_type: ValueType, span: tuple[int, int]
) -> Expression:
    least, most = span
    return Operation("", least, most, left.names | right.names, result_type, symbol, left, right)


def _arithmetic(symbol: str, left: Expression, right: Expression) -> Expression:
    """Returns an arithmetic operation or, if both operands are integer constants, its result."""
    _require_type(NUMBER_TYPES, left, right)
    if symbol == "^":
        _require_type([ValueType.INTEGER], right)
    if ValueType.REAL in (left.type, right.type):
        result_type = ValueType.REAL
    elif left.names or right.names:
        result_type = ValueType.INTEGER
    else:
        return number(OPERATIONS[symbol](left.least, right.least))
    return _operation(symbol, left, right, result_type, _range_of_result(symbol, left, right))


def _range_of_result(symbol: str, left: Expression, right: Expression) -> tuple[int, int]:
    if symbol == "%":
        return min(0, right.least + 1), max(0, right.most - 1)
    right_values = _critical_values(right)
    # If the operation is defined for none of them, all are kept, so that computing it says why.
    right_values = {y for y in right_values if _is_defined(symbol, y)} or right_values
    operation = OPERATIONS[symbol]
    results = [number(operation(x, y)).least for x in _critical_values(left) for y in right_values]
    return min(results, default=0), max(results, default=0)


def _critical_values(operand: Expression) -> set[int]:
    """Returns the values of an operand at which a result can be least or greatest.

    These are its ends and the values around zero. `most - 1` is there for a power of a negative
    number, whose sign alternates.
    """
    candidates = (operand.least, operand.most - 1, operand.most, -1, 0, 1)
    return {value for value in candidates if operand.least <= value <= operand.most}


def _is_defined(symbol: str, right_value: int) -> bool:
    if symbol == "/":
        return right_value != 0
    if symbol == "^":
        return right_value >= 0
    return True


def _types_comparable_with(node: Expression) -> tuple[ValueType, ...]:
    """Returns the types to which the node, or an element of it, can be compared."""
    if _ELEMENT_TYPE_OF.get(node.type, node.type) in _TEXT_TYPES:
        return _TEXT_TYPES
    return NUMBER_TYPES


def _require_type(allowed: Collection[ValueType], *operands: Expression) -> None:
    for operand in operands:
        if operand.type not in allowed:
            subject = operand.text or "its part"
            raise UndefinedError(f"cannot use {subject} there, which is {_describe(operand.type)}")


def _describe(value_type: ValueType) -> str:
    if value_type in LIST_TYPE_OF.values():
        return "a list"
    if value_type is ValueType.INTEGER:
        return "an integer"
    return f"a {value_type.value}"
