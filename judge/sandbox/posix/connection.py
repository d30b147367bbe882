"""The judge's end of one launcher."""

import _socket
import contextlib
import os
import resource
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from judge.model.errors import MachineError
from judge.sandbox.launcher import kernel, wire
from judge.sandbox.linux.mechanisms import Mechanisms
from judge.sandbox.posix.streams import Pipe, nameless_file, private_copy
from judge.sandbox.ulimits import with_limits

_SERVE_COMMANDS = (
    "import sys; sys.path.append(sys.argv[1]); from judge_launcher.serve import serve_commands;"
    "serve_commands(int(sys.argv[2]))"
)


class Interpreter(NamedTuple):
    """All that Python settles at start-up, which a fork server therefore cannot vary."""

    argv: tuple[str, ...]
    env: tuple[tuple[str, str], ...]
    stack_bytes: int
    piped: bool


class LauncherError(MachineError):
    """A launcher did not start, or went away."""


class Connection:
    """A launcher for any command or, given an interpreter, for warm starts of it."""

    def __init__(
        self, runtime: Path, folder: str, mechanisms: Mechanisms, warm: Interpreter | None
    ) -> None:
        self._channel, theirs = _socket.socketpair()
        self._messages = Pipe()
        number = theirs.fileno()
        argv: Sequence[str] = (sys.executable, "-ISc", _SERVE_COMMANDS, str(runtime), str(number))
        env = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        if warm:
            # Stacks are laid out at exec, so the limit must be set before it.
            argv = kernel.with_stack(stack_within_reach(warm.stack_bytes), warm.argv)
            env = {**dict(warm.env), "JUDGE_CHANNEL": str(number)}
            env["PYTHONPATH"] = ":".join(filter(None, [str(runtime), env.get("PYTHONPATH")]))
        env["LD_BIND_NOW"] = "1"  # or every child binds the same symbols again
        # Python's stream objects remember what kind of file they were opened on.
        piped = warm and warm.piped
        stdin = os.dup(self._messages.reading) if piped else private_copy(None)
        stdout = os.dup(self._messages.writing) if piped else nameless_file("output")
        try:
            self._process = subprocess.Popen(
                argv,
                env=env,
                cwd="/",
                stdin=stdin,
                stdout=stdout,
                stderr=self._messages.writing,
                pass_fds=[number],
                start_new_session=True,
            )
        finally:
            os.close(stdin)
            os.close(stdout)
            theirs.close()
        self._setup = {"folder": folder, **mechanisms._asdict()}
        self.pid, self.start_up_s = 0, 0.0

    def greet(self) -> None:
        """Waits until the launcher is ready."""
        self.send(self._setup)
        self.pid, self.start_up_s = self.receive()

    def fileno(self) -> int:
        return self._channel.fileno()

    def send(self, message: Mapping[str, object] | str, descriptors: Sequence[int] = ()) -> None:
        try:
            wire.send(self._channel, message, descriptors)
        except OSError:
            raise self._lost() from None

    def receive(self) -> Any:
        try:
            return wire.receive(self._channel)[0]
        except EOFError:
            raise self._lost() from None

    def _lost(self) -> LauncherError:
        last_words = self._messages.take().decode(errors="replace").strip()
        message = with_limits("the launcher stopped unexpectedly")
        return LauncherError(f"{message}. {last_words[-1000:]}".strip())

    def hang_up(self) -> None:
        """Makes the launcher kill what it runs and clear its folder. Safe from any thread."""
        with contextlib.suppress(OSError):
            self._channel.shutdown(_socket.SHUT_RDWR)

    def close(self, keep_folder: bool = False) -> None:
        if keep_folder:
            with contextlib.suppress(LauncherError):
                self.send(wire.QUIT)
        self._channel.close()
        self._process.wait()
        self._messages.close()


def stack_within_reach(wanted: int) -> int:
    _, ceiling = resource.getrlimit(resource.RLIMIT_STACK)
    return wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
