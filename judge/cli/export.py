"""`judge export`"""

import argparse
from pathlib import Path

from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.exchange.export import export_problem
from judge.report import json_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM")
    parser.add_argument("target", metavar="DIR", type=Path, help="a folder that does not exist yet")
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(args: argparse.Namespace) -> int:
    context = Context(args)
    problem = context.load(args.problem)
    with context.engine() as engine:
        notes = export_problem(engine, problem, args.target)
    context.say(
        f"Wrote {context.shown(args.target)}",
        *(context.style.wrap(f"note: {each}") for each in notes),
    )
    context.say_json(json_report.document({"path": str(args.target), "notes": notes}))
    return exits.OK
