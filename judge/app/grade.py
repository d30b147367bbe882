"""Marks a class, and writes its grades, its report and each student's feedback."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.app.grade_files import ClassWriter, Outputs
from judge.app.problems import problem_ids
from judge.app.session import Session
from judge.authoring.generated_tests import refresh
from judge.bulk import portable as bundle
from judge.bulk.resumable import BulkRun, ReuseCounts, open_bulk_run, require_sandbox
from judge.bulk.workers import WorkItem
from judge.classroom.adjustments import ADJUSTMENTS, Adjustment, read_adjustments
from judge.classroom.columns import Columns, Titles, parse_heading
from judge.classroom.download import PLAIN, Download, DownloadReader
from judge.classroom.handin import HandIn
from judge.classroom.marking import Deadline, Marking
from judge.classroom.platforms import CANVAS, Attempt
from judge.classroom.programs import Chooser, Submission
from judge.classroom.roster import Roster
from judge.classroom.sheet import Sheet
from judge.classroom.students import Student, students_of
from judge.classroom.times import parse_due
from judge.classroom.upload import Upload
from judge.engine.engine import Engine
from judge.languages.named_files import Scope
from judge.model.errors import UsageError
from judge.model.events import Advanced, Listener, Stage
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.temporary import temporary_folder

__all__ = ["GradeRequest", "Grades", "grade", "parse_due", "parse_heading"]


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
    headings: Mapping[str, str] = {}
    """The headings of the roster's other columns, by role, where they are not in English."""
    out_of: float | None = None
    """The maximum of the roster's marks, where it does not say."""
    overwrite: bool = False
    """Whether a mark may replace a different one in the roster."""
    teams: Path | None = None
    due: datetime | None = None
    late_penalty: float = 0.0
    reveal: bool = False
    is_autograder: bool = False
    """Whether the folder is one student's, in a container that may lack parts of the sandbox."""


class Grades(NamedTuple):
    download: Download
    counts: ReuseCounts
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
        temporary = stack.enter_context(temporary_folder())
        engine = stack.enter_context(session.engine(on_event, options._replace(for_pages=True)))
        if not (request.scheduler or request.is_autograder):
            require_sandbox(engine)
        # A student's program must not read another's, nor the reports.
        hidden = (request.submissions.resolve(), out, temporary)
        problems = {
            p.id: replace(p, location=p.location._replace(private=p.location.private + hidden))
            for p in request.problems
        }
        ids = [*problems, *known]
        _warn_of_idle_options(engine, request)
        download = _download(engine, request, ids, temporary)
        roster = _roster(engine, request, download)
        upload = Upload(roster, request.out_of, request.overwrite) if roster else None
        students = students_of(download, roster, request.teams, engine.settings.encoding)
        adjustments = _adjustments(engine, out / ADJUSTMENTS, students, list(problems), known)
        _check_times(engine, request, download, students)
        deadline = Deadline(request.due, request.late_penalty, download.platform, students)
        marking = Marking(adjustments, deadline)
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
        work = stack.enter_context(open_bulk_run(engine, out, request.scheduler))
        tasks = (_work_item(work, s, problems[s.problem], digests[s.problem]) for s in submissions)
        counts, book = work.judge(tasks, len(submissions)), work.store
        writer = ClassWriter(engine, book, problems, marking, upload, request.reveal)
        outputs = writer.write(out, students, submissions)
        results = ((each.student, *book.get(each.student, each.problem)) for each in submissions)
        yield Grades(download, counts, outputs, results)


def _warn_of_idle_options(engine: Engine, request: GradeRequest) -> None:
    roster_options = {
        "--column": request.column,
        "--heading": request.headings,
        "--out-of": request.out_of,
        "--overwrite": request.overwrite,
    }
    for option, value in roster_options.items():
        if value and not request.roster:
            engine.warn(f"{option} has no effect without --roster")
    if "due" in request.headings and not request.due:
        engine.warn("--heading due has no effect without --due")


def _download(
    engine: Engine, request: GradeRequest, ids: Sequence[str], temporary: Path
) -> Download:
    if request.is_autograder:
        attempt = Attempt("", "student", {"": request.submissions.resolve()})
        return Download(PLAIN, [attempt], 1, [], {})
    ignored = [path.resolve() for path in (request.out, request.roster, request.teams) if path]
    reader = DownloadReader(ids, request.by_name_only, engine.settings, ignored)
    return reader.read(request.submissions, temporary)


def _sheet(engine: Engine, path: Path) -> Sheet:
    sheet = Sheet(path, engine.settings.encoding)
    if sheet.guessed_encoding:
        engine.warn(f"{path.name} was read as {sheet.guessed_encoding}, a guess; see --encoding")
    return sheet


def _roster(engine: Engine, request: GradeRequest, download: Download) -> Roster | None:
    if request.roster is None:
        return None
    sheet = _sheet(engine, request.roster)
    sheet.require_even_rows()
    tasks = {each.task for each in download.last_attempts} - {""}
    names = {name for each in request.problems for name in (each.id, each.title) if name}
    titles = Titles(tasks | names, ()) if len(request.problems) == 1 else Titles(tasks, names)
    columns = Columns(sheet, request.headings)
    return Roster(sheet, columns, columns.for_marks(request.column, titles), download.last_attempts)


def _adjustments(
    engine: Engine,
    path: Path,
    students: Sequence[Student],
    graded: Sequence[str],
    known: Sequence[str],
) -> dict[tuple[str, str], Adjustment]:
    if not path.exists():
        return {}
    return read_adjustments(_sheet(engine, path), students, graded, known, engine.warn)


def _check_times(
    engine: Engine, request: GradeRequest, download: Download, students: Sequence[Student]
) -> None:
    """Refuses to charge for lateness that cannot be known at all, and warns of assumed zones."""
    if not (request.due or request.late_penalty):
        return
    times = [each.time for each in students if each.attempt and each.time]
    if download.platform == CANVAS and not times:
        if request.due:
            engine.warn("--due has no effect: Canvas gives no times, and only says who is late")
        return
    if not request.due:
        raise UsageError("--late-penalty needs a deadline", "Give --due TIME.")
    if not times:
        fix = (
            "Give a --roster with times such as 2026-03-01 23:59, and name their column with "
            "--heading time=NAME; or use adjust.csv."
        )
        raise UsageError("nothing says when the hand-ins were made, so --due cannot apply", fix)
    zones = {str(time.tzname()) for time in times if time.tzinfo}
    if zones and not request.due.tzinfo:
        engine.warn(f"--due names no zone, so it is taken in the hand-ins': {min(zones)}")
    if not zones and request.due.tzinfo:
        engine.warn("the hand-ins' times name no zone, so they are taken in that of --due")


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
        reason = "no hand-in was matched" if student.doubt else "nothing was handed in"
        is_lost = student.doubt is not None
        return [Submission(student.name, each, None, reason, is_lost=is_lost) for each in problems]
    handin = HandIn(folder, engine.settings, download.damaged)
    for name, path in student.attempt.files.items():
        handin.add(path, Path(name))
    for name in student.attempt.missing:
        handin.note_missing(name)
    try:
        chooser = Chooser(handin, ids, engine.languages)
        return [chooser.choose(student.name, problem, takes_any) for problem in problems]
    except OSError as error:  # one student's files never stop the class
        reason = f"the files could not be arranged: {error.strerror}"
        return [Submission(student.name, each, None, reason, is_lost=True) for each in problems]


def _work_item(
    work: BulkRun, submission: Submission, problem: Problem, digest: str
) -> WorkItem | None:
    """Returns what there is to run for a submission. If there is nothing, it stores the result."""
    student, name = submission.student, submission.name
    if submission.path and submission.folder:
        solution, scope = Solution(name, submission.path), Scope((submission.folder,))
        return work.prepare(student, problem, digest, solution, scope)
    result = SolutionResult(
        problem.id, name, "", Verdict.SKIP, 0, problem.max_score, submission.reason
    )
    work.store.put(student, result, graded=not submission.is_lost)
    return None
