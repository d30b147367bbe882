"""`judge generate`: writes the generated tests, and the answers that stored inputs lack."""

import argparse
from functools import partial

from judge.app.setting import GenerateResult, generate
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.left_out import LeftOut, problem_id
from judge.model.problem import Problem
from judge.model.units import count_of
from judge.report import json_report

EXAMPLES = (
    ("judge generate two-sum", "write its generated tests, and answer its new .in files"),
    ("judge generate", "do that for every problem"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help="default: all")
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    left_out = LeftOut(context)
    problems = left_out.load_problems(context.args.problems, needs_format=True, unanswered=True)
    step = partial(generate, context.session, options=context.options, on_event=context.progress)
    entries = []
    had_work = False
    for problem, result in left_out.each(problems, step, problem_id):
        entries.append(
            {"problem": problem.id, "written": result.written, "answered": result.answered}
        )
        for line in _summary(problem, result):
            had_work = True
            context.say(context.style.wrap(f"{problem.id}: {line}"))
    if not had_work and not left_out.failures:
        context.say("Nothing is listed under generate:")
    context.say_json(json_report.document({"problems": entries, **left_out.json_fields()}))
    return left_out.exit_code(exits.OK)


def _summary(problem: Problem, result: GenerateResult) -> list[str]:
    """Returns what was done for a problem. It is empty if the problem has nothing to generate."""
    lines = []
    if result.answered:
        lines.append(f"answered {', '.join(result.answered)}")
    if problem.inputs.generated:
        up_to_date = len(problem.inputs.generated) - len(result.written)
        lines.append(f"{count_of(len(result.written), 'test')} written, {up_to_date} up to date")
    return lines
