"""`judge grade`: marks a class, and writes the files that go back to its platform."""

import argparse
import sys
from functools import partial
from pathlib import Path

from judge.app.grade import GradeRequest, Grades, grade, parse_due, parse_heading
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.left_out import LeftOut
from judge.model.errors import UsageError
from judge.model.units import count_of, parse_number
from judge.model.verdict import Verdict
from judge.report import json_report
from judge.report.class_findings import groups_text, pair_fields
from judge.report.grades import by_hand_text, grades_text

EXAMPLES = (
    ("judge grade class --out marks", "grade a folder of STUDENT/PROBLEM.py files"),
    (
        "judge grade download.zip --problem two-sum --roster worksheet.csv --out marks",
        "grade a platform's download, and fill in its roster",
    ),
)

_MOST_REASONS_SHOWN = 5
_MOST_UNUSED_SHOWN = 12


def _parse_percent(text: str) -> float:
    percent = parse_number(text.removesuffix("%"))
    if percent > 100:
        raise ValueError("Write a number from 0 to 100.")
    if 0 < percent < 1 and not text.endswith("%"):
        raise ValueError(f"Write {100 * percent:g} for that share, or {text}% if you mean it.")
    return percent


def _parse_maximum(text: str) -> float:
    maximum = parse_number(text)
    if not maximum:
        raise ValueError("Write a number above 0.")
    return maximum


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    typed = arguments.typed
    add("path", metavar="PATH", type=Path, help="a platform's download, or STUDENT/PROBLEM.EXT")
    add("--out", metavar="DIR", type=Path, required=True, help="for marks, report and feedback")
    add("--problem", metavar="ID", action="append", help="default: all; may be repeated")
    add("--roster", metavar="FILE", type=Path, help="the platform's CSV, to fill in the marks")
    add("--column", metavar="NAME", help="the roster's column for them, if it has several")
    add(
        "--heading",
        metavar="ROLE=NAME",
        type=typed(parse_heading),
        action="append",
        help="its column for id, name, team, time, due or maximum",
    )
    add("--out-of", metavar="N", type=typed(_parse_maximum), help="if it gives no maximum")
    add("--overwrite", action="store_true", help="replace marks that it already has")
    add("--teams", metavar="FILE", type=Path, help="a CSV with the columns team and student")
    add("--due", metavar="TIME", type=typed(parse_due), help="such as '2026-03-01 23:59'")
    add(
        "--late-penalty",
        metavar="PERCENT",
        type=typed(_parse_percent),
        default=0.0,
        help="for each day begun",
    )
    add("--partial", action="store_true", help="give each test that passes its share of the mark")
    add("--starter", metavar="PATH", type=Path, help="the code that everybody was given")
    add("--reveal", action="store_true", help="show students the hidden tests too")
    add("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")
    arguments.add_shared(parser, "--json", "--all", "-v", *arguments.OVERRIDES, *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    left_out = LeftOut(context)
    request = _request(context, left_out)
    if args.scheduler and args.jobs:
        context.warn("-j does not limit a cluster; each worker's threads do")
    with grade(context.session, request, context.options, context.progress) as grades:
        if args.json:
            _print_json(context, grades, left_out)
    _warn(context, grades)
    _print_text(context, grades)
    return left_out.exit_code(_exit_code(grades))


def _request(context: Context, left_out: LeftOut) -> GradeRequest:
    args = context.args
    names = args.problem or []
    problems = left_out.load_problems(names)
    headings = args.heading or []
    if len(dict(headings)) < len(headings):
        raise UsageError("--heading names one role twice", "Keep one.")
    return GradeRequest(
        args.path,
        problems,
        args.out,
        by_name_only=len(names) != 1,
        scheduler=args.scheduler,
        roster=args.roster,
        column=args.column,
        headings=dict(headings),
        out_of=args.out_of,
        overwrite=args.overwrite,
        teams=args.teams,
        due=args.due,
        late_penalty=args.late_penalty,
        reveal=args.reveal,
        partial=args.partial,
        starter=args.starter,
        unloaded=[failure.name for failure in left_out.failures],
        on_bad_problem=partial(left_out.add, among=len(problems)),
    )


def _exit_code(grades: Grades) -> int:
    """Returns OK unless some submission could not be graded. A student's failure is no error."""
    verdicts = {verdict for verdict, _ in grades.outputs.ungraded}
    if Verdict.JE in verdicts:
        return exits.JUDGE_ERROR
    return exits.BAD_USAGE if verdicts else exits.OK


def _warn(context: Context, grades: Grades) -> None:
    outputs = grades.outputs
    for (_, reason), count in outputs.ungraded.most_common(_MOST_REASONS_SHOWN):
        context.warn(f"{count_of(count, 'submission')} left blank, not graded: {reason}")
    if outputs.left_blank and context.args.roster:
        students = count_of(len(outputs.left_blank), "student")
        context.warn(f"no mark was entered in upload.csv for {students}")
    unused = grades.download.unused
    if unused:
        shown = unused if context.args.verbose else unused[:_MOST_UNUSED_SHOWN]
        context.warn(f"no student's, so left out: {', '.join(shown)}")


def _print_text(context: Context, grades: Grades) -> None:
    """Prints the marks, then what needs a person's attention, and last the next step."""
    style = context.style
    verbose = context.args.verbose
    outputs = grades.outputs
    out = context.shown(context.args.out.resolve())
    lines = [grades_text(outputs.marks, style, verbose=verbose)]
    if verbose:
        lines += map(style.wrap, _details(grades))
    lines += groups_text(outputs.groups, style)
    lines += by_hand_text(outputs.by_hand, style, verbose=verbose)
    if outputs.partly_right:
        programs = count_of(outputs.partly_right, "program")
        advice = "--partial gives each test its share"
        lines.append(style.wrap(f"{programs} passed some tests, but got 0; {advice}."))
    lines.append(style.wrap(f"Wrote {', '.join(outputs.written)} in {out}"))
    next_step = f"Next, open {out}/report.html"
    if context.args.roster:
        next_step += ", then give upload.csv and feedback.zip to your platform"
    lines.append(style.wrap(f"{next_step}."))
    context.say(*lines)


def _details(grades: Grades) -> list[str]:
    download = grades.download
    found = [
        count_of(len(download.last_attempts), "hand-in"),
        count_of(download.attempt_count, "attempt"),
        count_of(len(download.unused), "unused file"),
    ]
    return [
        f"Recognised {download.platform.value}: {', '.join(found)}",
        f"{grades.counts.judged:,} judged, {grades.counts.reused:,} unchanged",
    ]


def _print_json(context: Context, grades: Grades, left_out: LeftOut) -> None:
    results = (
        {"student": student, **json_report.result_fields(stored.result), "graded": stored.graded}
        for student, stored in grades.results
    )
    download = grades.download
    outputs = grades.outputs
    fields = {
        "ok": not (outputs.ungraded or left_out.failures),
        "protections": context.session.protections.in_force,
        **grades.counts._asdict(),
        "platform": download.platform.value,
        "attempts": download.attempt_count,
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
                "problems": [mark._asdict() for mark in row.marks],
            }
            for row in outputs.marks
        ],
        "groups": [group._asdict() for group in outputs.groups],
        "pairs": list(map(pair_fields, outputs.pairs)),
        **left_out.json_fields(),
    }
    sys.stdout.writelines(json_report.streamed_document(fields, results))
