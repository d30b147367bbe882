"""`judge bundle`"""

import argparse
import sys

from judge.app.bundle import bundle
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.programs import Solution
from judge.report.style import harmless_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a source file or folder")
    arguments.add_shared(parser, "--language", "--encoding", "--no-sandbox")


def main(context: Context) -> int:
    args = context.args
    solution = Solution.of(args.file, args.language)
    joined = bundle(context.session, context.problem_around(args.file), solution, context.progress)
    if sys.stdout.isatty():
        joined = harmless_lines(joined.decode(errors="replace")).encode()
    sys.stdout.buffer.write(joined)
    return exits.OK
