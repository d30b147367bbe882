"""The machine's own limits, which are never a program's fault.

Soft limits are lifted. A hard one is somebody's decision and stays, so a run that shows signs of
having met it has no outcome. The kernel does not say which calls it refused: the signs are what
the program said and how it ended.
"""

import os
import re
import resource
import sys
from contextlib import suppress
from signal import SIGABRT, SIGBUS, SIGKILL, SIGSEGV, SIGTRAP, SIGXCPU, SIGXFSZ

from judge.model.errors import MachineError
from judge.model.units import MIB, format_bytes
from judge.sandbox.command import SCRATCH_BYTES, Caps, Command, Outcome

_DESCRIPTORS_PER_THREAD = 128
_USUAL_DESCRIPTORS = 1024
_AMPLE_TASKS = 8192
_LIBRARY_BYTES = 64 * MIB

# By the option of `ulimit`.
_KINDS = {
    "v": (resource.RLIMIT_AS, "virtual memory"),
    "d": (resource.RLIMIT_DATA, "data"),
    "f": (resource.RLIMIT_FSIZE, "file size"),
    "t": (resource.RLIMIT_CPU, "CPU time"),
    "u": (resource.RLIMIT_NPROC, "processes"),
    "n": (resource.RLIMIT_NOFILE, "open files"),
    "s": (resource.RLIMIT_STACK, "stack"),
}
_COULD_NOT = rb"(not|n't|failed to|unable to) "
_NO_THREAD = (
    rb"temporarily unavailable|pthread_create|uv_thread_create|\bEAGAIN\b|"
    + _COULD_NOT
    + rb"(fork|(start|create|spawn) (\w+ ){0,3}thread)"
)
_NO_MEMORY = (
    rb"out of memory|(?<!OutOf)MemoryError|bad_alloc|memory exhausted|\bENOMEM\b|\bOOM\b"
    rb"|allocation (of \d+ bytes )?fail|(not enough|insufficient) memory|errno=12\b"
    rb"|map failed|initialization of VM|Segmentation fault|\bSIGSEGV\b|"
    + _COULD_NOT
    + rb"(allocate|reserve|map)|"
    + _NO_THREAD
)
_SIGNS = {
    "v": _NO_MEMORY,
    "d": _NO_MEMORY,
    "f": rb"file too large|file size limit|\bEFBIG\b|\bSIGXFSZ\b",
    "t": rb"\bkilled\b|\bSIGKILL\b|CPU time limit",
    "u": _NO_THREAD,
    "n": rb"too many open files|\bEMFILE\b|\bError 24\b",
    "s": rb"overflowed its stack|stack-overflow|Segmentation fault|\bSIGSEGV\b",
}
_JVM_COMPLAINT = rb"initialization of VM|insufficient memory for the Java|pthread_create failed"
_NOT_RAISED = rb"ValueError: (not allowed to raise|current limit exceeds) maximum limit"


def lift_soft_limits(threads: int) -> None:
    """Lifts the soft limits of the judge and all that it starts, except that of the stack."""
    for option, (kind, _) in _KINDS.items():
        soft, hard = resource.getrlimit(kind)
        wanted = hard
        if option == "n":  # some programs take time in proportion to this one
            wanted = _USUAL_DESCRIPTORS + threads * _DESCRIPTORS_PER_THREAD
            wanted = wanted if hard == resource.RLIM_INFINITY else min(max(wanted, soft), hard)
        if option != "s" and soft not in (wanted, resource.RLIM_INFINITY):
            with suppress(OSError, ValueError):  # macOS has ceilings below the hard limits
                resource.setrlimit(kind, (wanted, hard))


def hard_limits() -> dict[str, int]:
    """Returns the limits that a program could meet before the sandbox's own."""
    found = {option: resource.getrlimit(kind)[1] for option, (kind, _) in _KINDS.items()}
    ample = {"n": _USUAL_DESCRIPTORS, "u": _AMPLE_TASKS}
    return {
        option: value
        for option, value in found.items()
        if value != resource.RLIM_INFINITY and value < ample.get(option, value + 1)
    }


def describe(limits: dict[str, int]) -> str:
    def one(option: str, value: int) -> str:
        amount = format_bytes(value) if option in "vdfs" else f"{value}{' s' * (option == 't')}"
        return f"{_KINDS[option][1]} to {amount} (ulimit -{option})"

    return f"this machine limits {' and '.join(one(*each) for each in limits.items())}"


def with_limits(message: str) -> str:
    """Adds what may lie behind a failure of the judge's own."""
    limits = hard_limits()
    return f"{message}; {describe(limits)}" if limits else message


def physical_bytes() -> int:
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def _blame(limits: dict[str, int]) -> None:
    if limits:
        raise MachineError(f"{describe(limits)}, which may be why it failed; raise the limit")


def check_silent_exit(outcome: Outcome, caps: Caps) -> None:
    # A solution may give up without a word when it is refused memory that the problem allows.
    if outcome.exit_code > 0 and not outcome.stderr:
        needed = caps.memory_bytes + _LIBRARY_BYTES
        _blame(
            {key: value for key, value in hard_limits().items() if key in "vd" and value < needed}
        )


class Machine:
    """Tells a run that the machine has spoilt from one that failed by itself."""

    def __init__(self, can_move_files: bool) -> None:
        self._limits = hard_limits()
        self._cannot_move = not can_move_files

    def check(self, command: Command, outcome: Outcome) -> None:
        """Raises MachineError, unless the run broke a limit of its own anyway."""
        if not (self._limits or self._cannot_move):
            return
        caps = command.caps
        if outcome.cpu_s > caps.cpu_s or outcome.memory_bytes > caps.memory_bytes:
            return
        if outcome.stopped in ("output", "tasks"):
            return
        if self._cannot_move and re.search(rb"(?i)cross-device link", outcome.stderr):
            raise MachineError(
                "before Linux 5.19 the sandbox cannot let a program move a file to another folder;"
                " use a newer kernel"
            )
        limits = self._limits.items()
        _blame({key: value for key, value in limits if _was_met(key, value, command, outcome)})


def _was_met(option: str, limit: int, command: Command, outcome: Outcome) -> bool:
    # A run that ends well counts too: a thread may have died, or a failed write gone unheeded.
    said = bool(re.search(_SIGNS[option], outcome.stderr, re.IGNORECASE))
    signal = -outcome.exit_code
    # Node waits for ever for a thread that it could not start.
    if option in "vdu" and (outcome.locked or re.search(_JVM_COMPLAINT, _opening(outcome))):
        return True
    if option in "vds" and re.search(_NOT_RAISED, outcome.stderr):
        return True
    if option in "vd":
        crashed = signal in (SIGSEGV, SIGBUS, SIGTRAP) or (signal == SIGABRT and not outcome.stderr)
        # Above the machine's memory, the kernel would have refused anyway.
        return said or (crashed and limit < physical_bytes())
    if option == "s":
        # One large frame overflows a stack without filling it. But every Mac has this limit.
        could = sys.platform != "darwin" or outcome.memory_bytes > limit / 2
        return limit < command.caps.stack_bytes and could and (said or signal in (SIGSEGV, SIGBUS))
    if option == "t":
        killed = said or (signal == SIGKILL and not outcome.stopped) or signal == SIGXCPU
        return killed and limit <= command.caps.cpu_s and outcome.cpu_s > limit / 2
    if option == "f":
        return limit in _sizes(command, outcome) or (
            limit <= max(command.caps.output_bytes, SCRATCH_BYTES) and (said or signal == SIGXFSZ)
        )
    return said


def _opening(outcome: Outcome) -> bytes:
    # The JVM complains on standard output.
    opening = outcome.stdout.read(4096)
    outcome.stdout.seek(0)
    return opening


def _sizes(command: Command, outcome: Outcome) -> list[int]:
    # A file that has met the limit is exactly as long.
    sizes = []
    for stream in (outcome.stdout, *outcome.files.values()):
        sizes.append(stream.seek(0, os.SEEK_END))
        stream.seek(0)
    built = command.workdir.rglob("*") if command.workdir else ()
    return sizes + [path.lstat().st_size for path in built]
