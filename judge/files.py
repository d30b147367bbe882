"""Writes files so that no reader, interruption or full disk ever leaves half of one."""

import contextlib
import errno
import fcntl
import marshal
import os
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

_DRAFT = ".draft-"
_STAGED = ".judge-staged-"  # a `Staging` that is still being written
_READY = ".judge-ready-"  # a `Staging` that is complete, and is being moved into place
_STREAMS = ("/dev/std", "/dev/fd/", "/proc/self/fd/")


def draft_beside(path: Path) -> Path:
    """Returns a hidden name on the same file system, so that it can be renamed to `path`."""
    return path.with_name(_DRAFT + os.urandom(6).hex())


def write_file(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Creates or replaces a file all at once. A link to it, and its mode, stay as they are."""
    chunks = [content] if isinstance(content, bytes) else content
    is_stream = str(path).startswith(_STREAMS)
    if is_stream or (path.exists() and not path.is_file()):  # these cannot be replaced
        with path.open("ab") as file:
            file.writelines(chunks)
        return
    target = Path(os.path.realpath(path)) if path.is_symlink() else path
    draft = draft_beside(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.writelines(chunks)
        with contextlib.suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def remembered(stem: Path, recipe: bytes, make: Callable[[], Any]) -> Any:
    """Returns what `make` returns, cached in a file whose name is `stem` and a hash of `recipe`.

    The value must be plain data. `recipe` must hold everything that it depends on.
    """
    path = stem.with_name(f"{stem.name}-{zlib.crc32(recipe):08x}-{marshal.version}")
    with contextlib.suppress(OSError, zlib.error):  # zlib's checksum notices a damaged file
        return marshal.loads(zlib.decompress(path.read_bytes()))
    made = make()
    with contextlib.suppress(OSError):
        write_file(path, zlib.compress(marshal.dumps(made)))
    return made


@contextlib.contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[bool]:
    """Keeps other judges from locking the folder. Yields whether the lock could be had."""
    with contextlib.ExitStack() as stack:
        try:
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            held = True
        except OSError:  # it is missing or taken, or its file system has no locks
            held = False
        yield held


class Staging:
    """Files and folders that are to appear in a folder together, or not at all.

    They are written below `path`. Renaming that folder commits them: if the judge is killed
    afterwards, `recover` moves the rest.
    """

    def __init__(self, folder: Path, path: Path) -> None:
        self._folder = folder
        self.path = path

    def publish(self) -> None:
        """Moves all into place, replacing nothing. The caller holds the lock on the folder."""
        ready = self._folder / self.path.name.replace(_STAGED, _READY)
        moves = list(_moves(self.path, self._folder))
        try:
            self.path.rename(ready)
            for name in moves:
                (ready / name).rename(self._folder / name)
        except BaseException:
            if ready.exists():
                self._roll_back(ready, moves)
            raise
        shutil.rmtree(ready, ignore_errors=True)

    def _roll_back(self, ready: Path, moves: list[Path]) -> None:
        for name in moves:
            was_moved = not os.path.lexists(ready / name)
            if was_moved:
                (self._folder / name).rename(ready / name)
        ready.rename(self.path)


@contextlib.contextmanager
def staging(folder: Path) -> Iterator[Staging]:
    """Yields a `Staging` for the folder, and discards it unless it was published."""
    path = folder / (_STAGED + os.urandom(6).hex())
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        with locked(folder):  # or `recover` might take it for abandoned
            stack.callback(shutil.rmtree, path, ignore_errors=True)
            path.mkdir()
            stack.enter_context(locked(path))
        yield Staging(folder, path)


def _moves(source: Path, target: Path, follow_links: bool = True) -> Iterator[Path]:
    """Yields the names to rename from one tree to the other. Raises FileExistsError."""
    # In this order a test's input follows its answer, and a problem's spec its tests.
    for name in sorted(os.listdir(source), reverse=True):
        new, existing = source / name, target / name
        if not os.path.lexists(existing):
            yield Path(name)
        elif _is_folder(new, follow_links) and _is_folder(existing, follow_links):
            for inner in _moves(new, existing, follow_links):
                yield name / inner
        else:
            raise FileExistsError(errno.EEXIST, "Exists already", str(existing))


def _is_folder(path: Path, follow_links: bool) -> bool:
    return path.is_dir() and (follow_links or not path.is_symlink())


def leftovers(folder: Path) -> list[Path]:
    """Returns the stagings in the folder, whose judges may or may not be alive."""
    try:
        return [folder / name for name in os.listdir(folder) if name.startswith((_STAGED, _READY))]
    except OSError:
        return []


def recover(folder: Path) -> None:
    """Finishes what a killed judge had committed, and discards what it had not.

    The caller holds the lock on the folder. Links are not followed, since the folder may have
    come from a stranger.
    """
    for path in leftovers(folder):
        with contextlib.suppress(OSError), locked(path, wait=False) as abandoned:
            if abandoned and not path.is_symlink():
                if path.name.startswith(_READY):
                    for name in list(_moves(path, folder, follow_links=False)):
                        (path / name).rename(folder / name)
                shutil.rmtree(path)
