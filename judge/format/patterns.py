"""Makes words that fit a regular expression."""

import re
import string
import sys
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

# Python has no public way to a pattern's tree.
_parser: Any = import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
_PRINTABLE = string.ascii_lowercase + string.digits + string.ascii_uppercase + string.punctuation
_CATEGORIES = {
    "DIGIT": r"\d",
    "WORD": r"\w",
    "NOT_DIGIT": r"\D",
    "NOT_WORD": r"\W",
    "NOT_SPACE": r"\S",
}
UNBOUNDED = 10**6

Pick = Callable[[int, int, bool], int]
"""Chooses a number between two others; the flag says that it is a length."""


@cache
def _tree(pattern: str) -> Any:
    re.compile(pattern)
    return _parser.parse(pattern)


def lengths(pattern: str) -> tuple[int, int]:
    """Returns the least and the greatest length of a word that fits. Raises re.error."""
    least, most = _tree(pattern).getwidth()
    return least, min(most, UNBOUNDED)


def word_for(pattern: str, pick: Pick = lambda low, *_: low) -> str:
    """Returns a word that fits, unless the pattern looks around. By default it is the first."""
    return "".join(_pieces(_tree(pattern), pick))


def _pieces(tree: Any, pick: Pick) -> Iterator[str]:
    for code, argument in tree:
        name = str(code)
        if name == "BRANCH":
            yield from _pieces(argument[1][pick(0, len(argument[1]) - 1, False)], pick)
        elif name == "SUBPATTERN":
            yield from _pieces(argument[-1], pick)
        elif name.endswith("REPEAT"):
            for _ in range(pick(argument[0], min(argument[1], UNBOUNDED), True)):
                yield from _pieces(argument[2], pick)
        elif letters := _letters(
            name, tuple(argument) if name == "IN" else argument if "LITERAL" in name else 0
        ):
            yield letters[pick(0, len(letters) - 1, False)]


@cache
def _letters(name: str, argument: Any) -> str:
    if name == "LITERAL":
        return chr(argument)
    if name == "RANGE":
        return "".join(map(chr, range(argument[0], argument[1] + 1)))
    if name == "CATEGORY":
        kind = _CATEGORIES.get(str(argument).removeprefix("CATEGORY_"), "$^")
        return "".join(re.findall(kind, _PRINTABLE))
    if name == "IN":
        listed = "".join(_letters(str(code), each) for code, each in argument)
        negated = str(argument[0][0]) == "NEGATE"
        return "".join(each for each in _PRINTABLE if each not in listed) if negated else listed
    return _PRINTABLE.replace(chr(argument or 0), "") if name in ("ANY", "NOT_LITERAL") else ""
