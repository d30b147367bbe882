"""Binds the port, and runs an application under uvicorn until the process is interrupted."""

import ipaddress
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from judge.model.errors import UsageError

_BACKLOG = 2048
_CLOSING_S = 1


def bound_socket(host: str, port: int) -> socket.socket:
    """Returns a listening socket. The port 0 means any that is free. Raises UsageError."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        fix = "Choose another --port or --host."
        raise UsageError(f"cannot listen on {host}, port {port}: {error}", fix) from None
    # Each connection inherits this. Without it, a reply's body waits 40 ms for its head's receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(listener: socket.socket) -> bool:
    """Says whether only this machine can reach a socket."""
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    """Returns the address to print. For a socket on every interface, it has this machine's name."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    elif ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{port}"


def serve(
    make_app: Callable[[Callable[[], bool]], ASGIApp], listener: socket.socket, *, is_public: bool
) -> None:
    """Serves until Ctrl-C. `make_app` gets a function that says whether the server is stopping.

    A public server gets the slower parser of HTTP, which also limits the size of the headers.
    """
    app = make_app(lambda: server.should_exit)
    config = uvicorn.Config(
        app,
        log_level="error",
        lifespan="off",
        ws="none",
        http="h11" if is_public else "httptools",
        loop="asyncio" if is_public else "uvloop",
        server_header=False,
        backlog=_BACKLOG,
        timeout_graceful_shutdown=_CLOSING_S,
    )
    server: uvicorn.Server = uvicorn.Server(config)
    server.run([listener])
