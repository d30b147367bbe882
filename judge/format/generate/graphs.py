"""Proposes the edges of a graph, and mends any edges into a graph that the format allows.

Mending is a greedy filter. It goes through the suggested edges, then a star around vertex 1, then
all other pairs, and takes each edge that breaks no rule. For a tree on 4 vertices, the suggestions
1-2, 2-1, 3-3 and 2-4 give 1-2 and 2-4, and the star then adds 1-3.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, cycle, islice

from judge.format.syntax.rules import Components, VertexPair, topological_order
from judge.format.syntax.tree import Edges

EdgeCondition = Callable[[int, int], bool]

_TREE_SHAPES = ("random", "random", "path", "star", "deep", "binary")
_RANDOM_PAIRS_PER_EDGE = 3
_TRIES_PER_EDGE = 8
_EXTRA_TRIES = 2000


def proposed(chance: random.Random, edges: Edges, vertices: int, size: int) -> Iterator[VertexPair]:
    """Yields random edges: often a tree of some shape, then more pairs than can be needed."""
    fraction = chance.random  # scaling this is several times as fast as `randint`
    parent_in_shape: dict[str, Callable[[int], int]] = {
        "random": lambda vertex: 1 + int(fraction() * (vertex - 1)),
        "path": lambda vertex: vertex - 1,
        "star": lambda vertex: 1,
        "deep": lambda vertex: max(1, vertex - 1 - int(fraction() * 3)),
        "binary": lambda vertex: vertex // 2,
    }
    parent_of = parent_in_shape[chance.choice(_TREE_SHAPES)]
    starts_with_tree = edges.connected or fraction() < 0.5
    tree_size = min(vertices, size + 1) if starts_with_tree else 0
    children = list(range(2, tree_size + 1))
    labels = list(range(tree_size + 1))
    is_shuffled = fraction() < 0.5
    if is_shuffled:
        children.sort(key=lambda _: fraction())
        labels[1:] = sorted(labels[1:], key=lambda _: fraction())
    for child in children:
        u, v = labels[parent_of(child)], labels[child]
        yield (v, u) if is_shuffled and fraction() < 0.5 else (u, v)
    for _ in range(_RANDOM_PAIRS_PER_EDGE * size):
        yield 1 + int(fraction() * vertices), 1 + int(fraction() * vertices)


def mended(
    edges: Edges,
    suggested: Iterable[VertexPair],
    vertices: int,
    size: int,
    allows: EdgeCondition | None,
) -> Iterator[tuple[int, int, int]]:
    """Yields (position, u, v) for each edge of a valid graph, or for too few if none is found.

    The position is the edge's index in `suggested`, or lies beyond its end for an added edge.
    """
    graph = _GrowingGraph(edges, vertices, size, allows)
    if edges.is_dag:
        suggested = list(islice(suggested, (1 + _RANDOM_PAIRS_PER_EDGE) * size + 4))
        graph.follow_order(topological_order(suggested[:size]))
    candidates = chain(suggested, _fallback_pairs(edges, vertices))
    most_tries = _TRIES_PER_EDGE * size + 2 * vertices + _EXTRA_TRIES
    for position, (u, v) in enumerate(candidates):
        if graph.missing_edges == 0 or position > most_tries:
            return
        pair = graph.oriented(u, v)
        if pair and graph.add(*pair):
            yield position, *pair


class _GrowingGraph:
    """A graph to which edges are added, as long as it can still be completed within the rules."""

    def __init__(
        self, edges: Edges, vertices: int, size: int, allows: EdgeCondition | None
    ) -> None:
        self.missing_edges = size
        self._missing_joins = max(vertices - 1, 0) if edges.connected else 0
        """How many of the missing edges must join two components."""
        self._edges = edges
        self._vertices = vertices
        self._allows = allows
        self._is_dag = edges.is_dag
        self._is_forest = edges.is_forest
        self._components = Components()
        self._seen_edges: set[int] = set()
        self._rank: dict[int, int] = {}

    def follow_order(self, order: list[int]) -> None:
        """Sets the order in which a DAG's edges must run. Other vertices follow, by number."""
        self._rank = {vertex: rank for rank, vertex in enumerate(order)}

    def oriented(self, u: int, v: int) -> VertexPair | None:
        """Returns an edge in a direction in which it is allowed, or None if there is none."""
        vertices, allows = self._vertices, self._allows
        if not (0 < u <= vertices and 0 < v <= vertices):
            return None
        if u == v and (self._edges.simple or self._edges.acyclic):
            return None
        if self._is_dag and self._rank.get(u, vertices + u) > self._rank.get(v, vertices + v):
            u, v = v, u
        if allows is None or allows(u, v):
            return u, v
        if not self._is_dag and allows(v, u):
            return v, u
        return None

    def add(self, u: int, v: int) -> bool:
        """Adds an edge, unless it is a forbidden duplicate or cycle. Says whether it did."""
        # One integer for each edge takes far less memory than a pair.
        code = u * self._vertices + v if u < v or self._edges.directed else v * self._vertices + u
        if code in self._seen_edges:
            return False
        if self._missing_joins or self._is_forest:
            if self._components.join(u, v):
                if self._missing_joins:
                    self._missing_joins -= 1
            elif self._is_forest or self.missing_edges == self._missing_joins:
                return False
        self.missing_edges -= 1
        if self._edges.simple:
            self._seen_edges.add(code)
        return True


def _fallback_pairs(edges: Edges, vertices: int) -> Iterator[VertexPair]:
    """Yields the simplest edges: a star if the graph must be connected, then low vertices first."""
    if edges.connected:
        for vertex in range(2, vertices + 1):
            yield 1, vertex
    if not (edges.simple or edges.is_forest):
        yield from cycle([(1, 1), (1, 2)])
    for v in range(2, vertices + 1):
        for u in range(1, v):
            yield u, v
            yield v, u
