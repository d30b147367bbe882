"""`judge bundle`: prints a program, with the headers or modules that it uses, as one file."""

import argparse
import sys

from judge.app.bundle import bundle
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.programs import Solution
from judge.report.style import harmless_lines

EXAMPLES = (("judge bundle a.cpp > submit.cpp", "write a.cpp with your own headers inlined"),)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a source file or folder")
    arguments.add_shared(parser, "--language", "--encoding", "--no-sandbox")


def main(context: Context) -> int:
    args = context.args
    solution = Solution.of(args.file, args.language)
    problem = context.problem_around(args.file)
    source = bundle(context.session, problem, solution, context.progress)
    # A file or a pipe gets the exact bytes. A terminal must not get control characters.
    if sys.stdout.isatty():
        source = harmless_lines(source.decode(errors="replace")).encode()
    sys.stdout.buffer.write(source)
    return exits.OK
