"""`judge statement`"""

import argparse
from pathlib import Path

from judge.app.setting import StatementRequest, statement
from judge.cli import arguments, exits
from judge.cli.context import Context


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problems", nargs="*", metavar="PROBLEM", help="in the booklet's order (default: all)")
    add("--out", metavar="FILE", type=Path, required=True, help="a .html or a .pdf")
    add("--lang", metavar="LANG", help="take statement.LANG.md")
    add("--title", metavar="TEXT", default="", help="of a booklet")
    arguments.add_shared(parser, "--encoding", "--no-sandbox")


def main(context: Context) -> int:
    args = context.args
    request = StatementRequest(args.out, args.lang, args.title)
    statement(context.session, context.load_all(args.problems), request, context.progress)
    context.say(f"Wrote {context.shown(args.out)}")
    return exits.OK
