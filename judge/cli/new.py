"""`judge new`"""

import argparse
from pathlib import Path

from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.workspace import store, templates


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--kind", choices=templates.KINDS, default="standard")
    arguments.add_shared(parser)


def main(args: argparse.Namespace) -> int:
    context = Context(args)
    root = context.root or context.here
    with store.new_problem(root, args.id) as draft:
        written: list[Path] = templates.write(args.kind, draft, args.id)
    context.say(
        "Created:",
        *(f"  {context.shown(root / path)}" for path in written),
        f"Try it: {context.command_line('run', args.id)}",
    )
    return exits.OK
