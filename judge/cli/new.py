"""`judge new`"""

import argparse

from judge.app.problems import new_problem
from judge.cli import arguments, exits
from judge.cli.context import Context


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    kinds = ("standard", "checker", "interactive", "function", "multi-pass")
    parser.add_argument("--kind", choices=kinds, default="standard")
    arguments.add_shared(parser)


def main(context: Context) -> int:
    args = context.args
    written = new_problem(context.session, args.id, args.kind)
    context.say(
        "Created:",
        *(f"  {context.shown(path)}" for path in written),
        f"Try it: {context.command_line('run', args.id)}",
    )
    return exits.OK
