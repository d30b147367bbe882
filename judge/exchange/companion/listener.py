"""The HTTP server on localhost that Competitive Companion posts problems to."""

import contextlib
import socket
import threading
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue
from socketserver import TCPServer
from typing import Any, NamedTuple

from judge.exchange.companion.reader import SentProblem, parse
from judge.model.errors import UsageError

LARGEST_BODY = 16 << 20
_MOST_LENGTH_DIGITS = 12
_SHUTDOWN_POLL_S = 0.1
_EXTENSION_SCHEMES = ("chrome-extension://", "moz-extension://", "safari-web-extension://")


class RefusedRequest(NamedTuple):
    """A request that was not accepted as a problem."""

    reason: str


Arrivals = SimpleQueue[SentProblem | RefusedRequest]


class _Handler(BaseHTTPRequestHandler):
    """Answers one request, and puts what it held into the server's queue."""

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
        elif len(length) > _MOST_LENGTH_DIGITS or int(length) > LARGEST_BODY:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "it is larger than 16 MiB")
        else:
            try:
                self.server.arrivals.put(parse(self.rfile.read(int(length))))
            except (ValueError, RecursionError) as error:
                self._refuse(HTTPStatus.BAD_REQUEST, f"it is not a problem: {error}")
            else:
                self._answer(HTTPStatus.OK)  # at once: the extension waits only half a second

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self.server.arrivals.put(RefusedRequest(reason))
        self._answer(status)

    def _answer(self, status: HTTPStatus) -> None:
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, since library code never prints."""


class _Server(ThreadingHTTPServer):
    """Listens on one address, of IPv4 or IPv6."""

    request_queue_size = 64

    def __init__(self, host: str, port: int, arrivals: Arrivals) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.arrivals = arrivals
        super().__init__((host, port), _Handler)

    def server_bind(self) -> None:
        # This skips the base class's look-up of our own host name, which can hang.
        TCPServer.server_bind(self)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignores the error, which comes from a client that hung up early."""


@contextlib.contextmanager
def listening(port: int) -> Iterator[tuple[int, Arrivals]]:
    """Serves in background threads. Yields the port, which 0 leaves to the system, and a queue."""
    arrivals: Arrivals = SimpleQueue()
    try:
        servers = [_Server("127.0.0.1", port, arrivals)]
    except OSError as error:
        fix = "Stop the program that uses it, or choose another with --port."
        raise UsageError(f"cannot listen on port {port}: {error.strerror}", fix) from None
    port = servers[0].server_address[1]
    with contextlib.suppress(OSError):  # to a browser, localhost may mean the IPv6 address
        servers.append(_Server("::1", port, arrivals))
    for server in servers:
        threading.Thread(target=server.serve_forever, args=(_SHUTDOWN_POLL_S,), daemon=True).start()
    try:
        yield port, arrivals
    finally:
        for server in servers:
            server.shutdown()
            server.server_close()
