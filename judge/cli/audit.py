"""`judge audit`: finds what a problem's tests, time limit and checker miss."""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from judge.app.setting import Audit, AuditRequest, audit
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.left_out import LeftOut, problem_id
from judge.files import write_file
from judge.model.units import parse_seconds
from judge.report import json_report
from judge.report.audit import audit_fields, audit_section, audit_text

EXAMPLES = (
    ("judge audit two-sum", "find the mistakes that the tests let through"),
    ("judge audit two-sum --fix", "add the tests that catch them"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help="default: all")
    parser.add_argument("--fix", action="store_true", help="add the tests that are missing")
    parser.add_argument(
        "--seed",
        metavar="N",
        type=arguments.whole_number(0, 1 << 64),
        default=1,
        help="chooses the random inputs and the mutants (default: 1)",
    )
    parser.add_argument(
        "--seconds",
        metavar="N",
        type=arguments.typed(parse_seconds),
        default=60.0,
        help="how long to spend on each problem (default: 60)",
    )
    arguments.add_shared(parser, "--json", "--html", "-v", *arguments.OVERRIDES, *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    left_out = LeftOut(context)
    problems = left_out.load_problems(args.problems, needs_format=True, unfinished=True)
    audit_problem = partial(
        audit,
        context.session,
        request=AuditRequest(args.seed, args.seconds, args.fix),
        options=context.options,
        on_event=context.progress,
    )
    reports: list[Audit] = []
    for _, report in left_out.each(problems, audit_problem, problem_id):
        if reports:
            context.say("")
        context.say(audit_text(report, context.style, verbose=args.verbose, was_fixing=args.fix))
        reports.append(report)
    if args.html:
        _write_page(args.html, reports)
    ok = not left_out.failures and not any(report.findings for report in reports)
    fields = {"ok": ok, "problems": [audit_fields(report) for report in reports]}
    context.say_json(json_report.document(fields | left_out.json_fields()))
    return left_out.exit_code(exits.OK if ok else exits.UNEXPECTED)


def _write_page(path: Path, reports: Sequence[Audit]) -> None:
    """Writes the page of the findings, which also plots the solutions' times."""
    from judge.report.html import results_page

    results = [result for report in reports for result in report.results]
    recommended = {report.problem: report.timings.recommended_s for report in reports}
    write_file(path, results_page(results, recommended, list(map(audit_section, reports))))
