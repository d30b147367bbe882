"""`judge audit`"""

import argparse
from functools import partial

from judge.app.setting import audit
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.left_out import LeftOut, problem_id
from judge.files import write_file
from judge.report import json_report
from judge.report.audit import audit_fields, audit_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help="default: all")
    parser.add_argument("--fix", action="store_true", help="add the tests that are missing")
    parser.add_argument("--seed", metavar="N", type=arguments.whole_number(0, 1 << 64), default=1)
    arguments.add_shared(parser, "--json", "--html", "-v", *arguments.OVERRIDES, *arguments.ENGINE)


def main(context: Context) -> int:
    args = context.args
    left_out = LeftOut(context)
    problems = left_out.load_problems(args.problems, needs_format=True)
    step = partial(
        audit,
        context.session,
        seed=args.seed,
        fix=args.fix,
        options=context.options,
        on_event=context.progress,
    )
    audits = []
    for _, found in left_out.each(problems, step, problem_id):
        audits.append(found)
        if len(audits) > 1:
            context.say("")
        context.say(audit_text(found, context.style, args.verbose))
    if args.html:
        from judge.report.html import results_page

        results = (result for each in audits for result in each.results)
        recommended = {each.problem: each.timings.recommended_s for each in audits}
        write_file(args.html, results_page(results, recommended))
    ok = not left_out.failures and not any(each.findings for each in audits)
    entries = [audit_fields(each) for each in audits]
    context.say_json(
        json_report.document({"ok": ok, "problems": entries, **left_out.json_fields()})
    )
    return left_out.exit_code(exits.OK if ok else exits.UNEXPECTED)
