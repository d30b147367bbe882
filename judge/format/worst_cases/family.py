"""The base class of all families of worst cases."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Any, ClassVar, TypeVar

from judge.format.generate.proposer import RandomProposer, Wish
from judge.format.syntax.tree import TEXT_KINDS, Item, ItemKind, OneOf, Repeat, items_in
from judge.format.worst_cases.layout import Field, Layout
from judge.format.worst_cases.listed_names import ListedNames
from judge.format.worst_cases.proportions import Proportions
from judge.format.worst_cases.sizes import plan_sizes

_WIDEST_FOR_FLOATS = 1 << 40
_ATTEMPTS_WITH_NAMES = 10
"""A rule such as `where b != a` may refuse a listed name, and yet allow the next one."""
_SHARE_WITH_ALL_LETTERS = 0.5

_Option = TypeVar("_Option")


class InputFamily(RandomProposer):
    """The `Proposer` for one attempt at a worst case.

    A subclass names the fields that it shapes in `targets`, and gives their values in `shaped`.
    Counts and lengths are as large as the size allows, and other numbers are uniformly random.
    If the wish asks for `Proportions`, those lower some counts and narrow some ranges.
    After a rule has refused a suggestion, the random proposer takes over for that value or round.
    """

    name: ClassVar[str]
    description: ClassVar[str]
    fewest_cases: ClassVar[int] = 1
    needs_whole_range: ClassVar[bool] = False
    """Whether its description is true only of numbers that may use all of their range."""
    halves_subsets: ClassVar[bool] = True
    """Whether a count that another one holds down, as `k` in `k: 1..n`, gets half of that."""

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout.format, chance, wish)
        self.proportions = None
        self._is_skewed = wish.proportions_seed is not None
        if self._is_skewed or wish.tweaks:
            self.proportions = Proportions(layout, wish.proportions_seed, wish.tweaks)
        self.plan = plan_sizes(layout, wish, self.fewest_cases, self.proportions)
        if self.halves_subsets and not self._is_skewed:
            self.plan.halve_subsets()
        self._largest_count = self.plan.largest_count
        self._layout = layout
        self._targets = {field.item.key: field for field in self.targets(layout)}
        self._free_numbers = {field.item.key: field for field in layout.free_numbers}
        self._unique_keys = {field.item.key for field in layout.fields if not field.may_repeat}
        self._names = ListedNames(layout, chance)
        self._columns: dict[int, Iterator[Any]] = {}
        """By key, the coming values of each column whose lines are made one at a time."""
        self._kinds: dict[int, list[int]] = {}
        """By the key of a `one of`, the indices of the lines to choose from."""

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        """Returns the fields whose values come from `shaped`."""
        return []

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        """Says whether the format has something that this family can shape."""
        return bool(cls.targets(layout))

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[Any]:
        """Returns `count` values for a target: an array, a column, or a single value."""
        raise NotImplementedError

    def value(self, item: Item, low: int, high: int) -> Any:
        if self.attempt:
            return super().value(item, low, high)
        if item.key in self._columns:
            return next(self._columns[item.key])
        if item.key in self._targets:
            return self._first_shaped(self._targets[item.key], *self.narrowed(item, low, high))
        if item.key in self._free_numbers:
            low, high = self.narrowed(item, low, high)
            if high - low < _WIDEST_FOR_FLOATS:
                return low + int(self.chance.random() * (high - low + 1))
            return self.chance.randint(low, high)
        if item.key in self.plan.counts and not item.size:
            return self.plan.counts[item.key]
        return super().value(item, low, high)

    def values(self, item: Item, size: int, low: int, high: int) -> list[Any]:
        if self.attempt:
            return super().values(item, size, low, high)
        if item.key in self._targets:
            return self.shaped(item, size, *self.narrowed(item, low, high))
        if item.key in self._free_numbers:
            return self.uniform(item, size, *self.narrowed(item, low, high))
        if names := self._names.chosen_for(item, size):
            return names
        if item.kind in TEXT_KINDS and not item.distinct:  # words are slow to draw
            words = self._draw(item, self._count_before_copies(size), low, high)
            return list(islice(cycle(words), size))
        return super().values(item, size, low, high)

    def narrowed(self, item: Item, low: int, high: int) -> tuple[int, int]:
        """Returns the part of an item's range from which its values are to come."""
        field = self._free_numbers.get(item.key)
        if field is None or item.kind is ItemKind.PERMUTATION:
            return low, high
        high = max(low, self.plan.within_sums(item, high))
        if field.may_repeat:
            low, high = self._within_reach(item, low, high)
        if self.proportions is None:
            return low, high
        return self.proportions.bounds(field, low, high, self._largest_count)

    def count(self, key: int, low: int, high: int) -> int:
        return super().count(key, low, high) if self.attempt else self.plan.counts[key]

    def line(self, choice: OneOf) -> int:
        # The random proposer's weights could leave out the very lines that the family shapes.
        if self.attempt:
            return self.chance.randrange(len(choice.lines))
        if choice.key not in self._kinds:
            kinds = [kind for kind in range(len(choice.lines)) if kind != self._wish.omitted_line]
            self._kinds[choice.key] = self._mixed(choice.key, kinds or [0])
        kinds = self._kinds[choice.key]
        return kinds[int(self.chance.random() * len(kinds))]

    def _mixed(self, key: int, options: Sequence[_Option]) -> list[_Option]:
        return self.proportions.mixture(key, options) if self.proportions else list(options)

    def different_rounds(self, repeat: Repeat, count: int) -> int:
        if any(item.key in self._targets for item in items_in(repeat.body)):
            return count
        return super().different_rounds(repeat, count)

    def uniform(self, item: Item, count: int, low: int, high: int) -> list[int]:
        """Returns uniformly random numbers, which are different if the format says so."""
        if item.key in self._unique_keys:
            return self.different_numbers(count, low, high)
        if high - low < _WIDEST_FOR_FLOATS:  # `choices` is several times as fast as `randint`
            return self.chance.choices(range(low, high + 1), k=count)
        return [self.chance.randint(low, high) for _ in range(count)]

    def different_numbers(self, count: int, low: int, high: int) -> list[int]:
        """Returns random numbers, of which as many are different as the bounds allow."""
        fraction = self.chance.random
        step = (high - low + 1) // count
        if step == 0:
            numbers = [low + index % (high - low + 1) for index in range(count)]
        else:  # one number from each of `count` equal parts of the range
            spread = min(step, _WIDEST_FOR_FLOATS)
            numbers = [low + index * step + int(fraction() * spread) for index in range(count)]
        numbers.sort(key=lambda _: fraction())
        return numbers

    def word_length(self, item: Item, low: int, high: int) -> int:
        """Returns the planned length of a word, within its current bounds."""
        return max(low, min(high, self.plan.word_lengths[item.key]))

    def _text(self, item: Item, low: int, high: int) -> str:
        if self.attempt < _ATTEMPTS_WITH_NAMES and (names := self._names.chosen_for(item, 1)):
            return names[0]
        if item.kind is not ItemKind.WORD or self.attempt:
            return super()._text(item, low, high)
        length = self.word_length(item, low, high)
        word = super()._text(item, length, length)
        self._names.record(item, word)
        return word

    def _new_pieces(self, item: Item) -> list[str]:
        # A few letters or words stand for kinds of query, of which none should be left out.
        is_kind = item.kind is ItemKind.CHOICE or item.high.most == 1
        if not (is_kind or self.uses_all_letters()):
            return super()._new_pieces(item)
        if item.key in self._unique_keys:  # words that are mostly one letter would be used up
            return list(item.options)
        return self._mixed(item.key, item.options)

    def uses_all_letters(self) -> bool:
        """Decides whether an item's words have all its letters, rather than pieces of a style."""
        return bool(self.proportions) and self.chance.random() < _SHARE_WITH_ALL_LETTERS

    def _first_shaped(self, field: Field, low: int, high: int) -> Any:
        """Returns one value of a target. In a column of numbers, it prepares those that follow."""
        item = field.item
        if field.parent is None or item.kind is ItemKind.WORD:
            return self.shaped(item, 1, low, high)[0]
        lines = max(self.plan.lines[item.key], 1)
        self._columns[item.key] = cycle(self.shaped(item, lines, low, high))
        return next(self._columns[item.key])


class Uniform(InputFamily):
    """Uniformly random values throughout. It is no worst case, but the usual large test."""

    def uses_all_letters(self) -> bool:
        return not self._is_skewed or super().uses_all_letters()
