"""Compares the values that a function returned with the right ones, as Python's `==` would.

A tolerance applies to the numbers at any depth. Where a test's arguments are a JSON list, its
answer is taken to be JSON too, which has no tuples and only texts as keys.
"""

import json
from decimal import Decimal
from typing import Any, NamedTuple

from judge.checking.literals import parse_value
from judge.checking.numbers import is_close
from judge.model.checking import Comparison
from judge.model.errors import JudgeError
from judge.model.text import shorten

_NUMBERS = (int, float, Decimal)
_SETS = (set, frozenset)
# A right value cannot be written much longer than the answer, so a longer text need not be parsed.
_MOST_TIMES_LONGER = 30
_SLACK = 1000


class ValueRules(NamedTuple):
    """How one test's values are compared."""

    comparison: Comparison
    is_json: bool

    def accepts(self, answer: str, returned: str) -> bool:
        """Says whether two texts stand for the same value. Raises JudgeError for a bad answer."""
        if answer == returned and not answer.startswith("<"):  # which is no value
            return True
        right = parse_answer(answer)
        if len(returned) > _MOST_TIMES_LONGER * len(answer) + _SLACK:
            return False
        try:
            return self._same(right, parse_value(returned))
        except (ValueError, RecursionError):
            return False

    def _same(self, right: Any, value: Any) -> bool:
        if right == value:
            return True
        if isinstance(right, str) and isinstance(value, str):
            return self.comparison.ignore_case and right.lower() == value.lower()
        if isinstance(right, dict) and isinstance(value, dict):
            return self._same_dicts(right, value)
        if isinstance(right, list | tuple) and isinstance(value, list | tuple):
            is_same_type = type(right) is type(value) or (self.is_json and isinstance(right, list))
            return is_same_type and len(right) == len(value) and all(map(self._same, right, value))
        if isinstance(right, _SETS) and isinstance(value, _SETS):
            return self._same_sets(right - value, value - right)
        if isinstance(right, complex) and isinstance(value, complex):
            return self._same((right.real, right.imag), (value.real, value.imag))
        if isinstance(right, _NUMBERS) and isinstance(value, _NUMBERS):
            return self._are_close(right, value)
        return False

    def _same_dicts(self, right: dict[Any, Any], value: dict[Any, Any]) -> bool:
        if self.is_json and right.keys() != value.keys():
            value = {_as_json_key(key): item for key, item in value.items()}
        return right.keys() == value.keys() and all(self._same(right[k], value[k]) for k in right)

    def _same_sets(self, missing: Any, extra: Any) -> bool:
        """Pairs off, in their order, the members that are not equal."""
        try:
            return self._same(sorted(missing), sorted(extra))
        except TypeError:
            return False

    def _are_close(self, right: Any, value: Any) -> bool:
        if str(right) == str(value):  # as for nan
            return True
        tolerance = self.comparison.tolerance
        return bool(tolerance and is_close(str(right).encode(), str(value).encode(), tolerance))


def _as_json_key(key: object) -> object:
    return json.dumps(key) if key is None or isinstance(key, int | float) else key


def parse_answer(answer: str) -> Any:
    """Returns an answer's value. Raises JudgeError."""
    try:
        return parse_value(answer)
    except ValueError:
        raise JudgeError(
            f"the answer {shorten(answer, 40)} is neither a Python literal nor JSON; "
            "a text needs quotes"
        ) from None


def values_in(answer: str) -> list[str]:
    """Returns the texts of an answer's values: one on each line, or one that spans the lines."""
    lines = [line.strip() for line in answer.split("\n") if line.strip()]
    if len(lines) < 2 or lines[0].endswith(","):
        return [answer.strip()]
    try:
        parse_value(lines[0])
    except ValueError:
        return [answer.strip()]
    return lines
