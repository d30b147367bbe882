"""`judge similar`: ranks the pairs of a class's programs by how alike they are."""

import argparse
from pathlib import Path

from judge.app.similar import similar
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.files import write_file
from judge.report import html, json_report
from judge.report.class_findings import pair_fields, pairs_text

EXAMPLES = (
    ("judge similar class", "list the most similar pairs of programs"),
    (
        "judge similar download.zip --starter given.py --html pairs.html",
        "leave out the code that all were given, and show the pairs side by side",
    ),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="PATH", type=Path, help="a platform's download, or a folder of students")
    add("--starter", metavar="PATH", type=Path, help="the code that everybody was given")
    add("--html", metavar="FILE", type=Path, help="write the pairs side by side")
    arguments.add_shared(parser, "--json", "--encoding")


def main(context: Context) -> int:
    args = context.args
    found = similar(context.session, args.path, args.starter)
    for student, reason in found.not_read:
        context.warn(f"{student}: {reason}")
    context.say(*pairs_text(found.pairs, found.student_count, context.style))
    if args.html:
        write_file(args.html, html.similar_page(found.pairs))
        context.say(f"Wrote {context.shown(args.html)}")
    if args.json:
        fields = {
            "pairs": list(map(pair_fields, found.pairs)),
            "not_read": [{"student": student, "why": why} for student, why in found.not_read],
        }
        context.say_json(json_report.document(fields))
    return exits.OK
