"""Describes a program by features that do not depend on its names, comments, layout or order.

A program's *shape* is its tokens without the comments, with one placeholder for every name that
its author chose. `total = total + 1` has the shape `_ = _ + 1`. Each run of four tokens in the
shape is a feature, and since the features are a set, moving a function changes few of them.
"""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from judge.similarity.tokens import Kind, Token, tokens_of

RUN_LENGTH = 4

_INTERPOLATION = re.compile(r"\{[^{}]*\}|\$\w+")  # which holds names, as in f"{total}"
_WORD = re.compile(r"\w{3,}")


class Submitted(NamedTuple):
    """One student's program for one problem."""

    student: str
    language: str
    files: Mapping[str, str]
    """The text of each source, by its name."""
    mistakes: Sequence[Hashable] = ()
    """Its wrong outputs, if it has been judged."""


class Features(NamedTuple):
    """A program's features, each listed once."""

    runs: Sequence[Hashable]
    literals: Sequence[Hashable]
    """Its numbers and strings, which a copier seldom dares to change."""
    details: Sequence[Hashable]
    """Its names, the words of its comments, and its mistakes. These are easy to change, so they
    count for a pair if they are shared, and never against it."""


def features_of(program: Submitted) -> Features:
    runs: list[Hashable] = []
    literals: list[Hashable] = []
    details = list(program.mistakes)
    for source in program.files.values():
        tokens = tokens_of(source, program.language)
        runs += runs_in(without_comments(tokens))
        for token in tokens:
            if token.kind is Kind.COMMENT:
                details += _WORD.findall(token.text.lower())
            elif token.kind is Kind.NAME:
                details.append(token.text.lower())
            elif token.kind is not Kind.FIXED:
                literals.append(_shape_of(token))
    return Features(_distinct(runs), _distinct(literals), _distinct(details))


def without_comments(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.kind is not Kind.COMMENT]


def runs_in(tokens: Sequence[Token]) -> list[str]:
    """Returns the run that starts at each token, as far as there are enough tokens."""
    shape = list(map(_shape_of, tokens))
    starts = range(len(shape) - RUN_LENGTH + 1)
    return [" ".join(shape[start : start + RUN_LENGTH]) for start in starts]


def _shape_of(token: Token) -> str:
    if token.kind is Kind.NAME:
        return "_"
    if token.kind is Kind.STRING:
        return "'" + _INTERPOLATION.sub("{}", token.text.strip("\"'"))
    return token.text


def _distinct(features: Iterable[Hashable]) -> list[Hashable]:
    return list(dict.fromkeys(features))
