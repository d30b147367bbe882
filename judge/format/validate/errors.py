"""The error for an invalid input, and helpers for its message.

An exported validator has no `judge.model`, so the helpers there cannot be used here.
"""

_LONGEST_QUOTE = 60
_MOST_BYTES_PER_CHARACTER = 4


class InvalidInputError(Exception):
    """An input breaks its format. The message says where, what was found and what was expected."""

    progress = 0
    """How many values of the line were accepted before the fault."""


def quote(text: bytes) -> str:
    """Returns a piece of the input for a message, cut short if it is long."""
    start = text[: _MOST_BYTES_PER_CHARACTER * _LONGEST_QUOTE + 1].decode(errors="backslashreplace")
    return start if len(start) <= _LONGEST_QUOTE else f"{start[:_LONGEST_QUOTE]}…"


def counted(count: int, noun: str) -> str:
    """Returns a text such as "1 value" or "2,000 values"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
