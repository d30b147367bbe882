"""`judge import`: makes problems of another judge's packages, or of loose tests."""

import argparse
from pathlib import Path

from judge.app.exchange import Imported, Refusal, import_problems
from judge.cli import arguments
from judge.cli.context import Context
from judge.cli.refusals import exit_code
from judge.model.events import Notice
from judge.model.units import count_of
from judge.report import json_report

EXAMPLES = (
    ("judge import contest.zip", "make a problem of every package in the zip"),
    ("judge import downloads/tests --id sum", "make the problem sum of a folder of tests"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", metavar="PATH", type=Path, help="a folder or a zip: a package, or a contest"
    )
    parser.add_argument("--id", help="default: made from its name")
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    imported: list[Imported] = []
    refused: list[Refusal] = []
    outcomes = import_problems(
        context.session, args.path, args.id, context.options, context.progress
    )
    for outcome in outcomes:
        if isinstance(outcome, Refusal):
            refused.append(outcome)
            context.progress(Notice(str(outcome)))
        else:
            imported.append(outcome)
            _show(context, outcome)
    if len(imported) == 1 and not refused:
        _conclude_one(context, imported[0])
    else:
        _conclude_contest(context, imported, refused)
    return exit_code(refused)


def _show(context: Context, problem: Imported) -> None:
    contents = f"{count_of(problem.tests, 'test')}, {count_of(problem.solutions, 'solution')}"
    notes = [context.style.wrap(f"note: {note}") for note in problem.notes]
    context.say(f"Imported {problem.id} ({problem.kind}): {contents}", *notes)


def _conclude_one(context: Context, problem: Imported) -> None:
    if problem.solutions:
        next_command = context.command_line("run", problem.id)
    else:
        next_command = context.command_line("submit", problem.id, "FILE")
    context.say(f"Next: {next_command}")
    context.say_json(json_report.document(_as_json(problem)))


def _conclude_contest(context: Context, imported: list[Imported], refused: list[Refusal]) -> None:
    context.say(f"{count_of(len(imported), 'problem')} imported, {len(refused)} refused")
    fields = {
        "problems": [_as_json(problem) for problem in imported],
        "refused": [str(refusal) for refusal in refused],
    }
    context.say_json(json_report.document(fields))


def _as_json(problem: Imported) -> dict[str, object]:
    return problem._asdict() | {"notes": [str(note) for note in problem.notes]}
