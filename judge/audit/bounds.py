"""The bounds of an input format that tests should reach, and inputs that reach them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from judge.authoring.validation import InputValidator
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


class Bound(NamedTuple):
    mark: tuple[int, str]
    label: str
    message: str

    def __str__(self) -> str:
        return self.message


def _ends(key: int, which: str, name: str, subject: str, ends: tuple[str, str]) -> Iterator[Bound]:
    for end, text in (
        zip(("min", "max"), ends, strict=True) if ends[0] != ends[1] else [("min", ends[0])]
    ):
        label = "-".join([name, *which.split(), end])
        yield Bound((key, which + end), label, f"{subject} is never {text}, its {end}imum")


def bounds_of(format: Format) -> Iterator[Bound]:
    for each in statements(format.body):
        if isinstance(each, Repeat) and each.largest_size:
            row, ends = each.place.row + 1, (each.size.text, each.largest_size.text)
            subject = f"the number of rounds on line {row} of the format"
            yield from _ends(each.key, "size ", f"line-{row}", subject, ends)
        elif isinstance(each, OneOf):
            for number, option in enumerate(each.lines):
                shown = ", ".join(item.name or item.text for item in option.items)
                label = f"line-{each.place.row + 1}-kind-{number + 1}"
                yield Bound((each.key, f"={number}"), label, f"no test has a line {shown}")
    for item in format.items():
        yield from _bounds_of_item(item) if item.name else ()
    for number, total in enumerate(format.totals):
        loops = (each for each in statements(format.body) if isinstance(each, Repeat | Edges))
        around = (e for e in loops if any(item.key == total.key for item in items_in([e])))
        rounds = math.prod((getattr(e, "largest_size", None) or e.size).most for e in around)
        if rounds * total.term.most >= total.limit.least:  # or else it never binds
            message = f"sum {total.term.text} never comes within a tenth of {total.limit.text}"
            yield Bound((total.key, f"sum {number} max"), f"sum-{number + 1}-max", message)


def _bounds_of_item(item: Item) -> Iterator[Bound]:
    def shown(end: Expression) -> str:
        return end.text or item.written(end.least)

    key, name = item.key, item.name
    if item.size and item.largest_size:
        yield from _ends(
            key, "size ", name, f"the size of {name}", (item.size.text, item.largest_size.text)
        )
    for number, (low, high) in enumerate(item.ranges):
        yield from _ends(key, f"{number} ", name, name, (shown(low), shown(high)))
    if item.kind in ("number", "word") and item.low is not item.high and not item.ranges:
        subject = f"the length of {name}" if item.kind == "word" else name
        ends = _ends(key, "", name, subject, (shown(item.low), shown(item.high)))
        is_open = item.pattern and item.high.most >= UNBOUNDED
        yield from (each for each in ends if not (is_open and each.mark[1] == "max"))
    few = item.kind == "choice" or len(item.options) <= _SMALL_ALPHABET
    for option in item.options if few else (item.options[0], item.options[-1]):
        plain = option if option.isalnum() else f"x{option.encode().hex()}"
        yield Bound((key, f"={option}"), f"{name}-has-{plain}", f"no test has '{option}' in {name}")


def is_ruled_out(format: Format, bound: Bound, seed: int) -> bool:
    """Says whether the format's own conditions seem to keep every input from reaching a bound."""
    conditions = (
        getattr(each, "where", None) or isinstance(each, Require)
        for each in (*statements(format.body), *format.items())
    )
    return any(conditions) and not any(inputs_reaching(format, bound.mark, seed))


def input_reaching(validator: InputValidator, bound: Bound, seed: int) -> bytes | None:
    """Returns a valid input that reaches the bound, if one turns up."""
    inputs = inputs_reaching(validator.format, bound.mark, seed) if validator.format else ()
    return next((data for data in inputs if not validator.program_error(TestCase("", data))), None)
