"""`judge listen`: receives problems from the Competitive Companion browser extension."""

import argparse
from pathlib import Path

from judge.app.listen import Received, find_template, listen
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.units import count_of

EXAMPLES = (
    ("judge listen", "save each problem that the browser extension sends"),
    ("judge listen --template start.cpp", "also start a source file for each, from start.cpp"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    port = arguments.whole_number(0, 65535)
    parser.add_argument("--port", metavar="N", type=port, default=10043, help="default: 10043")
    parser.add_argument("--template", metavar="FILE", type=Path, help="start each source from this")
    parser.add_argument("--language", metavar="NAME", help="default: the first that has a template")
    arguments.add_shared(parser)


def main(context: Context) -> int:
    """Listens until the user presses Ctrl-C."""
    args = context.args
    template = find_template(context.session, args.template, args.language)
    with listen(context.session, args.port, template, context.progress) as (port, arrivals):
        greeting = f"Listening on localhost:{port}. Click the extension's button; Ctrl-C stops."
        if not template:
            greeting += " With --template FILE, each problem gets a source."
        context.say(greeting)
        for received in arrivals:
            _show(context, received)
    return exits.OK


def _show(context: Context, received: Received) -> None:
    """Says what has arrived, and what to do next."""
    if received.source:
        action, file = "edit", context.shown(received.source)
    else:
        action, file = "write", f"{received.id}.cpp"
    context.say(
        context.style.wrap(f"{received.id}: {received.sent.title} ({_summary(received)})"),
        f"  {action} {file}, then: {_next_command(context, received, file)}",
    )


def _summary(received: Received) -> str:
    if received.is_new:
        summary = count_of(len(received.sent.samples), "sample")
    else:
        summary = "here already, and left as it is"
    if received.sent.is_interactive:
        summary += "; interactive, so play it by hand or give --interactor"
    return summary


def _next_command(context: Context, received: Received, file: str) -> str:
    if received.sent.is_interactive:
        return context.command_line("try", file)
    if not received.sent.samples:
        return context.command_line("add-test", file)
    return context.command_line(file)
