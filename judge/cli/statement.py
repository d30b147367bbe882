"""`judge statement`: renders one statement, or a booklet of several, as a page or a PDF."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from judge.app.problems import chosen_problems
from judge.app.setting import StatementRequest, statement_entry, write_statements
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.left_out import LeftOut
from judge.report.style import harmless

if TYPE_CHECKING:
    from judge.authoring.statement.page import TemplateValues

EXAMPLES = (
    ("judge statement two-sum --out two-sum.html", "render one statement as a page"),
    ("judge statement a b c --out contest.pdf", "print a booklet, lettered A to C"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "problems", nargs="*", metavar="PROBLEM", help="in the booklet's order (default: all)"
    )
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="a .html or a .pdf")
    parser.add_argument("--lang", metavar="LANG", help="take statement.LANG.md")
    parser.add_argument("--title", metavar="TEXT", default="", help="the title of a booklet")
    arguments.add_shared(parser, "--encoding", "--no-sandbox")


def main(context: Context) -> int:
    args = context.args
    request = StatementRequest(args.out, args.lang, args.title)
    request.check()
    names = chosen_problems(context.session, args.problems)

    def entry_of(name: str) -> "TemplateValues":
        # A problem keeps its letter even if an earlier one is left out.
        position = names.index(name) if len(names) > 1 else None
        problem = context.load(name)
        return statement_entry(context.session, problem, position, request, context.progress)

    left_out = LeftOut(context)
    entries = [entry for _, entry in left_out.each(names, entry_of)]
    if entries:
        write_statements(entries, request)
        missing = ", ".join(failure.name for failure in left_out.failures)
        without = f", without {harmless(missing)}" if missing else ""
        context.say(f"Wrote {context.shown(args.out)}{without}")
    return left_out.exit_code(exits.OK)
