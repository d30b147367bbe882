"""One place to run programs, one at a time: a folder and its launchers."""

import contextlib
import os
from collections.abc import Iterator
from concurrent.futures import CancelledError
from pathlib import Path

from judge.sandbox.command import SCRATCH_BYTES, Command, Outcome
from judge.sandbox.launcher import folders
from judge.sandbox.linux import landlock
from judge.sandbox.linux.mechanisms import Mechanisms
from judge.sandbox.posix import runtime
from judge.sandbox.posix.connection import (
    Connection,
    Interpreter,
    LauncherError,
    stack_within_reach,
)
from judge.sandbox.posix.run import Run
from judge.sandbox.posix.scratch import Scratch
from judge.sandbox.posix.scripts import ScriptPlaces
from judge.sandbox.posix.shortages import Shortages
from judge.sandbox.posix.streams import nameless_file, private_copy
from judge.sandbox.ulimits import Machine
from judge.temporary import TemporaryFolder

_MOST_LAUNCHERS = 8


class Box:
    def __init__(
        self, cache: Path, runtime_folder: Path, mechanisms: Mechanisms, shortages: Shortages
    ) -> None:
        self._cache = cache
        self._runtime = runtime_folder
        self._mechanisms = mechanisms
        self._machine = Machine(can_move_files=not 0 < mechanisms.landlock < landlock.RENAMING)
        self._shortages = shortages
        self._temporary = TemporaryFolder(remove=folders.remove)
        self._folder = str(self._temporary.path)
        self.scratch = Scratch(f"{self._folder}/scratch")
        self._scripts = ScriptPlaces(self._folder, protected=bool(mechanisms.landlock))
        self._launchers: dict[Interpreter | None, Connection] = {}
        self._never_warm: set[Interpreter] = set()
        self._rulesets = landlock.Rulesets(mechanisms.landlock)
        self._cancelled = False

    def run(self, command: Command) -> Outcome:
        # Standard output is a file: Node, for one, drops what a full pipe does not take.
        with contextlib.ExitStack() as stack:
            stdin = private_copy(command.stdin)
            stack.callback(os.close, stdin)
            stdout = nameless_file("output")
            stack.callback(os.close, stdout)
            run = stack.enter_context(contextlib.closing(self.prepare(command, piped=False)))
            run.start(stdin, stdout)
            return run.gather(stdout)

    def prepare(self, command: Command, piped: bool, persistent: bool = False) -> Run:
        argv, readable = command.argv, command.readable
        env = (*command.env, ("HOME", self.scratch.path), ("TMPDIR", self.scratch.path))
        launcher = None
        arguments: tuple[str, ...] = ()
        if command.script:
            folder, place = command.script
            copy = self._scripts.place(folder)
            readable += (copy,)
            main = copy + argv[place].removeprefix(str(folder))
            start, arguments = (*argv[:place], main), argv[place + 1 :]
            argv = start + arguments
            if command.warm:
                stack = command.caps.stack_bytes
                launcher = self._warm_launcher(Interpreter(start, env, stack, piped))
        writable = (self.scratch.path, *([str(command.workdir)] if command.workdir else []))
        request = {
            "warm": launcher is not None,
            "persistent": persistent,
            "argv": argv,
            "arguments": arguments,
            "env": {} if launcher else dict(env),
            "cwd": writable[-1],
            "writable": writable,
            "cpu_s": command.caps.cpu_s,
            "idle_s": command.caps.idle_s,
            "memory": command.caps.memory_bytes,
            "output": command.caps.output_bytes,
            "stack": stack_within_reach(command.caps.stack_bytes),
            "space": SCRATCH_BYTES + self.scratch.put(command.files),
        }
        rulesets = []
        if self._mechanisms.landlock:
            generation = self.scratch.generation, self._scripts.generation
            rulesets.append(self._rulesets.get(readable, writable, generation))
        launcher = launcher or self._launcher(None)
        return Run(
            command, request, launcher, rulesets, self.scratch, self._machine, self._shortages
        )

    def _warm_launcher(self, interpreter: Interpreter) -> Connection | None:
        """Returns a fork server, or None where this Python cannot be one, as without ctypes."""
        if interpreter in self._never_warm:
            return None
        try:
            return self._launcher(interpreter)
        except LauncherError:
            self._never_warm.add(interpreter)
            return None

    def _launcher(self, kind: Interpreter | None) -> Connection:
        launcher = self._launchers.pop(kind, None)
        if launcher is None:
            if len(self._launchers) >= _MOST_LAUNCHERS:
                self._launchers.pop(next(iter(self._launchers))).close(keep_folder=True)
            try:
                launcher = self._connect(kind)
            except LauncherError:
                runtime.install(self._cache, afresh=True)
                launcher = self._connect(kind)
        self._launchers[kind] = launcher  # the most recently used comes last
        if self._cancelled:
            raise CancelledError
        return launcher

    def _connect(self, kind: Interpreter | None) -> Connection:
        # If the launcher's hook never ran, Python would run the script unconfined. So the script
        # is out of the way until the launcher has answered.
        with contextlib.ExitStack() as on_failure:
            with _set_aside(kind.argv[-1]) if kind else contextlib.nullcontext():
                launcher = Connection(
                    self._runtime, str(self._temporary.root), self._mechanisms, kind
                )
                on_failure.callback(launcher.close)
                launcher.greet()
            on_failure.pop_all()
        return launcher

    def cancel(self) -> None:
        """Ends whatever runs here. Safe from any thread."""
        self._cancelled = True
        for launcher in list(self._launchers.values()):
            launcher.hang_up()

    def close(self) -> None:
        self.cancel()
        while self._launchers:
            self._launchers.popitem()[1].close()
        self._rulesets.close()
        self._temporary.close()


@contextlib.contextmanager
def _set_aside(path: str) -> Iterator[None]:
    os.rename(path, f"{path}.aside")
    try:
        yield
    finally:
        os.rename(f"{path}.aside", path)
