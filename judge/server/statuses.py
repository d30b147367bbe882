"""The HTTP status and the message with which each kind of error is answered."""

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from judge.contest.errors import Ground, RefusedError
from judge.model.errors import JudgeError

EXPECTED_ERRORS = (RefusedError, HTTPException, JudgeError, OSError, ClientDisconnect)

_STATUSES = {
    Ground.INVALID: 400,
    Ground.UNKNOWN_USER: 401,
    Ground.FORBIDDEN: 403,
    Ground.NOT_FOUND: 404,
    Ground.CONFLICT: 409,
    Ground.TOO_LARGE: 413,
    Ground.TOO_FAST: 429,
}


def status_and_message(error: Exception, *, is_for_jury: bool = False) -> tuple[int, str]:
    """Returns what to answer. The details of the server's own trouble are only for the jury."""
    if isinstance(error, RefusedError):
        return _STATUSES[error.ground], str(error)
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, ClientDisconnect):
        return 400, "The request is incomplete."
    if is_for_jury:
        return 503, f"The server could not do that: {error}"
    return 503, "The server could not do that. Try again, and tell the jury."
