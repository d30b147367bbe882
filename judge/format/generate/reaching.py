"""Searches for inputs that reach a given mark of a format: a bound, an option or a kind of line.

The first attempts pin only the mark's own item. A condition may tie that item to others, though.
With `a[n]: 1..100` and `require sum(a) == k` for `k: 1..100`, a value of 100 needs n = 1 and
k = 100 as well. So if those attempts fail, further ones also pin other numbers to their bounds.
"""

import math
import random
from collections.abc import Iterator

from judge.format.generate.generator import generate
from judge.format.generate.proposer import LARGEST_SIZE, Wish
from judge.format.syntax.matching import SlowPatternError
from judge.format.syntax.tree import Format, ItemKind, OneOf, Require, statements
from judge.format.validate.marks import MAX, MIN, OPTION_PREFIX, SUM_PREFIX, Mark, Reached
from judge.format.validate.validator import InvalidInputError, validate
from judge.model.errors import UsageError

_SIZES = (8, 3, 1, 0, 30, 1000) * 4
_SIZES_FOR_A_SUM = (LARGEST_SIZE, LARGEST_SIZE)
_CORNER_ATTEMPTS = 80
_CORNER_SIZE = 3
_LARGE_COUNT = 1000


def inputs_reaching(
    format: Format, mark: Mark, seed: int, deadline: float = math.inf
) -> Iterator[bytes]:
    """Yields valid inputs that reach the mark. Finding none does not prove that there is none.

    Raises OutOfBudgetError after the deadline.
    """
    key, label = mark
    is_sum = label.startswith(SUM_PREFIX)
    wishes = [Wish(size, pins={key: label}) for size in (_SIZES_FOR_A_SUM if is_sum else _SIZES)]
    has_found_one = False
    for data in _attempts(format, mark, wishes, seed, deadline):
        has_found_one = True
        yield data
    if not has_found_one and not is_sum and _has_conditions(format) and _has_small_inputs(format):
        yield from _attempts(format, mark, _corner_wishes(format, mark, seed), seed, deadline)


def unreachable_lines(format: Format) -> Iterator[int]:
    """Yields the number of each line under a `one of` that seems to be in no valid input."""
    if not _has_small_inputs(format):
        return
    for statement in statements(format.body):
        if not isinstance(statement, OneOf):
            continue
        for index, line in enumerate(statement.lines):
            mark = (statement.key, f"{OPTION_PREFIX}{index}")
            if line.items and not any(inputs_reaching(format, mark, seed=0)):
                yield line.items[0].place.row + 1


def _attempts(
    format: Format, mark: Mark, wishes: list[Wish], seed: int, deadline: float
) -> Iterator[bytes]:
    """Generates an input for each wish, and yields those that reach the mark."""
    for attempt, wish in enumerate(wishes):
        reached: Reached = set()
        try:
            data = format.render(generate(format, seed + attempt, wish, deadline=lambda: deadline))
            validate(format, data, reached)
        except InvalidInputError:
            continue
        except SlowPatternError:  # this says nothing about whether the mark can be reached
            raise
        except UsageError:  # the generator has made hundreds of attempts of its own
            return
        if mark in reached:
            yield data


def _corner_wishes(format: Format, mark: Mark, seed: int) -> list[Wish]:
    """Returns wishes that pin the mark, and a random choice of other numbers to their bounds."""
    key, label = mark
    chance = random.Random(seed)
    numbers = [item for item in format.items() if item.kind is ItemKind.NUMBER]
    wishes = []
    for _ in range(_CORNER_ATTEMPTS):
        pins = {}
        for item in numbers:
            if item.name not in format.sizing_names:
                pins[item.key] = chance.choice([MIN, MAX])
            elif chance.random() < 0.5:  # at its maximum, a count would make the attempt slow
                pins[item.key] = MIN
        wishes.append(Wish(_CORNER_SIZE, pins=pins | {key: label}))
    return wishes


def _has_conditions(format: Format) -> bool:
    has_require = any(isinstance(statement, Require) for statement in statements(format.body))
    return has_require or any(item.where for item in format.items())


def _has_small_inputs(format: Format) -> bool:
    """Says whether inputs can be small enough to make many of them quickly."""
    counts = [item for item in format.items() if item.name in format.sizing_names]
    return all(item.low.least <= _LARGE_COUNT for item in counts)
