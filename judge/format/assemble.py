"""Makes a valid input out of proposed values. Generating and shrinking both go through here."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, count, product
from typing import Any, Protocol

from judge.format.expression import Expression, UndefinedError
from judge.format.syntax import Components, Edges, Format, Frame, Item, Line, Place, Statement, U, V


class DeadEndError(Exception):
    """With the values chosen so far, nothing fits at this place."""

    def __init__(self, place: Place, reason: str) -> None:
        super().__init__(reason)
        self.place = place


class TooLargeError(Exception):
    """The input would hold more values than were allowed."""


class Proposer(Protocol):
    def value(self, item: Item, low: int, high: int) -> Any: ...

    def values(self, item: Item, size: int, low: int, high: int) -> list[Any]: ...

    def edges(self, edges: Edges, vertices: int, size: int) -> list[Frame]: ...


def simplest(item: Item, low: int, high: int) -> Any:
    if item.kind in ("word", "choice"):
        return item.options[0] * low
    return min(max(0, low), high)


class Assembler:
    """Takes each value from a frame, else from the proposer, else the simplest; then mends it."""

    def __init__(self, format: Format, proposer: Proposer | None, most_values: int) -> None:
        self._format = format
        self._proposer = proposer
        self._room = most_values
        self._values: dict[str, int] = {}
        self._sums = [0] * len(format.totals)
        self._totalled = {total.key for total in format.totals}
        self._passes_to_come = 0

    def assemble(self, given: Frame) -> Frame:
        return self._block(self._format.body, given)

    def _evaluate(self, expression: Expression, place: Place) -> int:
        try:
            return expression.value(self._values)
        except UndefinedError as error:
            raise DeadEndError(place, f"{expression.text} {error}") from None

    def _size(self, size: Expression, place: Place) -> int:
        value = self._evaluate(size, place)
        if value < 0:
            raise DeadEndError(place, f"{size.text} is negative")
        self._spend(value)
        return value

    def _spend(self, values: int) -> None:
        self._room -= values
        if self._room < 0:
            raise TooLargeError

    def _block(self, body: tuple[Statement, ...], given: Frame) -> Frame:
        frame: Frame = {}
        for statement in body:
            if isinstance(statement, Line):
                self._items(statement.items, given, frame)
            elif isinstance(statement, Edges):
                frame[statement.key] = self._edges(statement, given.get(statement.key))
            else:
                size = self._size(statement.size, statement.place)
                if size * _least_values(statement.body) > self._room + size:
                    raise TooLargeError
                outer = self._passes_to_come
                passes: list[Frame] = given.get(statement.key, [])[:size]
                passes += [{}] * (size - len(passes))
                for index, inner in enumerate(passes):
                    self._passes_to_come = outer + size - index - 1
                    passes[index] = self._block(statement.body, inner)
                frame[statement.key] = passes
                self._passes_to_come = outer
        return frame

    def _items(self, items: tuple[Item, ...], given: Frame, frame: Frame) -> None:
        for item in items:
            low, high = self._evaluate(item.low, item.place), self._evaluate(item.high, item.place)
            low = max(low, 0) if item.kind == "word" else low
            if item.size:
                frame[item.key] = self._array(item, item.size, low, high, given.get(item.key))
                continue
            if item.key in self._totalled:
                high = self._within_totals(item, low, high)
            self._check_range(item, low, high, 1)
            value = given.get(item.key)
            if value is None:
                value = (self._proposer.value if self._proposer else simplest)(item, low, high)
            value = frame[item.key] = _clamped(item, value, low, high)
            self._values[item.name] = len(value) if isinstance(value, str) else value
            self._spend(len(value) // 4 if isinstance(value, str) else 0)
            for index, total in enumerate(self._format.totals):
                if total.key == item.key:
                    self._sums[index] += self._evaluate(total.term, total.place)
                    if self._sums[index] > self._evaluate(total.limit, total.place):
                        raise DeadEndError(total.place, "the sum is too large")

    def _check_range(self, item: Item, low: int, high: int, size: int) -> None:
        if low > high:
            raise DeadEndError(item.place, f"no value fits {item.text}")
        if item.kind == "word" and low * size > 4 * self._room + 3:
            raise TooLargeError

    def _within_totals(self, item: Item, low: int, high: int) -> int:
        """Lowers `high` so that each sum keeps room for the passes still to come."""
        for spent, total in zip(self._sums, self._format.totals, strict=True):
            if total.key != item.key:
                continue
            reserved = spent + self._passes_to_come * max(total.term.least, 0)

            def excess(value: int, total: Any = total, reserved: int = reserved) -> int:
                self._values[item.name] = value
                room = self._evaluate(total.limit, total.place) - reserved
                return self._evaluate(total.term, total.place) - room

            if low < high and excess(high) > 0:
                candidates = range(low, min(high, low + (1 << 62)) + 1)
                high = low + max(0, bisect_right(candidates, 0, key=excess) - 1)
        return high

    def _array(
        self, item: Item, size: Expression, low: int, high: int, given: list[Any] | None
    ) -> list[Any]:
        length = self._size(size, item.place)
        if not length:
            return []
        low = max(low, 1) if item.kind == "word" else low  # an empty word would leave no trace
        self._check_range(item, low, high, length)
        if given is None:
            given = self._proposer.values(item, length, low, high) if self._proposer else []
        values = given[:length]
        if item.kind == "permutation":
            values += range(1 << 60, (1 << 60) + length - len(values))
            order = sorted(range(length), key=values.__getitem__)
            for rank, index in enumerate(order, 1):
                values[index] = rank
        else:
            values += [simplest(item, low, high)] * (length - len(values))
            if item.options or min(values) < low or max(values) > high:
                values = [_clamped(item, value, low, high) for value in values]
            if item.kind == "word":
                self._spend(sum(map(len, values)) // 4)
            if item.distinct:
                _make_distinct(item, values, low, high)
        return sorted(values) if item.ordered else values

    def _edges(self, edges: Edges, given: list[Frame] | None) -> list[Frame]:
        vertices = self._evaluate(edges.vertices, edges.place)
        size = self._size(edges.size, edges.place)
        if vertices < bool(size) or (edges.simple and size > vertices * (vertices - 1) // 2):
            raise DeadEndError(edges.place, "there are too many edges for the vertices")
        if edges.connected and size < vertices - 1:
            raise DeadEndError(edges.place, "there are too few edges to connect the vertices")
        if given is None:
            given = self._proposer.edges(edges, vertices, size) if self._proposer else []
        frames = []
        for edge in _mended(edges, given, vertices, size):
            frames.append({U: edge[U], V: edge[V]})
            self._items(edges.items, edge, frames[-1])
        return frames


def _least_values(body: tuple[Statement, ...]) -> int:
    # So that a hopeless size is refused before its values are made.
    total = 0
    for statement in body:
        if isinstance(statement, Line):
            total += sum(max(item.size.least, 0) for item in statement.items if item.size)
        else:
            total += max(statement.size.least, 0)
    return total


def _clamped(item: Item, value: Any, low: int, high: int) -> Any:
    if item.kind == "word":
        return value[:high].ljust(low, item.options[0])
    return value if item.kind == "choice" else min(max(value, low), high)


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


def _mended(edges: Edges, given: list[Frame], vertices: int, size: int) -> list[Frame]:
    """Keeps as many of the given edges as fit, and adds the simplest others."""
    components = Components()
    spare = size - (max(vertices - 1, 0) if edges.connected else 0)
    seen: set[tuple[int, int]] = set()
    kept: list[Frame] = []

    def offer(edge: Frame, only_joining: bool = False) -> None:
        nonlocal spare
        u, v = sorted((edge[U], edge[V]))
        if not 1 <= u <= v <= vertices or (edges.simple and (u == v or (u, v) in seen)):
            return
        if not (edges.connected and components.join(u, v)):
            if only_joining or not spare:
                return
            spare -= 1
        seen.add((u, v))
        kept.append(edge)

    for edge in given:
        offer(edge)
    for vertex in range(2, vertices + 1) if edges.connected and len(kept) < size else ():
        offer({U: 1, V: vertex}, only_joining=True)
    pairs = ((u, v) if edges.simple else (1, 1) for v in count(2) for u in range(1, v))
    while spare:
        offer(dict(zip((U, V), next(pairs), strict=True)))
    return kept
