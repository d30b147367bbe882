"""Worst cases for trees and graphs. Vertex 1 is the root or the source, as in most problems."""

import math
import random
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, combinations, islice
from typing import Any, ClassVar

from judge.format.generate.proposer import Wish
from judge.format.syntax.expression import DEGREE, Expression, Name
from judge.format.syntax.rules import VertexPair
from judge.format.syntax.tree import Edges, Item
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Field, Layout


class GraphFamily(InputFamily):
    """A family of graphs. It chooses the numbers of vertices and of edges that suit its shape.

    If the format demands more edges than the shape has, the rest are random. The vertices that
    the input singles out, such as a source and a target, are the first and the last.
    """

    halves_subsets = False
    has_high_degrees: ClassVar[bool] = False
    needs_source: ClassVar[bool] = False
    """Whether the shape is hard only from vertex 1, so a lone number up to n is set to that."""
    is_reversed: ClassVar[bool] = False
    """Whether directed edges lead towards vertex 1."""

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self._graph_keys = set()
        for edges in self.graphs(layout):
            self._graph_keys.add(edges.key)
            self._plan_counts(edges)
        self._source_keys: set[int] = set()
        self._sink_keys: set[int] = set()
        if wish.proportions_seed is None:
            self._plan_terminals()

    @classmethod
    def graphs(cls, layout: Layout) -> list[Edges]:
        """Returns the graphs that can take the shape. By default, those that may have cycles."""
        if cls.has_high_degrees and DEGREE in layout.format.gathered:
            return []
        return [edges for edges in layout.graphs if cls.suits(edges)]

    @classmethod
    def suits(cls, edges: Edges) -> bool:
        has_free_size = isinstance(edges.size, Name) and edges.size.names != edges.vertices.names
        return has_free_size and not edges.is_forest

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(cls.graphs(layout))

    def edge_count(self, vertices: int) -> int:
        """Returns how many edges the shape has on so many vertices."""
        raise NotImplementedError

    def pairs(self, vertices: int) -> Iterator[VertexPair]:
        """Yields the edges of the shape."""
        raise NotImplementedError

    def edges(self, edges: Edges, vertices: int, size: int) -> Iterator[VertexPair]:
        random_pairs = super().edges(edges, vertices, size)
        if self.attempt or edges.key not in self._graph_keys:
            return random_pairs
        pairs = self.pairs(vertices)
        is_reversed = self.is_reversed
        if self.proportions and self.proportions.reverses_edges is not None:
            is_reversed = self.proportions.reverses_edges
        if is_reversed and edges.directed:
            pairs = ((v, u) for u, v in pairs)
        return chain(pairs, random_pairs)

    def narrowed(self, item: Item, low: int, high: int) -> tuple[int, int]:
        if item.key in self._source_keys:
            return low, low
        if item.key in self._sink_keys:
            return high, high
        return super().narrowed(item, low, high)

    def _plan_terminals(self) -> None:
        """Finds the items that single out vertices."""
        graphs = self.graphs(self._layout)
        vertex_counts = {name for edges in graphs for name in edges.vertices.names}
        items = [
            field.item
            for field in self._layout.free_numbers
            if field.parent is None and field.item.high.names & vertex_counts
        ]
        self._plan_source_and_sink([item for item in items if item.size is None])
        for item in items:
            self._plan_list_of_sources(item, graphs)

    def _plan_source_and_sink(self, singles: list[Item]) -> None:
        # Other numbers up to n, such as a count of steps, usually come before these.
        if len(singles) > 1 and singles[-2].text == singles[-1].text:
            self._source_keys.add(singles[-2].key)
            self._sink_keys.add(singles[-1].key)
        elif singles and self.needs_source:
            self._source_keys.add(singles[-1].key)

    def _plan_list_of_sources(self, item: Item, graphs: list[Edges]) -> None:
        """Gives an array of vertices that has a count of its own only the first vertex."""
        if item.size is None:
            return
        if any(item.size.names & (edges.vertices.names | edges.size.names) for edges in graphs):
            return
        count_key = self._key_of(item.size)
        if count_key is not None:
            self.plan.counts[count_key] = 1
            self._source_keys.add(item.key)

    def _plan_counts(self, edges: Edges) -> None:
        """Lowers the planned counts to those of the largest shape that has few enough edges."""
        counts = self.plan.counts
        vertex_key, size_key = self._key_of(edges.vertices), self._key_of(edges.size)
        if vertex_key is None or size_key is None or vertex_key == size_key:
            return
        candidates = range(1, counts[vertex_key] + 1)
        vertices = bisect_right(candidates, counts[size_key], key=self.edge_count)
        counts[vertex_key] = max(vertices, edges.vertices.least)
        counts[size_key] = self.edge_count(counts[vertex_key])

    def _key_of(self, count: Expression) -> int | None:
        """Returns the key of the planned item that a count consists of, if there is one."""
        for item in self._format.items():
            if isinstance(count, Name) and item.name == count.name and item.key in self.plan.counts:
                return item.key
        return None


class _TreeFamily(GraphFamily):
    """A family of trees, given as edges or as the parent of each vertex."""

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self._parent_keys = {field.item.key for field in layout.parents}

    @classmethod
    def suits(cls, edges: Edges) -> bool:
        return True

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(cls.graphs(layout) or layout.parents)

    def parent(self, vertex: int) -> int:
        """Returns the parent of a vertex from 2 on, which is a lower vertex."""
        raise NotImplementedError

    def edge_count(self, vertices: int) -> int:
        return max(vertices - 1, 0)

    def pairs(self, vertices: int) -> Iterator[VertexPair]:
        return ((self.parent(vertex), vertex) for vertex in range(2, vertices + 1))

    def value(self, item: Item, low: int, high: int) -> Any:
        if item.key in self._parent_keys and not self.attempt:
            vertex = high - low + 2  # the bounds enclose the vertices before it
            return low + self.parent(vertex) - 1
        return super().value(item, low, high)


class Path(_TreeFamily):
    """The deepest tree. It overflows the stack, and makes each walk to the root linear."""

    name = "path"
    description = "a path"

    def parent(self, vertex: int) -> int:
        return vertex - 1


class Star(_TreeFamily):
    """One vertex joined to all others. Work that is quadratic in a degree becomes quadratic."""

    name = "star"
    description = "a star"
    has_high_degrees = True

    def parent(self, vertex: int) -> int:
        return 1


class Caterpillar(_TreeFamily):
    """A path with a leaf at each vertex. It is deep, but has no long chain to compress."""

    name = "caterpillar"
    description = "a caterpillar tree"

    def parent(self, vertex: int) -> int:
        return vertex - 2 if vertex % 2 else vertex - 1


class BinaryTree(_TreeFamily):
    """A complete binary tree, the worst case of heavy paths and of merging small into large."""

    name = "binary-tree"
    description = "a complete binary tree"

    def parent(self, vertex: int) -> int:
        return vertex // 2


class Grid(GraphFamily):
    """A square grid. It has exponentially many shortest paths."""

    name = "grid"
    description = "a grid graph"

    def edge_count(self, vertices: int) -> int:
        width = max(math.isqrt(vertices), 1)
        rows = math.ceil(vertices / width)
        return (vertices - rows) + max(vertices - width, 0)

    def pairs(self, vertices: int) -> Iterator[VertexPair]:
        width = max(math.isqrt(vertices), 1)
        for vertex in range(1, vertices):
            if vertex % width:
                yield vertex, vertex + 1
            if vertex + width <= vertices:
                yield vertex, vertex + width


class Clique(GraphFamily):
    """Every pair of vertices joined. It has the most triangles and paths for its edges."""

    name = "clique"
    description = "a complete graph"
    has_high_degrees = True

    def edge_count(self, vertices: int) -> int:
        return math.comb(vertices, 2)

    def pairs(self, vertices: int) -> Iterator[VertexPair]:
        return combinations(range(1, vertices + 1), 2)


class Cliques(GraphFamily):
    """Many small cliques, so many components. If it must be connected, bridges join them."""

    name = "cliques"
    description = "a union of cliques"
    has_high_degrees = True

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        self._clique_size = chance.choice([3, 3, 4, 5])
        self._has_bridges = any(edges.connected for edges in self.graphs(layout))
        super().__init__(layout, chance, wish)

    def edge_count(self, vertices: int) -> int:
        whole, rest = divmod(vertices, self._clique_size)
        count = whole * math.comb(self._clique_size, 2) + math.comb(rest, 2)
        if self._has_bridges:
            count += max(vertices - 1, 0) // self._clique_size
        return count

    def pairs(self, vertices: int) -> Iterator[VertexPair]:
        for first in range(1, vertices + 1, self._clique_size):
            if self._has_bridges and first > 1:
                yield first - 1, first
            yield from combinations(range(first, min(first + self._clique_size, vertices + 1)), 2)


class SlowSpfa(GraphFamily):
    """Light paths from vertex 1, and a slightly heavier shortcut from it to each of their vertices.

    With steps of weight 1, the shortcut to a path's vertex `i` weighs `2i`. If SPFA queues the far
    end first, each pass improves every distance by only 1, so it needs a pass for each vertex. The
    paths list their shortcuts in opposite orders, since some adjacency lists are read backwards.
    """

    name = "spfa"
    description = "edge weights that slow down SPFA"
    needs_whole_range = True
    has_high_degrees = True
    needs_source = True

    _SHORTEST_PATH = 100

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self._vertices = 0

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        """Returns the first weight that has room for long paths, if there is one."""
        for field in layout.full_range_numbers:
            is_weight = isinstance(field.parent, Edges) and cls.suits(field.parent)
            if not is_weight or field.item.size or not field.may_repeat:
                continue
            if _longest_path(field.item) >= cls._SHORTEST_PATH:
                return [field]
        return []

    @classmethod
    def graphs(cls, layout: Layout) -> list[Edges]:
        weighted = [field.parent for field in cls.targets(layout)]
        return [edges for edges in super().graphs(layout) if edges in weighted]

    def edge_count(self, vertices: int) -> int:
        return max(2 * (vertices - 1) - len(self._paths(vertices)), 0)

    def pairs(self, vertices: int) -> Iterator[VertexPair]:
        self._vertices = vertices
        return ((u, v) for u, v, _ in self._weighted_edges(vertices))

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        weights = (weight for _, _, weight in self._weighted_edges(self._vertices))
        light = list(islice(weights, count))
        return light + [high] * (count - len(light))  # any further edges should be of no use

    @property
    def _weight(self) -> Item:
        return next(iter(self._targets.values())).item

    def _paths(self, vertices: int) -> range:
        """Returns the first vertex of each path. The range's step is the length of a path."""
        length = max(min(vertices // 2, _longest_path(self._weight)), 1)
        return range(2, vertices + 1, length)

    def _weighted_edges(self, vertices: int) -> Iterator[tuple[int, int, int]]:
        step = _step_weight(self._weight)
        starts = self._paths(vertices)
        for number, start in enumerate(starts):
            path = range(start, min(start + starts.step, vertices + 1))
            for vertex in path if number % 2 else reversed(path):
                yield 1, vertex, (step + 1) * (vertex - start + 1)
            for vertex in path[1:]:
                yield vertex - 1, vertex, step


class SlowReversedSpfa(SlowSpfa):
    """The same with every edge turned around, for a search that runs backwards from a target."""

    name = "spfa-reversed"
    description = "edge weights that slow down SPFA towards one vertex"
    is_reversed = True

    @classmethod
    def suits(cls, edges: Edges) -> bool:
        return edges.directed and super().suits(edges)


def _step_weight(weight: Item) -> int:
    return max(weight.low.most, 1)


def _longest_path(weight: Item) -> int:
    """Returns the most vertices that a path can have if its shortcuts are to fit the bounds."""
    return weight.high.most // (_step_weight(weight) + 1)
