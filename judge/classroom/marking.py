"""Turns scores into marks: by the problems' points, lateness, and the teacher's adjustments."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from judge.classroom.adjustments import Adjustment
from judge.classroom.platforms import CANVAS
from judge.classroom.students import Student
from judge.classroom.times import days_late
from judge.model.blanks import Blank, Reason
from judge.model.marks import Mark
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.units import count_of, format_score
from judge.model.verdict import Verdict


class Deadline:
    def __init__(
        self, due: datetime | None, percent_a_day: float, platform: str, students: Sequence[Student]
    ) -> None:
        self._due = due
        self.percent_a_day = percent_a_day
        self._flags_lateness = platform == CANVAS
        own = [each.enrolled.due for each in students if each.enrolled and each.enrolled.due]
        self._roster_agrees = due is not None and due.replace(tzinfo=None) in own
        """Whether `due` is among the roster's deadlines, so that an earlier one is an override."""

    def days_late(self, student: Student) -> int | Blank:
        """Returns the days begun since the student's deadline, or why they cannot be counted."""
        attempt, enrolled = student.attempt, student.enrolled
        if attempt is None or not (self._due or self.percent_a_day):
            return 0
        if student.time is None or self._due is None:
            if self._flags_lateness and not attempt.is_late:
                return 0
            if attempt.is_late and self.percent_a_day == 100:
                return 1  # further days would cost no more
            return Blank(Reason.UNKNOWN_TIME)
        days = days_late(student.time, self._due)
        if enrolled is None:
            return days
        if enrolled.extension:
            return days_late(student.time, enrolled.extension)
        if enrolled.due:
            own_days = days_late(student.time, enrolled.due)
            days = own_days if self._roster_agrees else min(days, own_days)
        if days and enrolled.unread_deadline:
            return Blank(Reason.UNKNOWN_DEADLINE, enrolled.unread_deadline)
        return days


class Marking:
    def __init__(
        self, adjustments: Mapping[tuple[str, str], Adjustment], deadline: Deadline
    ) -> None:
        self.adjustments = adjustments
        self.deadline = deadline

    def mark(
        self, student: Student, problem: Problem, result: SolutionResult, graded: bool
    ) -> Mark:
        mark = _mark_from_score(problem, result, graded and student.doubt is None)
        if result.solution:
            mark = self._apply_late_penalty(mark, student)
        return self._apply_adjustment(mark, student)

    def is_overruled(self, student: Student, problem: str) -> bool:
        change = self.adjustments.get((student.name, problem))
        return change is not None and change.points is not None

    def _apply_late_penalty(self, mark: Mark, student: Student) -> Mark:
        days = self.deadline.days_late(student)
        if isinstance(days, Blank):
            if mark.points and self.deadline.percent_a_day:
                note = f"{format_score(mark.points)} before any penalty for lateness"
                return mark._replace(points=None, notes=(note,))
            return mark
        if not days:
            return mark
        note = f"{count_of(days, 'day')} late"
        lost = min(100, days * self.deadline.percent_a_day)
        if lost:
            note += f": less {lost:g}%"
        if lost and mark.points:
            note += f" of {format_score(mark.points)}"
            mark = mark._replace(points=mark.points * (1 - lost / 100))
        return mark._replace(notes=(note,))

    def _apply_adjustment(self, mark: Mark, student: Student) -> Mark:
        change = self.adjustments.get((student.name, mark.problem))
        if change is None:
            return mark
        if change.points is None:
            return mark._replace(notes=(*mark.notes, change.note)) if change.note else mark
        note = "changed by the teacher"
        if mark.points is not None:
            note = f"changed from {format_score(mark.points)} by the teacher"
        if change.note:
            note += f": {change.note}"
        return mark._replace(points=change.points, notes=(note,))


def _mark_from_score(problem: Problem, result: SolutionResult, graded: bool) -> Mark:
    title = problem.title or problem.id
    worth = problem.max_score if problem.scoring.points is None else problem.scoring.points
    if not graded:
        return Mark(problem.id, title, None, worth, "ungraded")
    state = "missing" if result.verdict is Verdict.SKIP else result.verdict.value
    return Mark(problem.id, title, worth * result.score / (result.max_score or 1), worth, state)
