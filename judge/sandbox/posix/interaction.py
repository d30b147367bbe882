"""Two programs in dialogue, each one's output wired to the other's input."""

import contextlib
import os
import select
import time
from collections.abc import Callable, Iterable, Sequence

from judge.sandbox.command import Command, Interaction, Outcome
from judge.sandbox.launcher import procfs
from judge.sandbox.posix.box import Box
from judge.sandbox.posix.channels import Channel, Transcript
from judge.sandbox.posix.run import Run
from judge.sandbox.posix.streams import Pipe

_QUIET_S = 1.0
_BACKLOG_BYTES = 4096
_SHORT_PAUSE_MS = 1
_LONG_PAUSE_MS = 5


class _ReadDetector:
    """Tells when an interactor that has read everything is waiting for more."""

    def __init__(self, interactor: Run, has_proc: bool) -> None:
        self._launcher = interactor.launcher.pid
        self._has_proc = has_proc
        self._quiet_since = time.monotonic()
        self._was_reading = False

    def is_waiting(self, channel: Channel) -> bool:
        """Takes another look. It says yes once two looks in a row have found it at its input."""
        is_empty = channel.is_empty
        tree = procfs.descendants(self._launcher) if self._has_proc else {}
        is_at_pipe = _waits_at_its_only_pipe(tree)
        is_quiet = is_empty and not _sleeps(tree) and not procfs.is_busy(tree)
        if not is_quiet:
            self._quiet_since = time.monotonic()
        was_reading = self._was_reading
        self._was_reading = is_quiet and is_at_pipe
        if was_reading and self._was_reading:
            return True
        # An event loop does not show what it waits for, so a long silence has to do.
        return time.monotonic() - self._quiet_since > _QUIET_S


def _sleeps(tree: dict[int, list[str]]) -> bool:
    """Says whether a program has one thread, which will wake up by itself."""
    threads = [thread for of_process in tree.values() for thread in of_process]
    return len(threads) == 1 and procfs.waits_for_clock(threads[0])


def _waits_at_its_only_pipe(tree: dict[int, list[str]]) -> bool:
    # Between several processes, a pipe might be one of their own. A parent that only waits for its
    # child does not count.
    places = [place for place in procfs.sleeping_places(tree) if place != b"do_wait"]
    is_alone = len(tree) == 1 or len(places) == 1
    return is_alone and any(b"pipe_" in place for place in places)


class _Pair:
    """A solution and an interactor that have been started."""

    def __init__(
        self, stack: contextlib.ExitStack, boxes: Sequence[Box], commands: Sequence[Command]
    ) -> None:
        self.solution = boxes[0].prepare(commands[0], piped=True)
        stack.callback(self.solution.close)
        self.interactor = boxes[1].prepare(commands[1], piped=True)
        stack.callback(self.interactor.close)

    def start(self, from_solution: Pipe, to_interactor: Pipe, answers: Channel) -> None:
        solution, interactor = self.solution, self.interactor
        interactor.start(to_interactor.reading, answers.written.writing, solution.launcher.pid)
        solution.start(answers.read.reading, from_solution.writing, interactor.launcher.pid)

    @property
    def running(self) -> list[Run]:
        return [run for run in (self.solution, self.interactor) if not run.outcome]

    def wait(self, pause_ms: int, pipes: Iterable[Pipe] = ()) -> list[Run]:
        """Empties stderr, waits for an end or for data in a pipe, and returns the ended runs."""
        running = self.running
        events = select.poll()
        for run in running:
            events.register(run.launcher, select.POLLIN)
        for pipe in pipes:
            events.register(pipe.reading, select.POLLIN)
        stderr_bytes = sum(len(run.drain_stderr()) for run in running)
        ready = dict(events.poll(0 if stderr_bytes >= _BACKLOG_BYTES else pause_ms))
        return [run for run in running if run.launcher.fileno() in ready]


class _Dialogue:
    """Keeps a started pair's dialogue going until both have ended."""

    def __init__(self, pair: _Pair, questions: Channel, answers: Channel, has_proc: bool) -> None:
        self.backed_up = False
        self._pair = pair
        self._questions = questions
        self._answers = answers
        self._has_proc = has_proc
        self._detector: _ReadDetector | None = None

    def run(self, accepts: Callable[[Outcome], bool]) -> None:
        has_moved = False
        while self._pair.running:
            are_both_running = len(self._pair.running) == 2
            for run in self._wait(has_moved, are_both_running):
                if are_both_running and self._questions.read.waiting() >= _BACKLOG_BYTES:
                    self.backed_up = True
                outcome = run.finish()
                if run is self._pair.interactor and not accepts(outcome):
                    self._pair.solution.stop()
            has_moved = self._pump()
            self._stop_abandoned_interactor()

    def _wait(self, has_moved: bool, are_both_running: bool) -> list[Run]:
        relayed = [channel for channel in (self._questions, self._answers) if channel.is_relayed]
        pipes = [each.written for each in relayed if each.is_empty and each.written.has_writers]
        if has_moved:
            return self._pair.wait(0, pipes)
        has_nothing_to_move = are_both_running and not relayed
        return self._pair.wait(_LONG_PAUSE_MS if has_nothing_to_move else _SHORT_PAUSE_MS, pipes)

    def _pump(self) -> bool:
        """Moves what can be moved in both directions, and says whether anything was."""
        solution = self._pair.solution.outcome
        moved_question = self._questions.pump(
            has_reader_gone=self._pair.interactor.outcome is not None,
            is_at_end=solution is not None and solution.succeeded,
        )
        moved_answer = self._answers.pump(
            has_reader_gone=solution is not None, is_at_end=not self._answers.written.has_writers
        )
        return moved_question or moved_answer

    def _stop_abandoned_interactor(self) -> None:
        """Stops an interactor that asks for more from a solution that has failed."""
        solution, interactor = self._pair.solution.outcome, self._pair.interactor
        if solution is None or solution.succeeded or interactor.outcome:
            return
        if self._detector is None:
            self._detector = _ReadDetector(interactor, self._has_proc)
        if self._detector.is_waiting(self._questions):
            interactor.stop()


def interact(
    boxes: Sequence[Box],
    solution: Command,
    interactor: Command,
    accepts: Callable[[Outcome], bool],
    record: bool,
    has_proc: bool,
) -> Interaction:
    """Runs a solution against an interactor so that neither outcome depends on who ends first.

    Neither ever meets SIGPIPE. The interactor meets EOF only when the solution has ended well:
    after a failure it may finish with what it was sent, and is stopped if it asks for more.
    """
    transcript = Transcript() if record else None
    with contextlib.ExitStack() as stack:
        questions = stack.enter_context(contextlib.closing(Channel(transcript, from_solution=True)))
        answers = stack.enter_context(contextlib.closing(Channel(transcript, from_solution=False)))
        pair = _Pair(stack, boxes, (solution, interactor))
        pair.start(questions.written, questions.read, answers)
        answers.written.let_go()  # the interactor may close its output to say that it has no more
        dialogue = _Dialogue(pair, questions, answers, has_proc)
        dialogue.run(accepts)
    assert pair.solution.outcome and pair.interactor.outcome
    turns, left_out = transcript.finish() if transcript else ((), 0)
    return Interaction(
        pair.solution.outcome, pair.interactor.outcome, turns, left_out, dialogue.backed_up
    )


class _Buffer:
    """Takes all that a solution writes, up to a limit, and passes it on as it is read."""

    def __init__(self, stack: contextlib.ExitStack, limit: int) -> None:
        self.written = stack.enter_context(contextlib.closing(Pipe()))
        self.read = stack.enter_context(contextlib.closing(Pipe()))
        os.set_blocking(self.read.writing, False)
        self._limit = limit
        self._held = bytearray()
        self._taken = 0
        self._passed_on = 0

    @property
    def has_overflowed(self) -> bool:
        return self._taken > self._limit

    @property
    def was_read(self) -> bool:
        """Says whether the interactor has read anything at all."""
        return self._passed_on > self.read.waiting()

    def pump(self) -> bool:
        """Moves what can be moved, and says whether the solution had written anything."""
        data = b"" if self.has_overflowed else self.written.take()
        self._taken += len(data)
        self._held += data
        with contextlib.suppress(BlockingIOError):
            size = os.write(self.read.writing, self._held)
            self._passed_on += size
            del self._held[:size]
        return bool(data)


def run_buffered(boxes: Sequence[Box], solution: Command, interactor: Command) -> Outcome | None:
    """Returns what the solution does when it never waits for the interactor to read.

    The result is None if the interactor reads nothing. The solution never meets EOF, which could
    send a right program into a loop.
    """
    with contextlib.ExitStack() as stack:
        buffer = _Buffer(stack, solution.caps.output_bytes)
        answers = stack.enter_context(contextlib.closing(Channel(None, from_solution=False)))
        pair = _Pair(stack, boxes, (solution, interactor))
        pair.start(buffer.written, buffer.read, answers)
        while pair.running:
            has_moved = buffer.pump()
            if buffer.has_overflowed:
                pair.solution.stop()
            if pair.solution.outcome and buffer.was_read:
                pair.interactor.stop()
            for run in pair.wait(0 if has_moved else _SHORT_PAUSE_MS):
                if run is pair.solution:
                    run.finish(overflowed=buffer.has_overflowed)
                else:
                    run.finish().close()
        return pair.solution.outcome if buffer.was_read else None
