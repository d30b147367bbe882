"""Finds a time limit that separates the solutions that should pass from those that should not."""

from typing import NamedTuple

from judge.model.units import format_seconds

# The margins of the ICPC package format.
ACCEPTED_MARGIN = 2.0
"""The limit should be at least this many times the time of an accepted solution."""
TOO_SLOW_MARGIN = 1.5
"""A solution that is meant to be too slow should take at least this many times the limit."""

_USUAL_LIMITS_S = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 60)
_LONGEST_LIMIT_S = 600


class Timing(NamedTuple):
    """The time of a solution on its slowest test."""

    solution: str
    seconds: float
    limit_s: float
    """The limit for the solution's language, which may differ from that of the problem."""
    stopped: bool = False
    """Whether it was stopped, so that it would have taken longer still."""

    @property
    def share(self) -> float:
        """Returns its time as a fraction of its limit, by which languages can be compared."""
        return self.seconds / self.limit_s

    @property
    def shown_time(self) -> str:
        """Returns its time in words, which for a stopped solution is only a lower bound."""
        time = format_seconds(self.seconds)
        return f"over {time}" if self.stopped else time


class Timings(NamedTuple):
    """A problem's time limit, and the solution that comes closest to it from either side."""

    limit_s: float
    slowest_accepted: Timing | None = None
    fastest_too_slow: Timing | None = None

    def scaled_s(self, timing: Timing) -> float:
        """Returns the value of the problem's limit at which this solution would just pass."""
        return timing.share * self.limit_s

    @property
    def recommended_s(self) -> float | None:
        """Returns the shortest usual limit that keeps both margins.

        If there is none, it returns the longest in tenths of a second that does, or else None.
        It is also None if an accepted solution was stopped, since its time is then unknown.
        """
        if self.slowest_accepted is None or self.slowest_accepted.stopped:
            return None
        shortest = self.scaled_s(self.slowest_accepted) * ACCEPTED_MARGIN
        longest: float = _LONGEST_LIMIT_S
        if self.fastest_too_slow:
            longest = self.scaled_s(self.fastest_too_slow) / TOO_SLOW_MARGIN
        in_tenths = [tenths / 10 for tenths in range(round(longest * 10), 0, -1)]
        for limit in (*_USUAL_LIMITS_S, *in_tenths):
            if shortest <= limit <= longest:
                return limit
        return None
