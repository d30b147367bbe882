"""The lower half of the assembler: turns a suggested value, or none, into an allowed one."""

import contextlib
import math
import random
import time
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, Protocol

from judge.format.budget import OutOfBudgetError
from judge.format.generate.mending import all_values, clamped, make_distinct, ranks_of, simplest
from judge.format.syntax.expression import INDEX, Expression, UndefinedError, nodes
from judge.format.syntax.matching import fits_pattern
from judge.format.syntax.operators import NUMBER_TYPES
from judge.format.syntax.position import FormatPosition
from judge.format.syntax.rules import Environment
from judge.format.syntax.tree import Edges, Format, Frame, Item, ItemKind, OneOf, Repeat, Total

LETTERS_PER_VALUE = 4
"""So many letters of a word count as one value towards the size of an input."""
_NEIGHBOURS = 39
"""How far to look on each side of a number that breaks its item's condition."""
_FRESH_PROPOSALS = 8
_MOST_UNUSED_TRIES = 100
_LONGEST_RANGE = 1 << 62  # `bisect` needs a length that fits a machine word

# Looking up a member of an enumeration is slow, and this one is needed for every value.
_WORD = ItemKind.WORD


class DeadEndError(Exception):
    """With the values chosen so far, nothing fits at this place in the format."""

    def __init__(self, place: FormatPosition, reason: str) -> None:
        super().__init__(reason)
        self.place = place


class TooLargeError(Exception):
    """The input would hold more values than were allowed."""


class Proposer(Protocol):
    """Suggests what to put into an input. A suggestion need not be valid."""

    chance: random.Random
    attempt: int
    """How often the current round has failed. The more often, the freer the proposals should be."""

    def value(self, item: Item, low: int, high: int) -> Any:
        """Suggests one value of an item."""

    def values(self, item: Item, size: int, low: int, high: int) -> list[Any]:
        """Suggests the values of an array, or of a column of lines."""

    def count(self, key: int, low: int, high: int) -> int:
        """Suggests the size of an array or a repeat whose count is not in the input."""

    def different_rounds(self, repeat: Repeat, count: int) -> int:
        """Says how many of a repeat's `count` rounds to make. The others may be copies of them."""

    def line(self, choice: OneOf) -> int:
        """Suggests the index of a line of a `one of`."""

    def edges(self, edges: Edges, vertices: int, size: int) -> Iterator[tuple[int, int]]:
        """Suggests the edges of a graph."""


class ItemValues:
    """Makes the values of items, and keeps account of the input's size.

    A value is taken from a given frame, or else from the proposer, or else it is the simplest one.
    It is then mended to fit. Methods raise DeadEndError if that fails.
    """

    def __init__(self, format: Format, proposer: Proposer | None, most_values: int) -> None:
        self._format = format
        self._proposer = proposer
        self._room = most_values
        """How many more values the input may hold."""
        self._values = Environment(format)
        self._rounds_to_come = 0
        """How many rounds of the enclosing repeats follow the current one."""
        self._unused: dict[int, tuple[int, int, Iterator[Any]]] = {}
        """By the key of a `distinct` field: its latest bounds, and the values not yet searched."""
        self.deadline: Callable[[], float] = lambda: math.inf
        """When to give up with OutOfBudgetError, by `time.monotonic`."""
        self.work = 0
        """How many values have been made or tried."""

    def _check_time(self) -> None:
        if time.monotonic() > self.deadline():
            raise OutOfBudgetError

    def _spend(self, values: int) -> None:
        self._room -= values
        if self._room < 0:
            raise TooLargeError
        self.work += values

    def _evaluate(self, expression: Expression, place: FormatPosition) -> Any:
        try:
            return expression.value(self._values)
        except UndefinedError as error:
            raise DeadEndError(place, f"{expression.text} {error}") from None

    def _length(
        self, part: Item | Repeat | Edges, size: Expression, given: list[Any] | None
    ) -> int:
        """Returns how many elements an array, a repeat or a graph gets, and spends that room."""
        length: int = self._evaluate(size, part.place)
        is_possible = length >= 0
        if not isinstance(part, Edges) and part.largest_size:
            least, most = max(length, 0), self._evaluate(part.largest_size, part.place)
            is_possible = least <= most
            if is_possible and given is None and self._proposer:
                wanted = self._proposer.count(part.key, least, most)
            else:
                wanted = len(given or ())
            length = min(max(wanted, least), most)
        if not is_possible:
            raise DeadEndError(part.place, f"{size.text} is negative, or beyond the greatest count")
        self._spend(length)
        return length

    def _start_rounds(self, part: Repeat | Edges) -> None:
        self._values.start_rounds(part)
        for key in part.distinct_keys:
            self._unused.pop(key, None)

    def _fill_items(self, items: tuple[Item, ...], given: Frame, frame: Frame) -> None:
        """Puts a value for each item of a line into `frame`."""
        for item in items:
            suggestion = given.get(item.key)
            if item.size:
                length = self._length(item, item.size, suggestion)
                value = self._many_values(item, length, suggestion or [])
            else:
                value = self._one_value(item, suggestion, self._values.taken.get(item.key))
            frame[item.key] = value
            self._values.bind(item.name, value)
            if item.key in self._values.totals:
                exceeded = self._values.add_to_sums(item)
                if exceeded:
                    total, _ = exceeded
                    raise DeadEndError(total.place, "the sum is too large")

    def _bounds(self, item: Item, value_count: int) -> tuple[int, int]:
        """Returns the current bounds for so many values of an item."""
        low, high = self._evaluate(item.low, item.place), self._evaluate(item.high, item.place)
        if item.kind is _WORD:
            low = max(low, 1 if item.size else 0)  # in an array, an empty word would leave no trace
            if low * value_count // LETTERS_PER_VALUE > self._room:
                raise TooLargeError
        if item.key in self._values.totals and not item.size:
            high = self._highest_within_sums(item, low, high)
        if low > high:
            raise DeadEndError(item.place, f"no value fits {item.text}")
        return low, high

    def _highest_within_sums(self, item: Item, low: int, high: int) -> int:
        """Lowers `high` until each sum keeps room for the rounds to come."""
        for index, total in self._values.totals[item.key]:
            reserved = self._values.sums[index] + self._rounds_to_come * max(total.term.least, 0)
            excess = partial(self._excess, item, total, reserved)
            if low < high:
                high = _highest_without_excess(excess, low, high)
        return high

    def _excess(self, item: Item, total: Total, reserved: int, value: int) -> int:
        """Returns by how much a sum would pass its limit if the item had this value or length."""
        # Only a word's length is summed, so a range can stand in for the word.
        self._values[item.name] = range(value) if item.kind is _WORD else value
        room = self._evaluate(total.limit, total.place) - reserved
        return int(self._evaluate(total.term, total.place) - room)

    def _one_value(self, item: Item, given: Any, taken: set[Any] | None = None) -> Any:
        """Returns an allowed value near the given one. It is none of those that are `taken`."""
        low, high = self._bounds(item, value_count=1)
        if given is None:
            propose = self._proposer.value if self._proposer else simplest
            given = propose(item, low, high)
        for candidate in chain([given], self._alternatives(item, given, low, high)):
            value = clamped(item, candidate, low, high)
            if not (taken and value in taken) and self._allows(item, value, low, high):
                self._spend(len(value) // LETTERS_PER_VALUE if isinstance(value, str) else 0)
                return value
            self.work += 1
        rule = item.where.text if item.where else item.text
        raise DeadEndError(item.place, f"no value was found that fits {rule}")

    def _allows(self, item: Item, value: Any, low: int, high: int) -> bool:
        """Checks the rules that clamping does not ensure."""
        if item.kind is _WORD and not low <= len(value) <= high:
            return False
        if item.pattern and (value != value.strip() or not fits_pattern(item, value)):
            return False
        if item.ranges and not any(start <= value <= end for start, end in self._ranges(item)):
            return False
        self._values[item.name] = value
        try:
            return not item.where or bool(item.where.value(self._values))
        except UndefinedError:
            return False

    def _ranges(self, item: Item) -> list[tuple[int, int]]:
        return [
            (self._evaluate(start, item.place), self._evaluate(end, item.place))
            for start, end in item.ranges
        ]

    def _alternatives(self, item: Item, refused: Any, low: int, high: int) -> Iterator[Any]:
        """Yields what to try after a value was refused: new proposals, then a fixed search."""
        if self._proposer:
            self._proposer.attempt += 1
            proposals = [self._proposer.value(item, low, high) for _ in range(_FRESH_PROPOSALS)]
            self._proposer.attempt -= 1
            yield from proposals
        if item.key in self._values.taken and not item.pattern:
            yield from islice(self._unused_values(item, low, high), _MOST_UNUSED_TRIES)
        if item.kind is ItemKind.CHOICE:
            yield from item.options
        elif item.kind is _WORD:
            yield from self._words_in_condition(item)
            yield simplest(item, low, high)
        else:
            numbers = _promising_numbers(refused, self._landmarks(item))
            in_bounds = [number for number in numbers if low <= number <= high]
            yield from sorted(in_bounds, key=lambda number: (abs(number - refused), number))

    def _unused_values(self, item: Item, low: int, high: int) -> Iterator[Any]:
        """Yields values that a `distinct` field has not had, starting with the simplest.

        While the bounds stay the same, the search goes on where it stopped in an earlier round.
        """
        taken = self._values.taken[item.key]
        if item.kind is ItemKind.NUMBER and item.high.names and high not in taken:
            yield high  # a bound that grows with each round would restart the search every time
        if item.key not in self._unused or self._unused[item.key][:2] != (low, high):
            self._unused[item.key] = low, high, all_values(item, low, high)
        for value in self._unused[item.key][2]:
            if value not in taken:
                yield value
        del self._unused[item.key]  # a value that was refused may suit a later round

    def _words_in_condition(self, item: Item) -> list[str]:
        """Returns the other words in the item's condition, and one from each list of words."""
        if item.where is None:
            return []
        words = []
        for node in nodes(item.where):
            if item.name in node.names:
                continue
            with contextlib.suppress(UndefinedError):
                value = node.value(self._values)
                if isinstance(value, list) and value:
                    value = self._proposer.chance.choice(value) if self._proposer else value[0]
                if isinstance(value, str):
                    words.append(value)
        return words

    def _landmarks(self, item: Item) -> list[int]:
        """Returns the ends of the item's ranges, and the other numbers in its condition."""
        landmarks = list(chain.from_iterable(self._ranges(item)))
        if item.where:
            for node in nodes(item.where):
                if node.type in NUMBER_TYPES and item.name not in node.names:
                    with contextlib.suppress(UndefinedError):
                        landmarks.append(int(node.value(self._values) * 10**item.decimals))
        return landmarks

    def _many_values(self, item: Item, length: int, given: list[Any]) -> list[Any]:
        """Returns so many values of an item, of which the first are near those that are given."""
        if length == 0:
            return []
        bounds_vary = INDEX in item.names
        low, high = (item.low.least, item.high.most) if bounds_vary else self._bounds(item, length)
        values = given[:length]
        # With bounds such as `1..index`, each value is proposed later, within its own bounds.
        proposes_singly = bounds_vary and item.where is None
        if self._proposer and len(values) < length and not proposes_singly:
            values += self._proposer.values(item, length - len(values), low, high)
        if item.kind is ItemKind.PERMUTATION:
            values = ranks_of(values, length)
        missing = length - len(values)
        if item.is_simple:
            return self._mend_together(
                item, values + [simplest(item, low, high)] * missing, low, high
            )
        return self._mend_one_by_one(item, values + [None] * missing)

    def _mend_together(self, item: Item, values: list[Any], low: int, high: int) -> list[Any]:
        """The fast way to mend values, if all have the same bounds and there is no condition."""
        if item.options:  # a long column has few different words
            mended = {word: clamped(item, word, low, high) for word in set(values)}
            values = [mended[word] for word in values]
        elif min(values) < low or max(values) > high:
            values = [clamped(item, value, low, high) for value in values]
        if item.kind is _WORD:
            self._spend(sum(map(len, values)) // LETTERS_PER_VALUE)
        may_repeat = item.distinct and item.kind is not ItemKind.PERMUTATION
        if may_repeat and not make_distinct(item, values, low, high):
            raise DeadEndError(item.place, f"{item.text} holds too few distinct values")
        return sorted(values) if item.ordered else values

    def _mend_one_by_one(self, item: Item, given: list[Any]) -> list[Any]:
        outer_index = self._values.get(INDEX)
        values = []
        taken: set[Any] = set()
        for index, suggestion in enumerate(given, 1):
            self._check_time()
            self._values[INDEX] = index
            value = self._one_value(item, suggestion, taken)
            values.append(value)
            if item.distinct:
                taken.add(value)
        if item.ordered:
            values.sort()
            for index, value in enumerate(values, 1):  # each must still fit at its new index
                self._values[INDEX] = index
                if self._one_value(item, value) != value:
                    raise DeadEndError(item.place, "no sorted values were found that fit")
        self._values[INDEX] = outer_index
        return values


def _highest_without_excess(excess: Callable[[int], int], low: int, high: int) -> int:
    """Returns the highest value at which a sum is not too large, or else `low`."""
    too_much = excess(high)
    if too_much <= 0:
        return high
    # Most sums are of the values themselves, which needs no search.
    guess = high - too_much
    if guess >= low and excess(guess) <= 0 and excess(guess + 1) > 0:
        return guess
    candidates = range(low, min(high, low + _LONGEST_RANGE) + 1)
    fitting = bisect_right(candidates, 0, key=excess)
    return low + max(0, fitting - 1)


def _promising_numbers(refused: int, landmarks: list[int]) -> set[int]:
    """Returns numbers that may meet a condition which the refused number broke.

    For `d % 1000 == 7`, the landmarks are 1000 and 7. If 5432 was refused, the result has its
    neighbours, the landmarks and theirs, their sums and differences, and 5007 and 6007.
    """
    numbers = set(range(refused - _NEIGHBOURS, refused + _NEIGHBOURS + 1)) - {refused}
    for landmark in landmarks:
        numbers.update((landmark - 1, landmark, landmark + 1))
        for other in landmarks:
            numbers.update((landmark + other, landmark - other))
        if landmark != 0:
            multiple = refused // landmark * landmark
            for remainder in (0, *landmarks):
                numbers.update((multiple + remainder, multiple + landmark + remainder))
    return numbers
