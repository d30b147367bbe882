"""`judge new`: writes a small working problem, for the user to turn into their own."""

import argparse

from judge.app.problems import new_problem
from judge.cli import arguments, exits
from judge.cli.context import Context

EXAMPLES = (
    ("judge new first", "write a spec, tests and a reference solution for the problem 'first'"),
    ("judge new guess --kind interactive", "start a problem that has an interactor"),
)

_KINDS = ("standard", "checker", "interactive", "function", "multi-pass")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the name of the problem's folders")
    parser.add_argument("--kind", choices=_KINDS, default="standard", help="default: standard")
    arguments.add_shared(parser)


def main(context: Context) -> int:
    args = context.args
    written = new_problem(context.session, args.id, args.kind)
    file_lines = [f"  {context.shown(path)}" for path in written]
    context.say("Created:", *file_lines, f"Try it: {context.command_line('run', args.id)}")
    return exits.OK
