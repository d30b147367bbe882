"""Measures and removes folders that a hostile program has had the run of."""

from __future__ import annotations

import os
import stat

_OPEN_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
_ENTRY_BYTES = 4096  # the least that a name counts for, which also bounds their number
_DEEPEST = 100


def used_bytes(path: str, enough: int, parent: int | None = None, depth: int = 0) -> int:
    """Returns the space taken below `path`; more than `enough` if some of it cannot be measured."""
    if depth > _DEEPEST:
        return enough + 1
    try:
        folder = os.open(path, _OPEN_FOLDER, dir_fd=parent)
    except PermissionError:
        return enough + 1
    except OSError:
        return 0
    total = 0
    try:
        for name in os.listdir(folder):
            try:
                status = os.lstat(name, dir_fd=folder)
            except FileNotFoundError:
                continue
            total += max(status.st_blocks * 512, _ENTRY_BYTES)
            if stat.S_ISDIR(status.st_mode):
                total += used_bytes(name, enough - total, folder, depth + 1)
            if total > enough:
                break
    except PermissionError:
        return enough + 1
    except FileNotFoundError:
        pass
    finally:
        os.close(folder)
    return total


def remove(path: str) -> None:
    """Removes a folder whatever its depth and modes. Nothing may be running in it."""
    waiting = [path]
    emptied = []
    while waiting:
        folder = waiting.pop()
        try:
            os.chmod(folder, 0o700)
            entries = list(os.scandir(folder))
        except OSError:
            continue
        emptied.append(folder)
        for entry in entries:
            try:
                if entry.is_dir(follow_symlinks=False):
                    # Lifted to the top, so that no path grows longer than the system allows.
                    lifted = f"{path}/{os.urandom(8).hex()}"
                    os.chmod(entry.path, 0o700)
                    os.rename(entry.path, lifted)
                    waiting.append(lifted)
                else:
                    os.unlink(entry.path)
            except OSError:
                continue
    for folder in reversed(emptied):
        try:
            os.rmdir(folder)
        except OSError:
            continue
