"""Reads a platform's list of the enrolled students. `upload.py` writes the marks into it."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from judge.classroom.columns import OTHER_ID_HEADINGS, ROLES, RosterColumns, parse_participant
from judge.classroom.names import squeezed
from judge.classroom.platforms import Attempt
from judge.classroom.sheet import Sheet
from judge.classroom.times import has_time_of_day, looks_like_time, parse_deadline, parse_time
from judge.model.errors import UsageError

_HANDED_IN = re.compile(r"(?i)submitted|draft|graded|ungraded")
_MOODLE_NAME_COLUMN = 1
_NEEDS_GRADING = re.compile(r"(?i)needs (grading|marking)")


class Enrolled(NamedTuple):
    """A student, as the roster describes them."""

    row: int
    name: str
    """Their name or, if the roster has none, their first id."""
    ids: tuple[str, ...]
    """Their ids, starting with the platform's own."""
    team: str = ""
    repository: str = ""
    """Their repository in GitHub Classroom. The members of a team have the same one."""
    has_handed_in: bool = False
    time: datetime | None = None
    """When they handed in."""
    has_time_of_day: bool = True
    """If False, the roster gives only the day of `time`."""
    due: datetime | None = None
    """The student's own deadline, from a column."""
    extension: datetime | None = None
    """The extension that Moodle's status column reports."""
    unread_deadline: str = ""
    """A cell that may give the student more time, but could not be read."""

    @property
    def first_id(self) -> str:
        return self.ids[0] if self.ids else ""

    @property
    def has_name(self) -> bool:
        return self.name not in self.ids


class Roster:
    """The enrolled students, and the sheet that they were read from."""

    def __init__(
        self, sheet: Sheet, columns: RosterColumns, marks_column: int, attempts: Sequence[Attempt]
    ) -> None:
        self.sheet = sheet
        self.columns = columns
        self.marks_column = marks_column
        self.is_blind = columns.is_moodle and self._hides_names(attempts)
        """Whether the download calls every student `Participant`."""
        self.students = self._read_students()
        if not self.students:
            trouble = f"lists no students; its columns are {columns.listed()}"
            fix = "Give the platform's own CSV, or name a column with --heading id=NAME."
            raise UsageError(trouble, fix, sheet.path)

    def _hides_names(self, attempts: Sequence[Attempt]) -> bool:
        word = parse_participant(self.sheet.cell(1, 0)).word
        names = {squeezed(attempt.name) for attempt in attempts}
        return names <= {squeezed(word), "participant"}

    def _read_students(self) -> list[Enrolled]:
        students = []
        for row in range(1, len(self.sheet.rows)):
            if self._is_student(row):
                students.append(self._with_deadlines(self._student(row)))
        return students

    def _is_student(self, row: int) -> bool:
        if row == self.columns.points_row:
            return False
        if self.columns.is_moodle:  # a row without a number is the teacher's, such as an average
            return bool(self._moodle_number(row))
        return bool(self._name(row) or self._ids(row))

    def _moodle_number(self, row: int) -> str:
        return parse_participant(self.sheet.cell(row, 0)).number

    def _cell(self, row: int, *headings: str) -> str:
        return self.sheet.cell(row, self.sheet.column(*headings))

    def _role(self, row: int, role: str) -> str:
        return self.sheet.cell(row, self.columns.of(role))

    def _student(self, row: int) -> Enrolled:
        ids = self._ids(row)
        time = self._role(row, "time")
        return Enrolled(
            row,
            self._name(row) or ids[0],
            ids,
            team=self._role(row, "team"),
            repository=self._cell(row, "student_repository_name"),
            has_handed_in=self._has_handed_in(row),
            time=parse_time(time),
            has_time_of_day=has_time_of_day(time),
        )

    def _ids(self, row: int) -> tuple[str, ...]:
        ids = [self._role(row, "id")]
        ids += [self._cell(row, heading) for heading in ROLES["id"] + OTHER_ID_HEADINGS]
        if self.columns.is_moodle:
            ids.insert(0, self._moodle_number(row))
        return tuple(dict.fromkeys(value for value in ids if value))

    def _name(self, row: int) -> str:
        first = self._cell(row, "first name", "firstname")
        last = self._cell(row, "last name", "lastname")
        name = self._role(row, "name") or f"{first} {last}".strip()
        if name or not self.columns.is_moodle:
            return name
        # A translated worksheet has the names in its second column, unless marking is blind.
        other_columns = (self.sheet.column("status"), self.marks_column)
        if self.is_blind or _MOODLE_NAME_COLUMN in other_columns:
            return self.sheet.cell(row, 0)
        return self.sheet.cell(row, _MOODLE_NAME_COLUMN)

    def _has_handed_in(self, row: int) -> bool:
        """Says whether the row shows a hand-in: by a status, a repository or a time."""
        status = self._cell(row, "status")
        if status.lower().startswith("no submission"):  # Moodle may give such a row a time
            return False
        if _HANDED_IN.match(status) or self._cell(row, "student_repository_name"):
            return True
        if _NEEDS_GRADING.match(self.sheet.cell(row, self.marks_column)):
            return True
        if self.columns.is_translated and self.columns.of("time") is None:
            return any(map(looks_like_time, self.sheet.rows[row][self.marks_column :]))
        return bool(self._role(row, "time").strip("-"))

    def _with_deadlines(self, student: Enrolled) -> Enrolled:
        due = self._role(student.row, "due").strip("-")
        _, _, extension = self._cell(student.row, "status").partition("Extension granted until: ")
        extension, _, _ = extension.partition(" - ")  # which precedes the next part of the status
        unread = [text for text in (due, extension) if text and not parse_deadline(text)]
        if self.columns.is_translated:
            unread += self._unexplained_times(student.row)
        return student._replace(
            due=parse_deadline(due),
            extension=parse_deadline(extension),
            unread_deadline=unread[0] if unread else "",
        )

    def _unexplained_times(self, row: int) -> list[str]:
        """Returns the cells of a translated worksheet that may be an override or an extension."""
        time_column = self.columns.of("time")
        cells = [cell for column, cell in enumerate(self.sheet.rows[row]) if column != time_column]
        times = [cell for cell in cells if looks_like_time(cell)]
        if self.columns.of("due") is None:
            return times
        # The other plain times are such as the opening and the cut-off. An extension is in a
        # sentence, in the status before the marks.
        before_marks = self.sheet.rows[row][: self.marks_column]
        return [cell for cell in times if cell in before_marks and not parse_time(cell)]
