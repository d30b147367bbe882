"""Accepts a large output quickly, with the C code in tokens.c.

That code can only confirm a match. When it does not, or cannot be built, the comparison in Python
decides, so no verdict depends on it.
"""

import ctypes
import functools
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from judge import native
from judge.checking.canonical import CHUNK, Chunks
from judge.model.checking import Tolerance
from judge.sandbox.backend import cache_folder, withheld

SOURCE = Path(__file__).with_name("tokens.c")


class _Span(ctypes.Structure):
    _fields_ = (("start", ctypes.c_void_p), ("end", ctypes.c_void_p))


class _Rules(ctypes.Structure):
    _fields_ = (
        ("absolute", ctypes.c_double),
        ("relative", ctypes.c_double),
        ("exact_integers", ctypes.c_int),
        ("same_spacing", ctypes.c_int),
    )


class _Window:
    """The part of a text that has been read, but not yet matched."""

    def __init__(self, chunks: Chunks) -> None:
        self.span = _Span()
        # The newline completes the last token.
        self._chunks: Iterator[bytes] = chain(chunks, [b"\n"])
        self._content = b""

    def rest(self) -> bytes:
        size = (self.span.end or 0) - (self.span.start or 0)
        return self._content[len(self._content) - size :]

    def refill(self) -> bool:
        """Reads another chunk unless much is still unmatched, and says whether it did."""
        rest = self.rest()
        chunk = next(self._chunks, None) if len(rest) < CHUNK else None
        if chunk is None:
            return False
        self._content = rest + chunk
        start = ctypes.cast(ctypes.c_char_p(self._content), ctypes.c_void_p).value or 0
        self.span = _Span(start, start + len(self._content))
        return True

    def has_only_whitespace_left(self) -> bool:
        return self.rest().isspace() and next(self._chunks, None) is None


@functools.cache
def library() -> ctypes.CDLL | None:
    """Returns the built C code, or None where it cannot be had."""
    library = None if "compiler" in withheld() else native.load(SOURCE, cache_folder())
    return library.functions if library else None


def surely_match(
    expected: Chunks, actual: Chunks, tolerance: Tolerance, same_spacing: bool
) -> bool:
    """Says whether two texts surely have equal or close tokens. False means only "not sure".

    With `same_spacing`, the whitespace between the tokens must be equal too.
    """
    code = library()
    if code is None:
        return False
    rules = _Rules(tolerance.absolute, tolerance.relative, tolerance.exact_integers, same_spacing)
    left, right = _Window(expected), _Window(actual)
    while any([left.refill(), right.refill()]):  # a list, so that both are refilled
        spans = ctypes.byref(left.span), ctypes.byref(right.span)
        if not code.skip_matching_tokens(*spans, ctypes.byref(rules)):
            return False
    if same_spacing and left.rest() != right.rest():
        return False
    return left.has_only_whitespace_left() and right.has_only_whitespace_left()
