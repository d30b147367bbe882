"""Compares numbers with a tolerance."""

import math
import re
from collections.abc import Iterator

from judge.checking import canonical
from judge.model.problem import Tolerance

# Stricter than float(), which also takes `nan`, `inf` and `1_0`.
_NUMBER = re.compile(rb"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# A label such as `num1:` is passed over, and the dash of `3-4` is no sign.
_IN_TEXT = re.compile(
    rb"[a-zA-Z][0-9]+[:?]|((?:(?<![0-9])-)?(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
)


def numbers_in(chunks: canonical.Chunks) -> Iterator[bytes]:
    for words in canonical.split(canonical.tokens(chunks), b" "):
        yield from filter(None, _IN_TEXT.findall(b" ".join(words)))


def is_close(expected: bytes, actual: bytes, tolerance: Tolerance) -> bool:
    if not (_NUMBER.fullmatch(expected) and _NUMBER.fullmatch(actual)):
        return False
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
            absolute, relative = (decimal.Decimal(repr(part)) for part in tolerance)
            return abs(wanted - given) <= max(absolute, relative * abs(wanted))
    except decimal.DecimalException:
        return False
