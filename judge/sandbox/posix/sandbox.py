"""Gives each thread its boxes, and makes runs take turns."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from judge.model.errors import JudgeError, MachineError
from judge.sandbox import ulimits
from judge.sandbox.command import Command, Interaction, Live, Outcome
from judge.sandbox.interface import Sandbox
from judge.sandbox.linux import mechanisms
from judge.sandbox.posix import runtime
from judge.sandbox.posix.box import Box
from judge.sandbox.posix.shortages import Shortages

if TYPE_CHECKING:
    from judge.sandbox.posix.predictor import Predictor


class SharedState:
    """What the sandboxes of all jobs have in common."""

    def __init__(self, cache: Path, enabled: bool, threads: int) -> None:
        ulimits.lift_soft_limits(threads)
        self.cache = cache
        self.mechanisms = mechanisms.detect(cache, enabled)
        self.protections = self.mechanisms.protections()
        self._runtime = runtime.install(cache)
        self._shortages = Shortages()
        self.boxes: set[Box] = set()
        self.per_thread = threading.local()
        self.changed = threading.Condition()
        self.running = self.wanting_quiet = 0

    def new_box(self) -> Box:
        return Box(self.cache, self._runtime, self.mechanisms, self._shortages)


class LinuxSandbox(Sandbox):
    def __init__(self, shared: SharedState, parent: "LinuxSandbox | None" = None) -> None:
        self.cache, self.protections = shared.cache, shared.protections
        self._shared = shared
        self._parent = parent
        self._children: set[LinuxSandbox] = set()
        self._predictor: Predictor | None = None
        self._busy_boxes: set[Box] = set()
        self._running = 0
        self._cancelled: bool = bool(parent and parent._cancelled)

    def for_job(self) -> Sandbox:
        with self._shared.changed:
            self._children.add(child := LinuxSandbox(self._shared, self))
        return child

    def run(self, command: Command, alone: bool = False) -> Outcome:
        with self._turn(alone, 1) as boxes:
            return boxes[0].run(command)

    def run_live(self, command: Command, live: Live) -> Outcome:
        from judge.sandbox.posix.live import run_live

        with self._turn(False, 1) as boxes:
            return run_live(boxes[0], command, live)

    def interact(
        self,
        solution: Command,
        interactor: Command,
        accepts: Callable[[Outcome], bool],
        record: bool = False,
        alone: bool = False,
    ) -> Interaction:
        from judge.sandbox.posix.interaction import interact

        with self._turn(alone, 2) as boxes:
            has_proc = self._shared.mechanisms.proc
            return interact(boxes, (solution, interactor), accepts, record, has_proc)

    def run_buffered(self, solution: Command, interactor: Command) -> Outcome | None:
        from judge.sandbox.posix.interaction import run_buffered

        with self._turn(False, 2) as boxes:
            return run_buffered(boxes, (solution, interactor))

    def predict(self, commands: Sequence[Command], checked_every: int) -> list[Outcome | None]:
        from judge.sandbox.posix.predictor import Predictor

        with self._turn(False, 1) as boxes:
            with self._shared.changed:
                self._predictor = self._predictor or Predictor(
                    self._shared.new_box, lambda: self._cancelled
                )
            return self._predictor.predict(commands, boxes[0].run, checked_every)

    @contextmanager
    def _turn(self, alone: bool, count: int) -> Iterator[list[Box]]:
        """Waits until this thread may run something, and yields at least `count` boxes."""
        shared = self._shared
        with shared.changed:
            shared.wanting_quiet += alone
            while (shared.running if alone else shared.wanting_quiet) and not self._cancelled:
                shared.changed.wait()
            shared.running += 1
            self._running += 1
        boxes: list[Box] = vars(shared.per_thread).setdefault("boxes", [])
        try:
            while len(boxes) < count and not self._cancelled:
                boxes.append(shared.new_box())
                shared.boxes.add(boxes[-1])
            self._mark(self._busy_boxes.update, boxes)
            yield boxes
            self._mark(self._busy_boxes.difference_update, boxes)
        except BaseException as error:
            with shared.changed:
                self._busy_boxes.difference_update(boxes)
                shared.boxes.difference_update(boxes)
            while boxes:
                boxes.pop().close()
            if isinstance(error, OSError | JudgeError) and self._cancelled:
                raise CancelledError from None
            if isinstance(error, OSError):
                message = ulimits.with_limits(f"could not run a program: {error}")
                raise MachineError(message) from error
            raise
        finally:
            with shared.changed:
                shared.running -= 1
                self._running -= 1
                shared.wanting_quiet -= alone
                shared.changed.notify_all()

    def _mark(self, change: Callable[[list[Box]], None], boxes: list[Box]) -> None:
        """Marks boxes as busy or free, so that one which `cancel` has hit serves no other job."""
        with self._shared.changed:
            if self._cancelled:
                raise CancelledError
            change(boxes)

    def cancel(self) -> None:
        with self._shared.changed:
            self._cancelled = True
            for box in self._busy_boxes:
                box.cancel()
            for child in self._children:
                child.cancel()
            self._shared.changed.notify_all()

    def close(self) -> None:
        self.cancel()
        with self._shared.changed:
            self._shared.changed.wait_for(lambda: not self._running)
            children = list(self._children)
            predictor, self._predictor = self._predictor, None
        for child in children:
            child.close()
        if predictor:
            predictor.close()
        with self._shared.changed:
            if self._parent:
                self._parent._children.discard(self)
            while self._shared.boxes and not self._parent:
                self._shared.boxes.pop().close()
