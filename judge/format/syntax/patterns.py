"""Measures a regular expression, and makes words that match it.

Both work on the tree that Python's own regex parser gives: a list of (opcode, argument) pairs. To
make a word, the tree is walked once, and a `Picker` makes each decision. For `(do|re)+[0-9]`, it
picks the number of rounds, a branch for each round, and then a digit.
"""

import re
import string
import sys
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, NamedTuple

# Python has no public way to a pattern's tree.
_parser: Any = import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
_PRINTABLE = string.ascii_lowercase + string.digits + string.ascii_uppercase + string.punctuation
_CATEGORIES = {
    "CATEGORY_DIGIT": r"\d",
    "CATEGORY_WORD": r"\w",
    "CATEGORY_NOT_DIGIT": r"\D",
    "CATEGORY_NOT_WORD": r"\W",
    "CATEGORY_NOT_SPACE": r"\S",
}
UNBOUNDED = 10**6
"""The length, or the number of rounds, that stands for "no limit"."""
_DEEPEST_NESTING = 30
_LARGEST_UNROLLED = UNBOUNDED + 1000
_USUAL_ROUNDS = 20_000


class Picker(NamedTuple):
    """Makes the decisions for a word. Each function returns a number from `low` to `high`."""

    rounds: Callable[[int, int], int]
    """Picks how often a repeat is taken."""
    option: Callable[[int, int], int]
    """Picks the index of a branch, or of a letter in a class."""


_FIRST = Picker(rounds=min, option=min)


def lengths(pattern: str) -> tuple[int, int]:
    """Returns the least and the greatest length of a word that matches. Raises re.error."""
    least, most = _parse(pattern).getwidth()
    return least, min(most, UNBOUNDED)


def word_for(pattern: str, picker: Picker = _FIRST, most_rounds: int = _USUAL_ROUNDS) -> str:
    """Returns a word that matches, unless the pattern looks around. By default it is the first.

    Nested repeats multiply, so after `most_rounds` optional rounds each repeat is at its shortest.
    """
    rounds_left = most_rounds

    def pick_limited_rounds(low: int, high: int) -> int:
        nonlocal rounds_left
        rounds = min(picker.rounds(low, high), low + rounds_left)
        rounds_left -= rounds - low
        return rounds

    steps = _walk(_parse(pattern), Picker(pick_limited_rounds, picker.option))
    return "".join(islice(steps, 2 * _LARGEST_UNROLLED))


@cache
def _parse(pattern: str) -> Any:
    """Returns a pattern's tree. Raises re.error if it is malformed, or too large to compile."""
    try:
        tree = _parser.parse(pattern)
    except RecursionError:
        raise re.error("it is nested too deeply") from None
    if _unrolled_size(tree, depth=0) > _LARGEST_UNROLLED:
        raise re.error("its repeats are too large, or nested too deeply")
    re.compile(pattern)  # some mistakes show only now
    return tree


def _unrolled_size(tree: Any, depth: int) -> int:
    """Returns the number of nodes once repeats are written out, as the matcher compiles them."""
    if depth > _DEEPEST_NESTING:
        raise re.error("it is nested too deeply")
    size = 0
    for opcode, argument in tree:
        node_size = max(1, sum(_unrolled_size(child, depth + 1) for child in _subtrees(argument)))
        if str(opcode).endswith("REPEAT"):
            least, most, _ = argument
            node_size *= least if least == most else least + 1
        size += node_size
    return size


def _subtrees(argument: Any) -> Iterator[Any]:
    if isinstance(argument, _parser.SubPattern):
        yield argument
    elif isinstance(argument, tuple | list):
        for element in argument:
            yield from _subtrees(element)


def _walk(tree: Any, picker: Picker) -> Iterator[str]:
    """Yields a letter, or else an empty text, for every step, so that steps can be limited."""
    if not tree:
        yield ""
    for opcode, argument in tree:
        name = str(opcode)
        if name == "BRANCH":
            _, branches = argument
            yield from _walk(branches[picker.option(0, len(branches) - 1)], picker)
        elif name == "SUBPATTERN":
            *_, group = argument
            yield from _walk(group, picker)
        elif name.endswith("REPEAT"):
            least, most, body = argument
            for _ in range(picker.rounds(least, min(most, UNBOUNDED))):
                yield from _walk(body, picker)
            yield ""
        else:
            letters = _letters_of_node(name, argument)
            yield letters[picker.option(0, len(letters) - 1)] if letters else ""


def _letters_of_node(opcode: str, argument: Any) -> str:
    """Returns the letters that a node can match. An anchor or a lookaround has none."""
    if opcode == "LITERAL":
        return chr(argument)
    if opcode == "NOT_LITERAL":
        return _PRINTABLE.replace(chr(argument), "")
    if opcode == "ANY":
        return _PRINTABLE
    if opcode == "IN":
        return _letters_of_class(tuple(argument))
    return ""


@cache
def _letters_of_class(members: tuple[Any, ...]) -> str:
    listed = ""
    is_negated = False
    for opcode, argument in members:
        name = str(opcode)
        if name == "NEGATE":
            is_negated = True
        elif name == "LITERAL":
            listed += chr(argument)
        elif name == "RANGE":
            first, last = argument
            listed += "".join(map(chr, range(first, last + 1)))
        elif name == "CATEGORY" and str(argument) in _CATEGORIES:
            listed += "".join(re.findall(_CATEGORIES[str(argument)], _PRINTABLE))
    if is_negated:
        return "".join(letter for letter in _PRINTABLE if letter not in listed)
    return listed
