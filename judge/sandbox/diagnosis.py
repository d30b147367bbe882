"""Puts the way a run ended into words."""

import os
import re
import signal
from pathlib import Path

from judge.sandbox.command import SCRATCH_BYTES, Outcome, Stop
from judge.sandbox.interface import Protections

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

    def free_bytes(path: Path | str) -> int:
        status = os.statvfs(path if os.path.isdir(path) else "/tmp")
        return status.f_bavail * status.f_frsize

    complained = b"no space left on device" in outcome.stderr.lower()
    places = (str(folder), os.environ.get("TMPDIR", ""))
    return complained and min(map(free_bytes, places)) < SCRATCH_BYTES
