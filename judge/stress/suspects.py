"""Decides in which order the worst cases and the skewed inputs are run at the largest size.

One input of that size can take seconds, so a search has time for only a few. But a solution that is
quadratic on some kind of input is already slow on it at a tenth of the size, which costs a tenth as
much. For example, if a sorted array of 10,000 numbers takes 0.1 s and most other inputs 0.01 s,
the sorted array of 200,000 goes first. Without such a suspect, the next worst case of the catalogue
takes turns with the slowest input that has been screened.
"""

import threading
from collections.abc import Sequence
from itertools import chain, count

_LEAST_FACTOR = 1.5
"""A suspect has taken at least this many times as long as three quarters of the inputs."""
_LEAST_SHARE_OF_LIMIT = 0.005
"""At twenty times the size, a quadratic solution takes four hundred times as long."""


class Suspects:
    """The solution's times on the screened draws, and the order that follows from them.

    A draw is named by its index, which is the same in the screening lane and at the largest size.
    Those two lanes may be on different threads.
    """

    def __init__(self, catalogue: Sequence[int], time_limit_s: float) -> None:
        """Takes `catalogue`, the indices of the draws that are due whatever the screening shows."""
        self._time_limit_s = time_limit_s
        self._seconds: dict[int, float] = {}
        self._given_out: set[int] = set()
        self._unscreened_order = chain(catalogue, count())
        self._lock = threading.RLock()

    def record(self, index: int, seconds: float) -> None:
        """Notes the CPU time that the solution took on a draw of the screening size."""
        with self._lock:
            self._seconds[index] = seconds

    @property
    def has_suspect(self) -> bool:
        """Whether a draw that was clearly slower than the others has not yet been given out."""
        with self._lock:
            slowest = self._slowest_waiting()
            if slowest is None:
                return False
            seconds, times = self._seconds[slowest], sorted(self._seconds.values())
        # Many skewed inputs are short, so the median would make every long one a suspect.
        typical_s = times[(len(times) - 1) * 3 // 4]
        is_slower = seconds >= _LEAST_FACTOR * typical_s
        return is_slower and seconds - typical_s >= _LEAST_SHARE_OF_LIMIT * self._time_limit_s

    def next_index(self) -> int:
        """Gives out the index of the draw to run at the largest size. None comes twice."""
        with self._lock:
            index = self._slowest_waiting()
            is_turn_of_catalogue = len(self._given_out) % 2 == 0 and not self.has_suspect
            if index is None or is_turn_of_catalogue:
                index = next(each for each in self._unscreened_order if each not in self._given_out)
            self._given_out.add(index)
            return index

    def _slowest_waiting(self) -> int | None:
        waiting = (index for index in self._seconds if index not in self._given_out)
        return max(waiting, key=self._seconds.__getitem__, default=None)
