"""Tells whether lines that start with two numbers are the edges of a graph, and of what kind."""

from collections.abc import Sequence
from itertools import chain, compress
from typing import NamedTuple

from judge.format.infer.observations import VERY_FIRM, NamedValue
from judge.format.infer.reader import is_whole_run
from judge.format.infer.shapes import Count, SeenLine, integers
from judge.format.syntax.rules import Components, VertexPair, has_cycle

_EdgeList = list[VertexPair]


class SeenGraph(NamedTuple):
    """What all the graphs in the samples have in common."""

    vertices: NamedValue
    first: int
    """The number of the first vertex."""
    flags: list[str]
    """The flags of a `graph` line that all of them satisfy."""
    is_tree: bool
    is_ascending: bool
    """Whether every edge names its smaller end first."""


def graph_in(
    runs: list[list[SeenLine]], edge_count: Count, named: Sequence[NamedValue]
) -> SeenGraph | None:
    """Takes each run of lines as one graph, if it has no loops and a value counts its vertices.

    Only whole graphs show flags. One with `n-1` edges that was skimmed is taken for a tree.
    """
    written = _written_edges(runs)
    if written is None:
        return None
    all_edges = list(chain.from_iterable(written))
    first = min(1, *map(min, all_edges))
    is_ascending = all(u < v for u, v in all_edges)
    graphs = [[(u + 1 - first, v + 1 - first) for u, v in edges] for edges in written]
    are_whole = list(map(is_whole_run, runs))
    whole_graphs = list(compress(graphs, are_whole))
    has_tree_count = edge_count == Count(edge_count.factor, plus=-1)
    for index, vertices in enumerate(named):
        # One value counts both a tree's vertices and its edges. A graph has two counts.
        if not vertices.span or (index == edge_count.factor) != has_tree_count:
            continue
        vertex_counts = [lines[0].scope[index] or 0 for lines in runs]
        edge_counts = [lines[-1].round for lines in runs]
        if not all(map(_is_plausible, graphs, vertex_counts, edge_counts)):
            continue
        if not whole_graphs:
            return SeenGraph(vertices, first, [], has_tree_count, is_ascending)
        flags = _flags_of(whole_graphs, list(compress(vertex_counts, are_whole)), is_ascending)
        if has_tree_count and "connected" not in flags:
            return None
        return SeenGraph(vertices, first, flags, has_tree_count, is_ascending)
    return None


def is_tree(lines: list[SeenLine]) -> bool:
    """Says whether the lines start with edges that join one vertex more than there are lines."""
    written = _written_edges([lines])
    if written is None:
        return False
    vertices = len(lines) + 1
    return all(max(edge) <= vertices for edge in written[0]) and _is_connected(written[0], vertices)


def _written_edges(runs: list[list[SeenLine]]) -> list[_EdgeList] | None:
    """Returns the first two numbers of each line, or None unless they are different vertices."""
    graphs = []
    for lines in runs:
        edges = []
        for line in lines:
            u, v = integers(line.words[:2])
            if u is None or v is None or u == v or min(u, v) < 0:
                return None
            edges.append((u, v))
        graphs.append(edges)
    return graphs


def _is_plausible(edges: _EdgeList, vertices: int, edge_count: int) -> bool:
    """Says whether so many vertices hold every edge, without being far more than the edges need."""
    highest_vertex = max(map(max, edges))
    return highest_vertex <= vertices <= 2 * edge_count + 2


def _is_connected(edges: _EdgeList, vertices: int) -> bool:
    components = Components()
    return sum(components.join(u, v) for u, v in edges) == vertices - 1


def _is_forest(edges: _EdgeList) -> bool:
    components = Components()
    return all(components.join(u, v) for u, v in edges)


def _flags_of(graphs: list[_EdgeList], vertex_counts: list[int], is_ascending: bool) -> list[str]:
    """Returns the flags of a `graph` line that all these graphs satisfy."""
    if all(map(_is_connected, graphs, vertex_counts)):
        return [*_flags_of_edges(graphs, is_ascending), "connected"]
    if sum(map(len, graphs)) >= VERY_FIRM and all(map(_is_forest, graphs)):
        return ["simple", "acyclic"]
    return _flags_of_edges(graphs, is_ascending)


def _flags_of_edges(graphs: list[_EdgeList], is_ascending: bool) -> list[str]:
    has_duplicates = any(len(set(edges)) < len(edges) for edges in graphs)
    if has_duplicates:
        return []
    has_both_directions = any(len(set(map(frozenset, edges))) < len(edges) for edges in graphs)
    if has_both_directions:
        return ["simple", "directed"]
    # Ascending edges never form a cycle, so there that is no sign of a DAG.
    if is_ascending or any(map(has_cycle, graphs)):
        return ["simple"]
    return ["simple", "directed", "acyclic"]
