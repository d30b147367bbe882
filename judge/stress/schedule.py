"""Shares the time of one search among its lanes.

A large input is made, answered and judged one step after another, which keeps only one core busy. So
if there are several workers, the large lane runs on one of them throughout, beside the other lanes.

Lanes that share a thread take short turns, and the one that is furthest behind its share of the time
goes next. So a largest input comes early however slow the programs are, and slow large inputs cannot
crowd out the small ones. For example, if a large input takes a second and a small one 5 ms, a single
worker alternates between one large input and about 200 small ones.
"""

import sys
from collections.abc import Mapping, Set
from concurrent.futures import Future

from judge.stress.lanes import Lane
from judge.stress.search import InputSearch

_TURN_S = 0.5
_SHORTEST_SMALL_TURN = 12
"""A shorter turn would leave workers idle, and make the batches of predictions too small."""
_GROWTH = 3
_LARGE_WEIGHT_WITHOUT_OPPONENT = 3
"""Where no answer is compared, broken limits are most of what can be found."""
_REFUSED_WEIGHT = 0.25


class Schedule:
    """The turns of one search's lanes."""

    def __init__(
        self, search: InputSearch, seed: int, most_draws: Mapping[Lane, int], *, has_opponent: bool
    ) -> None:
        """Takes `most_draws`, the lengths of those lanes that are to end early."""
        self._search = search
        self._seed = seed
        self._most_draws = most_draws
        self._has_opponent = has_opponent

    def run(self, deadline: float) -> None:
        """Gives out turns until a failure, the deadline, or the end of every lane."""
        engine = self._search.source.engine
        if engine.worker_count == 1 or not {Lane.SMALL, Lane.LARGE} <= set(self._open_lanes()):
            self._give_turns(set(Lane), deadline)
            return
        large = engine.submit(self._give_turns, {Lane.LARGE}, deadline)
        self._give_turns({Lane.SMALL, Lane.VARIED}, deadline, beside=large)
        # A run that has begun may still end in a failure, which is of no use once there is one.
        if not self._search.has_ended:
            large.result()

    def _give_turns(
        self, lanes: Set[Lane], deadline: float, beside: Future[None] | None = None
    ) -> None:
        """Lets these lanes take turns. An error in the work `beside` them ends that too."""
        search = self._search
        while not search.is_over(deadline):
            if beside and beside.done():
                beside.result()
            own_lanes = [lane for lane in self._open_lanes() if lane in lanes]
            lane = min(own_lanes, key=self._weighted_seconds, default=None)
            if lane is None:
                return
            start = search.progress[lane].next_index
            end = min(start + self._turn_length(lane), self._end_of(lane))
            search.run(self._seed, range(start, end), deadline, predict=True, lane=lane)

    def _open_lanes(self) -> list[Lane]:
        search = self._search
        lanes = [] if search.source.climbs else [Lane.SMALL]  # an earlier draft had the same ones
        if not search.source.generator:
            lanes.append(Lane.LARGE)
            if search.source.originals and search.progress[Lane.SMALL].is_mostly_refused:
                lanes.append(Lane.VARIED)
        return [lane for lane in lanes if not self._has_ended(lane)]

    def _has_ended(self, lane: Lane) -> bool:
        if self._search.progress[lane].next_index >= self._end_of(lane):
            return True
        return self._search.is_exhausted(lane)

    def _end_of(self, lane: Lane) -> int:
        return self._most_draws.get(lane, sys.maxsize)

    def _weighted_seconds(self, lane: Lane) -> float:
        """Returns the time that a lane has had, in proportion to its share."""
        progress = self._search.progress[lane]
        weight = 1.0
        if lane is Lane.LARGE and not self._has_opponent:
            weight = _LARGE_WEIGHT_WITHOUT_OPPONENT
        if lane is not Lane.VARIED and progress.is_mostly_refused:
            weight *= _REFUSED_WEIGHT
        return progress.seconds / weight

    def _turn_length(self, lane: Lane) -> int:
        """Returns how many draws should fit into a turn, judging by the lane's last turn."""
        if self._search.source.generator:  # its one lane need not make way for any other
            return sys.maxsize
        progress = self._search.progress[lane]
        shortest = 1 if lane is Lane.LARGE else _SHORTEST_SMALL_TURN
        if not progress.last_turn_draws:
            return shortest
        affordable = int(progress.last_turn_draws * _TURN_S / progress.last_turn_seconds)
        # A few quick draws say little about the next, so turns only grow step by step.
        return max(shortest, min(affordable, _GROWTH * progress.last_turn_draws))
