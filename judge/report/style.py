"""Text on a terminal: made harmless, measured, coloured and laid out.

Text is *harmless* when it has no character that a terminal would act on or hide. A solution could
otherwise print escape sequences that rewrite the screen, and fake its own verdict.
"""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple, TextIO

_ANSI_CODES = {"bold": 1, "dim": 2, "inverse": 7, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_ANSI_RESET = "\x1b[0m"
_ANSI_SEQUENCE = r"\x1b\[[0-9;]*m"
"""A regex for the sequences that `Style.paint` adds."""
_OWN_SYMBOLS = "✓✗…│"
"""The characters beyond ASCII that the reports themselves use. Each is one column wide."""
_DEFAULT_COLUMNS = 80
_MIN_COLUMNS = 60
_TAB_WIDTH = 4


def harmless(text: str) -> str:
    """Returns one line in which every control, direction or invisible character is spelt out."""
    if text.isprintable():
        return text
    return "".join(map(_spelt_out, text))


def _spelt_out(character: str) -> str:
    """Returns a printable character as it is, and any other as its escape in Python."""
    if character.isprintable():
        return character
    return ascii(character).strip("'")


def harmless_lines(text: str) -> str:
    """Makes text harmless, but keeps its line breaks, and turns its tabs into spaces."""
    return "\n".join(harmless(line.expandtabs(_TAB_WIDTH)) for line in text.split("\n"))


def width_of(text: str) -> int:
    """Returns the number of columns that harmless text takes. A Chinese character takes two."""
    # The usual text is measured without wcwidth, which is slow to import.
    if text.isascii() or all(char.isascii() or char in _OWN_SYMBOLS for char in text):
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))


def visible_width(cell: str) -> int:
    """Returns the number of columns that harmless text takes once it has been coloured."""
    return width_of(re.sub(_ANSI_SEQUENCE, "", cell))


def fit(text: str, width: int, keep_end: bool = False) -> str:
    """Makes text harmless, and cuts it to `width` columns, with an ellipsis where it was cut."""
    text = harmless(text)
    if width_of(text) <= width:
        return text
    if keep_end:
        text = text[-width:]
        while text and width_of(text) >= width:
            text = text[1:]
        return f"…{text}"
    text = text[:width]
    while text and width_of(text) >= width:
        text = text[:-1]
    return f"{text}…"


class Style(NamedTuple):
    """What an output stream can show: whether it has colours, and how wide it is."""

    colour: bool
    columns: int

    @classmethod
    def of(cls, stream: TextIO) -> "Style":
        if not stream.isatty():
            return cls(colour=False, columns=_DEFAULT_COLUMNS)
        columns = os.get_terminal_size(stream.fileno()).columns or _DEFAULT_COLUMNS
        is_plain = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"
        return cls(colour=not is_plain, columns=max(columns, _MIN_COLUMNS))

    def paint(self, text: str, *looks: str) -> str:
        """Gives text some looks, such as "bold" and "red", if the stream has colours."""
        if not (self.colour and text and looks):
            return text
        codes = ";".join(str(_ANSI_CODES[look]) for look in looks)
        return f"\x1b[{codes}m{text}{_ANSI_RESET}"

    def wrap(self, text: str, indent: str = "") -> str:
        """Makes text harmless, indents it, and breaks the lines that are too wide."""
        width = self.columns - len(indent)
        lines = []
        for line in harmless_lines(text).split("\n"):
            lines += _broken_up(line, width)
        return "\n".join(indent + line for line in lines)


def _broken_up(line: str, width: int) -> list[str]:
    """Breaks a line into pieces that fit: at a space, unless that leaves half a piece empty."""
    pieces = []
    while width_of(line) > width:
        head = fit(line, width + 1)[:-1]  # as much as fits, without the ellipsis
        has_late_space = " " in head[width // 2 :]
        end = head.rfind(" ") if has_late_space else len(head)
        pieces.append(line[:end])
        line = line[end:].removeprefix(" ")
    pieces.append(line)
    return pieces


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[str] = ()) -> str:
    """Lays out harmless cells. `right` holds the headers of the columns to align to the right."""
    import tabulate

    tabulate.MIN_PADDING = 0  # or the table of solutions would not fit in 80 columns
    alignment = None
    if rows:  # tabulate cannot align a table without rows
        alignment = ["right" if header in right else "left" for header in headers]
    text = tabulate.tabulate(rows, headers, disable_numparse=True, colalign=alignment)
    return "\n".join(line.rstrip() for line in text.split("\n"))
