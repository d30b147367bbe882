"""The comparisons that data sets prescribe. Each returns what differs, or nothing."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from judge.checking.numbers import is_close
from judge.model.checking import Tolerance
from judge.model.errors import JudgeError
from judge.model.text import shorten

_SHOWN = 60


def _differing(place: str, wanted: bytes, given: bytes) -> str:
    ours, theirs = (shorten(each.strip(), _SHOWN) or "nothing" for each in (wanted, given))
    return f"{place}expected {ours}, got {theirs}"


def _as_json(answer: bytes, output: bytes, tolerance: Tolerance) -> str:
    """Takes the values that are right, one on each line."""
    import json
    from decimal import Decimal

    def same(wanted: Any, given: Any) -> bool:
        if wanted == given or not any(tolerance[:2]):
            return bool(wanted == given)
        if isinstance(wanted, list) and isinstance(given, list):
            return len(wanted) == len(given) and all(map(same, wanted, given))
        if isinstance(wanted, dict) and isinstance(given, dict):
            return wanted.keys() == given.keys() and all(same(wanted[k], given[k]) for k in wanted)
        are_numbers = all(isinstance(each, float | Decimal) for each in (wanted, given))
        return are_numbers and is_close(str(wanted).encode(), str(given).encode(), tolerance)

    def parse(text: bytes) -> Any:
        return json.loads(text, parse_int=Decimal)  # Python refuses very long integers as such

    lines = [line for line in answer.split(b"\n") if line.strip()]
    try:
        right_values = [parse(line) for line in lines]
    except (ValueError, RecursionError):
        right_values = []
    if not right_values:
        lines = [answer]
        try:
            right_values = [parse(answer)]  # one value, laid out over several lines
        except (ValueError, RecursionError):
            raise JudgeError("the answer is not JSON, or is nested too deeply") from None
    try:
        given = parse(output)
        is_right = any(same(each, given) for each in right_values)
    except (ValueError, RecursionError):
        is_right = False
    return "" if is_right else _differing("", lines[0], output)


def _as_decimal_lines(answer: bytes, output: bytes, tolerance: Tolerance) -> str:
    lines = (map(bytes.strip, text.strip().split(b"\n")) for text in (answer, output))
    for number, (wanted, given) in enumerate(zip_longest(*lines, fillvalue=b""), 1):
        pairs = zip_longest(wanted.split(), given.split(), fillvalue=b"")
        if wanted != given and not all(is_close(a, b, tolerance) for a, b in pairs):
            return _differing(f"line {number}: ", wanted, given)
    return ""


def _with_any_yes_or_no(answer: bytes, output: bytes, tolerance: Tolerance) -> str:
    pairs = zip_longest(answer.split(), output.split(), fillvalue=b"")
    for number, (wanted, given) in enumerate(pairs, 1):
        if wanted != given and not (wanted.lower() == given.lower() in (b"yes", b"no")):
            is_near = any(tolerance[:2]) and is_close(wanted, given, tolerance)
            if not is_near:
                return _differing(f"token {number}: ", wanted, given)
    return ""


RULES: dict[str, Callable[[bytes, bytes, Tolerance], str]] = {
    "json": _as_json,
    "decimal-lines": _as_decimal_lines,
    "yes-no": _with_any_yes_or_no,
}
