"""Writes what a teacher takes away: marks, the report, feedback, and the files for the platform."""

import io
import zipfile
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judge.app.grade_findings import ClassPrograms
from judge.app.grade_review import Reviewer, StudentReview
from judge.classroom.folder import ResultsFolder
from judge.classroom.programs import StudentSubmission
from judge.classroom.students import Student
from judge.classroom.upload import MaximumMark, Upload
from judge.engine.engine import Engine
from judge.files import write_file
from judge.model.blanks import Blank
from judge.model.class_findings import MistakeGroup, SimilarPair
from judge.model.events import Advanced, Stage
from judge.model.marks import Marks
from judge.model.verdict import Verdict
from judge.report import html
from judge.report.grades import grades_csv

_LONGEST_MESSAGE = 300


@dataclass
class ClassOutputs:
    """What there is to tell the teacher about a class, once its files are written."""

    marks: list[Marks] = field(default_factory=list)
    ungraded: Counter[tuple[Verdict, str]] = field(default_factory=Counter)
    """How many marks are missing because something went wrong, by verdict and message."""
    by_hand: list[tuple[str, str]] = field(default_factory=list)
    """The students whom a person should look at, and why."""
    left_blank: list[tuple[str, Blank]] = field(default_factory=list)
    """The students who have no mark, or whose mark is not in upload.csv, and why."""
    written: list[str] = field(default_factory=list)
    """A phrase for each file that was written."""
    partly_right: int = 0
    """How many programs passed some tests, but got nothing for them."""
    groups: Sequence[MistakeGroup] = ()
    pairs: Sequence[SimilarPair] = ()

    def add(self, review: StudentReview) -> None:
        name = review.marks.student
        self.marks.append(review.marks)
        self.partly_right += review.partly_right
        for result in review.ungraded:
            self.ungraded[result.verdict, result.message[:_LONGEST_MESSAGE]] += 1
        self.by_hand += [(name, doubt) for doubt in review.doubts]
        if review.blank:
            self.left_blank.append((name, review.blank))


class ClassWriter:
    """Fills the output folder. Only one student's results are in memory at a time."""

    def __init__(
        self,
        engine: Engine,
        out: Path,
        reviewer: Reviewer,
        upload: Upload | None,
        programs: ClassPrograms,
        *,
        reveal: bool,
    ) -> None:
        self._engine = engine
        self._folder = ResultsFolder(out)
        self._reviewer = reviewer
        self._upload = upload
        self._programs = programs
        self._reveal = reveal
        self._report = html.Report("Class report", is_class=True)
        self._outputs = ClassOutputs(written=["grades.csv", "report.html", "feedback/"])

    def write(
        self,
        students: Sequence[Student],
        submissions: Sequence[StudentSubmission],
        groups: Sequence[MistakeGroup],
    ) -> ClassOutputs:
        self._outputs.groups = groups
        self._report.add_groups(groups)
        self._engine.emit(Stage("writing the reports", len(students)))
        by_student = defaultdict(list)
        for submission in submissions:
            by_student[submission.student].append(submission)
        feedback_zip = self._write_pages(students, by_student)
        self._report.pairs = self._outputs.pairs = self._programs.pairs()

        folder = self._folder
        folder.remove_other_pages()
        write_file(folder.path / "report.html", self._report.page())
        folder.write("grades.csv", grades_csv(self._outputs.marks))
        if self._upload:
            folder.write("upload.csv", self._upload.content())
            folder.write("feedback.zip", feedback_zip)
            scale = _describe_scale(self._upload, students, self._outputs.marks[0].worth)
            self._outputs.written += [f"upload.csv ({scale})", "feedback.zip"]
        else:
            folder.remove("upload.csv")
            folder.remove("feedback.zip")
        for copy in folder.copies:
            warning = f"a file that was edited by hand is kept as {copy.name}; see adjust.csv"
            self._engine.warn(warning)
        return self._outputs

    def _write_pages(
        self, students: Sequence[Student], submissions: Mapping[str, Sequence[StudentSubmission]]
    ) -> bytes:
        """Reviews each student and writes their page. Returns the content of feedback.zip."""
        platform_names_pages = any(
            student.attempt and student.attempt.feedback_name for student in students
        )
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for student in students:
                page = self._review(student, submissions[student.name])
                name = self._folder.write_page(student.name, page)
                if student.enrolled and student.attempt:
                    if platform_names_pages:
                        name = student.attempt.feedback_name
                    _add_once(archive, name, page)
                self._engine.emit(Advanced())
        return buffer.getvalue()

    def _review(self, student: Student, submissions: Sequence[StudentSubmission]) -> bytes:
        """Adds a student to the outputs and the report, and returns their feedback page."""
        review = self._reviewer.review(student, submissions)
        self._outputs.add(review)
        self._programs.add(student, review.works)
        self._report.add_student(student.name, review.works, review.doubts)
        return html.feedback_page(student.name, review.works, reveal=self._reveal)


def _add_once(archive: zipfile.ZipFile, name: str, page: bytes) -> None:
    """Adds a page unless its name is empty or taken. A team has one page between its members."""
    if name and name not in archive.NameToInfo:
        # A ZipInfo has a fixed date, so the same pages always give the same zip.
        archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED)


def _describe_scale(upload: Upload, students: Sequence[Student], worth: float) -> str:
    rows = [student.enrolled.row for student in students if student.enrolled]
    maximum = upload.maximum(rows[0], worth)
    if isinstance(maximum, MaximumMark):
        return f"column '{upload.heading}', out of {maximum.points:g}"
    return f"column '{upload.heading}', whose scale is not known"
