"""The rules that an input is held to both when it is read and when it is made."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from judge.format.syntax.tree import Edges, Format, Item, Require, Total

State = tuple[list[int], dict[str, int]]


class Environment(dict):  # type: ignore[type-arg]  # it is exported to Python 3.8
    """The values that have been read, by name, with the running sums and what `require` needs."""

    def __init__(self, format: Format) -> None:
        super().__init__()
        self.sums = [0] * len(format.totals)
        self.totals: dict[int, list[tuple[int, Total]]] = {}
        for index, total in enumerate(format.totals):
            self.totals.setdefault(total.key, []).append((index, total))
        self.gathered: dict[str, list[Any]] = {name: [] for name in format.gathered}

    def bind(self, name: str, value: Any) -> None:
        self[name] = value
        if name in self.gathered:
            self.gathered[name] += value if isinstance(value, list) else [value]

    def bind_ends(self, edges: Edges, u: int, v: int) -> None:
        self.bind("#u", u + edges.first - 1)
        self.bind("#v", v + edges.first - 1)

    def bind_degrees(self, pairs: Iterable[tuple[int, int]], vertices: int) -> None:
        if "#degree" in self.gathered:
            counts = Counter(end for pair in pairs for end in pair)
            self.bind("#degree", [counts[vertex] for vertex in range(1, vertices + 1)])

    def exceeded_total(self, item: Item) -> tuple[Total, int] | None:
        """Adds an item's value to its sums. Returns one that is now too large, with its amount."""
        for index, total in self.totals.get(item.key, ()):
            self.sums[index] += total.term.value(self)
            if self.sums[index] > total.limit.value(self):
                return total, self.sums[index]
        return None

    def meets(self, require: Require, since: State) -> bool:
        """Says whether a `require` holds for what has been read since its block began."""
        for name, start in since[1].items():
            if f"*{name}" in require.condition.names:
                self[f"*{name}"] = self.gathered[name][start:]
        return bool(require.condition.value(self))

    def save(self) -> State:
        return self.sums[:], {name: len(values) for name, values in self.gathered.items()}

    def restore(self, state: State) -> None:
        self.sums[:] = state[0]
        for name, length in state[1].items():
            del self.gathered[name][length:]


def is_balanced(word: str) -> bool:
    depth = 0
    for letter in word:
        depth += 1 if letter == "(" else -1
        if depth < 0:
            return False
    return not depth


def topological_order(pairs: list[tuple[int, int]]) -> list[int]:
    """Returns the vertices that no cycle leads to, each before its successors."""
    successors: dict[int, list[int]] = {}
    for u, v in pairs:
        successors.setdefault(u, []).append(v)
    waiting = Counter(v for _, v in pairs)
    order = [vertex for vertex in successors if not waiting[vertex]]
    for vertex in order:
        for successor in successors.get(vertex, ()):
            waiting[successor] -= 1
            if not waiting[successor]:
                order.append(successor)
    return order


def has_cycle(pairs: list[tuple[int, int]]) -> bool:
    return len(topological_order(pairs)) < len({end for pair in pairs for end in pair})


class Components:
    """Which vertices are joined."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def join(self, u: int, v: int) -> bool:
        """Joins two vertices, and says whether they were apart."""
        parent = self._parent
        while u in parent:
            parent[u] = u = parent.get(parent[u], parent[u])
        while v in parent:
            parent[v] = v = parent.get(parent[v], parent[v])
        if u != v:
            parent[v] = u
        return u != v


def most_edges(edges: Edges, vertices: int) -> int:
    if edges.acyclic and not edges.directed:
        return max(vertices - 1, 0)
    pairs = vertices * (vertices - 1)
    if edges.simple:
        return pairs if edges.directed and not edges.acyclic else pairs // 2
    return 1 << 62 if (pairs if edges.acyclic else vertices) > 0 else 0
