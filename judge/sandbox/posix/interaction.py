"""Two programs in dialogue, each one's output wired to the other's input."""

import contextlib
import os
import select
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence

from judge.sandbox.command import Command, Interaction, Outcome, Turn
from judge.sandbox.launcher import procfs
from judge.sandbox.posix.box import Box
from judge.sandbox.posix.run import Run
from judge.sandbox.posix.streams import Pipe

_KEPT_TURNS = 8
_KEPT_BYTES = 200
_QUIET_S = 1.0
_BACKLOG_BYTES = 4096


class _Transcript:
    def __init__(self) -> None:
        self.opening: list[Turn] = []
        self.closing: deque[Turn] = deque(maxlen=_KEPT_TURNS)
        self._unfinished = {True: b"", False: b""}
        self._turns = 0

    def add(self, from_solution: bool, data: bytes) -> None:
        *lines, rest = (self._unfinished[from_solution] + data).split(b"\n")
        self._unfinished[from_solution] = rest[:_KEPT_BYTES]
        for line in lines:
            self._turns += 1
            kept = self.opening if len(self.opening) < _KEPT_TURNS else self.closing
            kept.append(Turn(from_solution, line[:_KEPT_BYTES]))

    def finish(self) -> tuple[tuple[Turn, ...], int]:
        for from_solution in (False, True):
            if self._unfinished[from_solution]:
                self.add(from_solution, b"\n")
        return (*self.opening, *self.closing), max(0, self._turns - 2 * _KEPT_TURNS)


class _Channel:
    """One direction of the dialogue: a single pipe, or two with the judge recording between."""

    def __init__(self, from_solution: bool, transcript: _Transcript | None) -> None:
        self._from_solution = from_solution
        self._transcript = transcript
        self.spoken = Pipe()
        self.heard = Pipe() if transcript else self.spoken
        self._held = b""
        if transcript:
            os.set_blocking(self.heard.writing, False)

    @property
    def is_empty(self) -> bool:
        return not (self._held or self.spoken.waiting() or self.heard.waiting())

    def pump(self, listener_gone: bool, ended: bool) -> bool:
        """Moves what can be moved, and says whether anything was."""
        data = b""
        if listener_gone or (self._transcript and not self._held):
            data = self.spoken.take()
        if self._transcript:
            self._transcript.add(self._from_solution, data)
            self._held = b"" if listener_gone else self._held + data
            if self._held:
                with contextlib.suppress(BlockingIOError):
                    self._held = self._held[os.write(self.heard.writing, self._held) :]
        if ended and not (self._transcript and (self._held or self.spoken.waiting())):
            self.heard.let_go()
        return bool(data)

    def close(self) -> None:
        self.spoken.close()
        self.heard.close()


class _ReadDetector:
    """Tells when an interactor that has read everything is waiting for more."""

    def __init__(self, interactor: Run, has_proc: bool) -> None:
        self._launcher = interactor.launcher.pid
        self._has_proc = has_proc
        self._quiet_since = time.monotonic()
        self._was_reading = False

    def is_waiting(self, line: _Channel) -> bool:
        empty = line.is_empty
        tree = procfs.descendants(self._launcher) if self._has_proc else {}
        places = procfs.sleeping_places(tree)
        threads = [thread for each in tree.values() for thread in each]
        asleep = len(threads) == 1 and procfs.waits_for_clock(threads[0])
        quiet = empty and not asleep and not procfs.is_busy(tree)
        # Between several processes, a pipe might be one of their own.
        active = [place for place in places if place != b"do_wait"]
        reading = (
            quiet and 1 in (len(tree), len(active)) and any(b"pipe_" in each for each in active)
        )
        if not quiet:
            self._quiet_since = time.monotonic()
        confirmed, self._was_reading = reading and self._was_reading, reading
        # An event loop does not show what it waits for, so a long silence has to do.
        return confirmed or time.monotonic() - self._quiet_since > _QUIET_S


def interact(
    boxes: Sequence[Box],
    commands: tuple[Command, Command],
    accepts: Callable[[Outcome], bool],
    record: bool,
    has_proc: bool,
) -> Interaction:
    """Runs a solution against an interactor so that neither outcome depends on who ends first.

    Neither ever meets SIGPIPE. The interactor meets EOF only when the solution has ended well:
    after a failure it may finish with what it was sent, and is stopped if it asks for more.
    """
    transcript = _Transcript() if record else None
    with contextlib.ExitStack() as stack:
        asking = stack.enter_context(contextlib.closing(_Channel(True, transcript)))
        answering = stack.enter_context(contextlib.closing(_Channel(False, transcript)))
        solution, interactor = _start(
            stack, boxes, commands, (asking.spoken, asking.heard), answering
        )
        answering.spoken.let_go()  # the interactor may close its output to say that it has no more
        detector = None
        moved = backed_up = False
        while not (solution.outcome and interactor.outcome):
            both = not (solution.outcome or interactor.outcome)
            relayed = (asking, answering) if transcript else ()
            pipes = [line.spoken for line in relayed if line.is_empty and line.spoken.has_writers]
            pause_ms = 0 if moved else 5 if both and not transcript else 1
            for run in _ended((solution, interactor), pipes, pause_ms):
                backed_up |= both and asking.heard.waiting() >= _BACKLOG_BYTES
                outcome = run.finish()
                if run is interactor and not accepts(outcome):
                    solution.stop()
            failed = bool(solution.outcome and not solution.outcome.succeeded)
            moved = asking.pump(bool(interactor.outcome), bool(solution.outcome) and not failed)
            moved |= answering.pump(bool(solution.outcome), not answering.spoken.has_writers)
            if failed and not interactor.outcome:
                detector = detector or _ReadDetector(interactor, has_proc)
                if detector.is_waiting(asking):
                    interactor.stop()
        turns, left_out = transcript.finish() if transcript else ((), 0)
        return Interaction(solution.outcome, interactor.outcome, turns, left_out, backed_up)


def run_buffered(boxes: Sequence[Box], commands: tuple[Command, Command]) -> Outcome | None:
    """Returns what the solution does when it never waits for the interactor to read.

    The judge holds what the solution says, up to its output limit. The solution never meets EOF,
    which could send a right program into a loop.
    """
    with contextlib.ExitStack() as stack:
        spoken, heard = (stack.enter_context(contextlib.closing(Pipe())) for _ in range(2))
        answering = stack.enter_context(contextlib.closing(_Channel(False, None)))
        solution, interactor = _start(stack, boxes, commands, (spoken, heard), answering)
        os.set_blocking(heard.writing, False)
        held, said, delivered = bytearray(), 0, 0
        while not (solution.outcome and interactor.outcome):
            overflowed = said > commands[0].caps.output_bytes
            data = b"" if overflowed else spoken.take()
            said += len(data)
            held += data
            with contextlib.suppress(BlockingIOError):
                size = os.write(heard.writing, held)
                delivered += size
                del held[:size]
            if overflowed:
                solution.stop()
            if solution.outcome and delivered > heard.waiting():
                interactor.stop()
            for run in _ended((solution, interactor), (), 0 if data else 1):
                outcome = run.finish(overflowed=overflowed and run is solution)
                if run is interactor:
                    outcome.close()
        return solution.outcome if delivered > heard.waiting() else None


def _start(
    stack: contextlib.ExitStack,
    boxes: Sequence[Box],
    commands: tuple[Command, Command],
    asking: tuple[Pipe, Pipe],
    answering: _Channel,
) -> tuple[Run, Run]:
    solution, interactor = (
        stack.enter_context(contextlib.closing(box.prepare(command, piped=True)))
        for box, command in zip(boxes, commands, strict=False)
    )
    spoken, heard = asking
    interactor.start(heard.reading, answering.spoken.writing, solution.launcher.pid)
    solution.start(answering.heard.reading, spoken.writing, interactor.launcher.pid)
    return solution, interactor


def _ended(runs: tuple[Run, Run], pipes: Iterable[Pipe], pause_ms: int) -> list[Run]:
    """Waits for an end, or for one of the pipes, and empties stderr."""
    running = [run for run in runs if not run.outcome]
    events = select.poll()
    for run in running:
        events.register(run.launcher, select.POLLIN)
    for pipe in pipes:
        events.register(pipe.reading, select.POLLIN)
    noise = sum(bool(run.drain_stderr()) for run in running)
    ready = dict(events.poll(0 if noise >= _BACKLOG_BYTES else pause_ms))
    return [run for run in running if run.launcher.fileno() in ready]
