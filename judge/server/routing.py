"""Turns pages into routes. The login, the role and the form's token are checked here, for all."""

import hmac
from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from judge.contest.errors import Ground, RefusedError
from judge.contest.logins import LOGIN_LIFE_S, new_token
from judge.contest.settings import ContestSettings
from judge.model.errors import UsageError
from judge.model.units import MIB
from judge.server.site import ContestSite
from judge.server.statuses import EXPECTED_ERRORS, status_and_message
from judge.server.visit import Visit, form_token_of, read_form, redirect

_PERCENT_ENCODING_FACTOR = 3


class Access(Enum):
    """Who may ask for a page."""

    ANYBODY = "anybody"
    TEAM = "team"
    """Any account, the jury's too."""
    JURY = "jury"


class Page(NamedTuple):
    """A page or a form's target, and who may ask for it."""

    method: str
    path: str
    role: Access
    handle: Callable[[Visit], Response]
    hashes: bool = False
    """Whether it hashes a password, which is slow."""


def largest_request(settings: ContestSettings) -> int:
    """Returns the most bytes that a request may have. It leaves room for a source's encoding."""
    return _PERCENT_ENCODING_FACTOR * settings.source_limit_bytes + MIB


def visit_of(site: ContestSite, request: Request) -> Visit:
    cookie = request.cookies.get(_cookie_name(site)) or new_token()
    return Visit(site, request, cookie, site.host.logins.account_of(cookie))


def _cookie_name(site: ContestSite) -> str:
    # A browser sends a cookie to every port, so two contests on one machine need two names.
    return f"judge-{site.contest.settings.id}"


def route_of(site: ContestSite, page: Page) -> Route:
    async def endpoint(request: Request) -> Response:
        visit = visit_of(site, request)
        try:
            response = await _answer(page, visit)
        except EXPECTED_ERRORS as error:
            response = error_page(visit, error)
        if visit.cookie != request.cookies.get(_cookie_name(site)):
            is_https = request.url.scheme == "https"
            response.set_cookie(
                _cookie_name(site), visit.cookie, LOGIN_LIFE_S, secure=is_https, httponly=True
            )
        return response

    return Route(page.path, endpoint, methods=[page.method])


async def _answer(page: Page, visit: Visit) -> Response:
    if page.method == "POST":  # read first, so that a refusal can give a pasted program back
        visit.form = await read_form(visit.request, largest_request(visit.contest.settings))
    if page.role is not Access.ANYBODY and visit.viewer is None:
        if page.method == "GET":
            return redirect("/login")
        raise RefusedError("Log in first.", Ground.FORBIDDEN)
    if page.role is Access.JURY and not visit.account.is_jury:
        raise RefusedError("This is only for the jury.", Ground.FORBIDDEN)
    if page.method == "POST":
        _check_form_token(visit)
    try:
        return await visit.site.in_thread(partial(page.handle, visit), hashes=page.hashes)
    except UsageError as error:  # a fault in the workspace, whose message may quote a test
        message = str(error) if page.role is Access.JURY else "The problem's files cannot be read."
        raise RefusedError(message) from None


def _check_form_token(visit: Visit) -> None:
    if not hmac.compare_digest(
        visit.form.text("token").encode(), form_token_of(visit.cookie).encode()
    ):
        message = "The form is out of date, or is from another site. Reload its page."
        raise RefusedError(message, Ground.FORBIDDEN)


def error_page(visit: Visit, error: Exception) -> Response:
    is_for_jury = visit.viewer is not None and visit.viewer.is_jury
    status, message = status_and_message(error, is_for_jury=is_for_jury)
    return visit.page("message.html", status, message=message, source=visit.form.text("source"))
