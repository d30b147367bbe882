"""A class's marks, as a spreadsheet and on the terminal."""

import csv
import io
import statistics
import unicodedata
from collections.abc import Iterator, Sequence

from judge.model.blanks import Blank, Reason
from judge.model.marks import Mark, Marks
from judge.model.text import shorten
from judge.model.units import count_of, format_score
from judge.report.style import Style, fit, harmless, table

_LISTED = 40
_NAMED_SINGLY = 10
_WHY_BLANK = {
    Reason.NOT_ON_ROSTER: "matches nobody on the roster, or not alone, so it is not in upload.csv",
    Reason.SEVERAL_HAND_INS: "has no mark, since several hand-ins could be theirs{detail}",
    Reason.UNMATCHED_HAND_IN: "gets no zero, since a hand-in has no owner{detail}",
    Reason.UNKNOWN_TEAM: (
        "gets no zero, since they may be in a team that handed in{detail}; list all with --teams"
    ),
    Reason.NOT_IN_DOWNLOAD: "has handed in, says the roster, but is not in the download",
    Reason.NOT_GRADED: "is left out of upload.csv, since not everything could be graded",
    Reason.SEVERAL_PROGRAMS: "is left out of upload.csv, since the program is not clear{detail}",
    Reason.UNKNOWN_TIME: "may be late, but nothing says by how much; see adjust.csv",
    Reason.UNKNOWN_DEADLINE: (
        "is late, unless the roster gives more time{detail}; see --heading due=NAME or adjust.csv"
    ),
    Reason.NAMED_SCALE: "is left out of upload.csv, since its scale is not one of points{detail}",
    Reason.UNKNOWN_MAXIMUM: (
        "is left out of upload.csv, since the maximum is not known{detail}; give --out-of"
    ),
    Reason.LOCKED: "is left out of upload.csv, since the roster says that the mark is locked",
    Reason.HAS_MARK: "keeps the roster's different mark{detail}; --overwrite replaces it",
    Reason.HAS_TEXT: "keeps the roster's entry{detail}",
}


def why_blank(blank: Blank) -> str:
    """Returns the sentence that follows the student's name."""
    detail = f" ({shorten(blank.detail, 60)})" if blank.detail else ""
    return _WHY_BLANK[blank.reason].format(detail=detail)


def _number(score: float | None) -> str:
    return "" if score is None else format_score(score)


def _as_text(cell: str) -> str:
    # A spreadsheet runs a cell that starts like a formula, even after a semicolon.
    cell = harmless(cell)
    return ";".join(f"'{part}" if _is_formula(part) else part for part in cell.split(";"))


def _is_formula(text: str) -> bool:
    return unicodedata.normalize("NFKC", text).lstrip(' "').startswith(tuple("=+-@"))


def _notes(row: Marks) -> str:
    return "; ".join(f"{mark.problem}: {note}" for mark in row.marks for note in mark.notes)


def grades_csv(rows: Sequence[Marks]) -> bytes:
    """Returns the CSV with a byte-order mark, without which Excel does not take it for UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    has_notes = any(map(_notes, rows))
    heading = ["student", *(_as_text(mark.problem) for mark in rows[0].marks), "total"]
    if has_notes:
        heading.append("notes")
    writer.writerow(heading)
    for row in rows:
        cells = [_as_text(row.student), *(_number(mark.points) for mark in row.marks)]
        cells.append(_number(row.total))
        if has_notes:
            cells.append(_as_text(_notes(row)))
        writer.writerow(cells)
    return text.getvalue().encode("utf-8-sig")


def _rounded(points: float | None) -> str:
    return "?" if points is None else format_score(round(points, 1))


def _cell(mark: Mark) -> str:
    state = {"missing": "none", "ungraded": ""}.get(mark.state, mark.state)
    return f"{_rounded(mark.points)} {state:<4}"


def grades_text(rows: Sequence[Marks], style: Style, unfold: bool) -> str:
    totals = [row.total for row in rows if row.total is not None]
    line = count_of(len(rows), "student")
    if totals:
        line += f": mean {statistics.fmean(totals):.1f}, median {statistics.median(totals):.1f}"
        line += f", out of {format_score(rows[0].worth)}"
    if len(rows) > _LISTED and not unfold:
        return line
    count = len(rows[0].marks) if 30 + 12 * len(rows[0].marks) <= style.columns else 0
    width = (style.columns - 30) // max(count, 1) - 2
    cells = [
        [
            fit(row.student, 20),
            *map(_cell, row.marks[:count]),
            _rounded(row.total),
        ]
        for row in rows
    ]
    headers = ["student", *(fit(mark.problem, width) for mark in rows[0].marks[:count]), "total"]
    notes = (style.wrap(f"{row.student}: {_notes(row)}") for row in rows if _notes(row))
    return "\n".join([table(headers, cells, right=["total"]), "", *notes, line])


def by_hand_text(doubts: Sequence[tuple[str, str]], style: Style, unfold: bool) -> Iterator[str]:
    """Takes pairs of a student and a sentence. What holds for many students is said once."""
    if not doubts:
        return
    students_by_doubt: dict[str, list[str]] = {}
    for student, why in doubts:
        students_by_doubt.setdefault(why, []).append(student)
    lines = []
    for student, why in doubts:
        students = students_by_doubt[why]
        if unfold or len(students) <= _NAMED_SINGLY:
            lines.append(f"{student}: {shorten(why, 200)}")
        elif student == students[0]:
            lines.append(f"{student} and {len(students) - 1:,} others: {shorten(why, 200)}")
    shown = lines if unfold else lines[:_LISTED]
    yield style.paint("Look at these by hand:", "bold")
    yield from (style.wrap(line, "  ") for line in shown)
    if len(shown) < len(doubts):
        yield f"  report.html has all {len(doubts):,}, and -v lists them"
