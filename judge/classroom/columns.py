"""Works out which platform a roster is from, and what each of its columns means.

English headings are known by name. Moodle translates its headings, so its worksheet is known by
its cells: the first column is a word and a number, and the marks stand before their maximum. The
teacher names any other column with `--heading ROLE=NAME`.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from judge.classroom.names import title_key
from judge.classroom.platforms import Platform
from judge.classroom.sheet import Sheet
from judge.model.errors import UsageError, suggest
from judge.model.names import folded
from judge.workspace.warnings import listed

ROLES = {
    "id": ("id", "username", "github_username", "email", "sid"),
    "name": ("full name", "student", "name", "roster_identifier"),
    "team": ("group", "group_name", "team"),
    "time": ("last modified (submission)", "submission_timestamp", "submission time"),
    "due": ("due date", "extension", "deadline"),
    "maximum": ("maximum grade", "max points", "points_available"),
}
"""For each role of a column, its headings in the platforms' exports and in teachers' own lists."""
OTHER_ID_HEADINGS = ("email address", "id number", "student id", "sis user id", "sis login id")
GITHUB_MARKS_HEADING = "points_awarded"
_MARKS_HEADINGS = ("grade", "total score", GITHUB_MARKS_HEADING, "mark", "score", "points")

FIRST_MOODLE_DETAIL = 2
"""The first column of a Moodle worksheet after the participant's number and name."""
_PARTICIPANT = re.compile(r"(?P<word>[^\W\d]\D+)(?P<number>\d+)")
_MOODLE_SCALE = re.compile(r"(?s)\d+[.,]\d+|.+\n.+")
"""A maximum such as `20,00`, or the items of a scale, one to a line."""
# As in `Homework (55)`.
_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*)\(\d+\)")
# As in `Homework [Total Pts: 20 Score] |2` or, translated, `Homework [Punkte: 20] |2`.
_BLACKBOARD_ASSIGNMENT = re.compile(
    r"(?P<title>.*)\[(?:Total Pts: [^\[\]]*\]|[^\[\]]*\] *\|\d+)(?: *\|\d+)?"
)


class AssignmentTitles(NamedTuple):
    """What an assignment's column may be called."""

    whole: Collection[str]
    """Names of all that is being graded."""
    parts: Collection[str]
    """Names of single problems among several, whose columns must not take the total."""


class Participant(NamedTuple):
    """The first cell of a row in Moodle's worksheet, such as `Participant 17`."""

    word: str = ""
    number: str = ""


def parse_participant(cell: str) -> Participant:
    """Splits the cell into its word and its number. Both are empty if it has another form."""
    match = _PARTICIPANT.fullmatch(cell)
    if match is None:
        return Participant()
    return Participant(match["word"].strip(), match["number"])


def parse_heading(text: str) -> tuple[str, str]:
    """Reads `ROLE=NAME`. Raises ValueError."""
    role, _, heading = text.partition("=")
    if not heading:
        raise ValueError("Write ROLE=NAME, such as team=Groupe.")
    if role not in ROLES:
        raise ValueError(suggest(role, ROLES))
    return role, heading


class RosterColumns:
    """The meaning of a roster's columns."""

    def __init__(self, sheet: Sheet, stated_headings: Mapping[str, str]) -> None:
        """Takes the headings that the teacher has named, by role."""
        self._sheet = sheet
        self._rows = range(1, len(sheet.rows))
        self.points_row = self._find_points_row()
        """The row in which Canvas gives each assignment's maximum."""
        self.platform = self._find_platform()
        """Moodle, Canvas, or None for the rosters that need no special treatment."""
        self.stated = {role: self._named(heading) for role, heading in stated_headings.items()}
        """The columns that the teacher has named, by role."""

    @property
    def is_moodle(self) -> bool:
        return self.platform is Platform.MOODLE

    @property
    def is_translated(self) -> bool:
        """Says whether this is a Moodle worksheet in another language than English."""
        return self.is_moodle and folded(self._sheet.headings[0]) != "identifier"

    def of(self, role: str) -> int | None:
        """Returns the column that has one of the ROLES."""
        return self.stated.get(role, self._sheet.column(*ROLES[role]))

    def listed(self, columns: Sequence[int] = ()) -> str:
        """Returns the headings of these columns, or of all, for a message."""
        headings = self._sheet.headings
        return listed([headings[column] for column in columns] or headings, 12)

    def for_marks(self, stated_heading: str | None, titles: AssignmentTitles) -> int:
        """Returns the column for the marks. One past the last means that a column is added."""
        if stated_heading:
            return self._stated_marks_column(stated_heading)
        if self.is_moodle:
            return self._only(self._moodle_marks_columns())
        width = len(self._sheet.headings)
        assignments = [column for column in range(width) if self._title(column) is not None]
        if assignments or self.platform is Platform.CANVAS:
            return self._choose_assignment(assignments, titles)
        columns = self._with_headings(_MARKS_HEADINGS)
        return self._only(columns) if columns else width

    def maximum_beside(self, marks_column: int) -> int | None:
        """Returns the column that says, row by row, what the marks are out of."""
        column = self.of("maximum")
        if column is not None or not self.is_moodle:
            return column
        if marks_column + 1 in self._moodle_scale_columns():
            return marks_column + 1
        return self._sheet.column("scale")

    def _find_points_row(self) -> int | None:
        for row in self._rows:
            if self._sheet.cell(row, 0).lower() == "points possible":
                return row
        return None

    def _find_platform(self) -> Platform | None:
        if self._looks_like_moodle():
            return Platform.MOODLE
        sheet = self._sheet
        has_canvas_headings = sheet.column("section", "sis user id", "sis login id") is not None
        id_follows_name = sheet.column("id") in (1, 2)  # the name may take two columns
        if self.points_row or (has_canvas_headings and id_follows_name):
            return Platform.CANVAS
        return None

    def _looks_like_moodle(self) -> bool:
        sheet = self._sheet
        words = Counter(parse_participant(sheet.cell(row, 0)).word for row in self._rows)
        del words[""]
        most_rows_share_a_word = max(words.values(), default=0) > len(self._rows) / 2
        if not most_rows_share_a_word:
            return False
        first_heading = folded(sheet.headings[0])
        if first_heading == "identifier":
            return True
        # One's own list may have ids such as `user17` too. `ID` is German and Japanese Moodle's.
        english_headings = ROLES["id"] + ROLES["name"]
        if first_heading != "id" and first_heading in english_headings + OTHER_ID_HEADINGS:
            return False
        return bool(self._moodle_scale_columns()) or sheet.column(*english_headings) is None

    def _moodle_scale_columns(self) -> list[int]:
        """Returns the columns whose rows all have one maximum, or one list of items."""
        sheet = self._sheet
        rows = [row for row in self._rows if parse_participant(sheet.cell(row, 0)).number]
        columns = []
        for column in range(FIRST_MOODLE_DETAIL, len(sheet.headings)):
            values = {sheet.cell(row, column) for row in rows}
            if len(values) == 1 and _MOODLE_SCALE.fullmatch(values.pop()):
                columns.append(column)
        return columns

    def _moodle_marks_columns(self) -> list[int]:
        """Returns the columns called `Grade` or, failing that, those before a maximum."""
        named = self._with_headings(["grade"])
        if named:
            return named
        if "maximum" in self.stated:
            return [self.stated["maximum"] - 1]
        return [column - 1 for column in self._moodle_scale_columns()]

    def _with_headings(self, names: Collection[str]) -> list[int]:
        headings = self._sheet.headings
        return [column for column, heading in enumerate(headings) if folded(heading) in names]

    def _title(self, column: int) -> str | None:
        """Returns the assignment's title, if the heading is of the form that its platform uses."""
        is_canvas = self.platform is Platform.CANVAS
        pattern = _CANVAS_ASSIGNMENT if is_canvas else _BLACKBOARD_ASSIGNMENT
        match = pattern.fullmatch(self._sheet.headings[column])
        return match["title"].strip() if match else None

    def _named(self, name: str) -> int:
        """Returns the one column with this heading or this title. Raises UsageError."""
        columns = [
            column
            for column, heading in enumerate(self._sheet.headings)
            if folded(name) in (folded(heading), folded(self._title(column) or heading))
        ]
        if len(columns) != 1:
            trouble = f"has {len(columns) or 'no'} columns named '{name}'"
            raise UsageError(trouble, f"Choose from: {self.listed(columns)}.", self._sheet.path)
        return columns[0]

    def _stated_marks_column(self, heading: str) -> int:
        column = self._named(heading)
        for role in ROLES:
            if self.of(role) == column:
                trouble = f"the column '{heading}' holds the {role}, so it cannot take the marks"
                raise UsageError(trouble, "Name another with --column.", self._sheet.path)
        return column

    def _choose_assignment(self, assignments: list[int], titles: AssignmentTitles) -> int:
        """Returns the assignment that has the title of what is graded, or else the only one."""
        titled = self._with_titles(assignments, titles.whole)
        if titled:
            return self._only(titled)
        column = self._only(assignments)
        # The only assignment, under another name, is another one if it has been marked already.
        if self._has_marks(column) or self._with_titles(assignments, titles.parts):
            raise self._unclear(assignments)
        return column

    def _with_titles(self, columns: list[int], titles: Collection[str]) -> list[int]:
        keys = set(map(title_key, titles))
        return [column for column in columns if title_key(self._title(column) or "") in keys]

    def _has_marks(self, column: int) -> bool:
        cells = (self._sheet.cell(row, column) for row in self._rows if row != self.points_row)
        return any(cell[:1].isdigit() for cell in cells)

    def _only(self, columns: list[int]) -> int:
        if len(columns) != 1:
            raise self._unclear(columns)
        return columns[0]

    def _unclear(self, columns: list[int]) -> UsageError:
        fix = f"Name one with --column: {self.listed(columns)}."
        return UsageError("it is not clear which column takes the marks", fix, self._sheet.path)
