"""Splits an input that starts with its number of cases."""

from collections.abc import Sequence
from typing import NamedTuple

from judge.format.syntax.expression import Name
from judge.format.syntax.tree import Format, Line, Repeat, Require
from judge.format.validate.validator import InvalidInputError, rounds_start_at


class Cases(NamedTuple):
    lines: list[bytes]
    starts: Sequence[int]
    """The line on which each case starts, and then the end."""
    place: int = 0
    """Which word of the first line counts the cases."""

    @property
    def total(self) -> int:
        return len(self.starts) - 1

    def as_input(self, start: int, end: int) -> bytes:
        """Returns the input that holds only these cases."""
        first = self.lines[0].split()
        first[self.place] = b"%d" % (end - start)
        own = self.lines[self.starts[start] : self.starts[end]]
        return b"\n".join([b" ".join(first), *self.lines[1 : self.starts[0]], *own, b""])


def cases_by_format(format: Format, data: bytes) -> Cases | None:
    """Returns the rounds of the format's final `repeat`, if its count is on the first line."""
    match [each for each in format.body if not isinstance(each, Require)]:
        case (Line(items), *others, Repeat(size=Name(name=name), largest_size=None)) if all(
            isinstance(e, Line) for e in others
        ):
            names = [item.name for item in items]
        case _:
            return None
    if name not in names or any(item.size for item in items[: names.index(name)]):
        return None
    try:
        cases = Cases(data.split(b"\n"), rounds_start_at(format, data), names.index(name))
    except InvalidInputError:
        return None
    return cases if cases.total > 1 else None


def cases_of_equal_length(data: bytes) -> Cases | None:
    """Returns what would be the cases, if the first line counts them and all are as long."""
    lines = data.rstrip().split(b"\n")
    count = int(lines[0]) if lines[0].strip().isdigit() and len(lines[0]) < 10 else 0
    if not 1 < count < len(lines) or (len(lines) - 1) % count:
        return None
    return Cases(lines, range(1, len(lines) + 1, (len(lines) - 1) // count))
