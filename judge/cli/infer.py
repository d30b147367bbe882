"""`judge infer`: prints a draft of the input format, guessed from the tests."""

import argparse

from judge.app.infer import infer
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.units import count_of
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
    inferred = infer(context.session, problem)
    context.say(harmless_lines(inferred.text))
    if inferred.is_shapeless:
        context.warn("no structure was found in the tests, so this format allows any lines")
    if inferred.unchecked_tests:
        tests = count_of(inferred.unchecked_tests, "test")
        context.warn(f"only the smallest tests are read in full, so {tests} may break this format")
    return exits.OK
