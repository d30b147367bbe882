"""`judge export`"""

import argparse
from pathlib import Path

from judge.app.exchange import export_problem
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.report import json_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM")
    parser.add_argument("target", metavar="DIR", type=Path, help="a folder that does not exist yet")
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    problem = context.load(args.problem)
    notes = export_problem(context.session, problem, args.target, context.options, context.progress)
    context.say(
        f"Wrote {context.shown(args.target)}",
        *(context.style.wrap(f"note: {each}") for each in notes),
    )
    context.say_json(json_report.document({"path": str(args.target), "notes": notes}))
    return exits.OK
