"""Reads files as people save them: with CRLF, a byte-order mark, or in another encoding."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from judge.model.errors import UsageError
from judge.model.problem import Problem

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK = 1 << 18

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as text in which every other byte is zero.
    head = start[:32]
    if b"\0" in head and len(start) % 2 == 0:
        for encoding, zeros, letters in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
            if not any(head[zeros::2]) and all(9 <= byte < 127 for byte in head[letters::2]):
                return encoding
    return None


def _cleaned(source: BinaryIO) -> Iterator[bytes]:
    chunk = source.read(CHUNK)
    encoding = _wide_encoding(chunk)
    decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
    held = b""
    first, only_cr = True, False
    while chunk:
        if decoder:
            chunk = decoder.decode(chunk).encode()
        chunk = chunk.removeprefix(codecs.BOM_UTF8) if first else held + chunk
        if first:
            only_cr = b"\n" not in chunk and b"\r" in chunk[:-1]
        first, held = False, b""
        if only_cr:
            chunk = chunk.replace(b"\r", b"\n")
        elif b"\r" in chunk:
            if chunk.endswith(b"\r"):
                chunk, held = chunk[:-1], b"\r"
            chunk = chunk.replace(b"\r\n", b"\n")
        if chunk:
            yield chunk
        chunk = source.read(CHUNK)
    if held:
        yield held


def clean(data: bytes) -> bytes:
    """Returns the text without a byte-order mark and with LF line ends."""
    if data.isascii() and b"\r" not in data and b"\0" not in data:
        return data
    return b"".join(_cleaned(io.BytesIO(data)))


class _CleanReader(io.RawIOBase):
    def __init__(self, source: BinaryIO, chunks: Iterator[bytes]) -> None:
        self._source = source
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        target = memoryview(buffer)
        size = min(len(target), len(self._rest))
        target[:size], self._rest = self._rest[:size], self._rest[size:]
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
    """Yields text in the encoding that the user stated as UTF-8."""
    try:
        yield from map(str.encode, codecs.iterdecode(chunks, encoding))
    except UnicodeError:
        fix = "Save it as UTF-8, or state its encoding with --encoding."
        raise UsageError(f"is neither UTF-8 nor {encoding}", fix, path) from None


def guess_encoding(data: bytes, western: str = "latin_1") -> str:
    """Guesses the encoding of text that is not UTF-8. Among more candidates it errs more often."""
    from charset_normalizer import from_bytes

    candidates = ["euc_kr", "gb2312", "cp949", "gb18030", western]
    # The library looks at samples, which in a long source could all be ASCII.
    words = b" ".join(re.findall(rb"\w{0,20}(?:[\x80-\xff].?\w*)+", data))
    best = from_bytes(words, cp_isolation=candidates, threshold=1e9).best()
    return best.encoding if best else western


def fill_constants(data: bytes, constants: Mapping[str, str]) -> bytes:
    def value(match: re.Match[bytes]) -> bytes:
        name = match[1].decode()
        return constants[name].encode() if name in constants else match[0]

    return re.sub(rb"\{\{([\w.]+)\}\}", value, data) if constants else data


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None


def unreadable(path: Path, error: OSError) -> UsageError:
    reason = (error.strerror or str(error)).lower()
    return UsageError(f"cannot be read: {reason}", "Check the path and its permissions.", path)
