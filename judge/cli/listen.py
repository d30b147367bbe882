"""`judge listen`"""

import argparse
from pathlib import Path

from judge.app.listen import Received, find_template, listen
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.units import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    port = arguments.whole_number(0, 65535)
    parser.add_argument("--port", metavar="N", type=port, default=10043, help="default: 10043")
    parser.add_argument("--template", metavar="FILE", type=Path, help="start each source from this")
    parser.add_argument("--language", metavar="NAME", help="default: the first that has a template")
    arguments.add_shared(parser)


def _show(context: Context, received: Received) -> None:
    problem_id, is_new, sent, source = received
    file = context.shown(source) if source else f"{problem_id}.cpp"
    state = count_of(len(sent.samples), "sample") if is_new else "here already, and left as it is"
    words = [file]
    if "interactive" in sent.spec:
        state, words = (
            f"{state}; interactive, so play it by hand or give --interactor",
            ["try", file],
        )
    elif not sent.samples:
        words = ["add-test", file]
    context.say(
        context.style.wrap(f"{problem_id}: {sent.spec['title']} ({state})"),
        f"  {'edit' if source else 'write'} {file}, then: {context.command_line(*words)}",
    )


def main(context: Context) -> int:
    """Ends only with Ctrl-C."""
    args = context.args
    template = find_template(context.session, args.template, args.language)
    with listen(context.session, args.port, template, context.progress) as (port, arrivals):
        advice = "" if template else " With --template FILE, each problem gets a source."
        context.say(
            f"Listening on localhost:{port}. Click the extension's button; Ctrl-C stops.{advice}"
        )
        for received in arrivals:
            _show(context, received)
    return exits.OK
