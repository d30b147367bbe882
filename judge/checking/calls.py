"""Judges what the caller of a function wrote, and words a failure in terms of the call.

`languages/programs/caller.py` writes a line with the value of each of a test's calls.
"""

import ast
import json
import re
from itertools import zip_longest

from judge.checking.values import ValueRules, values_in
from judge.model.checking import Comparison
from judge.model.errors import JudgeError
from judge.model.problem import RequiredFunction
from judge.model.text import shorten

PRINTED_MARK = "  # printed"
"""Follows the `None` of a call that printed something."""

_STRING = re.compile(r""" "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' """, re.VERBOSE)
_SHOWN = 80
_LONGEST_CHECKED_INPUT = 20_000


def difference_in_values(
    function: RequiredFunction, calls: str, answer: str, output: str, comparison: Comparison
) -> str:
    """Returns a sentence about the first wrong value, or "". Raises JudgeError for a bad answer."""
    name = function.name
    rules = ValueRules(comparison, is_json=_is_list_of_arguments(name, calls))
    right_values = values_in(answer)
    returned = output.removesuffix("\n").split("\n")
    lines = [line.strip() for line in calls.split("\n") if line.strip()]
    if len(returned) == 1 and (rules.is_json or len(lines) == 1):
        # With only one call, each line of the answer is a value that would be right.
        if any(rules.accepts(right, returned[0]) for right in right_values):
            return ""
        return _wrong_value(call_in_words(name, calls), returned[0], right_values[0])

    for index, (right, value) in enumerate(zip_longest(right_values, returned)):
        if value is None and function.is_strict:  # a data set's answer has a value for each call
            return f"the program ended at call {index + 1}, which did not return"
        if right is None or value is None:
            counts = f"{len(returned)} for the answer's {len(right_values)}"
            raise JudgeError(f"each expression in the input gives a value, which makes {counts}")
        if not rules.accepts(right, value):
            call = f"call {index + 1}"
            if len(lines) == len(returned):
                call = call_in_words(name, lines[index])
            elif len(returned) == 1:
                call = call_in_words(name, calls)
            return _wrong_value(call, value, right)
    return ""


def _is_list_of_arguments(name: str, calls: str) -> bool:
    """Says whether an input is like `[1, "f(x)"]`, and not like `f(1)` or `[f(1), f(2)]`."""
    if not calls.lstrip().startswith("["):
        return False
    return f"{name}(" not in calls or not re.search(rf"\b{name}\(", _STRING.sub("", calls))


def require_calls(function: RequiredFunction, calls: str) -> None:
    """Raises JudgeError for an input that calls nothing, on which no verdict would be fair."""
    if len(calls) > _LONGEST_CHECKED_INPUT or function.asserted or function.is_strict:
        return
    try:
        statements = ast.parse(calls).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        statements = []
    has_value = any(isinstance(statement, ast.Expr) for statement in statements)
    may_call = calls.lstrip().startswith("[") or function.name in calls or function.prelude
    if not (has_value and may_call):
        raise JudgeError(f"the input is not a call, such as {function.name}(1, 'a')")


def call_in_words(name: str, call: str) -> str:
    """Returns a call on one short line. For the arguments `[1, true]`, it is `name(1, True)`."""
    call = call.strip()
    if _is_list_of_arguments(name, call):
        try:
            call = f"{name}({repr(json.loads(call))[1:-1]})"
        except (ValueError, RecursionError):
            call = f"{name}({call[1:-1]})"
    return shorten("; ".join(call.split("\n")), _SHOWN)


def _wrong_value(call: str, returned: str, right: str) -> str:
    returned = shorten(returned.removesuffix(PRINTED_MARK), _SHOWN)
    return f"{call} returned {returned}, expected {shorten(right, _SHOWN)}"
