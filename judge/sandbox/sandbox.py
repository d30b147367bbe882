"""The sandbox as the rest of the judge sees it."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from judge.model.errors import JudgeError, UsageError
from judge.sandbox import machine, protections, runtime
from judge.sandbox.box import Box
from judge.sandbox.command import CancelledError, Command, Outcome

if TYPE_CHECKING:
    from judge.sandbox.guesses import Guesser
    from judge.sandbox.pair import Dialogue, Rules

RARELY, OFTEN = 200, 10
"""One guess in so many is checked against an ordinary run."""


def cache_folder() -> Path:
    """The usual place or, for a user with no home, a private folder under /tmp."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    usual = Path(base if os.path.isabs(base) else os.path.expanduser("~/.cache"), "judge")
    for folder in (usual, Path(f"/tmp/judge.cache.{os.geteuid()}")):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            status = folder.lstat()
            # The launcher's code lies there, so nobody else may have made it.
            private = status.st_uid == os.geteuid() and status.st_mode & 0o170077 == 0o040000
            if os.access(folder, os.W_OK) and (folder is usual or private):
                return folder.resolve()
    fix = "Set XDG_CACHE_HOME to a folder that you can write to."
    raise UsageError("cannot write to the cache folder", fix, usual)


class Sandbox:
    """Runs commands for many threads, each in a box of its own."""

    def __init__(self, enabled: bool = True, threads: int = 1) -> None:
        machine.lift_soft_limits(threads)
        self.cache = cache_folder()
        self.protections = protections.detect(self.cache, enabled)
        self._runtime = runtime.install(self.cache)
        self._boxes: set[Box] = set()
        self._guesser: Guesser | None = None
        self._own = threading.local()
        self._changed = threading.Condition()
        self._running = 0
        self._wanting_quiet = 0
        self._cancelled = False

    def run(self, command: Command, alone: bool = False) -> Outcome:
        """With `alone`, nothing else runs meanwhile."""
        with self._turn(alone, 1) as boxes:
            return boxes[0].run(command)

    def guess(
        self, commands: Sequence[Command], checked_every: int = RARELY
    ) -> list[Outcome | None]:
        """Far quicker than `run`, but not to be relied on: see `guesses`."""
        from judge.sandbox.guesses import Guesser

        with self._changed:
            guesser = self._guesser = self._guesser or Guesser(self._new_box)
        with self._turn(False, 1) as boxes:
            return guesser.guess(commands, boxes[0].run, checked_every)

    def converse(
        self, guest: Command, host: Command, rules: "Rules", alone: bool = False
    ) -> "Dialogue":
        from judge.sandbox.pair import converse

        with self._turn(alone, 2) as boxes:
            return converse((boxes[0], boxes[1]), (guest, host), rules, self.protections.proc)

    def unhindered(self, guest: Command, host: Command) -> Outcome | None:
        """Tells a guest that floods from one that a slow host holds up: see `pair`."""
        from judge.sandbox.pair import unhindered

        with self._turn(False, 2) as boxes:
            return unhindered((boxes[0], boxes[1]), (guest, host))

    def _new_box(self) -> Box:
        return Box(self.cache, self._runtime, self.protections)

    @contextmanager
    def _turn(self, alone: bool, count: int) -> Iterator[list[Box]]:
        with self._changed:
            self._wanting_quiet += alone
            while (self._running if alone else self._wanting_quiet) and not self._cancelled:
                self._changed.wait()
            self._running += 1
        boxes: list[Box] = vars(self._own).setdefault("boxes", [])
        try:
            while len(boxes) < count and not self._cancelled:
                boxes.append(self._new_box())
                self._boxes.add(boxes[-1])
            if self._cancelled:
                raise CancelledError
            yield boxes
        except BaseException as error:
            while boxes:
                self._boxes.discard(boxes[-1])
                boxes.pop().close()
            if isinstance(error, OSError | JudgeError) and self._cancelled:
                raise CancelledError from None
            if isinstance(error, OSError):
                message = machine.with_limits(f"could not run a program: {error}")
                raise JudgeError(message) from error
            raise
        finally:
            with self._changed:
                self._running -= 1
                self._wanting_quiet -= alone
                self._changed.notify_all()

    def cancel(self) -> None:
        """Ends all runs, present and future, with CancelledError."""
        with self._changed:
            self._cancelled = True
            self._changed.notify_all()
        if self._guesser:
            self._guesser.cancel()
        for box in list(self._boxes):
            box.cancel()

    def close(self) -> None:
        self.cancel()
        with self._changed:
            self._changed.wait_for(lambda: not self._running)
        if self._guesser:
            self._guesser.close()
        while self._boxes:
            self._boxes.pop().close()
