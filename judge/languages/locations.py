"""Remembers a toolchain's reply to `locate`, which for Python takes longer than three tests do.

A reply is kept only if it names the very program that was asked. A shim names another program, and
its choice can depend on files that nobody could list. A kept reply is used while the environment
is the same, and the program and every path in the reply are unchanged. Installing a package
changes its folder, so a new `.pth` file is noticed.
"""

import contextlib
import json
import os
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from judge.files import write_file

_VARIABLES_OF_THE_MOMENT = ("PWD", "OLDPWD", "SHLVL", "_")


def remembered_reply(command: Sequence[str], cache: Path, ask: Callable[[], str]) -> str:
    """Returns the reply that was kept for this command if it still holds, and otherwise asks."""
    path = cache / "locations" / f"{_checksum(command):08x}.json"
    with contextlib.suppress(OSError, ValueError, TypeError):
        reply, circumstances = json.loads(path.read_bytes())
        if circumstances == _circumstances(command, str(reply)):
            return str(reply)
    reply = ask()
    if reply.partition("\n")[0] == command[0]:
        with contextlib.suppress(OSError):  # it will only be asked again
            write_file(path, json.dumps([reply, _circumstances(command, reply)]).encode())
    return reply


def _circumstances(command: Sequence[str], reply: str) -> str:
    """Describes all that a reply depends on. The environment may be secret, so it is summed."""
    variables = [item for item in os.environ.items() if item[0] not in _VARIABLES_OF_THE_MOMENT]
    stamps = [_stamp(line) for line in reply.split("\n") if line.startswith("/")]
    return repr((command, reply, _checksum(sorted(variables)), stamps))


def _checksum(value: object) -> int:
    return zlib.crc32(ascii(value).encode())


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns
