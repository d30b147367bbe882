"""The bounds of an input format that the tests should reach, and inputs that reach them.

For example, `n: 1..100` has the bounds "n is 1" and "n is 100". While the format's validator reads
an input, it collects a mark for each bound that the input reaches. A `Bound` holds such a mark, so
a bound is missed if its mark is in none of the tests' sets.
"""

import contextlib
import math
from collections.abc import Iterator
from typing import NamedTuple

from judge.audit.budget import Budget
from judge.authoring.validation import InputValidator
from judge.format.budget import OutOfBudgetError
from judge.format.generate.reaching import inputs_reaching
from judge.format.syntax.expression import Expression
from judge.format.syntax.patterns import UNBOUNDED
from judge.format.syntax.tree import (
    Edges,
    Format,
    Item,
    OneOf,
    Repeat,
    Require,
    items_in,
    statements,
)
from judge.model.problem import TestCase

_SMALL_ALPHABET = 12
"""Every letter of an alphabet this small must appear. Of a larger one, the first and the last."""


class Bound(NamedTuple):
    """An extreme of the format that some test should reach."""

    mark: tuple[int, str]
    """What the validator records when it is reached: the key of a format's part, and a tag."""
    label: str
    """A short name, such as `n-max`, for a test that reaches it."""
    message: str
    """The words that say that no test reaches it."""


def bounds_of(format: Format) -> Iterator[Bound]:
    """Yields every bound of a format."""
    for statement in statements(format.body):
        if isinstance(statement, Repeat):
            yield from _bounds_of_repeat(statement)
        elif isinstance(statement, OneOf):
            yield from _bounds_of_alternatives(statement)
    for item in format.items():
        if item.name:
            yield from _bounds_of_size(item)
            yield from _bounds_of_values(item)
            yield from _bounds_of_options(item)
    yield from _bounds_of_sums(format)


def _ends(key: int, tag: str, name: str, subject: str, low: str, high: str) -> list[Bound]:
    """Returns the bound for a minimum and, if that differs, the one for a maximum.

    `tag` tells several ranges of one part apart. `low` and `high` are the ends as they are shown.
    """

    def bound(end: str, shown: str) -> Bound:
        label = "-".join([name, *tag.split(), end])
        return Bound((key, tag + end), label, f"{subject} is never {shown}, its {end}imum")

    if low == high:
        return [bound("min", low)]
    return [bound("min", low), bound("max", high)]


def _bounds_of_repeat(repeat: Repeat) -> list[Bound]:
    if not repeat.largest_size:  # its count is a value of the input, which has its own bounds
        return []
    line = repeat.place.row + 1
    subject = f"the number of rounds on line {line} of the format"
    low, high = repeat.size.text, repeat.largest_size.text
    return _ends(repeat.key, "size ", f"line-{line}", subject, low, high)


def _bounds_of_alternatives(one_of: OneOf) -> Iterator[Bound]:
    for index, line in enumerate(one_of.lines):
        shown = ", ".join(item.name or item.text for item in line.items)
        label = f"line-{one_of.place.row + 1}-kind-{index + 1}"
        yield Bound((one_of.key, f"={index}"), label, f"no test has a line {shown}")


def _bounds_of_size(item: Item) -> list[Bound]:
    if not (item.size and item.largest_size):
        return []
    subject = f"the size of {item.name}"
    return _ends(item.key, "size ", item.name, subject, item.size.text, item.largest_size.text)


def _bounds_of_values(item: Item) -> Iterator[Bound]:
    """Yields the ends of a number's ranges, or those of a word's length."""

    def shown(end: Expression) -> str:
        return end.text or item.written(end.least)

    for index, (low, high) in enumerate(item.ranges):
        yield from _ends(item.key, f"{index} ", item.name, item.name, shown(low), shown(high))
    if item.ranges or item.kind not in ("number", "word") or item.low is item.high:
        return
    subject = f"the length of {item.name}" if item.kind == "word" else item.name
    minimum, *maximum = _ends(item.key, "", item.name, subject, shown(item.low), shown(item.high))
    yield minimum
    has_no_maximum = item.pattern and item.high.most >= UNBOUNDED
    if not has_no_maximum:
        yield from maximum


def _bounds_of_options(item: Item) -> Iterator[Bound]:
    """Yields a bound for each word of a choice, or for letters of an alphabet."""
    options = list(item.options)
    if item.kind != "choice" and len(options) > _SMALL_ALPHABET:
        options = [options[0], options[-1]]
    for option in options:
        in_file_name = option if option.isalnum() else f"x{option.encode().hex()}"
        message = f"no test has '{option}' in {item.name}"
        yield Bound((item.key, f"={option}"), f"{item.name}-has-{in_file_name}", message)


def _bounds_of_sums(format: Format) -> Iterator[Bound]:
    for index, total in enumerate(format.totals):
        largest_sum = _most_repetitions(format, total.key) * total.term.most
        if largest_sum < total.limit.least:  # the limit never binds
            continue
        message = f"sum {total.term.text} never comes within a tenth of {total.limit.text}"
        yield Bound((total.key, f"sum {index} max"), f"sum-{index + 1}-max", message)


def _most_repetitions(format: Format, key: int) -> float:
    """Returns how often the item with this key can occur, given the loops around it."""
    counts = []
    for loop in statements(format.body):
        if not isinstance(loop, Repeat | Edges):
            continue
        if any(item.key == key for item in items_in([loop])):
            largest_size = loop.largest_size if isinstance(loop, Repeat) else None
            counts.append((largest_size or loop.size).most)
    return math.prod(counts)


def is_ruled_out(format: Format, bound: Bound, seed: int, budget: Budget) -> bool:
    """Says whether the format's own conditions seem to keep every input from reaching a bound.

    Raises OutOfBudgetError.
    """
    budget.require_time()
    parts = (*statements(format.body), *format.items())
    if not any(isinstance(part, Require) or getattr(part, "where", None) for part in parts):
        return False
    return not any(inputs_reaching(format, bound.mark, seed, budget.deadline))


def input_reaching(
    validator: InputValidator, bound: Bound, seed: int, budget: Budget
) -> bytes | None:
    """Returns a valid input that reaches the bound, if one turns up."""
    if validator.format is None:
        return None
    with contextlib.suppress(OutOfBudgetError):
        for data in inputs_reaching(validator.format, bound.mark, seed, budget.deadline):
            if not validator.program_error(TestCase("", data)):
                return data
            budget.require_time()
    return None
