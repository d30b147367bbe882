"""Searches a program's stderr for a regex from its language's entry.

The built-in regexes are known to be quick, and run on `re`. A user's may backtrack for ever, which
`re` cannot interrupt, so it runs on the `regex` package, which has a timeout but is slow to import.
"""

import re

from judge.model.errors import UsageError
from judge.model.text import shorten
from judge.model.user_regex import without_extensions

_TIMEOUT_S = 2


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

    escaped = without_extensions(pattern)
    try:
        match = regex.search(escaped, stderr, regex.MULTILINE, concurrent=True, timeout=_TIMEOUT_S)
    except (TimeoutError, MemoryError):
        raise UsageError(
            f"the regular expression '{shorten(pattern)}' in judge.yaml backtracks too much",
            "Write it so that a text can match in only one way: a+b, not (a+)+b.",
        ) from None
    return match is not None
