"""The judge's end of one interpreter that runs a Python program again and again."""

import _socket
import contextlib
import io
import select
import struct
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from judge.sandbox.command import Command, Outcome
from judge.sandbox.launcher import wire
from judge.sandbox.launcher.persistent import HOLD_BACK_S
from judge.sandbox.posix.box import Box

MOST_INPUT = 1 << 16  # beside more than this, the start of a program hardly counts
MOST_OUTPUT = 1 << 20
# A run that takes longer saves too little. The first also has the program's imports to do.
_TIMEOUT_S, _FIRST_TIMEOUT_S = 0.1, 0.5
_LIFETIME_S = 1e6

Request = dict[str, Any]
"""One run's arguments and input, as `launcher/persistent.py` takes them."""


def request_for(command: Command) -> Request | None:
    """Returns None unless it is a Python program that may start warm, with little to read."""
    streams = [command.stdin or io.BytesIO(), *command.files.values()]
    contents = [stream.getvalue() for stream in streams if isinstance(stream, io.BytesIO)]
    small = len(contents) == len(streams) and sum(map(len, contents)) <= MOST_INPUT
    if command.workdir or not (command.script and command.warm and small):
        return None
    return {
        "arguments": command.argv[command.script[1] + 1 :],
        "stdin": contents[0],
        "files": dict(zip(command.files, contents[1:], strict=True)),
        "collect": command.collect,
    }


class PersistentInterpreter:
    """An interpreter that stays for many runs of one program.

    It is given up well before the caps, since its time and memory are not measured run by run.
    """

    def __init__(self, box: Box, command: Command) -> None:
        """Takes the box over."""
        self.runs = 0
        self.runs_by_exit_code: Counter[int] = Counter()
        self.lost = False
        """Whether it has ended, or has been too slow, too large or too wordy to be of use."""
        self._caps = command.caps
        self._received = b""
        self._timeout_s = _FIRST_TIMEOUT_S
        with contextlib.ExitStack() as stack:
            stack.callback(box.close)
            self._channel, theirs = _socket.socketpair()
            stack.callback(self._channel.close)
            with contextlib.closing(theirs):
                caps = command.caps._replace(cpu_s=_LIFETIME_S, idle_s=_LIFETIME_S)
                run = box.prepare(command._replace(caps=caps), piped=False, persistent=True)
                stack.callback(run.close)
                if run.warm:  # otherwise the first request finds nobody there
                    run.start(theirs.fileno(), theirs.fileno())
            self.close = stack.pop_all().close
        self._channel.settimeout(_FIRST_TIMEOUT_S)
        self._events = select.poll()
        self._events.register(self._channel, select.POLLIN)

    def run(self, requests: Sequence[dict[str, Any]]) -> Iterator[Outcome]:
        """Yields each outcome. It ends early if the interpreter is lost."""
        try:
            most_s, most_memory = self._caps.cpu_s / 3, self._caps.memory_bytes // 2
            self._channel.sendall(wire.encode((requests, most_s, most_memory)))
            for request in requests:
                yield self._reply(request["collect"])
        except OSError:
            self.lost = True

    def _reply(self, names: tuple[str, ...]) -> Outcome:
        deadline = time.monotonic() + HOLD_BACK_S + self._timeout_s
        self._timeout_s = _TIMEOUT_S
        layout = f"={3 + len(names)}q"
        sizes = struct.unpack(layout, self._take(struct.calcsize(layout), deadline))
        if max(sizes) > min(MOST_OUTPUT, self._caps.output_bytes):
            raise ConnectionAbortedError
        status, stdout, stderr, *parts = [self._part(size, deadline) for size in sizes]
        if status is None or stdout is None or stderr is None:  # the program wrote to the channel
            raise ConnectionAbortedError
        exit_code = int.from_bytes(status.read(1), "big")
        self.runs += 1
        self.runs_by_exit_code[exit_code] += 1
        files = {name: part for name, part in zip(names, parts, strict=True) if part}
        return Outcome(exit_code, None, 0.0, 0.0, 0, stdout, stderr.read(), files)

    def _part(self, size: int, deadline: float) -> io.BytesIO | None:
        """Returns the next part of a reply, or None for the size -1, which marks a missing one."""
        return None if size < 0 else io.BytesIO(self._take(size, deadline))

    def _take(self, size: int, deadline: float) -> bytes:
        while len(self._received) < size:
            left_ms = max(deadline - time.monotonic(), 0) * 1000
            if not self._events.poll(left_ms):
                raise TimeoutError
            more = self._channel.recv(1 << 16)
            if not more:
                raise ConnectionResetError
            self._received += more
        data, self._received = self._received[:size], self._received[size:]
        return data
