"""A CSV file as people save it, in which cells can be changed while all else stays as it is.

The csv module does not say where a cell lies, and would write the other cells back differently.
So this module finds each cell's span in the text, and replaces only the spans that change.
"""

import bisect
import codecs
import re
from collections.abc import Collection, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import UsageError
from judge.workspace import text

_ENCODINGS_BY_BOM = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx or .ods, and .xls
_DELIMITER_LINE = re.compile(r"sep=(.)\r?\n")
"""The first line by which Excel can be told a file's delimiter."""
_MOST_TITLE_LINES = 10
_MOST_CELLS_OF_A_TITLE = 2
_QUOTED = re.compile(r'"[^"]*"')
_LINE_END = re.compile(r"\r\n?|\n")


class _Span(NamedTuple):
    """Where a cell lies in the text, including any quotes."""

    start: int
    end: int


class Sheet:
    """A CSV file. Rows and columns count from 0, and row 0 has the headings."""

    def __init__(self, path: Path, encoding: str | None, known: Collection[str] = ()) -> None:
        """Reads the file. `encoding` is that of a file which is not Unicode, if it is known.

        A title is passed over if it stands above a line with one of the `known` headings.
        """
        self.path = path
        data = text.read_file(path)
        if data.startswith(_WORKBOOK_MAGIC):
            raise UsageError("is a workbook, and not CSV", "Save it as CSV.", path)
        self._bom = _bom_of(data)
        known_encoding = _unicode_encoding(data) or encoding
        self._encoding = known_encoding or text.guess_encoding(data)
        self.guessed_encoding = None if known_encoding else self._encoding
        self._text = self._decode(data.removeprefix(self._bom))
        self._line_starts = [0, *(match.end() for match in _LINE_END.finditer(self._text))]
        self.delimiter, table_start = _find_table(self._text, known)
        self._spans = self._split(table_start)
        self.rows = [list(map(self._value, spans)) for spans in self._spans]
        """The cells' values. Empty lines are left out."""
        if not self.rows:
            raise UsageError("is empty", "Give a CSV file with a heading.", path)

    @property
    def headings(self) -> list[str]:
        return self.rows[0]

    def cell(self, row: int, column: int | None) -> str:
        """Returns a cell's value. A column that is None, or that the row lacks, is empty."""
        if column is None or column >= len(self.rows[row]):
            return ""
        return self.rows[row][column]

    def column(self, *names: str) -> int | None:
        """Returns the column with the first of these headings that there is, in any letter case."""
        headings = [heading.casefold() for heading in self.headings]
        for name in names:
            if name in headings:
                return headings.index(name)
        return None

    def line(self, row: int) -> int:
        """Returns the number of the line on which a row starts."""
        first_cell = self._spans[row][0]
        return bisect.bisect_right(self._line_starts, first_cell.start)

    def require_even_rows(self) -> None:
        """Refuses a row that is wider than the heading, since its cells may have moved along."""
        width = len(self.headings)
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

    def require_single(self, *names: str) -> None:
        """Refuses any of these headings if two columns have it."""
        headings = [heading.casefold() for heading in self.headings]
        for name in names:
            if headings.count(name) > 1:
                trouble = f"has two columns named '{name}'"
                raise UsageError(trouble, "Keep one.", self.path, self.line(0))

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        """Returns the file with these values, by row, in one column. They must hold no quotes."""
        pieces: list[str] = []
        position = 0
        for row, value in sorted(values.items()):
            spans = self._spans[row]
            if column < len(spans):
                start, end = spans[column]
                padding = ""
            else:  # the row is too short, so the cell is added at its end
                start = end = spans[-1].end
                padding = self.delimiter * (column + 1 - len(spans))
            needs_quotes = self.delimiter in value or self._text.startswith('"', start, end)
            pieces += (self._text[position:start], padding, f'"{value}"' if needs_quotes else value)
            position = end
        pieces.append(self._text[position:])
        return self._bom + "".join(pieces).encode(self._encoding)

    def _decode(self, data: bytes) -> str:
        try:
            return data.decode(self._encoding)
        except UnicodeError:
            fix = "State it with --encoding."
            raise UsageError(f"is not {self._encoding}", fix, self.path) from None

    def _split(self, position: int) -> list[list[_Span]]:
        """Returns the spans of each row's cells, from this position to the end of the text."""
        delimiter = re.escape(self.delimiter)
        quoted = r'"(?:[^"]|"")*"'
        unquoted = rf'[^{delimiter}\r\n"][^{delimiter}\r\n]*'
        cell = re.compile(rf"(?P<cell>{quoted}|{unquoted}|)(?P<end>{delimiter}|\r\n?|\n|\Z)")
        rows = []
        row: list[_Span] = []
        while position < len(self._text) or row:
            match = cell.match(self._text, position)
            if match is None:
                line = self._text.count("\n", 0, position) + 1
                raise UsageError("has a quote that is not closed", "Mend it.", self.path, line)
            row.append(_Span(*match.span("cell")))
            if match["end"] != self.delimiter:
                rows.append(row)
                row = []
            position = match.end()
        return [spans for spans in rows if any(map(self._value, spans))]

    def _value(self, span: _Span) -> str:
        value = self._text[span.start : span.end]
        if value.startswith('"'):
            value = value[1:-1].replace('""', '"')
        return value.strip()

    def _too_many_cells(self, row: int) -> UsageError:
        fix = f"Put quotes around a cell that holds {self.delimiter!r}, or add a heading."
        return UsageError("has more cells than headings", fix, self.path, self.line(row))


def _bom_of(data: bytes) -> bytes:
    """Returns the byte-order mark that the data starts with, or no bytes."""
    for bom in _ENCODINGS_BY_BOM:
        if data.startswith(bom):
            return bom
    return b""


def _unicode_encoding(data: bytes) -> str | None:
    bom = _bom_of(data)
    if bom:
        return _ENCODINGS_BY_BOM[bom]
    return "utf-8" if text.is_utf8([data]) else None


def _find_table(content: str, known: Collection[str]) -> tuple[str, int]:
    """Returns the delimiter, and where the line of headings starts."""
    stated = _DELIMITER_LINE.match(content)
    start = stated.end() if stated else 0

    def delimiter_of(line: str) -> str:
        return stated[1] if stated else max(",;\t", key=_QUOTED.sub("", line).count)

    for line in islice(re.compile(r"[^\r\n]+").finditer(content, start), _MOST_TITLE_LINES):
        delimiter = delimiter_of(line[0])
        cells = [cell.strip('" ').casefold() for cell in line[0].split(delimiter)]
        if any(cell in known for cell in cells):
            return delimiter, line.start()
        if sum(map(bool, _QUOTED.sub("_", line[0]).split(delimiter))) > _MOST_CELLS_OF_A_TITLE:
            break
    first_line, _, _ = content[start:].lstrip().partition("\n")
    return delimiter_of(first_line), start
