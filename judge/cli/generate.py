"""`judge generate`"""

import argparse

from judge.app.setting import generate
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.units import count_of
from judge.report import json_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help="default: all")
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    entries = []
    problems = context.load_all(context.args.problems, needs_format=True, unanswered=True)
    for problem in problems:
        written, answered = generate(context.session, problem, context.options, context.progress)
        entries.append({"problem": problem.id, "written": written, "answered": answered})
        if answered:
            context.say(context.style.wrap(f"{problem.id}: answered {', '.join(answered)}"))
        if problem.generate:
            fresh = len(problem.generate) - len(written)
            line = f"{problem.id}: {count_of(len(written), 'test')} written, {fresh} up to date"
            context.say(context.style.wrap(line))
    if not any(p.generate or e["answered"] for p, e in zip(problems, entries, strict=True)):
        context.say("Nothing is listed under generate:")
    context.say_json(json_report.document({"problems": entries}))
    return exits.OK
