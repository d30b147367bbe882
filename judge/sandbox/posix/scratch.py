"""The folder in which programs run."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from judge.sandbox.launcher import folders
from judge.sandbox.posix import streams

_UNTOUCHED_NS = 1_000_000_000 * 10**9


class Scratch:
    """A folder that is new for each run, unless the last run never touched it."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.generation = 0
        self._make()

    def _make(self) -> None:
        os.mkdir(self.path, 0o700)
        os.utime(self.path, ns=(_UNTOUCHED_NS, _UNTOUCHED_NS))
        self._made = self._state()
        self.generation += 1

    def _state(self) -> tuple[int, int] | None:
        try:
            status = os.lstat(self.path)
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ctime_ns

    @property
    def touched(self) -> bool:
        return self._state() != self._made

    def renew(self) -> None:
        if os.path.islink(self.path) or os.path.isfile(self.path):  # only an unconfined program
            os.unlink(self.path)
        folders.remove(self.path)
        self._make()

    def put(self, files: Mapping[str, BinaryIO | None]) -> int:
        """Returns the space that the files take."""
        size = 0
        for name, content in files.items():
            path = os.path.join(self.path, name)
            if "/" in name:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            if content is None:
                os.makedirs(path, exist_ok=True)
            else:
                with open(path, "xb", buffering=0) as file:
                    size += streams.copy(content, file.fileno()) + 4096
        return size

    def collect(self, names: tuple[str, ...]) -> dict[str, BinaryIO]:
        """Opens those that are plain files. A link could lead to an answer, and is not one."""
        found: dict[str, BinaryIO] = {}
        for name in (each for wanted in names for each in self._names_for(wanted)):
            path = Path(self.path, name)
            try:
                is_behind_link = any(Path(self.path, up).is_symlink() for up in Path(name).parents)
                if not is_behind_link and stat.S_ISREG(path.lstat().st_mode):
                    found[name] = path.open("rb")
            except OSError:
                continue
        return found

    def _names_for(self, name: str) -> list[str]:
        if not name.endswith("/") or Path(self.path, name).is_symlink():
            return [name]
        below = os.walk(os.path.join(self.path, name))
        paths = (os.path.join(parent, each) for parent, _, files in below for each in files)
        return [os.path.relpath(path, self.path) for path in paths]
