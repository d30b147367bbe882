"""Works out which platform a roster is from, and what each of its columns means.

English headings are known by name. Moodle translates its headings, so its worksheet is known by
its cells: the first column is a word and a number, and the marks stand before their maximum. The
teacher names any other column with `--heading ROLE=NAME`.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from judge.classroom.names import name_key
from judge.classroom.sheet import Sheet
from judge.model.errors import UsageError, suggest
from judge.model.names import folded
from judge.workspace.warnings import listed

# Headings of Moodle, Canvas, Blackboard, Gradescope and GitHub Classroom, and then one's own.
ROLES = {
    "id": ("id", "username", "github_username", "email", "sid"),
    "name": ("full name", "student", "name", "roster_identifier"),
    "team": ("group", "group_name", "team"),
    "time": ("last modified (submission)", "submission_timestamp", "submission time"),
    "due": ("due date", "extension", "deadline"),
    "maximum": ("maximum grade", "max points", "points_available"),
}
OTHER_IDS = ("email address", "id number", "student id", "sis user id", "sis login id")
_MARKS = ("grade", "total score", "points_awarded", "mark", "score", "points")
_PARTICIPANT = re.compile(r"([^\W\d]\D+)(\d+)")
_CANVAS_TASK = re.compile(r"(.*)\(\d+\)")
_BLACKBOARD_TASK = re.compile(r"(.*)\[(?:Total Pts: [^\[\]]*\]|[^\[\]]*\] *\|\d+)(?: *\|\d+)?")


class Kind(Enum):
    MOODLE = "Moodle"
    CANVAS = "Canvas"
    OTHER = "other"


class Titles(NamedTuple):
    """What an assignment's column may be called."""

    whole: Collection[str]
    """Names of all that is being graded."""
    parts: Collection[str]
    """Names of single problems among several, whose columns must not take the total."""


def parse_heading(text: str) -> tuple[str, str]:
    """Reads `ROLE=NAME`. Raises ValueError."""
    role, _, heading = text.partition("=")
    if not heading:
        raise ValueError("Write ROLE=NAME, such as team=Groupe.")
    if role not in ROLES:
        raise ValueError(suggest(role, ROLES))
    return role, heading


def participant(cell: str) -> tuple[str, str]:
    """Splits Moodle's `Participant 17` into its word and its number, or gives two empty strings."""
    found = _PARTICIPANT.fullmatch(cell)
    return (found[1].strip(), found[2]) if found else ("", "")


class Columns:
    def __init__(self, sheet: Sheet, stated: Mapping[str, str]) -> None:
        """Takes the headings that the teacher has named, by role."""
        self._sheet = sheet
        self._rows = range(1, len(sheet.rows))
        self.points_row = next(
            (row for row in self._rows if sheet.cell(row, 0).lower() == "points possible"), None
        )
        """The row in which Canvas gives each assignment's maximum."""
        self.kind = self._kind()
        self.stated = {role: self._named(heading) for role, heading in stated.items()}

    def of(self, role: str) -> int | None:
        """Returns the column that has one of the ROLES."""
        return self.stated.get(role, self._sheet.column(*ROLES[role]))

    @property
    def is_translated(self) -> bool:
        """Says whether this is a Moodle worksheet in another language than English."""
        return self.kind is Kind.MOODLE and folded(self._sheet.cell(0, 0)) != "identifier"

    def listed(self, columns: Sequence[int] = ()) -> str:
        """Returns the headings of these columns, or of all, for a message."""
        headings = self._sheet.rows[0]
        return listed([headings[each] for each in columns] or headings, 12)

    def _kind(self) -> Kind:
        sheet = self._sheet
        if self._is_moodle():
            return Kind.MOODLE
        has_canvas_ids = sheet.column("section", "sis user id", "sis login id") is not None
        if self.points_row or (has_canvas_ids and sheet.column("id") in (1, 2)):
            return Kind.CANVAS
        return Kind.OTHER

    def _is_moodle(self) -> bool:
        sheet = self._sheet
        words = Counter(participant(sheet.cell(row, 0))[0] for row in self._rows)
        del words[""]
        if 2 * max(words.values(), default=0) <= len(self._rows):
            return False
        first = folded(sheet.cell(0, 0))
        if first == "identifier":
            return True
        # One's own list may have ids such as `user17` too. `ID` is German and Japanese Moodle's.
        if first != "id" and first in ROLES["id"] + ROLES["name"] + OTHER_IDS:
            return False
        return bool(self._moodle_scales()) or sheet.column(*ROLES["id"], *ROLES["name"]) is None

    def _values(self, column: int) -> set[str]:
        return {self._sheet.cell(row, column) for row in self._rows if row != self.points_row}

    def _moodle_scales(self) -> list[int]:
        """Returns the columns whose rows all have one maximum, or one list of items."""
        rows = [row for row in self._rows if participant(self._sheet.cell(row, 0))[1]]
        found = []
        for column in range(2, len(self._sheet.rows[0])):
            values = {self._sheet.cell(row, column) for row in rows}
            if len(values) == 1 and re.fullmatch(r"(?s)\d+[.,]\d+|.+\n.+", min(values)):
                found.append(column)
        return found

    def maximum_beside(self, marks: int) -> int | None:
        """Returns the column that says, row by row, what the marks are out of."""
        column = self.of("maximum")
        if column is None and self.kind is Kind.MOODLE:
            if marks + 1 in self._moodle_scales():
                return marks + 1
            return self._sheet.column("scale")
        return column

    def _task_title(self, column: int) -> str | None:
        """Returns the assignment's title, if the heading is of the form that its platform uses."""
        heading = self._sheet.cell(0, column)
        found = _BLACKBOARD_TASK.fullmatch(heading)
        if self.kind is Kind.CANVAS:
            found = _CANVAS_TASK.fullmatch(heading)
        return found[1].strip() if found else None

    def _named(self, wanted: str) -> int:
        fitting = [
            column
            for column, heading in enumerate(self._sheet.rows[0])
            if folded(wanted) in (folded(heading), folded(self._task_title(column) or heading))
        ]
        if len(fitting) != 1:
            what = f"has {len(fitting) or 'no'} columns named '{wanted}'"
            raise UsageError(what, f"Choose from: {self.listed(fitting)}.", self._sheet.path)
        return fitting[0]

    def for_marks(self, stated: str | None, titles: Titles) -> int:
        """Returns the column for the marks. One past the last means that a column is added."""
        if stated:
            column = self._named(stated)
            for role in ROLES:
                if self.of(role) == column:
                    what = f"the column '{stated}' holds the {role}, so it cannot take the marks"
                    raise UsageError(what, "Name another with --column.", self._sheet.path)
            return column
        if self.kind is Kind.MOODLE:
            return self._only(self._moodle_marks())
        headings = self._sheet.rows[0]
        tasks = [column for column in range(len(headings)) if self._task_title(column) is not None]
        if tasks or self.kind is Kind.CANVAS:
            return self._task_among(tasks, titles)
        plain = [column for column, heading in enumerate(headings) if folded(heading) in _MARKS]
        return self._only(plain) if plain else len(headings)

    def _moodle_marks(self) -> list[int]:
        named = [n for n, heading in enumerate(self._sheet.rows[0]) if folded(heading) == "grade"]
        if named:
            return named
        if "maximum" in self.stated:
            return [self.stated["maximum"] - 1]
        return [column - 1 for column in self._moodle_scales()]

    def _task_among(self, tasks: list[int], titles: Titles) -> int:
        def called(names: Collection[str]) -> list[int]:
            keys = set(map(name_key, names))
            return [each for each in tasks if name_key(self._task_title(each) or "") in keys]

        if named := called(titles.whole):
            return self._only(named)
        column = self._only(tasks)
        # The only assignment, under another name, is another one if it has been marked already.
        has_marks = any(value[:1].isdigit() for value in self._values(column))
        if has_marks or called(titles.parts):
            raise self._unclear(tasks)
        return column

    def _only(self, options: list[int]) -> int:
        if len(options) != 1:
            raise self._unclear(options)
        return options[0]

    def _unclear(self, options: list[int]) -> UsageError:
        fix = f"Name one with --column: {self.listed(options)}."
        return UsageError("it is not clear which column takes the marks", fix, self._sheet.path)
