"""Plans the counts and lengths of a worst case, so that it need not be made twice to fit.

Every count is as large as its bounds and the wished size allow. If the input would then hold more
than `LARGEST_SIZE` values, a binary search finds the largest common cap on the counts that fits:
for a table of `n` by `m` numbers, with both up to 10^5, each becomes about 1,090.

A format with several test cases gets a single case of full size. If that is small, and no `sum`
limits the cases, it gets more of them.
"""

import math
import random
from bisect import bisect_right
from collections.abc import Mapping

from judge.format.generate.item_values import LETTERS_PER_VALUE
from judge.format.generate.proposer import LARGEST_SIZE, Wish
from judge.format.syntax.expression import Expression, UndefinedError
from judge.format.syntax.tree import Edges, Item, ItemKind, Line, OneOf, Repeat, Statement
from judge.format.worst_cases.layout import Layout
from judge.format.worst_cases.proportions import Proportions

_MOST_VALUES_IN_MANY_CASES = 200_000


class SizePlan:
    """The counts and lengths of an input with so many cases, if none exceeds its least by `cap`.

    If the wish is exact, none exceeds `cap` itself, unless it has to.
    """

    def __init__(
        self, layout: Layout, cap: int, cases: int, wish: Wish, proportions: Proportions | None
    ) -> None:
        self.counts: dict[int, int] = {}
        """By key: the value of a count, or the size of a repeat or an array that has no count."""
        self.word_lengths: dict[int, int] = {}
        self.lines: dict[int, int] = {}
        """By key, on how many lines of its repeat or graph an item stands."""
        self.occurrences: dict[int, int] = {}
        """By key, how many values an item has in the whole input."""
        self._layout = layout
        self._proportions = proportions
        self._cap = cap
        self._cases = cases
        self._is_largest = wish.size >= LARGEST_SIZE
        self._is_exact = wish.is_exact
        self._values: dict[str, int] = {}
        self.total_values = math.ceil(self._plan_block(layout.format.body, passes=1))
        """About how many values the input holds, as the assembler counts them."""

    def lower_counts(self, chance: random.Random) -> None:
        """Lowers about half of the counts, each by a random amount."""
        for key, count in self.counts.items():
            if count > 0 and chance.random() < 0.5:
                self.counts[key] = chance.randint(0, count)

    @property
    def largest_count(self) -> int:
        """The greatest of the counts and the lengths of words."""
        return max([*self.counts.values(), *self.word_lengths.values()], default=0)

    def halve_subsets(self) -> None:
        """Halves each count that another one holds down, since k = n of n things is often easy."""
        for field in self._layout.fields:
            item = field.item
            if item.size or item.key not in self.counts:
                continue
            if any(self._is_held_down(item, name) for name in item.high.names):
                self.counts[item.key] //= 2

    def _is_held_down(self, item: Item, name: str) -> bool:
        """Says whether a count is at or just below another one, and would fall with it.

        In `n: 1..1000, m: 1..min(1000, n*n)`, the two are equal only by chance.
        """
        if name not in self._values or self._values[name] - self.counts[item.key] not in (0, 1):
            return False
        if not item.high.names <= self._values.keys():  # the bound cannot be worked out
            return True
        lowered = {**self._values, name: self._values[name] - 1}
        return _value_of(item.high, lowered, default=0) < self._evaluate(item.high, default=0)

    def within_sums(self, item: Item, high: int) -> int:
        """Lowers an upper bound so that all the values of the item share any `sum` evenly."""
        for total in self._layout.format.totals:
            if total.key == item.key:
                limit = self._evaluate(total.limit, total.limit.most)
                high = min(high, limit // max(self.occurrences[item.key], 1))
        return high

    def _plan_block(self, body: tuple[Statement, ...], passes: int) -> float:
        """Plans a block that is read so many times. Returns the number of values in one pass."""
        total = 0.0
        for statement in body:
            if isinstance(statement, Line):
                total += sum(self._plan_item(item, passes) for item in statement.items)
            elif isinstance(statement, OneOf):
                total += max(self._plan_block((line,), passes) for line in statement.lines)
            elif isinstance(statement, Repeat | Edges):
                rounds = self._plan_length(statement, statement.size)
                inner = (
                    statement.body if isinstance(statement, Repeat) else (Line(statement.items),)
                )
                self._plan_lines(inner, rounds)
                total += rounds * (1 + self._plan_block(inner, passes * rounds))
        return total

    def _plan_lines(self, body: tuple[Statement, ...], rounds: int) -> None:
        for statement in body:
            if isinstance(statement, Line):
                self.lines.update((item.key, rounds) for item in statement.items)
            elif isinstance(statement, OneOf):
                self._plan_lines(statement.lines, math.ceil(rounds / len(statement.lines)))

    def _plan_length(self, part: Item | Repeat | Edges, size: Expression) -> int:
        least = max(self._evaluate(size, size.most), 0)
        if isinstance(part, Edges) or not part.largest_size:
            return least
        wanted = max(least, self._cases) if part is self._layout.cases else self._capped(least)
        self.counts[part.key] = min(wanted, self._evaluate(part.largest_size, wanted))
        return self.counts[part.key]

    def _plan_item(self, item: Item, passes: int) -> float:
        """Plans one item, and returns how many values it counts for."""
        length = self._plan_length(item, item.size) if item.size else 1
        self.occurrences[item.key] = passes * length
        values: float = length if item.size else 0
        if item.kind is ItemKind.WORD:
            self.word_lengths[item.key] = self._largest(item)
            values += length * self.word_lengths[item.key] / LETTERS_PER_VALUE
        elif item.name in self._layout.count_names and not item.size:
            self.counts[item.key] = self._largest(item)
            self._values[item.name] = self.counts[item.key]
        return values

    def _largest(self, item: Item) -> int:
        """Returns the largest count or word length."""
        layout = self._layout
        low = self._evaluate(item.low, item.low.least)
        high = self._evaluate(item.high, item.high.most)
        takes_room = item.kind is ItemKind.WORD or item.name in layout.format.sizing_names
        counts_cases = layout.cases is not None and item.name in layout.cases.size.names
        if counts_cases:
            high = min(high, self._cases)
        elif takes_room or not self._is_largest:
            high = min(high, self._capped(max(low, 0)))
        high = self.within_sums(item, high)
        if self._proportions and not counts_cases:
            return self._proportions.count(item, low, high)
        return max(low, high)

    def _capped(self, least: int) -> int:
        return max(least, self._cap) if self._is_exact else least + self._cap

    def _evaluate(self, expression: Expression, default: int) -> int:
        return _value_of(expression, self._values, default)


def _value_of(expression: Expression, counts: Mapping[str, int], default: int) -> int:
    """Returns an expression's value, or the default if it uses more than these counts."""
    if not expression.names <= counts.keys():
        return default
    try:
        return int(expression.value(counts))
    except UndefinedError:
        return default


def plan_sizes(
    layout: Layout, wish: Wish, fewest_cases: int = 1, proportions: Proportions | None = None
) -> SizePlan:
    """Returns the largest plan that fits the wished size."""
    size = wish.size

    def plan(cap: int, cases: int = fewest_cases) -> SizePlan:
        return SizePlan(layout, cap, cases, wish, proportions)

    largest = plan(size)
    if largest.total_values > LARGEST_SIZE:
        fitting = bisect_right(range(size), LARGEST_SIZE, key=lambda cap: plan(cap).total_values)
        return plan(max(fitting - 1, 0))
    is_guessed_size = wish.is_exact and size < LARGEST_SIZE
    if layout.cases and not layout.format.totals and not is_guessed_size:
        copies = min(size, _MOST_VALUES_IN_MANY_CASES) // max(largest.total_values, 1)
        return plan(size, fewest_cases * max(copies, 1))
    return largest
