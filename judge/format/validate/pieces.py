"""Splits a long text a block at a time, since a million small strings take over 50 MiB."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

_BLOCK_BYTES = 1 << 16


def lines_of(data: bytes) -> Sequence[bytes]:
    end = len(data) - data.endswith(b"\n")
    if end > _BLOCK_BYTES:
        return _Pieces(data, end, b"\n")
    return data[:end].split(b"\n") if data else []


def tokens_of(line: bytes) -> Sequence[bytes]:
    return _Pieces(line, len(line), None) if len(line) > _BLOCK_BYTES else line.split()


class _Pieces(Sequence):  # type: ignore[type-arg]  # it is exported to Python 3.8
    """Acts like `text[:end].split(separator)`, for indices from 0 up."""

    def __init__(self, text: bytes, end: int, separator: bytes | None) -> None:
        self._text, self._separator = text, separator
        self._spans: list[slice] = []
        self._firsts = [0]
        self._held: list[bytes] = []
        self._first_held = start = 0
        cut = re.compile(separator or rb"\s")
        while start <= end:
            found = cut.search(text, start + _BLOCK_BYTES, end)
            self._spans.append(span := slice(start, found.start() if found else end))
            self._firsts.append(self._firsts[-1] + len(text[span].split(separator)))
            start = span.stop + 1

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not slice:
            self._hold(index)
            return self._held[index - self._first_held]
        start, stop, _ = index.indices(len(self))
        pieces: list[bytes] = []
        while (place := start + len(pieces)) < stop:
            self._hold(place)
            pieces += self._held[place - self._first_held : stop - self._first_held]
        return pieces

    def _hold(self, index: int) -> None:
        """Splits the block that has this piece, unless that is held already. Raises IndexError."""
        if not 0 <= index - self._first_held < len(self._held):
            block = bisect_right(self._firsts, index) - 1
            self._held = self._text[self._spans[block]].split(self._separator)
            self._first_held = self._firsts[block]
