"""`judge infer`: prints a draft of the input format, guessed from the tests."""

import argparse

from judge.app.stress import infer
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.report.style import harmless_lines

EXAMPLES = (
    ("judge infer a.cpp", "guess the input format from the tests of a.cpp"),
    ("judge infer two-sum", "draft the 'input:' of a problem's spec"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "problem", metavar="PROBLEM", help="an id, a folder of tests, or a source file"
    )
    arguments.add_shared(parser, "--encoding")


def main(context: Context) -> int:
    problem = context.load(context.args.problem)
    context.say(harmless_lines(infer(context.session, problem)))
    return exits.OK
