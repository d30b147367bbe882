"""Shrinks what a generator prints by shrinking its random choices.

A Python generator's calls to `random` are recorded as a list of numbers, and can be replayed from a
changed list. Say it draws `n = randint(1, 9)` and then n digits. The choices [2, 7, 0, 4] print the
three digits 7 0 4. Cutting out one choice, and lowering the count to match, gives [1, 7, 4].

The generator itself turns the choices into an input, so every candidate is one that it could have
printed, whatever rules it keeps. A candidate is kept if it is simpler, by `cost`, and still fails.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from judge.format.budget import OutOfBudgetError
from judge.format.shrink.reducer import chunks, exhaust, lower

_FLOAT_BOUND = 1 << 53
"""The bound of a choice that stands for a float. Lowering those one by one takes too long."""
_MOST_UNCOUNTED_ROUNDS = 10
_LONGEST_WINDOW = 4
_LOW_VALUES = 3


class Choice(NamedTuple):
    """One random choice of a generator: a value below `bound`, asked for on `line`."""

    value: int
    bound: int
    line: int

    @property
    def site(self) -> tuple[int, int]:
        """What choices have in common if they come from the same call in the source."""
        return self.line, self.bound


class Generated(NamedTuple):
    """A generated input, and the choices that led to it, if they were recorded."""

    data: bytes
    choices: tuple[Choice, ...] = ()
    predicted: bool = False
    """Whether the input is only a prediction, which a real run must confirm."""


FirstFailing = Callable[[Iterable[Sequence[int]], Generated], tuple[int, Generated] | None]
"""Replays lists of choices in order, until an outcome is simpler than the given one and fails.

Returns that list's position and its outcome, or None.
"""


def cost(generated: Generated) -> tuple[int, int, list[int]]:
    """Orders inputs by simplicity: fewer words, then fewer choices, then lower choices."""
    return *_size(generated), [choice.value for choice in generated.choices]


def _size(generated: Generated) -> tuple[int, int]:
    return len(generated.data.split()), len(generated.choices)


class _GuessedLoop(NamedTuple):
    """A stretch of choices that looks like the rounds of a loop."""

    counter: int
    """The index of the choice that seems to count the rounds."""
    rounds: list[range]
    """The indices of the choices in each round."""


class _Cut(NamedTuple):
    """Some rounds of a loop that could be removed."""

    counter: int
    round_count: int
    indices: range

    def applied_to(self, values: list[int]) -> list[int]:
        remaining = values[: self.indices.start] + values[self.indices.stop :]
        remaining[self.counter] -= self.round_count
        return remaining


class ChoiceShrinker:
    """Shrinks one generated input. `best` is the simplest failing input so far."""

    def __init__(self, start: Generated, first_failing: FirstFailing) -> None:
        self.best = start
        self._first_failing = first_failing
        self._refused: set[tuple[int, ...]] = set()

    def shrink(self) -> Generated:
        """Returns the best input, once no pass improves it or the budget is used up."""
        with contextlib.suppress(OutOfBudgetError):
            while True:
                before = self.best
                self._run_passes()
                if self.best is before:
                    break
        return self.best

    def _run_passes(self) -> None:
        """Runs the passes, cheapest first. It stops early when the cheapest is worth a new run."""
        exhaust(self._without_rounds, self._try)
        later_passes: list[Callable[[], None]] = [
            partial(exhaust, self._zeroed, self._try),
            self._lower_each,
            partial(exhaust, self._without_windows, self._try),
            partial(exhaust, self._with_values_swapped, self._try),
            partial(exhaust, self._concentrated, self._try),
        ]
        for run_pass in later_passes:
            size_before = _size(self.best)
            run_pass()
            if _size(self.best) < size_before:
                return

    def _values(self) -> list[int]:
        return [choice.value for choice in self.best.choices]

    def _try(self, candidates: Iterable[list[int]]) -> int | None:
        """Keeps the first candidate that is simpler and still fails, and returns its position."""
        offered: list[tuple[int, ...]] = []
        positions: list[int] = []

        def untried_candidates() -> Iterator[Sequence[int]]:
            seen = {tuple(self._values())}
            for position, candidate in enumerate(map(tuple, candidates)):
                if candidate not in self._refused and candidate not in seen:
                    seen.add(candidate)
                    offered.append(candidate)
                    positions.append(position)
                    yield candidate

        success = self._first_failing(untried_candidates(), self.best)
        if success is None:
            self._refused.update(offered)
            return None
        index, self.best = success
        # Those after the success may or may not have run, and must not sway what comes next.
        self._refused.update(offered[:index])
        return positions[index]

    def _without_rounds(self) -> Iterator[list[int]]:
        """Removes rounds of a loop, the longest stretches first, and lowers its count to match."""
        values = self._values()
        cuts = []
        for counter, rounds in _guess_loops(self.best.choices):
            for first, count in [(0, len(rounds)), *chunks(len(rounds))]:
                if count <= values[counter]:
                    indices = range(rounds[first].start, rounds[first + count - 1].stop)
                    cuts.append(_Cut(counter, count, indices))
        for cut in sorted(cuts, key=lambda cut: -len(cut.indices)):
            yield cut.applied_to(values)

    def _without_windows(self) -> Iterator[list[int]]:
        """Removes any few choices in a row. This is for loops that are not guessed, as retries."""
        values = self._values()
        for size in range(1, _LONGEST_WINDOW + 1):
            for start in range(len(values) - size + 1):
                yield values[:start] + values[start + size :]

    def _zeroed(self) -> Iterator[list[int]]:
        """Sets stretches of the choices from one call site to zero."""
        values = self._values()
        indices_by_site: dict[tuple[int, int], list[int]] = {}
        for index, choice in enumerate(self.best.choices):
            if choice.value:
                indices_by_site.setdefault(choice.site, []).append(index)
        for indices in indices_by_site.values():
            for start, size in [(0, len(indices)), *chunks(len(indices))]:
                zeroed = set(indices[start : start + size])
                yield [0 if index in zeroed else value for index, value in enumerate(values)]

    def _lower_each(self) -> None:
        index = 0
        while index < len(self.best.choices):  # a success may shorten the list
            choice = self.best.choices[index]
            if choice.bound < _FLOAT_BOUND:
                lower(choice.value, partial(self._try_value, index))
            index += 1

    def _try_value(self, index: int, value: int) -> bool:
        values = self._values()
        return self._try([[*values[:index], value, *values[index + 1 :]]]) is not None

    def _with_values_swapped(self) -> Iterator[list[int]]:
        """Swaps a value with a low one throughout a call site, so that equal choices stay equal."""
        choices = self.best.choices
        for old in dict.fromkeys(choices):
            for low_value in range(min(old.value, _LOW_VALUES)):
                swap = {old: low_value, old._replace(value=low_value): old.value}
                yield [swap.get(choice, choice.value) for choice in choices]

    def _concentrated(self) -> Iterator[list[int]]:
        """Removes a loop's last round while the others go to an extreme, as an overflow needs."""
        choices = self.best.choices
        for counter, rounds in _guess_loops(choices):
            cut = _Cut(counter, 1, rounds[-1])
            highest, lowest = self._values(), self._values()
            for index in range(rounds[0].start, rounds[-1].stop):
                highest[index] = choices[index].bound - 1
                lowest[index] = 0
            yield cut.applied_to(highest)
            yield cut.applied_to(lowest)


def _guess_loops(choices: Sequence[Choice]) -> Iterator[_GuessedLoop]:
    """Yields each choice whose value is about the number of later choices from some one line."""
    for counter, choice in enumerate(choices):
        if choice.value == 0:
            continue
        # What a count governs ends where the same call is made again.
        indices_by_line: dict[int, list[int]] = {}
        site = choice.site
        end = counter + 1
        while end < len(choices) and choices[end].site != site:
            indices_by_line.setdefault(choices[end].line, []).append(end)
            end += 1
        for indices in indices_by_line.values():
            starts = _starts_of_rounds(indices, choice.value)
            if not starts:
                continue
            second_start = starts[1] if len(starts) > 1 else indices[-1] + 1
            last_stop = min(end, starts[-1] + second_start - starts[0])
            rounds = [range(start, stop) for start, stop in pairwise([*starts, last_stop])]
            yield _GuessedLoop(counter, rounds)


def _starts_of_rounds(indices: list[int], count: int) -> list[int]:
    """Returns, of one line's choices, those that would begin the rounds of a loop of about `count`.

    A round may make several choices, and `randint(1, n)` chooses one less than what it returns.
    """
    for choices_per_round in (len(indices) // (count + 1), len(indices) // count, 1):
        if choices_per_round == 0:
            continue
        starts = indices[::choices_per_round]
        if count <= len(starts) <= count + _MOST_UNCOUNTED_ROUNDS:
            return starts
    return []
