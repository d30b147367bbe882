"""Reads `adjust.csv`, in which the teacher overrules a mark or adds a note to it.

A line is for one student, or for a group of students who made the same mistake.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from judge.classroom.mistakes import GROUP_PREFIX
from judge.classroom.sheet import Sheet
from judge.classroom.students import Student
from judge.model.class_findings import MistakeGroup
from judge.model.errors import UsageError, suggest
from judge.model.names import folded
from judge.model.units import parse_number

ADJUSTMENTS_FILE = "adjust.csv"
_HEADINGS = ("student", "problem", "points", "note")
_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d?,000")


class Adjustment(NamedTuple):
    """The teacher's word on one problem, for a student or a group."""

    points: float | None
    """The points that replace the mark, or None to leave it."""
    note: str


def read_adjustments(
    sheet: Sheet,
    students: Sequence[Student],
    graded: Sequence[str],
    known: Sequence[str],
    warn: Callable[[str], None],
) -> dict[tuple[str, str], Adjustment]:
    """Returns a mapping from (student or group's id, problem id) to an Adjustment.

    `graded` has the ids of the problems that are being graded, and `known` all the workspace's.
    """
    _check_headings(sheet, warn)
    columns = [sheet.column(name) for name in _HEADINGS]
    names = _names_by_label(students)
    adjustments = {}
    for row in range(1, len(sheet.rows)):
        label, problem, points, note = [sheet.cell(row, column) for column in columns]
        try:
            is_group = label.startswith(GROUP_PREFIX)
            student = label if is_group else _student(label, names, students)
            problem = _problem(problem, graded, known)
            if (student, problem) in adjustments:
                raise UsageError(f"'{label}' has two lines for {problem}", "Keep one.")
            if sheet.delimiter == ",":
                _refuse_split_number(points, note)
            adjustments[student, problem] = Adjustment(_points(points), note)
        except UsageError as error:
            raise UsageError(error.problem, error.fix, sheet.path, sheet.line(row)) from None
        if not (points or note):
            warn(f"{ADJUSTMENTS_FILE}:{sheet.line(row)} has neither points nor a note")
    return adjustments


def for_each_student(
    adjustments: Mapping[tuple[str, str], Adjustment],
    groups: Sequence[MistakeGroup],
    graded: Collection[str],
    warn: Callable[[str], None],
) -> dict[tuple[str, str], Adjustment]:
    """Hands each group's adjustment to its members. A student's own line comes first."""
    members = {(group.id, group.problem): group.students for group in groups}
    result = dict(adjustments)
    for (label, problem), of_group in adjustments.items():
        if not label.startswith(GROUP_PREFIX) or problem not in graded:
            continue
        if (label, problem) not in members:
            warn(
                f"{ADJUSTMENTS_FILE}: nobody is in {label} of {problem}; the tests may have changed"
            )
        for student in members.get((label, problem), ()):
            own = adjustments.get((student, problem), Adjustment(None, ""))
            points = of_group.points if own.points is None else own.points
            note = " ".join(filter(None, (of_group.note, own.note)))
            result[student, problem] = Adjustment(points, note)
    return result


def _refuse_split_number(points: str, note: str) -> None:
    """Refuses `7,5` in a file with commas, where it has become the points 7 and the note 5."""
    if points.isdecimal() and note.isdecimal():
        fix = f"Write {points}.{note}, or put a word into the note."
        raise UsageError(f"'{points},{note}' may be one number, or points and a note", fix)


def _check_headings(sheet: Sheet, warn: Callable[[str], None]) -> None:
    if sheet.column("student") is None or sheet.column("points") is None:
        fix = f"Start it with: {','.join(_HEADINGS)}"
        raise UsageError("lacks a column", fix, sheet.path, sheet.line(0))
    sheet.require_headings_for_all_cells()
    sheet.require_single(*_HEADINGS)
    for heading in sheet.headings:
        if heading and heading.casefold() not in _HEADINGS:
            warn(f"the column '{heading}' of {ADJUSTMENTS_FILE} is not read")


def _names_by_label(students: Sequence[Student]) -> dict[str, set[str]]:
    """Maps each folded name and id to the students who have it. A name hides an equal id."""
    by_id: dict[str, set[str]] = {}
    by_name: dict[str, set[str]] = {}
    for student in students:
        by_name.setdefault(folded(student.name), set()).add(student.name)
        for student_id in student.ids:
            by_id.setdefault(folded(student_id), set()).add(student.name)
    return by_id | by_name


def _student(label: str, names: dict[str, set[str]], students: Sequence[Student]) -> str:
    """Returns the name of the one student whom a cell means. Raises UsageError."""
    # grades.csv puts an apostrophe before a name that looks like a formula.
    matches = names.get(folded(label)) or names.get(folded(label.removeprefix("'")), set())
    if label in matches:
        return label
    if not matches:
        fix = suggest(label, [student.name for student in students])
        raise UsageError(f"'{label}' is no student", fix)
    if len(matches) > 1:
        raise UsageError(f"'{label}' is several students", suggest(label, sorted(matches)))
    [name] = matches
    return name


def _problem(problem: str, graded: Sequence[str], known: Sequence[str]) -> str:
    """Returns the problem that a cell means. It may be empty if only one is being graded."""
    if not problem and len(graded) == 1:
        return graded[0]
    if problem not in graded and problem not in known:
        raise UsageError(f"'{problem}' is no problem", suggest(problem, graded))
    return problem


def _points(text: str) -> float | None:
    if not text:
        return None
    fix = "Write the whole mark, such as 7.5; it replaces the judge's."
    if text.startswith(("+", "-")) or _MAY_BE_THOUSANDS.fullmatch(text):
        raise UsageError(f"cannot read the points '{text}'", fix)
    try:
        return parse_number(text.replace(",", "."))
    except ValueError:
        raise UsageError(f"cannot read the points '{text}'", fix) from None
