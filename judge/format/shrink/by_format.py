"""Shrinks an input through its format, so that every candidate is valid."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from judge.format.budget import OutOfBudgetError
from judge.format.generate.assemble import Assembler
from judge.format.generate.item_values import DeadEndError, TooLargeError, simplest
from judge.format.generate.slots import Edits, Slot, edit, edited, slots
from judge.format.shrink.reducer import chunks, exhaust, lower
from judge.format.syntax.expression import Operation
from judge.format.syntax.tree import Edges, Format, Frame, Item, U, V

FirstFailing = Callable[[Iterable[bytes]], int | None]
"""Tries inputs in order, and gives the position of the first that fails as the original did."""

_FAR = 1 << 13_100


class Shrinker:
    def __init__(
        self, format: Format, frame: Frame, first_failing: FirstFailing, deadline: float = math.inf
    ) -> None:
        self._format = format
        self._first_failing = first_failing
        self._deadline = deadline
        self._keep(frame)

    def _keep(self, frame: Frame) -> None:
        self.frame = frame
        self._slots = list(slots(self._format.body, frame, {}))
        self._cost = self._cost_of(frame)

    def _cost_of(self, frame: Frame) -> tuple[int, list[int]]:
        # Fewer values are simpler; then values nearer to zero, or to the first letter.
        costs: list[int] = []
        for slot in slots(self._format.body, frame, {}):
            part = slot.part
            if isinstance(part, Edges):
                costs += (edge[end] for edge in slot.value for end in (U, V))
            elif isinstance(part, Item):
                values = slot.value if part.size else [slot.value]
                if part.pattern:
                    costs += map(ord, "".join(values))
                elif part.options:
                    symbols = "".join(values) if part.kind == "word" else values
                    costs += map(part.options.index, symbols)
                else:
                    costs += (2 * abs(value) + (value < 0) for value in values)
        return len(costs), costs

    def _try(self, candidates: Iterable[Edits]) -> int | None:
        """Keeps the first candidate that is simpler and still fails; gives its position."""
        offered: list[tuple[int, Frame]] = []

        def inputs() -> Iterator[bytes]:
            for position, edits in enumerate(candidates):
                if time.monotonic() > self._deadline:
                    raise OutOfBudgetError
                assembler = Assembler(self._format, None, 2 * self._cost[0] + 100)
                with contextlib.suppress(DeadEndError, TooLargeError):
                    frame = assembler.assemble(edited(self.frame, edits))
                    if self._cost_of(frame) < self._cost:
                        offered.append((position, frame))
                        yield self._format.render(frame)

        index = self._first_failing(inputs())
        if index is None:
            return None
        self._keep(offered[index][1])
        return offered[index][0]

    def shrink(self) -> Frame:
        structural = (self._lower_counts, self._simplify_wholesale, self._delete, self._concentrate)
        with contextlib.suppress(OutOfBudgetError):
            fine = (self._lower_together, self._simplify_singly)
            while self._improved_by(structural) or self._improved_by(fine):
                pass
        return self.frame

    def _improved_by(self, passes: Iterable[Callable[[int], None]]) -> bool:
        """Runs each pass over each slot. A slot keeps its position while later ones come and go."""
        before = self._cost
        for each in passes:
            position = 0
            while position < len(self._slots):
                each(position)
                position += 1
        return self._cost < before

    def _lower_counts(self, position: int) -> None:
        part = self._slots[position].part
        if isinstance(part, Item) and part.name in self._format.sizing_names and not part.size:
            self._lower_number(position, None)

    def _lower_number(self, position: int, index: int | None) -> None:
        slot = self._slots[position]
        if not isinstance(slot.part, Item) or slot.part.kind in ("word", "choice"):
            return
        value = slot.value if index is None else slot.value[index]
        target = simplest(slot.part, slot.part.low.least, slot.part.high.most)
        sign, part = 1 if value > target else -1, slot.part

        def accepts(distance: int) -> bool:
            if position >= len(self._slots) or self._slots[position].part is not part:
                return False
            slot, new = self._slots[position], target + sign * distance
            if index is not None:
                new = [*slot.value[:index], new, *slot.value[index + 1 :]]
            return self._try([edit(slot, new)]) is not None

        lower(abs(value - target), accepts)

    def _kin(self, position: int) -> list[Slot]:
        """Returns every slot of the same item, if this is the first of them."""
        part = self._slots[position].part
        if any(slot.part is part for slot in self._slots[position - 1 :: -1] if position):
            return []
        return [slot for slot in self._slots[position:] if slot.part is part]

    def _mapped(self, chosen: list[Slot], change: Callable[[Any], Any]) -> Edits:
        return {
            (id(frame), part.key): [*map(change, frame[part.key])]
            if part.size
            else change(frame[part.key])
            for frame, part, _ in chosen
        }

    def _simplify_wholesale(self, position: int) -> None:
        """Changes all of an item's values at once, keeping what they have in common."""
        item = self._slots[position].part
        if not isinstance(item, Item) or not (kin := self._kin(position)):
            return
        changes: list[Callable[[Any], Any]]
        if item.kind in ("word", "choice"):
            changes = [lambda word: simplest(item, len(word) if item.kind == "word" else 1, 0)]
        else:
            values = sorted(
                {v for slot in kin for v in (slot.value if item.size else [slot.value])}
            )
            start = simplest(item, item.low.least, item.high.most)
            negatives = sum(value < 0 for value in values)
            ranks = {v: start + rank - negatives for rank, v in enumerate(values)}
            changes = [lambda _: 0, lambda v: (v > 0) - (v < 0), ranks.__getitem__]
        self._try(self._mapped(kin, change) for change in changes)

    def _delete(self, position: int) -> None:
        """Removes pieces of a sequence, and vertices of a graph."""
        self._exhaust(position, self._without_pieces, back=2)
        self._exhaust(position, self._without_vertices, back=2)

    def _exhaust(self, position: int, edits: Callable[[Slot], Iterable[Edits]], back: int) -> None:
        exhaust(
            lambda: edits(self._slots[position]) if position < len(self._slots) else (),
            self._try,
            back,
        )

    def _without_pieces(self, slot: Slot) -> Iterator[Edits]:
        measure = slot.measure
        if measure is None:
            return
        named = (slot.scope.get(name) for name in sorted(measure.names))
        counters = [each for each in named if each and isinstance(each.value, int)]
        for start, size in () if counters else chunks(len(slot.value)):
            yield edit(slot, slot.value[:start] + slot.value[start + size :])
        for counter in counters:
            # With n points in 2*n values, a point goes as a whole.
            unit = _values_for_each(slot, counter)
            for start, size in chunks(len(slot.value) // unit):
                edits = edit(counter, counter.value - size)
                for other in self._users(counter):
                    own = _values_for_each(other, counter)
                    if (
                        other.measure
                        and other.measure.names == measure.names
                        and len(other.value) * unit == len(slot.value) * own
                    ):
                        edits |= edit(
                            other, other.value[: start * own] + other.value[(start + size) * own :]
                        )
                yield edits
                if renumbered := self._renumbered(counter, start + 1, size):
                    yield renumbered | edits

    def _users(self, counter: Slot) -> list[Slot]:
        name = counter.part.name if isinstance(counter.part, Item) else ""
        return [slot for slot in self._slots if slot.scope.get(name) is counter]

    def _renumbered(self, counter: Slot, first: int, size: int) -> Edits:
        # Values that look like positions move down with the elements that they point at.
        pointers = [
            slot
            for slot in self._users(counter)
            if isinstance(slot.part, Item)
            and slot.part.kind == "number"
            and any(slot.scope.get(name) is counter for name in slot.part.high.names)
        ]
        return self._mapped(pointers, lambda v: v if v < first else max(first, v - size))

    def _without_vertices(self, slot: Slot) -> Iterator[Edits]:
        graph = slot.part
        if not isinstance(graph, Edges) or len(graph.vertices.names) != 1:
            return
        counter = slot.scope.get(min(graph.vertices.names))
        if counter is None or not isinstance(counter.value, int):
            return
        for vertex in range(min(counter.value, 2 * len(slot.value) + 1), 0, -1):
            neighbours = [e[U] + e[V] - vertex for e in slot.value if vertex in (e[U], e[V])]
            for heir in dict.fromkeys([*neighbours[:1], 0]):  # merged into a neighbour, or dropped
                moved = [
                    {**edge, **{end: heir for end in (U, V) if edge[end] == vertex}}
                    for edge in slot.value
                ]
                kept = [
                    {**new, **{end: new[end] - (new[end] > vertex) for end in (U, V)}}
                    for old, new in zip(slot.value, moved, strict=True)
                    if new[U] and new[V] and (new[U] != new[V] or old[U] == old[V] != vertex)
                ]
                edits = self._renumbered(counter, vertex, 1) | edit(slot, kept)
                for name in (graph.size.names - graph.vertices.names) & slot.scope.keys():
                    edges = slot.scope[name]
                    if isinstance(edges.value, int):
                        edits |= edit(edges, edges.value - len(slot.value) + len(kept))
                for other in self._users(counter):
                    if (
                        other is not slot
                        and other.measure
                        and other.measure.text == graph.vertices.text
                    ):
                        edits |= edit(other, other.value[: vertex - 1] + other.value[vertex:])
                yield edits | edit(counter, counter.value - 1)

    def _concentrate(self, position: int) -> None:
        # An overflow needs fewest values when each is extreme, though no one step gets there.
        counter = self._slots[position].part
        sizing = self._format.sizing_names
        if not isinstance(counter, Item) or counter.name not in sizing:
            return

        def accepts(extreme: int, count: int) -> bool:
            slot = self._slots[position]
            numbers = [
                user
                for user in self._users(slot)
                if isinstance(user.part, Item)
                and user.part.kind == "number"
                and user.part.name not in sizing
            ]
            edits = self._mapped(numbers, lambda _: extreme) | edit(slot, count)
            return self._try([edits]) is not None

        for extreme in (_FAR, -_FAR):
            count = self._slots[position].value
            if isinstance(count, int) and accepts(extreme, count - 1):
                lower(self._slots[position].value, partial(accepts, extreme))

    def _lower_together(self, position: int) -> None:
        """Lowers equal numbers at once, so that equal points and the two of a pair stay equal."""

        def numbers() -> list[Slot]:
            items = ((slot, slot.part) for slot in self._slots if isinstance(slot.part, Item))
            sizing = self._format.sizing_names
            return [s for s, item in items if item.kind == "number" and item.name not in sizing]

        def accepts(held: list[int], distance: int) -> bool:
            old, new = held[0], distance if held[0] > 0 else -distance
            kept = (
                self._try([self._mapped(numbers(), lambda x: new if x == old else x)]) is not None
            )
            held[0] = new if kept else old
            return kept

        if position:  # once is enough, as it looks at every slot
            return
        values = (s.value if isinstance(s.value, list) else [s.value] for s in numbers())
        for value, times in Counter(x for each in values for x in each).most_common(20):
            if times > 1:
                lower(abs(value), partial(accepts, [value]))

    def _simplify_singly(self, position: int) -> None:
        slot = self._slots[position]
        item = slot.part
        if not isinstance(item, Item):
            return
        if item.kind not in ("word", "choice"):
            for index in range(len(slot.value)) if item.size else [None]:
                self._lower_number(position, index)
        elif item.size:
            for index in range(len(slot.value)):
                slot = self._slots[position]
                words = _simpler_words(item, slot.value[index])
                self._try(
                    edit(slot, [*slot.value[:index], w, *slot.value[index + 1 :]]) for w in words
                )
        else:
            self._exhaust(
                position, lambda s: (edit(s, w) for w in _simpler_words(item, s.value)), _FAR
            )


def _values_for_each(slot: Slot, counter: Slot) -> int:
    """Returns how many of a sequence's values there are for each that a counter counts."""
    measure = slot.measure
    is_product = isinstance(measure, Operation) and measure.symbol == "*" and counter.value > 0
    return max(1, len(slot.value) // counter.value) if is_product else 1


def _simpler_words(item: Item, word: str) -> Iterator[str]:
    if item.kind == "choice":
        yield from item.options
        return
    yield simplest(item, item.low.least, 0)
    letters = item.options[:3] or ("a", "0", "1", "A")
    for start, size in chunks(len(word)):
        yield word[:start] + word[start + size :]
        yield word[:start] + letters[0] * size + word[start + size :]
    for start in range(len(word) - 1) if item.balanced else ():
        yield word[:start] + word[start + 2 :]
    for letter in dict.fromkeys(word):
        for simpler in letters:
            yield word.replace(letter, simpler)
