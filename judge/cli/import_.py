"""`judge import`"""

import argparse
from pathlib import Path

from judge.app.exchange import import_problem
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.units import count_of
from judge.report import json_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", type=Path, help="a folder or a zip")
    parser.add_argument("--id", help="default: made from its name")
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    done = import_problem(context.session, args.path, args.id, context.options, context.progress)
    contents = f"{count_of(done.tests, 'test')}, {count_of(done.solutions, 'solution')}"
    next_step = ("run", done.id) if done.solutions else ("submit", done.id, "FILE")
    context.say(
        f"Imported {done.id} ({done.kind}): {contents}",
        *(context.style.wrap(f"note: {note}") for note in done.notes),
        f"Next: {context.command_line(*next_step)}",
    )
    context.say_json(json_report.document(done._asdict()))
    return exits.OK
