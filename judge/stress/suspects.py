"""Decides in which order the worst cases are run at the largest size.

One input of that size can take seconds, so a search has time for only a few. But a solution that is
quadratic on a worst case is already slow on it at a tenth of the size, which costs a tenth as much.
For example, if a sorted array of 20,000 numbers takes 0.3 s and the other worst cases 0.01 s, then
the sorted array of 200,000 goes first. Without such a suspect, the catalogue's order holds.
"""

from judge.format.worst_cases.catalogue import WorstCase

_LEAST_FACTOR = 1.5
"""A suspect has taken at least this many times as long as the quickest worst case."""
_LEAST_SHARE_OF_LIMIT = 0.01
"""At ten times the size, a quadratic solution takes a hundred times as long."""


class Suspects:
    """The solution's times on the screened worst cases, and the order that follows from them."""

    def __init__(self, worst_cases: tuple[WorstCase, ...], time_limit_s: float) -> None:
        self._worst_cases = worst_cases
        self._time_limit_s = time_limit_s
        self._seconds: dict[WorstCase, float] = {}
        self._passes = 0
        self._waiting = list(worst_cases)

    def record(self, case: WorstCase, seconds: float) -> None:
        """Notes the CPU time that the solution took on a worst case of the screening size."""
        self._seconds[case] = seconds

    @property
    def has_suspect(self) -> bool:
        """Whether a worst case that was slow has not yet been given out."""
        return self._passes == 0 and any(map(self._suspicion, self._waiting))

    def next_index(self) -> int:
        """Gives out the index of a draw in the lane of worst cases. None comes twice."""
        case = max(self._waiting, key=self._suspicion)
        index = self._passes * len(self._worst_cases) + self._worst_cases.index(case)
        self._waiting.remove(case)
        if not self._waiting:
            self._passes += 1
            self._waiting = list(self._worst_cases)
        return index

    def _suspicion(self, case: WorstCase) -> float:
        """Returns by how much a worst case was slower than the quickest, or 0 if by little."""
        if case not in self._seconds:
            return 0
        quickest_s = min(self._seconds.values())
        extra_s = self._seconds[case] - quickest_s
        is_slower = self._seconds[case] >= _LEAST_FACTOR * quickest_s
        if is_slower and extra_s >= _LEAST_SHARE_OF_LIMIT * self._time_limit_s:
            return extra_s
        return 0
