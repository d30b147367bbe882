"""Shrinks what a generator prints by shrinking its random choices.

The generator itself turns the choices into an input, so every candidate is one that it could have
printed, whatever rules it keeps.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from judge.engine.authoring import Choice, Generated
from judge.inputs.search import OutOfBudgetError, chunks, lower

FirstFailing = Callable[[Iterable[Sequence[int]], Generated], tuple[int, Generated] | None]
"""Replays each list in order; gives the first outcome that is simpler than the given and fails."""


def cost(generated: Generated) -> tuple[int, int, list[int]]:
    choices = generated.choices
    return len(generated.data.split()), len(choices), [choice.value for choice in choices]


def _site(choice: Choice) -> int:
    return choice.line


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

    def _exhaust(self, candidates: Callable[[], Iterator[list[int]]]) -> None:
        skipped = 0
        while (found := self._try(islice(candidates(), skipped, None))) is not None:
            skipped += found

    def shrink(self) -> Generated:
        """Cheap passes come first, and any success goes back to them."""
        passes: list[Callable[[], None]] = [
            lambda: self._exhaust(self._without_runs),
            lambda: self._exhaust(self._zeroed),
            self._lower_each,
            lambda: self._exhaust(self._without_windows),
            lambda: self._exhaust(self._repainted),
            lambda: self._exhaust(self._concentrated),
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

    def _groups(self) -> list[tuple[int, list[tuple[int, int]]]]:
        """Guesses at loops: a choice that counts, and the span of each pass that it governs."""
        choices = self.best.choices
        groups = []
        for counter, choice in enumerate(choices):
            ends = (i for i in range(counter + 1, len(choices)) if _site(choices[i]) == _site(choice) and choices[i].bound == choice.bound)
            end = next(ends, len(choices))
            if not choice.value or end == counter + 1:
                continue
            starts_by_site: dict[tuple[int, int], list[int]] = {}
            for index in range(counter + 1, end):
                starts_by_site.setdefault((_site(choices[index]), 0), []).append(index)
            for starts in starts_by_site.values():
                if choice.value <= len(starts):
                    stride = max(1, len(starts) // (choice.value + 1))
                    for step in dict.fromkeys((stride, len(starts) // choice.value, 1)):
                        marks = starts[::step]
                        last = min(end, starts[-1] + 1) if len(marks) < 2 else min(end, marks[-1] + marks[1] - marks[0])
                        if len(marks) - choice.value <= 10:
                            groups.append((counter, list(zip(marks, [*marks[1:], last], strict=True))))
                            break
        return groups

    def _without_runs(self) -> Iterator[list[int]]:
        """Removes passes of a loop, and lowers its count to match."""
        values = self._values
        cuts = []
        for counter, spans in self._groups():
            for start, size in [(0, len(spans)), *chunks(len(spans))]:
                if size <= values[counter]:
                    cuts.append((counter, size, spans[start][0], spans[start + size - 1][1]))
        for counter, size, start, end in sorted(cuts, key=lambda cut: cut[2] - cut[3]):
            candidate = values[:start] + values[end:]
            candidate[counter] -= size
            yield candidate

    def _without_windows(self) -> Iterator[list[int]]:
        """For loops that the guesses miss, such as one that retries."""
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
                by_site.setdefault((_site(choice), choice.bound), []).append(index)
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
                yield [new if each == old else old.value if each == old._replace(value=new) else each.value for each in choices]

    def _concentrated(self) -> Iterator[list[int]]:
        """Removes a pass of a loop while the rest go to an extreme, as an overflow needs."""
        choices = self.best.choices
        for counter, spans in self._groups():
            for highest in (True, False):
                values = self._values
                for index in range(spans[0][0], spans[-1][1]):
                    values[index] = (choices[index].bound - 1) * highest
                values[counter] -= 1
                yield values[: spans[-1][0]] + values[spans[-1][1] :]
