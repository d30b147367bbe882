"""Rewrites a stream of bytes so that outputs which count as equal become identical."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

Chunks = Iterable[bytes]
ChunkSource = Callable[[], Iterator[bytes]]
"""A text that can be read more than once."""

CHUNK = 1 << 18
_BLANKS = b" \t\r\v\f"
_OF_TOKENS = bytes(range(1, 256)).translate(None, _BLANKS + b"\n")
TO_SPACES = bytes.maketrans(b"\t\n\r\v\f", b"     ")


def chunks_of(stream: BinaryIO) -> Iterator[bytes]:
    while chunk := stream.read(CHUNK):
        yield chunk


def tokens(chunks: Chunks) -> Iterator[bytes]:
    """Yields each token followed by one space."""
    after_space = True
    for chunk in chunks:
        chunk = chunk.translate(TO_SPACES)
        while len(shorter := chunk.replace(b"  ", b" ")) < len(chunk):
            chunk = shorter
        if after_space:
            chunk = chunk.removeprefix(b" ")
        if chunk:
            after_space = chunk.endswith(b" ")
            yield chunk
    if not after_space:
        yield b" "


def layout(chunks: Chunks) -> Iterator[bytes]:
    """Yields only the whitespace, with a NUL before each byte of it that follows no token."""
    last = b" "
    for chunk in filter(None, chunks):
        text, last = last + chunk.replace(b"\0", b"x"), chunk[-1:].replace(b"\0", b"x")
        if b"  " in text.translate(TO_SPACES):
            text = re.sub(rb"(?<=\s)(?=\s)", b"\0", text)
        if gaps := text[1:].translate(None, _OF_TOKENS):
            yield gaps


def without_last_spaces(chunks: Chunks) -> Iterator[bytes]:
    """Drops one space from the end of each line, as `print(x, end=" ")` leaves it."""
    held = b""
    for chunk in chunks:
        text = (held + chunk).replace(b" \n", b"\n")
        held = b" " * text.endswith(b" ")
        if text := text.removesuffix(held):
            yield text


def lines(chunks: Chunks) -> Iterator[bytes]:
    """Yields each line with a newline, less blanks at its end and blank lines at the end."""
    newlines = 0
    blanks: list[bytes] = []
    started = False
    for chunk in chunks:
        body = chunk.rstrip()
        tail = chunk[len(body) :]
        if body:
            for done in range(0, newlines, CHUNK):
                yield b"\n" * min(CHUNK, newlines - done)
            if not body.lstrip(_BLANKS).startswith(b"\n"):
                yield from filter(None, blanks)
            if any(blank in body and bytes([blank, 10]) in body for blank in _BLANKS):
                body = b"\n".join(map(bytes.rstrip, body.split(b"\n")))
            yield body
            newlines, blanks, started = 0, [], True
        if b"\n" in tail:
            newlines += tail.count(b"\n")
            blanks = []
        blanks.append(tail.rpartition(b"\n")[2])
    if started:
        yield b"\n"


def split(chunks: Chunks, separator: bytes) -> Iterator[list[bytes]]:
    """Yields the pieces between separators, a batch at a time."""
    unfinished: list[bytes] = []
    for chunk in chunks:
        *pieces, rest = chunk.split(separator)
        if pieces:
            pieces[0] = b"".join([*unfinished, pieces[0]])
            unfinished = []
            yield pieces
        unfinished.append(rest)
    if any(unfinished):
        yield [b"".join(unfinished)]
