"""Marks a class, and writes its grades, its report and each student's feedback."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.app.grade_files import ClassWriter, Outputs
from judge.app.problems import problem_ids
from judge.app.session import Session
from judge.authoring.generated_tests import refresh
from judge.engine.engine import Engine
from judge.grading import bundle
from judge.grading.download import PLAIN, Download, DownloadReader
from judge.grading.grade import Counts, grading, require_sandbox
from judge.grading.handin import HandIn
from judge.grading.marking import ADJUSTMENTS, Marking, read_adjustments
from judge.grading.platforms import Attempt
from judge.grading.programs import Chooser, Submission
from judge.grading.roster import Roster
from judge.grading.sheet import Sheet
from judge.grading.students import Student, students_of
from judge.grading.times import parse_due
from judge.model.errors import UsageError
from judge.model.events import Advanced, Listener, Stage
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.workspace.warnings import listed

__all__ = ["GradeRequest", "Grades", "grade", "parse_due"]


class GradeRequest(NamedTuple):
    submissions: Path
    problems: Sequence[Problem]
    out: Path
    by_name_only: bool = True
    """If not, there is one problem, and a student's only program answers it."""
    scheduler: str | None = None
    roster: Path | None = None
    column: str | None = None
    """The roster's column for the marks, where that is not clear."""
    due: datetime | None = None
    late_penalty: float = 0.0
    reveal: bool = False
    is_autograder: bool = False
    """Whether the folder is one student's, in a container that may lack parts of the sandbox."""


class Grades(NamedTuple):
    download: Download
    counts: Counts
    outputs: Outputs
    results: Iterator[tuple[str, SolutionResult, bool]]
    """Each student's name, result and whether that is a mark, read from the gradebook on demand."""


@contextlib.contextmanager
def grade(
    session: Session, request: GradeRequest, options: Options, on_event: Listener
) -> Iterator[Grades]:
    """Judges what has changed, and yields the grades while the gradebook is still open."""
    out, known = request.out.resolve(), problem_ids(session)
    with contextlib.ExitStack() as stack:
        temporary = Path(
            stack.enter_context(tempfile.TemporaryDirectory(prefix="judge-"))
        ).resolve()
        engine = stack.enter_context(session.engine(on_event, options._replace(for_pages=True)))
        if not (request.scheduler or request.is_autograder):
            require_sandbox(engine)
        # A student's program must not read another's, nor the reports.
        hidden = (request.submissions.resolve(), out, temporary)
        problems = {p.id: replace(p, private=p.private + hidden) for p in request.problems}
        ids, ignored = (
            [*problems, *known],
            [out, *filter(None, [request.roster and request.roster.resolve()])],
        )
        reader = DownloadReader(ids, request.by_name_only, engine.languages, ignored)
        only = Download(PLAIN, [Attempt("", "student", {"": hidden[0]})], 1, [], {})
        download = only if request.is_autograder else reader.read(request.submissions, temporary)
        roster = _roster(engine, request, download)
        students = students_of(download, roster)
        encoding = engine.languages.encoding
        adjustments = read_adjustments(out / ADJUSTMENTS, encoding, students, list(problems), known)
        marking = Marking(adjustments, request.due, request.late_penalty)
        _check_times(engine, request, download, students)
        takes_any = not request.by_name_only or (len(problems) == 1 and download.platform != PLAIN)
        engine.emit(Stage("unpacking", len(students)))
        submissions = [
            submission
            for number, student in enumerate(students)
            for submission in _submissions(
                engine, student, download, temporary / str(number), list(problems), ids, takes_any
            )
        ]
        for problem in problems.values():
            problem.chosen_tests()
            refresh(engine, problem)
        digests = {name: bundle.pack(engine, problem).digest for name, problem in problems.items()}
        work = stack.enter_context(grading(engine, out, request.scheduler))
        tasks = (
            work.of_submission(s, problems[s.problem], digests[s.problem]) for s in submissions
        )
        counts, book = work.run(tasks, len(submissions)), work.book
        writer = ClassWriter(engine, book, problems, marking, roster, request.reveal)
        outputs = writer.write(out, students, submissions)
        results = ((each.student, *book.get(each.student, each.problem)) for each in submissions)
        yield Grades(download, counts, outputs, results)


def _roster(engine: Engine, request: GradeRequest, download: Download) -> Roster | None:
    if request.roster is None:
        return None
    sheet = Sheet(request.roster, engine.languages.encoding)
    if sheet.guessed_encoding:
        engine.warn(f"the roster was read as {sheet.guessed_encoding}, a guess; see --encoding")
    titles = {name for each in request.problems for name in (each.id, each.title)}
    titles |= {each.task for each in download.last_attempts}
    return Roster(sheet, request.column, titles - {""})


def _check_times(
    engine: Engine, request: GradeRequest, download: Download, students: Sequence[Student]
) -> None:
    """Refuses to charge for lateness that cannot be known, and warns where it is partly known."""
    handed_in = [each for each in students if each.attempt]
    times = [each.time for each in handed_in]
    if download.platform == "Canvas" or not (request.due or request.late_penalty):
        return
    if not request.due:
        raise UsageError("--late-penalty needs a deadline", "Give --due TIME.")
    if not any(times):
        fix = "Give Moodle's worksheet, in English, as --roster; or use adjust.csv."
        raise UsageError("nothing says when the hand-ins were made, so --due cannot apply", fix)
    if not all(times):
        names = [s.name for s, time in zip(handed_in, times, strict=True) if not time]
        engine.warn(f"no time can be read, so they count as not late: {listed(names, 12)}")
    if zones := {
        time.tzname() for time in times if time and time.tzinfo and not request.due.tzinfo
    }:
        engine.warn(f"--due names no zone, so it is taken in the hand-ins': {min(map(str, zones))}")


def _submissions(
    engine: Engine,
    student: Student,
    download: Download,
    folder: Path,
    problems: Sequence[str],
    ids: Sequence[str],
    takes_any: bool,
) -> list[Submission]:
    engine.emit(Advanced())
    if student.attempt is None:
        return [Submission(student.name, each, None, "nothing was handed in") for each in problems]
    handin = HandIn(folder, engine.languages, download.damaged)
    for name, path in student.attempt.files.items():
        handin.add(path, Path(name))
    chooser = Chooser(handin, ids, engine.languages)
    return [chooser.choose(student.name, problem, takes_any) for problem in problems]
