"""A class's marks, as a spreadsheet and on the terminal."""

import csv
import io
import statistics
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from judge.model.units import count_of, format_score
from judge.report.style import Style, fit, harmless, table

_LISTED = 40


class Marks(NamedTuple):
    student: str
    scores: tuple[float | None, ...]
    """By problem; None where the judge could not grade, which is not a zero."""
    verdicts: tuple[str, ...]

    @property
    def total(self) -> float | None:
        return None if None in self.scores else sum(filter(None, self.scores))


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


def grades_csv(problems: Sequence[str], marks: Sequence[Marks]) -> bytes:
    """Returns the CSV with a byte-order mark, without which Excel does not take it for UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", *map(_as_text, problems), "total"])
    for row in marks:
        writer.writerow([_as_text(row.student), *map(_number, (*row.scores, row.total))])
    return text.getvalue().encode("utf-8-sig")


def grades_text(problems: Sequence[str], marks: Sequence[Marks], style: Style, unfold: bool) -> str:
    totals = [row.total for row in marks if row.total is not None]
    line = count_of(len(marks), "student")
    if totals:
        line += f": mean {statistics.fmean(totals):.1f}, median {statistics.median(totals):.1f}"
    if len(marks) > _LISTED and not unfold:
        return line
    shown = problems if 30 + 12 * len(problems) <= style.columns else ()
    width = (style.columns - 30) // max(len(shown), 1) - 2
    rows = [
        [
            fit(row.student, 20),
            *(
                f"{_number(s and round(s, 1)) or '?'} {v:<4}"
                for s, v, _ in zip(row.scores, row.verdicts, shown, strict=False)
            ),
            _number(row.total and round(row.total, 1)) or "?",
        ]
        for row in marks
    ]
    headers = ["student", *(fit(problem, width) for problem in shown), "total"]
    return f"{table(headers, rows, right=['total'])}\n\n{line}"
