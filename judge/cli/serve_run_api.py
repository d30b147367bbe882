"""`judge serve --run-api`: runs programs for a training framework."""

import os
import re

from judge.app.run_service import core_count, open_run_service
from judge.cli import exits
from judge.cli.context import Context
from judge.model.errors import UsageError
from judge.server.listening import bound_socket, is_loopback, serve, url_of
from judge.server.run_api.routes import run_app

_TOKEN_VARIABLE = "JUDGE_RUN_TOKEN"


def serve_run_api(context: Context) -> int:
    """Serves until the user presses Ctrl-C."""
    args = context.args
    for_contests = {"FILE": args.contest, "--data": args.data, "--scheduler": args.scheduler}
    for option, value in for_contests.items():
        if value:
            raise UsageError(f"{option} cannot be used with --run-api", "Leave one of them out.")
    from_environment = os.environ.pop(_TOKEN_VARIABLE, "")
    token = args.token or from_environment
    if not re.fullmatch(r"[\w-]*", token, re.ASCII):
        raise UsageError("the token cannot be part of an address", "Use letters, digits and '-'.")

    with bound_socket(args.host, args.port) as listener:
        if not (token or is_loopback(listener)):
            fix = "Give --token, with a long random word."
            raise UsageError(f"anybody who reaches {args.host} could run code here", fix)
        with open_run_service(context.session, context.progress) as service:
            root = url_of(listener) + ("/TOKEN" if token else "")
            context.say(f"Running programs for POST {root}/run_code. Ctrl-C stops.")
            app = run_app(service, args.jobs or core_count(), token)
            serve(lambda _: app, listener, is_public=False)
    return exits.OK
