"""Turns scores into marks: by the problems' points, lateness, and the teacher's `adjust.csv`."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.grading.sheet import Sheet
from judge.grading.students import Student
from judge.grading.times import days_late
from judge.model.errors import UsageError, suggest
from judge.model.marks import Mark
from judge.model.names import folded
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.units import count_of, format_score, parse_number
from judge.model.verdict import Verdict

ADJUSTMENTS = "adjust.csv"


class Adjustment(NamedTuple):
    points: float | None
    note: str


class Marking(NamedTuple):
    adjustments: Mapping[tuple[str, str], Adjustment]
    due: datetime | None = None
    percent_a_day: float = 0.0

    def lateness(self, student: Student) -> tuple[int, str]:
        """Returns the days begun since the deadline, and any doubt about that."""
        attempt, enrolled = student.attempt, student.enrolled
        if attempt is None or not (self.due or self.percent_a_day):
            return 0, ""
        if student.time and self.due:
            return days_late(student.time, (enrolled and enrolled.extension) or self.due), ""
        if attempt.is_late or (enrolled and enrolled.is_late):
            return 1, "is marked late, but not by how much; one day is counted"
        return 0, ""

    def mark(
        self, student: Student, problem: Problem, result: SolutionResult, graded: bool
    ) -> Mark:
        worth = problem.max_score if problem.points is None else problem.points
        points = worth * result.score / (result.max_score or 1) if graded else None
        notes = []
        days, _ = self.lateness(student)
        if days and result.solution:
            lost = min(100, days * self.percent_a_day)
            was = f" of {format_score(points)}" if points else ""
            notes.append(f"{count_of(days, 'day')} late" + f": less {lost:g}%{was}" * bool(lost))
            points = points and points * (1 - lost / 100)
        if change := self.adjustments.get((student.name, problem.id)):
            was = "" if points is None else f" from {format_score(points)}"
            said = [f"changed{was} by the teacher"] * (change.points is not None) + [change.note]
            notes = [*notes * (change.points is None), ": ".join(filter(None, said))]
            points = points if change.points is None else change.points
        state = "missing" if result.verdict is Verdict.SKIP else result.verdict.value
        title = problem.title or problem.id
        return Mark(problem.id, title, points, worth, state if graded else "ungraded", (*notes,))


def read_adjustments(
    path: Path,
    encoding: str | None,
    students: Sequence[Student],
    graded: Sequence[str],
    known: Sequence[str],
) -> dict[tuple[str, str], Adjustment]:
    """Returns them by student and problem. Takes the problems being `graded`, and all `known`."""
    if not path.exists():
        return {}
    sheet = Sheet(path, encoding)
    columns = [sheet.column(name) for name in ("student", "problem", "points", "note")]
    if columns[0] is None or columns[2] is None:
        raise UsageError("lacks a column", "Start it with: student,problem,points,note", path, 1)
    by_id: dict[str, set[str]] = {}
    for student in students:
        for name in student.ids:
            by_id.setdefault(folded(name), set()).add(student.name)
    by_id |= {folded(each.name): {each.name} for each in students}
    found = {}
    for row in range(1, len(sheet.rows)):
        who, problem, points, note = (sheet.cell(row, column) for column in columns)
        names = by_id.get(folded(who)) or by_id.get(folded(who.removeprefix("'")), set())
        problem = problem or (graded[0] if len(graded) == 1 else "")
        if len(names) != 1:
            fix = suggest(who, names or [each.name for each in students])
            raise UsageError(
                f"'{who}' is {'several students' if names else 'no student'}", fix, path, row + 1
            )
        if problem not in (*graded, *known):
            raise UsageError(f"'{problem}' is no problem", suggest(problem, graded), path, row + 1)
        if (key := (min(names), problem)) in found:
            raise UsageError(f"'{who}' has two lines for {problem}", "Keep one.", path, row + 1)
        try:
            if points.startswith(("+", "-")):
                raise ValueError
            found[key] = Adjustment(
                parse_number(points.replace(",", ".")) if points else None, note
            )
        except ValueError:
            fix = "Write the whole mark, such as 7.5; it replaces the judge's."
            raise UsageError(f"cannot read the points '{points}'", fix, path, row + 1) from None
    return found
