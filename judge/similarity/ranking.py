"""Scores the pairs among the programs for one problem.

A feature weighs more the fewer programs have it, and nothing if the starter code has it. A pair's
score starts from the share of its weight that the two have in common, in runs and in literals.
Rare details that they share then close a part of the gap to 1.

In a small class every pair is scored. In a large one, each program is scored only against those
that share most of its rarest runs, so that the time grows with the class and not with its square.
"""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from judge.similarity.features import Features, Submitted, features_of

LARGEST_FULLY_COMPARED = 200

_CANDIDATES = 20
_MOST_POSTINGS_VISITED = 3000

# These were tuned on tasks 1 to 4 of IR-Plag; see docs/performance.md.
_IMAGINED_OTHERS = 4  # keeps a class of two from taking all that they share as common
_COMMONPLACE_WEIGHT = 2.0  # a pair that shares much less than this has only written the obvious
_SHARE_OF_LITERALS = 0.6
_LITERALS_FOR_HALF_THEIR_SHARE = 0.2
_SHARE_OF_DETAILS = 0.5
_TELLING_DETAILS = 8.0
_MOST_SHARERS_OF_A_DETAIL = 0.25


class Pair(NamedTuple):
    """Two programs, by their positions among the class's, and how alike they are from 0 to 1."""

    score: float
    first: int
    second: int


class _Column:
    """One kind of feature over all the programs. Each feature is kept as a number."""

    def __init__(self, ignored: Iterable[Hashable]) -> None:
        self.rows: list[Sequence[int]] = []
        self.sharers: Counter[int] = Counter()
        self.numbers: dict[Hashable, int] = {}
        self.weights: list[float] = []
        self.totals: list[float] = []
        self._ignored = set(ignored)

    def add(self, features: Iterable[Hashable]) -> None:
        numbers = self.numbers
        wanted = (feature for feature in features if feature not in self._ignored)
        self.rows.append(array("I", (numbers.setdefault(each, len(numbers)) for each in wanted)))
        self.sharers.update(self.rows[-1])

    def weigh(self, most_sharers: float = math.inf) -> None:
        class_size = len(self.rows) + _IMAGINED_OTHERS
        counts = (self.sharers[number] for number in range(len(self.numbers)))
        self.weights = [math.log(class_size / n) if n <= most_sharers else 0 for n in counts]
        self.totals = [self.weight_of(row) for row in self.rows]

    def weight_of(self, numbers: Iterable[int]) -> float:
        return math.fsum(map(self.weights.__getitem__, numbers))

    def shared(self, first: int, second: int) -> float:
        return self.weight_of(set(self.rows[first]).intersection(self.rows[second]))

    def size_of_pair(self, first: int, second: int) -> float:
        """Returns a mean of two weights that leans to the smaller, since padding hides no copy."""
        smaller, larger = sorted((self.totals[first], self.totals[second]))
        return math.pow(smaller, 0.75) * math.pow(larger, 0.25)


class Ranking:
    """The programs of a class for one problem, ready to be compared."""

    def __init__(self, programs: Sequence[Submitted], starters: Sequence[Submitted]) -> None:
        given = [features_of(starter) for starter in starters]
        self._runs = _Column(chain.from_iterable(each.runs for each in given))
        self._literals = _Column(chain.from_iterable(each.literals for each in given))
        self._details = _Column(chain.from_iterable(each.details for each in given))
        for program in programs:
            self._add(features_of(program))
        self._size = len(programs)
        self._runs.weigh()
        self._literals.weigh()
        self._details.weigh(most_sharers=max(2, _MOST_SHARERS_OF_A_DETAIL * self._size))

    def _add(self, features: Features) -> None:
        self._runs.add(features.runs)
        self._literals.add(features.literals)
        self._details.add(features.details)

    def pairs(self) -> list[Pair]:
        """Returns the pairs, the most alike first."""
        pairs = [Pair(self._score(*each), *each) for each in sorted(set(self._worth_scoring()))]
        return sorted(pairs, key=lambda pair: -pair.score)

    def is_notable(self, run: str) -> bool:
        """Says whether a run is in neither the starter code nor most of the programs."""
        number = self._runs.numbers.get(run)
        return number is not None and self._runs.sharers[number] <= max(2, self._size / 2)

    def _score(self, first: int, second: int) -> float:
        runs, literals = self._runs, self._literals
        size = runs.size_of_pair(first, second)
        score = runs.shared(first, second) / (size + _COMMONPLACE_WEIGHT)

        size = literals.size_of_pair(first, second)
        if size:
            share = _SHARE_OF_LITERALS * size / (size + _LITERALS_FOR_HALF_THEIR_SHARE)
            score += share * (literals.shared(first, second) / size - score)

        telling = 1 - math.exp(-self._details.shared(first, second) / _TELLING_DETAILS)
        return round(score + (1 - score) * _SHARE_OF_DETAILS * telling, 4)

    def _worth_scoring(self) -> Iterator[tuple[int, int]]:
        if self._size <= LARGEST_FULLY_COMPARED:
            for second in range(self._size):
                yield from ((first, second) for first in range(second))
            return
        postings = defaultdict(list)
        for program, row in enumerate(self._runs.rows):
            for run in row:
                postings[run].append(program)
        for program in range(self._size):
            for other in self._candidates(program, postings):
                yield min(program, other), max(program, other)

    def _candidates(self, program: int, postings: dict[int, list[int]]) -> list[int]:
        """Returns the programs that share most of this one's rarest runs."""
        votes: Counter[int] = Counter()
        room = _MOST_POSTINGS_VISITED
        for run in sorted(self._runs.rows[program], key=self._runs.sharers.__getitem__):
            votes.update(postings[run][:room])
            room -= len(postings[run])
            if room <= 0:
                break
        del votes[program]
        return [other for other, _ in votes.most_common(_CANDIDATES)]
