"""The routes of `judge serve --run-api`.

verl counts any failure of the server as a failed test, and tries again only after HTTP 504. So 504
is the answer to whatever may go better a second time, and it comes before the client's time is up.
"""

import asyncio
import hmac
import time

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from judge.app.run_service import OrderReport, RunOrder, RunService
from judge.model.errors import JudgeError, UsageError
from judge.model.units import MIB
from judge.server.guards import Guards
from judge.server.run_api.admission import Admission, OverloadedError
from judge.server.run_api.protocol import BadRequestError, error_response, order_in, response_of

_LARGEST_REQUEST_BYTES = 64 * MIB
_CLIENTS_GRACE_S = 10
"""verl waits this much longer than the two timeouts of a request."""
_MARGIN_S = 1


def run_app(service: RunService, slots: int, token: str) -> ASGIApp:
    """Returns the application. With a token, its routes lie under `/TOKEN/`."""
    admission = Admission(slots)

    def check_caller(request: Request) -> None:
        if not hmac.compare_digest(request.path_params.get("token", "").encode(), token.encode()):
            raise HTTPException(404)
        if "origin" in request.headers:  # any web page could otherwise reach the loopback address
            raise HTTPException(403, "Requests from a browser are refused.")

    async def ping(request: Request) -> Response:
        check_caller(request)
        return JSONResponse("pong")

    async def run_code(request: Request) -> Response:
        check_caller(request)
        try:
            report = await _report_of(order_in(await request.body()), service, admission)
        except BadRequestError as error:
            raise HTTPException(422, str(error)) from None
        except OverloadedError:
            raise HTTPException(504, "The server is overloaded. Try again.") from None
        except asyncio.CancelledError:
            raise HTTPException(504, "The server is stopping. Try again.") from None
        except JudgeError as error:
            raise HTTPException(504, f"The server failed: {error}. Try again.") from None
        except UsageError as error:
            return JSONResponse(error_response(str(error)))
        return JSONResponse(response_of(report))

    async def refusal(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        return JSONResponse({"detail": error.detail}, error.status_code)

    root = "/{token}" if token else ""
    routes = [Route(f"{root}/run_code", run_code, methods=["POST"]), Route(f"{root}/v1/ping", ping)]
    app = Starlette(routes=routes, exception_handlers={HTTPException: refusal})
    return Guards(app, _LARGEST_REQUEST_BYTES)


async def _report_of(order: RunOrder, service: RunService, admission: Admission) -> OrderReport:
    language = service.language_named(order.source.language)
    if language is None:
        raise BadRequestError(f"The language {order.source.language[:40]!a} is not supported.")
    allowed_s = order.compile_s + order.run_s + _CLIENTS_GRACE_S - _MARGIN_S
    deadline = time.monotonic() + allowed_s
    needed_s = order.run_s + (order.compile_s if language.compile else 0) + _MARGIN_S

    async with admission.turn(patience_s=allowed_s - needed_s) as turn:
        engine = service.engine_for(order)
        turn.is_asleep = engine.sandbox.is_asleep

        def carry_out() -> OrderReport:
            with engine:
                return service.carry_out(engine, order)

        running = asyncio.get_running_loop().run_in_executor(turn.thread, carry_out)
        try:
            return await asyncio.wait_for(running, deadline - time.monotonic())
        except asyncio.TimeoutError:
            raise OverloadedError from None
        finally:
            if running.cancelled():
                engine.cancel()
