"""The time that an audit may take, and its division among the steps."""

import time
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple, TypeVar

from judge.format.budget import OutOfBudgetError

Item = TypeVar("Item")


class Budget(NamedTuple):
    """A time after which no new work is begun. What one step leaves unused goes to the next."""

    deadline: float
    """A reading of `time.monotonic`."""

    @classmethod
    def of(cls, seconds: float) -> "Budget":
        return cls(time.monotonic() + seconds)

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    @property
    def is_spent(self) -> bool:
        return time.monotonic() >= self.deadline

    def require_time(self) -> None:
        """Raises OutOfBudgetError if the time is up."""
        if self.is_spent:
            raise OutOfBudgetError

    def share(self, fraction: float) -> "Budget":
        """Returns a budget of this fraction of the time that is left."""
        return Budget.of(fraction * self.seconds_left)

    def reserving(self, seconds: float) -> "Budget":
        """Returns a budget that ends so much earlier."""
        return Budget(self.deadline - seconds)

    def timely(self, items: Iterable[Item]) -> Iterator[Item]:
        """Yields the items until the time is up."""
        return takewhile(lambda _: not self.is_spent, items)
