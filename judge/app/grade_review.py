"""Works out one student's marks, and what a person should check about them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judge.app.similar import COMPARED_BYTES
from judge.bulk.resumable import may_be_due_to_the_machine
from judge.bulk.store import ResultStore
from judge.classroom.marking import Marking
from judge.classroom.programs import Absence, ChosenProgram, NoProgram, StudentSubmission
from judge.classroom.students import Student
from judge.classroom.upload import Upload
from judge.engine.engine import Engine
from judge.engine.stability import UNSTABLE
from judge.languages.sources import CompileError, Sources
from judge.model.blanks import Blank, Reason
from judge.model.errors import JudgeError, UsageError
from judge.model.marks import UNGRADED, Mark, Marks, Work
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report.grades import why_blank


class StudentReview(NamedTuple):
    """All that is reported about one student."""

    marks: Marks
    works: list[Work]
    ungraded: list[SolutionResult]
    """The results that gave no mark because something went wrong, such as a missing compiler."""
    blank: Blank | None
    """Why the student has no total, or why it is not in upload.csv."""
    doubts: list[str]
    """A sentence for each thing that a person should look at."""
    partly_right: int
    """How many of the programs passed some tests, but got nothing for them."""


class Reviewer(NamedTuple):
    """Reviews the students of one class."""

    engine: Engine
    store: ResultStore
    problems: Mapping[str, Problem]
    """The problems that were judged, by id."""
    assignment: Sequence[str]
    """The ids of all the problems that count, including any that could not be judged."""
    marking: Marking
    upload: Upload | None

    def review(self, student: Student, submissions: Sequence[StudentSubmission]) -> StudentReview:
        """Marks a student's submissions, and enters the total into the upload if it is certain."""
        works = {problem_id: _work_left_out(problem_id) for problem_id in self.assignment}
        program_doubts: list[str] = []
        ungraded = []
        ambiguous_ids = []
        for submission in submissions:
            work, doubts = self._assess(student, submission)
            works[submission.problem_id] = work
            program_doubts += doubts
            if work.mark.points is None and work.mark.state == UNGRADED and not student.doubt:
                if _is_ambiguous(submission):
                    ambiguous_ids.append(submission.problem_id)
                else:
                    ungraded.append(work.result)
        marks = Marks(student.name, tuple(work.mark for work in works.values()))

        if ungraded or len(self.problems) < len(self.assignment):
            blank: Blank | None = Blank(Reason.NOT_GRADED)
        else:
            blank = self._enter_total(student, marks, ambiguous_ids)
        doubts = self._doubts_about_student(student, marks, blank) + program_doubts
        distinct_doubts = list(dict.fromkeys(doubts))
        partly_right = sum(map(self._is_partly_right, works.values()))
        return StudentReview(
            marks, list(works.values()), ungraded, blank, distinct_doubts, partly_right
        )

    def _is_partly_right(self, work: Work) -> bool:
        problem = self.problems.get(work.mark.problem)
        if problem is None or not problem.scoring.is_all_or_nothing:
            return False
        return work.mark.points == 0 and work.result.verdict.failed and work.result.passed > 0

    def _assess(self, student: Student, submission: StudentSubmission) -> tuple[Work, list[str]]:
        """Returns the work on one problem, and the doubts about it."""
        problem = self.problems[submission.problem_id]
        result, graded = self.store.get(student.name, problem.id)
        mark = self.marking.mark(student, problem, result, graded=graded)
        sources = self._read_sources(problem, submission)
        work = Work(mark, result, _source_texts(sources) if sources else {})
        if student.attempt is None or self.marking.is_overruled(student, problem.id):
            return work, []
        doubts = _doubts_about_program(submission, work, sources)
        return work, [f"{problem.id}: {doubt}" for doubt in doubts]

    def _read_sources(self, problem: Problem, submission: StudentSubmission) -> Sources | None:
        program = submission.program
        if isinstance(program, NoProgram):
            return None
        try:
            return self.engine.read(problem, program.solution, program.scope)
        except (CompileError, JudgeError, UsageError):  # the result says so already
            return None

    def _enter_total(
        self, student: Student, marks: Marks, ambiguous_ids: Sequence[str]
    ) -> Blank | None:
        """Enters the student's total into upload.csv, or returns why it is not certain."""
        if self.upload and not student.enrolled:
            return Blank(Reason.NOT_ON_ROSTER)
        if ambiguous_ids:
            return Blank(Reason.SEVERAL_PROGRAMS, ambiguous_ids[0])
        if marks.total is None:
            lateness = self.marking.late_policy.days_late(student)
            return lateness if isinstance(lateness, Blank) else student.doubt
        if not (self.upload and student.enrolled):
            return None
        # Work that the teacher has marked in adjust.csv counts, wherever it was handed in.
        has_hand_in = student.attempt is not None or any(
            self.marking.is_overruled(student, problem_id) for problem_id in self.assignment
        )
        row = student.enrolled.row
        return self.upload.fill(row, marks.total, marks.worth, has_hand_in=has_hand_in)

    def _doubts_about_student(
        self, student: Student, marks: Marks, blank: Blank | None
    ) -> list[str]:
        doubts = []
        if blank and blank.reason is not Reason.NOT_GRADED:  # that is told with its problem
            doubts.append(why_blank(blank))
        if student.doubt and student.doubt.reason is Reason.NOT_IN_DOWNLOAD:
            doubts.append(why_blank(student.doubt))
        replaced = self._replaced_mark(student)
        if replaced:
            doubts.append(f"upload.csv replaces the roster's mark of {replaced}")
        doubts += _excessive_marks(marks)
        policy = self.marking.late_policy
        lateness = policy.days_late(student)
        if isinstance(lateness, Blank) and not policy.percent_a_day:
            doubts.append(why_blank(lateness))
        return doubts

    def _replaced_mark(self, student: Student) -> str | None:
        if self.upload and student.enrolled:
            return self.upload.replaced.get(student.enrolled.row)
        return None


def _work_left_out(problem_id: str) -> Work:
    """Returns the blank for a problem that could not be judged. What it is worth is not known."""
    message = "the problem could not be judged"
    mark = Mark(problem_id, problem_id, points=None, worth=0, state=UNGRADED)
    return Work(mark, SolutionResult(problem_id, "", "", Verdict.SKIP, message=message))


def _is_ambiguous(submission: StudentSubmission) -> bool:
    program = submission.program
    return isinstance(program, NoProgram) and program.absence is Absence.AMBIGUOUS


def _source_texts(sources: Sources) -> dict[str, str]:
    """Returns the start of each of the student's own files, for the report."""
    texts = {}
    for name, content in sources.files.items():
        if name not in sources.supplied:
            shown_name = sources.paths.get(name, name)
            texts[shown_name] = content[:COMPARED_BYTES].decode(errors="replace")
    return texts


def _excessive_marks(marks: Marks) -> list[str]:
    """Names the marks above their problem's points, which may be typing errors in adjust.csv."""
    return [
        f"{mark.problem}: {mark.points:g} is more than its {mark.worth:g} points"
        for mark in marks.marks
        if mark.points is not None and mark.points > mark.worth
    ]


def _doubts_about_program(
    submission: StudentSubmission, work: Work, sources: Sources | None
) -> list[str]:
    doubts = []
    if isinstance(submission.program, ChosenProgram) and submission.program.guess:
        doubts.append(submission.program.guess)
    if sources:
        doubts += [f"the encoding of {name} is a guess" for name, _ in sources.guessed]
    if may_be_due_to_the_machine(work.result):
        doubts.append("a test timed out while waiting; if the machine was busy, grade again")
    if UNSTABLE in work.result.message:
        return [*doubts, UNSTABLE]
    cause = _cause_of_zero(work.result) or _common_hint(work.result)
    if cause is not None:
        doubts.append(f"{work.mark.state}: {cause}")
    return doubts


def _common_hint(result: SolutionResult) -> str | None:
    """Returns the first hint if every failed test has one, so that the program may be right."""
    hints = [test.message.partition("\n")[2] for test in result.tests if test.verdict.failed]
    return hints[0].rpartition("\n")[2] if hints and all(hints) else None


def _cause_of_zero(result: SolutionResult) -> str | None:
    """Returns the line that explains a score of zero, unless it is an ordinary wrong answer."""
    if result.score:
        return None
    failure = result.first_failure
    message = failure.message if failure else result.message
    lines = message.strip().split("\n")
    has_hint = len(lines) > 1 or bool(result.message)
    if result.verdict is Verdict.WA and not has_hint:
        return None
    if failure and result.message and result.verdict is not Verdict.JE:  # a hint on the source
        return lines[-1] if len(lines) > 1 else result.message.partition("\n")[0]
    if failure:
        return lines[-1]
    for line in lines:  # a compiler's output
        if "error" in line.lower():
            return line
    return lines[0]
