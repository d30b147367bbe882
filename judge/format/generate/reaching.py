"""Makes inputs that reach a given bound of a format, or have a given kind of line."""

from collections.abc import Iterator

from judge.format.generate.generator import generate
from judge.format.generate.proposer import LARGEST_SIZE, Wish
from judge.format.syntax.matching import SlowPatternError
from judge.format.syntax.tree import Format, OneOf, statements
from judge.format.validate.validator import InvalidInputError, Reached, validate
from judge.model.errors import UsageError

_SIZES = (8, 3, 1, 0, 30, 1000) * 4
_MANY = 1000


def inputs_reaching(format: Format, mark: tuple[int, str], seed: int) -> Iterator[bytes]:
    """Yields valid inputs for which `validate` notes this mark, out of a few attempts."""
    for attempt, size in enumerate([LARGEST_SIZE] * 2 if mark[1].startswith("sum ") else _SIZES):
        reached: Reached = set()
        try:
            data = format.render(generate(format, seed + attempt, Wish(size, pins=dict([mark]))))
            validate(format, data, reached)
        except InvalidInputError:
            continue
        except SlowPatternError:  # this says nothing about whether the mark can be reached
            raise
        except UsageError:
            return
        if mark in reached:
            yield data


def unreachable_lines(format: Format) -> Iterator[int]:
    """Yields the number of each line under a `one of` that seems to be in no valid input."""
    if any(item.low.least > _MANY for item in format.items() if item.name in format.sizing_names):
        return  # its inputs are too slow to make for this
    for choice in (each for each in statements(format.body) if isinstance(each, OneOf)):
        for number, line in enumerate(choice.lines):
            if line.items and not any(inputs_reaching(format, (choice.key, f"={number}"), 0)):
                yield line.items[0].place.row + 1
