"""A class's marks, as a spreadsheet and on the terminal."""

import statistics
from collections.abc import Sequence

from judge.model.blanks import Blank, Reason
from judge.model.marks import MISSING, UNGRADED, Mark, Marks
from judge.model.text import shorten
from judge.model.units import count_of, format_score
from judge.report.spreadsheet import csv_file, text_cell
from judge.report.style import Style, fit, table

_MOST_LINES = 40
"""The longest list that is printed without --verbose."""
_MOST_NAMED_SINGLY = 10
_LONGEST_DOUBT = 200
_NAME_WIDTH = 20
_NAME_AND_TOTAL_WIDTH = 30
_NARROWEST_PROBLEM = 12
_COLUMN_GAP = 2
_WHY_BLANK = {
    Reason.NOT_ON_ROSTER: "matches nobody on the roster, or not alone, so it is not in upload.csv",
    Reason.SEVERAL_HAND_INS: "has no mark, since several hand-ins could be theirs{detail}",
    Reason.UNMATCHED_HAND_IN: "gets no zero, since a hand-in has no owner{detail}",
    Reason.UNKNOWN_TEAM: (
        "gets no zero, since they may be in a team that handed in{detail}; list everyone in --teams"
    ),
    Reason.NOT_IN_DOWNLOAD: "has handed in, says the roster, but is not in the download",
    Reason.NOT_GRADED: "is left out of upload.csv, since not everything could be graded",
    Reason.SEVERAL_PROGRAMS: "has no mark, since the program is not clear{detail}",
    Reason.UNKNOWN_TIME: "may be late, but nothing says by how much; see adjust.csv",
    Reason.UNKNOWN_DEADLINE: (
        "is late, unless the roster gives more time{detail}; see --heading due=NAME or adjust.csv"
    ),
    Reason.NAMED_SCALE: "is left out of upload.csv, since its scale is not one of points{detail}",
    Reason.UNKNOWN_MAXIMUM: (
        "is left out of upload.csv, since the maximum is not known{detail}; give --out-of"
    ),
    Reason.LOCKED: "is left out of upload.csv, since the roster says that the mark is locked",
    Reason.HAS_MARK: (
        "keeps the roster's different mark{detail}; --overwrite replaces it if there is a hand-in"
    ),
    Reason.HAS_TEXT: "keeps the roster's entry{detail}",
}


def why_blank(blank: Blank) -> str:
    """Returns the sentence that follows the student's name."""
    detail = f" ({shorten(blank.detail, 60)})" if blank.detail else ""
    return _WHY_BLANK[blank.reason].format(detail=detail)


def grades_csv(rows: Sequence[Marks]) -> bytes:
    """Returns grades.csv, with a row for each student."""
    has_notes = any(map(_notes, rows))
    heading = ["student", *(text_cell(mark.problem) for mark in rows[0].marks), "total"]
    if has_notes:
        heading.append("notes")
    lines = [heading]
    for row in rows:
        cells = [text_cell(row.student), *(_number_cell(mark.points) for mark in row.marks)]
        cells.append(_number_cell(row.total))
        if has_notes:
            cells.append(text_cell(_notes(row)))
        lines.append(cells)
    return csv_file(lines)


def _number_cell(points: float | None) -> str:
    return "" if points is None else format_score(points)


def _notes(row: Marks) -> str:
    return "; ".join(f"{mark.problem}: {note}" for mark in row.marks for note in mark.notes)


def grades_text(rows: Sequence[Marks], style: Style, *, verbose: bool) -> str:
    """Returns the table of marks and a summary. A large class gets only the summary."""
    if len(rows) > _MOST_LINES and not verbose:
        return _summary(rows)
    notes = [style.wrap(f"{row.student}: {_notes(row)}") for row in rows if _notes(row)]
    return "\n".join([_marks_table(rows, style), "", *notes, _summary(rows)])


def _summary(rows: Sequence[Marks]) -> str:
    students = count_of(len(rows), "student")
    totals = [row.total for row in rows if row.total is not None]
    if not totals:
        return students
    averages = f"mean {statistics.fmean(totals):.1f}, median {statistics.median(totals):.1f}"
    return f"{students}: {averages}, out of {format_score(rows[0].worth)}"


def _marks_table(rows: Sequence[Marks], style: Style) -> str:
    """Returns a row for each student, with a column for each problem if the terminal has room."""
    problems = [mark.problem for mark in rows[0].marks]
    width = (style.columns - _NAME_AND_TOTAL_WIDTH) // len(problems)
    if width < _NARROWEST_PROBLEM:
        totals = [[fit(row.student, _NAME_WIDTH), _rounded(row.total)] for row in rows]
        return table(["student", "total"], totals, right=["total"])
    headers = ["student", *(fit(problem, width - _COLUMN_GAP) for problem in problems), "total"]
    cells = [
        [fit(row.student, _NAME_WIDTH), *map(_mark_cell, row.marks), _rounded(row.total)]
        for row in rows
    ]
    return table(headers, cells, right=["total"])


def _rounded(points: float | None) -> str:
    return "?" if points is None else format_score(round(points, 1))


def _mark_cell(mark: Mark) -> str:
    state = {MISSING: "none", UNGRADED: ""}.get(mark.state, mark.state)
    return f"{_rounded(mark.points)} {state:<4}"


def by_hand_text(doubts: Sequence[tuple[str, str]], style: Style, *, verbose: bool) -> list[str]:
    """Returns the lines that list the doubts, each of which is a student and a sentence."""
    if not doubts:
        return []
    shown = list(doubts) if verbose else _merge_common(doubts)[:_MOST_LINES]
    lines = [style.paint("Look at these by hand:", "bold")]
    lines += [style.wrap(f"{who}: {shorten(why, _LONGEST_DOUBT)}", "  ") for who, why in shown]
    if len(shown) < len(doubts):
        lines.append(f"  report.html has all {len(doubts):,}, and -v lists them")
    return lines


def _merge_common(doubts: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Gives a sentence that holds for many students only once, for `Ann and 11 others`."""
    students_by_sentence: dict[str, list[str]] = {}
    for student, sentence in doubts:
        students_by_sentence.setdefault(sentence, []).append(student)
    merged = []
    for student, sentence in doubts:
        students = students_by_sentence[sentence]
        if len(students) <= _MOST_NAMED_SINGLY:
            merged.append((student, sentence))
        elif student == students[0]:
            merged.append((f"{student} and {len(students) - 1:,} others", sentence))
    return merged
