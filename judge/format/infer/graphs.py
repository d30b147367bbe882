"""Tells whether lines of two numbers are the edges of a graph, and of what kind."""

from collections.abc import Sequence
from typing import NamedTuple

from judge.format.infer.bounds import Known
from judge.format.infer.shapes import Seen, Size, integers
from judge.format.syntax.rules import Components, has_cycle

Edges = list[tuple[int, int]]


class SeenGraph(NamedTuple):
    vertices: Known
    first: int
    """The number of the first vertex."""
    flags: list[str]
    is_tree: bool
    is_ascending: bool
    """Whether every edge names its smaller end first."""


def graph_in(passes: list[list[Seen]], size: Size, known: Sequence[Known]) -> SeenGraph | None:
    """Returns what all these lists of lines are, if a known value counts their vertices."""
    ends = [integers(each.words[:2]) for lines in passes for each in lines]
    if any(None in pair or pair[0] == pair[1] for pair in ends):
        return None
    first = min(1, *(end or 0 for pair in ends for end in pair))
    graphs = [
        [(int(each.words[0]) + 1 - first, int(each.words[1]) + 1 - first) for each in lines]
        for lines in passes
    ]
    is_tree = size == Size(size.place, plus=-1)
    for place, vertices in enumerate(known if first >= 0 else ()):
        if not vertices.span or (place == size.place) != is_tree:
            continue
        counted = [(ls[0].scope[place] or 0, g) for ls, g in zip(passes, graphs, strict=True)]
        if all(max(map(max, edges)) <= n <= 2 * len(edges) + 2 for n, edges in counted):
            is_connected = all(_is_connected(*each) for each in counted)
            is_ascending = all(u < v for edges in graphs for u, v in edges)
            flags = _kind(graphs, is_ascending) + ["connected"] * is_connected
            graph = SeenGraph(vertices, first, flags, is_tree, is_ascending)
            return graph if is_connected or not is_tree else None
    return None


def _is_connected(vertices: int, edges: Edges) -> bool:
    components = Components()
    return sum(components.join(u, v) for u, v in edges) == vertices - 1


def _kind(graphs: list[Edges], is_ascending: bool) -> list[str]:
    if any(len(set(edges)) < len(edges) for edges in graphs):
        return []
    if any(len(set(map(frozenset, edges))) < len(edges) for edges in graphs):
        return ["simple", "directed"]
    is_acyclic = not (is_ascending or any(map(has_cycle, graphs)))
    return ["simple", "directed", "acyclic"] if is_acyclic else ["simple"]
