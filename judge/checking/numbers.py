"""Compares numbers with a tolerance."""

import math
import operator
import re
from collections.abc import Iterator
from itertools import compress, count

from judge.checking import canonical
from judge.model.checking import Tolerance

# Stricter than float(), which also takes `nan`, `inf` and `1_0`.
_NUMBER = re.compile(rb"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# A label such as `num1:` is passed over, and the dash of `3-4` is no sign.
_IN_TEXT = re.compile(
    rb"[a-zA-Z][0-9]+[:?]|((?:(?<![0-9])-)?(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
)


def numbers_in(chunks: canonical.Chunks) -> Iterator[bytes]:
    for words in canonical.split(canonical.tokens(chunks), b" "):
        yield from filter(None, _IN_TEXT.findall(b" ".join(words)))


def first_far(wanted: list[bytes], given: list[bytes], tolerance: Tolerance) -> int | None:
    """Returns the place of the first two tokens that are neither equal nor close."""
    if wanted == given:
        return None
    differ = list(map(operator.ne, wanted, given))
    sides = [side if all(differ) else [*compress(side, differ)] for side in (wanted, given)]
    if _are_surely_close(sides[0], sides[1], tolerance):
        return None
    places = compress(count(), differ)
    return next((n for n in places if not is_close(wanted[n], given[n], tolerance)), None)


def _are_surely_close(wanted: list[bytes], given: list[bytes], tolerance: Tolerance) -> bool:
    """Checks many numbers at the speed of C. Any doubt is left to `is_close`."""
    texts = b"".join(wanted), b"".join(given)
    has_integers = tolerance.exact_integers and texts[0].count(b".") < len(wanted)
    if has_integers or any(text.translate(None, b"0123456789.+-eE") for text in texts):
        return False
    try:
        values = list(map(float, wanted))
        errors = list(map(operator.sub, values, map(float, given)))
    except ValueError:
        return False
    if not math.isfinite(sum(errors)):
        return False
    # Each bound is a little less than the tolerance, by more than rounding could add.
    absolute = tolerance.absolute * (1 - 1e-9) - 1e-14 * math.hypot(*values) - 1e-300
    if -absolute < min(errors) and max(errors) < absolute:
        return True
    relative = tolerance.relative * (1 - 1e-9) - 1e-14
    pairs = zip(errors, values, strict=True)
    return all(abs(e) < absolute or abs(e) + 1e-300 < abs(value) * relative for e, value in pairs)


def is_close(expected: bytes, actual: bytes, tolerance: Tolerance) -> bool:
    if not (_NUMBER.fullmatch(expected) and _NUMBER.fullmatch(actual)):
        return False
    if tolerance.exact_integers and expected.lstrip(b"+-").isdigit():
        if expected.isdigit() and actual.isdigit():  # `0011` may be a string of bits
            return expected == actual
        tolerance = Tolerance()
    wanted, given = float(expected), float(actual)
    error = abs(wanted - given)
    allowed = max(tolerance.absolute, tolerance.relative * abs(wanted))
    rounding = 1e-15 * (abs(wanted) + abs(given) + allowed) + 1e-300
    if math.isfinite(rounding) and abs(error - allowed) > rounding:
        return error < allowed
    return _is_close_exactly(expected.decode(), actual.decode(), tolerance)


def _is_close_exactly(expected: str, actual: str, tolerance: Tolerance) -> bool:
    # In decimal, so that an error exactly at the tolerance passes whatever binary makes of it.
    import decimal

    digits = len(expected) + len(actual) + 700
    context = decimal.Context(digits, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    try:
        with decimal.localcontext(context):
            wanted, given = decimal.Decimal(expected), decimal.Decimal(actual)
            absolute, relative = (decimal.Decimal(repr(part)) for part in tolerance[:2])
            return abs(wanted - given) <= max(absolute, relative * abs(wanted))
    except decimal.DecimalException:
        return False
