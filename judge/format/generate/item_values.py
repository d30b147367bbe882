"""Turns a proposed value of an item, or none, into one that the item allows."""

import contextlib
import math
import random
import re
import time
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import chain, product
from typing import Any, Protocol

from judge.format.budget import OutOfBudgetError
from judge.format.syntax import patterns
from judge.format.syntax.expression import INDEX, Expression, UndefinedError, nodes
from judge.format.syntax.matching import fits_pattern
from judge.format.syntax.rules import Environment
from judge.format.syntax.tree import Edges, Format, Frame, Item, OneOf, Place

_NEAR = 40
_FRESH_TRIES = 8


class DeadEndError(Exception):
    """With the values chosen so far, nothing fits at this place."""

    def __init__(self, place: Place, reason: str) -> None:
        super().__init__(reason)
        self.place = place


class TooLargeError(Exception):
    """The input would hold more values than were allowed."""


class Proposer(Protocol):
    chance: random.Random
    attempt: int
    """How often the present round has failed. The more, the freer the proposals should be."""

    def value(self, item: Item, low: int, high: int) -> Any: ...

    def values(self, item: Item, size: int, low: int, high: int) -> list[Any]: ...

    def count(self, key: int, low: int, high: int) -> int: ...

    def line(self, choice: OneOf) -> int: ...

    def edges(self, edges: Edges, vertices: int, size: int) -> Iterator[tuple[int, int]]: ...


def simplest(item: Item, low: int, high: int) -> Any:
    if item.pattern:
        return patterns.word_for(item.pattern)
    if item.kind in ("word", "choice"):
        return _first_letter(item) * low
    return min(max(0, low), high)


def _first_letter(item: Item) -> str:
    return item.options[item.options[0] == " "]


class ItemValues:
    """Takes each value from a frame, else from the proposer, else the simplest; then mends it."""

    def __init__(self, format: Format, proposer: Proposer | None, most_values: int) -> None:
        self._format = format
        self._proposer = proposer
        self._room = most_values
        self._values = Environment(format)
        self._passes_to_come = 0
        self.deadline: Callable[[], float] = lambda: math.inf
        """When to give up with OutOfBudgetError, by `time.monotonic`."""
        self.work = 0
        """How many values have been made or tried."""

    def _evaluate(self, expression: Expression, place: Place) -> Any:
        try:
            return expression.value(self._values)
        except UndefinedError as error:
            raise DeadEndError(place, f"{expression.text} {error}") from None

    def _size(
        self, size: Expression, place: Place, key: int, largest: Expression | None, given: Any
    ) -> int:
        """Returns a count. Up to `largest`, it is the length of what is `given`, or a proposal."""
        value: int = self._evaluate(size, place)
        if largest:
            least, most = max(value, 0), self._evaluate(largest, place)
            proposes = given is None and self._proposer and least <= most
            wanted = (
                self._proposer.count(key, least, most)
                if proposes and self._proposer
                else len(given or ())
            )
            value = min(max(wanted, least), most) if least <= most else -1
        if value < 0:
            raise DeadEndError(place, f"{size.text} is negative, or beyond the greatest count")
        self._spend(value)
        return value

    def _spend(self, values: int) -> None:
        self._room -= values
        if self._room < 0:
            raise TooLargeError
        self.work += values

    def _bounds(self, item: Item, size: int) -> tuple[int, int]:
        low, high = self._evaluate(item.low, item.place), self._evaluate(item.high, item.place)
        if item.kind == "word":
            low = max(low, bool(item.size))  # in an array, an empty word would leave no trace
            if low * size > 4 * self._room + 3:
                raise TooLargeError
        if item.key in self._values.totals and not item.size:
            high = self._within_totals(item, low, high)
        if low > high:
            raise DeadEndError(item.place, f"no value fits {item.text}")
        return low, high

    def _items(self, items: tuple[Item, ...], given: Frame, frame: Frame) -> None:
        for item in items:
            if item.size:
                value = self._array(item, item.size, given.get(item.key))
            else:
                value = self._single(item, given.get(item.key))
            frame[item.key] = value
            self._values.bind(item.name, value)
            if item.key in self._values.totals and (broken := self._values.exceeded_total(item)):
                raise DeadEndError(broken[0].place, "the sum is too large")

    def _single(self, item: Item, given: Any, taken: set[Any] | None = None) -> Any:
        """Returns a value near to the given one. It is none of those that are `taken`."""
        low, high = self._bounds(item, 1)
        if given is None:
            given = self._proposal(item, low, high)
        for value in chain([given], self._alternatives(item, given, low, high)):
            value = _clamped(item, value, low, high)
            if not (taken and value in taken) and self._allows(item, value, low, high):
                self._spend(len(value) // 4 if isinstance(value, str) else 0)
                return value
            self.work += 1
        raise DeadEndError(item.place, f"no value was found that fits {(item.where or item).text}")

    def _proposal(self, item: Item, low: int, high: int) -> Any:
        return (self._proposer.value if self._proposer else simplest)(item, low, high)

    def _allows(self, item: Item, value: Any, low: int, high: int) -> bool:
        if item.kind == "word" and not low <= len(value) <= high:
            return False
        if item.pattern and not (value == value.strip() and fits_pattern(item, value)):
            return False
        if item.ranges and not any(start <= value <= end for start, end in self._ranges(item)):
            return False
        self._values[item.name] = value
        try:
            return not item.where or bool(item.where.value(self._values))
        except UndefinedError:
            return False

    def _ranges(self, item: Item) -> list[list[int]]:
        return [[self._evaluate(end, item.place) for end in ends] for ends in item.ranges]

    def _alternatives(self, item: Item, value: Any, low: int, high: int) -> Iterator[Any]:
        if self._proposer:
            self._proposer.attempt += 1
            fresh = [self._proposer.value(item, low, high) for _ in range(_FRESH_TRIES)]
            self._proposer.attempt -= 1
            yield from fresh
        if item.kind in ("word", "choice"):
            yield from item.options if item.kind == "choice" else [simplest(item, low, high)]
            return
        # A condition is often met at, beside or at a multiple of something else that it names.
        others = [end for ends in self._ranges(item) for end in ends]
        for node in nodes(item.where) if item.where else ():
            if node.kind in ("integer", "real") and item.name not in node.names:
                with contextlib.suppress(UndefinedError):
                    others.append(int(node.value(self._values) * 10**item.decimals))
        near = [value + sign * step for step in range(1, _NEAR) for sign in (-1, 1)]
        near += (each + step for each in others for step in (0, -1, 1))
        near += (value // a * a + b + c for a in others if a for b in (0, *others) for c in (0, a))
        near += (a + sign * b for a in others for b in others for sign in (1, -1))
        yield from sorted({x for x in near if low <= x <= high}, key=lambda x: (abs(x - value), x))

    def _within_totals(self, item: Item, low: int, high: int) -> int:
        """Lowers `high` so that each sum keeps room for the passes still to come."""
        for index, total in self._values.totals[item.key]:
            reserved = self._values.sums[index] + self._passes_to_come * max(total.term.least, 0)

            def excess(value: int, total: Any = total, reserved: int = reserved) -> int:
                self._values[item.name] = range(value) if item.kind == "word" else value
                room = self._evaluate(total.limit, total.place) - reserved
                return int(self._evaluate(total.term, total.place) - room)

            if low < high and excess(high) > 0:
                candidates = range(low, min(high, low + (1 << 62)) + 1)
                high = low + max(0, bisect_right(candidates, 0, key=excess) - 1)
        return high

    def _array(self, item: Item, size: Expression, given: list[Any] | None) -> list[Any]:
        length = self._size(size, item.place, item.key, item.largest_size, given)
        return self._column(item, length, given or [])

    def _column(self, item: Item, length: int, given: list[Any]) -> list[Any]:
        """Returns so many values of an item, of which the first are near to those `given`."""
        if not length:
            return []
        values = given[:length]
        varies = INDEX in item.names
        low, high = (item.low.least, item.high.most) if varies else self._bounds(item, length)
        if self._proposer and len(values) < length and not (varies and item.where is None):
            values += self._proposer.values(item, length - len(values), low, high)
        if item.kind == "permutation":
            values += range(1 << 60, (1 << 60) + length - len(values))
            for rank, index in enumerate(sorted(range(length), key=values.__getitem__), 1):
                values[index] = rank
        if not item.is_simple:
            return self._one_by_one(item, values + [None] * (length - len(values)))
        values += [simplest(item, low, high)] * (length - len(values))
        if item.options or min(values) < low or max(values) > high:
            values = [_clamped(item, value, low, high) for value in values]
        if item.kind == "word":
            self._spend(sum(map(len, values)) // 4)
        if item.distinct and item.kind != "permutation":
            _make_distinct(item, values, low, high)
        return sorted(values) if item.ordered else values

    def _one_by_one(self, item: Item, given: list[Any]) -> list[Any]:
        outer = self._values.get(INDEX)
        values: list[Any] = []
        taken: set[Any] = set()
        for self._values[INDEX], value in enumerate(given, 1):
            self._check_time()
            values.append(self._single(item, value, taken))
            taken.update(values[-1:] if item.distinct else ())
        # Once they are sorted, each must still fit its place.
        for self._values[INDEX], value in enumerate(sorted(values) if item.ordered else (), 1):
            if self._single(item, value) != value:
                raise DeadEndError(item.place, "no sorted values were found that fit")
        self._values[INDEX] = outer
        return sorted(values) if item.ordered else values

    def _check_time(self) -> None:
        if time.monotonic() > self.deadline():
            raise OutOfBudgetError


def _clamped(item: Item, value: Any, low: int, high: int) -> Any:
    if item.kind == "choice" or item.pattern:
        return value
    if item.kind != "word":
        return min(max(value, low), high)
    if item.balanced:
        return _balanced(
            value, min(max(len(value) + len(value) % 2, low + low % 2), high - high % 2)
        )
    word = value[:high].ljust(low, _first_letter(item))
    # Few statements allow a space at either end, or two in a row.
    return re.sub(r"^ | $|(?<= ) ", lambda _: _first_letter(item), word) if " " in word else word


def _balanced(word: str, length: int) -> str:
    letters: list[str] = []
    depth = 0
    for letter in word.ljust(length, ")")[:length]:
        opens = depth < length - len(letters) and (letter == "(" or not depth)
        letters.append("(" if opens else ")")
        depth += 1 if opens else -1
    return "".join(letters)


def _make_distinct(item: Item, values: list[Any], low: int, high: int) -> None:
    """Replaces each repeat with the simplest value that is still free."""
    everything: Iterator[Any]
    if item.kind == "word":
        lengths = range(low, high + 1)
        everything = (
            "".join(w) for length in lengths for w in product(item.options, repeat=length)
        )
    elif item.kind == "choice":
        everything = iter(item.options)
    else:
        start = simplest(item, low, high)
        everything = chain(range(start, high + 1), range(start - 1, low - 1, -1))
    taken = set(values)
    free = (value for value in everything if value not in taken)
    seen = set()
    for index, value in enumerate(values):
        if value in seen:
            values[index] = next(free, None)
            if values[index] is None:
                raise DeadEndError(item.place, f"{item.text} holds too few distinct values")
        seen.add(value)
