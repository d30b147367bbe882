"""Finds a place in a long text, and cuts out the lines around it, in one pass and little memory."""

import re
from itertools import islice
from typing import NamedTuple

from judge.checking.canonical import Chunks
from judge.model.results import Snippet
from judge.model.text import shorten

_WINDOW_BYTES = 4096
_LINE_WIDTH = 200
_LEAD = 24  # characters kept before a difference that lies far along its line


class Position(NamedTuple):
    """A place in a text, with up to 4 KiB of what stands before it and after it."""

    line: int
    """The number of its line, counted from 1."""
    before: bytes
    after: bytes
    goes_on_past_window: bool
    """Whether the text goes on beyond `after`."""

    @property
    def token(self) -> bytes:
        """Returns the next token, or nothing if there is none within the window."""
        words = self.after.split(None, 1)
        return words[0] if words else b""

    @property
    def start_of_line(self) -> bytes:
        return self.before.rpartition(b"\n")[2]

    @property
    def rest_of_line(self) -> bytes:
        """Returns its line from here on, with the newline if it has one."""
        rest, newline, _ = self.after.partition(b"\n")
        return rest + newline

    def snippet(self, above: int = 2, below: int = 3, marked: bool = True) -> Snippet:
        """Returns its line with so many lines around it. If `marked`, a mark points at it."""
        *earlier, start = _decode(self.before).split("\n")
        rest, *later = _decode(self.after).removesuffix("\n").split("\n")
        if len(self.before) == _WINDOW_BYTES:  # the window may begin in the middle of a line
            earlier = earlier[1:]
        earlier = earlier[max(0, len(earlier) - above) :]
        if len(start) > 2 * _LEAD:
            start = "…" + start[-_LEAD:]
        is_empty = not self.before and not self.after
        lines = [] if is_empty else [*earlier, start + rest, *later[:below]]
        return Snippet(
            lines=tuple(shorten(line, _LINE_WIDTH) for line in lines),
            first_line=self.line - len(earlier),
            more=self.goes_on_past_window or len(later) > below,
            mark=(len(earlier), len(start)) if marked else None,
        )


def _decode(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


def place_at(chunks: Chunks, offset: int) -> Position:
    """Returns the position at an offset in bytes. One past the end stands for the end."""
    line = 1
    before = after = b""
    for chunk in chunks:
        passed = chunk[:offset]
        offset -= len(passed)
        line += passed.count(b"\n")
        before = (before + passed[-_WINDOW_BYTES:])[-_WINDOW_BYTES:]
        after += chunk[len(passed) : len(passed) + _WINDOW_BYTES + 1]
        if len(after) > _WINDOW_BYTES:
            break
    return Position(
        line, before, after[:_WINDOW_BYTES], goes_on_past_window=len(after) > _WINDOW_BYTES
    )


def opening(chunks: Chunks, lines: int = 14) -> Snippet:
    """Returns the first lines of a text."""
    return place_at(chunks, 0).snippet(above=0, below=lines - 1, marked=False)


def offset_of_token(chunks: Chunks, index: int) -> int:
    """Returns the offset of the token with this index, counted from 0, or the text's length."""
    offset = 0
    is_in_token = False
    for chunk in chunks:
        # A token that began in the last chunk has been counted already.
        continued = 1 if is_in_token and not chunk[:1].isspace() else 0
        new_tokens = len(chunk.split()) - continued
        if index < new_tokens:
            matches = islice(re.finditer(rb"\S+", chunk), index + continued, None)
            return offset + next(matches).start()
        index -= new_tokens
        offset += len(chunk)
        is_in_token = not chunk[-1:].isspace()
    return offset


def line_and_column(chunks: Chunks, offset: int) -> tuple[int, int]:
    """Returns the line and the column of an offset, both counted from 0."""
    line = column = 0
    for chunk in chunks:
        passed = chunk[:offset]
        offset -= len(passed)
        if b"\n" in passed:
            line += passed.count(b"\n")
            column = len(passed) - passed.rfind(b"\n") - 1
        else:
            column += len(passed)
        if offset == 0:
            break
    return line, column


def offset_of_line(chunks: Chunks, line: int) -> int:
    """Returns the offset at which a line starts, counted from 0, or else the text's length."""
    offset = 0
    for chunk in chunks:
        newlines = chunk.count(b"\n")
        if line <= newlines:
            from_that_line = chunk.split(b"\n", line)[-1]
            return offset + len(chunk) - len(from_that_line)
        line -= newlines
        offset += len(chunk)
    return offset
