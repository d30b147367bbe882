"""One place to run programs, one at a time: a folder and its launchers."""

import contextlib
import os
from pathlib import Path

from judge.sandbox import landlock, runtime
from judge.sandbox.command import SCRATCH_BYTES, CancelledError, Command, Outcome
from judge.sandbox.connection import Connection, Interpreter, LauncherError, stack_within_reach
from judge.sandbox.launcher import folders
from judge.sandbox.protections import Protections
from judge.sandbox.run import Run
from judge.sandbox.scratch import Scratch
from judge.sandbox.streams import nameless_file, private_copy

_MOST_LAUNCHERS = 6
_RULESET_USES = 50  # each run adds a rule for its own /proc folder


class Box:
    def __init__(self, cache: Path, runtime_folder: Path, protections: Protections) -> None:
        self._cache = cache
        self._runtime = runtime_folder
        self._protections = protections
        parent = os.environ.get("TMPDIR", "")
        parent = os.path.realpath(parent if os.access(parent, os.W_OK) else "/tmp")
        self._folder = f"{parent}/judge-{os.urandom(8).hex()}"
        os.mkdir(self._folder, 0o700)
        self.scratch = Scratch(f"{self._folder}/scratch")
        self._script_copy = f"{self._folder}/program"
        self._script: Path | None = None
        self._script_names: list[str] = []
        self._launchers: dict[Interpreter | None, Connection] = {}
        self._never_warm: set[Interpreter] = set()
        self._rulesets: dict[object, int] = {}
        self._ruleset_uses = 0
        self._cancelled = False

    def run(self, command: Command) -> Outcome:
        """Standard output is a file: Node, for one, drops what a full pipe does not take."""
        with contextlib.ExitStack() as stack:
            stdin = private_copy(command.stdin)
            stack.callback(os.close, stdin)
            stdout = nameless_file("output")
            stack.callback(os.close, stdout)
            run = stack.enter_context(contextlib.closing(self.prepare(command, piped=False)))
            run.start(stdin, stdout)
            return run.gather(stdout)

    def prepare(self, command: Command, piped: bool) -> Run:
        argv = command.argv
        env = (*command.env, ("HOME", self.scratch.path), ("TMPDIR", self.scratch.path))
        launcher = None
        arguments: tuple[str, ...] = ()
        if command.script:
            # A warm launcher is tied to one path, so each program in turn is put there.
            folder, place = command.script
            self._place_script(folder)
            main = self._script_copy + argv[place].removeprefix(str(folder))
            start, arguments = (*argv[:place], main), argv[place + 1 :]
            argv = start + arguments
            if command.warm:
                stack = command.caps.stack_bytes
                launcher = self._warm_launcher(Interpreter(start, env, stack, piped))
        writable = (self.scratch.path, *([str(command.workdir)] if command.workdir else []))
        request = {
            "warm": launcher is not None,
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
        rulesets = [self._ruleset(command, writable)] if self._protections.landlock else []
        return Run(command, request, launcher or self._launcher(None), rulesets, self.scratch)

    def _place_script(self, folder: Path) -> None:
        # Unconfined, the last program may have changed its own copy.
        if folder == self._script and self._protections.landlock:
            return
        names = os.listdir(folder)
        previous, self._script = self._script, None
        if previous and self._protections.landlock and names == self._script_names == ["main.py"]:
            # The usual case. Keeping the folder keeps the rulesets that name it.
            os.unlink(f"{self._script_copy}/main.py")
        else:
            self._drop_rulesets()
            folders.remove(self._script_copy)
            os.mkdir(self._script_copy)
        _copy_tree(str(folder), self._script_copy)
        self._script, self._script_names = folder, names

    def _warm_launcher(self, interpreter: Interpreter) -> Connection | None:
        """None where this Python cannot host one, say for lack of ctypes."""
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
        aside = f"{self._script_copy}.aside"
        if kind:
            os.rename(self._script_copy, aside)
        try:
            launcher = Connection(self._runtime, self._folder, self._protections, kind)
            try:
                launcher.greet()
            except BaseException:
                launcher.close()
                raise
            return launcher
        finally:
            if kind:
                os.rename(aside, self._script_copy)

    def _ruleset(self, command: Command, writable: tuple[str, ...]) -> int:
        self._ruleset_uses += 1
        if self._ruleset_uses > _RULESET_USES:
            self._drop_rulesets()
        readable = (*command.readable, self._script_copy) if command.script else command.readable
        key = (readable, writable, self.scratch.generation)
        if key not in self._rulesets:
            version = self._protections.landlock
            self._rulesets[key] = landlock.make_ruleset(version, readable, writable)
        return self._rulesets[key]

    def _drop_rulesets(self) -> None:
        while self._rulesets:
            os.close(self._rulesets.popitem()[1])
        self._ruleset_uses = 0

    def cancel(self) -> None:
        """Ends whatever runs here. Safe from any thread."""
        self._cancelled = True
        for launcher in list(self._launchers.values()):
            launcher.hang_up()

    def close(self) -> None:
        self.cancel()
        while self._launchers:
            self._launchers.popitem()[1].close()
        self._drop_rulesets()
        folders.remove(self._folder)


def _copy_tree(source: str, target: str) -> None:
    for entry in list(os.scandir(source)):
        if entry.is_dir(follow_symlinks=False):
            os.mkdir(f"{target}/{entry.name}")
            _copy_tree(entry.path, f"{target}/{entry.name}")
        elif entry.is_file(follow_symlinks=False):
            with open(entry.path, "rb", 0) as file, open(f"{target}/{entry.name}", "wb") as copy:
                copy.write(file.read())
