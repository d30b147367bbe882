"""`judge listen`"""

import argparse

from judge.cli import arguments
from judge.cli.context import Context
from judge.exchange import companion
from judge.model.errors import UsageError
from judge.model.units import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    port = arguments.whole_number(0, 65535)
    parser.add_argument("--port", metavar="N", type=port, default=10043, help="default: 10043")
    arguments.add_shared(parser)


def _receive(context: Context, sent: companion.Sent) -> None:
    problem_id, is_new = companion.save(sent, context.root or context.here, context.languages)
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


def main(args: argparse.Namespace) -> int:
    """Ends only with Ctrl-C."""
    context = Context(args)
    with companion.listening(args.port) as (port, arrivals):
        context.say(f"Listening on localhost:{port}. Click the extension's button; Ctrl-C stops.")
        while True:
            arrival = arrivals.get()
            if isinstance(arrival, str):
                context.warn(arrival)
                continue
            try:
                _receive(context, arrival)
            except (UsageError, OSError) as error:
                reason = error.problem if isinstance(error, UsageError) else error
                context.warn(f"could not save {arrival.spec['title']}: {reason}")
