"""Shares the time of one search among its lanes.

A large input is made, answered and judged one step after another, which keeps only one core busy.
So if there are several workers, the largest inputs run on one of them throughout, beside the rest.

Lanes that share a thread take short turns, and the one that is furthest behind its share of the
time goes next. So a largest input comes early however slow the programs are, and slow large inputs
cannot crowd out the small ones. For example, if a large input takes a second and a small one 5 ms,
a single worker alternates between one large input and about 200 small ones.
"""

import sys
from collections.abc import Iterator, Mapping, Set
from concurrent.futures import Future

from judge.stress.lanes import HEAVY_LANES, DrawIndex, Lane, has_lane
from judge.stress.search import InputSearch

_TURN_S = 0.5
_SHORTEST_SMALL_TURN = 12
"""A shorter turn would leave workers idle, and make the batches of predictions too small."""
_GROWTH = 3
_WEIGHTS = {
    Lane.SMALL: 1,
    Lane.VARIED: 1,
    Lane.LARGE: 0.2,
    Lane.SCREENING: 0.8,
    Lane.WORST: 0.6,
    Lane.THRESHOLD: 0.25,
}
"""The lanes' shares of the time. Of two that are level, the earlier goes first."""
_HEAVY_FACTOR_WITHOUT_OPPONENT = 3
"""Where no answer is compared, broken limits are most of what can be found."""
_REFUSED_FACTOR = 0.25
_LONGEST_RUN_FOR_THRESHOLDS_S = 0.03
"""One threshold takes up to about seventy runs of the reference."""
_ALL_LANES = frozenset(Lane)
_LARGEST_LANES = frozenset([Lane.LARGE, Lane.WORST])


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

    @property
    def climbs(self) -> bool:
        """Whether it is the search through a draft for speed."""
        return self._search.source.climbs

    def run(self, deadline: float) -> None:
        """Gives out turns until a failure, the deadline, or the end of every lane."""
        source = self._search.source
        if source.engine.worker_count == 1 or source.generator:
            self.give_turns(deadline)
            return
        heavy = source.engine.submit(self.give_turns, deadline, _LARGEST_LANES)
        self.give_turns(deadline, _ALL_LANES - _LARGEST_LANES, beside=heavy)
        self.wait_for(heavy)

    def give_turns(
        self, deadline: float, lanes: Set[Lane] = _ALL_LANES, beside: Future[None] | None = None
    ) -> None:
        """Lets lanes take turns on this thread. An error in the work `beside` them ends that."""
        search = self._search
        while not search.is_over(deadline):
            if beside and beside.done():
                beside.result()
            own_lanes = [lane for lane in self._open_lanes() if lane in lanes]
            lane = min(own_lanes, key=self._weighted_seconds, default=None)
            if lane is None:
                return
            search.run(self._seed, self._next_indices(lane), deadline, predict=True, lane=lane)

    def wait_for(self, beside: Future[None]) -> None:
        """Waits for the turns on a worker and raises their error, unless there is a failure."""
        if not self._search.is_closed:
            beside.result()

    def _next_indices(self, lane: Lane) -> Iterator[DrawIndex]:
        search = self._search
        start = search.progress[lane].draws
        numbers = range(start, min(start + self._turn_length(lane), self._end_of(lane)))
        if lane is search.timed_lane:
            return (search.suspects.next_to_screen() for _ in numbers)
        if lane is Lane.WORST:
            return (search.suspects.next_at_largest_size() for _ in numbers)
        return map(DrawIndex, numbers)

    def _open_lanes(self) -> list[Lane]:
        lanes = [lane for lane in _WEIGHTS if has_lane(self._search.source, lane)]
        return [lane for lane in lanes if self._is_of_use(lane) and not self._has_ended(lane)]

    def _is_of_use(self, lane: Lane) -> bool:
        """Says whether a lane is worth its time, judging by the small inputs so far."""
        small = self._search.progress[Lane.SMALL]
        if lane is Lane.VARIED:
            return small.is_mostly_refused
        if lane is Lane.THRESHOLD:
            return small.seconds < _LONGEST_RUN_FOR_THRESHOLDS_S * small.judged
        return True

    def _has_ended(self, lane: Lane) -> bool:
        if self._search.progress[lane].draws >= self._end_of(lane):
            return True
        return self._search.is_exhausted(lane)

    def _end_of(self, lane: Lane) -> int:
        return self._most_draws.get(lane, sys.maxsize)

    def _weighted_seconds(self, lane: Lane) -> float:
        """Returns the time that a lane has had, in proportion to its share."""
        progress = self._search.progress[lane]
        is_screened = lane is Lane.WORST and lane is not self._search.timed_lane
        if is_screened and self._search.suspects.has_suspect:
            return 0
        weight = _WEIGHTS[lane]
        if lane in HEAVY_LANES and not self._has_opponent:
            weight *= _HEAVY_FACTOR_WITHOUT_OPPONENT
        if lane is Lane.SMALL and progress.is_mostly_refused:
            weight *= _REFUSED_FACTOR
        return progress.seconds / weight

    def _turn_length(self, lane: Lane) -> int:
        """Returns how many draws should fit into a turn, judging by the lane's last turn."""
        if self._search.source.generator:  # its one lane need not make way for any other
            return sys.maxsize
        progress = self._search.progress[lane]
        shortest = 1 if lane in HEAVY_LANES else _SHORTEST_SMALL_TURN
        if not progress.last_turn_draws:
            return shortest
        affordable = int(progress.last_turn_draws * _TURN_S / progress.last_turn_seconds)
        # A few quick draws say little about the next, so turns only grow step by step.
        return max(shortest, min(affordable, _GROWTH * progress.last_turn_draws))
