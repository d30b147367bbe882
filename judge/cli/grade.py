"""`judge grade`"""

import argparse
import sys
from pathlib import Path

from judge.app.grade import GradeRequest, Grades, grade
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.units import count_of
from judge.model.verdict import Verdict
from judge.report import json_report
from judge.report.grades import grades_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="PATH", type=Path, help="a folder or a zip of STUDENT/PROBLEM.EXT")
    add("--out", metavar="DIR", type=Path, required=True, help="for marks, report and feedback")
    add("--problem", metavar="ID", action="append", help="default: all; may be repeated")
    add("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")
    arguments.add_shared(parser, "--json", "--all", "-v", *arguments.OVERRIDES, *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    problems = context.load_all(args.problem or [])
    request = GradeRequest(
        args.path, problems, args.out, len(args.problem or ()) != 1, args.scheduler
    )
    with grade(context.session, request, context.options, context.progress) as grades:
        if args.json:
            _print_json(context, grades)
    counts, marks, troubles, _ = grades
    context.say(
        grades_text(list({each.id: None for each in problems}), marks, context.style, args.verbose),
        f"{counts.judged:,} judged, {counts.reused:,} unchanged",
        f"Wrote grades.csv, report.html and feedback/ in {context.shown(args.out.resolve())}",
    )
    for (_, reason), times in troubles.most_common(5):
        context.warn(f"{count_of(times, 'submission')} left blank, not graded: {reason}")
    if any(verdict is Verdict.JE for verdict, _ in troubles):
        return exits.JUDGE_ERROR
    return exits.BAD_USAGE if troubles else exits.OK


def _print_json(context: Context, grades: Grades) -> None:
    results = (
        {"student": student, **json_report.result_fields(result), "graded": graded}
        for student, result, graded in grades.results
    )
    fields = {"ok": not grades.troubles, "protections": context.session.protections.in_force}
    sys.stdout.writelines(json_report.streamed_document(fields | grades.counts._asdict(), results))
