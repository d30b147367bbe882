"""Shrinks what a generator prints by shrinking its random choices.

The generator itself turns the choices into an input, so every candidate is one that it could have
printed, whatever rules it keeps.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from judge.format.budget import OutOfBudgetError
from judge.format.shrink.reducer import chunks, exhaust, lower


class Choice(NamedTuple):
    """One random choice of a generator: a value below `bound`, asked for on `line`."""

    value: int
    bound: int
    line: int


class Generated(NamedTuple):
    data: bytes
    choices: tuple[Choice, ...] = ()
    predicted: bool = False
    """If so, a real run must confirm it before anything rests on it."""


FirstFailing = Callable[[Iterable[Sequence[int]], Generated], tuple[int, Generated] | None]
"""Replays each list in order; gives the first outcome that is simpler than the given and fails."""


def cost(generated: Generated) -> tuple[int, int, list[int]]:
    choices = generated.choices
    return len(generated.data.split()), len(choices), [choice.value for choice in choices]


def _starts_of_passes(indices: list[int], count: int) -> list[int]:
    """Returns, of one line's choices, those that begin a pass of a loop of about `count`.

    A pass may make several, and `randint(1, n)` chooses one less than the count that it gives.
    """
    for step in (len(indices) // (count + 1), len(indices) // count, 1):
        if step and 0 <= len(indices[::step]) - count <= 10:
            return indices[::step]
    return []


class ChoiceShrinker:
    def __init__(self, start: Generated, first_failing: FirstFailing) -> None:
        self.best = start
        self._first_failing = first_failing
        self._tried: set[tuple[int, ...]] = set()

    @property
    def _values(self) -> list[int]:
        return [choice.value for choice in self.best.choices]

    def _try(self, candidates: Iterable[list[int]]) -> int | None:
        offered: list[tuple[int, tuple[int, ...]]] = []

        def fresh() -> Iterator[Sequence[int]]:
            own = {tuple(self._values)}
            for position, candidate in enumerate(map(tuple, candidates)):
                if candidate not in self._tried and candidate not in own:
                    own.add(candidate)
                    offered.append((position, candidate))
                    yield candidate

        found = self._first_failing(fresh(), self.best)
        # Those after the one found may or may not have run, and must not sway what comes next.
        self._tried.update(candidate for _, candidate in offered[: found[0] if found else None])
        if found is None:
            return None
        self.best = found[1]
        return offered[found[0]][0]

    def shrink(self) -> Generated:
        # Cheap passes come first, and any success goes back to them.
        passes: list[Callable[[], None]] = [
            lambda: exhaust(self._without_runs, self._try),
            lambda: exhaust(self._zeroed, self._try),
            self._lower_each,
            lambda: exhaust(self._without_windows, self._try),
            lambda: exhaust(self._repainted, self._try),
            lambda: exhaust(self._concentrated, self._try),
        ]
        with contextlib.suppress(OutOfBudgetError):
            improved = True
            while improved:
                before = self.best
                for each in passes:
                    size = cost(self.best)[:2]
                    each()
                    if each is not passes[0] and cost(self.best)[:2] < size:
                        break
                improved = self.best is not before
        return self.best

    def _loops(self) -> Iterator[tuple[int, list[tuple[int, int]]]]:
        """Guesses at loops: a choice that may count, and the span of each pass after it."""
        choices = self.best.choices
        for counter, choice in enumerate(choices):
            starts_by_line: dict[int, list[int]] = {}
            end = counter + 1
            # What it governs ends where the same choice is made again.
            while choice.value and end < len(choices) and choices[end][1:] != choice[1:]:
                starts_by_line.setdefault(choices[end].line, []).append(end)
                end += 1
            for starts in starts_by_line.values():
                marks = _starts_of_passes(starts, choice.value)
                if marks:
                    length = marks[1] - marks[0] if marks[1:] else starts[-1] + 1 - marks[0]
                    yield counter, list(pairwise([*marks, min(end, marks[-1] + length)]))

    def _without_runs(self) -> Iterator[list[int]]:
        """Removes passes of a loop, and lowers its count to match."""
        values = self._values
        cuts = []
        for counter, spans in self._loops():
            for start, size in [(0, len(spans)), *chunks(len(spans))]:
                if size <= values[counter]:
                    cuts.append((counter, size, spans[start][0], spans[start + size - 1][1]))
        for counter, size, start, end in sorted(cuts, key=lambda cut: cut[2] - cut[3]):
            candidate = values[:start] + values[end:]
            candidate[counter] -= size
            yield candidate

    def _without_windows(self) -> Iterator[list[int]]:
        # For loops that the guesses miss, such as one that retries.
        values = self._values
        for size in (1, 2, 3, 4):
            for start in range(len(values) - size + 1):
                yield values[:start] + values[start + size :]

    def _zeroed(self) -> Iterator[list[int]]:
        """Zeroes stretches of the choices made on one line."""
        values = self._values
        by_site: dict[tuple[int, int], list[int]] = {}
        for index, choice in enumerate(self.best.choices):
            if choice.value:
                by_site.setdefault((choice.line, choice.bound), []).append(index)
        for indices in by_site.values():
            for start, size in [(0, len(indices)), *chunks(len(indices))]:
                zeroed = set(indices[start : start + size])
                yield [0 if index in zeroed else value for index, value in enumerate(values)]

    def _lower_each(self) -> None:
        index = 0
        while index < len(self.best.choices):

            def accepts(value: int, index: int = index) -> bool:
                values = self._values
                return self._try([[*values[:index], value, *values[index + 1 :]]]) is not None

            choice = self.best.choices[index]
            if choice.bound < 1 << 53:
                lower(choice.value, accepts)
            index += 1

    def _repainted(self) -> Iterator[list[int]]:
        """Replaces one value by a lower one everywhere, so that equal choices stay equal."""
        choices = self.best.choices
        for old in dict.fromkeys(choices):
            for new in range(min(old.value, 3)):
                swap = {old: new, old._replace(value=new): old.value}
                yield [swap.get(each, each.value) for each in choices]

    def _concentrated(self) -> Iterator[list[int]]:
        """Removes a pass of a loop while the rest go to an extreme, as an overflow needs."""
        choices = self.best.choices
        for counter, spans in self._loops():
            for highest in (True, False):
                values = self._values
                for index in range(spans[0][0], spans[-1][1]):
                    values[index] = (choices[index].bound - 1) * highest
                values[counter] -= 1
                yield values[: spans[-1][0]] + values[spans[-1][1] :]
