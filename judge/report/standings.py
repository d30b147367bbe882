"""A contest's standings as CSV."""

from collections.abc import Sequence

from judge.contest.standings import Standing
from judge.model.units import format_score
from judge.report.spreadsheet import csv_file, text_cell


def standings_csv(rows: Sequence[Standing], labels: Sequence[str], *, is_scored: bool) -> bytes:
    """Returns a line for each team. Its last cell counts the submissions that are still pending."""
    if is_scored:
        headings = ["score", *labels]
    else:
        columns = (f"{label} {what}" for label in labels for what in ("minute", "rejections"))
        headings = ["solved", "minutes", *columns]
    lines: list[Sequence[object]] = [["rank", "username", "name", *headings, "pending"]]
    for row in rows:
        figures = _scores(row) if is_scored else _solves(row)
        pending = sum(cell.pending for cell in row.cells)
        lines.append([row.rank, text_cell(row.team), text_cell(row.name), *figures, pending])
    return csv_file(lines)


def _scores(row: Standing) -> list[object]:
    return [format_score(row.score), *(format_score(cell.score) for cell in row.cells)]


def _solves(row: Standing) -> list[object]:
    figures: list[object] = [row.solved, row.minutes]
    for cell in row.cells:
        figures += [cell.minute, cell.rejections]  # the csv module leaves None blank
    return figures
