"""The rules that validation and generation share: sums, conditions, brackets and graphs."""

from __future__ import annotations

from collections import Counter
from typing import Any, Dict, Iterable, List, Tuple

from judge.format.syntax.expression import DEGREE, EDGE_END, EDGE_START, GATHERED_PREFIX
from judge.format.syntax.tree import Edges, Format, Frame, Item, OneOf, Repeat, Require, Total

Snapshot = Tuple[List[int], Dict[str, int]]
"""The sums of an Environment, and the lengths of its gathered lists. One is made for each round."""

VertexPair = Tuple[int, int]

_UNLIMITED_EDGES = 1 << 62


class Environment(Dict[str, Any]):
    """The latest value of each name, the running sums, and the lists that a `require` needs."""

    def __init__(self, format: Format) -> None:
        super().__init__()
        self.sums = [0] * len(format.totals)
        self.totals: dict[int, list[tuple[int, Total]]] = {}
        """By an item's key, the totals that it adds to, each with its index in `sums`."""
        for index, total in enumerate(format.totals):
            self.totals.setdefault(total.key, []).append((index, total))
        self.gathered: dict[str, list[Any]] = {name: [] for name in format.gathered}
        """All the values so far of each name that a `require` needs as a list."""
        self.taken: dict[int, set[Any]] = {}
        """By key, the values that a `distinct` field has had in the finished rounds or edges."""

    def start_rounds(self, part: Repeat | Edges) -> None:
        """Begins a repeat or a graph, in which every value is free again."""
        for key in part.distinct_keys:
            self.taken[key] = set()

    def finish_round(self, part: Repeat | Edges, frame: Frame) -> None:
        """Records the `distinct` fields of an accepted round or edge."""
        frames = [frame]
        if isinstance(part, Repeat):
            frames += [frame[line.key][0] for line in part.body if isinstance(line, OneOf)]
        for key in part.distinct_keys:
            self.taken[key].update(inner[key] for inner in frames if key in inner)

    def bind(self, name: str, value: Any) -> None:
        """Records the value, or the list of values, that an item has just taken."""
        self[name] = value
        if name in self.gathered:
            self.gathered[name] += value if isinstance(value, list) else [value]

    def bind_ends(self, edges: Edges, u: int, v: int) -> None:
        """Records an edge's ends. They are given counted from 1, and bound as they are written."""
        self.bind(EDGE_START, u + edges.first - 1)
        self.bind(EDGE_END, v + edges.first - 1)

    def bind_degrees(self, pairs: Iterable[VertexPair], vertices: int) -> None:
        """Records the degree of each vertex of a graph, if a `require` uses it."""
        if DEGREE in self.gathered:
            degrees = Counter(end for pair in pairs for end in pair)
            self.bind(DEGREE, [degrees[vertex] for vertex in range(1, vertices + 1)])

    def add_to_sums(self, item: Item) -> tuple[Total, int] | None:
        """Adds a newly bound item to its sums. Returns a total that is exceeded, with its sum."""
        for index, total in self.totals.get(item.key, ()):
            self.sums[index] += total.term.value(self)
            if self.sums[index] > total.limit.value(self):
                return total, self.sums[index]
        return None

    def meets(self, require: Require, block_start: Snapshot) -> bool:
        """Says whether a `require` holds for what has been read since its block began."""
        _, lengths = block_start
        for name, length in lengths.items():
            list_name = GATHERED_PREFIX + name
            if list_name in require.condition.names:
                self[list_name] = self.gathered[name][length:]
        return bool(require.condition.value(self))

    def save(self) -> Snapshot:
        return self.sums[:], {name: len(values) for name, values in self.gathered.items()}

    def restore(self, snapshot: Snapshot) -> None:
        """Takes back what has been summed and gathered since the snapshot."""
        sums, lengths = snapshot
        self.sums[:] = sums
        for name, length in lengths.items():
            del self.gathered[name][length:]


def is_balanced(word: str) -> bool:
    """Says whether a word of round brackets is balanced."""
    depth = 0
    for letter in word:
        depth += 1 if letter == "(" else -1
        if depth < 0:
            return False
    return depth == 0


def topological_order(pairs: list[VertexPair]) -> list[int]:
    """Returns the vertices that no cycle leads to, each before its successors (Kahn's method)."""
    successors: dict[int, list[int]] = {}
    for u, v in pairs:
        successors.setdefault(u, []).append(v)
    in_degree = Counter(v for _, v in pairs)
    order = [vertex for vertex in successors if in_degree[vertex] == 0]
    for vertex in order:  # the list grows as it is read, and so serves as the queue
        for successor in successors.get(vertex, ()):
            in_degree[successor] -= 1
            if in_degree[successor] == 0:
                order.append(successor)
    return order


def has_cycle(pairs: list[VertexPair]) -> bool:
    """Says whether a directed graph has a cycle."""
    vertices = {end for pair in pairs for end in pair}
    return len(topological_order(pairs)) < len(vertices)


class Components:
    """The connected components of a graph, as a union-find structure with path halving."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}
        """A root has no entry."""

    def join(self, u: int, v: int) -> bool:
        """Joins the components of two vertices, and says whether they were apart."""
        # The two searches for a root are written out, since this runs for every edge.
        parent = self._parent
        while u in parent:
            grandparent = parent.get(parent[u], parent[u])
            parent[u] = grandparent
            u = grandparent
        while v in parent:
            grandparent = parent.get(parent[v], parent[v])
            parent[v] = grandparent
            v = grandparent
        if u == v:
            return False
        parent[v] = u
        return True


def most_edges(edges: Edges, vertices: int) -> int:
    """Returns how many edges a graph of this kind can have on so many vertices."""
    if edges.is_forest:
        return max(vertices - 1, 0)
    ordered_pairs = vertices * (vertices - 1)
    if edges.simple:
        allows_both_ways = edges.directed and not edges.acyclic
        return ordered_pairs if allows_both_ways else ordered_pairs // 2
    # One possible edge can be repeated without end. It may be a loop, unless cycles are forbidden.
    has_possible_edge = ordered_pairs > 0 if edges.acyclic else vertices > 0
    return _UNLIMITED_EDGES if has_possible_edge else 0
