"""What every request and every response goes through, whichever application is being served."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judge.model.units import format_bytes

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    # Markdown aligns the cells of a table with style attributes.
    "style-src 'self'; style-src-attr 'unsafe-inline'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_DRAINED_BYTES = 64 << 20


class Guards:
    """Middleware that adds the protective headers, and limits the size of a request's body."""

    def __init__(self, app: ASGIApp, most_bytes: int) -> None:
        self._app = app
        self._most_bytes = most_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._most_bytes:
                await _drain(message, receive)
                limit = format_bytes(self._most_bytes)
                raise HTTPException(413, f"The request is too large: it has over {limit}.")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive_within_limit, send_with_headers)


async def _drain(message: Message, receive: Receive) -> None:
    """Discards the rest of a body. Most clients read no refusal until they have sent it all."""
    drained = 0
    while message.get("more_body") and drained < _DRAINED_BYTES:
        message = await receive()
        drained += len(message.get("body", b""))


def is_from_other_site(headers: Headers) -> bool:
    """Says whether a browser sends this request for a page that is not one of ours."""
    origin = headers.get("origin")
    if origin is None:
        return False
    try:
        return urlsplit(origin).netloc != headers.get("host")
    except ValueError:
        return True
