"""`judge export`"""

import argparse
from pathlib import Path

from judge.app.exchange import FORMATS, export_problems
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.report import json_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problems", nargs="+", metavar="PROBLEM")
    add("target", metavar="PATH", type=Path, help="a folder or a .zip that does not exist yet")
    add("--format", dest="kind", choices=FORMATS, default=FORMATS[0], help="default: legacy")
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    session, problems = context.session, context.load_all(args.problems, needs_format=True)
    notes = export_problems(
        session, problems, args.target, args.kind, context.options, context.progress
    )
    context.say(
        f"Wrote {context.shown(args.target)}",
        *(context.style.wrap(f"note: {each}") for each in notes),
    )
    context.say_json(json_report.document({"path": str(args.target), "notes": notes}))
    return exits.OK
