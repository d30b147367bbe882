"""One run of a command, from its start to its outcome."""

import io
import os
import select
import signal
import threading
import time
from typing import Any, BinaryIO

from judge.model.errors import MachineError
from judge.sandbox.command import FLOOD_BYTES, Command, Outcome, Stop
from judge.sandbox.launcher import folders, wire
from judge.sandbox.posix.connection import Connection
from judge.sandbox.posix.scratch import Scratch
from judge.sandbox.posix.shortages import Shortages
from judge.sandbox.posix.streams import HeadAndTail, Pipe
from judge.sandbox.ulimits import Machine, with_limits

_SMALL_OUTPUT = 1 << 16
_JUST_NOW_S = 0.5
_STOPS_BY_SIGNAL: dict[int, Stop] = {-24: "cpu", -25: "scratch"}  # SIGXCPU, SIGXFSZ


class Run:
    def __init__(
        self,
        command: Command,
        request: dict[str, Any],
        launcher: Connection,
        rulesets: list[int],
        scratch: Scratch,
        machine: Machine,
        shortages: Shortages,
    ) -> None:
        self.launcher = launcher
        self.outcome: Outcome | None = None
        self.warm: bool = request["warm"]
        self._command = command
        self._request = request
        self._rulesets = rulesets
        self._scratch = scratch
        self._machine = machine
        self._shortages = shortages
        self._started = time.monotonic()
        self._stderr = Pipe()
        self._stderr_ends = HeadAndTail()
        self._last_heard = 0.0
        self._stopping = False

    def start(self, stdin: int, stdout: int, partner: int = 0) -> None:
        descriptors = [stdin, stdout, self._stderr.writing, *self._rulesets]
        worker = f"/proc/{os.getpid()}/task/{threading.get_native_id()}"
        self.launcher.send({**self._request, "partner": partner, "worker": worker}, descriptors)

    def stop(self) -> None:
        if not (self._stopping or self.outcome):
            self._stopping = True
            self.launcher.send(wire.STOP)

    def drain_stderr(self) -> bytes:
        data = self._stderr.take()
        if data:
            self._stderr.widen()
            self._stderr_ends.add(data)
            self._last_heard = time.monotonic()
        return data

    def gather(self, stdout: int) -> Outcome:
        """Waits for the end.

        Stderr is emptied on a timer and not when written to: waking us at each write would cost
        the program CPU time of its own.
        """
        limit = self._command.caps.output_bytes
        events = select.poll()
        events.register(self.launcher, select.POLLIN)
        pause_ms = 5
        while not events.poll(pause_ms):
            if os.fstat(stdout).st_size > limit:
                self.stop()
            moved = len(self.drain_stderr())
            pause_ms = 0 if moved >= 1 << 16 else 1 if moved else 5
        size = os.fstat(stdout).st_size
        overflowed = size > limit or self._stopping
        if size <= _SMALL_OUTPUT:
            return self.finish(io.BytesIO(os.pread(stdout, size, 0)), overflowed)
        os.lseek(stdout, 0, os.SEEK_SET)
        return self.finish(open(os.dup(stdout), "rb"), overflowed)

    def finish(self, stdout: BinaryIO | None = None, overflowed: bool = False) -> Outcome:
        """Takes the launcher's reply, which must be ready."""
        reply = self.launcher.receive()
        if reply["error"]:
            program = self._request["argv"][0]
            raise MachineError(with_limits(f"could not start {program}: {reply['error']}"))
        self.drain_stderr()
        exit_code = os.waitstatus_to_exitcode(reply["status"])
        stopped = reply["stopped"] or _STOPS_BY_SIGNAL.get(exit_code)
        flowing = time.monotonic() - self._last_heard < _JUST_NOW_S
        if stopped == "idle" and flowing and self._stderr_ends.size >= FLOOD_BYTES:
            stopped = "stderr"  # it only ever waited for room in the pipe
        files = {}
        if self._scratch.touched:
            space = self._request["space"]
            if folders.used_bytes(self._scratch.path, space) > space:
                stopped = stopped or "scratch"
            files = self._scratch.collect(self._command.collect)
        self.outcome = Outcome(
            exit_code,
            "output" if overflowed else stopped,
            reply["cpu_s"],
            reply["wall_s"],
            reply["memory"],
            stdout or io.BytesIO(),
            self._stderr_ends.finish(),
            files,
            self.launcher.start_up_s if self.warm else 0.0,
            reply["locked"],
            self._stderr_ends.size,
        )
        try:
            self._check_shortages(self.outcome)
            self._machine.check(self._command, self.outcome)
        except MachineError:
            self.outcome.close()
            raise
        return self.outcome

    def _check_shortages(self, outcome: Outcome) -> None:
        if outcome.stopped in ("scratch", "output", "memory", "tasks"):
            return  # it broke a limit of its own, which a shortage cannot explain
        if outcome.exit_code == -signal.SIGKILL and not outcome.stopped:
            self._shortages.check_memory()
        if self._command.collect or self._scratch.touched:
            self._shortages.check_disk(os.path.dirname(self._scratch.path), self._started)

    def close(self) -> None:
        self._stderr.close()
        # After a failure the program may still be running; then the whole box is thrown away.
        if self.outcome and self._scratch.touched:
            self._scratch.renew()
