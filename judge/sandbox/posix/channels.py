"""One direction of a dialogue between two programs, and the record of what they said."""

import contextlib
import os
from collections import deque

from judge.sandbox.command import Turn
from judge.sandbox.posix.streams import Pipe

_KEPT_TURNS = 250
_KEPT_BYTES = 200


class Transcript:
    """The first and the last lines of a dialogue, each cut to a length that can be shown."""

    def __init__(self) -> None:
        self._opening: list[Turn] = []
        self._closing: deque[Turn] = deque(maxlen=_KEPT_TURNS)
        self._turns = 0
        self._unfinished = {True: b"", False: b""}
        """The start of the line that each side is writing, by whether it is the solution."""

    def add(self, from_solution: bool, data: bytes) -> None:
        *lines, rest = (self._unfinished[from_solution] + data).split(b"\n")
        self._unfinished[from_solution] = rest[:_KEPT_BYTES]
        for line in lines:
            self._turns += 1
            kept = self._opening if len(self._opening) < _KEPT_TURNS else self._closing
            kept.append(Turn(from_solution, line[:_KEPT_BYTES]))

    def finish(self) -> tuple[tuple[Turn, ...], int]:
        """Returns the turns that were kept, and how many are missing between them."""
        for from_solution in (False, True):
            if self._unfinished[from_solution]:
                self.add(from_solution, b"\n")
        return (*self._opening, *self._closing), max(0, self._turns - 2 * _KEPT_TURNS)


class Channel:
    """A single pipe from one program to the other, or two with the judge recording in between."""

    def __init__(self, transcript: Transcript | None, from_solution: bool) -> None:
        self.is_relayed = transcript is not None
        self.written = Pipe()
        """The pipe that the one program writes to."""
        self.read = Pipe() if self.is_relayed else self.written
        """The pipe that the other program reads from."""
        self._transcript = transcript
        self._from_solution = from_solution
        self._held = b""
        if self.is_relayed:
            os.set_blocking(self.read.writing, False)

    @property
    def is_empty(self) -> bool:
        return not (self._held or self.written.waiting() or self.read.waiting())

    def pump(self, has_reader_gone: bool, is_at_end: bool) -> bool:
        """Moves what can be moved, and says whether anything was.

        Once the reader has gone, what is written is discarded. If `is_at_end`, the reader meets
        EOF after the rest.
        """
        data = b""
        if has_reader_gone or (self.is_relayed and not self._held):
            data = self.written.take()
        is_passed_on = True
        if self._transcript:
            self._transcript.add(self._from_solution, data)
            self._held = b"" if has_reader_gone else self._held + data
            self._pass_on()
            is_passed_on = not self._held and not self.written.waiting()
        if is_at_end and is_passed_on:
            self.read.let_go()
        return bool(data)

    def _pass_on(self) -> None:
        if self._held:
            with contextlib.suppress(BlockingIOError):
                self._held = self._held[os.write(self.read.writing, self._held) :]

    def close(self) -> None:
        self.written.close()
        self.read.close()
