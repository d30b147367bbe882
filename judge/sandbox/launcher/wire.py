"""The messages between the judge and a launcher, over a Unix socket.

A message is a 4-byte length and a marshalled value. A length of 0 asks for a run, and comes with
the run's file descriptors. The reply to that is a report of fixed size, so that the executor in C
needs to parse nothing. Two tests of one program look like this:

    judge                                   launcher
    the system's set-up              -->
                                     <--    its process id, and its start-up time
    a plan: calls and limits         -->
    run, with stdin, stdout, ...     -->
                                     <--    report
    run, with stdin, stdout, ...     -->
    STOP, to end that run early      -->
                                     <--    report
    QUIT, or the end of the stream   -->
"""

from __future__ import annotations

import _socket
import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

STOP = "stop"
QUIT = "quit"
RUN_SIZE = 0

REPORT = "=iiiiddq"
"""The layout of a report, as `struct report` in executor.c has it.

Its fields are the wait status; the index into STOPS; whether the program was stopped while one
thread waited for another; the errno if it could not be started; CPU seconds; wall-clock seconds;
and peak memory in bytes.
"""
STOPS = (None, "cpu", "idle", "memory", "tasks", "scratch", "request")

# A plan's memory starts with these ints, by their indexes, which the launcher fills in.
STDIN, STDOUT, STDERR, RULESET = range(4)
GROUP, CHANNEL, ERRORS_READ_END, ERRORS_WRITE_END = range(4, 8)
SLOTS = 8

# The kinds of argument that a call in a plan can have.
NUMBER, ADDRESS, INT_AT_ADDRESS = range(3)

_MARSHAL_VERSION = 4  # the newest that every supported Python reads
_INT = 4
_MOST_DESCRIPTORS = 4
_RUN_HEADER = RUN_SIZE.to_bytes(_INT, sys.byteorder)


def encode(value: Any) -> bytes:
    """Returns the message that holds a value."""
    body = marshal.dumps(value, _MARSHAL_VERSION)
    return len(body).to_bytes(_INT, sys.byteorder) + body


def send_run(channel: _socket.socket, descriptors: Sequence[int]) -> None:
    packed = b"".join([number.to_bytes(_INT, sys.byteorder) for number in descriptors])
    channel.sendmsg([_RUN_HEADER], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)])


def receive_header(channel: _socket.socket) -> tuple[int, list[int]]:
    """Returns the size of the next message, and its descriptors. Raises EOFError."""
    space = _socket.CMSG_SPACE(_MOST_DESCRIPTORS * _INT)
    try:
        header, rights, _, _ = channel.recvmsg(_INT, space, _socket.MSG_WAITALL)
    except ConnectionError:
        raise EOFError from None
    if len(header) < _INT:
        raise EOFError
    descriptors = memoryview(rights[0][2]).cast("i").tolist() if rights else []
    return int.from_bytes(header, sys.byteorder), descriptors


def receive_bytes(channel: _socket.socket, size: int) -> bytes:
    """Returns exactly so many bytes. Raises EOFError when the other side has gone."""
    data = b""
    while len(data) < size:
        try:
            part = channel.recv(size - len(data))
        except ConnectionError:
            raise EOFError from None
        if not part:
            raise EOFError
        data += part
    return data


def receive(channel: _socket.socket) -> Any:
    """Returns the value in the next message. Raises EOFError."""
    size, _ = receive_header(channel)
    return marshal.loads(receive_bytes(channel, size))
