"""A CSV file as people save it, in which cells can be changed while all else stays as it is."""

import bisect
import codecs
import re
from collections.abc import Mapping
from pathlib import Path

from judge.model.errors import UsageError
from judge.workspace import text

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Sheet:
    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path = path
        data = text.read_file(path)
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise UsageError("is a workbook, and not CSV", "Save it as CSV.", path)
        self._mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        known = _MARKS.get(self._mark) or ("utf-8" if text.is_utf8([data]) else encoding)
        self.guessed_encoding = None if known else text.guess_encoding(data)
        self._encoding = known or self.guessed_encoding or ""
        try:
            self._text = data[len(self._mark) :].decode(self._encoding)
        except UnicodeError:
            raise UsageError(
                f"is not {self._encoding}", "State it with --encoding.", path
            ) from None
        stated = re.match(r"sep=(.)\r?\n", self._text)
        heading = re.sub(r'"[^"]*"', "", self._text.lstrip().partition("\n")[0])
        self.delimiter = stated[1] if stated else max(",;\t", key=heading.count)
        self._line_starts = [0, *(each.end() for each in re.finditer(r"\r\n?|\n", self._text))]
        self._spans = self._split(stated.end() if stated else 0)
        self.rows = [[self._value(*span) for span in row] for row in self._spans]
        """The heading first. Empty lines are left out."""
        if not self.rows:
            raise UsageError("is empty", "Give a CSV file with a heading.", path)

    def _split(self, position: int) -> list[list[tuple[int, int]]]:
        # The csv module does not say where a cell lies, and would write the others differently.
        mark = re.escape(self.delimiter)
        cell = re.compile(rf'("(?:[^"]|"")*"|[^{mark}\r\n"][^{mark}\r\n]*|)({mark}|\r\n?|\n|\Z)')
        rows: list[list[tuple[int, int]]] = [[]]
        while position < len(self._text) or rows[-1]:
            found = cell.match(self._text, position)
            if found is None:
                line = self._text.count("\n", 0, position) + 1
                raise UsageError("has a quote that is not closed", "Mend it.", self.path, line)
            rows[-1].append(found.span(1))
            if found[2] != self.delimiter:
                rows.append([])
            position = found.end()
        return [row for row in rows if any(self._value(*span) for span in row)]

    def _value(self, start: int, end: int) -> str:
        raw = self._text[start:end]
        return (raw[1:-1].replace('""', '"') if raw.startswith('"') else raw).strip()

    def line(self, row: int) -> int:
        """Returns the number of the line on which a row starts."""
        return bisect.bisect_right(self._line_starts, self._spans[row][0][0])

    def require_even_rows(self) -> None:
        """Refuses a row that is wider than the heading, since its cells may have moved along."""
        width = len(self.rows[0])
        narrowest = min((len(cells) for cells in self.rows[1:]), default=width)
        for row, cells in enumerate(self.rows):
            # A delimiter at the end of every line is harmless.
            if any(cells[width:]) or len(cells) > max(width, narrowest):
                raise self._too_many_cells(row)

    def require_headings_for_all_cells(self) -> None:
        """Refuses a value that stands under no heading, and would therefore not be read."""
        for row, cells in enumerate(self.rows):
            if any(value and not self.cell(0, column) for column, value in enumerate(cells)):
                raise self._too_many_cells(row)

    def _too_many_cells(self, row: int) -> UsageError:
        fix = f"Put quotes around a cell that holds {self.delimiter!r}, or add a heading."
        return UsageError("has more cells than headings", fix, self.path, self.line(row))

    def require_single(self, *names: str) -> None:
        """Refuses any of these headings if two columns have it."""
        headings = [each.casefold() for each in self.rows[0]]
        for name in names:
            if headings.count(name) > 1:
                what = f"has two columns named '{name}'"
                raise UsageError(what, "Keep one.", self.path, self.line(0))

    def cell(self, row: int, column: int | None) -> str:
        return "" if column is None or column >= len(self.rows[row]) else self.rows[row][column]

    def column(self, *names: str) -> int | None:
        """Returns the column with the first of these headings that there is, in any letter case."""
        heading = [each.casefold() for each in self.rows[0]]
        return next((heading.index(name) for name in names if name in heading), None)

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        """Returns the file with these values, by row, in one column. They hold no quotes."""
        pieces: list[str] = []
        position = 0
        for row, value in sorted(values.items()):
            spans = self._spans[row]
            missing = max(0, column + 1 - len(spans))
            start, end = (spans[-1][1],) * 2 if missing else spans[column]
            is_quoted = self.delimiter in value or (self._text[start:end].startswith('"'))
            value = f'"{value}"' if is_quoted else value
            pieces += (self._text[position:start], self.delimiter * missing, value)
            position = end
        return self._mark + "".join([*pieces, self._text[position:]]).encode(self._encoding)
