"""Reads `adjust.csv`, in which the teacher overrules a mark or adds a note to it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from judge.classroom.sheet import Sheet
from judge.classroom.students import Student
from judge.model.errors import UsageError, suggest
from judge.model.names import folded
from judge.model.units import parse_number

ADJUSTMENTS = "adjust.csv"
_HEADINGS = ("student", "problem", "points", "note")


class Adjustment(NamedTuple):
    points: float | None
    note: str


def read_adjustments(
    sheet: Sheet,
    students: Sequence[Student],
    graded: Sequence[str],
    known: Sequence[str],
    warn: Callable[[str], None],
) -> dict[tuple[str, str], Adjustment]:
    """Returns a mapping from (student, problem id) to an Adjustment.

    `graded` has the ids of the problems that are being graded, and `known` all the workspace's.
    """
    _check_headings(sheet, warn)
    columns = [sheet.column(name) for name in _HEADINGS]
    names = _names_by_id(students)
    found = {}
    for row in range(1, len(sheet.rows)):
        who, problem, points, note = (sheet.cell(row, column) for column in columns)
        try:
            key = (_student(who, names, students), _problem(problem, graded, known))
            if key in found:
                raise UsageError(f"'{who}' has two lines for {key[1]}", "Keep one.")
            if sheet.delimiter == "," and points.isdecimal() and note.isdecimal():
                fix = f"Write {points}.{note}, or put a word into the note."
                raise UsageError(f"'{points},{note}' may be one number, or points and a note", fix)
            found[key] = Adjustment(_points(points), note)
        except UsageError as error:
            raise UsageError(error.problem, error.fix, sheet.path, sheet.line(row)) from None
        if not (points or note):
            warn(f"{ADJUSTMENTS}:{sheet.line(row)} has neither points nor a note")
    return found


def _check_headings(sheet: Sheet, warn: Callable[[str], None]) -> None:
    if sheet.column("student") is None or sheet.column("points") is None:
        fix = f"Start it with: {','.join(_HEADINGS)}"
        raise UsageError("lacks a column", fix, sheet.path, sheet.line(0))
    sheet.require_headings_for_all_cells()
    sheet.require_single(*_HEADINGS)
    for heading in sheet.rows[0]:
        if heading and heading.casefold() not in _HEADINGS:
            warn(f"the column '{heading}' of {ADJUSTMENTS} is not read")


def _names_by_id(students: Sequence[Student]) -> dict[str, set[str]]:
    by_id: dict[str, set[str]] = {}
    by_name: dict[str, set[str]] = {}
    for student in students:
        by_name.setdefault(folded(student.name), set()).add(student.name)
        for each in student.ids:
            by_id.setdefault(folded(each), set()).add(student.name)
    return by_id | by_name


def _student(who: str, names: dict[str, set[str]], students: Sequence[Student]) -> str:
    # grades.csv puts an apostrophe before a name that looks like a formula.
    fitting = names.get(folded(who)) or names.get(folded(who.removeprefix("'")), set())
    if who in fitting:
        return who
    if not fitting:
        raise UsageError(f"'{who}' is no student", suggest(who, [each.name for each in students]))
    if len(fitting) > 1:
        raise UsageError(f"'{who}' is several students", suggest(who, sorted(fitting)))
    return min(fitting)


def _problem(problem: str, graded: Sequence[str], known: Sequence[str]) -> str:
    if not problem and len(graded) == 1:
        return graded[0]
    if problem not in graded and problem not in known:
        raise UsageError(f"'{problem}' is no problem", suggest(problem, graded))
    return problem


def _points(text: str) -> float | None:
    if not text:
        return None
    fix = "Write the whole mark, such as 7.5; it replaces the judge's."
    if text.startswith(("+", "-")) or re.fullmatch(r"[1-9]\d?,000", text):
        raise UsageError(f"cannot read the points '{text}'", fix)
    try:
        return parse_number(text.replace(",", "."))
    except ValueError:
        raise UsageError(f"cannot read the points '{text}'", fix) from None
