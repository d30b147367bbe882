"""The routes of the Contest API. Clients log in with HTTP Basic; cookies count for nothing."""

import base64
import binascii
import json
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

import judge
from judge.contest import visibility
from judge.contest.errors import Ground, RefusedError
from judge.contest.records import Account, Submission
from judge.contest.visibility import Viewer
from judge.report.feedback import feedback_fields
from judge.server.contest_api import writes
from judge.server.contest_api.access import access_of
from judge.server.contest_api.feed import event_feed
from judge.server.contest_api.objects import ApiView, Json
from judge.server.guards import is_from_other_site
from judge.server.live import stream
from judge.server.routing import Access, largest_request
from judge.server.site import ContestSite, address_of
from judge.server.statuses import EXPECTED_ERRORS, status_and_message
from judge.server.visit import Form, download, number_in, read_form

_ROOTS = ("/api", "/api/v4")  # older clients of DOMjudge ask for the second
_CONTEST = "/contests/{contest}"
_OBJECTS_PER_CHUNK = 1000
_NOT_FOUND = "There is no such object."


class ApiCall(NamedTuple):
    """One request to the API."""

    site: ContestSite
    request: Request
    view: ApiView
    body: Json | Form

    @property
    def account(self) -> Account:
        """Returns the caller of an endpoint that needs a login."""
        assert self.view.viewer
        return self.view.viewer

    @property
    def json(self) -> Json:
        if isinstance(self.body, Form):
            raise RefusedError("The body must be JSON.")
        return self.body

    def submission(self) -> Submission:
        """Returns the submission that the address names, if it is the caller's to open."""
        contest = self.site.contest
        found = contest.submissions.get(number_in(self.request.path_params["id"]) or 0)
        if found is None or not self.view.submission(found):
            raise RefusedError(_NOT_FOUND, Ground.NOT_FOUND)
        if not visibility.may_open(self.view.viewer, found):
            raise RefusedError("That is another team's submission.", Ground.FORBIDDEN)
        return found


class Endpoint(NamedTuple):
    method: str
    path: str
    role: Access
    handle: Callable[[ApiCall], Response]


def _information(call: ApiCall) -> Response:
    return JSONResponse(
        {
            "version": "2023-06",
            "version_url": "https://ccs-specs.icpc.io/2023-06/contest_api",
            "provider": {"name": "judge", "version": judge.__version__},
        }
    )


def _access(call: ApiCall) -> Response:
    return JSONResponse(access_of(call.view.viewer, call.site.contest.settings))


def _own_account(call: ApiCall) -> Response:
    if call.view.viewer is None:
        raise RefusedError("You are not logged in.", Ground.NOT_FOUND)
    return JSONResponse(call.view.account(call.account))


def _scoreboard(call: ApiCall) -> Response:
    if "group_id" in call.request.query_params:
        raise RefusedError("There is no such group.")
    return JSONResponse(call.view.scoreboard())


def _objects(call: ApiCall) -> Iterable[Json]:
    lister = call.view.collections.get(call.request.path_params["collection"])
    if lister is None:
        raise RefusedError("There is no such collection.", Ground.NOT_FOUND)
    return lister()


def _collection(call: ApiCall) -> Response:
    """Lists a collection, filtered by the properties in the query that hold an id."""
    query = call.request.query_params
    wanted = {name: value or None for name, value in query.items() if name.endswith("_id")}
    objects = (
        each for each in _objects(call) if all(each.get(name) == wanted[name] for name in wanted)
    )
    return StreamingResponse(_json_list(call.site, objects), media_type="application/json")


async def _json_list(site: ContestSite, objects: Iterator[Json]) -> AsyncIterator[str]:
    """Yields a list in pieces, since all the runs of a contest can be too many to hold."""

    def next_piece() -> str:
        return ",".join(map(json.dumps, islice(objects, _OBJECTS_PER_CHUNK)))

    yield "[" + await site.in_thread(next_piece)
    while piece := await site.in_thread(next_piece):
        yield "," + piece
    yield "]"


def _one_object(call: ApiCall) -> Response:
    for each in _objects(call):
        if each["id"] == call.request.path_params["id"]:
            return JSONResponse(each)
    raise RefusedError(_NOT_FOUND, Ground.NOT_FOUND)


def _files(call: ApiCall) -> Response:
    zipped = call.site.contest.database.attachment(call.submission())
    return download("files.zip", zipped, "application/zip")


def _feedback(call: ApiCall) -> Response:
    """Serves what a submission's page shows. This is our own addition to the API."""
    contest, submission = call.site.contest, call.submission()
    judgement = contest.judgement_of(submission)
    feedback = None
    if judgement:
        result = contest.result_of(judgement)
        feedback = visibility.feedback_of(result, submission, call.account, contest.settings)
    return JSONResponse({"counts": contest.counts(submission), **feedback_fields(feedback)})


def _event_feed(call: ApiCall) -> Response:
    query, viewer = call.request.query_params, call.view.viewer
    if "since_token" in query:
        raise RefusedError("This feed has no tokens. Connect without 'since_token'.")

    def is_still_allowed() -> bool:
        return viewer is None or call.site.contest.accounts[viewer.username] == viewer

    waits = query.get("stream") not in ("false", "0")
    lines = event_feed(call.site, call.view, is_still_allowed, waits=waits)
    return stream(call.site, lines, "application/x-ndjson")


def _post_submission(call: ApiCall) -> Response:
    if isinstance(call.body, Form):
        submission = writes.submit_form(call.site.host, call.account, call.body)
    else:
        submission = writes.submit_json(call.site.host, call.account, call.body)
    return _created(call, call.view.submission(submission))


def _post_clarification(call: ApiCall) -> Response:
    clarification = writes.clarify(call.site.host, call.account, call.json)
    return _created(call, call.view.clarification(clarification))


def _created(call: ApiCall, created: Json | None) -> Response:
    assert created, "everybody sees what they have sent"
    return JSONResponse(created, 201, {"Location": f"{call.request.url.path}/{created['id']}"})


def _patch_contest(call: ApiCall) -> Response:
    if writes.change_contest(call.site.contest, call.json):
        return JSONResponse(call.view.contest_object())
    return Response(status_code=204)


ENDPOINTS = (
    Endpoint("GET", "", Access.ANYBODY, _information),
    Endpoint("GET", "/", Access.ANYBODY, _information),
    Endpoint("GET", "/contests", Access.ANYBODY, lambda c: JSONResponse([c.view.contest_object()])),
    Endpoint(
        "GET", _CONTEST, Access.ANYBODY, lambda call: JSONResponse(call.view.contest_object())
    ),
    Endpoint("PATCH", _CONTEST, Access.JURY, _patch_contest),
    Endpoint("GET", _CONTEST + "/access", Access.ANYBODY, _access),
    Endpoint("GET", _CONTEST + "/account", Access.ANYBODY, _own_account),
    Endpoint("GET", _CONTEST + "/state", Access.ANYBODY, lambda c: JSONResponse(c.view.state())),
    Endpoint("GET", _CONTEST + "/scoreboard", Access.ANYBODY, _scoreboard),
    Endpoint("GET", _CONTEST + "/event-feed", Access.ANYBODY, _event_feed),
    Endpoint("POST", _CONTEST + "/submissions", Access.TEAM, _post_submission),
    Endpoint("POST", _CONTEST + "/clarifications", Access.TEAM, _post_clarification),
    Endpoint("GET", _CONTEST + "/submissions/{id}/files", Access.TEAM, _files),
    Endpoint("GET", _CONTEST + "/submissions/{id}/feedback", Access.TEAM, _feedback),
    Endpoint("GET", _CONTEST + "/{collection}", Access.ANYBODY, _collection),
    Endpoint("GET", _CONTEST + "/{collection}/{id}", Access.ANYBODY, _one_object),
)


def api_routes(site: ContestSite) -> list[Route]:
    return [
        Route(root + endpoint.path, partial(_respond, site, endpoint), methods=[endpoint.method])
        for root in _ROOTS
        for endpoint in ENDPOINTS
    ]


def api_error(error: Exception) -> Response:
    status, message = status_and_message(error)
    headers = (
        {"WWW-Authenticate": 'Basic realm="contest", charset="UTF-8"'} if status == 401 else {}
    )
    return JSONResponse({"code": status, "message": message}, status, headers)


async def _respond(site: ContestSite, endpoint: Endpoint, request: Request) -> Response:
    try:
        call = await _checked_call(site, endpoint, request)
        response = await site.in_thread(partial(endpoint.handle, call))
    except EXPECTED_ERRORS as error:
        response = api_error(error)
    # A browser lets another site read such an answer only if it has sent no credentials.
    response.headers["Access-Control-Allow-Origin"] = "*"
    return response


async def _checked_call(site: ContestSite, endpoint: Endpoint, request: Request) -> ApiCall:
    viewer = await _viewer_of(site, request)
    if endpoint.role is not Access.ANYBODY and viewer is None:
        raise RefusedError("This needs a user name and a password.", Ground.UNKNOWN_USER)
    if endpoint.role is Access.JURY and not visibility.is_jury(viewer):
        raise RefusedError("This is only for the jury.", Ground.FORBIDDEN)
    contest_id = site.contest.settings.id
    if request.path_params.get("contest", contest_id) != contest_id:
        raise RefusedError("There is no such contest.", Ground.NOT_FOUND)
    body = {} if endpoint.method == "GET" else await _body_of(site, request)
    board = site.boards.of(is_jury=visibility.is_jury(viewer))
    return ApiCall(site, request, ApiView(site.contest, viewer, board), body)


async def _viewer_of(site: ContestSite, request: Request) -> Viewer:
    header = request.headers.get("authorization")
    if header is None:
        return None
    scheme, _, encoded = header.partition(" ")
    try:
        pair = base64.b64decode(encoded).decode(errors="replace")
    except (binascii.Error, ValueError):
        pair = ""
    username, colon, password = pair.partition(":")
    if scheme.lower() != "basic" or not colon:
        raise RefusedError("Use HTTP Basic authentication.", Ground.UNKNOWN_USER)
    logins, address = site.host.logins, address_of(request)
    return logins.recall(username, password, address) or await site.in_thread(
        partial(logins.authenticate, username, password, address), hashes=True
    )


async def _body_of(site: ContestSite, request: Request) -> Json | Form:
    if is_from_other_site(request.headers):  # a browser would add a password that it remembers
        raise RefusedError("Another site's page cannot send this.", Ground.FORBIDDEN)
    if request.headers.get("content-type", "").startswith("multipart/form-data"):
        return await read_form(request, largest_request(site.contest.settings))
    try:
        body = json.loads(await request.body())
    except (ValueError, RecursionError):
        raise RefusedError("The body is not JSON.") from None
    if not isinstance(body, dict):
        raise RefusedError("The body must be a JSON object.")
    return body
