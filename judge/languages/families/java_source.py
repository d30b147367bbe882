"""Reads the names of types from Java and Kotlin sources, with regexes in place of a parser."""

import re
from collections.abc import Iterable

_COMMENT_OR_LITERAL = (
    r'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\''
)
_BRACE_OR_DECLARATION = (
    r"[{}]|\b(?P<public>public\s+(?:[\w@-]+\s+){0,4}?)?"
    r"(?:class|interface|enum|record|object)\s+(?P<name>[\w$]+)"
)
_MAIN_OUTSIDE_COMMENT = rb"(?m)^[^/*\n]*\b(void|fun)\s+main\s*\("
_LONGEST_NAME = 200
"""A type's name becomes that of a file, whose length is limited."""


def _code(source: bytes) -> str:
    return re.sub(_COMMENT_OR_LITERAL, " ", source.decode(errors="replace"))


def top_level_types(source: bytes) -> dict[str, bool]:
    """Returns the names of the outermost types in order, each with whether it is public."""
    types = {}
    depth = 0
    for match in re.finditer(_BRACE_OR_DECLARATION, _code(source)):
        if match[0] == "{":
            depth += 1
        elif match[0] == "}":
            depth -= 1
        elif depth == 0:
            types[match["name"][:_LONGEST_NAME]] = bool(match["public"])
    return types


def has_main(source: bytes) -> bool:
    return re.search(_MAIN_OUTSIDE_COMMENT, source) is not None


def calls_into(source: bytes, others: Iterable[bytes]) -> bool:
    """Says whether the source names a type that one of the others declares."""
    words = set(re.findall(r"[\w$]+", _code(source)))
    return any(not words.isdisjoint(top_level_types(other)) for other in others)


def public_class(source: bytes, file_stem: str = "") -> str | None:
    """Returns the public class or, failing that, the one named like the user's file."""
    types = top_level_types(source)
    for name, is_public in types.items():
        if is_public:
            return name
    return file_stem if file_stem in types else None


def file_name(source: bytes, file_stem: str) -> str:
    """Returns a name under which `javac` accepts the source."""
    return f"{public_class(source, file_stem) or 'Main'}.java"
