"""Temporary folders that do not outlast a killed judge for long.

A judge holds a lock on each of its temporary folders, and the kernel releases the lock when the
process ends, however it ends. A folder that nobody has locked is therefore abandoned. The next
judge that needs a temporary folder deletes it.
"""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from judge.files import locked

_PREFIX = "judge-temporary-"
_CONTENT = "content"


@contextlib.contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yields a new, private folder below `parent` or the system's temporary folder."""
    if parent is None:
        parent = Path(tempfile.gettempdir())
    remove_abandoned_folders(parent)
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent, ignore_cleanup_errors=True) as name,
        locked(Path(name)),
    ):
        # This is made once the lock is held, so that a folder which is still being set up is
        # never mistaken for an abandoned one.
        content = Path(name, _CONTENT).resolve()
        content.mkdir()
        yield content


def remove_abandoned_folders(parent: Path) -> None:
    """Deletes this user's temporary folders below `parent` whose judges are no longer running."""
    for folder in parent.glob(_PREFIX + "*"):
        with contextlib.suppress(OSError):  # another judge may be deleting it too
            is_ours = not folder.is_symlink() and folder.stat().st_uid == os.getuid()
            if is_ours and (folder / _CONTENT).exists():
                _remove_unless_locked(folder)


def _remove_unless_locked(folder: Path) -> None:
    with locked(folder, wait=False) as is_abandoned:
        if is_abandoned:
            shutil.rmtree(folder)
