"""The store of builds: keyed by content, shared by concurrent judges, bounded and self-repairing.

An entry appears by an atomic rename. Whoever uses one holds a shared lock on its folder, and it is
evicted only under an exclusive one.
"""

import contextlib
import errno
import fcntl
import json
import os
import time
import weakref
import zlib
from collections.abc import Iterator
from pathlib import Path

from judge.model.errors import UsageError
from judge.model.units import MIB, parse_bytes
from judge.sandbox import backend

_LEDGER_UNIT = 16 * 1024
_ABANDONED_S = 3600
_CHECKSUMMED_BYTES = 32 * MIB


class Entry:
    """A build that is safe from eviction for as long as this object lives."""

    def __init__(self, folder: Path, lock: int, notes: dict[str, str]) -> None:
        self.files = folder / "files"
        self.notes = notes
        weakref.finalize(self, os.close, lock)


def _fingerprints(folder: Path) -> dict[str, list[int]]:
    # A huge file is known by its date: reading it all would cost more than it saves.
    prints = {}
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            status = os.lstat(path)
            mark = status.st_mtime_ns
            if status.st_size <= _CHECKSUMMED_BYTES and status.st_mode >> 12 == 0o10:
                with open(path, "rb") as file:
                    mark = zlib.crc32(file.read())
            prints[path[len(str(folder)) :]] = [status.st_size, status.st_mode & 0o700, mark]
    return prints


def _is_shortage(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOMEM)


def _lock(folder: Path, kind: int) -> int | None:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        if _is_shortage(error):
            raise
        return None
    try:
        fcntl.flock(descriptor, kind)
    except OSError:
        os.close(descriptor)
        return None
    return descriptor


class BuildCache:
    def __init__(self, cache: Path) -> None:
        self.folder = cache / "builds"
        self.folder.mkdir(exist_ok=True)
        try:
            self._limit = parse_bytes(os.environ.get("JUDGE_CACHE_SIZE", "1GiB"))
        except ValueError as error:
            raise UsageError("cannot read JUDGE_CACHE_SIZE", str(error)) from None

    def get(self, key: str) -> Entry | None:
        folder = self.folder / key
        lock = _lock(folder, fcntl.LOCK_SH)
        if lock is None:
            return None
        try:
            manifest = json.loads(zlib.decompress((folder / "manifest").read_bytes()))
            if manifest["files"] == _fingerprints(folder / "files"):
                os.utime(folder)
                return Entry(folder, lock, manifest["notes"])
        except (OSError, zlib.error) as error:
            if _is_shortage(error):  # the entry may be sound, and in use by another judge
                os.close(lock)
                raise
        os.close(lock)
        self._discard(folder)
        return None

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """Yields an empty folder to build in, for `put`."""
        folder = self.folder / f"draft-{os.urandom(8).hex()}"
        try:
            (folder / "files").mkdir(parents=True)
            yield folder / "files"
        finally:
            backend.remove(str(folder))

    def put(self, key: str, draft: Path, notes: dict[str, str]) -> Entry:
        prints = _fingerprints(draft)
        manifest = json.dumps({"files": prints, "notes": notes}).encode()
        (draft.parent / "manifest").write_bytes(zlib.compress(manifest))
        lock = os.open(draft.parent, os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_SH)
        while True:
            try:
                draft.parent.rename(self.folder / key)
                break
            except OSError:
                if not os.path.lexists(self.folder / key):
                    os.close(lock)
                    raise
                if theirs := self.get(key):  # another judge was quicker
                    os.close(lock)
                    return theirs
        self._account(sum(size for size, _, _ in prints.values()))
        return Entry(self.folder / key, lock, notes)

    def _account(self, size: int) -> None:
        # The ledger grows by a byte for each unit stored, so its length tells when to look.
        with open(self.folder / "ledger", "ab", buffering=0) as ledger:
            ledger.write(bytes(size // _LEDGER_UNIT + 1))
            if ledger.tell() * _LEDGER_UNIT > self._limit:
                ledger.truncate(self._evict() // _LEDGER_UNIT)

    def _evict(self) -> int:
        """Removes the least recently used down to half the limit; returns the size left."""
        entries = []
        for folder in self.folder.iterdir():
            with contextlib.suppress(OSError):
                used = folder.stat().st_mtime
                building = folder.name.startswith("draft-") and time.time() - used < _ABANDONED_S
                if folder.is_dir() and not building:
                    entries.append((used, backend.used_bytes(str(folder), 1 << 60), folder))
        total = sum(size for _, size, _ in entries)
        for _, size, folder in sorted(entries):
            if total <= self._limit // 2:
                break
            if (lock := _lock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)) is not None:
                self._discard(folder)
                os.close(lock)
                total -= size
        return total

    def _discard(self, folder: Path) -> None:
        doomed = self.folder / f"draft-{os.urandom(8).hex()}"
        with contextlib.suppress(FileNotFoundError):
            folder.rename(doomed)
            if doomed.is_dir():
                backend.remove(str(doomed))
            else:
                doomed.unlink()
