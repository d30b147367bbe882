"""A bare HTTP client for the benchmarks of servers.

The clients share the server's two cores. A full library spends more on a request than the server
does, and would be what is measured.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from typing import NamedTuple


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes = b""


class Connection:
    """One connection to a port of this machine."""

    def __init__(self, port: int) -> None:
        self._port = port

    async def __aenter__(self) -> "Connection":
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self._port)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._writer.close()

    async def request(self, path: str, headers: Mapping[str, str], body: bytes | None) -> Reply:
        """Sends a POST, or without a body a GET."""
        reply = await self._start(path, headers, body)
        length = int(reply.headers["content-length"])
        return reply._replace(body=await self._reader.readexactly(length))

    async def stream(self, path: str, headers: Mapping[str, str]) -> AsyncIterator[bytes]:
        """Yields the chunks of a reply that lasts."""
        reply = await self._start(path, headers, None)
        assert reply.status == 200, reply
        while length := int(await self._reader.readline(), 16):
            yield (await self._reader.readexactly(length + 2))[:-2]

    async def _start(self, path: str, headers: Mapping[str, str], body: bytes | None) -> Reply:
        lines = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.1", "Host: 127.0.0.1"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        lines += [f"Content-Length: {len(body or b'')}", "", ""]
        self._writer.write("\r\n".join(lines).encode() + (body or b""))
        head = (await self._reader.readuntil(b"\r\n\r\n")).decode()
        fields = re.findall(r"\n([\w-]+): ([^\r]*)", head)
        return Reply(int(head.split()[1]), {name.lower(): value for name, value in fields})


def memory_mib(pid: int, field: str) -> float:
    """Returns a process's resident memory: `VmRSS` is the present one, and `VmHWM` the peak."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) / 1024
