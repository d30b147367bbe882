"""Drafts the range of a number from the values that were seen.

A range has constant bounds, and may have named ones too. If `k` was 2, 5 and 3 while `n` was 4, 5
and 9, then `n` is a bound that `k` comes close to, and the range is `2..min(5, n)`. Values in an
array or a repeat that reach such a bound are taken for positions, and get `1..n` with no constant.
"""

import math
import operator
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from judge.format.infer.observations import (
    FIRM,
    VERY_FIRM,
    Breadth,
    Latitude,
    NamedValue,
    Observations,
)

_MOST_NAMED_BOUNDS = 2
_MOST_COMPARED = 16
_EVIDENCE_FOR_REACHED_BOUND = 3
_EVIDENCE_FOR_SIGNS = 4
_LEAST_WIDER_BOUND = 10
_LARGEST_REAL = 10**6


class _Margins(NamedTuple):
    """How close an item's values come to a named value. A negative margin means they pass it."""

    other: NamedValue
    other_span: tuple[int, int]
    is_on_same_line: bool
    above: int
    """The least `value - other`."""
    below: int
    """The least `other - value`."""


class NumberBounds:
    """Drafts ranges. `position_bounds` collects the names that turn out to bound positions."""

    def __init__(self, latitude: Latitude, position_bounds: set[str]) -> None:
        self._latitude = latitude
        self._position_bounds = position_bounds
        self._bounds_from_zero: set[str] = set()
        """The names that bound positions which count from 0."""
        self._maxima: dict[str, list[int]] = {}
        """For each array outside all repeats, its greatest value in each sample."""

    def note_array(self, name: str, seen: Observations) -> None:
        """Lets later values be bounded by an array of integers that stands outside all repeats."""
        if not seen.is_partial:
            self._maxima[name] = list(map(max, seen.arrays))

    def constant_span(self, seen: Observations, is_size: bool) -> tuple[int, int]:
        """Returns the constant bounds for integers."""
        values = seen.values
        least, most = seen.extremes(values)
        if is_size:
            return self._latitude.size_range([least, most])
        if self._latitude.is_narrow or _are_flags(values):
            return least, most
        magnitude = max(-least, most)
        if self._latitude.is_long:
            magnitude = max(magnitude, self._latitude.largest_number)
            return (-magnitude if least < 0 else least), magnitude
        if self._latitude.breadth is Breadth.WIDER:
            magnitude += -magnitude % 10 ** (len(str(magnitude)) - 1)  # 21 gives 30
            magnitude = max(magnitude, _LEAST_WIDER_BOUND)
        else:
            magnitude = max(magnitude, self._latitude.largest_number)
        low = self._latitude.least_size(least) if seen.is_lone else min(least, 1)
        return (-magnitude if least < 0 else low), magnitude

    def range_of(
        self, seen: Observations, named: Sequence[NamedValue], line_start: int, is_size: bool
    ) -> str:
        """Returns a range as text. `named[line_start:]` stand before the item on its own line."""
        if not seen.are_integers:
            return self._range_of_reals(seen)
        low, high = self.constant_span(seen, is_size)
        if self._latitude.is_trial and seen.is_lone:
            return f"{low}..{high}"
        if _are_signs(seen.values) and self._latitude.keeps_plausible(len(seen.values)):
            return "-1..-1 | 1..1"
        margins = list(_margins(seen, named, line_start))
        highs = self._upper_bounds(seen, margins, high)
        bounding_names = {bound.removesuffix("-1") for bound in highs}
        if not self._latitude.is_narrow and not is_size and bounding_names & self._bounds_from_zero:
            low = 0
        lows = [str(low)]
        if not is_size:
            lows += self._array_maxima(seen)
        # A rule among positions, as l <= r, always stays: inputs that break it are seldom allowed.
        are_positions = not self._position_bounds.isdisjoint(bounding_names)
        if are_positions or self._latitude.keeps_plausible(len(seen.words)):
            may_be_strict = self._latitude.keeps(len(seen.words)) or not seen.is_lone
            lows += _named_lower_bounds(margins, low, may_be_strict)[-1:]
        return f"{_extreme('max', lows)}..{_extreme('min', highs)}"

    def _array_maxima(self, seen: Observations) -> list[str]:
        """Returns `max(a)` for an array `a` that this value was never below, as a capacity is."""
        if not seen.is_lone or not self._latitude.keeps_plausible(len(seen.cells)):
            return []
        for name, maxima in self._maxima.items():
            if len(maxima) == len(seen.values) > 1 and all(map(operator.le, maxima, seen.values)):
                return [f"max({name})"]
        return []

    def _upper_bounds(
        self, seen: Observations, margins: list[_Margins], constant: int
    ) -> list[str]:
        """Returns the upper bounds that the values keep, of which the least will apply."""
        values = seen.values
        is_array = seen.rounds is None and not seen.is_lone
        close = self._close_bounds(values, margins, is_array)
        if _are_bounded_by_round(values, seen.rounds) and not _reach_another_size(values, close):
            return ["index"]
        bounds = [str(constant)]
        for rank, margin in enumerate(close):
            counts_from_zero = min(values) == 0 or margin.other.name in self._bounds_from_zero
            offset = 1 if _is_strict(margin, counts_from_zero) else 0
            bound = f"{margin.other.name}-1" if offset else margin.other.name
            if rank == 0 and not seen.is_lone and _may_bound_positions(margin):
                self._note_position_bound(margin, counts_from_zero)
                if _are_surely_positions(margin, values):
                    return [bound]
            is_redundant = margin.other_span[0] - offset >= constant
            is_dropped = is_array and self._latitude.breadth is Breadth.WIDEST
            if not (is_redundant or is_dropped):
                bounds.append(bound)
        return bounds

    def _note_position_bound(self, margin: _Margins, counts_from_zero: bool) -> None:
        self._position_bounds.add(margin.other.name)
        if counts_from_zero and _is_strict(margin, counts_from_zero):
            self._bounds_from_zero.add(margin.other.name)

    def _close_bounds(
        self, values: list[int], margins: list[_Margins], is_array: bool
    ) -> list[_Margins]:
        """Returns the likeliest named upper bounds, starting with those that the values reach."""
        if min(values) < 0:
            return []
        # A value that is always 0 says nothing of its range, and is most often a first position.
        widest_margin = 2 * max(values) or math.inf
        close = [margin for margin in margins if 0 <= margin.below <= widest_margin]
        if not self._latitude.keeps(len(values)):
            close = [each for each in close if self._needs_little_evidence(each, values, is_array)]

        # After `n q` and `q` queries, positions go up to `n`, even if they have stayed within `q`.
        if any(map(_is_size_of_something_else, close)):
            close = [margin for margin in close if not margin.other.counts_this_repeat]

        def rank(margin: _Margins) -> tuple[bool, bool, bool, int]:
            is_new_bound = margin.other.name not in self._position_bounds
            is_reached = _reaches(margin, values)
            return not is_reached, is_new_bound, not margin.other.is_size, margin.below

        close.sort(key=rank)
        return close[:_MOST_NAMED_BOUNDS]

    def _needs_little_evidence(self, margin: _Margins, values: list[int], is_array: bool) -> bool:
        """Says whether a bound is believable although few values show it.

        For a single value or a column, it is if it is a size or is reached. For an array too, it
        is if it already bounds other positions.
        """
        is_reached = len(values) >= _EVIDENCE_FOR_REACHED_BOUND and _reaches(margin, values)
        if (margin.other.is_size or is_reached) and not is_array:
            return True
        return margin.other.name in self._position_bounds

    def _range_of_reals(self, seen: Observations) -> str:
        words = seen.words
        decimal_counts = {len(word.partition(".")[2]) for word in words}
        decimals = max(decimal_counts)
        low, high = min(map(Decimal, words)), max(map(Decimal, words))
        if seen.is_partial and low > 0:
            low = Decimal(1).scaleb(-decimals)
        if seen.is_partial or not self._latitude.is_narrow:
            low, high = _rounded_outwards(low, high)
        # Reals of at most 1 are mostly probabilities or shares.
        if self._latitude.breadth is Breadth.WIDEST and high > 1:
            high = max(high, Decimal(_LARGEST_REAL))
        span = f"{low:.{decimals}f}..{high:.{decimals}f}"
        return span if len(decimal_counts) == 1 else f"{span} decimals {decimals}"


def _rounded_outwards(low: Decimal, high: Decimal) -> tuple[Decimal, Decimal]:
    """Widens a range to whole numbers, but not down to zero, which is often forbidden."""
    if low < 0:
        low = Decimal(int(low) - 1)
    elif low >= 1:
        low = Decimal(int(low))
    whole_high = int(high) + 1 if high > int(high) else int(high)
    return low, Decimal(whole_high)


def _margins(
    seen: Observations, named: Sequence[NamedValue], line_start: int
) -> Iterator[_Margins]:
    pairs = zip(seen.arrays, seen.cells, strict=True)
    cells = [(min(values), max(values), scope) for values, (_, scope) in pairs if values]
    for index, other in list(enumerate(named))[-_MOST_COMPARED:]:
        # In `n k` and then `k` of the `n` houses, `n` is a size although it counts no values.
        if other.is_called_n and not seen.is_lone:
            other = other._replace(is_size=True)
        if other.span:
            above = min(least - (scope[index] or 0) for least, _, scope in cells)
            below = min((scope[index] or 0) - most for _, most, scope in cells)
            yield _Margins(other, other.span, index >= line_start, above, below)


def _named_lower_bounds(margins: list[_Margins], constant: int, may_be_strict: bool) -> list[str]:
    """Returns the lower bounds, from the item's own line, that can be above the constant one."""
    bounds = []
    for margin in margins:
        if not margin.is_on_same_line or margin.above < 0:
            continue
        offset = 1 if margin.above and may_be_strict else 0
        if margin.other_span[1] + offset > constant:
            bounds.append(f"{margin.other.name}+1" if offset else margin.other.name)
    return bounds


def _are_bounded_by_round(values: list[int], rounds: list[int] | None) -> bool:
    """Says whether no value passes the number of its round, as with parents in a tree."""
    if not rounds or len(values) < FIRM or min(values) < 1 or max(values) <= 2:
        return False
    return all(map(operator.le, values, rounds))


def _is_strict(margin: _Margins, counts_from_zero: bool) -> bool:
    """Says whether to write `n-1` for a bound `n` that was never reached."""
    if margin.below == 0:
        return False
    return counts_from_zero if margin.other.is_size else margin.is_on_same_line


def _is_size_of_something_else(margin: _Margins) -> bool:
    other = margin.other
    return other.is_size and not other.counts_this_repeat and not margin.is_on_same_line


def _reach_another_size(values: list[int], margins: list[_Margins]) -> bool:
    return any(_is_size_of_something_else(each) and _reaches(each, values) for each in margins)


def _may_bound_positions(margin: _Margins) -> bool:
    """Says whether the other value is on an earlier line, and is a size or is nearly reached."""
    return not margin.is_on_same_line and (margin.other.is_size or margin.below <= 1)


def _are_flags(values: list[int]) -> bool:
    """Says whether many values are so tiny that they are rather kinds of thing than amounts."""
    return len(values) >= VERY_FIRM and min(values) >= -1 and max(values) <= 2


def _are_signs(values: list[int]) -> bool:
    """Says whether the values are directions or votes, which are -1 or 1 and never 0."""
    return len(values) >= _EVIDENCE_FOR_SIGNS and set(values) == {-1, 1}


def _are_surely_positions(margin: _Margins, values: list[int]) -> bool:
    """Says whether the last position was seen, or many values all stayed within a size."""
    if _are_flags(values) or max(values) == 0:
        return False
    return _reaches(margin, values) or (margin.other.is_size and len(values) >= VERY_FIRM)


def _reaches(margin: _Margins, values: list[int]) -> bool:
    """Says whether some value is the last position below a number on an earlier line."""
    margin_of_last_position = 1 if min(values) == 0 else 0
    return not margin.is_on_same_line and margin.below <= margin_of_last_position


def _extreme(function: str, bounds: list[str]) -> str:
    return bounds[0] if len(bounds) == 1 else f"{function}({', '.join(bounds)})"
