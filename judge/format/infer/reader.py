"""Reads a sample by a shape, to see whether it fits and what each part of the shape reads.

A large sample is skimmed. Of a long array, and of a long loop of one line, only some values are
looked at, since it is known where they end. A loop of several statements cannot be passed over, so
there the reading stops when the sample's quota is used up.
"""

from collections import defaultdict
from itertools import count, groupby
from typing import NamedTuple

from judge.format.infer.samples import Sample
from judge.format.infer.shapes import (
    LineShape,
    LoopShape,
    Scope,
    SeenLine,
    Shape,
    ShapePath,
    integers,
)

_SHARE_OF_QUOTA = 0.25
"""How much of the quota that is left goes to one array or one loop."""
_FEWEST_LOOKED_AT = 12
_MOST_LENGTH_ERROR = 1.5
"""The factor by which the rounds that were read may misjudge the length of all rounds."""


class ReadPosition(NamedTuple):
    """A place in a sample: the index of the next line, and the scope there."""

    row: int = 0
    scope: Scope = ()


class Readings:
    """What each part of a shape has read in all the samples, by its path."""

    def __init__(self) -> None:
        self.lines: dict[ShapePath, list[SeenLine]] = defaultdict(list)
        self.round_counts: dict[ShapePath, list[int]] = defaultdict(list)
        """For a loop, the number of rounds in each of its runs."""
        self.run_numbers = count(1)


def by_run(seen: list[SeenLine]) -> list[list[SeenLine]]:
    """Groups the lines of a loop by its runs: one list for each grid or graph, for example."""
    return [list(lines) for _, lines in groupby(seen, key=lambda line: line.run)]


def is_whole_run(lines: list[SeenLine]) -> bool:
    """Says whether no round of a run was passed over."""
    return len(lines) == lines[-1].round


class ShapeReader:
    """Reads one sample. Its methods return None where the lines do not follow the shape."""

    def __init__(
        self, sample: Sample, readings: Readings | None = None, is_sole_evidence: bool = False
    ) -> None:
        """With `is_sole_evidence`, no smaller sample vouches for what is left unread."""
        self._lines = sample.lines
        self._is_skimmed = sample.is_skimmed
        self._quota = sample.quota
        self._readings = readings
        self._is_sole_evidence = is_sole_evidence
        self._has_stopped = False
        self.lines_read = 0

    def read_block(
        self,
        body: tuple[Shape, ...],
        start: ReadPosition,
        path: ShapePath = (),
        run: int = 0,
        round_number: int = 1,
    ) -> ReadPosition | None:
        """Returns the position after a block."""
        row, scope = start
        for position, shape in enumerate(body):
            if isinstance(shape, LoopShape):
                end = self._read_loop(shape, ReadPosition(row, scope), (*path, position))
                if end is None:
                    return None
                row = end
                if self._has_stopped:
                    break
                continue
            self.lines_read += 1
            words = self._lines.words(row)
            # As in validation, there is one more empty line just past the end.
            if row > self._lines.total or len(words) < shape.scalars:
                return None
            longer_scope = scope + integers(words[: shape.scalars])
            if not shape.allows_rest(len(words) - shape.scalars, longer_scope):
                return None
            stride = self._spend_quota(shape, row) if self._is_skimmed else 1
            if self._readings:
                is_partial = self._is_skimmed and (run > 0 or stride > 1)
                seen = SeenLine(words, scope, run, round_number, stride, is_partial)
                self._readings.lines[(*path, position)].append(seen)
            row, scope = row + 1, longer_scope
        return ReadPosition(row, scope)

    def _affordable(self, weight_of_each: int) -> int:
        """Returns how many of the values or lines that come next may be looked at."""
        return max(_FEWEST_LOOKED_AT, int(self._quota * _SHARE_OF_QUOTA / weight_of_each))

    def _spend_quota(self, shape: LineShape, row: int) -> int:
        """Pays for a line, and returns the distance between the values that are looked at."""
        stride = 1
        if shape.has_array:
            stride = max(1, len(self._lines.words(row)) // self._affordable(1))
        self._quota -= self._lines.weight(row) / stride
        return stride

    def _read_loop(self, loop: LoopShape, start: ReadPosition, path: ShapePath) -> int | None:
        """Returns the index of the line after a loop."""
        self.lines_read += 1
        last_row = self._lines.total
        if loop.until:
            last_row -= 1
            if start.row > last_row or not self._is_closing_line(loop, last_row):
                return None
        most_rounds = loop.rounds.evaluate(start.scope) if loop.rounds else last_row - start.row
        if most_rounds < 0 or start.row + most_rounds > last_row + 1:
            return None
        if len(loop.body) == 1:
            end = self._read_single_lines(loop, most_rounds, start, path)
        else:
            end = self._read_rounds(loop, most_rounds, start, path)
        if end is None or not loop.until or self._has_stopped:
            return end
        return end + 1 if end == last_row else None

    def _read_single_lines(
        self, loop: LoopShape, rounds: int, start: ReadPosition, path: ShapePath
    ) -> int | None:
        run = self._new_run()
        looked_at = self._affordable(self._lines.weight(start.row)) if self._is_skimmed else rounds
        for row in self._lines.rows_to_look_at(start.row, rounds, looked_at):
            if self._is_closing_line(loop, row):
                return None
            line_start = ReadPosition(row, start.scope)
            if self.read_block(loop.body, line_start, path, run, row - start.row + 1) is None:
                return None
        self._note_rounds(path, rounds)
        return start.row + rounds

    def _read_rounds(
        self, loop: LoopShape, most_rounds: int, start: ReadPosition, path: ShapePath
    ) -> int | None:
        run = self._new_run()
        row = start.row
        lengths: list[int] = []
        while len(lengths) < most_rounds:
            if not loop.rounds and (row >= self._lines.total or self._is_closing_line(loop, row)):
                break
            if self._quota <= 0 and len(lengths) > 1:
                if not self._fits_longest_line(loop, ReadPosition(row, start.scope)):
                    return None
                return self._stop(loop, most_rounds, lengths, row, path)
            end = self.read_block(
                loop.body, ReadPosition(row, start.scope), path, run, len(lengths) + 1
            )
            if end is None:
                return None
            lengths.append(end.row - row)
            row = end.row
            if self._has_stopped:
                break
        self._note_rounds(path, len(lengths))
        return row

    def _fits_longest_line(self, loop: LoopShape, start: ReadPosition) -> bool:
        """Spot-checks the unread rounds of a sole sample, if each has a fixed number of lines."""
        if not self._is_sole_evidence or any(isinstance(part, LoopShape) for part in loop.body):
            return True
        row = self._lines.longest_row
        if row < start.row:
            return True
        round_start = ReadPosition(row - (row - start.row) % len(loop.body), start.scope)
        return self.read_block(loop.body, round_start) is not None

    def _stop(
        self, loop: LoopShape, most_rounds: int, lengths: list[int], row: int, path: ShapePath
    ) -> int | None:
        """Leaves the rest of the sample unread. `lengths` are the lines in each round so far."""
        lines_left = self._lines.total - row
        if not loop.rounds:  # the number of rounds is not known, but its bounds are
            self._note_rounds(path, len(lengths))
            self._note_rounds(path, len(lengths) + lines_left)
        elif self._is_sole_evidence and not _would_fill(lengths, most_rounds, lines_left):
            return None
        self._has_stopped = True
        return self._lines.total

    def _is_closing_line(self, loop: LoopShape, row: int) -> bool:
        return bool(loop.until) and self._lines.words(row) == list(loop.until)

    def _new_run(self) -> int:
        return next(self._readings.run_numbers) if self._readings else 0

    def _note_rounds(self, path: ShapePath, rounds: int) -> None:
        if self._readings:
            self._readings.round_counts[path].append(rounds)


def _would_fill(lengths: list[int], rounds: int, lines_left: int) -> bool:
    """Says whether the remaining rounds, if like those so far, take the remaining lines."""
    expected = (rounds - len(lengths)) * sum(lengths) / len(lengths)
    if len(set(lengths)) == 1:
        return expected == lines_left
    return lines_left / _MOST_LENGTH_ERROR <= expected <= lines_left * _MOST_LENGTH_ERROR
