"""The machine's own limits, which are never a program's fault.

Soft limits are lifted. A hard one is somebody's decision and stays, so a run that shows signs of
having met it has no outcome. The kernel does not say which calls it refused: the signs are what
the program said and how it ended.
"""

import os
import re
import resource
import sys
from collections.abc import Callable
from contextlib import suppress
from signal import SIGABRT, SIGBUS, SIGKILL, SIGSEGV, SIGTRAP, SIGXCPU, SIGXFSZ
from typing import NamedTuple

from judge.model.errors import MachineError
from judge.model.units import MIB, format_bytes
from judge.sandbox.command import SCRATCH_BYTES, Caps, Command, Outcome

_DESCRIPTORS_PER_THREAD = 128
_USUAL_DESCRIPTORS = 1024
_AMPLE_TASKS = 8192
_LIBRARY_BYTES = 64 * MIB

# What runtimes and compilers say when they are refused something.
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
_FILE_TOO_LARGE = rb"file too large|file size limit|\bEFBIG\b|\bSIGXFSZ\b"
_KILLED = rb"\bkilled\b|\bSIGKILL\b|CPU time limit"
_NO_DESCRIPTOR = rb"too many open files|\bEMFILE\b|\bError 24\b"
_STACK_OVERFLOW = rb"overflowed its stack|stack-overflow|Segmentation fault|\bSIGSEGV\b"
_JVM_COMPLAINT = rb"initialization of VM|insufficient memory for the Java|pthread_create failed"
_LIMIT_NOT_RAISED = rb"ValueError: (not allowed to raise|current limit exceeds) maximum limit"


def _says(outcome: Outcome, pattern: bytes) -> bool:
    # A run that ends well counts too: a thread may have died, or a failed write gone unheeded.
    return re.search(pattern, outcome.stderr, re.IGNORECASE) is not None


def _runtime_could_not_start(outcome: Outcome) -> bool:
    """Node waits for ever for a thread that it could not start, and the JVM complains on stdout."""
    opening = outcome.stdout.read(4096)
    outcome.stdout.seek(0)
    return outcome.locked or re.search(_JVM_COMPLAINT, opening) is not None


def _met_memory_limit(limit: int, command: Command, outcome: Outcome) -> bool:
    if _says(outcome, _NO_MEMORY) or _says(outcome, _LIMIT_NOT_RAISED):
        return True
    if _runtime_could_not_start(outcome):
        return True
    signal = -outcome.exit_code
    crashed = signal in (SIGSEGV, SIGBUS, SIGTRAP) or (signal == SIGABRT and not outcome.stderr)
    return crashed and limit < physical_bytes()  # above that, the kernel would have refused anyway


def _met_stack_limit(limit: int, command: Command, outcome: Outcome) -> bool:
    if _says(outcome, _LIMIT_NOT_RAISED):
        return True
    if limit >= command.caps.stack_bytes:
        return False
    # One large frame overflows a stack without filling it. But every Mac has this limit, so there
    # it is blamed only if the run used enough memory.
    if sys.platform == "darwin" and outcome.memory_bytes <= limit / 2:
        return False
    return _says(outcome, _STACK_OVERFLOW) or -outcome.exit_code in (SIGSEGV, SIGBUS)


def _met_time_limit(limit: int, command: Command, outcome: Outcome) -> bool:
    if limit > command.caps.cpu_s or outcome.cpu_s <= limit / 2:
        return False
    signal = -outcome.exit_code
    was_killed = signal == SIGXCPU or (signal == SIGKILL and not outcome.stopped)
    return was_killed or _says(outcome, _KILLED)


def _met_file_size_limit(limit: int, command: Command, outcome: Outcome) -> bool:
    if limit in _file_sizes(command, outcome):  # a file that has met the limit is exactly as long
        return True
    if limit > max(command.caps.output_bytes, SCRATCH_BYTES):
        return False
    return _says(outcome, _FILE_TOO_LARGE) or -outcome.exit_code == SIGXFSZ


def _file_sizes(command: Command, outcome: Outcome) -> list[int]:
    sizes = []
    for stream in (outcome.stdout, *outcome.files.values()):
        sizes.append(stream.seek(0, os.SEEK_END))
        stream.seek(0)
    if command.workdir:
        sizes += [path.lstat().st_size for path in command.workdir.rglob("*")]
    return sizes


def _met_process_limit(limit: int, command: Command, outcome: Outcome) -> bool:
    return _runtime_could_not_start(outcome) or _says(outcome, _NO_THREAD)


def _met_descriptor_limit(limit: int, command: Command, outcome: Outcome) -> bool:
    return _says(outcome, _NO_DESCRIPTOR)


class _Ulimit(NamedTuple):
    """One kind of limit that `ulimit` can set."""

    option: str
    number: int
    """Its constant in the module `resource`."""
    name: str
    format: Callable[[int], str]
    was_met: Callable[[int, Command, Outcome], bool]
    """Says whether a run shows signs of having met the limit at some value."""
    ample: int | None = None
    """The value from which no program within the sandbox's own limits can meet it."""


_ULIMITS = (
    _Ulimit("v", resource.RLIMIT_AS, "virtual memory", format_bytes, _met_memory_limit),
    _Ulimit("d", resource.RLIMIT_DATA, "data", format_bytes, _met_memory_limit),
    _Ulimit("f", resource.RLIMIT_FSIZE, "file size", format_bytes, _met_file_size_limit),
    _Ulimit("t", resource.RLIMIT_CPU, "CPU time", "{} s".format, _met_time_limit),
    _Ulimit("u", resource.RLIMIT_NPROC, "processes", str, _met_process_limit, _AMPLE_TASKS),
    _Ulimit(
        "n", resource.RLIMIT_NOFILE, "open files", str, _met_descriptor_limit, _USUAL_DESCRIPTORS
    ),
    _Ulimit("s", resource.RLIMIT_STACK, "stack", format_bytes, _met_stack_limit),
)


def lift_soft_limits(threads: int) -> None:
    """Lifts the soft limits of the judge and all that it starts, except that of the stack."""
    for ulimit in _ULIMITS:
        soft, hard = resource.getrlimit(ulimit.number)
        if ulimit.number == resource.RLIMIT_STACK or soft == resource.RLIM_INFINITY:
            continue
        wanted = hard
        if ulimit.number == resource.RLIMIT_NOFILE:  # some programs take time in proportion to it
            wanted = max(soft, _USUAL_DESCRIPTORS + threads * _DESCRIPTORS_PER_THREAD)
            if hard != resource.RLIM_INFINITY:
                wanted = min(wanted, hard)
        with suppress(OSError, ValueError):  # macOS has ceilings below the hard limits
            resource.setrlimit(ulimit.number, (wanted, hard))


def hard_limits() -> dict[_Ulimit, int]:
    """Returns the limits that a program could meet before the sandbox's own."""
    limits = {}
    for ulimit in _ULIMITS:
        _, hard = resource.getrlimit(ulimit.number)
        is_ample = ulimit.ample is not None and hard >= ulimit.ample
        if hard != resource.RLIM_INFINITY and not is_ample:
            limits[ulimit] = hard
    return limits


def _describe(limits: dict[_Ulimit, int]) -> str:
    parts = [
        f"{ulimit.name} to {ulimit.format(value)} (ulimit -{ulimit.option})"
        for ulimit, value in limits.items()
    ]
    return f"this machine limits {' and '.join(parts)}"


def with_limits(message: str) -> str:
    """Adds the machine's hard limits to the message of a failure, as they may lie behind it."""
    limits = hard_limits()
    return f"{message}; {_describe(limits)}" if limits else message


def physical_bytes() -> int:
    """Returns the size of the machine's memory."""
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def _blame(limits: dict[_Ulimit, int]) -> None:
    if limits:
        raise MachineError(f"{_describe(limits)}, which may be why it failed; raise the limit")


def check_silent_exit(outcome: Outcome, caps: Caps) -> None:
    """Raises MachineError if a run that gave up without a word may have been refused memory."""
    if outcome.exit_code <= 0 or outcome.stderr:
        return
    needed = caps.memory_bytes + _LIBRARY_BYTES
    limits = hard_limits().items()
    _blame({kind: value for kind, value in limits if kind.option in "vd" and value < needed})


class Machine:
    """Tells a run that the machine has spoilt from one that failed by itself."""

    def __init__(self, can_move_files: bool) -> None:
        self._limits = hard_limits()
        self._can_move_files = can_move_files

    def check(self, command: Command, outcome: Outcome) -> None:
        """Raises MachineError, unless the run broke a limit of its own anyway."""
        if _broke_own_limit(command.caps, outcome):
            return
        if not self._can_move_files and _says(outcome, rb"cross-device link"):
            raise MachineError(
                "before Linux 5.19 the sandbox cannot let a program move a file to another folder;"
                " use a newer kernel"
            )
        limits = self._limits.items()
        _blame({kind: value for kind, value in limits if kind.was_met(value, command, outcome)})


def _broke_own_limit(caps: Caps, outcome: Outcome) -> bool:
    is_over = outcome.cpu_s > caps.cpu_s or outcome.memory_bytes > caps.memory_bytes
    return is_over or outcome.stopped in ("output", "tasks")
