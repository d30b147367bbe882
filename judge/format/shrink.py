"""Shrinks an input through its format, so that every candidate is valid."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from judge.format.assemble import Assembler, DeadEndError, TooLargeError, simplest
from judge.format.expression import Expression
from judge.format.search import OutOfBudgetError, chunks, exhaust, lower
from judge.format.syntax import Edges, Format, Frame, Item, Line, Repeat, Statement, U, V

FirstFailing = Callable[[Iterable[bytes]], int | None]
"""Tries inputs in order, and gives the position of the first that fails as the original did."""

_FAR = 1 << 13_100


class _Slot(NamedTuple):
    """Where a value or a list lies in an input, and where the names that it may use lie."""

    frame: Frame
    part: Item | Repeat | Edges
    scope: dict[str, "_Slot"]

    @property
    def value(self) -> Any:
        return self.frame[self.part.key]

    @property
    def measure(self) -> Expression | None:
        """Returns what gives its length, if it has one."""
        part = self.part
        if isinstance(part, Item) and not part.size:
            return part.low if part.kind == "word" else None
        return part.size


Edits = dict[tuple[int, int], Any]
"""New values, by the identity of a frame and a key in it."""


def _edit(slot: _Slot, value: Any) -> Edits:
    return {(id(slot.frame), slot.part.key): value}


def _edited(frame: Frame, edits: Edits) -> Frame:
    result: Frame = {}
    for key, value in frame.items():
        value = edits.get((id(frame), key), value)
        if isinstance(value, list) and value and isinstance(value[0], dict):
            value = [_edited(inner, edits) for inner in value]
        result[key] = value
    return result


def _slots(body: Iterable[Statement], frame: Frame, scope: dict[str, _Slot]) -> Iterator[_Slot]:
    scope = dict(scope)
    for statement in body:
        if isinstance(statement, Line):
            for item in statement.items:
                scope[item.name] = _Slot(frame, item, scope)
                yield scope[item.name]
            continue
        yield _Slot(frame, statement, scope)
        inner_body = statement.body if isinstance(statement, Repeat) else (Line(statement.items),)
        for inner in frame[statement.key]:
            yield from _slots(inner_body, inner, scope)


class Shrinker:
    def __init__(self, format: Format, frame: Frame, first_failing: FirstFailing) -> None:
        self._format = format
        self._first_failing = first_failing
        self._keep(frame)

    def _keep(self, frame: Frame) -> None:
        self.frame = frame
        self._slots = list(_slots(self._format.body, frame, {}))
        self._cost = self._cost_of(frame)

    def _cost_of(self, frame: Frame) -> tuple[int, list[int]]:
        # Fewer values are simpler; then values nearer to zero, or to the first letter.
        costs: list[int] = []
        for slot in _slots(self._format.body, frame, {}):
            part = slot.part
            if isinstance(part, Edges):
                costs += (edge[end] for edge in slot.value for end in (U, V))
            elif isinstance(part, Item):
                values = slot.value if part.size else [slot.value]
                if part.options:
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
                assembler = Assembler(self._format, None, 2 * self._cost[0] + 100)
                with contextlib.suppress(DeadEndError, TooLargeError):
                    frame = assembler.assemble(_edited(self.frame, edits))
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
            while self._improved_by(structural) or self._improved_by([self._simplify_singly]):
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
        if isinstance(part, Item) and part.name in self._format.sizing_names() and not part.size:
            self._lower_number(position, None)

    def _lower_number(self, position: int, index: int | None) -> None:
        slot = self._slots[position]
        if not isinstance(slot.part, Item) or slot.part.options:
            return
        value = slot.value if index is None else slot.value[index]
        target = simplest(slot.part, slot.part.low.least, slot.part.high.most)
        sign = 1 if value > target else -1

        def accepts(distance: int) -> bool:
            slot, new = self._slots[position], target + sign * distance
            if index is not None:
                new = [*slot.value[:index], new, *slot.value[index + 1 :]]
            return self._try([_edit(slot, new)]) is not None

        lower(abs(value - target), accepts)

    def _kin(self, position: int) -> list[_Slot]:
        """Returns every slot of the same item, if this is the first of them."""
        part = self._slots[position].part
        if any(slot.part is part for slot in self._slots[position - 1 :: -1] if position):
            return []
        return [slot for slot in self._slots[position:] if slot.part is part]

    def _mapped(self, slots: list[_Slot], change: Callable[[Any], Any]) -> Edits:
        return {
            (id(frame), part.key): [*map(change, frame[part.key])]
            if part.size
            else change(frame[part.key])
            for frame, part, _ in slots
        }

    def _simplify_wholesale(self, position: int) -> None:
        """Changes all of an item's values at once, keeping what they have in common."""
        item = self._slots[position].part
        if not isinstance(item, Item) or not (kin := self._kin(position)):
            return
        changes: list[Callable[[Any], Any]]
        if item.options:
            first = item.options[0]
            changes = [lambda word: first * len(word) if item.kind == "word" else first]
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

    def _exhaust(self, position: int, edits: Callable[[_Slot], Iterable[Edits]], back: int) -> None:
        exhaust(
            lambda: edits(self._slots[position]) if position < len(self._slots) else (),
            self._try,
            back,
        )

    def _without_pieces(self, slot: _Slot) -> Iterator[Edits]:
        measure = slot.measure
        if measure is None:
            return
        counters = [slot.scope[name] for name in sorted(measure.names)]
        for start, size in chunks(len(slot.value)):
            if not counters:
                yield _edit(slot, slot.value[:start] + slot.value[start + size :])
            for counter in counters:
                edits = _edit(counter, counter.value - size)
                for other in self._users(counter):
                    if other.measure and other.measure.text == measure.text:
                        edits |= _edit(other, other.value[:start] + other.value[start + size :])
                yield edits
                if renumbered := self._renumbered(counter, start + 1, size):
                    yield renumbered | edits

    def _users(self, counter: _Slot) -> list[_Slot]:
        name = counter.part.name if isinstance(counter.part, Item) else ""
        return [slot for slot in self._slots if slot.scope.get(name) is counter]

    def _renumbered(self, counter: _Slot, first: int, size: int) -> Edits:
        # Values that look like positions move down with the elements that they point at.
        pointers = [
            slot
            for slot in self._users(counter)
            if isinstance(slot.part, Item)
            and slot.part.kind == "number"
            and any(slot.scope[name] is counter for name in slot.part.high.names)
        ]
        return self._mapped(pointers, lambda v: v if v < first else max(first, v - size))

    def _without_vertices(self, slot: _Slot) -> Iterator[Edits]:
        graph = slot.part
        if not isinstance(graph, Edges) or len(graph.vertices.names) != 1:
            return
        counter = slot.scope[min(graph.vertices.names)]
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
                edits = self._renumbered(counter, vertex, 1) | _edit(slot, kept)
                for name in graph.size.names - graph.vertices.names:
                    edges = slot.scope[name]
                    edits |= _edit(edges, edges.value - len(slot.value) + len(kept))
                for other in self._users(counter):
                    if (
                        other is not slot
                        and other.measure
                        and other.measure.text == graph.vertices.text
                    ):
                        edits |= _edit(other, other.value[: vertex - 1] + other.value[vertex:])
                yield edits | _edit(counter, counter.value - 1)

    def _concentrate(self, position: int) -> None:
        # An overflow needs fewest values when each is extreme, though no one step gets there.
        counter = self._slots[position].part
        sizing = self._format.sizing_names()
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
            edits = self._mapped(numbers, lambda _: extreme) | _edit(slot, count)
            return self._try([edits]) is not None

        for extreme in (_FAR, -_FAR):
            if accepts(extreme, self._slots[position].value - 1):
                lower(self._slots[position].value, partial(accepts, extreme))

    def _simplify_singly(self, position: int) -> None:
        slot = self._slots[position]
        item = slot.part
        if not isinstance(item, Item):
            return
        if not item.options:
            for index in range(len(slot.value)) if item.size else [None]:
                self._lower_number(position, index)
        elif item.size:
            for index in range(len(slot.value)):
                slot = self._slots[position]
                words = _simpler_words(item, slot.value[index])
                self._try(
                    _edit(slot, [*slot.value[:index], w, *slot.value[index + 1 :]]) for w in words
                )
        else:
            self._exhaust(
                position, lambda s: (_edit(s, w) for w in _simpler_words(item, s.value)), _FAR
            )


def _simpler_words(item: Item, word: str) -> Iterator[str]:
    if item.kind == "choice":
        yield from item.options
        return
    for start, size in chunks(len(word)):
        yield word[:start] + word[start + size :]
        yield word[:start] + item.options[0] * size + word[start + size :]
    for letter in dict.fromkeys(word):
        for simpler in item.options[:3]:
            yield word.replace(letter, simpler)
