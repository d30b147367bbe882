"""Reads numbers that are written plainly: not as `+5`, `007`, `-0` or `1_000`."""

from __future__ import annotations

import re
from typing import Sequence

_NOT_PLAIN = re.compile(rb"[^0-9 -]| 0[0-9]|-0")  # for integers that each follow a space
_INTEGER = rb"-?(?:0|[1-9][0-9]*)"
_MOST_DIGITS = 4200  # Python refuses to convert more than 4,300


def plain_integers(tokens: Sequence[bytes]) -> list[int]:
    """Converts many tokens at once. Returns an empty list unless all are plain integers."""
    if _NOT_PLAIN.search(b" " + b" ".join(tokens)):
        return []
    try:
        return list(map(int, tokens))
    except ValueError:
        return []


def scaled_number(token: bytes, decimals: int, exact: bool) -> int | None:
    """Returns a number times 10^decimals, or None unless it is plain and has the right decimals."""
    if not decimals:
        regex = _INTEGER
    elif exact:
        regex = _INTEGER + rb"\.[0-9]{%d}" % decimals
    else:
        regex = _INTEGER + rb"(?:\.[0-9]{1,%d})?" % decimals
    if len(token) > _MOST_DIGITS or not re.fullmatch(regex, token):
        return None
    whole, _, fraction = token.partition(b".")
    value = int(whole + fraction.ljust(decimals, b"0"))
    if value == 0 and token.startswith(b"-"):
        return None
    return value
