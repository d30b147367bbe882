"""`judge export`"""

import argparse
from pathlib import Path

from judge.app.exchange import FORMATS, Refusal, export_problems
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.import_ import exit_code
from judge.model.errors import UsageError
from judge.model.events import Notice
from judge.model.problem import Problem
from judge.model.units import count_of
from judge.report import json_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problems", nargs="+", metavar="PROBLEM")
    add("target", metavar="PATH", type=Path, help="a folder or a .zip that does not exist yet")
    add("--format", dest="kind", choices=FORMATS, default=FORMATS[0], help="default: legacy")
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    problems = _load(context)
    exported = export_problems(
        context.session, problems, args.target, args.kind, context.options, context.progress
    )
    notes = []
    for problem_id, own in exported.notes.items():
        prefix = f"{problem_id}: " if problem_id and len(problems) > 1 else ""
        notes += [f"{prefix}{note}" for note in own]
    refused = [str(each) for each in exported.refused]
    for message in refused:
        context.progress(Notice(message))
    if exported.notes:
        wrapped = [context.style.wrap(f"note: {note}") for note in notes]
        context.say(f"Wrote {context.shown(args.target)}", *wrapped)
    if refused:
        context.say(f"{count_of(len(exported.notes), 'problem')} exported, {len(refused)} refused")
    context.say_json(
        json_report.document({"path": str(args.target), "notes": notes, "refused": refused})
    )
    return exit_code(exported.refused) if refused else exits.OK


def _load(context: Context) -> list[Problem | Refusal]:
    """Loads each problem by itself, so that a faulty one does not stop the others."""
    problems: list[Problem | Refusal] = []
    for name in dict.fromkeys(context.args.problems):
        try:
            problems += context.load_all([name], needs_format=True)
        except UsageError as error:
            problems.append(Refusal(name, error))
    return problems
