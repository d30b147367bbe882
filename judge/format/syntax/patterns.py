"""Makes words that fit a regular expression."""

import re
import string
import sys
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from itertools import islice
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
_DEEPEST = 30
_LARGEST_UNROLLED = UNBOUNDED + 1000
_USUAL_ROUNDS = 20_000

Pick = Callable[[int, int, bool], int]
"""Chooses a number between two others; the flag says that it is a length."""


@cache
def _tree(pattern: str) -> Any:
    try:
        tree = _parser.parse(pattern)
    except RecursionError:
        raise re.error("it is nested too deeply") from None
    if _unrolled_size(tree, depth=0) > _LARGEST_UNROLLED:
        raise re.error("its repeats are too large, or nested too deeply")
    re.compile(pattern)
    return tree


def _unrolled_size(tree: Any, depth: int) -> int:
    """Returns the number of nodes once repeats are written out, as the matcher compiles them."""
    if depth > _DEEPEST:
        raise re.error("it is nested too deeply")
    size = 0
    for code, argument in tree:
        own_size = max(1, sum(_unrolled_size(each, depth + 1) for each in _subtrees(argument)))
        if str(code).endswith("REPEAT"):
            least, most, _ = argument
            own_size *= least if least == most else least + 1
        size += own_size
    return size


def _subtrees(argument: Any) -> Iterator[Any]:
    if isinstance(argument, _parser.SubPattern):
        yield argument
    elif isinstance(argument, tuple | list):
        for each in argument:
            yield from _subtrees(each)


def lengths(pattern: str) -> tuple[int, int]:
    """Returns the least and the greatest length of a word that fits. Raises re.error."""
    least, most = _tree(pattern).getwidth()
    return least, min(most, UNBOUNDED)


def word_for(
    pattern: str, pick: Pick = lambda low, *_: low, most_rounds: int = _USUAL_ROUNDS
) -> str:
    """Returns a word that fits, unless the pattern looks around. By default it is the first.

    Nested repeats multiply, so after `most_rounds` optional rounds each repeat is at its shortest.
    """
    rounds_left = most_rounds

    def limited_pick(low: int, high: int, is_length: bool) -> int:
        nonlocal rounds_left
        if not is_length:
            return pick(low, high, False)
        rounds = min(pick(low, high, True), low + rounds_left)
        rounds_left -= rounds - low
        return rounds

    return "".join(islice(_pieces(_tree(pattern), limited_pick), 2 * _LARGEST_UNROLLED))


def _pieces(tree: Any, pick: Pick) -> Iterator[str]:
    """Yields a letter, or else an empty text, for every step, so that steps can be limited."""
    for code, argument in tree:
        name = str(code)
        if name == "BRANCH":
            yield from _pieces(argument[1][pick(0, len(argument[1]) - 1, False)], pick)
        elif name == "SUBPATTERN":
            yield from _pieces(argument[-1], pick)
        elif name.endswith("REPEAT"):
            for _ in range(pick(argument[0], min(argument[1], UNBOUNDED), True)):
                yield from _pieces(argument[2], pick)
            yield ""
        elif letters := _letters(
            name, tuple(argument) if name == "IN" else argument if "LITERAL" in name else 0
        ):
            yield letters[pick(0, len(letters) - 1, False)]
        else:
            yield ""
    if not tree:
        yield ""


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
