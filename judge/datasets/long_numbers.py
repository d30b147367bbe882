"""Keeps huge numbers from the streaming JSON parser.

Python takes quadratic time to read an integer, and ignores Ctrl-C meanwhile. Its own limit on the
digits cannot be left to refuse one, because ijson's C parser crashes when that limit is met.
"""

from typing import BinaryIO

MOST_DIGITS = 200_000
_DIGITS = b"0123456789"


class NumberGuard:
    """A JSON file whose `read` raises ValueError before it returns too long a number."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._is_in_string = False
        self._open_escape = b""
        """A backslash that ended the last chunk, and so escapes the next byte."""
        self._trailing_digits = 0

    def read(self, size: int) -> bytes:
        # With this size, a number that is too long always begins in an earlier chunk.
        chunk = self._file.read(min(size, MOST_DIGITS))
        leading_digits = len(chunk) - len(chunk.lstrip(_DIGITS))
        if not self._is_in_string and self._trailing_digits + leading_digits > MOST_DIGITS:
            raise ValueError(f"a number has more than {MOST_DIGITS:,} digits")
        if leading_digits == len(chunk):
            self._trailing_digits += leading_digits
        else:
            self._trailing_digits = len(chunk) - len(chunk.rstrip(_DIGITS))
        self._follow_strings(chunk)
        return chunk

    def _follow_strings(self, chunk: bytes) -> None:
        """Works out whether the chunk ends inside a string, where digits are harmless."""
        unescaped = (self._open_escape + chunk).replace(b"\\\\", b"").replace(b'\\"', b"")
        self._open_escape = b"\\" if unescaped.endswith(b"\\") else b""
        if unescaped.count(b'"') % 2 == 1:
            self._is_in_string = not self._is_in_string
