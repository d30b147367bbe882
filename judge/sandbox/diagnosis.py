"""Puts the way a run ended into words."""

import os
import re
import signal
from pathlib import Path

from judge.sandbox.command import SCRATCH_BYTES, Outcome, Stop
from judge.sandbox.interface import Protections

SIGNALS_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
"""The signals that a user or the system sends, as opposed to those of a crash."""

_STOPS: dict[Stop, str] = {
    "cpu": "ran out of time",
    "idle": "sat idle until the wall-clock limit",
    "stderr": "flooded stderr until the wall-clock limit",
    "memory": "ran out of memory",
    "output": "printed too much",
    "tasks": "started more than 256 processes and threads",
    "scratch": "filled its 256 MiB of scratch space",
    "request": "was stopped",
}
_SIGNALS = {
    "SIGSEGV": "invalid memory access, or stack overflow",
    "SIGABRT": "aborted: a failed assertion or an uncaught exception",
    "SIGFPE": "integer division by zero",
    "SIGILL": "illegal instruction, often a missing return",
    "SIGTRAP": "trap, often a missing return",
    "SIGBUS": "invalid memory access",
    "SIGSYS": "a system call that the sandbox forbids",
}
_DENIAL = (
    rb"(?i)permission denied|operation not permitted|function not implemented|\bEACCES\b|\bEPERM\b"
    rb"|AccessDeniedException|failure in name resolution"
)


def how_it_ended(outcome: Outcome) -> str:
    """Returns a phrase such as "exited with code 3", to follow a program's name."""
    if outcome.stopped:
        return _STOPS[outcome.stopped]
    if outcome.exit_code >= 0:
        return f"exited with code {outcome.exit_code}"
    try:
        name = signal.Signals(-outcome.exit_code).name
    except ValueError:
        name = f"signal {-outcome.exit_code}"
    if name in _SIGNALS:
        return f"was killed by {name} ({_SIGNALS[name]})"
    return f"was killed by {name}"


def denial_hint(outcome: Outcome, protections: Protections) -> str:
    """Returns a remark if stderr suggests that the sandbox refused the program something."""
    if not any(protections.mechanisms.values()) or not re.search(_DENIAL, outcome.stderr):
        return ""
    if b"multiprocessing" in outcome.stderr:
        return "the sandbox does not allow multiprocessing's shared memory; use threads or pipes"
    return "the sandbox probably denied this: programs get no other files, sockets or processes"


def disk_is_full(outcome: Outcome, folder: Path) -> bool:
    """Says whether a program complained of a full disk, and `folder` or TMPDIR is indeed short."""
    complained = b"no space left on device" in outcome.stderr.lower()
    return complained and folder_or_tmpdir_lacks(folder, SCRATCH_BYTES)


def folder_or_tmpdir_lacks(folder: Path, size: int) -> bool:
    """Says whether there is no room for so many bytes in the folder, or in the temporary one."""
    temporary = os.environ.get("TMPDIR", "")
    if not os.path.isdir(temporary):
        temporary = "/tmp"
    return lacks_room(str(folder), size) or lacks_room(temporary, size)


def lacks_room(folder: str, size: int) -> bool:
    """Says whether a folder's disk has fewer free bytes than this, or has no free inode."""
    if not os.path.isdir(folder):
        return False
    status = os.statvfs(folder)
    # A file system without a fixed size, or without inodes, reports a total of 0.
    has_no_space = status.f_blocks > 0 and status.f_bavail * status.f_frsize < size
    has_no_inodes = status.f_files > 0 and status.f_favail == 0
    return has_no_space or has_no_inodes
