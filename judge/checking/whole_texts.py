"""The comparisons that data sets prescribe, which hold both texts in memory.

Each rule returns a message about the first difference, or "" if the output is right.
"""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from judge.checking.numbers import is_close
from judge.model.checking import Tolerance
from judge.model.errors import JudgeError
from judge.model.text import shorten

_SHOWN = 60


def _message(expected: bytes, actual: bytes) -> str:
    expected_text = shorten(expected.strip(), _SHOWN) or "nothing"
    actual_text = shorten(actual.strip(), _SHOWN) or "nothing"
    return f"expected {expected_text}, got {actual_text}"


def _allows_error(tolerance: Tolerance) -> bool:
    return tolerance.absolute > 0 or tolerance.relative > 0


def _as_json(answer: bytes, output: bytes, tolerance: Tolerance) -> str:
    """Accepts one JSON value that equals the answer, or one of the answer's lines."""
    right_values = _right_values(answer)
    try:
        value = _parse_json(output)
        if any(_same_json(right, value, tolerance) for right in right_values.values()):
            return ""
    except (ValueError, RecursionError):
        pass  # an output that is not JSON is simply wrong
    return _message(next(iter(right_values)), output)


def _right_values(answer: bytes) -> dict[bytes, Any]:
    """Returns the values that an answer allows, by their text: one on each line, or one in all."""
    lines = [line for line in answer.split(b"\n") if line.strip()]
    for texts in (lines or [answer], [answer]):
        try:
            return {text: _parse_json(text) for text in texts}
        except (ValueError, RecursionError):
            continue
    raise JudgeError("the answer is not JSON, or is nested too deeply")


def _parse_json(text: bytes) -> Any:
    import json
    from decimal import Decimal

    return json.loads(text, parse_int=Decimal)  # Python refuses to read very long integers as such


def _same_json(expected: Any, actual: Any, tolerance: Tolerance) -> bool:
    if expected == actual:
        return True
    if not _allows_error(tolerance):
        return False
    if isinstance(expected, dict) and isinstance(actual, dict):
        if expected.keys() != actual.keys():
            return False
        return all(_same_json(expected[key], actual[key], tolerance) for key in expected)
    if isinstance(expected, list) and isinstance(actual, list):
        if len(expected) != len(actual):
            return False
        return all(_same_json(*pair, tolerance) for pair in zip(expected, actual, strict=True))
    if isinstance(expected, str) or isinstance(actual, str):  # "1.0" is no number
        return False
    return is_close(str(expected).encode(), str(actual).encode(), tolerance)


def _as_decimal_lines(answer: bytes, output: bytes, tolerance: Tolerance) -> str:
    """Accepts the same trimmed lines, where a line of numbers may write them differently."""
    pairs = zip_longest(_trimmed_lines(answer), _trimmed_lines(output), fillvalue=b"")
    for number, (expected, actual) in enumerate(pairs, 1):
        if expected != actual and not _are_close_numbers(expected, actual, tolerance):
            return f"line {number}: {_message(expected, actual)}"
    return ""


def _trimmed_lines(text: bytes) -> list[bytes]:
    return [line.strip() for line in text.strip().split(b"\n")]


def _are_close_numbers(expected_line: bytes, actual_line: bytes, tolerance: Tolerance) -> bool:
    pairs = zip_longest(expected_line.split(), actual_line.split(), fillvalue=b"")
    return all(is_close(expected, actual, tolerance) for expected, actual in pairs)


def _with_any_yes_or_no(answer: bytes, output: bytes, tolerance: Tolerance) -> str:
    """Accepts the same tokens, with `yes` and `no` in any letter case."""
    pairs = zip_longest(answer.split(), output.split(), fillvalue=b"")
    for number, (expected, actual) in enumerate(pairs, 1):
        if expected == actual:
            continue
        if expected.lower() in (b"yes", b"no") and expected.lower() == actual.lower():
            continue
        if not (_allows_error(tolerance) and is_close(expected, actual, tolerance)):
            return f"token {number}: {_message(expected, actual)}"
    return ""


RULES: dict[str, Callable[[bytes, bytes, Tolerance], str]] = {
    "json": _as_json,
    "decimal-lines": _as_decimal_lines,
    "yes-no": _with_any_yes_or_no,
}
"""For each mode, the function that takes the answer, the output and the tolerance."""
