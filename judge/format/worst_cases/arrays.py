"""Worst cases for an array of numbers, or for a column of numbers in a repeat or a graph."""

import random

from judge.format.generate.proposer import Wish
from judge.format.syntax.tree import Item
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Field, Layout


def number_sequences(layout: Layout) -> list[Field]:
    """Returns the arrays and columns of numbers that can follow a pattern."""
    return [field for field in layout.patterned_numbers if field.is_sequence]


class Sorted(InputFamily):
    """Rising values. They make a first-pivot quicksort quadratic, and a search tree a path."""

    name = "sorted"
    description = "sorted values"

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return number_sequences(layout)

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        return sorted(self.different_numbers(count, low, high))


class Consecutive(Sorted):
    """1 2 3 4. It leaves no gap, so a scan for the next free value has to pass all the others."""

    name = "consecutive"
    description = "consecutive values"

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        if count > high - low + 1:
            return super().shaped(item, count, low, high)
        return list(range(low, low + count))


class Reversed(InputFamily):
    """Falling values. They have the most inversions, and make an insertion sort quadratic."""

    name = "reversed"
    description = "values in descending order"

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return [field for field in number_sequences(layout) if not field.item.ordered]

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        return sorted(self.different_numbers(count, low, high), reverse=True)


class Mountain(InputFamily):
    """1 3 5 6 4 2. A middle pivot is the largest value, and a monotonic stack grows deep."""

    name = "mountain"
    description = "values that rise and then fall"

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return Reversed.targets(layout)

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        rising = sorted(self.different_numbers(count, low, high))
        return rising[::2] + rising[1::2][::-1]


class Opposed(InputFamily):
    """One column rises and the next falls. No line dominates another, and intervals are nested."""

    name = "opposed"
    description = "one column that rises while another falls"

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self._falling_keys = set(list(self._targets)[1::2])

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        fields = Reversed.targets(layout)
        return fields if len(fields) > 1 else []

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        numbers = self.different_numbers(count, low, high)
        return sorted(numbers, reverse=item.key in self._falling_keys)


class AllEqual(InputFamily):
    """The upper bound throughout. It overflows sums, and defeats a partition that ignores ties."""

    name = "all-equal"
    description = "values that are all equal"

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return [field for field in number_sequences(layout) if field.may_repeat]

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        return [high] * count


class AllDistinct(InputFamily):
    """Different values in a random order. They make every set and map as large as it can be."""

    name = "all-distinct"
    description = "as many distinct values as possible"

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return number_sequences(layout)

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        return self.different_numbers(count, low, high)


class NearlyEqual(AllEqual):
    """The upper bound, but one value is one less. It defeats a special case for equal values."""

    name = "nearly-equal"
    description = "values that are nearly all equal"

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        values = [high] * count
        values[self.chance.choice([0, count // 2, count - 1])] = max(low, high - 1)
        return values


class AlternatingExtremes(InputFamily):
    """The two bounds in turn, or 1 9 2 8 if values must differ. Neighbours are furthest apart."""

    name = "alternating"
    description = "values that alternate between the extremes"
    needs_whole_range = True

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return Reversed.targets(layout)

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        if self._targets[item.key].may_repeat:
            return [high if index % 2 else low for index in range(count)]
        return [high - index // 2 if index % 2 else low + index // 2 for index in range(count)]
