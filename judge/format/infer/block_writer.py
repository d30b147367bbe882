"""Writes the blocks of a draft, and decides whether a loop is a graph, a `one of` or neither."""

import re
from collections.abc import Sequence

from judge.format.infer.graphs import SeenGraph, graph_in
from judge.format.infer.line_writer import LineWriter, write_count
from judge.format.infer.observations import VERY_FIRM, Latitude, NamedValue
from judge.format.infer.reader import Readings, by_run, is_whole_run
from judge.format.infer.shapes import Count, LineShape, LoopShape, SeenLine, Shape, ShapePath

_MOST_KINDS = 6
_NUMBERS_OF_KINDS = frozenset("0123")
_TINY_NUMBERS = frozenset("01234")


class BlockWriter:
    """Writes one draft from what a shape has read."""

    def __init__(self, readings: Readings, latitude: Latitude, line_writer: LineWriter) -> None:
        self._readings = readings
        self._latitude = latitude
        self._line_writer = line_writer

    def write(
        self, body: tuple[Shape, ...], path: ShapePath = (), outer: Sequence[NamedValue] = ()
    ) -> list[str]:
        """Returns the lines of format for a block. `outer` are the values in scope around it."""
        named = list(outer)
        lines = []
        for position, shape in enumerate(body):
            shape_path = (*path, position)
            if isinstance(shape, LineShape):
                seen = self._readings.lines[shape_path]
                ahead = body[position:]
                lines.append(self._line_writer.write(shape, seen, shape_path, named, ahead))
            else:
                lines += self._loop(shape, shape_path, named)
        return lines

    def _loop(self, loop: LoopShape, path: ShapePath, named: list[NamedValue]) -> list[str]:
        count = write_count(loop.rounds, self._readings.round_counts[path], named, self._latitude)
        if loop.until:
            count += f' until "{" ".join(loop.until)}"'
        named = _inside(loop, named)
        line = loop.body[0]
        if len(loop.body) > 1 or not isinstance(line, LineShape) or line.has_array:
            return self._repeat(count, self.write(loop.body, path, named))

        seen = self._readings.lines[(*path, 0)]
        if loop.rounds and line.scalars >= 2:
            graph = self._graph(loop.rounds, count, seen, path, named)
            if graph:
                return [graph]
        if line.is_keyed or _first_word_is_kind(seen):
            return self._repeat(count, self._one_of(seen, path, named))
        body = self.write(loop.body, path, named)
        has_word = "{" in body[0]  # words, such as the rows of a grid, mostly differ by chance
        if not has_word and " distinct" not in body[0] and self._are_rounds_distinct(seen):
            count += " distinct"
        return self._repeat(count, body)

    def _repeat(self, count: str, body: list[str]) -> list[str]:
        lines = [f"repeat {count}:", *(f"  {line}" for line in body)]
        lines += self._line_writer.pending_requires
        self._line_writer.pending_requires.clear()
        return lines

    def _are_rounds_distinct(self, seen: list[SeenLine]) -> bool:
        runs = [[tuple(line.words) for line in lines] for lines in by_run(seen)]
        neighbours = sum(len(lines) - 1 for lines in by_run(seen) if is_whole_run(lines))
        if neighbours == 0 or not self._latitude.keeps_distinctness(neighbours):
            return False
        return all(len(set(rows)) == len(rows) for rows in runs)

    def _one_of(self, seen: list[SeenLine], path: ShapePath, named: list[NamedValue]) -> list[str]:
        """Returns a `one of` with an option for each first word."""
        lines = ["one of:"]
        for number, key in enumerate(sorted({line.words[0] for line in seen})):
            of_this_kind = [line for line in seen if line.words[0] == key]
            literal = re.sub(r'["\\]', r"\\\g<0>", key)
            items = self._items_after(1, of_this_kind, (*path, number), named)
            lines.append(f'  "{literal}"{items}')
        return lines

    def _graph(
        self,
        edge_count: Count,
        edge_count_text: str,
        seen: list[SeenLine],
        path: ShapePath,
        named: list[NamedValue],
    ) -> str | None:
        """Returns a `tree` or a `graph` line, if the lines' first two values look like edges."""
        graph = graph_in(by_run(seen), edge_count, named)
        if graph is None:
            return None
        vertices, flags = graph.vertices.name, graph.flags
        # Pairs of positions in an array are ranges or queries, unless they join all the positions.
        joins_all = graph.is_tree or "connected" in flags
        if vertices in self._line_writer.counting_names and not joins_all:
            return None
        self._line_writer.position_bounds.add(vertices)
        # A few edges often form no cycle by chance. Two opposite edges are proof of direction.
        if "acyclic" in flags and not self._latitude.is_narrow and len(seen) < VERY_FIRM:
            flags = [flag for flag in flags if flag not in ("directed", "acyclic")]
        if graph.is_tree:
            words = ["tree", vertices]
        else:
            words = ["graph", vertices, edge_count_text, *flags]
        if graph.first == 0:
            words.append("from 0")
        condition = self._edge_condition(graph, len(seen))
        if condition:
            words.append(f"where {condition}")
        return " ".join(words) + self._items_after(2, seen, (*path, 0), named)

    def _edge_condition(self, graph: SeenGraph, edges_seen: int) -> str | None:
        """Returns what holds for the ends of every edge, unless the kind of graph implies it."""
        if graph.is_ascending and self._latitude.keeps(edges_seen):
            return "u < v"
        if not graph.is_tree and "simple" not in graph.flags:  # no sample has a loop
            return "u != v"
        return None

    def _items_after(
        self, skipped: int, seen: list[SeenLine], path: ShapePath, named: list[NamedValue]
    ) -> str:
        """Returns a comma and the items for what follows the first words, if anything does."""
        rest = [line._replace(words=line.words[skipped:]) for line in seen]
        shape = LineShape(scalars=len(rest[0].words))
        if shape.scalars == 0:
            return ""
        return ", " + self._line_writer.write(shape, rest, path, list(named))


def _inside(loop: LoopShape, named: Sequence[NamedValue]) -> list[NamedValue]:
    """Returns the values in scope, with a mark on the one that counts the loop's rounds."""
    count_index = loop.rounds.factor if loop.rounds else None
    return [
        value._replace(counts_this_repeat=index == count_index) for index, value in enumerate(named)
    ]


def _first_word_is_kind(seen: Sequence[SeenLine]) -> bool:
    """Says whether the first word of equally long lines names a kind of query.

    It must take a few values, with repeats. These are words without digits, or tiny numbers in
    front of at least two other values that are not all tiny.
    """
    keys = {line.words[0] for line in seen if line.words}
    if not 1 < len(keys) <= min(_MOST_KINDS, len(seen) - 2):
        return False
    width = len(seen[0].words)
    if keys <= _NUMBERS_OF_KINDS:
        others = {word.removeprefix("-") for line in seen for word in line.words[1:]}
        return width > 2 and not others <= _TINY_NUMBERS
    return width > 1 and not any(re.search("[0-9]", key) for key in keys)
