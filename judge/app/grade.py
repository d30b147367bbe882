"""Marks a class, and writes its grades, its report and each student's feedback."""

import contextlib
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.app.problems import problem_ids
from judge.app.session import Session
from judge.authoring.generated_tests import refresh
from judge.engine.engine import Engine
from judge.files import write_file
from judge.grading import bundle
from judge.grading.grade import Counts, Grading
from judge.grading.gradebook import Gradebook, open_gradebook
from judge.grading.graders import Graders, LocalGraders
from judge.grading.roster import Roster, Submission
from judge.model.errors import UsageError
from judge.model.events import Advanced, Listener, Stage
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report import html
from judge.report.grades import Marks, grades_csv


class GradeRequest(NamedTuple):
    submissions: Path
    problems: Sequence[Problem]
    out: Path
    by_name_only: bool = True
    """If not, there is one problem, and a student's only source answers it."""
    scheduler: str | None = None


class Grades(NamedTuple):
    counts: Counts
    marks: list[Marks]
    troubles: Counter[tuple[Verdict, str]]
    """How many marks are missing, for each reason."""
    results: Iterator[tuple[str, SolutionResult, bool]]
    """Each student's name, result and whether that is a mark, read from the gradebook on demand."""


@contextlib.contextmanager
def grade(
    session: Session, request: GradeRequest, options: Options, on_event: Listener
) -> Iterator[Grades]:
    """Judges what has changed, and yields the grades while the gradebook is still open."""
    out = request.out.resolve()
    with contextlib.ExitStack() as stack:
        temporary = Path(
            stack.enter_context(tempfile.TemporaryDirectory(prefix="judge-"))
        ).resolve()
        engine = stack.enter_context(session.engine(on_event, options))
        if engine.protections.shortfall and session.sandboxed and not request.scheduler:
            fix = "Grade where 'judge doctor' shows every protection, or pass --no-sandbox."
            raise UsageError("refusing to run strangers' code without the whole sandbox", fix)
        # A student's program must not read another's, nor the reports.
        hidden = (request.submissions.resolve(), out, temporary)
        problems = {p.id: replace(p, private=p.private + hidden) for p in request.problems}
        roster = Roster(
            list(problems), problem_ids(session), request.by_name_only, engine.languages, temporary
        )
        submissions = roster.read(request.submissions, out, engine.emit)
        for problem in problems.values():
            problem.chosen_tests()
            refresh(engine, problem)
        bundles = {name: bundle.pack(engine, problem) for name, problem in problems.items()}
        graders: Graders = LocalGraders(engine, problems)
        if request.scheduler:
            from judge.grading.cluster import connect

            graders = stack.enter_context(connect(request.scheduler, engine, bundles))
        out.mkdir(parents=True, exist_ok=True)
        book = stack.enter_context(open_gradebook(out, engine.emit))
        counts = Grading(engine, graders, book, problems, bundles).run(submissions)
        results = ((each.student, *book.get(each.student, each.problem)) for each in submissions)
        yield Grades(counts, *_write_outputs(engine, book, submissions, out), results)


def _page_name(student: str, taken: set[str]) -> str:
    """Returns a name that differs from the others even where file names ignore case."""
    name = re.sub(r"[\x00-\x1f\x7f/\\]", "_", student).encode()[:200].decode(errors="ignore")
    while name.casefold() in taken:
        name += "_"
    taken.add(name.casefold())
    return f"{name}.html"


def _write_outputs(
    engine: Engine, book: Gradebook, submissions: Sequence[Submission], out: Path
) -> tuple[list[Marks], Counter[tuple[Verdict, str]]]:
    """Returns the marks, and the reasons for those that are missing."""
    engine.emit(Stage("writing the reports", len(submissions)))
    report = html.Report("Class report", is_class=True)
    marks = []
    troubles: Counter[tuple[Verdict, str]] = Counter()
    taken: set[str] = set()
    for student, own in groupby(submissions, lambda submission: submission.student):
        results = [book.get(student, submission.problem) for submission in own]
        for result, graded in results:
            report.add(student, result, graded)
        troubles.update(
            (each.verdict, each.message[:300]) for each, graded in results if not graded
        )
        scores = tuple(result.score if graded else None for result, graded in results)
        marks.append(Marks(student, scores, tuple(result.verdict.value for result, _ in results)))
        page = out / "feedback" / _page_name(student, taken)
        write_file(page, html.feedback_page(student, results))
        engine.emit(Advanced(len(results)))
    problems = list(dict.fromkeys(submission.problem for submission in submissions))
    write_file(out / "report.html", report.page())
    write_file(out / "grades.csv", grades_csv(problems, marks))
    return marks, troubles
