"""One place to run programs, one at a time: a folder and its launchers."""

import contextlib
import functools
import os
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from pathlib import Path

from judge.model.units import MIB
from judge.sandbox.command import SCRATCH_BYTES, Command, Outcome
from judge.sandbox.launcher import folders
from judge.sandbox.posix import runtime
from judge.sandbox.posix.connection import Connection, Interpreter, LauncherError
from judge.sandbox.posix.plan import Plan
from judge.sandbox.posix.run import BoxParts, Run
from judge.sandbox.posix.scratch import Scratch
from judge.sandbox.posix.scripts import ScriptPlaces
from judge.sandbox.posix.shortages import Shortages
from judge.sandbox.posix.streams import nameless_file, private_copy
from judge.sandbox.posix.system import System
from judge.sandbox.ulimits import Machine
from judge.temporary import TemporaryFolder

_MOST_LAUNCHERS = 8
_MOST_PLANS = 16
_LONGEST_LIFE_S = 3600
"""A box is then replaced, since cleaners of /tmp remove old files one by one."""


class Box:
    """A scratch folder, and the launchers that start programs in it, kept from run to run."""

    def __init__(
        self, cache: Path, runtime_folder: Path, system: System, shortages: Shortages
    ) -> None:
        self._cache = cache
        self._runtime = runtime_folder
        self._system = system
        self._folder = TemporaryFolder(remove=folders.remove)
        self._scratch = Scratch(f"{self._folder.path}/scratch")
        self._scratch_env = (("HOME", self._scratch.path), ("TMPDIR", self._scratch.path))
        self._scripts = ScriptPlaces(str(self._folder.path), protected=system.guards_files)
        self._file_rules = system.file_rules()
        encode = functools.lru_cache(_MOST_PLANS)(lambda plan: plan.as_message(system))
        self._parts = BoxParts(self._scratch, Machine(system.can_move_files), shortages, encode)
        self._launchers: dict[Interpreter | None, Connection] = {}
        """By the interpreter of each, or None for cold starts. The most recently used is last."""
        self._never_warm: set[Interpreter] = set()
        self._is_cancelled = False
        self._made_at = time.time()

    @property
    def is_sound(self) -> bool:
        """Says whether an idle box can be used. Its launchers or its folder may have gone."""
        if time.time() > self._made_at + _LONGEST_LIFE_S or self._scratch.touched:
            return False
        return all(launcher.is_alive for launcher in self._launchers.values())

    @property
    def launcher_pids(self) -> list[int]:
        """Returns the ids of the processes below which its programs run. Safe from any thread."""
        return [launcher.pid for launcher in list(self._launchers.values())]

    def run(self, command: Command) -> Outcome:
        """Runs a command. Its standard output is a file, since Node drops what a pipe refuses."""
        with contextlib.ExitStack() as stack:
            stdin = private_copy(command.stdin)
            stack.callback(os.close, stdin)
            stdout = nameless_file("output")
            stack.callback(os.close, stdout)
            run = self.prepare(command, piped=False)
            stack.callback(run.close)
            run.start(stdin, stdout)
            outcome = run.gather(stdout)
            return outcome._replace(stdin_offset=os.lseek(stdin, 0, os.SEEK_CUR))

    def prepare(self, command: Command, piped: bool, persistent: bool = False) -> Run:
        """Readies the folder and a launcher for a command, and returns the run, not yet started.

        `piped` says whether its standard input and output will be pipes.
        """
        argv, readable = command.argv, command.readable
        env = command.env + self._scratch_env
        launcher = None
        warm_arguments = None
        if command.script:
            folder, index = command.script
            copy = self._scripts.place(folder)
            readable += (copy,)
            start = (*argv[:index], copy + argv[index].removeprefix(str(folder)))
            arguments = argv[index + 1 :]
            argv = start + arguments
            if command.warm:
                interpreter = Interpreter(start, env, command.caps.stack_bytes, piped)
                launcher = self._warm_launcher(interpreter)
                warm_arguments = arguments if launcher else None
        writable: tuple[str, ...] = (self._scratch.path,)
        if command.workdir:
            writable += (str(command.workdir),)
        # The space is rounded up, so that runs whose files differ a little share a plan.
        given_bytes = self._scratch.put(command.files)
        space_bytes = SCRATCH_BYTES + given_bytes + (-given_bytes % MIB)
        plan = Plan(argv, env, command.caps, writable, space_bytes, warm_arguments, persistent)
        generation = (self._scratch.generation, self._scripts.generation)
        rules = self._file_rules.descriptors(readable, writable, generation)
        return Run(command, plan, launcher or self._launcher(None), rules, self._parts)

    def _warm_launcher(self, interpreter: Interpreter) -> Connection | None:
        """Returns a fork server, or None where this Python cannot be one, as without ctypes."""
        if interpreter in self._never_warm:
            return None
        try:
            return self._launcher(interpreter)
        except LauncherError:
            self._never_warm.add(interpreter)
            return None

    def _launcher(self, interpreter: Interpreter | None) -> Connection:
        launcher = self._launchers.pop(interpreter, None) or self._new_launcher(interpreter)
        self._launchers[interpreter] = launcher
        if self._is_cancelled:  # `cancel` may have looked just before the launcher was listed
            raise CancelledError
        return launcher

    def _new_launcher(self, interpreter: Interpreter | None) -> Connection:
        if len(self._launchers) >= _MOST_LAUNCHERS:
            least_recent = next(iter(self._launchers))
            self._launchers.pop(least_recent).close(keep_folder=True)
        try:
            return self._connect(interpreter)
        except LauncherError:  # its code in the cache may be damaged
            runtime.install(self._cache, afresh=True)
            return self._connect(interpreter)

    def _connect(self, interpreter: Interpreter | None) -> Connection:
        # If the launcher's hook never ran, Python would run the script unconfined. So the script
        # is out of the way until the launcher has answered.
        aside = _set_aside(interpreter.argv[-1]) if interpreter else contextlib.nullcontext()
        with contextlib.ExitStack() as on_failure:
            with aside:
                launcher = Connection(self._runtime, interpreter)
                on_failure.callback(launcher.close, keep_folder=True)
                launcher.greet({**self._system.launcher_setup, "folder": str(self._folder.root)})
            on_failure.pop_all()
        return launcher

    def cancel(self) -> None:
        """Ends whatever runs here. Safe from any thread."""
        self._is_cancelled = True
        for launcher in list(self._launchers.values()):
            launcher.hang_up()

    def close(self) -> None:
        """Ends the launchers, and removes the folder."""
        self.cancel()
        while self._launchers:
            _, launcher = self._launchers.popitem()
            launcher.close()
        self._file_rules.close()
        self._folder.close()


@contextlib.contextmanager
def _set_aside(path: str) -> Iterator[None]:
    os.rename(path, f"{path}.aside")
    try:
        yield
    finally:
        os.rename(f"{path}.aside", path)
