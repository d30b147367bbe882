"""One change to a source, and the programs that such changes give."""

import random
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from judge.languages.program import Program

MOST_MUTANTS = 400


class Edit(NamedTuple):
    kind: str
    start: int
    end: int
    text: str

    def applied(self, source: bytes, start: int = 0, end: int | None = None) -> bytes:
        """Returns the source, or a part of it, with this change."""
        return source[start : self.start] + self.text.encode() + source[self.end : end]


class Mutant(NamedTuple):
    edit: Edit
    line: int
    before: str
    after: str

    @classmethod
    def of(cls, source: bytes, edit: Edit) -> "Mutant":
        start, end = source.rfind(b"\n", 0, edit.start) + 1, source.find(b"\n", edit.end)
        end = len(source) if end < 0 else end
        before, after = (
            " ".join(each.decode(errors="replace").split())
            for each in (source[start:end], edit.applied(source, start, end))
        )
        return cls(edit, source.count(b"\n", 0, start) + 1, before, after)


class Mutants(NamedTuple):
    chosen: list[Mutant]
    program: Callable[[Mutant], Program | None]
    left_out: int = 0
    """How many more there were to choose from."""
    unchanged: Program | None = None
    """If all are built into one slower program, that program acting as the reference."""


def choose(
    source: bytes, edits: Iterable[Edit], seed: int, is_usable: Callable[[Edit], bool] = bool
) -> tuple[list[Mutant], int]:
    """Draws distinct mutants, and looks at no more than it needs. Also says how many are left."""
    every = sorted(edits, key=lambda edit: edit[1:])
    random.Random(seed).shuffle(every)
    waiting, seen = iter(every), {hash(source)}

    def is_new(edit: Edit) -> bool:
        known = len(seen)
        seen.add(hash(edit.applied(source)))
        return len(seen) > known and is_usable(edit)

    drawn = sorted(islice(filter(is_new, waiting), MOST_MUTANTS), key=lambda edit: edit[1:])
    return [Mutant.of(source, edit) for edit in drawn], sum(1 for _ in waiting)
