"""Opens the sandbox of this system. No other module names a back end."""

import os
import stat
import sys
from pathlib import Path

from judge.model.errors import UsageError
from judge.sandbox.interface import Sandbox
from judge.sandbox.launcher.folders import remove, used_bytes
from judge.sandbox.posix.sandbox import PosixSandbox, SharedState
from judge.sandbox.posix.system import System
from judge.sandbox.ulimits import lift_soft_limits

# The last two cope with whatever tree a confined program has left behind.
__all__ = ["cache_folder", "open_sandbox", "remove", "used_bytes", "withheld"]


def open_sandbox(enabled: bool, threads: int) -> Sandbox:
    """Returns a sandbox for so many threads. Unless it is `enabled`, it only applies limits."""
    lift_soft_limits(threads)
    cache = cache_folder()
    return PosixSandbox(SharedState(cache, _system(cache, enabled)))


def withheld() -> dict[str, str]:
    """Returns what JUDGE_WITHHOLD, as in `landlock=3,seccomp`, tells the judge to do without."""
    entries = (word.partition("=") for word in os.environ.get("JUDGE_WITHHOLD", "").split(","))
    return {name: version for name, _, version in entries}


def _system(cache: Path, enabled: bool) -> System:
    if sys.platform == "linux" and "linux" not in withheld():
        from judge.sandbox.linux.system import LinuxSystem

        return LinuxSystem(cache, enabled, withheld())
    from judge.sandbox.portable import PortableSystem

    return PortableSystem()


def cache_folder() -> Path:
    """Returns the usual place or, for a user with no home, a private folder under /tmp."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    usual = Path(base if os.path.isabs(base) else os.path.expanduser("~/.cache"), "judge")
    if _make_writable_folder(usual):
        return usual.resolve()
    # The launcher's code will lie there, so nobody else may have made it.
    fallback = Path(f"/tmp/judge.cache.{os.geteuid()}")
    if _make_writable_folder(fallback) and _is_private(fallback):
        return fallback.resolve()
    fix = "Set XDG_CACHE_HOME to a folder that you can write to."
    raise UsageError("cannot write to the cache folder", fix, usual)


def _make_writable_folder(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _is_private(folder: Path) -> bool:
    status = folder.lstat()
    is_shared = status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid() and not is_shared
