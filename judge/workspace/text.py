"""Reads files as people save them: with CRLF, a byte-order mark, or in another encoding.

A large file is cleaned chunk by chunk, so that it is never held in memory. docs/spec.md states the
rules under "Line ends and encodings".
"""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from judge.model.errors import UsageError
from judge.model.problem import Problem

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK = 1 << 18

_SNIFFED_BYTES = 32
_ASCII_TEXT = range(ord("\t"), ord("~") + 1)
_EAST_ASIAN = ("euc_kr", "gb2312", "cp949", "gb18030")
_NON_ASCII_WORD = rb"\w{0,20}(?:[\x80-\xff].?\w*)+"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _wide_encoding(start: bytes) -> str | None:
    """Returns UTF-16 or UTF-32 if a file's first chunk shows that it is in one of them."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    head = start[:_SNIFFED_BYTES]
    if b"\0" not in head or len(start) % 2:
        return None
    # Without a mark, UTF-16 shows as ASCII text in which every other byte is zero.
    if _is_widened_ascii(low_bytes=head[0::2], high_bytes=head[1::2]):
        return "utf-16-le"
    if _is_widened_ascii(low_bytes=head[1::2], high_bytes=head[0::2]):
        return "utf-16-be"
    return None


def _is_widened_ascii(low_bytes: bytes, high_bytes: bytes) -> bool:
    return not any(high_bytes) and all(byte in _ASCII_TEXT for byte in low_bytes)


def _narrow_chunks(source: BinaryIO) -> Iterator[bytes]:
    """Yields a file's chunks, with UTF-16 and UTF-32 turned into UTF-8."""
    chunk = source.read(CHUNK)
    encoding = _wide_encoding(chunk)
    decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
    while chunk:
        yield decoder.decode(chunk).encode() if decoder else chunk
        chunk = source.read(CHUNK)


def _cleaned(source: BinaryIO) -> Iterator[bytes]:
    """Yields a file's content without a byte-order mark and with LF line ends, in chunks."""
    rest = _narrow_chunks(source)
    first = next(rest, b"").removeprefix(codecs.BOM_UTF8)
    chunks = chain([first], rest)
    # A CR at the very end of the chunk may be half of a CRLF, and so proves nothing.
    if b"\n" not in first and b"\r" in first[:-1]:
        converted: Iterator[bytes] = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    else:
        converted = _without_crlf(chunks)
    yield from (chunk for chunk in converted if chunk)  # an empty one would read as the end


def _without_crlf(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held_back = b""  # a CR whose LF may start the next chunk
    for chunk in chunks:
        data = held_back + chunk
        held_back = b"\r" if data.endswith(b"\r") else b""
        if b"\r" in data:  # much quicker than a `replace` that finds nothing
            data = data.removesuffix(held_back).replace(b"\r\n", b"\n")
        yield data
    yield held_back


def clean(data: bytes) -> bytes:
    """Returns the text without a byte-order mark and with LF line ends."""
    if data.isascii() and b"\r" not in data and b"\0" not in data:
        return data
    return b"".join(_cleaned(io.BytesIO(data)))


class _CleanReader(io.RawIOBase):
    """A stream that reads from `chunks`, and closes the `source` that they are made from."""

    def __init__(self, source: BinaryIO, chunks: Iterator[bytes]) -> None:
        self._source = source
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if not self._rest:
            self._rest = memoryview(next(self._chunks, b""))
        target = memoryview(buffer)
        size = min(len(target), len(self._rest))
        target[:size] = self._rest[:size]
        self._rest = self._rest[size:]
        return size

    def close(self) -> None:
        self._source.close()
        super().close()


def open_raw(source: Path | bytes | None) -> BinaryIO:
    """Opens a test's file, or its bytes, as they are."""
    if not isinstance(source, Path):
        return io.BytesIO(source or b"")
    try:
        return open(source, "rb", buffering=0)
    except OSError as error:
        raise unreadable(source, error) from None


def open_test_file(source: Path | bytes | None, problem: Problem) -> BinaryIO:
    """Opens an input or an answer as programs and comparisons see it. The file never changes."""
    file = open_raw(source)
    if not isinstance(source, Path):
        return file
    if os.fstat(file.fileno()).st_size < CHUNK:
        with file:
            return io.BytesIO(as_test_data(file.read(), problem, source))
    if problem.test_files.raw:
        return file
    chunks = _cleaned(file)
    if problem.test_files.encoding:
        with open_raw(source) as again:
            if not is_utf8(_cleaned(again)):
                chunks = transcoded(chunks, problem.test_files.encoding, source)
    return io.BufferedReader(_CleanReader(file, chunks))


def read_test_file(source: Path | bytes | None, problem: Problem) -> bytes:
    with open_test_file(source, problem) as file:
        return file.read()


def as_test_data(data: bytes, problem: Problem, path: Path | None) -> bytes:
    """Returns the content of an input or an answer as the problem's programs see it."""
    if problem.test_files.raw:
        return data
    data = clean(data)
    if problem.test_files.encoding and not is_utf8([data]):
        return b"".join(transcoded([data], problem.test_files.encoding, path))
    return data


def is_utf8(chunks: Iterable[bytes]) -> bool:
    try:
        for _ in codecs.iterdecode(chunks, "utf-8"):
            pass
    except UnicodeDecodeError:
        return False
    return True


def transcoded(chunks: Iterable[bytes], encoding: str, path: Path | None) -> Iterator[bytes]:
    """Converts text to UTF-8 from the encoding that the user stated."""
    try:
        yield from map(str.encode, codecs.iterdecode(chunks, encoding))
    except UnicodeError:
        fix = "Save it as UTF-8, or state its encoding with --encoding."
        raise UsageError(f"is neither UTF-8 nor {encoding}", fix, path) from None


def guess_encoding(data: bytes, western: str = "latin_1") -> str:
    """Guesses whether text that is not UTF-8 is Korean, Chinese or in the `western` encoding."""
    from charset_normalizer import from_bytes

    candidates = [*_EAST_ASIAN, western]  # among more, it errs more often
    # The library looks at samples, which in a long source could all be ASCII.
    words = b" ".join(re.findall(_NON_ASCII_WORD, data))
    # The threshold is so high that no candidate is ruled out.
    best = from_bytes(words, cp_isolation=candidates, threshold=1e9).best()
    return best.encoding if best else western


def fill_constants(data: bytes, constants: Mapping[str, str]) -> bytes:
    """Replaces each `{{name}}` that is one of a Kattis package's constants."""

    def value(match: re.Match[bytes]) -> bytes:
        name = match[1].decode()
        return constants[name].encode() if name in constants else match[0]

    return re.sub(rb"\{\{([\w.]+)\}\}", value, data) if constants else data


def read_file(path: Path) -> bytes:
    """Returns a file's bytes as they are. Raises UsageError if it cannot be read."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None


def unreadable(path: Path, error: OSError) -> UsageError:
    reason = (error.strerror or str(error)).lower()
    return UsageError(f"cannot be read: {reason}", "Check the path and its permissions.", path)
