"""`judge infer`"""

import argparse

from judge.app.stress import infer
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.report.style import harmless_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "problem", metavar="PROBLEM", help="an id, a folder of tests, or a source file"
    )
    arguments.add_shared(parser, "--encoding")


def main(context: Context) -> int:
    context.say(harmless_lines(infer(context.session, context.load(context.args.problem))))
    return exits.OK
