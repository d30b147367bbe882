"""One run of a command, from its start to its outcome."""

import io
import os
import select
import signal
import threading
import time
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from judge.model.errors import MachineError
from judge.sandbox.command import FLOOD_BYTES, Command, Outcome, Stop
from judge.sandbox.launcher import folders
from judge.sandbox.posix.connection import Connection, RunReport
from judge.sandbox.posix.plan import Plan
from judge.sandbox.posix.scratch import Scratch
from judge.sandbox.posix.shortages import Shortages
from judge.sandbox.posix.streams import HeadAndTail, Pipe
from judge.sandbox.ulimits import Machine, with_limits

_SMALL_OUTPUT_BYTES = 1 << 16
_FULL_PIPE_BYTES = 1 << 16
_PAUSE_MS = 5
_JUST_NOW_S = 0.5
_STOPS_BY_EXIT_CODE: dict[int, Stop] = {-signal.SIGXCPU: "cpu", -signal.SIGXFSZ: "scratch"}


class BoxParts(NamedTuple):
    """What all the runs of one box share."""

    scratch: Scratch
    machine: Machine
    shortages: Shortages
    encode: Callable[[Plan], bytes]
    """Returns a plan as a message, from a cache."""


class Run:
    """A command for a launcher to run. Call `start`, then `gather` or `finish`, then `close`."""

    def __init__(
        self,
        command: Command,
        plan: Plan,
        launcher: Connection,
        rulesets: list[int],
        parts: BoxParts,
    ) -> None:
        self.launcher = launcher
        self.outcome: Outcome | None = None
        self.warm = plan.is_warm
        self._command = command
        self._plan = plan
        self._rulesets = rulesets
        self._parts = parts
        self._started = time.monotonic()
        self._stderr = Pipe()
        self._kept_stderr = HeadAndTail(command.caps.kept_stderr_bytes)
        self._last_stderr = 0.0
        self._is_stopping = False

    def start(self, stdin: int, stdout: int, partner: int = 0) -> None:
        """Starts the program. In a dialogue, `partner` is the id of the other one's launcher."""
        worker = f"/proc/{os.getpid()}/task/{threading.get_native_id()}"
        message = self._parts.encode(self._plan._replace(partner=partner, worker=worker))
        self.launcher.start(message, [stdin, stdout, self._stderr.writing, *self._rulesets])

    def stop(self) -> None:
        """Has the program killed, unless that has been asked for, or it has ended."""
        if not self._is_stopping and not self.outcome:
            self._is_stopping = True
            self.launcher.stop()

    def drain_stderr(self) -> bytes:
        """Takes what the program has written to stderr, keeps its share of that, and returns it."""
        data = self._stderr.take()
        if data:
            self._stderr.widen()
            self._kept_stderr.add(data)
            self._last_stderr = time.monotonic()
        return data

    def gather(self, stdout: int) -> Outcome:
        """Waits for the end of a run, and stops it if its output file grows too large.

        Stderr is emptied on a timer and not when written to: waking us at each write would cost
        the program CPU time of its own.
        """
        limit = self._command.caps.output_bytes
        events = select.poll()
        events.register(self.launcher.fileno(), select.POLLIN)
        pause_ms = _PAUSE_MS
        while not events.poll(pause_ms):
            if os.fstat(stdout).st_size > limit:
                self.stop()
            pause_ms = _pause_after(len(self.drain_stderr()))
        size = os.fstat(stdout).st_size
        return self.finish(_opened(stdout, size), overflowed=size > limit or self._is_stopping)

    def finish(self, stdout: BinaryIO | None = None, overflowed: bool = False) -> Outcome:
        """Takes the launcher's report, and returns the outcome. Raises MachineError."""
        report = self.launcher.report()
        if report.start_error:
            reason = os.strerror(report.start_error)
            raise MachineError(with_limits(f"could not start {self._plan.argv[0]}: {reason}"))
        self.drain_stderr()
        scratch = self._parts.scratch
        is_scratch_used = scratch.touched
        exit_code = os.waitstatus_to_exitcode(report.status)
        self.outcome = Outcome(
            exit_code,
            stopped="output" if overflowed else self._stop_of(report, exit_code, is_scratch_used),
            cpu_s=report.cpu_s,
            wall_s=report.wall_s,
            memory_bytes=report.memory_bytes,
            stdout=stdout or io.BytesIO(),
            stderr=self._kept_stderr.finish(),
            files=scratch.collect(self._command.collect) if is_scratch_used else {},
            saved_s=self.launcher.start_up_s if self.warm else 0.0,
            locked=report.locked,
            stderr_bytes=self._kept_stderr.size,
        )
        try:
            self._check_shortages(self.outcome, is_scratch_used)
            self._parts.machine.check(self._command, self.outcome)
        except MachineError:
            self.outcome.close()
            raise
        return self.outcome

    def _stop_of(self, report: RunReport, exit_code: int, is_scratch_used: bool) -> Stop | None:
        """Returns the limit that the run broke, whether the launcher or the kernel noticed it."""
        stop = report.stop or _STOPS_BY_EXIT_CODE.get(exit_code)
        if stop == "idle" and self._was_flooding_stderr():
            return "stderr"  # it only ever waited for room in the pipe
        if stop is None and is_scratch_used:  # it may have filled the folder since the last sample
            space = self._plan.space_bytes
            if folders.used_bytes(self._parts.scratch.path, space) > space:
                return "scratch"
        return stop

    def _was_flooding_stderr(self) -> bool:
        is_recent = time.monotonic() - self._last_stderr < _JUST_NOW_S
        return is_recent and self._kept_stderr.size >= FLOOD_BYTES

    def _check_shortages(self, outcome: Outcome, is_scratch_used: bool) -> None:
        if outcome.stopped in ("scratch", "output", "memory", "tasks"):
            return  # it broke a limit of its own, which a shortage cannot explain
        shortages = self._parts.shortages
        if outcome.exit_code == -signal.SIGKILL and not outcome.stopped:
            shortages.check_memory()
        if self._command.collect or is_scratch_used:
            shortages.check_disk(os.path.dirname(self._parts.scratch.path), self._started)

    def close(self) -> None:
        """Leaves the scratch folder empty for the next run."""
        self._stderr.close()
        # Without an outcome the program may still be running; then the whole box is thrown away.
        if self.outcome and self._parts.scratch.touched:
            self._parts.scratch.renew()


def _pause_after(stderr_bytes: int) -> int:
    """Returns how many milliseconds to wait before emptying stderr again."""
    if stderr_bytes >= _FULL_PIPE_BYTES:
        return 0
    return 1 if stderr_bytes else _PAUSE_MS


def _opened(descriptor: int, size: int) -> BinaryIO:
    """Returns a file's content as a stream that outlives the descriptor."""
    if size <= _SMALL_OUTPUT_BYTES:
        return io.BytesIO(os.pread(descriptor, size, 0))
    os.lseek(descriptor, 0, os.SEEK_SET)
    return open(os.dup(descriptor), "rb")
