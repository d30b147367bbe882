"""CSV for spreadsheets, in which users' text must stay text."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence

from judge.report.style import harmless

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_file(rows: Iterable[Sequence[object]]) -> bytes:
    """Returns CSV with a byte-order mark, without which Excel does not take it for UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def text_cell(text: str) -> str:
    """Puts an apostrophe before whatever a spreadsheet would run as a formula."""
    # A spreadsheet that splits at semicolons starts a new cell after each one.
    parts = harmless(text).split(";")
    return ";".join(f"'{part}" if _is_formula(part) else part for part in parts)


def _is_formula(text: str) -> bool:
    return unicodedata.normalize("NFKC", text).lstrip(' "').startswith(_FORMULA_STARTS)
