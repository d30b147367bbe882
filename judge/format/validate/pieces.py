"""Splits an input into lines, and a line into tokens.

A long text is split a block at a time, since a million small strings take over 50 MiB.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import Any, Sequence

_BLOCK_BYTES = 1 << 16


def lines_of(data: bytes) -> Sequence[bytes]:
    """Returns the lines of an input. A final newline starts no further line."""
    end = len(data) - 1 if data.endswith(b"\n") else len(data)
    if end > _BLOCK_BYTES:
        return _LazySplit(data, end, separator=b"\n")
    return data[:end].split(b"\n") if data else []


def tokens_of(line: bytes) -> Sequence[bytes]:
    if len(line) > _BLOCK_BYTES:
        return _LazySplit(line, len(line), separator=None)
    return line.split()


class _LazySplit(Sequence[bytes]):
    """Acts like `text[:end].split(separator)` for indices from 0 up, but keeps only one block."""

    def __init__(self, text: bytes, end: int, separator: bytes | None) -> None:
        self._text = text
        self._separator = separator
        self._blocks: list[slice] = []
        self._first_indices = [0]
        """The index of each block's first piece, and then the number of all pieces."""
        self._loaded: list[bytes] = []
        self._first_loaded = 0

        boundary = re.compile(separator or rb"\s")
        start = 0
        while start <= end:
            match = boundary.search(text, start + _BLOCK_BYTES, end)
            block = slice(start, match.start() if match else end)
            self._blocks.append(block)
            self._first_indices.append(self._first_indices[-1] + len(text[block].split(separator)))
            start = block.stop + 1

    def __len__(self) -> int:
        return self._first_indices[-1]

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not slice:
            self._load_block_with(index)
            return self._loaded[index - self._first_loaded]
        start, stop, _ = index.indices(len(self))
        pieces: list[bytes] = []
        position = start
        while position < stop:
            self._load_block_with(position)
            pieces += self._loaded[position - self._first_loaded : stop - self._first_loaded]
            position = start + len(pieces)
        return pieces

    def _load_block_with(self, index: int) -> None:
        """Splits the block that has this piece, unless it is loaded already. Raises IndexError."""
        if not 0 <= index - self._first_loaded < len(self._loaded):
            block = bisect_right(self._first_indices, index) - 1
            self._loaded = self._text[self._blocks[block]].split(self._separator)
            self._first_loaded = self._first_indices[block]
