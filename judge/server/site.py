"""What the routes of one contest share."""

from collections.abc import Callable
from typing import TypeVar

import anyio.to_thread
from starlette.requests import Request

from judge.app.hosting.host import Host
from judge.server.boards import Boards

_Result = TypeVar("_Result")

_PAGE_THREADS = 8
_HASHING_THREADS = 2


class ContestSite:
    """A hosted contest, with its scoreboards and the threads on which requests are handled."""

    def __init__(self, host: Host, is_stopping: Callable[[], bool]) -> None:
        self.host = host
        self.contest = host.contest
        self.boards = Boards(host.contest)
        self.is_stopping = is_stopping
        self.open_streams = 0
        self._page_threads = anyio.CapacityLimiter(_PAGE_THREADS)
        self._hashing_threads = anyio.CapacityLimiter(_HASHING_THREADS)

    async def in_thread(self, work: Callable[[], _Result], *, hashes: bool = False) -> _Result:
        """Does work that may block. Hashing has threads of its own, so that it holds up no page."""
        limiter = self._hashing_threads if hashes else self._page_threads
        return await anyio.to_thread.run_sync(work, limiter=limiter)


def address_of(request: Request) -> str:
    """Returns the client's address. Behind a proxy on this machine, it is the one forwarded."""
    return request.client.host if request.client else ""
