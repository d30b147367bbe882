"""Splits an input that starts with its number of test cases, so that some can be run alone."""

from collections.abc import Sequence
from typing import NamedTuple

from judge.format.syntax.expression import INDEX, Name
from judge.format.syntax.matching import fits_pattern
from judge.format.syntax.tree import Format, Line, Repeat, Require
from judge.format.validate.input_reader import InputReader
from judge.format.validate.validator import InvalidInputError, validate

_MOST_COUNT_DIGITS = 9


class Cases(NamedTuple):
    """An input as a header, whose first line counts the cases, and then the cases."""

    lines: list[bytes]
    starts: Sequence[int]
    """The index of the line on which each case starts, and then that of the end."""
    count_index: int = 0
    """Which word of the first line counts the cases."""

    @property
    def total(self) -> int:
        return len(self.starts) - 1

    def as_input(self, start: int, end: int) -> bytes:
        """Returns an input with only the cases from `start` up to, but not including, `end`."""
        first_line = self.lines[0].split()
        first_line[self.count_index] = b"%d" % (end - start)
        rest_of_header = self.lines[1 : self.starts[0]]
        cases = self.lines[self.starts[start] : self.starts[end]]
        return b"\n".join([b" ".join(first_line), *rest_of_header, *cases, b""])


def cases_by_format(format: Format, data: bytes) -> Cases | None:
    """Returns the rounds of the format's final `repeat`, if there are several.

    Only plain lines may come before the repeat, and its count must be on the first of them.
    """
    *before, repeat = [part for part in format.body if not isinstance(part, Require)]
    header = tuple(statement for statement in before if isinstance(statement, Line))
    if not isinstance(repeat, Repeat) or not header or len(header) < len(before):
        return None
    count_index = _index_of_count(header[0], repeat)
    if count_index is None:
        return None
    try:
        validate(format, data)
    except InvalidInputError:
        return None
    cases = Cases(data.split(b"\n"), _starts_of_rounds(format, header, repeat, data), count_index)
    return cases if cases.total > 1 else None


def cases_of_equal_length(data: bytes) -> Cases | None:
    """Guesses the cases without a format: the first line counts them, and all are equally long."""
    lines = data.rstrip().split(b"\n")
    if not lines[0].strip().isdigit() or len(lines[0]) > _MOST_COUNT_DIGITS:
        return None
    count = int(lines[0])
    if not 1 < count < len(lines):
        return None
    lines_per_case, left_over = divmod(len(lines) - 1, count)
    if left_over:
        return None
    return Cases(lines, range(1, len(lines) + 1, lines_per_case))


def _index_of_count(line: Line, repeat: Repeat) -> int | None:
    """Returns which word of the line is the repeat's count, if it is always the same word."""
    if repeat.largest_size or not isinstance(repeat.size, Name):
        return None
    for index, item in enumerate(line.items):
        if item.name == repeat.size.name:
            return index
        if item.size:
            break
    return None


def _starts_of_rounds(
    format: Format, header: tuple[Line, ...], repeat: Repeat, data: bytes
) -> list[int]:
    reader = InputReader(format, data, fits_pattern)
    reader.read_block(header)
    starts = [reader.row]
    for number in range(1, reader.evaluate_count(repeat.size) + 1):
        reader.values[INDEX] = number
        reader.read_block(repeat.body)
        starts.append(reader.row)
    return starts
