"""Finds a place in a long text, and cuts out the lines around it, in one pass and little memory."""

import re
from itertools import islice
from typing import NamedTuple

from judge.checking.canonical import Chunks
from judge.model.results import Snippet
from judge.model.text import shorten

_WINDOW = 4096
_WIDTH = 200
_LEAD = 24  # characters kept before a difference that lies far along its line


class Place(NamedTuple):
    """A place in a text, with what stands just before it and after it."""

    line: int
    before: bytes
    after: bytes
    more: bool

    @property
    def token(self) -> bytes:
        return (self.after.split(None, 1) or [b""])[0]

    @property
    def in_line(self) -> tuple[bytes, bytes]:
        """Returns its line: the part before it, and the rest with the newline."""
        rest, newline, _ = self.after.partition(b"\n")
        return self.before.rpartition(b"\n")[2], rest + newline

    def snippet(self, above: int = 2, below: int = 3, marked: bool = True) -> Snippet:
        *earlier, start = _decode(self.before).split("\n")
        rest, *later = _decode(self.after).removesuffix("\n").split("\n")
        if len(self.before) == _WINDOW:
            earlier = earlier[1:]
        earlier = earlier[len(earlier) - min(above, len(earlier)) :]
        if len(start) > 2 * _LEAD:
            start = "…" + start[-_LEAD:]
        lines = tuple(shorten(line, _WIDTH) for line in (*earlier, start + rest, *later[:below]))
        return Snippet(
            lines if self.before or self.after else (),
            self.line - len(earlier),
            self.more or len(later) > below,
            (len(earlier), len(start)) if marked else None,
        )


def _decode(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


def place_at(chunks: Chunks, offset: int) -> Place:
    # An offset past the end stands for the end.
    line, before, after = 1, b"", b""
    for chunk in chunks:
        passed = chunk[:offset]
        offset -= len(passed)
        line += passed.count(b"\n")
        before = (before + passed[-_WINDOW:])[-_WINDOW:]
        after += chunk[len(passed) : len(passed) + _WINDOW + 1]
        if len(after) > _WINDOW:
            break
    return Place(line, before, after[:_WINDOW], len(after) > _WINDOW)


def opening(chunks: Chunks, lines: int = 14) -> Snippet:
    return place_at(chunks, 0).snippet(0, lines - 1, marked=False)


def offset_of_token(chunks: Chunks, index: int) -> int:
    offset = 0
    inside = False
    for chunk in chunks:
        continued = inside and not chunk[:1].isspace()
        count = len(chunk.split()) - continued
        if index < count:
            found = islice(re.finditer(rb"\S+", chunk), index + continued, None)
            return offset + next(found).start()
        index -= count
        offset += len(chunk)
        inside = not chunk[-1:].isspace()
    return offset


def line_and_column(chunks: Chunks, offset: int) -> tuple[int, int]:
    """Returns the line and the column, both counted from 0."""
    line = column = 0
    for chunk in chunks:
        passed = chunk[:offset]
        offset -= len(passed)
        line += passed.count(b"\n")
        column = len(passed) - passed.rfind(b"\n") - 1 + (0 if b"\n" in passed else column)
        if not offset:
            break
    return line, column


def offset_of_line(chunks: Chunks, line: int) -> int:
    """Lines count from 0."""
    offset = 0
    for chunk in chunks:
        count = chunk.count(b"\n")
        if line <= count:
            return offset + len(chunk) - len(chunk.split(b"\n", line)[-1])
        line -= count
        offset += len(chunk)
    return offset
