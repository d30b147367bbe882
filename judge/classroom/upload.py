"""Writes marks into a copy of the roster, where the scale is certain and the cell is free."""

import re
from typing import NamedTuple

from judge.classroom.columns import Kind
from judge.classroom.roster import Roster
from judge.model.blanks import Blank, Reason
from judge.model.errors import UsageError
from judge.model.units import format_score

_PLACEHOLDER = re.compile(r"(?i)-*|needs (grading|marking)|in progress")
_NAMED_MARK = re.compile(r"(?i)[A-F][+-]?|[\d.,]+ ?%|(in)?complete|pass|fail")
_BLACKBOARD_SCALE = re.compile(r"\[Total Pts: ([\d.,]+) ?([^\]]*)\]")
_HINT_OF_SCALE = re.compile(r"(?i)(out of|max\w*|/)\W*\d|\d\s*(pts|points)|%|\|\d+$")


class Maximum(NamedTuple):
    points: float
    has_decimal_comma: bool = False


def _parse_number(text: str) -> float | None:
    """Reads `7.5`, `7,5`, `1,000.00` and `1.000,00`."""
    if grouped := re.fullmatch(r"\d{1,3}([.,])\d{3}(?!\1)[.,]\d+", text):
        text = text.replace(grouped[1], "")
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        return float(text.replace(",", "."))
    return None


class Upload:
    def __init__(self, roster: Roster, out_of: float | None, overwrite: bool) -> None:
        """`out_of` is the teacher's word on the scale. `overwrite` lets a mark replace another."""
        self._roster = roster
        self._sheet = roster.sheet
        self._column = roster.marks_column
        self._maximum_column = roster.columns.maximum_beside(self._column)
        self._out_of = out_of
        self.heading = self._sheet.cell(0, self._column) or "Grade"
        # GitHub Classroom's points are its own autograder's, and never typed by a teacher.
        self._overwrite = overwrite or self.heading == "points_awarded"
        old_marks = [self._sheet.cell(each.row, self._column) for each in roster.students]
        self._named_mark = next(filter(_NAMED_MARK.fullmatch, old_marks), "")
        self._values: dict[int, str] = {}
        self.replaced: dict[int, str] = {}
        """The marks that were overwritten, by row."""
        self._check_out_of()

    def _check_out_of(self) -> None:
        stated = self._read_maximum(self._stated_maximum(self._roster.students[0].row) or "")
        if self._out_of and stated and stated.points != self._out_of:
            what = f"has marks out of {stated.points:g}, and not {self._out_of:g}"
            raise UsageError(what, "Leave out --out-of.", self._sheet.path)

    def _stated_maximum(self, row: int) -> str | None:
        """Returns the text that gives the row's maximum, or None if there is no such place."""
        columns = self._roster.columns
        if blackboard := _BLACKBOARD_SCALE.search(self.heading):
            return blackboard[1]
        if columns.points_row:
            return self._sheet.cell(columns.points_row, self._column)
        if self._maximum_column is not None:
            return self._sheet.cell(row, self._maximum_column)
        return None

    def _read_maximum(self, text: str) -> Maximum | None:
        # `1,000` is one or a thousand, except in Moodle, which does not group digits.
        if re.fullmatch(r"\d{1,3}[.,]\d{3}", text) and self._roster.columns.kind is not Kind.MOODLE:
            return None
        points = _parse_number(text)
        return Maximum(points, bool(re.search(r",\d+$", text))) if points else None

    def _sign_of_named_scale(self) -> str:
        blackboard = _BLACKBOARD_SCALE.search(self.heading)
        if blackboard and blackboard[2] not in ("", "Score", "Points"):
            return blackboard[2]
        return self._named_mark

    def maximum(self, row: int, worth: float) -> Maximum | Blank:
        """Returns what the row's mark is out of. The problems are `worth` so much together."""
        stated = self._stated_maximum(row)
        is_scale_column = self._sheet.cell(0, self._maximum_column).lower() == "scale"
        if stated and ("\n" in stated or is_scale_column):
            return Blank(Reason.NAMED_SCALE, ", ".join(stated.splitlines()))
        maximum = self._read_maximum(stated or "")
        if self._out_of:
            return maximum or Maximum(self._out_of)
        if sign := self._sign_of_named_scale():
            return Blank(Reason.NAMED_SCALE, sign)
        if maximum:
            return maximum
        is_own_list = stated is None and self._roster.columns.kind is Kind.OTHER
        if is_own_list and not _HINT_OF_SCALE.search(self.heading):
            return Maximum(worth)
        return Blank(Reason.UNKNOWN_MAXIMUM, stated or "")

    def fill(self, row: int, total: float, worth: float) -> Blank | None:
        """Enters a mark of `total` out of `worth`, or returns why it does not."""
        maximum = self.maximum(row, worth)
        if isinstance(maximum, Blank):
            return maximum
        if not worth:
            return Blank(Reason.UNKNOWN_MAXIMUM, "0")
        points = round(total / worth * maximum.points, 2)
        old = self._sheet.cell(row, self._column)
        if _parse_number(old) == points:
            return None
        if self._sheet.cell(row, self._sheet.column("grade can be changed")) == "No":
            return Blank(Reason.LOCKED)
        if not _PLACEHOLDER.fullmatch(old):
            if _parse_number(old) is None:
                return Blank(Reason.HAS_TEXT, old)
            if not self._overwrite:
                return Blank(Reason.HAS_MARK, old)
            if old != "0" or self.heading != "points_awarded":
                self.replaced[row] = old
        mark = format_score(points)
        self._values[row] = mark.replace(".", ",") if maximum.has_decimal_comma else mark
        return None

    def content(self) -> bytes:
        values = self._values
        if self._column == len(self._sheet.rows[0]):  # a new column has a cell in every row
            values = dict.fromkeys(range(len(self._sheet.rows)), "") | values | {0: self.heading}
        return self._sheet.with_cells(self._column, values)
