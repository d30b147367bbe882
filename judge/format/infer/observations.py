"""What the samples show of one item, and how far a draft may go beyond that."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from judge.format.infer.shapes import INTEGER, Scope

FIRM = 6
"""What holds so many times is hardly chance."""
VERY_FIRM = 2 * FIRM


@dataclass(frozen=True)
class Observations:
    """The values of one item in all the samples."""

    cells: list[tuple[list[str], Scope]]
    """For each line on which the item stood, its word or its array there, and the scope."""
    rounds: list[int] | None = None
    """The round of each of those lines, if the item is a single value in a repeat."""
    is_partial: bool = False
    """Whether the item has further values, which were passed over."""

    @cached_property
    def words(self) -> list[str]:
        return [word for words, _ in self.cells for word in words]

    @cached_property
    def are_integers(self) -> bool:
        return all(map(INTEGER.fullmatch, self.words))

    @cached_property
    def arrays(self) -> list[list[int]]:
        """The integers of each cell."""
        return [list(map(int, words)) for words, _ in self.cells]

    @cached_property
    def values(self) -> list[int]:
        return [value for array in self.arrays for value in array]

    @property
    def is_lone(self) -> bool:
        """Whether the item is a single value outside all repeats, or a size."""
        return self.rounds is None and len(self.words) == len(self.cells)

    def extremes(self, values: Sequence[int]) -> tuple[int, int]:
        """Returns the least and the greatest of the item's values or lengths.

        If some were passed over, those may lie further out. So unless the values are dense, both
        are rounded outwards: 1,204 and 998,311 give 1 and 1,000,000.
        """
        least, most = min(values), max(values)
        if not self.is_partial or (most - least) * FIRM < len(values):
            return least, most
        unit = 10 ** (len(str(max(-least, most))) - 1)
        low = least - least % unit
        return (1 if low == 0 < least else low), most + -most % unit


class NamedValue(NamedTuple):
    """A single value that the draft has named. A list of these runs parallel to a scope."""

    name: str
    is_size: bool = False
    span: tuple[int, int] | None = None
    """Its constant bounds, if it may serve as a bound for another value."""
    is_real: bool = False
    is_called_n: bool = False
    """Whether a solution reads it into a variable `n` or `N`, the usual name of a size."""
    counts_this_repeat: bool = False
    """Whether it is the number of rounds of the repeat that is being written."""


class Breadth(Enum):
    """How far a draft goes beyond the samples."""

    NARROW = auto()
    """Not at all: whatever held in all the samples is taken for a rule."""
    WIDER = auto()
    """Counts grow, other ranges are rounded outwards, and the least likely rules are dropped."""
    WIDEST = auto()
    """Counts and other numbers go up to their largest, and only firm rules stay."""


class Latitude(NamedTuple):
    """The breadth of one draft, and the largest count and number that it may allow."""

    breadth: Breadth
    largest_size: int = 1000
    largest_number: int = 10**9
    is_long: bool = False
    """Whether counts and numbers go up to their largest, although the breadth is only WIDER."""
    is_trial: bool = False
    """Whether single numbers do not bound each other, so that any of them may be the largest."""

    @property
    def is_narrow(self) -> bool:
        return self.breadth is Breadth.NARROW

    def keeps(self, evidence: int) -> bool:
        """Says whether a rule that was seen to hold so often belongs in this draft."""
        return self.is_narrow or evidence >= FIRM

    def keeps_distinctness(self, evidence: int) -> bool:
        """Like `keeps`. A long input keeps it on any evidence, as that seldom does harm."""
        return self.is_long or self.keeps(evidence // 2)  # few values often differ by chance

    def keeps_plausible(self, evidence: int) -> bool:
        """Like `keeps`, for a rule that problems often have. Only the widest draft doubts it."""
        return self.breadth is not Breadth.WIDEST or evidence >= FIRM

    def size_range(self, sizes: Sequence[int]) -> tuple[int, int]:
        """Returns the bounds for a count or a length that was seen with these values."""
        least, most = min(sizes), max(sizes)
        if self.is_narrow:
            return least, most
        wanted = self.largest_size
        if self.breadth is Breadth.WIDER and not self.is_long:
            wanted = min(max(4 * most, 20), self.largest_size)
        return self.least_size(least), max(wanted, most)

    def least_size(self, least_seen: int) -> int:
        """Returns the lower bound of a widened size. Many problems need two or three of a thing."""
        return min(least_seen, 3 if self.breadth is Breadth.WIDER else 1)
