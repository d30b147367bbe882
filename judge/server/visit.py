"""One request for a page: who asks, what they sent, and the ways to answer."""

import hashlib
import time
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from judge.contest import visibility
from judge.contest.contest import Contest, now
from judge.contest.errors import Ground, RefusedError
from judge.contest.records import Account, Submission
from judge.contest.visibility import Viewer
from judge.server.site import ContestSite
from judge.server.templating import template

_STARTED_NS = time.time_ns()
_LONGEST_NUMBER = 9


class Form(NamedTuple):
    """The fields and the files of a form."""

    fields: Mapping[str, str] = {}
    files: tuple[tuple[str, bytes], ...] = ()

    def text(self, name: str) -> str:
        return self.fields.get(name, "")


async def read_form(request: Request, most_bytes: int) -> Form:
    """Reads a form in either of its encodings."""
    fields = {}
    files = []
    async with request.form(max_part_size=most_bytes) as form:
        for name, value in form.multi_items():
            if isinstance(value, str):
                fields[name] = value.encode(errors="replace").decode()  # without lone surrogates
            elif value.filename:  # an empty chooser is sent as a file without a name
                files.append((PurePosixPath(value.filename).name, await value.read()))
    return Form(fields, tuple(files))


def number_in(text: str) -> int | None:
    """Returns the whole number that a part of an address or a field holds, if it holds one."""
    is_number = text.isascii() and text.isdigit() and len(text) <= _LONGEST_NUMBER
    return int(text) if is_number else None


def stamp_for(contest: Contest, viewer: Viewer) -> str:
    """Returns a text that changes whenever one of this viewer's pages may have."""
    if visibility.is_jury(viewer):
        version = contest.version
    else:
        version = contest.version_for(viewer.username if viewer else "")
    return f"{_STARTED_NS}-{version}-{contest.phase.value}-{contest.timetable.is_frozen(now())}"


def form_token_of(cookie: str) -> str:
    """Returns what a form must repeat. Another site can neither read the cookie nor guess this."""
    return hashlib.sha256(b"form " + cookie.encode(errors="backslashreplace")).hexdigest()


class Visit:
    """What a page's function is given."""

    def __init__(self, site: ContestSite, request: Request, cookie: str, viewer: Viewer) -> None:
        self.site = site
        self.host = site.host
        self.contest = site.contest
        self.request = request
        self.viewer = viewer
        self.form = Form()
        self.cookie = cookie
        """The browser's token. Whatever is here in the end is sent back to it."""
        self._stamp = stamp_for(site.contest, viewer)  # taken first, so that no change is missed

    @property
    def account(self) -> Account:
        """Returns the viewer of a page that needs a login."""
        assert self.viewer
        return self.viewer

    def path(self, name: str) -> str:
        return str(self.request.path_params[name])

    def submission(self) -> Submission:
        """Returns the submission that the address names, if it is the viewer's to open."""
        found = self.contest.submissions.get(number_in(self.path("submission")) or 0)
        if found and self.contest.is_current(found) and visibility.may_open(self.viewer, found):
            return found
        raise RefusedError("You have no such submission.", Ground.NOT_FOUND)

    def page(self, name: str, status: int = 200, /, **values: object) -> Response:
        """Renders a template, which also gets what the frame of every page needs."""
        contest = self.contest
        html = template(name).render(
            contest=contest,
            viewer=self.viewer,
            is_jury=visibility.is_jury(self.viewer),
            sees_problems=visibility.may_see_problems(contest, self.viewer),
            phase=contest.phase.value,
            now=now(),
            stamp=self._stamp if self.request.method != "POST" else "",
            here=self.request.url.path,
            form_token=form_token_of(self.cookie),
            news=self._news_count(),
            **values,
        )
        return HTMLResponse(html, status)

    def _news_count(self) -> int:
        """Counts the messages for a team, or the questions that the jury has not answered."""
        messages = list(self.contest.clarifications.values())
        if visibility.is_jury(self.viewer):
            answered = {message.reply_to for message in messages if not message.sender}
            return sum(bool(each.sender) and each.id not in answered for each in messages)
        from_jury = [message for message in messages if not message.sender]
        return sum(visibility.may_see_clarification(self.viewer, each) for each in from_jury)


def redirect(path: str) -> Response:
    """Sends the browser on after a form, so that reloading does not send the form again."""
    return RedirectResponse(path, status_code=303)


def download(name: str, content: bytes, media_type: str) -> Response:
    """Returns a file to save. Its `name` must need no quoting."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=media_type, headers=headers)
