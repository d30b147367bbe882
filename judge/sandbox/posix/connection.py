"""The judge's end of one launcher."""

import _socket
import contextlib
import os
import select
import struct
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from judge.model.errors import MachineError
from judge.sandbox.command import Stop
from judge.sandbox.launcher import wire
from judge.sandbox.posix.plan import behind_shell_with_stack, stack_within_reach
from judge.sandbox.posix.streams import Pipe, nameless_file, private_copy
from judge.sandbox.ulimits import with_limits

_SERVE_COMMANDS = (
    "import sys; sys.path.append(sys.argv[1]); from judge_launcher.serve import serve_commands;"
    "serve_commands(int(sys.argv[2]))"
)
_REPORT = struct.Struct(wire.REPORT)
_SHOWN_LAST_WORDS = 1000


class Interpreter(NamedTuple):
    """All that Python settles at start-up, which a fork server therefore cannot vary."""

    argv: tuple[str, ...]
    env: tuple[tuple[str, str], ...]
    stack_bytes: int
    piped: bool
    """Whether its standard input and output are pipes, as opposed to files."""


class RunReport(NamedTuple):
    """What a launcher says of a run."""

    status: int
    """The main process's wait status."""
    stop: Stop | None
    locked: bool
    start_error: int
    """The errno with which the program could not be started, or 0."""
    cpu_s: float
    wall_s: float
    memory_bytes: int


class LauncherError(MachineError):
    """A launcher did not start, or went away."""


class Connection:
    """A launcher for any command or, given an interpreter, for warm starts of it."""

    def __init__(self, runtime: Path, warm: Interpreter | None) -> None:
        """Starts the launcher from its code in the folder `runtime`. It must then be greeted."""
        self.pid = 0
        self.start_up_s = 0.0
        """The CPU time that its interpreter took to start."""
        self._plan = b""
        with contextlib.ExitStack() as on_failure, contextlib.ExitStack() as always:
            self._channel, their_end = _socket.socketpair()
            on_failure.callback(self._channel.close)
            always.callback(their_end.close)
            self._stderr = Pipe()
            on_failure.callback(self._stderr.close)
            argv, env = _command(runtime, their_end.fileno(), warm)
            stdin, stdout = self._first_streams(warm, always)
            self._process = subprocess.Popen(
                argv,
                env=env,
                cwd="/",
                stdin=stdin,
                stdout=stdout,
                stderr=self._stderr.writing,
                pass_fds=[their_end.fileno()],
                start_new_session=True,
            )
            on_failure.pop_all()

    def _first_streams(
        self, warm: Interpreter | None, stack: contextlib.ExitStack
    ) -> tuple[int, int]:
        """Returns streams of the kind that the runs will have, since Python remembers that kind."""
        if warm and warm.piped:
            return self._stderr.reading, self._stderr.writing
        stdin = private_copy(None)
        stack.callback(os.close, stdin)
        stdout = nameless_file("output")
        stack.callback(os.close, stdout)
        return stdin, stdout

    def greet(self, setup: Mapping[str, object]) -> None:
        """Tells the launcher how to set itself up, and waits until it is ready."""
        try:
            self._channel.sendall(wire.encode(dict(setup)))
            self.pid, self.start_up_s = wire.receive(self._channel)
        except (OSError, EOFError):
            raise self._lost() from None

    def fileno(self) -> int:
        """Returns the descriptor that becomes readable when a run has ended."""
        return self._channel.fileno()

    @property
    def is_alive(self) -> bool:
        """Says whether an idle launcher is still there. It sends nothing unless it has gone."""
        events = select.poll()
        events.register(self._channel, select.POLLIN)
        return not events.poll(0)

    def start(self, plan: bytes, descriptors: Sequence[int]) -> None:
        """Starts a run. The plan is sent only if it is not the one that the launcher has."""
        try:
            if plan != self._plan:
                self._channel.sendall(plan)
                self._plan = plan
            wire.send_run(self._channel, descriptors)
        except OSError:
            raise self._lost() from None

    def stop(self) -> None:
        """Has the launcher end the present run, which it then reports as usual."""
        self._send(wire.STOP)

    def report(self) -> RunReport:
        """Waits for the end of the present run."""
        try:
            fields: Any = _REPORT.unpack(wire.receive_bytes(self._channel, _REPORT.size))
        except EOFError:
            raise self._lost() from None
        status, stop_index, locked, *rest = fields
        stop: Any = wire.STOPS[stop_index]
        return RunReport(status, stop, bool(locked), *rest)

    def _send(self, message: str) -> None:
        try:
            self._channel.sendall(wire.encode(message))
        except OSError:
            raise self._lost() from None

    def _lost(self) -> LauncherError:
        last_words = self._stderr.take().decode(errors="replace").strip()
        message = with_limits("the launcher stopped unexpectedly")
        return LauncherError(f"{message}. {last_words[-_SHOWN_LAST_WORDS:]}".strip())

    def hang_up(self) -> None:
        """Makes the launcher kill what it runs and clear its folder. Safe from any thread."""
        with contextlib.suppress(OSError):
            self._channel.shutdown(_socket.SHUT_RDWR)

    def close(self, keep_folder: bool = False) -> None:
        """Ends the launcher, and waits until it has gone."""
        if keep_folder:
            with contextlib.suppress(LauncherError):
                self._send(wire.QUIT)
        self._channel.close()
        self._process.wait()
        self._stderr.close()


def _command(
    runtime: Path, channel: int, warm: Interpreter | None
) -> tuple[tuple[str, ...], dict[str, str]]:
    """Returns the arguments and the environment with which a launcher is started."""
    if warm is None:
        argv: tuple[str, ...] = (
            sys.executable,
            "-ISc",
            _SERVE_COMMANDS,
            str(runtime),
            str(channel),
        )
        env = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    else:
        # Stacks are laid out at exec, so the limit must be set before it.
        argv = behind_shell_with_stack(stack_within_reach(warm.stack_bytes), warm.argv)
        env = dict(warm.env, JUDGE_CHANNEL=str(channel))
        users_path = env.get("PYTHONPATH")
        env["PYTHONPATH"] = f"{runtime}:{users_path}" if users_path else str(runtime)
    env["LD_BIND_NOW"] = "1"  # or every child binds the same symbols again
    return argv, env
