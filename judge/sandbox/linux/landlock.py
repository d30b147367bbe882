"""Landlock rulesets: which files a program may read and write."""

import errno
import os
import stat

from judge.sandbox.launcher import kernel

# The ABI versions that brought each ability.
RENAMING, TRUNCATION, TCP, SCOPES = 2, 3, 4, 6

_EXECUTE, _WRITE_FILE, _READ_FILE = 1, 2, 4
_MAKE_DEVICE = 1 << 6 | 1 << 11
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_OF_FIRST_VERSION = _REFER - 1
_BIND_AND_CONNECT = _SOCKETS_AND_SIGNALS = 0b11
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
_MOST_USES = 50  # each run adds a rule for its own /proc folder
_9P = 0x01021997  # as WSL 2 mounts the drives of Windows


class Rulesets:
    """Descriptors for rulesets that allow some paths and nothing else, kept for some runs."""

    def __init__(self, version: int) -> None:
        self._version = version
        self._made: dict[object, int] = {}
        self._held: dict[str, int] = {}
        """Descriptors that keep paths on a 9p drive open."""
        self._uses = 0

    def descriptors(
        self, readable: tuple[str, ...], writable: tuple[str, ...], generation: object
    ) -> list[int]:
        """Returns one ruleset. `generation` must change when one of the folders is made anew."""
        self._uses += 1
        if self._uses > _MOST_USES:
            self.close()
        key = (readable, writable, generation)
        if key not in self._made:
            self._made[key] = self._make(readable, writable)
        return [self._made[key]]

    def _make(self, readable: tuple[str, ...], writable: tuple[str, ...]) -> int:
        # Landlock forbids only the kinds of access that a ruleset declares that it handles.
        handled = _OF_FIRST_VERSION
        if self._version >= RENAMING:
            handled |= _REFER
        if self._version >= TRUNCATION:
            handled |= _TRUNCATE
        network = _BIND_AND_CONNECT if self._version >= TCP else 0
        scopes = _SOCKETS_AND_SIGNALS if self._version >= SCOPES else 0
        ruleset = kernel.create_ruleset(handled, network, scopes)
        for paths, access in (
            (readable, kernel.LANDLOCK_READ | _EXECUTE),
            (_DEVICES, _READ_FILE | _WRITE_FILE),
            (writable, handled & ~_MAKE_DEVICE),
        ):
            for path in paths:
                self._allow(ruleset, path, access)
        return ruleset

    def _allow(self, ruleset: int, path: str, access: int) -> None:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError as error:
            if error.errno in (errno.EMFILE, errno.ENFILE):
                raise
            return  # what the judge cannot reach, the program cannot either
        try:
            is_folder = stat.S_ISDIR(os.fstat(descriptor).st_mode)
            kernel.allow(ruleset, descriptor, access if is_folder else access & _OF_FILES)
            # A rule belongs to an inode, and 9p makes a new one for a path that nobody has open.
            if kernel.file_system(descriptor) == _9P:
                earlier = self._held.get(path)
                self._held[path] = os.dup(descriptor)
                if earlier is not None:
                    os.close(earlier)
        finally:
            os.close(descriptor)

    def close(self) -> None:
        while self._made:
            os.close(self._made.popitem()[1])
        while self._held:
            os.close(self._held.popitem()[1])
        self._uses = 0
