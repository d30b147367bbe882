"""Reads a platform's list of the enrolled students. `upload.py` writes the marks into it."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from judge.classroom.columns import OTHER_IDS, ROLES, Columns, Kind, participant
from judge.classroom.names import squeezed
from judge.classroom.platforms import Attempt
from judge.classroom.sheet import Sheet
from judge.classroom.times import looks_like_time, parse_deadline, parse_time
from judge.model.errors import UsageError

_HANDED_IN = re.compile(r"(?i)submitted|draft|graded|ungraded")
_NEEDS_GRADING = re.compile(r"(?i)needs (grading|marking)")


class Enrolled(NamedTuple):
    row: int
    name: str
    ids: tuple[str, ...]
    """The platform's own first."""
    team: str = ""
    repository: str = ""
    """In GitHub Classroom, where the members of a team have the same one."""
    has_handed_in: bool = False
    time: datetime | None = None
    due: datetime | None = None
    """The student's own deadline, from a column."""
    extension: datetime | None = None
    unread_deadline: str = ""
    """A cell that may give the student more time, but could not be read."""


class Roster:
    def __init__(
        self, sheet: Sheet, columns: Columns, marks_column: int, attempts: Sequence[Attempt]
    ) -> None:
        self.sheet = sheet
        self.columns = columns
        self.marks_column = marks_column
        self.is_blind = columns.kind is Kind.MOODLE and self._hides_names(attempts)
        """Whether the download calls every student `Participant`."""
        rows = (row for row in range(1, len(sheet.rows)) if row != columns.points_row)
        self.students = [student for row in rows if (student := self._student(row))]
        if not self.students:
            what = f"lists no students; its columns are {columns.listed()}"
            fix = "Give the platform's own CSV, or name a column with --heading id=NAME."
            raise UsageError(what, fix, sheet.path)

    def _hides_names(self, attempts: Sequence[Attempt]) -> bool:
        word, _ = participant(self.sheet.cell(1, 0))
        names = {squeezed(each.name) for each in attempts}
        return names <= {squeezed(word), "participant"}

    def _cell(self, row: int, *headings: str) -> str:
        return self.sheet.cell(row, self.sheet.column(*headings))

    def _role(self, row: int, role: str) -> str:
        return self.sheet.cell(row, self.columns.of(role))

    def _student(self, row: int) -> Enrolled | None:
        ids = self._ids(row)
        name = self._name(row)
        if not (name or ids):
            return None
        if self.columns.kind is Kind.MOODLE and not participant(self.sheet.cell(row, 0))[1]:
            return None  # a row of the teacher's own, such as an average
        student = Enrolled(
            row,
            name or ids[0],
            ids,
            team=self._role(row, "team"),
            repository=self._cell(row, "student_repository_name"),
            has_handed_in=self._has_handed_in(row),
            time=parse_time(self._role(row, "time")),
        )
        return self._with_deadlines(student)

    def _ids(self, row: int) -> tuple[str, ...]:
        ids = [self._role(row, "id")]
        ids += [self._cell(row, heading) for heading in ROLES["id"] + OTHER_IDS]
        if self.columns.kind is Kind.MOODLE:
            ids.insert(0, participant(self.sheet.cell(row, 0))[1])
        return tuple(dict.fromkeys(filter(None, ids)))

    def _name(self, row: int) -> str:
        first = self._cell(row, "first name", "firstname")
        last = self._cell(row, "last name", "lastname")
        name = self._role(row, "name") or f"{first} {last}".strip()
        if name or self.columns.kind is not Kind.MOODLE:
            return name
        has_names = not self.is_blind and 1 not in (self.sheet.column("status"), self.marks_column)
        return self.sheet.cell(row, 1 if has_names else 0)

    def _has_handed_in(self, row: int) -> bool:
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
        extension = extension.split(" - ")[0]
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
        before_marks = self.sheet.rows[row][: self.marks_column]
        times = [cell for cell in before_marks if looks_like_time(cell)]
        if self.columns.of("due") is None:
            return times
        # The other plain times are the opening and the cut-off. An extension is in a sentence.
        return [cell for cell in times if not parse_time(cell)]
