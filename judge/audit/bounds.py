"""The bounds of an input format that tests should reach, and inputs that reach them."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.authoring.validation import InputValidator
from judge.format.generate import generate
from judge.format.syntax import Format, Item
from judge.format.validate import Reached
from judge.model.errors import UsageError
from judge.model.problem import TestCase

_SMALL_ALPHABET = 12
_SIZES = (8, 3, 1, 0, 30, 1000) * 4


class Bound(NamedTuple):
    item: Item
    end: str

    @property
    def mark(self) -> tuple[int, str]:
        return self.item.key, self.end

    @property
    def label(self) -> str:
        letter = self.end[1:]
        plain = letter if letter.isalnum() else f"x{letter.encode().hex()}"
        return f"{self.item.name}-{f'has-{plain}' if self.end[0] == '=' else self.end}"

    def __str__(self) -> str:
        item = self.item
        if self.end[0] == "=":
            return f"no test has '{self.end[1:]}' in {item.name}"
        bound = item.low if self.end == "min" else item.high
        subject = f"the length of {item.name}" if item.kind == "word" else item.name
        return f"{subject} is never {bound.text or item.written(bound.least)}, its {self.end}imum"


def bounds_of(format: Format) -> Iterator[Bound]:
    for item in format.items():
        if item.kind in ("number", "word") and item.low is not item.high:
            yield from (Bound(item, end) for end in ("min", "max"))
        few = item.kind == "choice" or len(item.options) <= _SMALL_ALPHABET
        for option in item.options if few else (item.options[0], item.options[-1]):
            yield Bound(item, f"={option}")


def input_reaching(validator: InputValidator, bound: Bound, seed: int) -> bytes | None:
    """Returns a valid input that reaches the bound, if one turns up."""
    format = validator.format
    for attempt, size in enumerate(_SIZES) if format else ():
        assert format
        try:
            data = format.render(generate(format, seed + attempt, size, dict([bound.mark])))
        except UsageError:
            return None
        reached: Reached = set()
        if not validator.validation_error(TestCase("", data), reached) and bound.mark in reached:
            return data
    return None
