"""Compares numbers within a tolerance.

An error exactly at the tolerance must be accepted, which binary floating point cannot promise:
as doubles, 0.3 - 0.2 is less than 0.1, and 0.4 - 0.3 is more. So doubles decide only where the
error is clearly on one side of the tolerance, and decimal arithmetic decides the rest.
"""

import math
import operator
import re
from collections.abc import Iterator
from itertools import compress

from judge.checking import canonical
from judge.checking.canonical import Chunks
from judge.model.checking import Tolerance

# Stricter than float(), which also takes `nan`, `inf` and `1_0`.
_NUMBER = re.compile(rb"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_NUMBER_BYTES = b"0123456789.+-eE"
_NUMBER_IN_TEXT = rb"""(?x)
    [a-zA-Z][0-9]+[:?]                              # a label such as `num1:`, which is passed over
    | (
        (?:(?<![0-9])-)?                            # a sign, but not the dash of `3-4`
        (?:[0-9]+(?:\.[0-9]+)? | (?<![\w.])\.[0-9]+)
        (?:[eE][+-]?[0-9]+)?
    )"""

_DOUBLE_PRECISION = 1e-15
_TINY = 1e-300  # below this, doubles lose precision
_SPARE_DIGITS = 700  # enough to subtract doubles of any two magnitudes exactly


def numbers_in(chunks: Chunks) -> Iterator[bytes]:
    """Yields the numbers in a text, also where they touch words, as in `sum=3`."""
    for words in canonical.split(canonical.tokens(chunks), b" "):
        for number in re.findall(_NUMBER_IN_TEXT, b" ".join(words)):
            if number:
                yield number


def first_far_token(expected: Chunks, actual: Chunks, tolerance: Tolerance) -> int | None:
    """Returns the index of the first tokens that are neither equal nor close, or that one lacks.

    Both texts are in the form that `canonical.tokens` gives.
    """
    expected_batches = canonical.split(expected, b" ")
    actual_batches = canonical.split(actual, b" ")
    expected_tokens: list[bytes] = []
    actual_tokens: list[bytes] = []
    passed = 0
    while True:
        expected_tokens = expected_tokens or next(expected_batches, [])
        actual_tokens = actual_tokens or next(actual_batches, [])
        size = min(len(expected_tokens), len(actual_tokens))
        if size == 0:
            return passed if expected_tokens or actual_tokens else None
        index = first_far(expected_tokens[:size], actual_tokens[:size], tolerance)
        if index is not None:
            return passed + index
        passed += size
        expected_tokens = expected_tokens[size:]
        actual_tokens = actual_tokens[size:]


def first_far(expected: list[bytes], actual: list[bytes], tolerance: Tolerance) -> int | None:
    """Returns the index at which two equally long lists first have tokens that are not close."""
    if expected == actual:
        return None
    differs = list(map(operator.ne, expected, actual))
    if _are_surely_close([*compress(expected, differs)], [*compress(actual, differs)], tolerance):
        return None
    for index in compress(range(len(expected)), differs):
        if not is_close(expected[index], actual[index], tolerance):
            return index
    return None


def _are_surely_close(expected: list[bytes], actual: list[bytes], tolerance: Tolerance) -> bool:
    """Checks many numbers in bulk. Any doubt gives False, to be left to `is_close`."""
    expected_text = b"".join(expected)
    if tolerance.exact_integers and expected_text.count(b".") < len(expected):
        return False
    if (expected_text + b"".join(actual)).translate(None, _NUMBER_BYTES):
        return False
    try:
        values = list(map(float, expected))
        errors = list(map(operator.sub, values, map(float, actual)))
    except ValueError:
        return False
    if not math.isfinite(sum(errors)):
        return False
    # Each bound is a little less than the tolerance, by more than rounding could add.
    absolute = tolerance.absolute * (1 - 1e-9) - 1e-14 * math.hypot(*values) - _TINY
    if -absolute < min(errors) and max(errors) < absolute:
        return True
    relative = tolerance.relative * (1 - 1e-9) - 1e-14
    return all(
        abs(error) < absolute or abs(error) + _TINY < abs(value) * relative
        for error, value in zip(errors, values, strict=True)
    )


def is_close(expected: bytes, actual: bytes, tolerance: Tolerance) -> bool:
    """Says whether both tokens are numbers, and the second is within the tolerance of the first."""
    if not _NUMBER.fullmatch(expected) or not _NUMBER.fullmatch(actual):
        return False
    if tolerance.exact_integers and expected.lstrip(b"+-").isdigit():
        if expected.isdigit() and actual.isdigit():  # `0011` may be a string of bits
            return expected == actual
        tolerance = Tolerance()
    expected_value, actual_value = float(expected), float(actual)
    error = abs(expected_value - actual_value)
    allowed = max(tolerance.absolute, tolerance.relative * abs(expected_value))
    rounding = _DOUBLE_PRECISION * (abs(expected_value) + abs(actual_value) + allowed) + _TINY
    if math.isfinite(rounding) and abs(error - allowed) > rounding:
        return error < allowed
    return _is_close_in_decimal(expected.decode(), actual.decode(), tolerance)


def _is_close_in_decimal(expected: str, actual: str, tolerance: Tolerance) -> bool:
    import decimal
    from decimal import Decimal

    digits = len(expected) + len(actual) + _SPARE_DIGITS
    context = decimal.Context(digits, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    try:
        with decimal.localcontext(context):
            absolute = Decimal(repr(tolerance.absolute))
            relative = Decimal(repr(tolerance.relative)) * abs(Decimal(expected))
            return abs(Decimal(expected) - Decimal(actual)) <= max(absolute, relative)
    except decimal.DecimalException:  # an exponent that even decimals cannot hold
        return False
