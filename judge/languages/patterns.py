"""Searches a program's stderr for a regex from its language's entry.

The built-in regexes are known to be quick, and run on `re`. A user's may backtrack for ever, which
`re` cannot interrupt, so it runs on the `regex` package, which has a timeout but is slow to import.
"""

import re

from judge.model.errors import UsageError
from judge.model.text import shorten

_TIMEOUT_S = 2
# An escape, or else what is plain text to `re` but a POSIX class or a fuzzy match to `regex`.
_ESCAPE_OR_EXTENSION = r"(?P<escape>\\N\{|\\.)|(?<=\[):(?=\^?\w+:\])|\{(?![0-9,]*\})"


class UserPattern(str):
    """A regex that comes from `judge.yaml`."""

    __slots__ = ()


def is_found(pattern: str, stderr: str) -> bool:
    """Says whether the regex occurs in the text. An empty one never does.

    Raises UsageError after a timeout, since the verdict depends on the result.
    """
    if not pattern:
        return False
    if not isinstance(pattern, UserPattern):
        return re.search(pattern, stderr, re.MULTILINE) is not None

    import regex

    escaped = re.sub(_ESCAPE_OR_EXTENSION, lambda part: part["escape"] or "\\" + part[0], pattern)
    try:
        match = regex.search(
            str(escaped), stderr, regex.MULTILINE, concurrent=True, timeout=_TIMEOUT_S
        )
    except (TimeoutError, MemoryError):
        raise UsageError(
            f"the regular expression '{shorten(pattern)}' in judge.yaml backtracks too much",
            "Write it so that a text can match in only one way: a+b, not (a+)+b.",
        ) from None
    return match is not None
