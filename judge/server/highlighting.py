"""Shows a source file with line numbers and colours."""

import time
from collections.abc import Iterator

from markupsafe import Markup, escape
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, Number, String

from judge.report.style import harmless_lines

_CLASSES = {Comment: "comment", Keyword: "keyword", String: "literal", Number: "literal"}

# Some of Pygments' regular expressions are slow on text that is made to be so.
_LONGEST_SOURCE = 30_000
_LONGEST_LINE = 300
_MOST_S = 0.1


def highlighted_lines(name: str, content: bytes) -> list[Markup]:
    """Returns each line as HTML. A large or odd file is left without colours."""
    text = harmless_lines(content.decode("utf-8-sig", "replace").replace("\r\n", "\n"))
    lines = [""]
    for style, piece in _styled_pieces(name, text.removesuffix("\n")):
        for index, part in enumerate(piece.split("\n")):
            if index:
                lines.append("")
            lines[-1] += (
                f'<span class="{style}">{escape(part)}</span>' if style else str(escape(part))
            )
    return [Markup(line) for line in lines]


def _styled_pieces(name: str, text: str) -> Iterator[tuple[str, str]]:
    """Yields all of the text in pieces, each with its class in the style sheet, or with ""."""
    lexer_class = find_lexer_class_for_filename(name)
    is_plain = len(text) > _LONGEST_SOURCE or max(map(len, text.split("\n"))) > _LONGEST_LINE
    position = 0
    if lexer_class and not is_plain:
        deadline = time.monotonic() + _MOST_S
        for _, token, piece in lexer_class().get_tokens_unprocessed(f"{text}\n"):
            if time.monotonic() > deadline or not text.startswith(piece, position):
                break
            yield next((style for kind, style in _CLASSES.items() if token in kind), ""), piece
            position += len(piece)
    yield "", text[position:]
