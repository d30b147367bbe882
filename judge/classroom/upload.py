"""Writes marks into a copy of the roster, where the scale is certain and the cell is free."""

import re
from typing import NamedTuple

from judge.classroom.columns import GITHUB_MARKS_HEADING
from judge.classroom.roster import Roster
from judge.model.blanks import Blank, Reason
from judge.model.errors import UsageError
from judge.model.units import format_score

_PLACEHOLDER = re.compile(r"(?i)-*|needs (grading|marking)|in progress")
"""What a platform writes into a cell that has no mark yet."""
_NAMED_MARK = re.compile(r"(?i)[A-F][+-]?|[\d.,]+ ?%|(in)?complete|pass|fail")
"""A mark that is not a number of points."""
_BLACKBOARD_SCALE = re.compile(r"\[Total Pts: (?P<maximum>[\d.,]+) ?(?P<display>[^\]]*)\]")
_HINT_OF_SCALE = re.compile(r"(?i)(out of|max\w*|/)\W*\d|\d\s*(pts|points)|%|\|\d+$")
"""A sign in a heading, as in `Mark /20`, that the column has a scale of its own."""
_GROUPED_NUMBER = re.compile(r"\d{1,3}([.,])\d{3}(?!\1)[.,]\d+")
_PLAIN_NUMBER = re.compile(r"\d+([.,]\d+)?")
_ONE_OR_A_THOUSAND = re.compile(r"\d{1,3}[.,]\d{3}")


class MaximumMark(NamedTuple):
    """What a roster's mark is out of."""

    points: float
    has_decimal_comma: bool = False


class Upload:
    """The content of `upload.csv`, which is filled in one student at a time."""

    def __init__(self, roster: Roster, out_of: float | None, *, overwrite: bool) -> None:
        """`out_of` is the teacher's word on the scale. `overwrite` lets a mark replace another."""
        self._roster = roster
        self._sheet = roster.sheet
        self._column = roster.marks_column
        self._maximum_column = roster.columns.maximum_beside(self._column)
        self._out_of = out_of
        self.heading = self._sheet.cell(0, self._column) or "Grade"
        self._is_autograded = self.heading == GITHUB_MARKS_HEADING
        """Whether the old marks are those of GitHub's autograder, and so not a teacher's."""
        self._overwrite = overwrite or self._is_autograded
        old_cells = [self._sheet.cell(student.row, self._column) for student in roster.students]
        self._highest_old_mark = _highest_number(old_cells)
        self._sign_of_named_scale = self._find_sign_of_named_scale(old_cells)
        self._new_cells: dict[int, str] = {}
        self.replaced: dict[int, str] = {}
        """The marks that were overwritten, by row."""
        self._check_out_of()

    def maximum(self, row: int, worth: float) -> MaximumMark | Blank:
        """Returns what the row's mark is out of. The problems are `worth` so much together."""
        stated = self._stated_maximum(row)
        if stated and self._lists_items(stated):
            return Blank(Reason.NAMED_SCALE, ", ".join(stated.splitlines()))
        maximum = self._parse_maximum(stated)
        if self._out_of:
            return maximum or MaximumMark(self._out_of)
        if self._sign_of_named_scale:
            return Blank(Reason.NAMED_SCALE, self._sign_of_named_scale)
        if maximum:
            return maximum
        if stated is None and self._takes_points_as_they_are(worth):
            return MaximumMark(worth)
        return Blank(Reason.UNKNOWN_MAXIMUM, stated or "")

    def fill(self, row: int, total: float, worth: float, *, has_hand_in: bool) -> Blank | None:
        """Enters a mark of `total` out of `worth`, or returns why it does not."""
        maximum = self.maximum(row, worth)
        if isinstance(maximum, Blank):
            return maximum
        if not worth:
            return Blank(Reason.UNKNOWN_MAXIMUM, "0")
        points = round(total / worth * maximum.points, 2)
        old_cell = self._sheet.cell(row, self._column)
        if _parse_number(old_cell) == points:
            return None
        # The zero for an absence replaces nothing: the teacher may have taken the work by email.
        obstacle = self._obstacle(row, may_overwrite=self._overwrite and has_hand_in)
        if obstacle:
            return obstacle
        if self._is_worth_mentioning(old_cell):
            self.replaced[row] = old_cell
        mark = format_score(points)
        self._new_cells[row] = mark.replace(".", ",") if maximum.has_decimal_comma else mark
        return None

    def content(self) -> bytes:
        cells = self._new_cells
        is_new_column = self._column == len(self._sheet.headings)
        if is_new_column:  # it needs a cell in every row
            cells = {row: cells.get(row, "") for row in range(1, len(self._sheet.rows))}
            cells[0] = self.heading
        return self._sheet.with_cells(self._column, cells)

    def _obstacle(self, row: int, *, may_overwrite: bool) -> Blank | None:
        """Returns why the row's cell must stay as it is, or None if it may be written."""
        if self._sheet.cell(row, self._sheet.column("grade can be changed")) == "No":
            return Blank(Reason.LOCKED)
        old_cell = self._sheet.cell(row, self._column)
        if _PLACEHOLDER.fullmatch(old_cell):
            return None
        if _parse_number(old_cell) is None:
            return Blank(Reason.HAS_TEXT, old_cell)
        return None if may_overwrite else Blank(Reason.HAS_MARK, old_cell)

    def _is_worth_mentioning(self, old_cell: str) -> bool:
        """Says whether the teacher should be told that this cell was replaced."""
        is_autograders_default = self._is_autograded and old_cell == "0"
        return not (is_autograders_default or _PLACEHOLDER.fullmatch(old_cell))

    def _takes_points_as_they_are(self, worth: float) -> bool:
        """Says whether a column without a maximum can be marked out of the problems' points."""
        if self._roster.columns.platform or _HINT_OF_SCALE.search(self.heading):
            return False
        # Marks that stay in the column may be on another scale, unless the best is full marks.
        return self._overwrite or self._highest_old_mark in (0, worth)

    def _check_out_of(self) -> None:
        stated = self._parse_maximum(self._stated_maximum(self._roster.students[0].row))
        if self._out_of and stated and stated.points != self._out_of:
            trouble = f"has marks out of {stated.points:g}, and not {self._out_of:g}"
            raise UsageError(trouble, "Leave out --out-of.", self._sheet.path)

    def _stated_maximum(self, row: int) -> str | None:
        """Returns the text that gives the row's maximum, or None if there is no such place."""
        blackboard = _BLACKBOARD_SCALE.search(self.heading)
        if blackboard:
            return blackboard["maximum"]
        points_row = self._roster.columns.points_row
        if points_row:
            return self._sheet.cell(points_row, self._column)
        if self._maximum_column is not None:
            return self._sheet.cell(row, self._maximum_column)
        return None

    def _lists_items(self, stated_maximum: str) -> bool:
        """Says whether the cell has the items of a Moodle scale, such as `No` and `Yes`."""
        heading = self._sheet.cell(0, self._maximum_column)
        return "\n" in stated_maximum or heading.lower() == "scale"

    def _parse_maximum(self, text: str | None) -> MaximumMark | None:
        if not text:
            return None
        # `1,000` is one or a thousand, except in Moodle, which does not group digits.
        if _ONE_OR_A_THOUSAND.fullmatch(text) and not self._roster.columns.is_moodle:
            return None
        points = _parse_number(text)
        if not points:
            return None
        return MaximumMark(points, has_decimal_comma=text.rfind(",") > text.rfind("."))

    def _find_sign_of_named_scale(self, old_cells: list[str]) -> str:
        """Returns the text which shows that the column does not take points, if there is any."""
        blackboard = _BLACKBOARD_SCALE.search(self.heading)
        if blackboard and blackboard["display"] not in ("", "Score", "Points"):
            return blackboard["display"]
        for cell in old_cells:
            if _NAMED_MARK.fullmatch(cell):
                return cell
        return ""


def _parse_number(text: str) -> float | None:
    """Reads `7.5`, `7,5`, `1,000.00` and `1.000,00`."""
    grouped = _GROUPED_NUMBER.fullmatch(text)
    if grouped:
        text = text.replace(grouped[1], "")
    if _PLAIN_NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    return None


def _highest_number(cells: list[str]) -> float:
    """Returns the highest of the cells that are numbers, or 0."""
    return max((_parse_number(cell) or 0 for cell in cells), default=0)
