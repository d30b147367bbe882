"""Runs a program for a person who watches. The judge relays, so it never holds their streams."""

import contextlib
import os
import select
import tty

from judge.sandbox.command import Command, Live, Outcome
from judge.sandbox.posix.box import Box
from judge.sandbox.posix.run import Run
from judge.sandbox.posix.streams import CHUNK, Pipe, private_copy

_PAUSE_S = 0.01


class _Feeder:
    """Copies from a descriptor, if there is one, to the program, without waiting for either."""

    def __init__(self, source: int | None) -> None:
        self.pipe = Pipe()
        self._source = source
        self._held = b""
        os.set_blocking(self.pipe.writing, False)

    def waits_for(self) -> tuple[list[int], list[int]]:
        """Returns the descriptors that it wants to read, and those that it wants to write."""
        if self._held:
            return [], [self.pipe.writing]
        if self._source is None:
            return [], []
        return [self._source], []

    def advance(self, readable: list[int]) -> None:
        """Reads from the source if that is among `readable`, and writes what the pipe takes."""
        if self._source is not None and self._source in readable:
            self._held = os.read(self._source, CHUNK)
            if not self._held:
                self._source = None
                self.pipe.let_go()
        if self._held:
            with contextlib.suppress(BlockingIOError):
                self._held = self._held[os.write(self.pipe.writing, self._held) :]

    def close(self) -> None:
        self.pipe.close()


class _Relay:
    """Passes a run's standard output, which comes from the descriptor `output`, and stderr on."""

    def __init__(self, run: Run, output: int, live: Live) -> None:
        self.output = output
        self.printed_bytes = 0
        self._run = run
        self._live = live

    def advance(self, readable: list[int]) -> None:
        if self.output in readable:
            data = os.read(self.output, CHUNK)
            self.printed_bytes += len(data)
            self._live.on_stdout(data)
        stderr = self._run.drain_stderr()
        if stderr:
            self._live.on_stderr(stderr)

    def pass_on_the_rest(self) -> None:
        while True:
            readable, _, _ = select.select([self.output], [], [], _PAUSE_S)
            self.advance(readable)
            if not readable:
                return


def run_live(box: Box, command: Command, live: Live) -> Outcome:
    """Runs a command whose output is passed on as it comes."""
    limit = command.caps.output_bytes
    with contextlib.ExitStack() as stack:
        feeder = stack.enter_context(contextlib.closing(_Feeder(live.stdin)))
        stdin = private_copy(command.stdin) if live.stdin is None else os.dup(feeder.pipe.reading)
        output, stdout = os.openpty() if live.like_terminal else os.pipe()
        for descriptor in (stdin, output, stdout):
            stack.callback(os.close, descriptor)
        if live.like_terminal:
            tty.setraw(stdout)
        run = box.prepare(command._replace(warm=False), piped=True)
        stack.callback(run.close)
        run.start(stdin, stdout)
        relay = _Relay(run, output, live)
        _relay_until_ended(run, relay, feeder, limit)
        relay.pass_on_the_rest()
        return run.finish(overflowed=relay.printed_bytes > limit)


def _relay_until_ended(run: Run, relay: _Relay, feeder: _Feeder, limit: int) -> None:
    readable: list[int] = []
    while run.launcher.fileno() not in readable:
        to_read, to_write = feeder.waits_for()
        to_read += [relay.output, run.launcher.fileno()]
        readable, _, _ = select.select(to_read, to_write, [], _PAUSE_S)
        relay.advance(readable)
        feeder.advance(readable)
        if relay.printed_bytes > limit:
            run.stop()
