"""Runs a program for a person who watches. The judge relays, so it never holds their streams."""

import contextlib
import os
import select
import tty

from judge.sandbox.command import Command, Live, Outcome
from judge.sandbox.posix.box import Box
from judge.sandbox.posix.streams import CHUNK, Pipe, private_copy

_PAUSE_S = 0.01


class _Feeder:
    """Copies from a descriptor to the program, without ever waiting for either."""

    def __init__(self, source: int) -> None:
        self.source: int | None = source
        self.pipe = Pipe()
        self.held = b""
        os.set_blocking(self.pipe.writing, False)

    def waits_for(self) -> tuple[list[int], list[int]]:
        """Returns the descriptors to be read, and those to be written."""
        if self.held or self.source is None:
            return [], [self.pipe.writing] if self.held else []
        return [self.source], []

    def advance(self, readable: list[int]) -> None:
        if self.source is not None and self.source in readable:
            self.held = os.read(self.source, CHUNK)
            if not self.held:
                self.source = None
                self.pipe.let_go()
        if self.held:
            with contextlib.suppress(BlockingIOError):
                self.held = self.held[os.write(self.pipe.writing, self.held) :]

    def close(self) -> None:
        self.pipe.close()


def run_live(box: Box, command: Command, live: Live) -> Outcome:
    with contextlib.ExitStack() as stack:
        feeder = (
            None
            if live.stdin is None
            else stack.enter_context(contextlib.closing(_Feeder(live.stdin)))
        )
        stdin = os.dup(feeder.pipe.reading) if feeder else private_copy(command.stdin)
        heard, stdout = os.openpty() if live.like_terminal else os.pipe()
        for descriptor in (stdin, heard, stdout):
            stack.callback(os.close, descriptor)
        if live.like_terminal:
            tty.setraw(stdout)
        run = stack.enter_context(
            contextlib.closing(box.prepare(command._replace(warm=False), piped=True))
        )
        run.start(stdin, stdout)
        printed, ended = 0, False
        while True:
            reads, writes = feeder.waits_for() if feeder and not ended else ([], [])
            reads += [heard] if ended else [heard, run.launcher.fileno()]
            readable, _, _ = select.select(reads, writes, [], _PAUSE_S)
            if heard in readable:
                data = os.read(heard, CHUNK)
                printed += len(data)
                live.on_stdout(data)
            if said := run.drain_stderr():
                live.on_stderr(said)
            if ended and heard not in readable:
                return run.finish(overflowed=printed > command.caps.output_bytes)
            if feeder:
                feeder.advance(readable)
            if printed > command.caps.output_bytes and not ended:
                run.stop()
            ended = ended or run.launcher.fileno() in readable
