"""The store of builds: keyed by content, shared by concurrent judges, bounded and self-repairing.

An entry appears by an atomic rename. Whoever uses one holds a shared lock on its folder, and it is
evicted only under an exclusive one. Its manifest has a fingerprint of each file, so a damaged entry
is noticed and built again.
"""

import contextlib
import errno
import fcntl
import json
import os
import stat
import time
import weakref
import zlib
from collections.abc import Iterator
from pathlib import Path

from judge.model.errors import UsageError
from judge.model.units import MIB, parse_bytes
from judge.sandbox import backend

_LEDGER_UNIT = 16 * 1024
"""The file `ledger` grows by a byte for each such unit, so its length tells the size."""
_ABANDONED_S = 3600
"""A draft of this age was left behind by a judge that was killed."""
_NO_LIMIT = 1 << 60
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM)
_CHECKSUMMED_BYTES = 32 * MIB


class CachedBuild:
    """A build that is safe from eviction for as long as this object lives."""

    def __init__(self, folder: Path, lock: int, notes: dict[str, str]) -> None:
        self.files = folder / "files"
        self.notes = notes
        weakref.finalize(self, os.close, lock)


def _fingerprints(folder: Path) -> dict[str, list[int]]:
    """Returns the fingerprint of each file below the folder, by its path there."""
    fingerprints = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            path = os.path.join(parent, name)
            fingerprints[path.removeprefix(str(folder))] = _fingerprint(path)
    return fingerprints


def _fingerprint(path: str) -> list[int]:
    """Returns a file's size, its owner's permissions, and its checksum or date."""
    status = os.lstat(path)
    if stat.S_ISREG(status.st_mode) and status.st_size <= _CHECKSUMMED_BYTES:
        with open(path, "rb") as file:
            version = zlib.crc32(file.read())
    else:  # reading all of a huge file would cost more than it saves
        version = status.st_mtime_ns
    return [status.st_size, status.st_mode & stat.S_IRWXU, version]


def _notes_if_intact(folder: Path) -> dict[str, str] | None:
    """Returns an entry's notes, or None if it is damaged."""
    try:
        manifest = json.loads(zlib.decompress((folder / "manifest").read_bytes()))
        if manifest["files"] != _fingerprints(folder / "files"):
            return None
        os.utime(folder)  # eviction goes by this date
        return dict(manifest["notes"])
    except OSError as error:
        if error.errno in _SHORTAGES:  # the entry may be sound, and in use by another judge
            raise
        return None
    except (zlib.error, ValueError, KeyError, TypeError, RecursionError):
        return None


def _lock(folder: Path, kind: int) -> int | None:
    """Returns a descriptor that holds a lock on the folder, or None if it is missing or busy."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        if error.errno in _SHORTAGES:
            raise
        return None
    try:
        fcntl.flock(descriptor, kind)
    except OSError:
        os.close(descriptor)
        return None
    return descriptor


class BuildCache:
    """The folder `builds` in the judge's cache. It has a subfolder for each key."""

    def __init__(self, cache: Path) -> None:
        self.folder = cache / "builds"
        self.folder.mkdir(exist_ok=True)
        try:
            self._limit = parse_bytes(os.environ.get("JUDGE_CACHE_SIZE", "1GiB"))
        except ValueError as error:
            raise UsageError("cannot read JUDGE_CACHE_SIZE", str(error)) from None

    def get(self, key: str) -> CachedBuild | None:
        """Returns the build that is stored under this key. A damaged one is removed."""
        folder = self.folder / key
        lock = _lock(folder, fcntl.LOCK_SH)
        if lock is None:
            return None
        try:
            notes = _notes_if_intact(folder)
        except OSError:
            os.close(lock)
            raise
        if notes is not None:
            return CachedBuild(folder, lock, notes)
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

    def put(self, key: str, draft: Path, notes: dict[str, str]) -> CachedBuild:
        """Stores a draft under a key, with notes such as the compiler's warnings."""
        fingerprints = _fingerprints(draft)
        manifest = json.dumps({"files": fingerprints, "notes": notes}).encode()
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
                existing = self.get(key)
                if existing:  # another judge was quicker
                    os.close(lock)
                    return existing
        self._account(sum(size for size, _, _ in fingerprints.values()))
        return CachedBuild(self.folder / key, lock, notes)

    def _account(self, size: int) -> None:
        """Adds a new entry's size to the ledger, and evicts others if the cache is too large."""
        with open(self.folder / "ledger", "ab", buffering=0) as ledger:
            ledger.write(bytes(size // _LEDGER_UNIT + 1))
            if ledger.tell() * _LEDGER_UNIT > self._limit:
                ledger.truncate(self._evict() // _LEDGER_UNIT)

    def _evict(self) -> int:
        """Removes the least recently used down to half the limit. Returns the size that is left."""
        sizes = self._sizes_oldest_first()
        total = sum(sizes.values())
        for folder, size in sizes.items():
            if total <= self._limit // 2:
                break
            lock = _lock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if lock is not None:
                self._discard(folder)
                os.close(lock)
                total -= size
        return total

    def _sizes_oldest_first(self) -> dict[Path, int]:
        entries = []
        for folder in self.folder.iterdir():
            with contextlib.suppress(OSError):
                used_at = folder.stat().st_mtime
                is_recent = time.time() - used_at < _ABANDONED_S
                is_being_built = folder.name.startswith("draft-") and is_recent
                if folder.is_dir() and not is_being_built:
                    entries.append((used_at, backend.used_bytes(str(folder), _NO_LIMIT), folder))
        return {folder: size for _, size, folder in sorted(entries)}

    def _discard(self, folder: Path) -> None:
        """Removes an entry. It is renamed first, so that nobody finds half of it."""
        doomed = self.folder / f"draft-{os.urandom(8).hex()}"
        with contextlib.suppress(FileNotFoundError):
            folder.rename(doomed)
            if doomed.is_dir():
                backend.remove(str(doomed))
            else:
                doomed.unlink()
