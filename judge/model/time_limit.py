"""Which time limit would separate the solutions that should pass from those that should not."""

from typing import NamedTuple

# The margins of the ICPC package format.
ACCEPTED_MARGIN = 2.0
TOO_SLOW_MARGIN = 1.5
_USUAL = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 60)


class Timing(NamedTuple):
    solution: str
    seconds: float
    limit_s: float
    stopped: bool = False

    @property
    def share(self) -> float:
        return self.seconds / self.limit_s


class Timings(NamedTuple):
    limit_s: float
    slowest_accepted: Timing | None = None
    fastest_too_slow: Timing | None = None

    @property
    def recommended_s(self) -> float | None:
        """Returns the least usual limit that keeps both margins, or else any that does."""
        accepted, too_slow = self.slowest_accepted, self.fastest_too_slow
        if accepted is None:
            return None
        low = accepted.share * self.limit_s * ACCEPTED_MARGIN
        high = too_slow.share * self.limit_s / TOO_SLOW_MARGIN if too_slow else 600
        tenths = (each / 10 for each in range(round(high * 10), 0, -1))
        return next((each for each in (*_USUAL, *tenths) if low <= each <= high), None)
