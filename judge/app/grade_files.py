"""Writes what a teacher takes away: marks, the report, feedback, and the files for the platform."""

import contextlib
import io
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.bulk.store import ResultStore
from judge.classroom.folder import ResultsFolder
from judge.classroom.marking import Marking
from judge.classroom.programs import Submission
from judge.classroom.students import Student
from judge.classroom.upload import Maximum, Upload
from judge.engine.engine import Engine
from judge.files import write_file
from judge.languages.named_files import Scope
from judge.languages.sources import CompileError, Sources
from judge.model.blanks import Blank, Reason
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Stage
from judge.model.marks import Marks, Work
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report import html
from judge.report.grades import grades_csv, why_blank

_SHOWN_SOURCE = 40_000


class Outputs(NamedTuple):
    marks: list[Marks]
    troubles: Counter[tuple[Verdict, str]]
    """How many marks are missing, for each reason."""
    by_hand: list[tuple[str, str]]
    """The students whom a person should look at, and why."""
    written: list[str]
    left_blank: list[tuple[str, Blank]]
    """The students who have no mark, or whose mark is not in upload.csv, and why."""


class ClassWriter(NamedTuple):
    engine: Engine
    book: ResultStore
    problems: Mapping[str, Problem]
    marking: Marking
    upload: Upload | None
    reveal: bool

    def write(
        self, out: Path, students: Sequence[Student], submissions: Sequence[Submission]
    ) -> Outputs:
        """Takes the submissions student by student, one for each problem."""
        self.engine.emit(Stage("writing the reports", len(students)))
        folder, report = ResultsFolder(out), html.Report("Class report", is_class=True)
        outputs = Outputs([], Counter(), [], ["grades.csv", "report.html", "feedback/"], [])
        waiting, packed = iter(submissions), io.BytesIO()
        platform_names_files = any(s.attempt and s.attempt.feedback_name for s in students)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for student in students:
                own = [next(waiting) for _ in self.problems]
                works, doubts = self._assess(student, own, outputs)
                report.add_student(student.name, works, doubts)
                page = html.feedback_page(student.name, works, self.reveal)
                name = folder.write_page(student.name, page)
                if student.enrolled and student.attempt:
                    if platform_names_files:
                        name = student.attempt.feedback_name
                    if name and name not in archive.NameToInfo:  # a team has one between them
                        archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED)
                self.engine.emit(Advanced())
        folder.remove_other_pages()
        write_file(out / "report.html", report.page())
        folder.write("grades.csv", grades_csv(outputs.marks))
        folder.write("upload.csv", self.upload.content() if self.upload else None)
        folder.write("feedback.zip", packed.getvalue() if self.upload else None)
        if self.upload:
            scale = _scale_text(self.upload, students, outputs.marks[0].worth)
            outputs.written.extend((f"upload.csv ({scale})", "feedback.zip"))
        for copy in folder.copies:
            self.engine.warn(
                f"a file that was edited by hand is kept as {copy.name}; see adjust.csv"
            )
        return outputs

    def _assess(
        self, student: Student, submissions: Sequence[Submission], outputs: Outputs
    ) -> tuple[list[Work], list[str]]:
        """Adds a student to `outputs`. Returns their work, and what a person should look at."""
        program_doubts: list[str] = []
        works = [self._work(student, each, program_doubts) for each in submissions]
        marks = Marks(student.name, tuple(each.mark for each in works))
        outputs.marks.append(marks)
        ungraded = [
            work.result
            for work in works
            if work.mark.points is None and work.mark.state == "ungraded" and not student.doubt
        ]
        outputs.troubles.update((each.verdict, each.message[:300]) for each in ungraded)
        if ungraded:
            blank: Blank | None = Blank(Reason.NOT_GRADED)
        else:
            blank = self._enter(student, submissions, marks)
        doubts = []
        if blank:
            outputs.left_blank.append((student.name, blank))
        if blank and blank.reason is not Reason.NOT_GRADED:  # that is told with its problem
            doubts.append(why_blank(blank))
        doubts += self._doubts_about(student, marks)
        doubts = list(dict.fromkeys(doubts + program_doubts))
        outputs.by_hand.extend((student.name, each) for each in doubts)
        return works, doubts

    def _enter(
        self, student: Student, submissions: Sequence[Submission], marks: Marks
    ) -> Blank | None:
        """Enters the student's total into upload.csv, or returns why it is not certain."""
        if self.upload and not student.enrolled:
            return Blank(Reason.NOT_ON_ROSTER)
        if marks.total is None:
            lateness = self.marking.deadline.days_late(student)
            return lateness if isinstance(lateness, Blank) else student.doubt
        if not (self.upload and student.enrolled):
            return None
        for each in submissions:
            if each.is_ambiguous and not self.marking.is_overruled(student, each.problem):
                return Blank(Reason.SEVERAL_PROGRAMS, each.problem)
        return self.upload.fill(student.enrolled.row, marks.total, marks.worth)

    def _doubts_about(self, student: Student, marks: Marks) -> Iterator[str]:
        if student.doubt and student.doubt.reason is Reason.NOT_IN_DOWNLOAD:
            yield why_blank(student.doubt)
        if self.upload and student.enrolled and student.enrolled.row in self.upload.replaced:
            old = self.upload.replaced[student.enrolled.row]
            yield f"upload.csv replaces the roster's mark of {old}"
        for mark in marks.marks:
            if mark.points is not None and mark.points > mark.worth:
                yield f"{mark.problem}: {mark.points:g} is more than its {mark.worth:g} points"
        lateness = self.marking.deadline.days_late(student)
        if isinstance(lateness, Blank) and not self.marking.deadline.percent_a_day:
            yield why_blank(lateness)

    def _work(self, student: Student, submission: Submission, doubts: list[str]) -> Work:
        """Adds to `doubts` what a person should look at."""
        problem = self.problems[submission.problem]
        result, graded = self.book.get(student.name, problem.id)
        mark = self.marking.mark(student, problem, result, graded)
        sources = self._sources(submission)
        own = [submission.guess] if submission.guess else []
        if sources:
            own += (f"the encoding of {name} is a guess" for name, _ in sources.guessed)
        if student.attempt and (cause := _cause_of_zero(result)) is not None:
            own.append(f"{mark.state}: {cause}")
        if not self.marking.is_overruled(student, problem.id):
            doubts += (f"{problem.id}: {each}" for each in own)
        files = sources.files.items() if sources else ()
        texts = {
            sources.paths.get(name, name): content[:_SHOWN_SOURCE].decode(errors="replace")
            for name, content in files
            if sources and name not in sources.supplied
        }
        return Work(mark, result, texts)

    def _sources(self, submission: Submission) -> Sources | None:
        with contextlib.suppress(CompileError, JudgeError, UsageError):
            if submission.path and submission.folder:
                solution, scope = (
                    Solution(submission.name, submission.path),
                    Scope((submission.folder,)),
                )
                return self.engine.read(self.problems[submission.problem], solution, scope)
        return None


def _cause_of_zero(result: SolutionResult) -> str | None:
    """Returns the line that explains a score of zero, unless it is an ordinary wrong answer."""
    if result.score:
        return None
    failure = result.first_failure
    lines = (failure.message if failure else result.message).strip().split("\n")
    if result.verdict is Verdict.WA and len(lines) == 1 and not result.message:
        return None
    if failure:
        return lines[-1]
    return next((line for line in lines if "rror" in line), lines[0])


def _scale_text(upload: Upload, students: Sequence[Student], worth: float) -> str:
    row = next(each.enrolled.row for each in students if each.enrolled)
    maximum = upload.maximum(row, worth)
    if isinstance(maximum, Maximum):
        return f"column '{upload.heading}', out of {maximum.points:g}"
    return f"column '{upload.heading}', whose scale is not known"
