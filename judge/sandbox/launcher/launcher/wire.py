"""Messages between the judge and a launcher: a length, marshalled values and descriptors."""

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

_MARSHAL_VERSION = 4  # the newest that every supported Python reads
_INT = 4
_MOST_DESCRIPTORS = 4


def send(channel: _socket.socket, message: Any, descriptors: Sequence[int] = ()) -> None:
    body = marshal.dumps(message, _MARSHAL_VERSION)
    data = len(body).to_bytes(_INT, sys.byteorder) + body
    packed = b"".join([number.to_bytes(_INT, sys.byteorder) for number in descriptors])
    rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)] if packed else []
    sent = channel.sendmsg([data], rights)
    if sent < len(data):
        channel.sendall(data[sent:])


def receive(channel: _socket.socket) -> tuple[Any, list[int]]:
    """Raises EOFError when the other side has gone."""
    space = _socket.CMSG_SPACE(_MOST_DESCRIPTORS * _INT)
    try:
        header, rights, _, _ = channel.recvmsg(_INT, space, _socket.MSG_WAITALL)
        size = int.from_bytes(header, sys.byteorder)
        body = channel.recv(size, _socket.MSG_WAITALL) if size else b""
    except ConnectionError:
        raise EOFError from None
    descriptors = memoryview(rights[0][2]).cast("i").tolist() if rights else []
    return marshal.loads(body), descriptors
