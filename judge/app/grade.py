"""Marks a class, and writes its grades, its report and each student's feedback.

The steps are: find the students in the download, choose each one's programs, have `bulk` judge
those that have changed, and write the files. `grade_review` and `grade_files` do the last step.
"""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.app.grade_files import ClassOutputs, ClassWriter
from judge.app.grade_findings import ClassPrograms, groups_of_class
from judge.app.grade_review import Reviewer
from judge.app.problems import problem_ids
from judge.app.session import Session
from judge.app.similar import read_starters
from judge.authoring.generated_tests import refresh
from judge.bulk.portable import pack
from judge.bulk.resumable import BulkRun, ReuseCounts, open_bulk_run, require_sandbox
from judge.bulk.store import StoredResult
from judge.bulk.workers import WorkItem
from judge.classroom.adjustments import (
    ADJUSTMENTS_FILE,
    Adjustment,
    for_each_student,
    read_adjustments,
)
from judge.classroom.columns import (
    OTHER_ID_HEADINGS,
    ROLES,
    AssignmentTitles,
    RosterColumns,
    parse_heading,
)
from judge.classroom.download import Download, DownloadReader
from judge.classroom.handin import HandIn
from judge.classroom.marking import LatePolicy, Marking
from judge.classroom.mistakes import MistakeFinder
from judge.classroom.platforms import Attempt, Platform
from judge.classroom.programs import (
    Absence,
    ChosenProgram,
    NoProgram,
    ProgramChooser,
    StudentSubmission,
)
from judge.classroom.roster import Roster
from judge.classroom.sheet import Sheet
from judge.classroom.students import Student, students_of
from judge.classroom.times import parse_due
from judge.classroom.upload import Upload
from judge.engine.engine import Engine
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Listener, Stage
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.temporary import temporary_folder

__all__ = ["GradeRequest", "Grades", "grade", "parse_due", "parse_heading"]


class GradeRequest(NamedTuple):
    """What `judge grade` is asked to do."""

    submissions: Path
    problems: Sequence[Problem]
    out: Path
    by_name_only: bool = True
    """If False, there is one problem, and a student's only program answers it."""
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
    """The percentage of the mark that each late day costs."""
    reveal: bool = False
    """Whether the feedback pages show the hidden tests."""
    partial: bool = False
    """Whether each test earns its share, in problems that would give all or nothing."""
    starter: Path | None = None
    """The code that everybody was given, which makes no programs alike."""
    is_autograder: bool = False
    """Whether the folder is one student's, in a container that may lack parts of the sandbox."""
    unloaded: Sequence[str] = ()
    """Further problems of the assignment, which could not be loaded. Their marks stay blank."""
    on_bad_problem: Callable[[str, Exception], None] | None = None
    """Gets the id and the error of a problem that proves unusable, whose marks then stay blank.
    If None, the error is raised."""

    @property
    def assignment(self) -> list[str]:
        """Returns the ids of all the problems that count towards the total."""
        return [*(problem.id for problem in self.problems), *self.unloaded]


class Grades(NamedTuple):
    """What `grade` found and wrote."""

    download: Download
    counts: ReuseCounts
    outputs: ClassOutputs
    results: Iterator[tuple[str, StoredResult]]
    """Each submission's student and result. They are read from the store on demand."""


@contextlib.contextmanager
def grade(
    session: Session, request: GradeRequest, options: Options, on_event: Listener
) -> Iterator[Grades]:
    """Judges what has changed, and yields the grades while the store is still open."""
    out = request.out.resolve()
    with contextlib.ExitStack() as stack:
        temporary = stack.enter_context(temporary_folder())
        options = options._replace(for_pages=True, checks_stability=True)
        engine = stack.enter_context(session.engine(on_event, options))
        if not (request.scheduler or request.is_autograder):
            require_sandbox(engine)
        _warn_of_idle_options(engine, request)

        reader = _ClassReader(engine, request, problem_ids(session), temporary)
        adjustments, late_policy = reader.adjustments(), reader.late_policy()
        programs = ClassPrograms(read_starters(request.starter, engine.settings))
        # A student's program must not read another's, nor the reports.
        private = (request.submissions.resolve(), out, temporary)
        problems = {problem.id: problem.hiding(private) for problem in request.problems}
        if request.partial:
            problems = {each.id: _with_partial_marks(each) for each in problems.values()}
        digests = _prepare_problems(engine, request, problems)
        usable = {problem_id: problems[problem_id] for problem_id in digests}
        finders = list(map(MistakeFinder, usable.values()))
        submissions = reader.submissions(list(usable))

        run = stack.enter_context(open_bulk_run(engine, out, request.scheduler))
        items = (_item(run, request, usable, digests, submission) for submission in submissions)
        counts = run.judge(items, len(submissions))

        groups = groups_of_class(run.store, finders, reader.students)
        marking = Marking(for_each_student(adjustments, groups, usable, engine.warn), late_policy)
        reviewer = Reviewer(engine, run.store, usable, request.assignment, marking, reader.upload)
        writer = ClassWriter(engine, out, reviewer, reader.upload, programs, reveal=request.reveal)
        outputs = writer.write(reader.students, submissions, groups)
        results = (
            (submission.student, run.store.get(submission.student, submission.problem_id))
            for submission in submissions
        )
        yield Grades(reader.download, counts, outputs, results)


def _with_partial_marks(problem: Problem) -> Problem:
    if not problem.scoring.is_all_or_nothing:
        return problem
    return replace(problem, scoring=problem.scoring._replace(method="sum"))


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


def _prepare_problems(
    engine: Engine, request: GradeRequest, problems: Mapping[str, Problem]
) -> dict[str, str]:
    """Writes any stale generated tests. Returns the digest of each problem that is usable."""
    digests = {}
    for problem in problems.values():
        try:
            problem.require_judgeable()
            refresh(engine, problem)
            digests[problem.id] = pack(engine, problem).digest
        except (UsageError, JudgeError, OSError) as error:
            if request.on_bad_problem is None:
                raise
            request.on_bad_problem(problem.id, error)
    if not digests:
        raise UsageError("no problem can be graded", "Mend those that are named above.")
    return digests


def _item(
    run: BulkRun,
    request: GradeRequest,
    problems: Mapping[str, Problem],
    digests: Mapping[str, str],
    submission: StudentSubmission,
) -> WorkItem | None:
    """Returns what there is to run for a submission. If there is nothing, it stores the result."""
    problem = problems[submission.problem_id]
    program = submission.program
    if isinstance(program, ChosenProgram):
        digest = digests[problem.id]
        return run.prepare(submission.student, problem, digest, program.solution, program.scope)
    if request.is_autograder:  # the student reads the reason at once, and can hand in again
        is_zero = program.absence is not Absence.UNREADABLE
    else:
        is_zero = program.absence is Absence.NOT_HANDED_IN
    result = SolutionResult(problem.id, "", "", Verdict.SKIP, 0, problem.max_score, program.message)
    run.store.put(submission.student, result, graded=is_zero)
    return None


class _ClassReader:
    """Reads the teacher's files: the download, the roster, the teams and the adjustments."""

    def __init__(
        self, engine: Engine, request: GradeRequest, workspace_ids: Sequence[str], temporary: Path
    ) -> None:
        self._engine = engine
        self._request = request
        self._temporary = temporary
        self._all_ids = [*request.assignment, *workspace_ids]
        self.download = self._read_download()
        roster = self._read_roster(request.roster) if request.roster else None
        self.upload = (
            Upload(roster, request.out_of, overwrite=request.overwrite) if roster else None
        )
        self.students = students_of(self.download, roster, request.teams, engine.settings.encoding)

    def adjustments(self) -> dict[tuple[str, str], Adjustment]:
        path = self._request.out.resolve() / ADJUSTMENTS_FILE
        if not path.exists():
            return {}
        sheet = self._read_sheet(path)
        graded = self._request.assignment
        return read_adjustments(sheet, self.students, graded, self._all_ids, self._engine.warn)

    def late_policy(self) -> LatePolicy:
        request = self._request
        if request.due or request.late_penalty:
            self._check_times()
        return LatePolicy(request.due, request.late_penalty, self.download.platform, self.students)

    def submissions(self, graded_ids: Sequence[str]) -> list[StudentSubmission]:
        """Unpacks the hand-ins. Returns a submission for each student and each of the problems."""
        self._engine.emit(Stage("unpacking", len(self.students)))
        submissions = []
        for number, student in enumerate(self.students):
            self._engine.emit(Advanced())
            programs = self._programs_of(student, self._temporary / str(number), graded_ids)
            for problem_id, program in programs.items():
                submissions.append(StudentSubmission(student.name, problem_id, program))
        return submissions

    def _read_download(self) -> Download:
        request = self._request
        if request.is_autograder:
            attempt = Attempt(key="", name="student", files={"": request.submissions.resolve()})
            return Download(Platform.PLAIN, [attempt], attempt_count=1, unused=[], damaged={})
        reader = DownloadReader(
            request.submissions,
            self._all_ids,
            self._engine.settings,
            by_name_only=request.by_name_only,
            ignored=[
                path.resolve()
                for path in (request.out, request.roster, request.teams, request.starter)
                if path
            ],
        )
        return reader.read(self._temporary)

    def _read_sheet(self, path: Path, known_headings: Collection[str] = ()) -> Sheet:
        sheet = Sheet(path, self._engine.settings.encoding, known_headings)
        guess = sheet.guessed_encoding
        if guess:
            self._engine.warn(f"{path.name} was read as {guess}, a guess; see --encoding")
        return sheet

    def _read_roster(self, path: Path) -> Roster:
        stated = map(str.casefold, self._request.headings.values())
        sheet = self._read_sheet(path, {*ROLES["id"], *ROLES["name"], *OTHER_ID_HEADINGS, *stated})
        sheet.require_even_rows()
        columns = RosterColumns(sheet, self._request.headings)
        marks_column = columns.for_marks(self._request.column, self._titles())
        return Roster(sheet, columns, marks_column, self.download.last_attempts)

    def _titles(self) -> AssignmentTitles:
        request = self._request
        in_download = {attempt.assignment for attempt in self.download.last_attempts} - {""}
        of_problems = {*request.assignment, *(problem.title for problem in request.problems)} - {""}
        if len(request.assignment) == 1:
            return AssignmentTitles(whole=in_download | of_problems, parts=())
        return AssignmentTitles(whole=in_download, parts=of_problems)

    def _check_times(self) -> None:
        """Refuses to charge for lateness that cannot be known at all."""
        due = self._request.due
        times = [student.time for student in self.students if student.attempt and student.time]
        if self.download.platform.flags_lateness and not times:
            if due:
                name = self.download.platform.value
                reason = f"{name} gives no times, and only says who is late"
                self._engine.warn(f"--due has no effect: {reason}")
            return
        if not due:
            raise UsageError("--late-penalty needs a deadline", "Give --due TIME.")
        if not times:
            fix = (
                "Give a --roster with times such as 2026-03-01 23:59, and name their column with "
                "--heading time=NAME; or use adjust.csv."
            )
            raise UsageError("nothing says when the hand-ins were made, so --due cannot apply", fix)
        self._warn_of_assumed_zone(due, times)

    def _warn_of_assumed_zone(self, due: datetime, times: Sequence[datetime]) -> None:
        zones = {str(time.tzname()) for time in times if time.tzinfo}
        if zones and not due.tzinfo:
            self._engine.warn(f"--due names no zone, so it is taken in the hand-ins': {min(zones)}")
        if not zones and due.tzinfo:
            self._engine.warn(
                "the hand-ins' times name no zone, so they are taken in that of --due"
            )

    def _programs_of(
        self, student: Student, folder: Path, graded_ids: Sequence[str]
    ) -> Mapping[str, ChosenProgram | NoProgram]:
        """Copies a student's sources into a new folder, and chooses one for each problem."""
        if student.attempt is None:
            nothing = NoProgram(Absence.NOT_HANDED_IN, "nothing was handed in")
            if student.doubt:
                nothing = NoProgram(Absence.UNREADABLE, "no hand-in was matched")
            return dict.fromkeys(graded_ids, nothing)
        handin = HandIn.of(student.attempt, folder, self._engine.settings, self.download.damaged)
        functions = {
            problem.id: problem.task.function.name
            for problem in self._request.problems
            if problem.task.function
        }
        try:
            languages = self._engine.languages
            chooser = ProgramChooser(handin, self._all_ids, languages, takes_any=self._takes_any())
            return {each: chooser.choose(each, functions.get(each, "")) for each in graded_ids}
        except OSError as error:  # one student's files never stop the class
            message = f"the files could not be arranged: {error.strerror}"
            return dict.fromkeys(graded_ids, NoProgram(Absence.UNREADABLE, message))

    def _takes_any(self) -> bool:
        """Says whether a program of any name answers the problem, since there is just the one."""
        if not self._request.by_name_only:
            return True
        return len(self._request.assignment) == 1 and self.download.platform is not Platform.PLAIN
