"""A class's marks, as a spreadsheet and on the terminal."""

import csv
import io
import statistics
import unicodedata
from collections.abc import Iterator, Sequence

from judge.model.marks import Mark, Marks
from judge.model.text import shorten
from judge.model.units import count_of, format_score
from judge.report.style import Style, fit, harmless, table

_LISTED = 40


def _number(score: float | None) -> str:
    return "" if score is None else format_score(score)


def _as_text(cell: str) -> str:
    # A spreadsheet runs a cell that starts like a formula, even after a semicolon.
    cell = harmless(cell)
    parts = cell.split(";")
    formula = (
        unicodedata.normalize("NFKC", part).lstrip(' "')[:1] in tuple("=+-@") for part in parts
    )
    return ";".join("'" * risky + part for part, risky in zip(parts, formula, strict=True))


def _notes(row: Marks) -> str:
    return "; ".join(f"{mark.problem}: {note}" for mark in row.marks for note in mark.notes)


def grades_csv(rows: Sequence[Marks]) -> bytes:
    """Returns the CSV with a byte-order mark, without which Excel does not take it for UTF-8."""
    text = io.StringIO()
    writer, has_notes = csv.writer(text), any(map(_notes, rows))
    problems = (_as_text(mark.problem) for mark in rows[0].marks)
    writer.writerow(["student", *problems, "total", *["notes"] * has_notes])
    for row in rows:
        figures = map(_number, (*(mark.points for mark in row.marks), row.total))
        writer.writerow([_as_text(row.student), *figures, *[_as_text(_notes(row))] * has_notes])
    return text.getvalue().encode("utf-8-sig")


def _cell(mark: Mark) -> str:
    state = {"missing": "none", "ungraded": ""}.get(mark.state, mark.state)
    return f"{_number(mark.points and round(mark.points, 1)) or '?'} {state:<4}"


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
            _number(row.total and round(row.total, 1)) or "?",
        ]
        for row in rows
    ]
    headers = ["student", *(fit(mark.problem, width) for mark in rows[0].marks[:count]), "total"]
    notes = (style.wrap(f"{row.student}: {_notes(row)}") for row in rows if _notes(row))
    return "\n".join([table(headers, cells, right=["total"]), "", *notes, line])


def by_hand_text(doubts: Sequence[tuple[str, str]], style: Style, unfold: bool) -> Iterator[str]:
    shown = doubts if unfold else doubts[:_LISTED]
    yield from [style.paint("Look at these by hand:", "bold")] * bool(doubts)
    yield from (style.wrap(f"{student}: {shorten(why, 200)}", "  ") for student, why in shown)
    if len(shown) < len(doubts):
        yield f"  and {len(doubts) - len(shown)} more, in report.html; -v lists all"
