"""A program's standard streams, as the judge holds them."""

import contextlib
import fcntl
import io
import os
import termios
from typing import BinaryIO

CHUNK = 1 << 20
_KEPT_STDERR = 16 * 1024


def nameless_file() -> BinaryIO:
    import tempfile

    return tempfile.TemporaryFile()


def copy(source: BinaryIO, descriptor: int) -> int:
    size = 0
    while chunk := source.read(CHUNK):
        size += len(chunk)
        while chunk:
            chunk = chunk[os.write(descriptor, chunk) :]
    return size


def private_copy(source: BinaryIO | None) -> int:
    """A regular file with this content that has no path and, on Linux, cannot be changed."""
    sealable = hasattr(os, "memfd_create")
    if sealable:
        descriptor = os.memfd_create("input", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
    else:
        with nameless_file() as file:
            descriptor = os.dup(file.fileno())
    try:
        if source:
            copy(source, descriptor)
            os.lseek(descriptor, 0, os.SEEK_SET)
        if sealable:
            seals = fcntl.F_SEAL_WRITE | fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK
            fcntl.fcntl(descriptor, fcntl.F_ADD_SEALS, seals | fcntl.F_SEAL_SEAL)
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


class Pipe:
    """A pipe of which the judge holds both ends, so no program meets EOF or SIGPIPE unasked."""

    def __init__(self) -> None:
        self.reading, self.writing = os.pipe()
        self._open = [self.reading, self.writing]

    def widen(self) -> None:
        with contextlib.suppress(OSError, AttributeError):
            fcntl.fcntl(self.reading, fcntl.F_SETPIPE_SZ, CHUNK)

    def take(self) -> bytes:
        """What is there now. Only for a pipe that no program reads any more."""
        size = self.waiting()
        return os.read(self.reading, size) if size else b""

    def waiting(self) -> int:
        count = bytearray(4)
        fcntl.ioctl(self.reading, termios.FIONREAD, count)
        return memoryview(count).cast("i")[0]

    def send_eof(self) -> None:
        if self.writing in self._open:
            os.close(self._open.pop())

    def close(self) -> None:
        while self._open:
            os.close(self._open.pop())


class Output:
    """Standard output: in memory while it is small, and never more than the limit."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._size = 0
        self._file: BinaryIO = io.BytesIO()

    @property
    def overflowed(self) -> bool:
        return self._size > self._limit

    def add(self, data: bytes) -> None:
        if self._size + len(data) > CHUNK and isinstance(self._file, io.BytesIO):
            held = self._file.getvalue()
            self._file = nameless_file()
            self._file.write(held)
        self._file.write(data[: max(0, self._limit - self._size)])
        self._size += len(data)

    def finish(self) -> BinaryIO:
        self._file.seek(0)
        return self._file


class Ends:
    """The start and the end of a stream of any length."""

    def __init__(self) -> None:
        self._start = self._end = b""
        self._size = 0

    def add(self, data: bytes) -> None:
        self._size += len(data)
        room = _KEPT_STDERR - len(self._start)
        self._start += data[:room]
        self._end = (self._end + data[room:][-_KEPT_STDERR:])[-_KEPT_STDERR:]

    def finish(self) -> bytes:
        left_out = self._size - len(self._start) - len(self._end)
        gap = f"\n... {left_out:,} bytes left out ...\n".encode() if left_out else b""
        return self._start + gap + self._end
