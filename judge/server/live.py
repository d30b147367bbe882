"""The streams that keep open pages up to date, as server-sent events.

Each stream looks for a change a few times a second. That costs less than it may seem, since it only
compares two short texts, and it also catches the changes that the clock brings.
"""

import asyncio
from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from judge.contest.visibility import is_jury
from judge.server.boards import Board
from judge.server.routing import visit_of
from judge.server.site import ContestSite
from judge.server.visit import Visit, stamp_for

_MOST_STREAMS = 3000
_TEAM_PAUSE_S = 0.25
_WATCHER_PAUSE_S = 1.0
"""For the jury and for scoreboards, whose pages change with everybody's submissions."""
_KEEP_ALIVE_S = 20


def stream(site: ContestSite, chunks: AsyncIterator[str], media_type: str) -> Response:
    """Returns a response that lasts. There is a limit to those, so that pages still get through."""
    if site.open_streams >= _MOST_STREAMS:
        return Response(status_code=503)

    async def counted() -> AsyncIterator[str]:
        site.open_streams += 1
        try:
            async for chunk in chunks:
                yield chunk
        finally:
            site.open_streams -= 1

    # The header keeps nginx from holding the events back.
    return StreamingResponse(counted(), media_type=media_type, headers={"X-Accel-Buffering": "no"})


def live_route(site: ContestSite) -> Route:
    """Returns the route of `/events`. Its query has the stamps of what the page shows."""

    async def events(request: Request) -> Response:
        return stream(site, _events(visit_of(site, request)), "text/event-stream")

    return Route("/events", events)


async def _events(visit: Visit) -> AsyncIterator[str]:
    site, query = visit.site, visit.request.query_params
    stamp = query.get("stamp")
    has_board = "board" in query
    boards = site.boards.of(is_jury=is_jury(visit.viewer) and query.get("audience") == "jury")
    board = boards.current() if has_board else Board([], {}, "")
    if board.stamp != query.get("board"):
        board = Board([], {}, "")  # which rows the page has is not known, so it gets them all
    pause_s = _WATCHER_PAUSE_S if has_board or is_jury(visit.viewer) else _TEAM_PAUSE_S
    silent_s = 0.0

    yield "retry: 2000\n\n"
    while not site.is_stopping() and _is_still_logged_in(visit):
        if stamp != (latest := stamp_for(site.contest, visit.viewer)):
            stamp = latest
            yield f"event: changed\ndata: {stamp}\n\n"
        await asyncio.sleep(pause_s)
        silent_s += pause_s
        if has_board:
            recent, update = boards.update_after(board)
            if recent.stamp != board.stamp:
                board = recent
                yield f"event: board\ndata: {update}\n\n"
        if silent_s >= _KEEP_ALIVE_S:
            silent_s = 0
            yield ":\n\n"


def _is_still_logged_in(visit: Visit) -> bool:
    return visit.viewer is None or visit.host.logins.account_of(visit.cookie) is not None
