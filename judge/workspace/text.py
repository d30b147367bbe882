"""Reads files as Windows and editors save them: with CRLF, a byte-order mark, or in UTF-16."""

import codecs
import io
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from judge.model.errors import UsageError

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
    """UTF-8 without a mark and with LF line ends. Other bytes stay as they are."""
    if data.isascii() and b"\r" not in data and b"\0" not in data:
        return data
    return b"".join(_cleaned(io.BytesIO(data)))


class _CleanReader(io.RawIOBase):
    def __init__(self, source: BinaryIO) -> None:
        self._source = source
        self._chunks = _cleaned(source)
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


def open_test_file(source: Path | bytes | None, raw: bool) -> BinaryIO:
    """An input or an answer as programs and comparisons see it. The file itself never changes."""
    if not isinstance(source, Path):
        return io.BytesIO(source or b"")
    try:
        file = open(source, "rb", buffering=0)  # noqa: SIM115
    except OSError as error:
        raise unreadable(source, error) from None
    if os.fstat(file.fileno()).st_size >= CHUNK:
        return file if raw else io.BufferedReader(_CleanReader(file))
    with file:
        data = file.read()
    return io.BytesIO(data if raw else clean(data))


def read_test_file(source: Path | bytes | None, raw: bool) -> bytes:
    with open_test_file(source, raw) as file:
        return file.read()


def decode_legacy(data: bytes, last_resort: str) -> str:
    """A guess. The strict Korean and Chinese encodings come before their lenient supersets."""
    for encoding in ("utf-8", "euc-kr", "gb2312", "cp949", "gb18030"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return data.decode(last_resort)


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
