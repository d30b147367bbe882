"""Makes a valid input out of proposed values, for generating, mutating and shrinking."""

import random
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

from judge.format.generate import graphs
from judge.format.generate.item_values import DeadEndError, ItemValues, TooLargeError
from judge.format.generate.repair import repair
from judge.format.syntax.expression import INDEX, UndefinedError
from judge.format.syntax.rules import most_edges
from judge.format.syntax.tree import (
    CHOSEN,
    Edges,
    Frame,
    Item,
    Line,
    OneOf,
    Repeat,
    Statement,
    U,
    V,
    lines_of,
)

_ROUND_TRIES = 40
_MOST_WASTE = 20_000
"""So many values may go into rounds that fail, beyond a few times those that succeed."""
_MOST_REPAIRS = 8


class Assembler(ItemValues):
    _waste = 0

    def assemble(self, given: Frame) -> Frame:
        """Returns a valid input. Raises DeadEndError, TooLargeError or OutOfBudgetError."""
        try:
            return self._block(self._format.body, given)
        except UndefinedError as error:
            raise DeadEndError(self._format.totals[0].place, f"a sum {error}") from None

    def _block(self, body: tuple[Statement, ...], given: Frame, repairs: int = 0) -> Frame:
        frame: Frame = {}
        start, room = self._values.save(), self._room
        for position, statement in enumerate(body):
            if isinstance(statement, Line):
                self._items(statement.items, given, frame)
            elif isinstance(statement, Repeat):
                frame[statement.key] = self._rounds(statement, given.get(statement.key))
            elif isinstance(statement, Edges):
                frame[statement.key] = self._edges(statement, given.get(statement.key))
            elif isinstance(statement, OneOf):
                frame[statement.key] = [self._one_of(statement, given.get(statement.key, [{}])[0])]
            else:
                failure = DeadEndError(statement.place, f"{statement.condition.text} does not hold")
                try:
                    if self._values.meets(statement, start):
                        continue
                    chance = self._proposer.chance if self._proposer else random.Random(0)
                    if repairs == _MOST_REPAIRS or not repair(
                        statement, body[:position], frame, self._values, chance
                    ):
                        raise failure
                except UndefinedError:
                    raise failure from None
                self._values.restore(start)
                self._room = room
                return self._block(body, given | frame, repairs + 1)
        return frame

    def _retrying(self, make: Callable[[Frame], Frame], given: Frame) -> Frame:
        """Makes one round, with new proposals if it must, lest one dead end cost the input."""
        self._check_time()
        if not (proposer := self._proposer):
            return make(given)
        state, room, attempt, passes = (
            self._values.save(),
            self._room,
            proposer.attempt,
            self._passes_to_come,
        )
        index = self._values.get(INDEX)
        try:
            while True:
                work = self.work
                try:
                    frame = make(given)
                except DeadEndError:
                    self._waste += self.work - work + 1
                    if proposer.attempt > attempt + _ROUND_TRIES or self._waste > _MOST_WASTE:
                        raise
                else:
                    self._waste -= 4 * (room - self._room + 1)
                    return frame
                self._values.restore(state)
                self._values[INDEX], self._room, self._passes_to_come, given = (
                    index,
                    room,
                    passes,
                    {},
                )
                proposer.attempt += 1
                self.work += 1
        finally:
            proposer.attempt = attempt

    def _table(self, items: tuple[Item, ...], size: int) -> list[list[Any]] | None:
        """Returns the columns for many lines, unless each value depends on its own line.

        That is much faster, and a column can be sorted or periodic as an array can.
        """
        own = {item.name for item in items}
        for item in items:
            if (
                item.size
                or not item.is_simple
                or item.names & own
                or item.key in self._values.totals
            ):
                return None
        columns = [self._column(item, size, []) for item in items]
        for item, column in zip(items, columns, strict=True):
            self._values.bind(item.name, column)
        return columns

    def _rounds(self, repeat: Repeat, given: list[Frame] | None) -> list[Frame]:
        size = self._size(repeat.size, repeat.place, repeat.key, repeat.largest_size, given)
        if size * _least_values(repeat.body) > self._room + size:
            raise TooLargeError
        rounds = (given or [])[:size]
        line, *others = repeat.body
        if (
            self._proposer
            and given is None
            and isinstance(line, Line)
            and line.items
            and not others
        ):
            state = self._values.save()
            if columns := self._table(line.items, size):
                keys = [item.key for item in line.items]
                rounds = [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)]
                if not (repeat.distinct or repeat.largest_size):
                    return rounds
                self._values.restore(state)
        rounds += [{}] * (size - len(rounds))
        outer, passes = self._values.get(INDEX), self._passes_to_come
        make = partial(self._round, repeat, set())
        for index, inner in enumerate(rounds):
            self._values[INDEX], self._passes_to_come = index + 1, passes + size - index - 1
            rounds[index] = self._retrying(make, inner)
        self._values[INDEX], self._passes_to_come = outer, passes
        return rounds

    def _round(self, repeat: Repeat, seen: set[str], given: Frame) -> Frame:
        frame = self._block(repeat.body, given)
        if repeat.largest_size:
            first = tuple(next(lines_of(repeat.body, frame), "").split())
            if first == repeat.until:
                raise DeadEndError(repeat.place, "a round would look like the end")
        if repeat.distinct:
            if (key := repr(frame)) in seen:
                raise DeadEndError(repeat.place, "there are too few distinct rounds")
            seen.add(key)
        return frame

    def _one_of(self, choice: OneOf, given: Frame) -> Frame:
        proposed = self._proposer.line(choice) if self._proposer and CHOSEN not in given else 0
        frame = {CHOSEN: given.get(CHOSEN, proposed)}
        self._items(choice.lines[frame[CHOSEN]].items, given, frame)
        return frame

    def _edges(self, edges: Edges, given: list[Frame] | None) -> list[Frame]:
        vertices = self._evaluate(edges.vertices, edges.place)
        size = self._size(edges.size, edges.place, edges.key, None, None)
        if vertices < 0 or size > most_edges(edges, vertices):
            raise DeadEndError(edges.place, "there are too many edges for the vertices")
        if edges.connected and size < vertices - 1:
            raise DeadEndError(edges.place, "there are too few edges to connect the vertices")

        def allows(u: int, v: int) -> bool:
            self._values |= {"#u": u + edges.first - 1, "#v": v + edges.first - 1}
            return bool(edges.where and self._evaluate(edges.where, edges.place))

        old = given or []
        fresh = self._proposer.edges(edges, vertices, size) if self._proposer else ()
        pairs = chain(((edge[U], edge[V]) for edge in old), fresh)
        frames = []
        for position, u, v in graphs.mended(
            edges, pairs, vertices, size, allows if edges.where else None
        ):
            frames.append({**old[position], U: u, V: v} if position < len(old) else {U: u, V: v})
            if not position % 4096:
                self._check_time()
        if len(frames) < size:
            raise DeadEndError(edges.place, "too few edges were found that fit")
        self._values.bind_degrees(((edge[U], edge[V]) for edge in frames), vertices)
        if self._proposer and not (old or self._format.uses_ends):
            columns = self._table(edges.items, size)
            for item, column in zip(edges.items, columns or (), strict=False):
                for frame, value in zip(frames, column, strict=True):
                    frame[item.key] = value
            if columns is not None:
                return frames
        return [self._retrying(partial(self._edge, edges, edge), edge) for edge in frames]

    def _edge(self, edges: Edges, ends: Frame, given: Frame) -> Frame:
        frame = {U: ends[U], V: ends[V]}
        self._values.bind_ends(edges, frame[U], frame[V])
        self._items(edges.items, given, frame)
        return frame


def _least_values(body: tuple[Statement, ...]) -> int:
    """Returns how many values a block has at least, so that a hopeless size is refused early."""
    total = 0
    for statement in body:
        if isinstance(statement, Line):
            total += sum(max(item.size.least, 0) for item in statement.items if item.size)
        elif isinstance(statement, Repeat | Edges):
            total += max(statement.size.least, 0)
    return total
