"""Guesses at what a Python program prints, from an interpreter that runs it again and again.

A guess costs a fraction of a run, as nothing is forked. But one run can leave traces that the next
one sees, so a guess may only ever save work: nothing that is reported or stored may rest on it.
"""

import _socket
import contextlib
import io
import struct
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from judge.sandbox.box import Box
from judge.sandbox.command import Command, Outcome
from judge.sandbox.launcher import wire

_MOST_INPUT = 1 << 16  # beside more than this, the start of a program hardly counts
_MOST_OUTPUT = 1 << 22
# A guess that takes longer saves too little. The first also has the program's imports to do.
_PATIENCE_S, _FIRST_PATIENCE_S = 0.1, 0.5
_LIFETIME_S = 1e6
_CHECKED_FIRST, _CHECKED_EVERY = 2, 50


class _Resident:
    """One interpreter, in a box of its own."""

    def __init__(self, box: Box, command: Command) -> None:
        self.successes = 0
        self._caps = command.caps
        self._patience_s = _FIRST_PATIENCE_S
        with contextlib.ExitStack() as stack:
            stack.callback(box.close)
            self._channel, theirs = _socket.socketpair()
            stack.callback(self._channel.close)
            with contextlib.closing(theirs):
                caps = command.caps._replace(cpu_s=_LIFETIME_S, idle_s=_LIFETIME_S)
                run = box.prepare(command._replace(caps=caps), piped=False, resident=True)
                stack.callback(run.close)
                if run.warm:  # otherwise the first request finds nobody there
                    run.start(theirs.fileno(), theirs.fileno())
            self.close = stack.pop_all().close

    def run(self, request: dict[str, Any]) -> Outcome | None:
        """None if the program failed. After OSError or EOFError this resident is of no more use.

        Time and memory must stay far below the caps, as neither is measured as in a real run.
        """
        seconds = min(self._patience_s, self._caps.cpu_s / 4)
        self._patience_s = _PATIENCE_S
        deadline = time.monotonic() + seconds
        self._channel.settimeout(seconds)
        wire.send(self._channel, {**request, "memory": self._caps.memory_bytes // 2})
        layout = f"={1 + len(request['collect'])}q"
        sizes = struct.unpack(layout, self._take(struct.calcsize(layout), deadline))
        if max(sizes) > min(_MOST_OUTPUT, self._caps.output_bytes):
            raise EOFError
        stdout, *parts = (io.BytesIO(self._take(size, deadline)) for size in sizes)
        if sizes[0] < 0:
            return None
        self.successes += 1
        named = zip(request["collect"], parts, sizes[1:], strict=True)
        files = {name: part for name, part, size in named if size >= 0}
        return Outcome(0, None, 0.0, 0.0, 0, stdout, b"", files)

    def _take(self, size: int, deadline: float) -> bytes:
        data = b""
        while len(data) < size:
            self._channel.settimeout(max(deadline - time.monotonic(), 0))
            if not (more := self._channel.recv(size - len(data))):
                raise EOFError
            data += more
        return data


@dataclass
class _Program:
    idle: list[_Resident] = field(default_factory=list)
    served: int = 0
    lost: int = 0
    differs: bool = False

    @property
    def worth_guessing(self) -> bool:
        return not self.differs and self.lost <= 2 + self.served // 20


class Residents:
    """For any number of threads."""

    def __init__(self, new_box: Callable[[], Box]) -> None:
        self._new_box = new_box
        self._programs: dict[object, _Program] = {}

    def guess(self, command: Command, run: Callable[[Command], Outcome]) -> Outcome | None:
        """The outcome of a run that succeeded, or None.

        Now and then a guess is checked by `run`. After one that differs, the program gets no more.
        """
        request = _request(command)
        if request is None:
            return None
        start = command.argv[: len(command.argv) - len(request["arguments"])]
        program = self._programs.setdefault((start, command.env, command.caps), _Program())
        if not program.worth_guessing:
            return None
        try:
            resident = program.idle.pop()
        except IndexError:
            resident = _Resident(self._new_box(), command._replace(argv=start, files={}))
        try:
            guessed = resident.run(request)
        except (OSError, EOFError):
            resident.close()
            program.lost += 1
            return None
        program.served += 1
        try:
            count = resident.successes
            if guessed and (count <= _CHECKED_FIRST or count % _CHECKED_EVERY == 0):
                program.differs |= not _borne_out(guessed, command, run)
        finally:
            program.idle.append(resident)
        return None if program.differs else guessed

    def close(self) -> None:
        """No guess may be under way."""
        for program in self._programs.values():
            while program.idle:
                program.idle.pop().close()


def _request(command: Command) -> dict[str, Any] | None:
    """None unless it is a Python program that may start warm, with little to read."""
    streams = [command.stdin or io.BytesIO(), *command.files.values()]
    contents = [stream.getvalue() for stream in streams if isinstance(stream, io.BytesIO)]
    small = len(contents) == len(streams) and sum(map(len, contents)) <= _MOST_INPUT
    if not (command.script and command.warm and small):
        return None
    return {
        "arguments": command.argv[command.script[1] + 1 :],
        "stdin": contents[0],
        "files": dict(zip(command.files, contents[1:], strict=True)),
        "collect": command.collect,
    }


def _borne_out(guessed: Outcome, command: Command, run: Callable[[Command], Outcome]) -> bool:
    with contextlib.closing(run(command)) as real:
        for stream in filter(None, (command.stdin, *command.files.values())):
            stream.seek(0)  # the caller may yet run the command itself
        return real.succeeded and _products(real) == _products(guessed)


def _products(outcome: Outcome) -> dict[str, bytes]:
    products = {}
    for name, stream in (("", outcome.stdout), *outcome.files.items()):
        products[name] = stream.read(_MOST_OUTPUT + 1)
        stream.seek(0)
    return products
