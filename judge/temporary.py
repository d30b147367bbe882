"""Temporary folders that do not outlast a killed judge for long.

A judge holds a lock on each of its temporary folders, and the kernel releases the lock when the
process ends, however it ends. A folder that nobody has locked is therefore abandoned. The next
judge that needs a temporary folder deletes it.
"""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from judge.files import locked

_PREFIX = "judge-temporary-"
_CONTENT = "content"

Remover = Callable[[str], None]


def _remove_tree(path: str) -> None:
    # A tree that a hostile program has made too deep is left to the sandbox's own remover.
    with contextlib.suppress(RecursionError):
        shutil.rmtree(path, ignore_errors=True)


class TemporaryFolder:
    """A new, private folder below `parent` or the system's temporary folder, until `close`."""

    def __init__(self, parent: Path | None = None, remove: Remover = _remove_tree) -> None:
        """`remove` deletes a folder: this one in the end, and now any that are abandoned."""
        parent = (parent or _system_folder()).resolve()
        remove_abandoned_folders(parent, remove)
        self.root = parent / (_PREFIX + os.urandom(8).hex())
        """The folder that is locked, and whose removal removes everything."""
        self.path = self.root / _CONTENT
        """The empty folder to work in."""
        with contextlib.ExitStack() as stack:
            self.root.mkdir(mode=0o700)
            stack.enter_context(locked(self.root))
            stack.callback(remove, str(self.root))
            # This is made once the lock is held, so that a folder which is still being set up is
            # never mistaken for an abandoned one.
            self.path.mkdir()
            self._cleanup = stack.pop_all()

    def close(self) -> None:
        self._cleanup.close()


@contextlib.contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yields the path of a `TemporaryFolder`, and removes it afterwards."""
    with contextlib.closing(TemporaryFolder(parent)) as folder:
        yield folder.path


def remove_abandoned_folders(parent: Path, remove: Remover = _remove_tree) -> None:
    """Deletes this user's temporary folders below `parent` whose judges are no longer running."""
    with contextlib.suppress(OSError):  # a temporary folder need not be one that can be listed
        for name in os.listdir(parent):
            if name.startswith(_PREFIX):
                _remove_if_abandoned(parent / name, remove)


def _remove_if_abandoned(folder: Path, remove: Remover) -> None:
    with contextlib.suppress(OSError):  # another judge may be deleting it too
        is_ours = not folder.is_symlink() and folder.stat().st_uid == os.geteuid()
        if is_ours and (folder / _CONTENT).exists():
            with locked(folder, wait=False) as is_abandoned:
                if is_abandoned:
                    remove(str(folder))


def _system_folder() -> Path:
    # Not `tempfile.gettempdir()`, whose imports would add a twentieth to a short command's time.
    stated = os.environ.get("TMPDIR", "")
    return Path(stated if os.access(stated, os.W_OK) else "/tmp")
