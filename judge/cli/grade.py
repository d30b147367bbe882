"""`judge grade`"""

import argparse
import contextlib
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.engine.engine import Engine
from judge.files import write_file
from judge.grading import bundle
from judge.grading.grade import Grading
from judge.grading.gradebook import Gradebook, open_gradebook
from judge.grading.graders import Graders, LocalGraders
from judge.grading.roster import Handin, Roster
from judge.model.errors import UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem
from judge.model.units import count_of
from judge.model.verdict import Verdict
from judge.report import html, json_report
from judge.report.grades import Marks, grades_csv, grades_text
from judge.workspace.workspace import problem_ids, require_tests


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="PATH", type=Path, help="a folder or a zip of STUDENT/PROBLEM.EXT")
    add("--out", metavar="DIR", type=Path, required=True, help="for marks, report and feedback")
    add("--problem", metavar="ID", action="append", help="default: all; may be repeated")
    add("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")
    arguments.add_shared(parser, "--json", "--all", "-v", *arguments.OVERRIDES, *arguments.ENGINE)


def main(args: argparse.Namespace) -> int:
    context = Context(args)
    out = args.out.resolve()
    with context.engine() as engine, tempfile.TemporaryDirectory(prefix="judge-") as name:
        temporary = Path(name).resolve()
        shortfall = engine.sandbox.protections.shortfall
        if shortfall and not (args.no_sandbox or args.scheduler):
            fix = "Grade where 'judge doctor' shows every protection, or pass --no-sandbox."
            raise UsageError("refusing to run strangers' code without the whole sandbox", fix)
        # A student's program must not read another's, nor the reports.
        hidden = (args.path.resolve(), out, temporary)
        problems = {
            problem.id: replace(problem, private=problem.private + hidden)
            for problem in context.load_all(args.problem or [])
        }
        by_name_only = len(args.problem or ()) != 1
        every_id = problem_ids(context.root) if context.root else []
        roster = Roster(list(problems), every_id, by_name_only, context.languages, temporary)
        handins = roster.read(args.path, out, context.progress)
        for problem in problems.values():
            require_tests(problem)
            engine.prepare(problem)
        bundles = {name: bundle.pack(engine, problem) for name, problem in problems.items()}
        with _graders(args.scheduler, engine, problems, bundles) as graders:
            out.mkdir(parents=True, exist_ok=True)
            with open_gradebook(out, context.progress) as book:
                tally = Grading(engine, graders, book, problems, bundles).run(handins)
                marks, troubles = _write_outputs(context, book, handins, out)
                if args.json:
                    _print_json(book, handins, engine, not troubles, tally._asdict())

    context.say(
        grades_text(list(problems), marks, context.style, args.verbose),
        f"{tally.judged:,} judged, {tally.reused:,} unchanged",
        f"Wrote grades.csv, report.html and feedback/ in {context.shown(out)}",
    )
    for (_, reason), times in troubles.most_common(5):
        context.warn(f"{count_of(times, 'submission')} left blank, not graded: {reason}")
    if any(verdict is Verdict.JE for verdict, _ in troubles):
        return exits.JUDGE_ERROR
    return exits.BAD_USAGE if troubles else exits.OK


@contextlib.contextmanager
def _graders(
    scheduler: str | None,
    engine: Engine,
    problems: Mapping[str, Problem],
    bundles: Mapping[str, bundle.Bundle],
) -> Iterator[Graders]:
    if scheduler is None:
        yield LocalGraders(engine, problems)
        return
    from judge.grading.cluster import connect

    with connect(scheduler, engine, bundles) as graders:
        yield graders


def _page_name(student: str, taken: set[str]) -> str:
    """Distinct from the others even where file names ignore case."""
    name = re.sub(r"[\x00-\x1f\x7f/\\]", "_", student).encode()[:200].decode(errors="ignore")
    while name.casefold() in taken:
        name += "_"
    taken.add(name.casefold())
    return f"{name}.html"


def _write_outputs(
    context: Context, book: Gradebook, handins: Sequence[Handin], out: Path
) -> tuple[list[Marks], Counter[tuple[Verdict, str]]]:
    """Returns the marks, and the reasons for those that are missing."""
    context.progress(Stage("writing the reports", len(handins)))
    report = html.Report("Class report", is_class=True)
    marks = []
    troubles: Counter[tuple[Verdict, str]] = Counter()
    taken: set[str] = set()
    for student, own in groupby(handins, lambda handin: handin.student):
        results = [book.get(student, handin.problem) for handin in own]
        for result, graded in results:
            report.add(student, result, graded)
        troubles.update(
            (each.verdict, each.message[:300]) for each, graded in results if not graded
        )
        scores = tuple(result.score if graded else None for result, graded in results)
        marks.append(Marks(student, scores, tuple(result.verdict.value for result, _ in results)))
        page = out / "feedback" / _page_name(student, taken)
        write_file(page, html.feedback_page(student, results))
        context.progress(Advanced(len(results)))
    problems = list(dict.fromkeys(handin.problem for handin in handins))
    write_file(out / "report.html", report.page())
    write_file(out / "grades.csv", grades_csv(problems, marks))
    return marks, troubles


def _print_json(
    book: Gradebook, handins: Sequence[Handin], engine: Engine, ok: bool, counts: dict[str, int]
) -> None:
    rows = ((handin.student, *book.get(handin.student, handin.problem)) for handin in handins)
    results = (
        {"student": student, **json_report.result_fields(result), "graded": graded}
        for student, result, graded in rows
    )
    fields = {"ok": ok, "protections": engine.sandbox.protections.in_force, **counts}
    sys.stdout.writelines(json_report.streamed_document(fields, results))
