"""Hints: the likely causes of a failure, which the judge names when it has evidence for them."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple


class HintKind(str, Enum):
    """What a hint is about. Each member equals its name in the JSON output."""

    LETTER_CASE = "letter-case"
    SPACING = "spacing"
    NO_BREAK_SPACES = "no-break-spaces"
    DECIMALS = "decimals"
    PROMPT = "prompt"
    ENCODING = "encoding"
    NAMED_FILES = "named-files"
    MODULE = "module"
    SPELLING = "spelling"
    FUNCTION = "function"
    UNSTABLE = "unstable"


class Hint(NamedTuple):
    """A likely cause of a failure."""

    kind: HintKind
    text: str
    """One line that names the cause and, where there is one, the remedy."""


def with_hints(message: str, hints: Iterable[Hint]) -> str:
    """Returns a message followed by a line for each hint."""
    lines = [message] if message else []
    lines.extend(hint.text for hint in hints)
    return "\n".join(lines)
