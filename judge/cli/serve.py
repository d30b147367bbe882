"""`judge serve`: hosts a contest, or runs programs for a training framework."""

import argparse
import os
import socket
from functools import partial
from pathlib import Path

from judge.app.hosting.host import Host, HostRequest, host_contest
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.serve_run_api import serve_run_api
from judge.contest.times import format_moment
from judge.contest.timetable import Phase
from judge.model.errors import UsageError
from judge.model.units import count_of
from judge.server.contest_app import contest_app
from judge.server.listening import bound_socket, is_loopback, serve, url_of

EXAMPLES = (
    ("judge serve", "serve all the workspace's problems for practice; people join by name"),
    ("judge serve contest.yaml --host 0.0.0.0", "host a contest for the local network"),
    ("judge serve --run-api", "run programs for a trainer, in place of SandboxFusion"),
)

_JURY_PASSWORD = "JUDGE_JURY_PASSWORD"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    port = arguments.whole_number(0, 65535)
    add("contest", nargs="?", metavar="FILE", type=Path, help="a contest.yaml")
    add("--host", metavar="ADDRESS", default="127.0.0.1", help="default: this machine alone")
    add("--port", metavar="N", type=port, default=8000, help="default: 8000")
    add(
        "--data", metavar="DIR", type=Path, help="for all that is stored (default: contest-data/ID)"
    )
    add("--scheduler", metavar="ADDRESS", help="judge on this Dask cluster")
    add("--run-api", action="store_true", help="serve only POST /run_code, and no contest")
    add("--token", metavar="TOKEN", help="with --run-api, put the routes under /TOKEN/")
    arguments.add_shared(parser, "--encoding", "-j", "--no-sandbox")


def main(context: Context) -> int:
    """Serves until the user presses Ctrl-C."""
    args = context.args
    if args.run_api:
        return serve_run_api(context)
    if args.token is not None:
        raise UsageError("--token is only for --run-api", "Leave it out.")
    # It leaves the environment, so that no compiler or search inherits it.
    stated_password = os.environ.pop(_JURY_PASSWORD, None)
    request = HostRequest(
        contest_file=args.contest,
        data=args.data,
        jury_password=stated_password,
        jobs=args.jobs,
        scheduler=args.scheduler,
        sandbox=not args.no_sandbox,
        encoding=args.encoding,
    )
    listener = bound_socket(args.host, args.port)
    with listener, host_contest(request, context.progress) as host:
        _greet(context, host, listener, is_password_stated=bool(stated_password))
        serve(partial(contest_app, host), listener, is_public=True)
    return exits.OK


def _greet(context: Context, host: Host, listener: socket.socket, is_password_stated: bool) -> None:
    contest, url = host.contest, url_of(listener)
    counts = (
        f"{count_of(len(contest.problems), 'problem')}, {count_of(len(contest.teams()), 'team')}"
    )
    password = f"from {_JURY_PASSWORD}" if is_password_stated else host.jury_password
    lines = [
        context.style.wrap(f"{contest.settings.name}: {counts}. {_course(host)}"),
        f"  contestants  {url}/",
        f"  scoreboard   {url}/scoreboard",
        f"  jury         {url}/jury   user jury, password {password}",
        f"  data         {context.shown(host.data)}",
    ]
    if is_loopback(listener):
        lines.append("Only this machine can connect; --host 0.0.0.0 lets others in. Ctrl-C stops.")
    else:
        lines.append("Passwords travel unencrypted unless a proxy adds HTTPS. Ctrl-C stops.")
    context.say(*lines)


def _course(host: Host) -> str:
    start, phase = host.contest.timetable.start, host.contest.phase
    if start is None:
        return "It starts when the jury presses Start."
    if phase is Phase.WAITING:
        return f"It starts at {format_moment(start)}."
    return "It is running." if phase is Phase.RUNNING else "It has ended."
