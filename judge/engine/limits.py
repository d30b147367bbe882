"""Reads a solution's run against its limits."""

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
from judge.sandbox.diagnosis import denial_hint, disk_is_full, how_it_ended
from judge.sandbox.interface import Sandbox

_GRACE_S = 0.03
_START_UP_BYTES = 8 * MIB
_SIGSEGV = -11
_SIGNALS_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


def caps_for(limits: Limits) -> Caps:
    # A run may pass the time limit by half, so that a near miss can be told and tried again.
    return Caps(
        cpu_s=limits.time_s * 1.5 + _GRACE_S,
        idle_s=limits.time_s * 2 + 1,
        memory_bytes=limits.memory_bytes,
        output_bytes=limits.output_bytes,
        stack_bytes=max(limits.memory_bytes, 8 * MIB),
    )


def for_sanitizers(limits: Limits) -> Limits:
    return limits._replace(
        time_s=limits.time_s * 5 + 1, memory_bytes=limits.memory_bytes * 3 + 512 * MIB
    )


def is_close_to_time_limit(outcome: Outcome, limits: Limits) -> bool:
    lowest = min(limits.time_s * 0.9, limits.time_s - 1.5 * outcome.saved_s)
    return not outcome.stopped and lowest <= outcome.cpu_s <= caps_for(limits).cpu_s


def needs_second_look(outcome: Outcome, limits: Limits) -> bool:
    """Says whether other runs beside it, or a warm start, may have decided the verdict."""
    near_memory = abs(outcome.memory_bytes - limits.memory_bytes) < _START_UP_BYTES
    return is_close_to_time_limit(outcome, limits) or (outcome.warm and near_memory)


def may_have_been_killed_from_outside(outcome: Outcome, limits: Limits) -> bool:
    """Says whether a run within its limits died of a signal that a person or the kernel sends.

    A program can send these to itself too, and then dies in the same way when it is run again.
    """
    is_within_limits = not outcome.stopped and outcome.cpu_s <= limits.time_s
    return is_within_limits and -outcome.exit_code in _SIGNALS_FROM_OUTSIDE


def failure(
    outcome: Outcome, limits: Limits, program: Program, sandbox: Sandbox
) -> CheckResult | None:
    """Returns what is wrong with the run itself, whatever it printed. Raises MachineError."""
    if outcome.exit_code and disk_is_full(outcome, sandbox.cache):
        raise MachineError("the disk is full")
    time_limit, memory_limit = format_seconds(limits.time_s), format_bytes(limits.memory_bytes)
    flood = f"flooded stderr with {format_bytes(outcome.stderr_bytes)}"
    if outcome.cpu_s > limits.time_s or outcome.stopped == "cpu":
        verb = "stopped after" if outcome.stopped else "took"
        message = f"{verb} {format_seconds(outcome.cpu_s)}; limit {time_limit}"
        flooded = outcome.stderr_bytes >= FLOOD_BYTES
        return CheckResult(Verdict.TLE, f"{flood}: {message}" if flooded else message)
    if outcome.memory_bytes > limits.memory_bytes:
        message = f"used {format_bytes(outcome.memory_bytes)}; limit {memory_limit}"
        if limits.memory_bytes <= program.language.baseline:
            message += f" ({program.language.name} itself needs about that; see language_limits)"
        return CheckResult(Verdict.MLE, message)
    if outcome.stopped == "stderr":
        return CheckResult(Verdict.TLE, f"{flood}: stopped after {format_seconds(outcome.wall_s)}")
    if outcome.stopped == "idle":
        waited = format_seconds(outcome.wall_s)
        return CheckResult(Verdict.TLE, f"idle: still asleep or waiting after {waited}")
    if outcome.stopped == "output":
        return CheckResult(Verdict.OLE, f"printed more than {format_bytes(limits.output_bytes)}")
    if outcome.stopped == "scratch":
        return CheckResult(Verdict.OLE, how_it_ended(outcome))
    if outcome.succeeded:
        return None
    ulimits.check_silent_exit(outcome, caps_for(limits))
    if program.language.ran_out_of_memory(outcome.stderr.decode(errors="replace")) or (
        outcome.exit_code == _SIGSEGV and _cannot_be_loaded(program, limits)
    ):
        if limits.memory_bytes > ulimits.physical_bytes():
            raise MachineError(f"this machine has less memory than the limit of {memory_limit}")
        return CheckResult(
            Verdict.MLE, f"asked for more memory than there is; limit {memory_limit}"
        )
    hint = denial_hint(outcome, sandbox.protections)
    if not hint and b"\nModuleNotFoundError: " in outcome.stderr:
        hint = "install the module, import it from beside your file, or list it under 'include:'"
    return CheckResult(Verdict.RE, "; ".join(filter(None, [how_it_ended(outcome), hint])))


def _cannot_be_loaded(program: Program, limits: Limits) -> bool:
    """Says whether its global arrays exceed the machine: the kernel then ends it with SIGSEGV."""
    try:
        with open(program.entry.files / "main", "rb") as file:
            header = file.read(4096)
        start, size, count = struct.unpack_from("=32xQ14xHH", header)
        segments = [struct.unpack_from("=40xQ", header, start + i * size)[0] for i in range(count)]
    except (OSError, struct.error, OverflowError):
        return False
    most = max(ulimits.physical_bytes(), limits.memory_bytes)
    return header[:5] == b"\x7fELF\x02" and max(segments) > most
