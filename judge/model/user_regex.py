"""Makes a user's regular expression mean to the `regex` package what it means to `re`."""

import re

# An escape, or else what is plain text to `re` but a POSIX class or a fuzzy match to `regex`.
_ESCAPE_OR_EXTENSION = r"(?P<escape>\\N\{|\\.)|(?<=\[):(?=\^?\w+:\])|\{(?![0-9,]*\})"


def without_extensions(pattern: str) -> str:
    """Returns the pattern with a backslash before whatever only `regex` would take for syntax."""
    return str(re.sub(_ESCAPE_OR_EXTENSION, lambda part: part["escape"] or "\\" + part[0], pattern))
