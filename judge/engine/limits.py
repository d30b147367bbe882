"""Reads a solution's run against its limits, whatever the solution printed."""

import signal
import struct

from judge.checking.protocols import CheckResult
from judge.languages.program import Program
from judge.model.errors import MachineError
from judge.model.limits import Limits
from judge.model.units import MIB, format_bytes, format_seconds
from judge.model.verdict import Verdict
from judge.sandbox import ulimits
from judge.sandbox.command import FLOOD_BYTES, Caps, Outcome
from judge.sandbox.diagnosis import SIGNALS_FROM_OUTSIDE, denial_hint, disk_is_full, how_it_ended
from judge.sandbox.interface import Sandbox

# A run may pass the time limit by half, so that a near miss can be told and tried again.
_OVERRUN = 1.5
_GRACE_S = 0.03
_CLOSE_TO_LIMIT = 0.9
_WARM_START_BYTES = 8 * MIB  # about the most by which a warm start changes the memory figure
_SMALLEST_STACK_BYTES = 8 * MIB
_MISSING_MODULE = "install the module, import it from beside your file, or list it under 'include:'"


def caps_for(limits: Limits) -> Caps:
    """Returns the points at which the sandbox is to stop a run that has these limits."""
    return Caps(
        cpu_s=limits.time_s * _OVERRUN + _GRACE_S,
        idle_s=limits.time_s * 2 + 1,
        memory_bytes=limits.memory_bytes,
        output_bytes=limits.output_bytes,
        stack_bytes=max(limits.memory_bytes, _SMALLEST_STACK_BYTES),
    )


def for_sanitizers(limits: Limits) -> Limits:
    """Returns the wider limits of a build with sanitizers, which is slower and larger."""
    return limits._replace(
        time_s=limits.time_s * 5 + 1, memory_bytes=limits.memory_bytes * 3 + 512 * MIB
    )


def is_close_to_time_limit(outcome: Outcome, limits: Limits) -> bool:
    """Says whether a run ended by itself so near the time limit that chance may decide."""
    with_cold_start = limits.time_s - 1.5 * outcome.saved_s
    lowest_s = min(limits.time_s * _CLOSE_TO_LIMIT, with_cold_start)
    return not outcome.stopped and lowest_s <= outcome.cpu_s <= limits.time_s * _OVERRUN + _GRACE_S


def needs_second_look(outcome: Outcome, limits: Limits) -> bool:
    """Says whether other runs beside it, or a warm start, may have decided a run's verdict."""
    is_close_to_memory_limit = abs(outcome.memory_bytes - limits.memory_bytes) < _WARM_START_BYTES
    return is_close_to_time_limit(outcome, limits) or (outcome.warm and is_close_to_memory_limit)


def may_have_been_killed_from_outside(outcome: Outcome, limits: Limits) -> bool:
    """Says whether a run within its limits died of a signal that a person or the kernel sends.

    A program can send these to itself too, and then dies in the same way when it is run again.
    """
    is_within_limits = not outcome.stopped and outcome.cpu_s <= limits.time_s
    return is_within_limits and -outcome.exit_code in SIGNALS_FROM_OUTSIDE


def failure(
    outcome: Outcome, limits: Limits, program: Program, sandbox: Sandbox
) -> CheckResult | None:
    """Returns what is wrong with the run itself, if anything is. Raises MachineError."""
    if outcome.exit_code and disk_is_full(outcome, sandbox.cache):
        raise MachineError("the disk is full")
    if outcome.cpu_s > limits.time_s or outcome.stopped == "cpu":
        return _too_slow(outcome, limits)
    if outcome.memory_bytes > limits.memory_bytes:
        return _too_large(outcome, limits, program)
    if outcome.succeeded:
        return None
    return _stopped(outcome, limits) or _crashed(outcome, limits, program, sandbox)


def _flood(outcome: Outcome) -> str:
    return f"flooded stderr with {format_bytes(outcome.stderr_bytes)}"


def _too_slow(outcome: Outcome, limits: Limits) -> CheckResult:
    verb = "stopped after" if outcome.stopped else "took"
    message = f"{verb} {format_seconds(outcome.cpu_s)}; limit {format_seconds(limits.time_s)}"
    if outcome.stderr_bytes >= FLOOD_BYTES:
        message = f"{_flood(outcome)}: {message}"
    return CheckResult(Verdict.TLE, message)


def _too_large(outcome: Outcome, limits: Limits, program: Program) -> CheckResult:
    used, limit = format_bytes(outcome.memory_bytes), format_bytes(limits.memory_bytes)
    message = f"used {used}; limit {limit}"
    if limits.memory_bytes <= program.language.baseline:
        message += f" ({program.language.name} itself needs about that; see language_limits)"
    return CheckResult(Verdict.MLE, message)


def _stopped(outcome: Outcome, limits: Limits) -> CheckResult | None:
    """Returns the verdict of a run that the sandbox stopped for its wall-clock time or output."""
    wall_time = format_seconds(outcome.wall_s)
    if outcome.stopped == "stderr":
        return CheckResult(Verdict.TLE, f"{_flood(outcome)}: stopped after {wall_time}")
    if outcome.stopped == "idle":
        return CheckResult(Verdict.TLE, f"idle: still asleep or waiting after {wall_time}")
    if outcome.stopped == "output":
        return CheckResult(Verdict.OLE, f"printed more than {format_bytes(limits.output_bytes)}")
    if outcome.stopped == "scratch":
        return CheckResult(Verdict.OLE, how_it_ended(outcome))
    return None


def _crashed(outcome: Outcome, limits: Limits, program: Program, sandbox: Sandbox) -> CheckResult:
    ulimits.check_silent_exit(outcome, caps_for(limits))
    if _was_refused_memory(outcome, limits, program):
        limit = format_bytes(limits.memory_bytes)
        if limits.memory_bytes > ulimits.physical_bytes():
            raise MachineError(f"this machine has less memory than the limit of {limit}")
        return CheckResult(Verdict.MLE, f"asked for more memory than there is; limit {limit}")
    message = how_it_ended(outcome)
    denial = denial_hint(outcome, sandbox.protections)
    if denial:
        message += f"; {denial}"
    elif b"\nModuleNotFoundError: " in outcome.stderr:
        message += f"; {_MISSING_MODULE}"
    return CheckResult(Verdict.RE, message)


def _was_refused_memory(outcome: Outcome, limits: Limits, program: Program) -> bool:
    if program.language.ran_out_of_memory(outcome.stderr.decode(errors="replace")):
        return True
    if outcome.exit_code != -signal.SIGSEGV:
        return False
    # The kernel ends a program with SIGSEGV if its global arrays exceed the machine's memory.
    return _largest_segment(program) > max(ulimits.physical_bytes(), limits.memory_bytes)


def _largest_segment(program: Program) -> int:
    """Returns the size in memory of the largest segment of a 64-bit ELF program, or else 0."""
    try:
        with open(program.entry.files / "main", "rb") as file:
            header = file.read(4096)
        if not header.startswith(b"\x7fELF\x02"):
            return 0
        # These are e_phoff, e_phentsize and e_phnum, and then each program header's p_memsz.
        table, entry_size, count = struct.unpack_from("=32xQ14xHH", header)
        offsets = (table + index * entry_size for index in range(count))
        return max((struct.unpack_from("=40xQ", header, at)[0] for at in offsets), default=0)
    except (OSError, struct.error, OverflowError):
        return 0


def thread_failure(program: Program, outcome: Outcome) -> CheckResult | None:
    """Returns the verdict for an exception that ended a thread and left the exit code at 0."""
    if not program.language.lost_a_thread(outcome.stderr):
        return None
    if program.language.ran_out_of_memory(outcome.stderr.decode(errors="replace")):
        return CheckResult(Verdict.MLE, "a thread asked for more memory than there is")
    return CheckResult(Verdict.RE, "an uncaught exception ended a thread")
