"""Text on a terminal: made harmless, measured, coloured and laid out."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple, TextIO

_CODES = {"bold": 1, "dim": 2, "inverse": 7, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_ESCAPES = {"\t": "\\t", "\r": "\\r", "\n": "\\n"}


def harmless(text: str) -> str:
    """Returns one line in which every control, direction or invisible character is spelt out."""
    if text.isprintable():
        return text
    return "".join(
        each if each.isprintable() else _ESCAPES.get(each) or ascii(each)[1:-1] for each in text
    )


def harmless_lines(text: str) -> str:
    return "\n".join(harmless(line.expandtabs(4)) for line in text.split("\n"))


def _is_narrow(text: str) -> bool:
    return text.isascii() or all(each.isascii() or each in "✓✗…│" for each in text)


def width_of(text: str) -> int:
    """Returns the columns that harmless text takes."""
    if _is_narrow(text):
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))


def fit(text: str, width: int, keep_end: bool = False) -> str:
    """Harmless, and cut to `width` columns."""
    text = harmless(text)
    if width_of(text) <= width:
        return text
    text = text[-width:] if keep_end else text[:width]
    while text and width_of(text) > width - 1:
        text = text[1:] if keep_end else text[:-1]
    return f"…{text}" if keep_end else f"{text}…"


class Style(NamedTuple):
    colour: bool
    columns: int

    @classmethod
    def of(cls, stream: TextIO) -> "Style":
        on_terminal = stream.isatty()
        columns = os.get_terminal_size(stream.fileno()).columns if on_terminal else 0
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        return cls(on_terminal and not plain, max(columns or 80, 60))

    def paint(self, text: str, *looks: str) -> str:
        if not (self.colour and text and looks):
            return text
        return f"\x1b[{';'.join(str(_CODES[look]) for look in looks)}m{text}\x1b[0m"

    def wrap(self, text: str, indent: str = "") -> str:
        """Harmless lines that fit the terminal."""
        lines = []
        room = self.columns - len(indent)
        for line in harmless_lines(text).split("\n"):
            while width_of(line) > room:
                head = fit(line, room + 1)[:-1]
                cut = head.rfind(" ") if " " in head[room // 2 :] else len(head)
                lines.append(line[:cut])
                line = line[cut:].removeprefix(" ")
            lines.append(line)
        return "\n".join(indent + line for line in lines)


def visible_width(cell: str) -> int:
    return width_of(re.sub("\x1b\\[[0-9;]*m", "", cell))


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[str] = ()) -> str:
    """Lays out harmless cells. `right` names the columns of numbers."""
    import tabulate

    tabulate.MIN_PADDING = 0  # or eight columns would not fit in 80
    alignment = ["right" if name in right else "left" for name in headers] if rows else None
    text = tabulate.tabulate(rows, headers, disable_numparse=True, colalign=alignment)
    return "\n".join(line.rstrip() for line in text.split("\n"))
