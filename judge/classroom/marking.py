"""Turns scores into marks: by the problems' points, lateness, and the teacher's adjustments."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from judge.classroom.adjustments import Adjustment
from judge.classroom.platforms import Attempt, Platform
from judge.classroom.roster import Enrolled
from judge.classroom.students import Student
from judge.classroom.times import days_late, end_of_day
from judge.model.blanks import Blank, Reason
from judge.model.marks import MISSING, UNGRADED, Mark
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.units import count_of, format_score
from judge.model.verdict import Verdict


class LatePolicy:
    """The class's deadline, and what it costs to miss it."""

    def __init__(
        self,
        due: datetime | None,
        percent_a_day: float,
        platform: Platform,
        students: Sequence[Student],
    ) -> None:
        self.percent_a_day = percent_a_day
        self._due = due
        self._platform_flags_lateness = platform.flags_lateness
        roster_dates = [student.enrolled.due for student in students if student.enrolled]
        self._earlier_dates_count = due is not None and due.replace(tzinfo=None) in roster_dates
        """Whether a student's own deadline may be earlier than `due`. If every row says 1 March
        and `due` is 3 March, the teacher has given the class more time. If some rows say 3 March
        too, then 1 March was set for particular students, and counts."""

    def days_late(self, student: Student) -> int | Blank:
        """Returns the days begun since the student's deadline, or why they cannot be counted."""
        if student.attempt is None or not (self._due or self.percent_a_day):
            return 0
        time = student.time
        if time is None or self._due is None:
            return self._days_late_by_flag(student.attempt)
        days = self._days_late_at(time, self._due, student.enrolled)
        if student.is_time_a_whole_day:
            days_at_latest = self._days_late_at(end_of_day(time), self._due, student.enrolled)
            if days != days_at_latest:
                return Blank(Reason.UNKNOWN_TIME)
        return days

    def _days_late_by_flag(self, attempt: Attempt) -> int | Blank:
        if self._platform_flags_lateness and not attempt.is_late:
            return 0
        if attempt.is_late and self.percent_a_day == 100:
            return 1  # further days would cost no more
        return Blank(Reason.UNKNOWN_TIME)

    def _days_late_at(
        self, time: datetime, due: datetime, enrolled: Enrolled | None
    ) -> int | Blank:
        """Counts the days for a hand-in made at `time`, allowing for the roster's own dates."""
        days = days_late(time, due)
        if enrolled is None:
            return days
        if enrolled.extension:
            return days_late(time, enrolled.extension)
        if enrolled.due:
            days_by_roster = days_late(time, enrolled.due)
            days = days_by_roster if self._earlier_dates_count else min(days, days_by_roster)
        if days and enrolled.unread_deadline:
            return Blank(Reason.UNKNOWN_DEADLINE, enrolled.unread_deadline)
        return days


class Marking:
    """The rules by which a class is marked."""

    def __init__(
        self, adjustments: Mapping[tuple[str, str], Adjustment], late_policy: LatePolicy
    ) -> None:
        self.late_policy = late_policy
        self._adjustments = adjustments

    def mark(
        self, student: Student, problem: Problem, result: SolutionResult, *, graded: bool
    ) -> Mark:
        """Returns the mark for a result. Unless that is `graded`, only the teacher can give one."""
        mark = _ungraded_mark(problem)
        if graded and student.doubt is None:
            mark = _with_score(mark, result)
        has_program = bool(result.solution)
        if has_program:
            mark = self._apply_late_penalty(mark, student)
        return self._apply_adjustment(mark, student)

    def is_overruled(self, student: Student, problem_id: str) -> bool:
        """Says whether the teacher has set the points for this student and problem."""
        adjustment = self._adjustments.get((student.name, problem_id))
        return adjustment is not None and adjustment.points is not None

    def _apply_late_penalty(self, mark: Mark, student: Student) -> Mark:
        days = self.late_policy.days_late(student)
        percent_a_day = self.late_policy.percent_a_day
        if isinstance(days, Blank):
            if mark.points and percent_a_day:
                note = f"{format_score(mark.points)} before any penalty for lateness"
                return mark._replace(points=None, notes=(note,))
            return mark
        if not days:
            return mark
        note = f"{count_of(days, 'day')} late"
        percent_lost = min(100, days * percent_a_day)
        if percent_lost and mark.points:
            note += f": less {percent_lost:g}% of {format_score(mark.points)}"
            mark = mark._replace(points=mark.points * (1 - percent_lost / 100))
        return mark._replace(notes=(note,))

    def _apply_adjustment(self, mark: Mark, student: Student) -> Mark:
        adjustment = self._adjustments.get((student.name, mark.problem))
        if adjustment is None:
            return mark
        if adjustment.points is None:
            if adjustment.note:
                return mark._replace(notes=(*mark.notes, adjustment.note))
            return mark
        note = "changed by the teacher"
        if mark.points is not None:
            note = f"changed from {format_score(mark.points)} by the teacher"
        if adjustment.note:
            note += f": {adjustment.note}"
        return mark._replace(points=adjustment.points, notes=(note,))


def _ungraded_mark(problem: Problem) -> Mark:
    worth = problem.max_score if problem.scoring.points is None else problem.scoring.points
    return Mark(problem.id, problem.title or problem.id, points=None, worth=worth, state=UNGRADED)


def _with_score(mark: Mark, result: SolutionResult) -> Mark:
    points = mark.worth * result.score / (result.max_score or 1)
    state = MISSING if result.verdict is Verdict.SKIP else result.verdict.value
    return mark._replace(points=points, state=state)
