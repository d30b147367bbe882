"""`judge grade`"""

import argparse
import sys
from pathlib import Path

from judge.app.grade import GradeRequest, Grades, grade, parse_due, parse_heading
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.errors import UsageError
from judge.model.units import count_of, parse_number
from judge.model.verdict import Verdict
from judge.report import json_report
from judge.report.grades import by_hand_text, grades_text


def _percent(text: str) -> float:
    if (percent := parse_number(text.removesuffix("%"))) > 100:
        raise ValueError("Write a number from 0 to 100.")
    if 0 < percent < 1 and not text.endswith("%"):
        raise ValueError(f"Write {100 * percent:g} for that share, or {text}% if you mean it.")
    return percent


def _maximum(text: str) -> float:
    maximum = parse_number(text)
    if not maximum:
        raise ValueError("Write a number above 0.")
    return maximum


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="PATH", type=Path, help="a platform's download, or STUDENT/PROBLEM.EXT")
    add("--out", metavar="DIR", type=Path, required=True, help="for marks, report and feedback")
    add("--problem", metavar="ID", action="append", help="default: all; may be repeated")
    add("--roster", metavar="FILE", type=Path, help="the platform's CSV, to fill in the marks")
    add("--column", metavar="NAME", help="the roster's column for them, if it has several")
    add(
        "--heading",
        metavar="ROLE=NAME",
        type=arguments.typed(parse_heading),
        action="append",
        help="its column for id, name, team, time, due or maximum",
    )
    add("--out-of", metavar="N", type=arguments.typed(_maximum), help="if it gives no maximum")
    add("--overwrite", action="store_true", help="replace marks that it already has")
    add("--teams", metavar="FILE", type=Path, help="a CSV with the columns team and student")
    add("--due", metavar="TIME", type=arguments.typed(parse_due), help="such as '2026-03-01 23:59'")
    add(
        "--late-penalty",
        metavar="PERCENT",
        type=arguments.typed(_percent),
        default=0.0,
        help="for each day begun",
    )
    add("--reveal", action="store_true", help="show students the hidden tests too")
    add("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")
    arguments.add_shared(parser, "--json", "--all", "-v", *arguments.OVERRIDES, *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    problems = context.load_all(args.problem or [])
    request = GradeRequest(
        args.path,
        problems,
        args.out,
        by_name_only=len(args.problem or ()) != 1,
        scheduler=args.scheduler,
        roster=args.roster,
        column=args.column,
        headings=dict(args.heading or ()),
        out_of=args.out_of,
        overwrite=args.overwrite,
        teams=args.teams,
        due=args.due,
        late_penalty=args.late_penalty,
        reveal=args.reveal,
    )
    if len(request.headings) < len(args.heading or ()):
        raise UsageError("--heading names one role twice", "Keep one.")
    if args.scheduler and args.jobs:
        context.warn("-j does not limit a cluster; each worker's threads do")
    with grade(context.session, request, context.options, context.progress) as grades:
        if args.json:
            _print_json(context, grades)
    download, counts, (marks, troubles, by_hand, written, left_blank), _ = grades
    style, unused = context.style, download.unused
    for (_, reason), times in troubles.most_common(5):
        context.warn(f"{count_of(times, 'submission')} left blank, not graded: {reason}")
    if left_blank and args.roster:
        context.warn(
            f"no mark was entered in upload.csv for {count_of(len(left_blank), 'student')}"
        )
    if unused:
        context.warn(
            f"no student's, so left out: {', '.join(unused[: None if args.verbose else 12])}"
        )
    seen = zip(
        (len(download.last_attempts), download.attempts, len(unused)),
        ("student", "attempt", "unused file"),
        strict=True,
    )
    context.say(
        style.wrap(
            f"Recognised {download.platform}: {', '.join(count_of(*each) for each in seen)}"
        ),
        grades_text(marks, style, args.verbose),
        f"{counts.judged:,} judged, {counts.reused:,} unchanged",
        style.wrap(f"Wrote {', '.join(written)} in {context.shown(args.out.resolve())}"),
        *by_hand_text(by_hand, style, args.verbose),
    )
    if any(verdict is Verdict.JE for verdict, _ in troubles):
        return exits.JUDGE_ERROR
    return exits.BAD_USAGE if troubles else exits.OK


def _print_json(context: Context, grades: Grades) -> None:
    results = (
        {"student": student, **json_report.result_fields(result), "graded": graded}
        for student, result, graded in grades.results
    )
    download, outputs = grades.download, grades.outputs
    fields = {
        "ok": not outputs.troubles,
        "protections": context.session.protections.in_force,
        **grades.counts._asdict(),
        "platform": download.platform,
        "attempts": download.attempts,
        "unused": download.unused,
        "by_hand": [{"student": student, "why": why} for student, why in outputs.by_hand],
        "left_blank": [
            {"student": student, "reason": blank.reason.value, "detail": blank.detail}
            for student, blank in outputs.left_blank
        ],
        "marks": [
            {
                "student": row.student,
                "total": row.total,
                "problems": [m._asdict() for m in row.marks],
            }
            for row in outputs.marks
        ],
    }
    sys.stdout.writelines(json_report.streamed_document(fields, results))
