"""Splits a source into tokens, with one regex for each way of writing comments and strings."""

import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from judge.similarity.vocabulary import keywords_of

_BLOCK = r"/\*.*?(?:\*/|\Z)"
_SLASHES = r"//[^\n]*"
_HASH = r"\#[^\n]*"
_STARRED = r"\(\*.*?(?:\*\)|\Z)"
_DOCSTRING = r"""(?m:^)[ \t]*[rR]?(?:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z))"""
_COMMENTS = {
    "python": (_HASH, _DOCSTRING),
    "pypy": (_HASH, _DOCSTRING),
    "ruby": (_HASH, r"(?m:^)=begin.*?(?:\n=end|\Z)"),
    "php": (_HASH, _SLASHES, _BLOCK),
    "haskell": (r"--[^\n]*", r"\{-.*?(?:-\}|\Z)"),
    "ocaml": (_STARRED,),
    "pascal": (_SLASHES, _STARRED, r"\{.*?(?:\}|\Z)"),
    "d": (_SLASHES, _BLOCK, r"/\+.*?(?:\+/|\Z)"),
}
_USUAL_COMMENTS = (_SLASHES, _BLOCK)

_DOUBLE_QUOTED = r'""".*?(?:"""|\Z)|"(?:[^"\\\n]|\\.)*"?'
_SINGLE_QUOTED = r"'''.*?(?:'''|\Z)|'(?:[^'\\\n]|\\.)*'?"
_CHARACTER = r"'(?:[^'\\\n]|\\[^'\n]{1,8}|\\')'"  # elsewhere a quote may be part of a name or type
_WITH_SINGLE_QUOTED_STRINGS = ("python", "pypy", "ruby", "php", "javascript", "pascal")


class Kind(Enum):
    """What a token is."""

    FIXED = auto()
    """A keyword, a name from the standard library, or an operator."""
    NAME = auto()
    """A name that the author may have chosen."""
    NUMBER = auto()
    STRING = auto()
    COMMENT = auto()


class Token(NamedTuple):
    """A piece of a source, with the line on which it starts."""

    kind: Kind
    text: str
    line: int


@cache
def _pattern(language: str) -> re.Pattern[str]:
    comment = "|".join(_COMMENTS.get(language, _USUAL_COMMENTS))
    single = _SINGLE_QUOTED if language in _WITH_SINGLE_QUOTED_STRINGS else _CHARACTER
    return re.compile(
        rf"(?P<COMMENT>{comment})|(?P<STRING>{_DOUBLE_QUOTED}|{single})"
        r"|(?P<NUMBER>\d[\w.]*)|(?P<NAME>\$?\w+)|(?P<FIXED>[-+*/<>=!&|%^]=|\+\+|--|&&|\|\||\S)",
        re.DOTALL,
    )


def tokens_of(source: str, language: str) -> list[Token]:
    """Returns the tokens of a source, whose language has this id. Any text will do."""
    keywords = keywords_of(language)
    tokens = []
    line = 1
    counted_to = 0
    for match in _pattern(language).finditer(source):
        line += source.count("\n", counted_to, match.start())
        counted_to = match.start()
        kind, text = Kind[match.lastgroup or ""], match[0]
        if kind is Kind.NAME and language == "pascal":
            text = text.lower()
        if kind is Kind.NAME and text in keywords:
            kind = Kind.FIXED
        tokens.append(Token(kind, text, line))
    return tokens
