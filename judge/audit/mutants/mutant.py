"""One change to a source, and the programs that such changes give."""

import random
from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple

from judge.languages.program import Program

MOST_MUTANTS = 400


class EditKind(Enum):
    """The kinds of mistake. The value goes into the name of a test that catches one."""

    AND_OR = "and-or"
    BOUND = "bound"
    """A loop's bound is off by one."""
    CALL = "call"
    """A function is mixed up with its opposite, such as `min` with `max`."""
    COMPARISON = "comparison"
    CONDITION = "condition"
    """A condition, or a part of one, is forgotten."""
    CONSTANT = "constant"
    DIRECTION = "direction"
    """A short list, such as one of directions on a grid, lacks an element."""
    INDICES = "indices"
    """The two indices of a table are swapped."""
    LOOP = "loop"
    """A `while` is an `if`."""
    NEGATION = "negation"
    OPERATOR = "operator"
    OVERFLOW = "overflow"
    """A value is narrowed to 32 bits."""
    STATEMENT = "statement"
    """A statement is forgotten."""


class Edit(NamedTuple):
    """The replacement of the bytes from `start` up to `end` of a source by `text`."""

    kind: EditKind
    start: int
    end: int
    text: str

    def applied(self, source: bytes, start: int = 0, end: int | None = None) -> bytes:
        """Returns the source, or its part from `start` up to `end`, with this change."""
        return source[start : self.start] + self.text.encode() + source[self.end : end]

    def source_order(self) -> tuple[int, int, str]:
        """Returns the key that sorts edits by their place in the source."""
        return self.start, self.end, self.text


class Mutant(NamedTuple):
    """An edit, with its line as it reads before and after."""

    edit: Edit
    line: int
    before: str
    after: str

    @classmethod
    def of(cls, source: bytes, edit: Edit) -> "Mutant":
        line_start = source.rfind(b"\n", 0, edit.start) + 1
        line_end = source.find(b"\n", edit.end)
        if line_end < 0:
            line_end = len(source)
        return cls(
            edit,
            line=source.count(b"\n", 0, line_start) + 1,
            before=_on_one_line(source[line_start:line_end]),
            after=_on_one_line(edit.applied(source, line_start, line_end)),
        )


def _on_one_line(code: bytes) -> str:
    return " ".join(code.decode(errors="replace").split())


class Mutants(NamedTuple):
    """The mutants of one reference, ready to be run."""

    chosen: list[Mutant]
    program: Callable[[Mutant], Program | None]
    """Gives the program of a mutant, or None if it does not compile."""
    left_out: int = 0
    """The number of further edits that were not looked at, because of the cap."""
    combined_as_reference: Program | None = None
    """If all mutants are built into one program, that program set to act as the reference."""


def choose(
    source: bytes,
    edits: Iterable[Edit],
    seed: int,
    is_usable: Callable[[Edit], bool] = lambda edit: True,
) -> tuple[list[Mutant], int]:
    """Draws up to MOST_MUTANTS usable edits that give distinct sources.

    Returns their mutants in source order, and the number of edits that were not looked at.
    """
    shuffled = sorted(edits, key=Edit.source_order)
    random.Random(seed).shuffle(shuffled)
    seen_sources = {hash(source)}
    drawn: list[Edit] = []
    looked_at = 0
    for edit in shuffled:
        if len(drawn) == MOST_MUTANTS:
            break
        looked_at += 1
        fingerprint = hash(edit.applied(source))
        if fingerprint not in seen_sources and is_usable(edit):
            drawn.append(edit)
        seen_sources.add(fingerprint)
    drawn.sort(key=Edit.source_order)
    return [Mutant.of(source, edit) for edit in drawn], len(shuffled) - looked_at
