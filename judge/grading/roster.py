"""A platform's list of the enrolled students: who they are, and where their marks go."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from judge.grading.platforms import Attempt
from judge.grading.sheet import Sheet
from judge.grading.times import parse_time
from judge.model.errors import UsageError
from judge.model.names import folded
from judge.model.units import format_score
from judge.workspace.warnings import listed

# Headings, of Moodle, Canvas, Blackboard, Gradescope and GitHub Classroom, and then one's own.
_IDS = ("id", "username", "student_repository_name", "github_username", "email", "sid")
_OTHER_IDS = ("email address", "id number", "student id", "sis user id", "sis login id")
_NAMES = ("full name", "student", "name", "roster_identifier")
_MARKS = ("grade", "total score", "points_awarded", "mark", "score", "points")
_MAXIMA = ("maximum grade", "max points", "points_available")
_TIMES = ("last modified (submission)", "submission_timestamp", "submission time")
_NUMBER = r"\d+(?:[.,]\d+)?"
_ASSIGNMENT = rf"(.*?) *(?:\(\d+\)|\[Total Pts: ({_NUMBER})[^\]]*\](?: *\|\d+)?)"


class Enrolled(NamedTuple):
    row: int
    name: str
    ids: tuple[str, ...]
    """The platform's own first."""
    group: str
    time: datetime | None
    is_late: bool
    extension: datetime | None


def name_key(name: str) -> str:
    """Returns what is the same in `Doe, Jané` and `jane_doe`."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded(name)))
    return " ".join(sorted(re.findall(r"[^\W_]+", plain)))


def _id_key(text: str) -> str:
    """Returns what is left of an id once a spreadsheet has taken it for a number."""
    is_number = re.fullmatch(r"(?i)\d{1,15}|\d[\d.,]{0,15}e\+?\d\d?", text)
    return (
        repr(float(text.replace(",", ".")))
        if is_number and text.count(".") + text.count(",") < 2
        else folded(text)
    )


class Roster:
    def __init__(self, sheet: Sheet, column: str | None, titles: Collection[str]) -> None:
        """Takes the heading of the column for the marks or, failing that, what it may be called."""
        self._sheet = sheet
        rows = range(1, len(sheet.rows))
        participants = [re.fullmatch(r"[^\W\d]\D{2,}(\d+)", sheet.cell(row, 0)) for row in rows]
        is_named = (
            sheet.column(*_IDS, *_NAMES[1:]) is not None and sheet.column("identifier") is None
        )
        self._is_moodle = bool(rows) and all(participants) and not is_named
        self._scale_row = next(
            (r for r in rows if sheet.cell(r, 0).lower() == "points possible"), None
        )
        self.students = [
            each for row in rows if (each := self._student(row)) and row != self._scale_row
        ]
        if not self.students:
            fix = "Give the platform's own CSV, or one with a column named student, username or id."
            raise UsageError(
                f"lists no students; its columns are {self._headings()}", fix, sheet.path
            )
        self._column = self._named_column(column) if column else self._likely_column(titles)
        self.heading = sheet.cell(0, self._column) or "Grade"

    def _headings(self, columns: Sequence[int] | None = None) -> str:
        heading = self._sheet.rows[0]
        return listed([heading[each] for each in columns or range(len(heading))], 12)

    def _student(self, row: int) -> Enrolled | None:
        def cell(*headings: str) -> str:
            return self._sheet.cell(row, self._sheet.column(*headings))

        ids = [*map(cell, _IDS + _OTHER_IDS)]
        name = cell(*_NAMES) or f"{cell('first name')} {cell('last name')}".strip()
        if self._is_moodle:  # whose headings are in the teacher's language
            ids.insert(0, re.findall(r"\d+", self._sheet.cell(row, 0))[-1])
            is_blind = self._sheet.cell(0, 1).lower() == "status"
            name = name or self._sheet.cell(row, 0 if is_blind else 1)
        known = tuple(filter(None, ids))
        is_late = bool(re.search(r"\blate\b", cell("status")))
        student = Enrolled(
            row,
            name or "".join(known[:1]),
            known,
            cell("group"),
            parse_time(cell(*_TIMES)),
            is_late,
            parse_time(cell("status").partition("Extension granted until: ")[2].split(" - ")[0]),
        )
        return student if student.name else None

    def _named_column(self, wanted: str) -> int:
        heading = [folded(each) for each in self._sheet.rows[0]]
        titles = [(re.fullmatch(_ASSIGNMENT, each, re.I) or [each, each])[1] for each in heading]
        fitting = [
            n
            for n, names in enumerate(zip(heading, titles, strict=True))
            if folded(wanted) in names
        ]
        if len(fitting) != 1:
            what = f"has {len(fitting) or 'no'} columns named '{wanted}'"
            raise UsageError(what, f"Choose from: {self._headings(fitting)}.", self._sheet.path)
        return fitting[0]

    def _likely_column(self, titles: Collection[str]) -> int:
        sheet = self._sheet
        found = ((n, re.fullmatch(_ASSIGNMENT, each)) for n, each in enumerate(sheet.rows[0]))
        tasks = {n: name_key(each[1]) for n, each in found if each}
        named = [n for n, title in tasks.items() if title in map(name_key, titles)]
        options = named or list(tasks)
        if not options and (column := sheet.column(*_MARKS)) is not None:
            return column
        if not options and self._is_moodle:  # the marks stand before their maximum
            values = [
                {sheet.cell(s.row, n) for s in self.students} for n in range(len(sheet.rows[0]))
            ]
            options = [
                n - 1
                for n, own in enumerate(values)
                if len(own) == 1 and re.fullmatch(r"\d+[.,]\d\d", min(own))
            ]
        if len(options) == 1:
            return options[0]
        if options or self._is_moodle or self._scale_row:
            fix = f"Name one with --column: {self._headings(options)}."
            raise UsageError("it is not clear which column takes the marks", fix, sheet.path)
        return len(sheet.rows[0])

    def _maximum(self, row: int) -> str:
        sheet = self._sheet
        task = re.fullmatch(_ASSIGNMENT, self.heading)
        beside = self._column + 1 if self._is_moodle else None
        stated = (
            (task and task[2]) or "",
            sheet.cell(self._scale_row, self._column) if self._scale_row else "",
            sheet.cell(row, sheet.column(*_MAXIMA) or beside),
        )
        return next((each for each in stated if re.fullmatch(_NUMBER, each)), "")

    @property
    def maximum(self) -> float | None:
        """Returns what the platform's marks are out of, if it says."""
        return float(self._maximum(self.students[0].row).replace(",", ".") or 0) or None

    def matches(self, attempts: Sequence[Attempt]) -> dict[str, list[Enrolled]]:
        """Returns whose each hand-in is, by its key. Only a team's has several owners."""
        tables: list[dict[str, list[Enrolled]]] = [{} for _ in range(5)]
        for each in self.students:
            keys = (
                map(folded, each.ids[:1]),
                map(folded, each.ids),
                map(_id_key, each.ids),
                [name_key(each.name)],
                [folded(each.group)],
            )
            for table, own in zip(tables, keys, strict=True):
                for key in set(own) - {""}:
                    table.setdefault(key, []).append(each)
        main, exact, numeric, names, groups = tables
        found = {a.key: owners for a in attempts if (owners := groups.get(folded(a.name)))}

        def match(
            table: Mapping[str, list[Enrolled]], keys: Callable[[Attempt], Iterable[str]]
        ) -> None:
            """A surer way's match stands, and takes its student from the later ways."""
            taken = {each for owners in found.values() for each in owners}
            for attempt in (each for each in attempts if each.key not in found):
                options = (table.get(key, []) for key in keys(attempt))
                if owner := next((o for o in options if len(o) == 1 and o[0] not in taken), None):
                    found[attempt.key] = owner

        def loose_ids(attempt: Attempt) -> tuple[str, ...]:
            # Moodle and Canvas number their students, and then only that number counts.
            is_numbered = attempt.feedback_name and (self._is_moodle or self._scale_row)
            return () if is_numbered and attempt.ids else attempt.ids or (attempt.name,)

        match(main, lambda each: map(folded, each.ids or (each.name,)))
        match(exact, lambda each: map(folded, loose_ids(each)))
        match(numeric, lambda each: map(_id_key, loose_ids(each)))
        # Where ids do match, one that does not is a stranger's, whatever the name.
        ids_tell = any(each.ids and each.key in found for each in attempts)
        match(names, lambda a: [name_key(a.name)] * bool(loose_ids(a) and not (ids_tell and a.ids)))
        return found

    def _mark(self, row: int, share: float, worth: float) -> str:
        maximum = self._maximum(row)
        mark = format_score(round(share * (float(maximum.replace(",", ".") or 0) or worth), 2))
        return mark.replace(".", ",") if "," in maximum else mark

    def other_mark(self, row: int, share: float, worth: float) -> str:
        """Returns the mark that the row has, if this share would replace it with another."""
        old, new = self._sheet.cell(row, self._column), self._mark(row, share, worth)
        is_mark = re.fullmatch(_NUMBER, old)
        return old if is_mark and len({float(x.replace(",", ".")) for x in (old, new)}) > 1 else ""

    def filled(self, shares: Mapping[int, float], worth: float, absent: Collection[int]) -> bytes:
        """Returns the file with each row's share of the maximum, or else of `worth`.

        Whatever stands there for an `absent` student, such as EX for excused, is kept.
        """
        sheet = self._sheet
        values = {0: self.heading} if self._column == len(sheet.rows[0]) else {}
        for row, share in shares.items():
            old = sheet.cell(row, self._column)
            if old.upper() != "EX" and not (row in absent and old.strip("-")):
                values[row] = self._mark(row, share, worth)
        return sheet.with_cells(self._column, values)
