"""`judge generate`"""

import argparse
from functools import partial

from judge.app.setting import generate
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.left_out import LeftOut, problem_id
from judge.model.units import count_of
from judge.report import json_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help="default: all")
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    left_out = LeftOut(context)
    problems = left_out.load_problems(context.args.problems, needs_format=True, unanswered=True)
    step = partial(generate, context.session, options=context.options, on_event=context.progress)
    entries = []
    had_work = False
    for problem, (written, answered) in left_out.each(problems, step, problem_id):
        if problem.inputs.generated or answered:
            had_work = True
        entries.append({"problem": problem.id, "written": written, "answered": answered})
        if answered:
            context.say(context.style.wrap(f"{problem.id}: answered {', '.join(answered)}"))
        if problem.inputs.generated:
            fresh = len(problem.inputs.generated) - len(written)
            line = f"{problem.id}: {count_of(len(written), 'test')} written, {fresh} up to date"
            context.say(context.style.wrap(line))
    if not had_work and not left_out.failures:
        context.say("Nothing is listed under generate:")
    context.say_json(json_report.document({"problems": entries, **left_out.json_fields()}))
    return left_out.exit_code(exits.OK)
