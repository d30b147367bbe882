"""Receives problems from the Competitive Companion browser extension."""

import contextlib
import json
import re
import socket
import threading
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, count
from pathlib import Path
from queue import SimpleQueue
from socketserver import TCPServer
from typing import Any, NamedTuple

from judge.exchange.companion.short_ids import short_id
from judge.exchange.draft import Draft, safe_id
from judge.languages.settings import Settings
from judge.model.errors import UsageError
from judge.workspace import store, workspace

LARGEST_BODY = 16 << 20
_EXTENSION_SCHEMES = ("chrome-extension://", "moz-extension://", "safari-web-extension://")


class Sent(NamedTuple):
    """A problem as the extension describes it."""

    spec: dict[str, Any]
    samples: list[tuple[bytes, bytes]]
    ids: list[str]
    """The ids that it could have, the best first."""


def _field(holder: object, key: str, kind: Any, default: Any) -> Any:
    if not isinstance(holder, dict):
        raise ValueError("expected an object")
    value = default if holder.get(key) is None else holder[key]
    if not isinstance(value, kind):
        raise ValueError(f"'{key}' is missing or of the wrong type")
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def parse(body: bytes) -> Sent:
    """Raises ValueError."""
    sent = json.loads(body.removeprefix(b"json\n"))
    spec = {
        "title": " ".join(_field(sent, "name", str, None).split())[:300],
        "source": _field(sent, "url", str, "")[:2000],
        "io": {},
        "answers_optional": True,
    }
    for key, ours, unit in (
        ("timeLimit", "time_limit", "ms"),
        ("memoryLimit", "memory_limit", "MiB"),
    ):
        if 1 <= (limit := _field(sent, key, int | float, 0)) <= 1e6:
            spec[ours] = f"{limit:.0f}{unit}"
    for key in ("input", "output"):
        stream = _field(sent, key, dict, {})
        if stream.get("type") == "file":
            spec["io"][key] = _field(stream, "fileName", str, None)
        elif stream.get("type") == "regex":
            spec["io"] |= {
                key: _name_fitting(_field(stream, "pattern", str, None)),
                "streams_too": True,
            }
    if _field(sent, "interactive", bool, False):
        spec |= {"interactive": True, "io": {}}
    samples = [
        (_field(test, "input", str, "").encode(), _field(test, "output", str, "").encode())
        for test in _field(sent, "tests", list, [])
    ]
    short = short_id(spec["source"], spec["title"], _field(sent, "group", str, "")[:300])
    return Sent(spec, samples, [short, safe_id(spec["title"])])


def _name_fitting(pattern: str) -> str:
    """Returns a file's name that fits a pattern such as Meta's `NAME_.*input[.]txt`."""
    return re.sub(
        r"\.\*\??|^\^|\$$|\[(.)\]|\\(.)", lambda found: found[1] or found[2] or "", pattern
    )


class _Handler(BaseHTTPRequestHandler):
    server: "_Server"
    timeout = 5

    def do_POST(self) -> None:
        origin = self.headers.get("Origin")
        length = self.headers.get("Content-Length", "")
        # Any web page can post to localhost, but the browser then says which page it was.
        if origin is not None and not origin.startswith(_EXTENSION_SCHEMES):
            self._refuse(HTTPStatus.FORBIDDEN, "it came from a web page")
        elif not (length.isascii() and length.isdigit()):
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "it gave no length")
        elif len(length) > 12 or int(length) > LARGEST_BODY:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "it is larger than 16 MiB")
        else:
            try:
                self.server.arrivals.put(parse(self.rfile.read(int(length))))
            except (ValueError, RecursionError) as error:
                self._refuse(HTTPStatus.BAD_REQUEST, f"it is not a problem: {error}")
            else:
                self._answer(HTTPStatus.OK)  # at once: the extension waits only half a second

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self.server.arrivals.put(f"refused a request: {reason}")
        self._answer(status)

    def _answer(self, status: HTTPStatus) -> None:
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Library code never prints."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, host: str, port: int, arrivals: "SimpleQueue[Sent | str]") -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.arrivals = arrivals
        super().__init__((host, port), _Handler)

    def server_bind(self) -> None:
        # Without the base class's look-up of our own name, which can hang.
        TCPServer.server_bind(self)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that hangs up early is no news."""


@contextlib.contextmanager
def listening(port: int) -> Iterator[tuple[int, "SimpleQueue[Sent | str]"]]:
    """Yields the port, and a queue of what arrives: problems, and reasons for refusals."""
    arrivals: SimpleQueue[Sent | str] = SimpleQueue()
    try:
        servers = [_Server("127.0.0.1", port, arrivals)]
    except OSError as error:
        fix = "Stop the program that uses it, or choose another with --port."
        raise UsageError(f"cannot listen on port {port}: {error.strerror}", fix) from None
    port = servers[0].server_address[1]
    with contextlib.suppress(OSError):  # to a browser, localhost may mean this
        servers.append(_Server("::1", port, arrivals))
    for server in servers:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
    try:
        yield port, arrivals
    finally:
        for server in servers:
            server.shutdown()
            server.server_close()


def save(sent: Sent, root: Path, settings: Settings) -> tuple[str, bool]:
    """Stores a problem unless it is here already. Returns its id, and whether it is new."""
    short, long = sent.ids
    for problem_id in workspace.problem_ids(root) if (root / "problems").is_dir() else ():
        with contextlib.suppress(UsageError):
            if problem_id.startswith((short, long)):
                there = workspace.load(
                    problem_id, root, workspace.Reading(settings.languages.by_id)
                )
                if (there.title, there.credits.source) == (sent.spec["title"], sent.spec["source"]):
                    return problem_id, False
    choices = chain([short], (f"{short}-{number}" for number in count(2)))
    problem_id = next(
        n for n in choices if not any((root / p / n).exists() for p in workspace.PARTS)
    )
    with store.new_problem(root, problem_id) as draft_root:
        draft = Draft(draft_root, problem_id, settings)
        draft.spec |= sent.spec
        for number, (data, answer) in enumerate(sent.samples, 1):
            if (
                "interactive" in sent.spec
            ):  # these are the two sides of a dialogue, and would judge wrongly
                (draft.folder / f"dialogue-{number}.txt").write_bytes(data + b"\n" + answer)
            else:
                draft.add_test(f"sample-{number}", data, answer)
        draft.save()
    return problem_id, True
