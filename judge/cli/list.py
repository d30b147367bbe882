"""`judge list`"""

import argparse

from judge.app.problems import problem_ids
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.left_out import LeftOut
from judge.model.problem import Problem
from judge.model.units import MIB, format_bytes, format_seconds
from judge.report import json_report
from judge.report.style import fit, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_shared(parser, "--json", "--encoding")


def _kind(problem: Problem) -> str:
    if problem.task.passes > 1:
        return "multi-pass"
    if problem.task.interactor or problem.task.is_marked_interactive:
        return "interactive"
    if problem.checking.checker:
        return "checker"
    return (
        "tolerance" if problem.checking.comparison.tolerance else problem.checking.comparison.mode
    )


def main(context: Context) -> int:
    is_empty = context.session.root and not problem_ids(context.session)
    left_out = LeftOut(context)
    problems = [] if is_empty else left_out.load_problems([])
    entries = [
        {
            "id": problem.id,
            "title": problem.title,
            "time_limit_s": problem.limits.time_s,
            "memory_limit_mib": problem.limits.memory_bytes / MIB,
            "tests": [test.name for test in problem.tests],
            "solutions": [solution.name for solution in problem.solutions],
        }
        for problem in problems
    ]
    context.say_json(json_report.document({"problems": entries, **left_out.json_fields()}))
    room = context.style.columns - 48 - max((len(each.id) for each in problems), default=0)
    rows = [
        [
            fit(problem.id, 80),
            fit(problem.title, max(room, 8)),
            format_seconds(problem.limits.time_s),
            format_bytes(problem.limits.memory_bytes),
            _kind(problem),
            str(len(problem.tests)),
            str(len(problem.solutions)),
        ]
        for problem in problems
    ]
    headers = ["problem", "title", "time", "memory", "judged by", "tests", "solutions"]
    context.say(table(headers, rows, right=("time", "memory", "tests", "solutions")))
    return left_out.exit_code(exits.OK)
