"""A program's standard streams, as the judge holds them."""

import contextlib
import fcntl
import os
import select
import termios
from typing import BinaryIO

from judge.sandbox.launcher import kernel

CHUNK = 1 << 20
_HAS_MEMORY_FILES = hasattr(kernel.libc, "memfd_create")
_ADD_SEALS, _UNCHANGEABLE = 1033, 0b1111  # not every build of `fcntl` names them


def nameless_file(label: str) -> int:
    """Returns a regular file with no path.

    In memory, a program can reopen it, as /dev/stdout does.
    """
    if _HAS_MEMORY_FILES:
        return kernel.memory_file(label)
    import tempfile

    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def copy(source: BinaryIO, descriptor: int) -> int:
    size = 0
    while chunk := source.read(CHUNK):
        size += len(chunk)
        while chunk:
            chunk = chunk[os.write(descriptor, chunk) :]
    return size


def private_copy(source: BinaryIO | None) -> int:
    """Returns a nameless file with this content, which on Linux cannot be changed."""
    descriptor = nameless_file("input")
    try:
        if source:
            copy(source, descriptor)
        if _HAS_MEMORY_FILES:
            fcntl.fcntl(descriptor, _ADD_SEALS, _UNCHANGEABLE)
            # Older kernels refuse to map a sealed file through a descriptor that could write.
            with contextlib.suppress(FileNotFoundError):
                return os.open(f"/proc/self/fd/{descriptor}", os.O_RDONLY)
        os.lseek(descriptor, 0, os.SEEK_SET)
        return os.dup(descriptor)
    finally:
        os.close(descriptor)


class Pipe:
    """A pipe of which the judge holds both ends, so no program meets EOF or SIGPIPE unasked."""

    def __init__(self) -> None:
        self.reading, self.writing = os.pipe()
        self._open = [self.reading, self.writing]

    def widen(self) -> None:
        with contextlib.suppress(OSError, AttributeError):
            fcntl.fcntl(self.reading, fcntl.F_SETPIPE_SZ, CHUNK)

    def take(self) -> bytes:
        """Returns what is in the pipe now. No program may be reading it any more."""
        size = self.waiting()
        return os.read(self.reading, size) if size else b""

    def waiting(self) -> int:
        count = bytearray(4)
        fcntl.ioctl(self.reading, termios.FIONREAD, count)
        return memoryview(count).cast("i")[0]

    @property
    def has_writers(self) -> bool:
        events = select.poll()
        events.register(self.reading, select.POLLHUP)  # macOS reports only what is asked for
        return not events.poll(0)

    def let_go(self) -> None:
        """Closes our end for writing: the reader meets EOF once the writer has closed its own."""
        if self.writing in self._open:
            os.close(self._open.pop())

    def close(self) -> None:
        while self._open:
            os.close(self._open.pop())


class HeadAndTail:
    """The start and the end of a stream of any length."""

    def __init__(self, kept_bytes: int) -> None:
        self._kept_bytes = kept_bytes
        self._start = self._end = b""
        self.size = 0

    def add(self, data: bytes) -> None:
        self.size += len(data)
        room = self._kept_bytes - len(self._start)
        self._start += data[:room]
        self._end = (self._end + data[room:][-self._kept_bytes :])[-self._kept_bytes :]

    def finish(self) -> bytes:
        left_out = self.size - len(self._start) - len(self._end)
        gap = f"\n... {left_out:,} bytes left out ...\n".encode() if left_out else b""
        return self._start + gap + self._end
