"""Proposes the edges of a graph, and mends any edges into one that the format allows."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from judge.format.syntax.rules import Components, topological_order
from judge.format.syntax.tree import Edges

Pair = tuple[int, int]
_SHAPES = ("random", "random", "path", "star", "deep", "binary")
_MOST_REFUSALS = 2000


def proposed(chance: random.Random, edges: Edges, vertices: int, size: int) -> Iterator[Pair]:
    """Yields a tree of some shape, then more random edges than can be needed."""
    fraction = chance.random
    parent_of: Callable[[int], int] = {
        "random": lambda vertex: 1 + int(fraction() * (vertex - 1)),
        "path": lambda vertex: vertex - 1,
        "star": lambda vertex: 1,
        "deep": lambda vertex: max(1, vertex - 1 - int(fraction() * 3)),
        "binary": lambda vertex: vertex // 2,
    }[chance.choice(_SHAPES)]
    spanned = min(vertices, size + 1) if edges.connected or fraction() < 0.5 else 0
    children = list(range(2, spanned + 1))
    labels = list(range(spanned + 1))
    if mixed := fraction() < 0.5:
        children.sort(key=lambda _: fraction())
        labels[1:] = sorted(labels[1:], key=lambda _: fraction())
    for child in children:
        u, v = labels[parent_of(child)], labels[child]
        yield (v, u) if mixed and fraction() < 0.5 else (u, v)
    for _ in range(3 * size):
        yield 1 + int(fraction() * vertices), 1 + int(fraction() * vertices)


def mended(
    edges: Edges,
    given: Iterable[Pair],
    vertices: int,
    size: int,
    allows: Callable[[int, int], bool] | None,
) -> Iterator[tuple[int, int, int]]:
    """Yields as many of the given edges as fit, each after its position, then the simplest others.

    It yields too few if `allows` refuses too many.
    """
    components = Components()
    is_forest = edges.acyclic and not edges.directed
    unjoined = max(vertices - 1, 0) if edges.connected else 0
    spare = size - unjoined
    seen: set[int] = set()
    rank: dict[int, int] = {}
    if is_dag := edges.acyclic and edges.directed:
        given = list(islice(given, 4 * size + 4))
        rank = {vertex: n for n, vertex in enumerate(topological_order(given[:size]))}
    star = ((1, vertex) for vertex in range(2, vertices + 1))
    others = _simplest_pairs(vertices, edges.simple or is_forest)
    for position, (u, v) in enumerate(chain(given, star if unjoined else (), others)):
        if not (spare or unjoined) or position > 8 * size + 2 * vertices + _MOST_REFUSALS:
            return
        if not (0 < u <= vertices and 0 < v <= vertices) or (
            u == v and (edges.simple or edges.acyclic)
        ):
            continue
        if is_dag and rank.get(u, vertices + u) > rank.get(v, vertices + v):
            u, v = v, u
        if allows and not allows(u, v):
            if is_dag or not allows(v, u):
                continue
            u, v = v, u
        key = u * vertices + v if u < v or edges.directed else v * vertices + u
        if key in seen:
            continue
        joins = bool(unjoined or is_forest) and components.join(u, v)
        if joins and unjoined:
            unjoined -= 1
        elif spare and (joins or not is_forest):
            spare -= 1
        else:
            continue
        if edges.simple:
            seen.add(key)
        yield position, u, v


def _simplest_pairs(vertices: int, distinct: bool) -> Iterator[Pair]:
    while not distinct:
        yield from ((1, 1), (1, 2))
    for v in range(2, vertices + 1):
        for u in range(1, v):
            yield from ((u, v), (v, u))
