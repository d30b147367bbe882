"""Writes what a teacher takes away: marks, the report, feedback, and the files for the platform."""

import contextlib
import io
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.files import write_file
from judge.grading.folder import ResultsFolder
from judge.grading.gradebook import Gradebook
from judge.grading.marking import Marking
from judge.grading.programs import Submission
from judge.grading.roster import Roster
from judge.grading.students import Student
from judge.languages.named_files import Scope
from judge.languages.sources import CompileError, Sources
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Stage
from judge.model.marks import Marks, Work
from judge.model.problem import Problem, Solution
from judge.model.verdict import Verdict
from judge.report import html
from judge.report.grades import grades_csv

_SHOWN_SOURCE = 40_000


class Outputs(NamedTuple):
    marks: list[Marks]
    troubles: Counter[tuple[Verdict, str]]
    """How many marks are missing, for each reason."""
    by_hand: list[tuple[str, str]]
    """The students whom a person should look at, and why."""
    written: list[str]


class ClassWriter(NamedTuple):
    engine: Engine
    book: Gradebook
    problems: Mapping[str, Problem]
    marking: Marking
    roster: Roster | None
    reveal: bool

    def write(
        self, out: Path, students: Sequence[Student], submissions: Sequence[Submission]
    ) -> Outputs:
        """Takes the submissions student by student, one for each problem."""
        self.engine.emit(Stage("writing the reports", len(students)))
        folder, report = ResultsFolder(out), html.Report("Class report", is_class=True)
        outputs = Outputs([], Counter(), [], ["grades.csv", "report.html", "feedback/"])
        waiting, packed = iter(submissions), io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for student in students:
                doubts: list[str] = []
                works = [self._work(student, next(waiting), doubts) for _ in self.problems]
                outputs.marks.append(Marks(student.name, tuple(each.mark for each in works)))
                doubts[:0] = self._doubts_about(student, outputs.marks[-1])
                outputs.by_hand.extend((student.name, each) for each in dict.fromkeys(doubts))
                blank = (each.result for each in works if each.mark.points is None)
                outputs.troubles.update((each.verdict, each.message[:300]) for each in blank)
                report.add_student(student.name, works, doubts)
                page = html.feedback_page(student.name, works, self.reveal)
                name = folder.write_page(student.name, page)
                name = self._name_for_platform(student, students, name)
                if name and name not in archive.NameToInfo:  # a team has one between them
                    archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED)
                self.engine.emit(Advanced())
        folder.remove_other_pages()
        write_file(out / "report.html", report.page())
        folder.write("grades.csv", grades_csv(outputs.marks))
        folder.write("upload.csv", self._upload(students, outputs))
        folder.write("feedback.zip", packed.getvalue() if self.roster else None)
        for copy in folder.copies:
            self.engine.warn(
                f"a file that was edited by hand is kept as {copy.name}; see adjust.csv"
            )
        return outputs

    def _name_for_platform(self, student: Student, students: Sequence[Student], own: str) -> str:
        if not (student.enrolled and student.attempt):
            return ""
        has_names = any(each.attempt and each.attempt.feedback_name for each in students[:50])
        return student.attempt.feedback_name if has_names else own

    def _upload(self, students: Sequence[Student], outputs: Outputs) -> bytes | None:
        if self.roster is None:
            return None
        rows = [
            (s, s.enrolled.row, m)
            for s, m in zip(students, outputs.marks, strict=True)
            if s.enrolled
        ]
        worth = outputs.marks[0].worth
        shares = {row: m.total / (worth or 1) for _, row, m in rows if m.total is not None}
        absent = {row for student, row, marks in rows if not (student.attempt or marks.total)}
        scale = f"column '{self.roster.heading}', out of {self.roster.maximum or worth:g}"
        outputs.written.extend((f"upload.csv ({scale})", "feedback.zip"))
        return self.roster.filled(shares, worth, absent)

    def _doubts_about(self, student: Student, marks: Marks) -> Iterator[str]:
        if self.roster and not student.enrolled:
            yield "matches nobody on the roster, or not alone, so it is not in upload.csv"
        elif student.time and not student.attempt:
            yield "has handed in, says the roster, but is not in the download"
        elif self.roster and student.enrolled and student.attempt and marks.total is not None:
            share = marks.total / (marks.worth or 1)
            if old := self.roster.other_mark(student.enrolled.row, share, marks.worth):
                yield f"upload.csv replaces the roster's mark of {old}"
        for mark in (each for each in marks.marks if (each.points or 0) > each.worth):
            yield f"{mark.problem}: {mark.points:g} is more than its {mark.worth:g} points"
        yield from filter(None, self.marking.lateness(student)[1:])

    def _work(self, student: Student, submission: Submission, doubts: list[str]) -> Work:
        """Adds to `doubts` what a person should look at."""
        problem = self.problems[submission.problem]
        result, graded = self.book.get(student.name, problem.id)
        mark, sources = (
            self.marking.mark(student, problem, result, graded),
            self._sources(submission),
        )
        own = [submission.guess] if submission.guess else []
        own += (
            f"the encoding of {name} is a guess" for name, _ in (sources.guessed if sources else ())
        )
        failure = result.first_failure
        said = (failure.message if failure else result.message).strip().split("\n")
        is_plain = result.verdict is Verdict.WA and len(said) == 1 and not result.message
        if not (result.score or is_plain or student.attempt is None):
            cause = (
                next((line for line in said if "rror" in line), said[0])
                if not failure
                else said[-1]
            )
            own.append(f"{mark.state}: {cause}")
        if (student.name, problem.id) not in self.marking.adjustments:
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
