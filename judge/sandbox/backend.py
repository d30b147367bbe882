"""Opens the sandbox of this system. No other module names a back end."""

import os
from contextlib import suppress
from pathlib import Path

from judge.model.errors import UsageError
from judge.sandbox.interface import Sandbox
from judge.sandbox.launcher.folders import remove, used_bytes
from judge.sandbox.posix.sandbox import LinuxSandbox, SharedState

# The last two cope with whatever tree a confined program has left behind.
__all__ = ["cache_folder", "open_sandbox", "remove", "used_bytes"]


def open_sandbox(enabled: bool, threads: int) -> Sandbox:
    """Returns a sandbox for so many threads. Unless it is `enabled`, it only applies limits."""
    return LinuxSandbox(SharedState(cache_folder(), enabled, threads))


def cache_folder() -> Path:
    """Returns the usual place or, for a user with no home, a private folder under /tmp."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    usual = Path(base if os.path.isabs(base) else os.path.expanduser("~/.cache"), "judge")
    for folder in (usual, Path(f"/tmp/judge.cache.{os.geteuid()}")):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            status = folder.lstat()
            # The launcher's code lies there, so nobody else may have made it.
            private = status.st_uid == os.geteuid() and status.st_mode & 0o170077 == 0o040000
            if os.access(folder, os.W_OK) and (folder is usual or private):
                return folder.resolve()
    fix = "Set XDG_CACHE_HOME to a folder that you can write to."
    raise UsageError("cannot write to the cache folder", fix, usual)
