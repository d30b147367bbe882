"""Shrinks an input through its format, so that every candidate is valid.

This is a greedy search. A pass edits the input's values, the assembler makes the result valid, and
the candidate is kept if it is simpler and still fails. Passes that make the input shorter run until
they achieve nothing more; only then do the slower passes lower single values.

Say a program fails whenever a number in `a[n]` is over 50. From n = 5 and 8 3 77 20 4, lowering the
count leaves 8 3 77, deleting pieces leaves 77, and lowering that value leaves 51.
"""

import contextlib
import math
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from judge.format.budget import OutOfBudgetError
from judge.format.generate.assemble import reassembled
from judge.format.generate.mending import simplest
from judge.format.generate.slots import Edits, Slot, edit, slots
from judge.format.shrink.deletions import (
    change_all,
    slots_that_see,
    without_pieces,
    without_vertices,
)
from judge.format.shrink.reducer import chunks, exhaust, lower
from judge.format.syntax.expression import LARGEST_BITS
from judge.format.syntax.tree import TEXT_KINDS, Edges, Format, Frame, Item, ItemKind, U, V

FirstFailing = Callable[[Iterable[bytes]], int | None]
"""Tries inputs in order, and returns the position of the first that fails as the original did."""

_BEYOND_ANY_BOUND = 1 << (LARGEST_BITS + 100)
"""The assembler clamps this to an item's upper bound, whatever that is."""
_FROM_THE_START = sys.maxsize
_MOST_SHARED_NUMBERS = 20
_SIMPLE_LETTERS = ("a", "0", "1", "A")


class _Cost(NamedTuple):
    """Orders inputs by simplicity: first by their length, then by their values from the left."""

    length: int
    ranks: list[int]
    """For each number, letter, choice and vertex, how far it is from the simplest."""


class Shrinker:
    """Shrinks one input. `frame` is the simplest failing input so far.

    A pass is a method that works on the slot at one position. Slots are addressed by position since
    every success replaces them all, and a slot keeps its position while later ones come and go.
    """

    def __init__(
        self, format: Format, frame: Frame, first_failing: FirstFailing, deadline: float = math.inf
    ) -> None:
        self._format = format
        self._first_failing = first_failing
        self._deadline = deadline
        self._keep(frame)

    def shrink(self) -> Frame:
        """Returns the best input, once no pass improves it or the budget is used up."""
        with contextlib.suppress(OutOfBudgetError):
            while True:
                cost_before = self._cost
                self._run_coarse_passes()
                if self._cost == cost_before:
                    self._lower_shared_numbers()
                    self._for_each_slot(self._simplify_each_value)
                if self._cost == cost_before:
                    break
        return self.frame

    def _run_coarse_passes(self) -> None:
        self._for_each_slot(self._lower_count)
        self._for_each_slot(self._simplify_all_values)
        self._for_each_slot(self._delete)
        self._for_each_slot(self._concentrate)

    def _for_each_slot(self, run_pass: Callable[[int], None]) -> None:
        position = 0
        while position < len(self._slots):
            run_pass(position)
            position += 1

    def _keep(self, frame: Frame) -> None:
        self.frame = frame
        self._slots = list(slots(self._format.body, frame, {}))
        self._cost = _cost_of(self._format, frame)

    def _try(self, candidates: Iterable[Edits]) -> int | None:
        """Keeps the first candidate that is simpler and still fails, and returns its position."""
        offered: list[tuple[int, Frame]] = []

        def simpler_inputs() -> Iterator[bytes]:
            for position, edits in enumerate(candidates):
                frame = self._assemble(edits)
                if frame is not None and _cost_of(self._format, frame) < self._cost:
                    offered.append((position, frame))
                    yield self._format.render(frame)

        index = self._first_failing(simpler_inputs())
        if index is None:
            return None
        position, frame = offered[index]
        self._keep(frame)
        return position

    def _try_one(self, edits: Edits) -> bool:
        return self._try([edits]) is not None

    def _assemble(self, edits: Edits) -> Frame | None:
        """Returns the valid input that the edits lead to, if there is one."""
        if time.monotonic() > self._deadline:
            raise OutOfBudgetError
        # An input that has grown cannot be simpler, so the assembler may give up on it early.
        return reassembled(self._format, self.frame, edits, most_values=2 * self._cost.length + 100)

    def _exhaust(
        self, position: int, edits_of: Callable[[Slot], Iterable[Edits]], back: int
    ) -> None:
        def candidates() -> Iterable[Edits]:
            return edits_of(self._slots[position]) if position < len(self._slots) else ()

        exhaust(candidates, self._try, back)

    def _is_count(self, slot: Slot) -> bool:
        """Says whether a slot is a single number that sets a length."""
        item = slot.part
        is_sizing = isinstance(item, Item) and item.name in self._format.sizing_names
        return is_sizing and isinstance(slot.value, int)

    def _free_numbers(self, candidates: list[Slot]) -> list[Slot]:
        """Returns the slots that hold numbers which set no length."""
        return [
            slot
            for slot in candidates
            if isinstance(slot.part, Item)
            and slot.part.kind is ItemKind.NUMBER
            and slot.part.name not in self._format.sizing_names
        ]

    def _lower_count(self, position: int) -> None:
        """Lowers a count, which cuts the end off whatever it counts."""
        if self._is_count(self._slots[position]):
            self._lower_number(position, index=None)

    def _lower_number(self, position: int, index: int | None) -> None:
        """Moves a single number, or an array's element at `index`, towards its simplest value."""
        slot = self._slots[position]
        item = slot.part
        assert isinstance(item, Item)
        value = slot.value if index is None else slot.value[index]
        target = simplest(item, item.low.least, item.high.most)
        direction = 1 if value > target else -1

        def accepts(distance: int) -> bool:
            if position >= len(self._slots) or self._slots[position].part is not item:
                return False
            current = self._slots[position]
            number = target + direction * distance
            if index is None:
                return self._try_one(edit(current, number))
            return self._try_one(_edit_element(current, index, number))

        lower(abs(value - target), accepts)

    def _simplify_all_values(self, position: int) -> None:
        """Changes all the values of an item at once, in every round. Runs at its first slot."""
        item = self._slots[position].part
        if not isinstance(item, Item):
            return
        if any(self._slots[earlier].part is item for earlier in reversed(range(position))):
            return
        item_slots = [slot for slot in self._slots[position:] if slot.part is item]
        changes = _simplifications(item, item_slots)
        self._try(change_all(item_slots, change) for change in changes)

    def _delete(self, position: int) -> None:
        """Removes pieces of a sequence, and vertices of a graph."""
        # Each removal comes in up to two variants, so the search resumes two places back.
        self._exhaust(position, lambda slot: without_pieces(slot, self._slots), back=2)
        self._exhaust(position, lambda slot: without_vertices(slot, self._slots), back=2)

    def _concentrate(self, position: int) -> None:
        """Lowers a count while all the numbers in its scope go to their upper or lower bounds.

        An overflow needs the fewest values when each is extreme, but no smaller step gets there.
        """
        if not self._is_count(self._slots[position]):
            return

        def accepts(extreme: int, count: int) -> bool:
            counter = self._slots[position]
            numbers = self._free_numbers(slots_that_see(counter, self._slots))
            return self._try_one(change_all(numbers, lambda _: extreme) | edit(counter, count))

        for extreme in (_BEYOND_ANY_BOUND, -_BEYOND_ANY_BOUND):
            if accepts(extreme, self._slots[position].value - 1):
                lower(self._slots[position].value, partial(accepts, extreme))

    def _lower_shared_numbers(self) -> None:
        """Lowers equal numbers at once, so that equal points and the two of a pair stay equal."""
        occurrences = Counter(_values_in(self._free_numbers(self._slots)))
        for number, count in occurrences.most_common(_MOST_SHARED_NUMBERS):
            if count > 1:
                self._lower_everywhere(number)

    def _lower_everywhere(self, number: int) -> None:
        def accepts(magnitude: int) -> bool:
            nonlocal number
            replacement = magnitude if number > 0 else -magnitude
            numbers = self._free_numbers(self._slots)
            edits = change_all(numbers, lambda value: replacement if value == number else value)
            if not self._try_one(edits):
                return False
            number = replacement
            return True

        lower(abs(number), accepts)

    def _simplify_each_value(self, position: int) -> None:
        item = self._slots[position].part
        if not isinstance(item, Item):
            return
        if item.size:
            for index in range(len(self._slots[position].value)):
                self._simplify_element(item, position, index)
        elif item.kind in TEXT_KINDS:
            self._exhaust(position, partial(_edits_of_word, item), back=_FROM_THE_START)
        else:
            self._lower_number(position, index=None)

    def _simplify_element(self, item: Item, position: int, index: int) -> None:
        slot = self._slots[position]
        if index >= len(slot.value):  # a repair after an earlier success has shortened the array
            return
        if item.kind in TEXT_KINDS:
            words = _simpler_words(item, slot.value[index])
            self._try(_edit_element(slot, index, word) for word in words)
        else:
            self._lower_number(position, index)


def _cost_of(format: Format, frame: Frame) -> _Cost:
    ranks: list[int] = []
    for slot in slots(format.body, frame, {}):
        part = slot.part
        if isinstance(part, Edges):
            for edge in slot.value:
                ranks += (edge[U], edge[V])
        elif isinstance(part, Item):
            ranks += _ranks(part, slot.value if part.size else [slot.value])
    return _Cost(len(ranks), ranks)


def _ranks(item: Item, values: list[Any]) -> Iterable[int]:
    """Ranks letters and choices by their order, and numbers as 0, 1, -1, 2, -2 and so on."""
    if item.pattern:
        return map(ord, "".join(values))
    if item.options:
        symbols = "".join(values) if item.kind is ItemKind.WORD else values
        return map(item.options.index, symbols)
    return [2 * value if value >= 0 else 1 - 2 * value for value in values]


def _values_in(item_slots: list[Slot]) -> Iterator[Any]:
    for slot in item_slots:
        yield from slot.value if slot.part.size else [slot.value]


def _edit_element(slot: Slot, index: int, element: Any) -> Edits:
    return edit(slot, [*slot.value[:index], element, *slot.value[index + 1 :]])


def _simplifications(item: Item, item_slots: list[Slot]) -> list[Callable[[Any], Any]]:
    """Returns functions to apply to all of an item's values, the most drastic first.

    Words keep their lengths. Numbers become zero, or keep only their signs, or only their order.
    """
    if item.kind is ItemKind.WORD:
        return [lambda word: simplest(item, len(word), len(word))]
    if item.kind is ItemKind.CHOICE:
        return [lambda _: item.options[0]]
    values = sorted(set(_values_in(item_slots)))
    negatives = sum(value < 0 for value in values)
    lowest = simplest(item, item.low.least, item.high.most) - negatives
    compressed = {value: lowest + rank for rank, value in enumerate(values)}
    return [lambda _: 0, lambda value: max(-1, min(value, 1)), compressed.__getitem__]


def _edits_of_word(item: Item, slot: Slot) -> Iterator[Edits]:
    return (edit(slot, word) for word in _simpler_words(item, slot.value))


def _simpler_words(item: Item, word: str) -> Iterator[str]:
    """Yields words that may be simpler than this one, the most drastic changes first."""
    if item.kind is ItemKind.CHOICE:
        yield from item.options
        return
    yield simplest(item, item.low.least, item.high.most)
    simple_letters = item.options[:3] or _SIMPLE_LETTERS
    for start, size in chunks(len(word)):
        yield word[:start] + word[start + size :]
        yield word[:start] + simple_letters[0] * size + word[start + size :]
    if item.balanced:  # a pair of brackets can only go together
        for start in range(len(word) - 1):
            yield word[:start] + word[start + 2 :]
    for letter in dict.fromkeys(word):
        for simple_letter in simple_letters:
            yield word.replace(letter, simple_letter)
