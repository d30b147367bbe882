"""Plans the largest inputs of a format. There are three kinds, which take turns:

- The known worst cases of `format/worst_cases/`, such as a sorted array or a star.
- Random inputs with every size at its maximum. The first has uniform values, and in the second
  every single number is at its maximum too.
- Lopsided inputs, in which one size is at its maximum and the others are small. These give
  thousands of tiny cases in one file, or thousands of queries on a tiny array, and so find rare
  wrong answers at the price of one test.

One input of the largest size can take seconds to make. So the worst cases are first made at a
medium size, which is quick, and enough for most overflows and collisions of hashes.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from judge.audit.bounds import bounds_of
from judge.audit.selection import in_turn
from judge.format.generate.generator import generate
from judge.format.generate.proposer import LARGEST_SIZE, Wish
from judge.format.syntax.tree import Edges, Format, Frame, ItemKind, Repeat, statements
from judge.format.validate.marks import MAX, SIZE_PREFIX, Mark
from judge.format.worst_cases.catalogue import generate_in_family, worst_cases
from judge.format.worst_cases.family import Uniform

_MEDIUM_SIZE = 2100
"""A Thue-Morse word needs a length of 2,048 for its two halves to collide."""
_RANDOM_INPUTS = 6
_LOPSIDED_INPUTS = 8
_SMALL_SIZES = (6, 3, 30, 10)
"""The other sizes of a lopsided input."""
_SEED_STRIDE = 7919

# From here on, a slow method may exceed a time limit: by trying every subset of a list, or by
# counting up to a number.
_LEAST_SLOW_SIZE = 20
_LEAST_SLOW_NUMBER = 100_000


class Recipe(NamedTuple):
    """A way to make one large input."""

    name: str
    """The name of the test that it would become."""
    description: str
    """The words that complete "it is slow on ..."."""
    make: Callable[..., Frame]
    """It takes a `deadline`, and raises what `generate` raises."""


def can_be_large(format: Format) -> bool:
    """Says whether the format allows inputs on which a solution's speed may matter."""
    for item in format.items():
        if item.kind is ItemKind.NUMBER:
            magnitude = max(abs(item.low.least), abs(item.high.most))
            if magnitude >= _LEAST_SLOW_NUMBER * 10**item.decimals:
                return True
    return _largest_size(format) >= _LEAST_SLOW_SIZE


def _largest_size(format: Format) -> float:
    """Returns the greatest length that any list or word may have."""
    sizes = []
    for statement in statements(format.body):
        if isinstance(statement, Repeat):
            sizes.append(statement.largest_size or statement.size)
        elif isinstance(statement, Edges):
            sizes.append(statement.size)
    for item in format.items():
        if item.size:
            sizes.append(item.largest_size or item.size)
        if item.kind is ItemKind.WORD:
            sizes.append(item.high)
    return max((size.most for size in sizes), default=0)


def recipes_for(format: Format, seed: int) -> list[Recipe]:
    """Returns the recipes for the largest size, with the most promising of each kind first."""
    worst = _worst(format, seed, LARGEST_SIZE, "worst")
    # The worst cases are the most numerous, so they get two turns.
    return in_turn([_random(format, seed), worst[::2], _lopsided(format, seed), worst[1::2]])


def medium_recipes_for(format: Format, seed: int) -> list[Recipe]:
    """Returns the worst cases at a medium size, unless the format allows little more than that."""
    if _largest_size(format) < 2 * _MEDIUM_SIZE:
        return []
    return _worst(format, seed, _MEDIUM_SIZE, "worst-medium")


def _worst(format: Format, seed: int, size: int, prefix: str) -> list[Recipe]:
    return [
        Recipe(
            f"{prefix}-{case.name}",
            case.description,
            partial(generate_in_family, format, case.family, seed, Wish(size)),
        )
        for case in worst_cases(format)
    ]


def _random(format: Format, seed: int) -> Iterator[Recipe]:
    description = "a random input of the largest size"
    numbers = [item for item in format.items() if item.kind is ItemKind.NUMBER]
    at_maximum = {
        item.key: MAX for item in numbers if not item.size and item.name not in format.sizing_names
    }
    uniform = partial(generate_in_family, format, Uniform, seed, Wish(LARGEST_SIZE, is_exact=True))
    yield Recipe("random-large-1", description, uniform)
    for number in range(2, _RANDOM_INPUTS + 1):
        wish = Wish(LARGEST_SIZE, pins=at_maximum if number == 2 else {})
        make = partial(generate, format, seed + _SEED_STRIDE * number, wish)
        yield Recipe(f"random-large-{number}", description, make)


def _lopsided(format: Format, seed: int) -> Iterator[Recipe]:
    marks = _marks_of_largest_sizes(format)
    if len(marks) < 2:
        return
    plans = [(size, mark) for size in _SMALL_SIZES for mark in marks]
    description = "an input with one size at its maximum and the others small"
    for number, (size, (key, label)) in enumerate(plans[:_LOPSIDED_INPUTS], start=1):
        wish = Wish(size, pins={key: label})
        make = partial(generate, format, seed + _SEED_STRIDE * number, wish)
        yield Recipe(f"random-lopsided-{number}", description, make)


def _marks_of_largest_sizes(format: Format) -> list[Mark]:
    """Returns the marks for the maximum of each count, and of each word's length."""
    keys = {
        item.key
        for item in format.items()
        if item.name in format.sizing_names or item.kind is ItemKind.WORD
    }
    marks = [bound.mark for bound in bounds_of(format)]
    return [
        (key, label)
        for key, label in marks
        if label == SIZE_PREFIX + MAX or (key in keys and label == MAX)
    ]
