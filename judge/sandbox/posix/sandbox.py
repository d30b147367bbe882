"""The sandbox: gives each thread its boxes, and lets a run have the machine to itself."""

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
from judge.sandbox.launcher import procfs
from judge.sandbox.posix import runtime
from judge.sandbox.posix.box import Box
from judge.sandbox.posix.shortages import Shortages
from judge.sandbox.posix.system import System

if TYPE_CHECKING:
    from judge.sandbox.posix.predictor import Predictor


_LOOK_AGAIN_S = 0.1
_LOOKS_TO_BE_ASLEEP = 3


class _ThreadBoxes(threading.local):
    def __init__(self) -> None:
        self.boxes: list[Box] = []


class SharedState:
    """What the sandboxes of all jobs have in common. `changed` guards it, and each sandbox."""

    def __init__(self, cache: Path, system: System) -> None:
        self.cache = cache
        self.system = system
        self.boxes: set[Box] = set()
        self.of_thread = _ThreadBoxes()
        self.changed = threading.Condition()
        self.running: dict[int, list[Box]] = {}
        """The boxes of each thread that is running something, by the thread's id."""
        self.wanting_quiet = 0
        """How many threads are running something alone, or waiting to."""
        self._runtime = runtime.install(cache)
        self._shortages = Shortages()

    def are_all_asleep(self) -> bool:
        """Says whether every running thread's program is asleep, and so disturbs no other run."""
        if not self.system.has_proc:
            return False
        return all(_are_asleep(boxes) for boxes in self.running.values())

    def new_box(self) -> Box:
        return Box(self.cache, self._runtime, self.system, self._shortages)


def _are_asleep(boxes: list[Box]) -> bool:
    """Says whether there is a program in these boxes, and none of its threads wants a core."""
    trees = [procfs.descendants(pid) for box in list(boxes) for pid in box.launcher_pids]
    return any(trees) and not any(map(procfs.is_busy, trees))


class PosixSandbox(Sandbox):
    """A session's sandbox or, if it has a `parent`, one job's share of that."""

    def __init__(self, shared: SharedState, parent: "PosixSandbox | None" = None) -> None:
        self.cache = shared.cache
        self.protections = shared.system.protections
        self._shared = shared
        self._parent = parent
        self._children: set[PosixSandbox] = set()
        self._predictor: Predictor | None = None
        self._busy_boxes: set[Box] = set()
        self._checked_boxes: set[Box] = set()
        """The boxes that this job has found sound. They are not looked at before every run."""
        self._running = 0
        self._is_cancelled: bool = parent is not None and parent._is_cancelled

    def for_job(self) -> Sandbox:
        with self._shared.changed:
            child = PosixSandbox(self._shared, self)
            self._children.add(child)
        return child

    def run(self, command: Command, alone: bool = False) -> Outcome:
        with self._turn(box_count=1, alone=alone) as boxes:
            return boxes[0].run(command)

    def run_live(self, command: Command, live: Live) -> Outcome:
        from judge.sandbox.posix.live import run_live

        with self._turn(box_count=1) as boxes:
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

        with self._turn(box_count=2, alone=alone) as boxes:
            has_proc = self._shared.system.has_proc
            return interact(boxes, solution, interactor, accepts, record, has_proc)

    def run_buffered(self, solution: Command, interactor: Command) -> Outcome | None:
        from judge.sandbox.posix.interaction import run_buffered

        with self._turn(box_count=2) as boxes:
            return run_buffered(boxes, solution, interactor)

    def predict(self, commands: Sequence[Command], checked_every: int) -> list[Outcome | None]:
        from judge.sandbox.posix.predictor import Predictor

        with self._turn(box_count=1) as boxes:
            with self._shared.changed:
                if self._predictor is None:
                    self._predictor = Predictor(self._shared.new_box, lambda: self._is_cancelled)
            return self._predictor.predict(commands, boxes[0].run, checked_every)

    def is_asleep(self) -> bool:
        with self._shared.changed:
            boxes = list(self._busy_boxes)
        return self._shared.system.has_proc and _are_asleep(boxes)

    @contextmanager
    def _turn(self, box_count: int, alone: bool = False) -> Iterator[list[Box]]:
        """Waits until this thread may run something, and yields at least so many boxes."""
        self._begin_turn(alone)
        boxes = self._shared.of_thread.boxes
        try:
            self._claim(boxes, box_count)
            yield boxes
            self._release(boxes)
        except BaseException as error:
            self._discard(boxes)  # something may still be running in them
            if self._is_cancelled and isinstance(error, OSError | JudgeError):
                raise CancelledError from None
            if isinstance(error, OSError):
                message = ulimits.with_limits(f"could not run a program: {error}")
                raise MachineError(message) from error
            raise
        finally:
            self._end_turn(alone)

    def _begin_turn(self, alone: bool) -> None:
        shared = self._shared
        with shared.changed:
            if alone:
                shared.wanting_quiet += 1
                self._wait_for_quiet()
            elif shared.wanting_quiet:
                shared.changed.wait_for(lambda: shared.wanting_quiet == 0 or self._is_cancelled)
            shared.running[threading.get_ident()] = shared.of_thread.boxes
            self._running += 1

    def _wait_for_quiet(self) -> None:
        """Waits until nothing else runs. A sleeping program is not waited for: it may take long."""
        shared = self._shared
        quiet_looks = 0
        while quiet_looks < _LOOKS_TO_BE_ASLEEP:
            if shared.changed.wait_for(
                lambda: not shared.running or self._is_cancelled, _LOOK_AGAIN_S
            ):
                return
            quiet_looks = quiet_looks + 1 if shared.are_all_asleep() else 0

    def _end_turn(self, alone: bool) -> None:
        shared = self._shared
        with shared.changed:
            del shared.running[threading.get_ident()]
            self._running -= 1
            if alone:
                shared.wanting_quiet -= 1
            shared.changed.notify_all()

    def _claim(self, boxes: list[Box], count: int) -> None:
        """Adds to this thread's boxes until there are enough, and lets `cancel` reach them."""
        if not self._checked_boxes.issuperset(boxes) and not all(box.is_sound for box in boxes):
            self._discard(boxes)
        while len(boxes) < count and not self._is_cancelled:
            boxes.append(self._shared.new_box())
            self._shared.boxes.add(boxes[-1])
        with self._shared.changed:
            if self._is_cancelled:
                raise CancelledError
            self._busy_boxes.update(boxes)
            self._checked_boxes.update(boxes)

    def _release(self, boxes: list[Box]) -> None:
        """Frees the boxes for any job, unless `cancel` has hit them."""
        with self._shared.changed:
            if self._is_cancelled:
                raise CancelledError
            self._busy_boxes.difference_update(boxes)

    def _discard(self, boxes: list[Box]) -> None:
        with self._shared.changed:
            self._busy_boxes.difference_update(boxes)
            self._shared.boxes.difference_update(boxes)
        while boxes:
            boxes.pop().close()

    def cancel(self) -> None:
        with self._shared.changed:
            self._is_cancelled = True
            for box in self._busy_boxes:
                box.cancel()
            for child in self._children:
                child.cancel()
            self._shared.changed.notify_all()

    def close(self) -> None:
        self.cancel()
        with self._shared.changed:
            self._shared.changed.wait_for(lambda: self._running == 0)
            children = list(self._children)
            predictor = self._predictor
            self._predictor = None
            self._checked_boxes.clear()
        for child in children:
            child.close()
        if predictor:
            predictor.close()
        with self._shared.changed:
            if self._parent:
                self._parent._children.discard(self)
            else:
                self._close_boxes()

    def _close_boxes(self) -> None:
        for box in self._shared.boxes:
            box.cancel()  # all at once, so that their launchers end side by side
        while self._shared.boxes:
            self._shared.boxes.pop().close()
