"""Puts the routes of a contest together."""

from collections.abc import Callable

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from judge.app.hosting.host import Host
from judge.server import templating
from judge.server.contest_api.routes import api_error, api_routes
from judge.server.guards import Guards
from judge.server.live import live_route
from judge.server.pages import entrance, jury, jury_problems, questions, scoreboard, solving
from judge.server.routing import error_page, largest_request, route_of, visit_of
from judge.server.site import ContestSite

PAGES = (
    *entrance.PAGES,
    *solving.PAGES,
    *questions.PAGES,
    *scoreboard.PAGES,
    *jury.PAGES,
    *jury_problems.PAGES,
)
_CACHED_FOR_A_WHILE = {"Cache-Control": "max-age=600"}


def contest_app(host: Host, is_stopping: Callable[[], bool]) -> ASGIApp:
    site = ContestSite(host, is_stopping)

    async def style_sheet(request: Request) -> Response:
        return Response(templating.style_sheet(), 200, _CACHED_FOR_A_WHILE, "text/css")

    async def script(request: Request) -> Response:
        return Response(templating.script(), 200, _CACHED_FOR_A_WHILE, "text/javascript")

    async def no_such_route(request: Request, error: Exception) -> Response:
        if request.url.path.startswith("/api"):
            return api_error(error)
        return error_page(visit_of(site, request), error)

    routes = [
        *(route_of(site, page) for page in PAGES),
        live_route(site),
        Route("/static/style.css", style_sheet),
        Route("/static/pages.js", script),
        *api_routes(site),
    ]
    app = Starlette(routes=routes, exception_handlers={HTTPException: no_such_route})
    return Guards(app, largest_request(host.contest.settings))
