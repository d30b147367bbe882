"""`judge import`"""

import argparse
from pathlib import Path

from judge.app.exchange import Imported, Refusal, import_problems
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.errors import JudgeError
from judge.model.events import Notice
from judge.model.units import count_of
from judge.report import json_report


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
    for done in import_problems(
        context.session, args.path, args.id, context.options, context.progress
    ):
        if isinstance(done, Refusal):
            refused.append(done)
            context.progress(Notice(str(done)))
            continue
        imported.append(done)
        contents = f"{count_of(done.tests, 'test')}, {count_of(done.solutions, 'solution')}"
        notes = (context.style.wrap(f"note: {note}") for note in done.notes)
        context.say(f"Imported {done.id} ({done.kind}): {contents}", *notes)
    if len(imported) == 1 and not refused:
        only = imported[0]
        next_step = ("run", only.id) if only.solutions else ("submit", only.id, "FILE")
        context.say(f"Next: {context.command_line(*next_step)}")
        context.say_json(json_report.document(_as_json(only)))
        return exits.OK
    context.say(f"{count_of(len(imported), 'problem')} imported, {len(refused)} refused")
    fields = {"problems": list(map(_as_json, imported)), "refused": list(map(str, refused))}
    context.say_json(json_report.document(fields))
    return exit_code(refused) if refused else exits.OK


def exit_code(refused: list[Refusal]) -> int:
    """Returns the exit code of an import or an export that refused these problems."""
    if any(isinstance(each.error, JudgeError) for each in refused):
        return exits.JUDGE_ERROR
    return exits.BAD_USAGE


def _as_json(imported: Imported) -> dict[str, object]:
    return imported._asdict() | {"notes": [str(note) for note in imported.notes]}
