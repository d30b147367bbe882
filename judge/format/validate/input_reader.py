"""Reads a whole input by following the statements of its format.

Spaces around values, and blank lines at the end of the input, are allowed.
"""

from __future__ import annotations

from judge.format.syntax.expression import INDEX, UndefinedError
from judge.format.syntax.tree import (
    CHOSEN,
    Edges,
    Format,
    Frame,
    Line,
    OneOf,
    Repeat,
    Require,
    Statement,
)
from judge.format.validate.columns import skip_plain_rounds
from judge.format.validate.edge_reader import EdgeReader
from judge.format.validate.errors import InvalidInputError, counted, quote
from judge.format.validate.line_reader import LineReader, PatternMatcher
from judge.format.validate.marks import OPTION_PREFIX, SIZE_PREFIX, Reached


class InputReader(LineReader):
    """Reads one input. Every method raises InvalidInputError at the first fault."""

    def __init__(
        self,
        format: Format,
        data: bytes,
        fits_pattern: PatternMatcher,
        *,
        keeps_frames: bool = False,
        reached: Reached | None = None,
    ) -> None:
        """Without `keeps_frames`, the frames of rounds and edges are dropped, to save memory."""
        super().__init__(format, data, fits_pattern, reached)
        self._format = format
        self._keeps_frames = keeps_frames

    def read(self) -> Frame:
        """Reads the whole input, and checks that nothing follows it."""
        try:
            frame = self.read_block(self._format.body)
        except UndefinedError as error:
            self.fail(f"a bound or a condition {error}")
        while self.row < len(self.lines):
            line = self.lines[self.row].strip()
            self.row += 1
            if line:
                self.fail(f"expected the end of the input, found {quote(line)}")
        return frame

    def read_block(self, body: tuple[Statement, ...]) -> Frame:
        """Reads one pass through a block."""
        frame: Frame = {}
        # Only a `require` on gathered names looks at the snapshot, and this runs for every round.
        block_start = self.values.save() if self.values.gathered else ([], {})
        for statement in body:
            if type(statement) is Line:
                self.read_items(statement.items, self.next_line(), 0, frame)
            elif type(statement) is Repeat:
                frame[statement.key] = self._read_repeat(statement)
            elif type(statement) is Edges:
                edge_reader = EdgeReader(self, statement, self._format.uses_ends)
                frame[statement.key] = edge_reader.read(self._keeps_frames)
            elif type(statement) is OneOf:
                frame[statement.key] = [self._read_one_of(statement)]
            elif type(statement) is Require and not self.values.meets(statement, block_start):
                self.fail(f"{statement.condition.text} does not hold")
        return frame

    def _read_repeat(self, repeat: Repeat) -> list[Frame]:
        least = self.evaluate_count(repeat.size)
        most = repeat.largest_size.value(self.values) if repeat.largest_size else least
        outer_index = self.values.get(INDEX)
        keeps_frames = self._keeps_frames
        rounds = 0 if keeps_frames else skip_plain_rounds(self, repeat, least)
        # To compare two rounds, everything that is nested in them must be kept.
        self._keeps_frames = keeps_frames or repeat.distinct
        frames = []
        seen: set[str] = set()
        self.values.start_rounds(repeat)
        while self._has_another_round(repeat) if repeat.largest_size else rounds < least:
            rounds += 1
            self.values[INDEX] = rounds
            frame = self.read_block(repeat.body)
            if rounds > most:
                self.fail(f"expected at most {counted(most, 'round')} of the repeat")
            if repeat.distinct:
                self._check_round_is_new(frame, seen)
            if repeat.distinct_keys:
                self.values.finish_round(repeat, frame)
            if keeps_frames:
                frames.append(frame)
        self.values[INDEX] = outer_index
        self._keeps_frames = keeps_frames
        if rounds < least:
            self.fail(f"expected at least {counted(least, 'round')} of the repeat, found {rounds}")
        if repeat.largest_size:
            self.note_bounds(repeat.key, rounds == least, rounds == most, SIZE_PREFIX)
        return frames

    def _check_round_is_new(self, frame: Frame, seen: set[str]) -> None:
        fingerprint = repr(frame)
        if fingerprint in seen:
            self.fail("this is there already, expected distinct rounds")
        seen.add(fingerprint)

    def _has_another_round(self, repeat: Repeat) -> bool:
        """Says whether a repeat without a count goes on. If its closing line is next, reads it."""
        if not any(self.lines[row].strip() for row in range(self.row, len(self.lines))):
            if repeat.until:
                self.fail(f"the input ends before the line {' '.join(repeat.until)}")
            return False
        if repeat.until and self.lines[self.row].split() == list(map(str.encode, repeat.until)):
            self.row += 1
            return False
        return True

    def _read_one_of(self, one_of: OneOf) -> Frame:
        """Reads a line as the first option that fits. Else reports the one that got furthest."""
        tokens = self.next_line()
        snapshot = self.values.save()
        reached = self.reached
        errors = []
        for number, line in enumerate(one_of.lines):
            frame: Frame = {CHOSEN: number}
            # An option's marks are collected apart, since they count only if the whole line fits.
            option_marks = {(one_of.key, f"{OPTION_PREFIX}{number}")}
            if reached is not None:
                self.reached = option_marks
            try:
                self.read_items(line.items, tokens, 0, frame)
            except InvalidInputError as error:
                errors.append(error)
                self.values.restore(snapshot)
                continue
            if reached is not None:
                reached.update(option_marks)
                self.reached = reached
            return frame
        furthest = max(errors, key=lambda error: error.progress)
        if furthest.progress == 0:
            found = quote(b" ".join(tokens)) or "nothing"
            self.fail(f"found {found}, which fits no line of 'one of'")
        raise furthest
