"""`judge listen`"""

import argparse

from judge.app.listen import Received, listen
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.units import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    port = arguments.whole_number(0, 65535)
    parser.add_argument("--port", metavar="N", type=port, default=10043, help="default: 10043")
    arguments.add_shared(parser)


def _show(context: Context, received: Received) -> None:
    problem_id, is_new, sent = received
    notes = list(sent.notes)
    if sent.interactive:
        notes.append("it is interactive, and needs an interactor and tests before it can be judged")
    elif not sent.samples:
        notes.append("it came with no samples; add one with 'judge add-test'")
    state = count_of(len(sent.samples), "sample") if is_new else "here already, and left as it is"
    context.say(
        context.style.wrap(f"{problem_id}: {sent.spec['title']} ({state})"),
        *(context.style.wrap(f"note: {note}", "  ") for note in notes),
        f"  {context.command_line('submit', problem_id, 'FILE')}",
    )


def main(context: Context) -> int:
    """Ends only with Ctrl-C."""
    with listen(context.session, context.args.port, context.progress) as (port, arrivals):
        context.say(f"Listening on localhost:{port}. Click the extension's button; Ctrl-C stops.")
        for received in arrivals:
            _show(context, received)
    return exits.OK
