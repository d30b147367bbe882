"""Rewrites a text so that outputs which count as equal become identical.

For example, `tokens` turns both "1  2\\n" and " 1\\n2" into "1 2 ". An output may have 64 MiB or
more, so every function takes a stream of chunks and yields one. Each works with the bulk methods
of `bytes`, because a loop over the bytes would be a hundred times slower.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

Chunks = Iterable[bytes]
"""A text in pieces. No function here yields an empty one: `first_difference` would stop at it."""
ChunkSource = Callable[[], Iterator[bytes]]
"""A text that can be read more than once. Each call starts again from its beginning."""

CHUNK = 1 << 16  # the C library would map and unmap the memory for each larger chunk
_BLANKS = b" \t\r\v\f"
_BLANKS_BEFORE_NEWLINE = [bytes([blank]) + b"\n" for blank in _BLANKS]
_TOKEN_BYTES = bytes(range(1, 256)).translate(None, _BLANKS + b"\n")
_TO_SPACES = bytes.maketrans(b"\t\n\r\v\f", b"     ")


def chunks_of(stream: BinaryIO) -> Iterator[bytes]:
    while chunk := stream.read(CHUNK):
        yield chunk


def tokens(chunks: Chunks) -> Iterator[bytes]:
    """Yields the text with each token followed by exactly one space."""
    is_after_space = True
    for chunk in chunks:
        text = _with_single_spaces(chunk.translate(_TO_SPACES))
        if is_after_space:
            text = text.removeprefix(b" ")
        if text:
            is_after_space = text.endswith(b" ")
            yield text
    if not is_after_space:
        yield b" "


def _with_single_spaces(text: bytes) -> bytes:
    while True:
        shorter = text.replace(b"  ", b" ")
        if len(shorter) == len(text):
            return text
        text = shorter


def layout(chunks: Chunks) -> Iterator[bytes]:
    """Yields only the whitespace, so that two texts can be compared apart from their tokens.

    A NUL comes before each byte of whitespace that does not follow a token. Without it, "a b  c"
    and "a  b c" would both be three spaces. With it, they give "  \\0 " and " \\0  ".
    """
    previous_byte = b" "
    for chunk in chunks:
        if not chunk:
            continue
        # A NUL of the text's own is part of a token, and must not be taken for the mark.
        text = previous_byte + chunk.replace(b"\0", b"x")
        previous_byte = text[-1:]
        if b"  " in text.translate(_TO_SPACES):
            text = re.sub(rb"(?<=\s)(?=\s)", b"\0", text)
        whitespace = text[1:].translate(None, _TOKEN_BYTES)
        if whitespace:
            yield whitespace


def without_last_spaces(chunks: Chunks) -> Iterator[bytes]:
    """Drops one space from the end of each line, as `print(x, end=" ")` leaves it."""
    held_space = b""
    for chunk in chunks:
        text = (held_space + chunk).replace(b" \n", b"\n")
        # The next chunk may start with the newline.
        held_space = b" " if text.endswith(b" ") else b""
        text = text.removesuffix(held_space)
        if text:
            yield text


def lines(chunks: Chunks) -> Iterator[bytes]:
    """Yields each line with a newline, less blanks at its end and blank lines at the text's end.

    Whitespace at the end of a chunk is held back until it is known what follows it.
    """
    held_newlines = 0
    held_blanks: list[bytes] = []
    has_text = False
    for chunk in chunks:
        body = chunk.rstrip()
        if body:
            yield from _newlines(held_newlines)
            if not body.lstrip(_BLANKS).startswith(b"\n"):  # the blanks are inside a line
                yield from held_blanks
            yield _without_blanks_at_line_ends(body)
            held_newlines = 0
            held_blanks = []
            has_text = True
        tail = chunk[len(body) :]
        if b"\n" in tail:
            held_newlines += tail.count(b"\n")
            held_blanks = []
        last_blanks = tail.rpartition(b"\n")[2]
        if last_blanks:
            held_blanks.append(last_blanks)
    if has_text:
        yield b"\n"


def _newlines(count: int) -> Iterator[bytes]:
    for done in range(0, count, CHUNK):
        yield b"\n" * min(CHUNK, count - done)


def _without_blanks_at_line_ends(text: bytes) -> bytes:
    for ending in _BLANKS_BEFORE_NEWLINE:
        if ending[0] in text and ending in text:  # looking for one byte is much quicker
            return b"\n".join(map(bytes.rstrip, text.split(b"\n")))
    return text


def split(chunks: Chunks, separator: bytes) -> Iterator[list[bytes]]:
    """Yields the pieces between separators, a list at a time. A piece may span chunks."""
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


def first_difference(left: Chunks, right: Chunks) -> int | None:
    """Returns the offset at which two texts first differ, or None if they are equal."""
    left_chunks, right_chunks = iter(left), iter(right)
    left_text = right_text = b""
    length = 0
    while True:
        left_text = left_text or next(left_chunks, b"")
        right_text = right_text or next(right_chunks, b"")
        size = min(len(left_text), len(right_text))
        if size == 0:
            return length if left_text or right_text else None
        if left_text[:size] != right_text[:size]:
            return length + _first_unequal_byte(left_text, right_text)
        length += size
        left_text = left_text[size:]
        right_text = right_text[size:]


def _first_unequal_byte(left: bytes, right: bytes) -> int:
    """Finds it by bisection, since comparing slices is far quicker than a loop over the bytes."""
    low, high = 0, min(len(left), len(right))
    while high - low > 1:
        middle = (low + high) // 2
        if left[low:middle] == right[low:middle]:
            low = middle
        else:
            high = middle
    return low


def are_equal(left: Chunks, right: Chunks) -> bool:
    return first_difference(left, right) is None
