"""`judge export`: writes problems as packages for another judge."""

import argparse
from pathlib import Path

from judge.app.exchange import Refusal, export_formats, export_problems
from judge.cli import arguments
from judge.cli.context import Context
from judge.cli.refusals import exit_code
from judge.model.errors import UsageError
from judge.model.events import Notice
from judge.model.problem import Problem
from judge.model.units import count_of
from judge.report import json_report

EXAMPLES = (
    ("judge export sum sum.zip", "write the problem sum as a Kattis package"),
    ("judge export a b c round --format domjudge", "write a DOMjudge zip for each problem"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", nargs="+", metavar="PROBLEM")
    parser.add_argument(
        "target", metavar="PATH", type=Path, help="a folder or a .zip that does not exist yet"
    )
    parser.add_argument(
        "--format", dest="kind", choices=export_formats(), default="legacy", help="default: legacy"
    )
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    problems = _load(context)
    exported = export_problems(
        context.session, problems, args.target, args.kind, context.options, context.progress
    )
    notes = []
    for package in exported.written:
        prefix = f"{package.problem}: " if package.problem and len(problems) > 1 else ""
        notes += [f"{prefix}{note}" for note in package.notes]
    refused = [str(refusal) for refusal in exported.refused]
    for message in refused:
        context.progress(Notice(message))
    if exported.written:
        wrapped = [context.style.wrap(f"note: {note}") for note in notes]
        context.say(f"Wrote {context.shown(args.target)}", *wrapped)
    if refused:
        written = count_of(len(exported.written), "problem")
        context.say(f"{written} exported, {len(refused)} refused")
    fields = {"path": str(args.target), "notes": notes, "refused": refused}
    context.say_json(json_report.document(fields))
    return exit_code(exported.refused)


def _load(context: Context) -> list[Problem | Refusal]:
    """Loads each problem by itself, so that a faulty one does not stop the others."""
    problems: list[Problem | Refusal] = []
    for name in dict.fromkeys(context.args.problems):
        try:
            problems += context.load_all([name], needs_format=True)
        except UsageError as error:
            problems.append(Refusal(name, error))
    return problems
