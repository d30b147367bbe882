"""Small, deterministic changes that bring values within an item's bounds and rules.

`low` and `high` are always the current bounds of a number, or of a word's length.
"""

import re
from collections.abc import Iterator
from itertools import chain, product
from typing import Any

from judge.format.syntax import patterns
from judge.format.syntax.tree import TEXT_KINDS, Item, ItemKind

_STRAY_SPACE = r"^ | $|(?<= ) "  # at either end, or after another space


def simplest(item: Item, low: int, high: int) -> Any:
    """Returns the number nearest to zero, a shortest word of one letter, or the first choice."""
    if item.pattern:
        return patterns.word_for(item.pattern)
    if item.kind in TEXT_KINDS:
        return _first_option(item) * low
    return min(max(0, low), high)


def clamped(item: Item, value: Any, low: int, high: int) -> Any:
    """Returns a number moved into its bounds, or a word cut or padded to an allowed length."""
    if item.kind not in TEXT_KINDS:
        return min(max(value, low), high)
    if item.pattern or item.kind is ItemKind.CHOICE:
        return value
    if item.balanced:
        length = max(len(value), low)
        even_length = min(length + length % 2, high - high % 2)
        return _balanced(value, even_length)
    filler = _first_option(item)
    word = value[:high].ljust(low, filler)
    if " " in word:  # few statements allow stray spaces
        return re.sub(_STRAY_SPACE, lambda _: filler, word)
    return word


def ranks_of(values: list[int], length: int) -> list[int]:
    """Returns the permutation of 1 to `length` that is ordered as the values are.

    For example, [7, 2, 7] and a length of 4 give [2, 1, 3, 4].
    """
    permutation = list(range(1, length + 1))
    for rank, index in enumerate(sorted(range(len(values)), key=values.__getitem__), 1):
        permutation[index] = rank
    return permutation


def make_distinct(item: Item, values: list[Any], low: int, high: int) -> bool:
    """Replaces each duplicate with the simplest unused value. Says whether there were enough."""
    taken = set(values)
    unused = (value for value in all_values(item, low, high) if value not in taken)
    seen = set()
    for index, value in enumerate(values):
        if value in seen:
            values[index] = next(unused, None)
            if values[index] is None:
                return False
        seen.add(value)
    return True


def all_values(item: Item, low: int, high: int) -> Iterator[Any]:
    """Yields every value within the bounds, starting with the simplest."""
    if item.kind is ItemKind.WORD:
        for length in range(low, high + 1):
            yield from map("".join, product(item.options, repeat=length))
    elif item.kind is ItemKind.CHOICE:
        yield from item.options
    else:
        start = simplest(item, low, high)
        yield from chain(range(start, high + 1), range(start - 1, low - 1, -1))


def _first_option(item: Item) -> str:
    """Returns the first letter that is not a space, or the first word of a choice."""
    return item.options[1] if item.options[0] == " " else item.options[0]


def _balanced(word: str, length: int) -> str:
    """Returns balanced brackets of an even length, which follow `word` wherever they can."""
    letters: list[str] = []
    depth = 0
    for letter in word.ljust(length, ")")[:length]:
        has_room_to_open = depth < length - len(letters)
        if has_room_to_open and (letter == "(" or depth == 0):
            letters.append("(")
            depth += 1
        else:
            letters.append(")")
            depth -= 1
    return "".join(letters)
