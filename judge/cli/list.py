"""`judge list`: shows the workspace's problems, with their limits, tests and solutions."""

import argparse

from judge.app.problems import problem_ids
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.left_out import LeftOut
from judge.model.problem import Problem
from judge.model.units import MIB, format_bytes, format_seconds
from judge.report import json_report
from judge.report.style import Style, fit, table

EXAMPLES = (
    ("judge list", "show a row for each problem of the workspace"),
    ("judge list --json", "print the names of their tests and solutions too"),
)

_MAX_ID_WIDTH = 80
_MIN_TITLE_WIDTH = 8
_WIDTH_BESIDE_ID_AND_TITLE = 48
"""The columns that the rest of a row takes, gaps included."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_shared(parser, "--json", "--encoding")


def main(context: Context) -> int:
    left_out = LeftOut(context)
    # Other commands refuse a workspace without problems. Here it is an empty list.
    if context.session.root and not problem_ids(context.session):
        problems = []
    else:
        problems = left_out.load_problems([], unfinished=True)
    entries = [_json_fields(problem) for problem in problems]
    context.say_json(json_report.document({"problems": entries, **left_out.json_fields()}))
    context.say(_problems_table(problems, context.style))
    return left_out.exit_code(exits.OK)


def _json_fields(problem: Problem) -> dict[str, object]:
    return {
        "id": problem.id,
        "title": problem.title,
        "time_limit_s": problem.limits.time_s,
        "memory_limit_mib": problem.limits.memory_bytes / MIB,
        "tests": [test.name for test in problem.tests],
        "solutions": [solution.name for solution in problem.solutions],
    }


def _problems_table(problems: list[Problem], style: Style) -> str:
    id_width = max((len(problem.id) for problem in problems), default=0)
    title_width = max(style.columns - _WIDTH_BESIDE_ID_AND_TITLE - id_width, _MIN_TITLE_WIDTH)
    rows = [
        [
            fit(problem.id, _MAX_ID_WIDTH),
            fit(problem.title, title_width),
            format_seconds(problem.limits.time_s),
            format_bytes(problem.limits.memory_bytes),
            _judged_by(problem),
            str(len(problem.tests)),
            str(len(problem.solutions)),
        ]
        for problem in problems
    ]
    headers = ["problem", "title", "time", "memory", "judged by", "tests", "solutions"]
    return table(headers, rows, right=("time", "memory", "tests", "solutions"))


def _judged_by(problem: Problem) -> str:
    """Returns a word for the way in which a problem's outputs are judged."""
    if problem.task.is_multi_pass:
        return "multi-pass"
    if problem.task.is_interactive:
        return "interactive"
    if problem.checking.checker:
        return "checker"
    if problem.task.function:
        return "function"
    if problem.checking.comparison.tolerance:
        return "tolerance"
    return problem.checking.comparison.mode
