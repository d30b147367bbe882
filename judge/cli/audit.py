"""`judge audit`"""

import argparse

from judge.app.setting import audit
from judge.cli import arguments, exits
from judge.cli.context import Context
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
    audits = []
    for problem in context.load_all(args.problems, needs_format=True):
        found = audit(
            context.session, problem, args.seed, args.fix, context.options, context.progress
        )
        audits.append(found)
        context.say(*[""] * (len(audits) > 1), audit_text(found, context.style, args.verbose))
    if args.html:
        from judge.report.html import results_page

        results = (result for each in audits for result in each.results)
        recommended = {each.problem: each.timings.recommended_s for each in audits}
        write_file(args.html, results_page(results, recommended))
    ok = not any(each.findings for each in audits)
    context.say_json(json_report.document({"ok": ok, "problems": list(map(audit_fields, audits))}))
    return exits.OK if ok else exits.UNEXPECTED
