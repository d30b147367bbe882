"""Reads the edge lines of a `tree` or a `graph`, and checks that they form that kind of graph."""

from __future__ import annotations

from typing import NoReturn, Sequence

from judge.format.syntax.rules import Components, VertexPair, has_cycle
from judge.format.syntax.tree import Edges, Frame, U, V
from judge.format.validate.errors import quote
from judge.format.validate.line_reader import LineReader

_END_NAMES = ("u", "v")
_MOST_VERTEX_DIGITS = 19


class EdgeReader:
    """Reads one graph. Vertices count from 1 here, however the input numbers them."""

    def __init__(self, reader: LineReader, edges: Edges, binds_ends: bool) -> None:
        """`binds_ends` says whether any expression of the format uses `u` or `v`."""
        self._reader = reader
        self._edges = edges
        self._binds_ends = binds_ends
        self._vertices = reader.evaluate_count(edges.vertices)
        self._edge_count = reader.evaluate_count(edges.size)
        is_tree = edges.connected and self._edge_count == self._vertices - 1
        self._forbids_cycles = edges.is_forest or is_tree
        self._seen_edges: set[int] = set()
        self._components = Components()
        self._component_count = self._vertices

    def read(self, keeps_frames: bool) -> list[Frame]:
        """Reads all the edges. Returns their frames if asked to keep them."""
        reader, edges = self._reader, self._edges
        keeps_pairs = edges.acyclic or bool(reader.values.gathered)
        pairs: list[VertexPair] = []
        frames = []
        reader.values.start_rounds(edges)
        for _ in range(self._edge_count):
            tokens = reader.next_line()
            u, v = self._read_vertex(tokens, 0), self._read_vertex(tokens, 1)
            self._check_structure(u, v, tokens)
            if self._binds_ends:
                reader.values.bind_ends(edges, u, v)
            if edges.where and not edges.where.value(reader.values):
                self._reject(tokens, f"breaks {edges.where.text}")
            if keeps_pairs:
                pairs.append((u, v))
            frame: Frame = {U: u, V: v}
            reader.read_items(edges.items, tokens, 2, frame)
            if edges.distinct_keys:
                reader.values.finish_round(edges, frame)
            if keeps_frames:
                frames.append(frame)
        self._check_whole_graph(pairs)
        reader.values.bind_degrees(pairs, self._vertices)
        return frames

    def _read_vertex(self, tokens: Sequence[bytes], index: int) -> int:
        if index >= len(tokens):
            self._reader.fail_as_missing(_END_NAMES[index], self._vertex_range(), index)
        token = tokens[index]
        has_leading_zero = token[:1] == b"0" and token != b"0"
        is_plain = token.isdigit() and len(token) <= _MOST_VERTEX_DIGITS and not has_leading_zero
        vertex = int(token) + 1 - self._edges.first if is_plain else 0
        if not 1 <= vertex <= self._vertices:
            problem = f"{_END_NAMES[index]} = {quote(token)}, expected {self._vertex_range()}"
            self._reader.fail(problem, index)
        return vertex

    def _vertex_range(self) -> str:
        return f"{self._edges.first}..{self._edges.first + self._vertices - 1}"

    def _check_structure(self, u: int, v: int, tokens: Sequence[bytes]) -> None:
        """Adds an edge to the graph, and refuses a forbidden loop, repetition or cycle."""
        edges = self._edges
        if edges.simple:
            if u == v:
                self._reject(tokens, "is a loop")
            # One integer for each edge takes far less memory than a pair.
            code = u * self._vertices + v if u < v or edges.directed else v * self._vertices + u
            if code in self._seen_edges:
                self._reject(tokens, "is repeated")
            self._seen_edges.add(code)
        if edges.connected or self._forbids_cycles:
            if self._components.join(u, v):
                self._component_count -= 1
            elif self._forbids_cycles:
                expected = "tree" if edges.connected else "forest"
                self._reject(tokens, f"closes a cycle, expected a {expected}")

    def _check_whole_graph(self, pairs: list[VertexPair]) -> None:
        if self._edges.connected and self._component_count > 1:
            self._reader.fail("the graph that ends here is not connected")
        if self._edges.is_dag and has_cycle(pairs):
            self._reader.fail("the graph that ends here has a cycle")

    def _reject(self, tokens: Sequence[bytes], problem: str) -> NoReturn:
        self._reader.fail(f"the edge {quote(b' '.join(tokens[:2]))} {problem}")
