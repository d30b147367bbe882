"""Looks for the kind of large input on which a solution is slowest.

One input of the largest size can take seconds, so a search has time for only a few. But a solution
that is quadratic on some kind of input is already slow on it at a tenth of the size, which costs a
tenth as much. For example, if a sorted array of 10,000 numbers takes 0.1 s and most other inputs
0.01 s, the sorted array of 200,000 goes first. Without such a suspect, the next worst case of the
catalogue takes turns with the slowest input that has been screened.

The screening also climbs. It takes one of the slowest inputs so far, and tweaks one thing about it,
such as the range of one number. If that is slower still, it is tweaked in turn. Where the largest
inputs are quick, they themselves are what is screened.
"""

import heapq
import random
import threading
from collections.abc import Sequence
from itertools import chain, count

from judge.stress.lanes import DrawIndex

_LEAST_FACTOR = 1.5
"""A suspect has taken at least this many times as long as three quarters of the inputs."""
_LEAST_SHARE_OF_LIMIT = 0.005
"""At twenty times the size, a quadratic solution takes four hundred times as long."""

_TWEAK_PERIOD = 2
"""One screened draw in so many is a tweak of an earlier one."""
_PARENT_WEIGHTS = (4, 2, 1)
"""How often the slowest draws are tweaked. The times are noisy, so the second may be the first."""
_LEAST_GAIN = 1.25
"""A tweak that makes a draw less than this many times as slow has probably changed nothing."""


class Suspects:
    """The solution's times on the screened draws, and the order that follows from them.

    A draw has the same index in the screening lane and at the largest size. Those two lanes may be
    on different threads.
    """

    def __init__(self, catalogue: Sequence[int], time_limit_s: float) -> None:
        """Takes `catalogue`, the numbers of the draws that are due whatever the screening shows."""
        self._time_limit_s = time_limit_s
        self._seconds: dict[DrawIndex, float] = {}
        self._given_out: set[DrawIndex] = set()
        self._unscreened_order = map(DrawIndex, chain(catalogue, count()))
        self._screening_order = map(DrawIndex, count())
        self._screening_turns = count(1)
        self._lock = threading.RLock()

    def record(self, index: DrawIndex, seconds: float) -> None:
        """Notes the CPU time that the solution took on a screened draw."""
        with self._lock:
            self._seconds[index] = seconds

    def next_to_screen(self) -> DrawIndex:
        """Gives out a new draw, or a tweak of one of the slowest."""
        with self._lock:
            turn = next(self._screening_turns)
            if turn % _TWEAK_PERIOD or not self._seconds:
                return next(self._screening_order)
            slowest = heapq.nlargest(len(_PARENT_WEIGHTS), self._seconds, self._seconds.__getitem__)
            [parent] = random.Random(turn).choices(slowest, _PARENT_WEIGHTS[: len(slowest)])
            return parent._replace(tweaks=(*parent.tweaks, turn))

    @property
    def has_suspect(self) -> bool:
        """Whether a draw that was clearly slower than the others has not yet been given out."""
        with self._lock:
            slowest = self._slowest_waiting()
            if slowest is None:
                return False
            seconds = self._seconds[slowest]
            # Tweaks are of slow draws, so they do not show what is typical.
            times = sorted(time for index, time in self._seconds.items() if not index.tweaks)
        # Many skewed inputs are short, so the median would make every long one a suspect.
        typical_s = times[(len(times) - 1) * 3 // 4]
        is_slower = seconds >= _LEAST_FACTOR * typical_s
        return is_slower and seconds - typical_s >= _LEAST_SHARE_OF_LIMIT * self._time_limit_s

    def next_at_largest_size(self) -> DrawIndex:
        """Gives out the draw to run at the largest size. None comes twice."""
        with self._lock:
            index = self._slowest_waiting()
            is_turn_of_catalogue = len(self._given_out) % 2 == 0 and not self.has_suspect
            if index is None or is_turn_of_catalogue:
                index = next(each for each in self._unscreened_order if each not in self._given_out)
            self._given_out.add(index)
            return index

    def _slowest_waiting(self) -> DrawIndex | None:
        waiting = (index for index in self._seconds if not self._is_spent(index))
        return max(waiting, key=self._seconds.__getitem__, default=None)

    def _is_spent(self, index: DrawIndex) -> bool:
        """Says whether the draw has been given out, or a relative that was about as slow."""
        if index in self._given_out:
            return True
        relatives = (other for other in self._given_out if other.number == index.number)
        relatives_s = max((self._seconds.get(other, 0) for other in relatives), default=0)
        return self._seconds[index] < _LEAST_GAIN * relatives_s
