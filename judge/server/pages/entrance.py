"""Logging in, joining and logging out."""

from starlette.responses import Response

from judge.contest.errors import RefusedError
from judge.contest.logins import new_token
from judge.contest.records import Account
from judge.server.routing import Access, Page
from judge.server.site import address_of
from judge.server.statuses import status_and_message
from judge.server.visit import Visit, redirect


def entrance_page(visit: Visit, refusal: RefusedError | None = None) -> Response:
    """Shows the forms to log in and to join, with what was typed if that has been refused."""
    status, message = status_and_message(refusal) if refusal else (200, "")
    return visit.page("entrance.html", status, message=message, form=visit.form)


def log_in(visit: Visit) -> Response:
    username, password = visit.form.text("username"), visit.form.text("password")
    try:
        account = visit.host.logins.authenticate(username, password, address_of(visit.request))
    except RefusedError as refusal:
        return entrance_page(visit, refusal)
    _begin_login(visit, account)
    return redirect("/jury" if account.is_jury else "/")


def join(visit: Visit) -> Response:
    name, code = visit.form.text("name"), visit.form.text("code")
    try:
        credentials = visit.host.accounts.join(name, code, address_of(visit.request))
    except RefusedError as refusal:
        return entrance_page(visit, refusal)
    _begin_login(visit, credentials.account)
    return visit.page("welcome.html", credentials=credentials)


def _begin_login(visit: Visit, account: Account) -> None:
    # The token is always a new one, since somebody else may have planted the old one.
    visit.host.logins.end(visit.cookie)
    visit.cookie = visit.host.logins.begin(account)
    visit.viewer = account


def log_out(visit: Visit) -> Response:
    visit.host.logins.end(visit.cookie)
    visit.cookie = new_token()
    return redirect("/")


PAGES = (
    Page("GET", "/login", Access.ANYBODY, entrance_page),
    Page("POST", "/login", Access.ANYBODY, log_in, hashes=True),
    Page("POST", "/join", Access.ANYBODY, join, hashes=True),
    Page("POST", "/logout", Access.TEAM, log_out),
)
