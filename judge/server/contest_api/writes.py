"""The requests of the Contest API that change something."""

import base64
import binascii
from collections.abc import Callable
from typing import Any

from judge.app.hosting.host import Host
from judge.contest import jury, uploads
from judge.contest.contest import Contest, now
from judge.contest.errors import Ground, RefusedError
from judge.contest.intake import SubmissionRequest
from judge.contest.records import Account, Clarification, Submission
from judge.contest.times import parse_duration, parse_moment
from judge.server.contest_api.objects import Json, language_of
from judge.server.visit import Form, number_in

_LEAST_NOTICE_S = 30
"""The API refuses to move a start that is so near, or to set one."""


def _text(body: Json, key: str) -> str | None:
    """Returns a property that must be a string, or None if it is absent."""
    value = body.get(key)
    if value is None:
        return None
    if not isinstance(value, str):
        raise RefusedError(f"'{key}' must be a string.")
    return value.encode(errors="replace").decode()  # JSON can hold lone surrogates


def _required_text(body: Json, key: str) -> str:
    value = _text(body, key)
    if not value:
        raise RefusedError(f"'{key}' is missing.")
    return value


def _parsed(body: Json, key: str, parse: Callable[[str], float]) -> float | None:
    value = _text(body, key)
    try:
        return None if value is None else parse(value)
    except ValueError as error:
        raise RefusedError(f"'{key}' cannot be read. {error}") from None


def _stated_time(contest: Contest, body: Json) -> float | None:
    """Returns the moment that a body gives as `time` or as `contest_time`, if it gives one."""
    moment = _parsed(body, "time", parse_moment)
    elapsed_s = _parsed(body, "contest_time", parse_duration)
    if moment is not None or elapsed_s is None:
        return moment
    if contest.timetable.start is None:
        raise RefusedError("The contest has no start, so it has no 'contest_time'.")
    return round(contest.timetable.start + elapsed_s, 3)


def _refuse_id(body: Json) -> None:
    if body.get("id") is not None:
        raise RefusedError("The server chooses the 'id'.")


def submit_json(host: Host, sender: Account, body: Json) -> Submission:
    _refuse_id(body)
    limit = host.contest.settings.source_limit_bytes
    request = SubmissionRequest(
        problem=_required_text(body, "problem_id"),
        language=language_of(_required_text(body, "language_id")),
        files=uploads.files_in_upload(_zip_in(body.get("files")), limit),
        entry_point=_text(body, "entry_point") or "",
        team=_text(body, "team_id"),
        time=_stated_time(host.contest, body),
    )
    return host.intake.submit(sender, request)


def _zip_in(files: Any) -> bytes:
    if not (isinstance(files, list) and len(files) == 1 and isinstance(files[0], dict)):
        raise RefusedError("'files' must be a list of one object, whose 'data' is a zip in base64.")
    if _text(files[0], "mime") not in (None, "application/zip"):
        raise RefusedError("The 'mime' of the files must be application/zip.")
    try:
        return base64.b64decode(_required_text(files[0], "data"))
    except (binascii.Error, ValueError):
        raise RefusedError("The 'data' of the files is not base64.") from None


def submit_form(host: Host, sender: Account, form: Form) -> Submission:
    """Takes a submission as DOMjudge's client sends it."""
    body: Json = dict(form.fields)
    request = SubmissionRequest(
        problem=form.text("problem") or _required_text(body, "problem_id"),
        language=language_of(form.text("language") or form.text("language_id")),
        files=uploads.checked_files(form.files, host.contest.settings.source_limit_bytes),
        entry_point=form.text("entry_point"),
        team=_text(body, "team_id"),
        time=_stated_time(host.contest, body),
    )
    return host.intake.submit(sender, request)


def clarify(host: Host, author: Account, body: Json) -> Clarification:
    _refuse_id(body)
    moment = _stated_time(host.contest, body)
    if moment is not None and not author.is_jury:
        raise RefusedError("Only the jury can give a message's time.", Ground.FORBIDDEN)
    reply_to = _text(body, "reply_to_id")
    draft = Clarification(
        id=0,
        time=moment or now(),
        text=_required_text(body, "text"),
        sender=_text(body, "from_team_id"),
        recipient=_text(body, "to_team_id"),
        reply_to=None if reply_to is None else number_in(reply_to) or 0,
        problem=_text(body, "problem_id"),
    )
    return host.intake.clarify(author, draft)


def change_contest(contest: Contest, body: Json) -> bool:
    """Sets the start or the thaw. Returns False for a thaw that is set just as it was asked for."""
    if _required_text(body, "id") != contest.settings.id:
        raise RefusedError("The 'id' is not this contest's.", Ground.CONFLICT)
    if "start_time" in body:
        _change_start(contest, _parsed(body, "start_time", parse_moment))
        return True
    thaw = _parsed(body, "scoreboard_thaw_time", parse_moment)
    if thaw is None:
        raise RefusedError("Give a 'start_time' or a 'scoreboard_thaw_time'.")
    moment = now()
    jury.thaw(contest, max(thaw, moment))
    return thaw < moment


def _change_start(contest: Contest, start: float | None) -> None:
    for moment in (contest.timetable.start, start):
        if moment is not None and moment < now() + _LEAST_NOTICE_S:
            message = f"The old and the new start must both be over {_LEAST_NOTICE_S} s away."
            raise RefusedError(message, Ground.FORBIDDEN)
    jury.set_start(contest, start)
