"""Proposes random values, favouring those that break programs. The assembler makes them valid."""

import random
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cached_property
from itertools import cycle, islice
from typing import Any, NamedTuple

from judge.format.generate import graphs
from judge.format.generate.item_values import LETTERS_PER_VALUE, TooLargeError
from judge.format.generate.mending import simplest
from judge.format.generate.number_styles import NumberSource, NumberStyle, NumberStyles
from judge.format.generate.word_styles import choose_pieces, word_from
from judge.format.syntax import patterns
from judge.format.syntax.tree import (
    TEXT_KINDS,
    Edges,
    Format,
    Item,
    ItemKind,
    Line,
    OneOf,
    Repeat,
    items_in,
    statements,
)
from judge.format.validate.marks import MIN, OPTION_PREFIX, SIZE_PREFIX, SUM_PREFIX

LARGEST_SIZE = 1_200_000
"""The most values that a generated input holds."""

_SMALL_SIZE = 30
_SHARE_WITH_FEW_CASES = 0.7
_SHARE_OF_LONGEST = 0.5
_SHARE_OF_WHOLE_PIECES = 0.2
_SHARE_OF_SAMPLED_ARRAYS = 0.6
_SHARE_OF_FREE_OPTIONS = 0.7
_CHANCE_PER_KNOWN_WORD = 0.01
_MOST_EXTRA_ROUNDS = 1000
_MOST_EXTRA_ROUNDS_IN_A_LIST = 10
"""A pattern's words are slow to make, so where there are many of them, they are short."""
_LONGEST_RANGE = 1 << 62  # `sample` needs a length that fits a machine word
_LINE_WEIGHTS = (1, 1, 1, 4, 0.1, 1e-9)
"""The last leaves a kind of line out, such as a removal that a validator would mostly refuse."""


class _Arrangement(Enum):
    """How the values of an array relate to each other."""

    ANY = auto()
    SORTED = auto()
    REVERSED = auto()
    EQUAL = auto()
    PERIODIC = auto()
    NEARLY_EQUAL = auto()


_ARRANGEMENTS = (_Arrangement.ANY,) * 4 + tuple(_Arrangement)  # half of all arrays have none


class Vocabulary(NamedTuple):
    """Words and numbers that mean something to the problem, from its tests and its solutions."""

    words: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()


class Wish(NamedTuple):
    """What kind of input to make."""

    size: int
    """By about how much counts and lengths may exceed their lower bounds."""
    reach: int | None = None
    """How far other numbers may lie from zero or, if they cannot, from their simplest value."""
    most_values: int = LARGEST_SIZE
    """If the input gets more values, the size is lowered, unless it is tiny already."""
    pins: Mapping[int, str] = {}
    """By key, the label of a mark (see `validate/marks.py`) that the input should reach."""
    vocabulary: Vocabulary = Vocabulary()
    is_exact: bool = False
    """Whether counts and lengths are to be `size` itself. Only an `InputFamily` heeds this."""
    omitted_line: int | None = None
    """The index of the line that an `InputFamily` leaves out of each `one of`, if any."""
    different_rounds: int | None = None
    """After so many rounds or words, a proposer may copy them. None forbids that."""
    proportions_seed: int | None = None
    """A seed for an `InputFamily`'s random proportions. Without one, all counts are at the top."""
    tweaks: tuple[int, ...] = ()
    """The seeds of changes to those proportions, each for one count, range or mixture."""
    keys_to_sort: frozenset[int] = frozenset()
    """The keys of the columns to put in order once the input is complete."""


class RandomProposer:
    """The `Proposer` for one attempt at an input. Each item keeps one style throughout it."""

    def __init__(self, format: Format, chance: random.Random, wish: Wish) -> None:
        self.chance = chance
        self.attempt = 0
        self._format = format
        self._wish = wish
        self._pins = {key: pin for key, pin in wish.pins.items() if not pin.startswith(SUM_PREFIX)}
        """The pins that are still to be met. Each holds for the first value of its item."""
        self._keys_to_maximise = wish.pins.keys() - self._pins.keys()
        self._number_styles = NumberStyles(chance, wish.vocabulary.numbers)
        self._pieces_by_key: dict[int, list[str]] = {}
        self._line_weights: dict[int, list[float]] = {}
        # In a large input, one large test case is usually worth more than many middling ones.
        has_few_cases = wish.size > _SMALL_SIZE and chance.random() < _SHARE_WITH_FEW_CASES
        self._names_to_minimise: frozenset[str] = frozenset()
        if has_few_cases and not self._keys_to_maximise:
            self._names_to_minimise = _names_that_count_cases(format)

    def value(self, item: Item, low: int, high: int) -> Any:
        if self._has_value_pin(item):
            return self._pinned_value(item, low, high)
        if item.kind in TEXT_KINDS:
            return self._text(item, low, high)
        if item.ranges:
            start, end = self.chance.choice(item.ranges)
            low, high = min(max(low, start.least), high), max(min(high, end.most), low)
        if item.key in self._keys_to_maximise:
            return high
        if item.name in self._names_to_minimise:
            return low
        if item.name in self._format.sizing_names:
            return self._length(low, high)
        return self._number_source(item, low, max(low, high))()

    def values(self, item: Item, size: int, low: int, high: int) -> list[Any]:
        chance = self.chance
        arrangement = _Arrangement.ANY if self.attempt else chance.choice(_ARRANGEMENTS)
        period = chance.randint(2, 4)
        draws_needed = {
            _Arrangement.EQUAL: 1,
            _Arrangement.NEARLY_EQUAL: 2,
            _Arrangement.PERIODIC: period,
        }
        if self._samples_distinct_numbers(item, size, low, high):
            drawn = chance.sample(range(low, high + 1), size)
        else:
            drawn = self._draw(item, draws_needed.get(arrangement, size), low, high)
        values = _arranged(drawn, arrangement, size, chance)
        if self._has_value_pin(item):
            values[0] = self._pinned_value(item, low, high)
        return values

    def count(self, key: int, low: int, high: int) -> int:
        if self._pins.get(key, "").startswith(SIZE_PREFIX):
            return low if self._pins.pop(key).endswith(MIN) else high
        return self._length(low, high)

    def different_rounds(self, repeat: Repeat, count: int) -> int:
        return self._count_before_copies(count)

    def _count_before_copies(self, count: int) -> int:
        """Returns how many of so many rounds or words to draw. The others may be copies."""
        return min(count, self._wish.different_rounds or count)

    def line(self, choice: OneOf) -> int:
        if choice.key in self._pins:
            return int(self._pins.pop(choice.key).removeprefix(OPTION_PREFIX))
        if choice.key not in self._line_weights:
            weights = [self.chance.choice(_LINE_WEIGHTS) for _ in choice.lines]
            self._line_weights[choice.key] = weights
        return self.chance.choices(range(len(choice.lines)), self._line_weights[choice.key])[0]

    def edges(self, edges: Edges, vertices: int, size: int) -> Iterator[tuple[int, int]]:
        return graphs.proposed(self.chance, edges, vertices, size)

    def _length(self, low: int, high: int) -> int:
        """Draws a count or a length within the wished size, which failed attempts slowly raise."""
        high = min(high, max(low, 0) + self._wish.size + self.attempt // 4)
        # The largest inputs are worth their cost only at the limits.
        wants_longest = self._wish.size >= LARGEST_SIZE or self.chance.random() < _SHARE_OF_LONGEST
        if wants_longest and not self.attempt:
            return high
        return self.chance.randint(low, high)

    def _samples_distinct_numbers(self, item: Item, size: int, low: int, high: int) -> bool:
        """Decides whether to draw without replacement. Otherwise, duplicates get mended later."""
        if item.kind in TEXT_KINDS or not item.distinct:
            return False
        has_room = size <= high - low + 1 < _LONGEST_RANGE
        return has_room and self.chance.random() < _SHARE_OF_SAMPLED_ARRAYS

    def _draw(self, item: Item, count: int, low: int, high: int) -> list[Any]:
        """Draws so many independent values of an item."""
        if item.kind is ItemKind.CHOICE and len(item.options) == 1:
            return [item.options[0]] * count
        if item.kind in TEXT_KINDS:
            return [self._text(item, low, high) for _ in range(count)]
        if item.ranges:
            sources = [
                self._number_source(item, start.least, max(start.least, end.most))
                for start, end in item.ranges
            ]
            return [self.chance.choice(sources)() for _ in range(count)]
        source = self._number_source(item, low, high)
        return [source() for _ in range(count)]

    def _number_source(self, item: Item, low: int, high: int) -> NumberSource:
        wish = self._wish
        style = self._number_styles.style_of(item.key)
        reach = min(wish.size, 10) + 1
        low, high = self._within_reach(item, low, high)
        if self.attempt:  # the item's own style has failed, so spread out
            style = self.chance.choice([NumberStyle.UNIFORM, NumberStyle.SMALL])
            reach += wish.size + self.attempt**2
        return self._number_styles.source(style, low, high, reach)

    def _within_reach(self, item: Item, low: int, high: int) -> tuple[int, int]:
        """Narrows a number's bounds to the wished reach."""
        is_position = not item.high.names.isdisjoint(self._format.sizing_names)
        if self._wish.reach is None or is_position:  # it should range over all of its array
            return low, high
        centre = simplest(item, low, high)
        furthest = self._wish.reach * 10**item.decimals
        if abs(centre) <= furthest:  # so that a reach of 1,000 keeps a bound of 1,000
            centre = 0
        return max(low, centre - furthest), min(high, centre + furthest)

    def _text(self, item: Item, low: int, high: int) -> str:
        """Draws a word with a length from `low` to `high`, or a choice."""
        if item.pattern:
            return self._word_for_pattern(item)
        chance = self.chance
        pieces = self._pieces(item)
        if item.kind is ItemKind.CHOICE:
            return chance.choice(chance.choice([pieces, list(item.options)]))
        length = self._length(low, high)
        if length > LETTERS_PER_VALUE * LARGEST_SIZE:
            raise TooLargeError
        if chance.random() < _SHARE_OF_WHOLE_PIECES:
            piece = chance.choice(pieces)
            if low <= len(piece) <= high:
                return piece
        return word_from(pieces, length, chance)

    def _pieces(self, item: Item) -> list[str]:
        if self.attempt:
            return list(item.options)
        if item.key not in self._pieces_by_key:
            self._pieces_by_key[item.key] = self._new_pieces(item)
        return self._pieces_by_key[item.key]

    def _new_pieces(self, item: Item) -> list[str]:
        return choose_pieces(item, self._wish.vocabulary.words, self.chance)

    def _word_for_pattern(self, item: Item) -> str:
        known_words = self._wish.vocabulary.words
        if self.chance.random() >= (1 - _CHANCE_PER_KNOWN_WORD) ** len(known_words):
            return self.chance.choice(known_words)
        is_alone = item.key in self._keys_outside_lists
        most = _MOST_EXTRA_ROUNDS if is_alone else _MOST_EXTRA_ROUNDS_IN_A_LIST
        extra_rounds = min(self._wish.size, most) + 1

        def pick_rounds(low: int, high: int) -> int:
            return self.chance.randint(low, min(high, low + extra_rounds))

        return patterns.word_for(item.pattern, patterns.Picker(pick_rounds, self._pick_option))

    @cached_property
    def _keys_outside_lists(self) -> set[int]:
        lines = [statement for statement in self._format.body if isinstance(statement, Line)]
        return {item.key for item in items_in(lines) if not item.size}

    def _pick_option(self, low: int, high: int) -> int:
        if self.chance.random() < _SHARE_OF_FREE_OPTIONS:
            return self.chance.randint(low, high)
        return self.chance.randint(low, min(high, low + 1))

    def _has_value_pin(self, item: Item) -> bool:
        return item.key in self._pins and not self._pins[item.key].startswith(SIZE_PREFIX)

    def _pinned_value(self, item: Item, low: int, high: int) -> Any:
        """Uses up the item's pin, and returns a value that reaches its mark."""
        pin = self._pins.pop(item.key)
        if pin.startswith(OPTION_PREFIX):
            return self._text_with(item, pin.removeprefix(OPTION_PREFIX), low, high)
        range_index, _, end_name = pin.rpartition(" ")
        if range_index:
            start, end = item.ranges[int(range_index)]
            low, high = start.least, end.most
        bound = low if end_name == MIN else high
        if item.kind is ItemKind.NUMBER:
            return bound
        if item.pattern:
            picker = patterns.Picker(min if end_name == MIN else max, self.chance.randint)
            return patterns.word_for(item.pattern, picker, most_rounds=patterns.UNBOUNDED)
        return self._text(item, bound, bound)

    def _text_with(self, item: Item, option: str, low: int, high: int) -> str:
        """Returns this word of a choice, or a random word that holds this letter."""
        if item.kind is not ItemKind.WORD:
            return option
        word = self._text(item, low, high)
        if option == " ":  # a space is kept only between two letters
            return f"{word[:1]} {word[2:] or word[:1]}"
        return option + word[1:]


def _arranged(
    drawn: list[Any], arrangement: _Arrangement, size: int, chance: random.Random
) -> list[Any]:
    """Returns an array of `size` values, made by repeating and ordering those that were drawn."""
    if arrangement is _Arrangement.NEARLY_EQUAL and len(drawn) == 2:
        usual, odd_one = drawn
        values = [usual] * size
        values[chance.choice([0, size - 1, chance.randrange(size)])] = odd_one
        return values
    values = list(islice(cycle(drawn), size))
    if arrangement in (_Arrangement.SORTED, _Arrangement.REVERSED):
        values.sort(reverse=arrangement is _Arrangement.REVERSED)
    return values


def _names_that_count_cases(format: Format) -> frozenset[str]:
    """Returns the names that count test cases: rounds which have sizes of their own."""
    names: set[str] = set()
    for statement in statements(format.body):
        if isinstance(statement, Repeat):
            inner_names = {item.name for item in items_in(statement.body)}
            if inner_names & format.sizing_names:
                names |= statement.size.names
    return frozenset(names)
