"""Puts the first difference between an answer and an output into words."""

from typing import NamedTuple

from judge.checking import locate
from judge.checking.canonical import ChunkSource
from judge.checking.locate import Position
from judge.model.results import Snippet
from judge.model.text import shorten

SHOWN = 40
"""How many characters of a token or a line a message quotes."""
_OPENING_LINES = 6


class Difference(NamedTuple):
    """Why an output is wrong, with the lines of both texts that show it."""

    message: str
    expected: Snippet
    output: Snippet


def without_place(message: str, answer: ChunkSource, output: ChunkSource) -> Difference:
    """Returns a difference that lies at no one place, and so shows how both texts start."""
    return Difference(
        message, locate.opening(answer(), _OPENING_LINES), locate.opening(output(), _OPENING_LINES)
    )


def in_token(answer: ChunkSource, output: ChunkSource, index: int, column: int = 0) -> Difference:
    """Returns the difference in the token with this index, which differs from `column` on."""
    # In a long token, show the place where it differs rather than its start.
    skipped = column - SHOWN // 2 if column >= SHOWN else 0
    expected = locate.place_at(answer(), locate.offset_of_token(answer(), index) + skipped)
    actual = locate.place_at(output(), locate.offset_of_token(output(), index) + skipped)
    ellipsis = "…" if skipped else ""
    expected_text = ellipsis + shorten(expected.token, SHOWN)
    actual_text = ellipsis + shorten(actual.token, SHOWN)
    if not actual.token:
        message = _ended_early(expected, expected_text, actual)
    elif not expected.token:
        message = _goes_on(actual, actual_text)
    else:
        message = f"line {actual.line}: expected {expected_text}, got {actual_text}"
    return Difference(message, expected.snippet(), actual.snippet())


def in_line(expected: Position, actual: Position, is_exact: bool) -> Difference:
    """Returns the difference between two lines. If `is_exact`, whitespace at their ends counts."""
    expected_text = _quoted_line(expected, is_exact)
    actual_text = _quoted_line(actual, is_exact)
    if _has_ended(actual, is_exact):
        message = _ended_early(expected, expected_text, actual)
    elif _has_ended(expected, is_exact):
        message = _goes_on(actual, actual_text)
    else:
        message = f"line {actual.line}: expected {expected_text}, got {actual_text}"
    return Difference(message, expected.snippet(), actual.snippet())


def _ended_early(expected: Position, expected_text: str, actual: Position) -> str:
    state = "ended early" if actual.before.strip() else "is empty, so it ended early"
    return f"line {expected.line}: the output {state}; expected {expected_text}"


def _goes_on(actual: Position, actual_text: str) -> str:
    return f"line {actual.line}: the answer ended, but the output goes on with {actual_text}"


def _quoted_line(position: Position, is_exact: bool) -> str:
    start = position.start_of_line
    if len(start) > SHOWN // 2:
        start = "…".encode() + start[-SHOWN // 2 :]
    rest = position.rest_of_line if is_exact else position.rest_of_line.rstrip()
    text = shorten(start + rest, SHOWN + 10)
    return '"' + text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t") + '"'


def _has_ended(position: Position, is_exact: bool) -> bool:
    """Says whether the position starts a line, and nothing that counts comes after it."""
    following = position.after if is_exact else position.token
    return not (position.start_of_line or position.goes_on_past_window or following)
