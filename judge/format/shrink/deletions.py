"""Lists the edits that remove a part of an input together with everything that depends on it.

Take `n: 1..9`, `a[n]: 1..9`, `b[n]: 1..9` and `k: 1..n`. Removing the second value of `a` also
lowers `n` and removes the second value of `b`. A variant of that edit lowers `k` as well, if it
pointed beyond the gap. A counter is the slot of a name, such as `n`, that sets a length.
"""

from collections.abc import Callable, Iterator
from typing import Any

from judge.format.generate.slots import Edits, Slot, edit
from judge.format.shrink.reducer import chunks
from judge.format.syntax.expression import Expression, Operation
from judge.format.syntax.tree import Edges, Frame, Item, ItemKind, U, V


def change_all(chosen: list[Slot], change: Callable[[Any], Any]) -> Edits:
    """Returns the edits that apply a function to every value in these slots of items."""
    edits: Edits = {}
    for slot in chosen:
        new_value = list(map(change, slot.value)) if slot.part.size else change(slot.value)
        edits |= edit(slot, new_value)
    return edits


def slots_that_see(counter: Slot, all_slots: list[Slot]) -> list[Slot]:
    """Returns the slots in whose scope a counter's name means this very slot."""
    assert isinstance(counter.part, Item)
    name = counter.part.name
    return [slot for slot in all_slots if slot.scope.get(name) is counter]


def without_pieces(slot: Slot, all_slots: list[Slot]) -> Iterator[Edits]:
    """Yields edits that remove a stretch of an array, a word, a repeat or a list of edges."""
    measure = slot.measure
    if measure is None:
        return
    counters = _counters(slot, measure.names)
    if not counters:
        for start, size in chunks(len(slot.value)):
            yield edit(slot, _cut(slot.value, start, size))
    for counter in counters:
        yield from _without_counted_pieces(slot, measure, counter, all_slots)


def without_vertices(slot: Slot, all_slots: list[Slot]) -> Iterator[Edits]:
    """Yields edits that remove a vertex of a graph, by merging it into a neighbour or outright."""
    graph = slot.part
    if not isinstance(graph, Edges) or len(graph.vertices.names) != 1:
        return
    for counter in _counters(slot, graph.vertices.names):
        dependants = slots_that_see(counter, all_slots)
        # Beyond twice the number of edges, one more vertex is enough to try an isolated one.
        last_vertex = min(counter.value, 2 * len(slot.value) + 1)
        for vertex in range(last_vertex, 0, -1):
            edits = _renumbered(counter, dependants, first=vertex, size=1)
            edits |= _without_vertex_values(slot, graph, dependants, vertex)
            for edges in _edge_lists_without(slot.value, vertex):
                yield edits | _with_edges(slot, graph, edges) | edit(counter, counter.value - 1)


def _cut(sequence: Any, start: int, size: int) -> Any:
    return sequence[:start] + sequence[start + size :]


def _counters(slot: Slot, names: frozenset[str]) -> list[Slot]:
    """Returns the slots of those names that are single integers."""
    named = [slot.scope[name] for name in sorted(names) if name in slot.scope]
    return [candidate for candidate in named if isinstance(candidate.value, int)]


def _without_counted_pieces(
    slot: Slot, measure: Expression, counter: Slot, all_slots: list[Slot]
) -> Iterator[Edits]:
    """Yields edits that lower a counter, and cut the same stretch from all parallel sequences."""
    dependants = slots_that_see(counter, all_slots)
    unit = _values_per_count(slot, counter)
    parallel = []
    for other in dependants:
        if other.measure and other.measure.names == measure.names:
            other_unit = _values_per_count(other, counter)
            if len(other.value) * unit == len(slot.value) * other_unit:
                parallel.append((other, other_unit))
    for start, size in chunks(len(slot.value) // unit):
        edits = edit(counter, counter.value - size)
        for other, other_unit in parallel:
            edits |= edit(other, _cut(other.value, start * other_unit, size * other_unit))
        yield edits
        renumbered = _renumbered(counter, dependants, first=start + 1, size=size)
        if renumbered:
            yield renumbered | edits


def _values_per_count(slot: Slot, counter: Slot) -> int:
    """Returns 2 for `p[2*n]`, so that a point is removed as a whole, and 1 for `a[n]`."""
    measure = slot.measure
    if isinstance(measure, Operation) and measure.symbol == "*" and counter.value > 0:
        return int(max(1, len(slot.value) // counter.value))
    return 1


def _renumbered(counter: Slot, dependants: list[Slot], first: int, size: int) -> Edits:
    """Moves positions down, after `size` elements from position `first` on have been removed."""
    positions = [slot for slot in dependants if _is_position(slot, counter)]
    return change_all(positions, lambda old: old if old < first else max(first, old - size))


def _is_position(slot: Slot, counter: Slot) -> bool:
    """Says whether a slot holds numbers whose upper bound uses the counter, as `k: 1..n` does."""
    item = slot.part
    if not isinstance(item, Item) or item.kind is not ItemKind.NUMBER:
        return False
    return any(slot.scope.get(name) is counter for name in item.high.names)


def _without_vertex_values(slot: Slot, graph: Edges, dependants: list[Slot], vertex: int) -> Edits:
    """Removes a vertex's element from each sequence that has one element for every vertex."""
    edits: Edits = {}
    for other in dependants:
        if other is not slot and other.measure and other.measure.text == graph.vertices.text:
            edits |= edit(other, _cut(other.value, vertex - 1, 1))
    return edits


def _with_edges(slot: Slot, graph: Edges, edges: list[Frame]) -> Edits:
    """Gives a graph fewer edges, and lowers their count to match."""
    edits = edit(slot, edges)
    removed = len(slot.value) - len(edges)
    for counter in _counters(slot, graph.size.names - graph.vertices.names):
        edits |= edit(counter, counter.value - removed)
    return edits


def _edge_lists_without(edges: list[Frame], vertex: int) -> Iterator[list[Frame]]:
    """Yields the edges with a vertex merged into its first neighbour, then with it just dropped."""
    touching = [edge for edge in edges if vertex in (edge[U], edge[V])]
    if touching:
        first = touching[0]
        neighbour = first[V] if first[U] == vertex else first[U]
        yield _closing_gap(_merged(edges, vertex, neighbour), vertex)
    yield _closing_gap([edge for edge in edges if vertex not in (edge[U], edge[V])], vertex)


def _merged(edges: list[Frame], vertex: int, neighbour: int) -> list[Frame]:
    """Moves a vertex's edges to its neighbour, except those that would be loops there."""
    merged = []
    for edge in edges:
        u = neighbour if edge[U] == vertex else edge[U]
        v = neighbour if edge[V] == vertex else edge[V]
        if u != v or vertex not in (edge[U], edge[V]):
            merged.append({**edge, U: u, V: v})
    return merged


def _closing_gap(edges: list[Frame], removed: int) -> list[Frame]:
    """Renumbers the vertices above a removed one."""

    def renumber(vertex: int) -> int:
        return vertex - 1 if vertex > removed else vertex

    return [{**edge, U: renumber(edge[U]), V: renumber(edge[V])} for edge in edges]
