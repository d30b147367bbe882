"""Finds the likeliest shape that all the sample inputs follow.

Every line and loop has a price (see `prices`), and the cheapest shape wins. The input `3`, `7 20 7`
could be one value and then three more, at 1.5 + 2.5, or a count and its array, at 1.5 + 1.7.

The search is depth-first, reads all the inputs in step, and tries cheap continuations first. It is
run with a rising limit on the price (iterative deepening), and each shape that it finds lowers the
limit for the rest of that run (branch and bound).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.format.infer.clues import Clues
from judge.format.infer.prices import LoopStart, counted_loops, line_shapes, uncounted_loops
from judge.format.infer.shapes import (
    Count,
    InputCursor,
    Lines,
    LineShape,
    LoopShape,
    Readings,
    SeenLine,
    Shape,
    count_in,
    read_all,
    read_block,
)

_PRICE_LIMITS = (6, 8, 10, 12, 15, 18, 22, 27, 32)
_MOST_STEPS = 400  # for each limit
_MOST_OUTER_STATEMENTS = 9
_MOST_INNER_STATEMENTS = 5
_DEEPEST_BLOCK = 2
_CHEAPEST_BLOCK = 3
"""The usual least price of a loop's body of two statements."""
_PRICE_OF_IGNORING_CASES = 3
_MOST_SEARCHED_INPUTS = 12
_MOST_SEARCHED_WORDS = 2000


class _PartialBlock(NamedTuple):
    """The start of a block, and where it leaves each input."""

    body: tuple[Shape, ...]
    cursors: list[InputCursor]
    used: frozenset[int]
    """The indices in the scope that count something already."""
    price: float
    """The price of everything so far, including what comes before the block."""
    depth: int


def find_shape(inputs: Sequence[Lines], clues: Clues) -> tuple[tuple[Shape, ...], Readings] | None:
    """Returns the likeliest shape and what it reads, or None. The smallest inputs must come first.

    Only some small inputs guide the search, but the result is checked against all.
    """
    first_inputs = inputs[:_MOST_SEARCHED_INPUTS]
    small = [lines for lines in first_inputs if sum(map(len, lines)) <= _MOST_SEARCHED_WORDS]
    cursors = [InputCursor(lines) for lines in small or inputs[:1]]
    start = _PartialBlock(body=(), cursors=cursors, used=frozenset(), price=0, depth=0)
    for limit in _PRICE_LIMITS:
        best = _ShapeSearch(clues, limit).cheapest(start, inputs)
        if best:
            return best
    return None


class _ShapeSearch:
    """One depth-first search for shapes below a price."""

    def __init__(self, clues: Clues, limit: float) -> None:
        self._clues = clues
        self._limit = limit
        self._steps = 0

    def cheapest(
        self, start: _PartialBlock, inputs: Sequence[Lines]
    ) -> tuple[tuple[Shape, ...], Readings] | None:
        best = None
        for block in self._extensions(start):
            if not block.body or not all(cursor.is_at_end for cursor in block.cursors):
                continue
            price = block.price
            if self._clues.has_cases and not _is_list_of_cases(block.body):
                price += _PRICE_OF_IGNORING_CASES
            if price >= self._limit:
                continue
            readings = read_all(block.body, inputs)
            if readings and _open_loops_repeat(block.body, readings):
                best = block.body, readings
                self._limit = price
        return best

    def _extensions(self, block: _PartialBlock) -> Iterator[_PartialBlock]:
        """Yields the block itself, and then every longer one that the inputs follow."""
        yield block
        self._steps += 1
        most_statements = _MOST_INNER_STATEMENTS if block.depth else _MOST_OUTER_STATEMENTS
        if len(block.body) == most_statements or self._steps > _MOST_STEPS:
            return
        if all(cursor.is_at_end for cursor in block.cursors):
            return
        for shape, price in sorted(self._next_shapes(block), key=lambda priced: priced[1]):
            if block.price + price < self._limit:
                longer = _extended(block, shape, price)
                if longer:
                    yield from self._extensions(longer)

    def _next_shapes(self, block: _PartialBlock) -> Iterator[tuple[Shape, float]]:
        """Yields each line or loop that may come next, with its price."""
        next_lines = [SeenLine(cursor.next_words, cursor.scope) for cursor in block.cursors]
        yield from line_shapes(next_lines, block.used, is_repeated=False)
        starts = list(counted_loops(block.cursors, block.used))
        if block.depth == 0:
            starts += uncounted_loops(block.cursors, self._clues)
        for start in starts:
            if _has_lines_for(start, block.cursors):
                yield from _loops_of_one_line(start, block)
                yield from self._loops_of_blocks(start, block)

    def _loops_of_blocks(
        self, start: LoopStart, outer: _PartialBlock
    ) -> Iterator[tuple[Shape, float]]:
        """Yields loops whose body has several statements, judging by their first round alone."""
        count = start.loop.rounds
        if count and (count.factor is None or count != Count(count.factor)):
            return  # the number of test cases is given plainly or not at all
        price = outer.price + start.price
        if outer.depth >= _DEEPEST_BLOCK or price + _CHEAPEST_BLOCK >= self._limit:
            return
        pairs = zip(outer.cursors, start.most_rounds, strict=True)
        entered = [cursor for cursor, rounds in pairs if rounds > 0]
        used = _used_after(outer.used, start.loop)
        for inner in self._extensions(_PartialBlock((), entered, used, price, outer.depth + 1)):
            if len(inner.body) > 1:
                yield start.loop._replace(body=inner.body), inner.price - outer.price


def _extended(block: _PartialBlock, shape: Shape, price: float) -> _PartialBlock | None:
    """Returns the block with one more statement, or None unless all the inputs follow that."""
    cursors = []
    for cursor in block.cursors:
        end = read_block((shape,), cursor)
        if end is None:
            return None
        cursors.append(end)
    used = _used_after(block.used, shape)
    return _PartialBlock((*block.body, shape), cursors, used, block.price + price, block.depth)


def _used_after(used: frozenset[int], shape: Shape) -> frozenset[int]:
    count = count_in(shape)
    if count is None or count.factor is None:
        return used
    return used | {count.factor}


def _has_lines_for(start: LoopStart, cursors: list[InputCursor]) -> bool:
    """Says whether some input enters the loop, and each has at least a line for every round."""
    for cursor, rounds in zip(cursors, start.most_rounds, strict=True):
        if rounds > 0 and cursor.row + rounds > len(cursor.lines):
            return False
    return any(start.most_rounds)


def _loops_of_one_line(start: LoopStart, outer: _PartialBlock) -> Iterator[tuple[Shape, float]]:
    seen = []
    for cursor, rounds in zip(outer.cursors, start.most_rounds, strict=True):
        lines = cursor.lines[cursor.row : cursor.row + rounds]
        seen += [SeenLine(words, cursor.scope) for words in lines]
    used = _used_after(outer.used, start.loop)
    for line, price in line_shapes(seen, used, is_repeated=True):
        yield start.loop._replace(body=(line,)), start.price + price


def _is_list_of_cases(body: tuple[Shape, ...]) -> bool:
    return len(body) == 2 and body[0] == LineShape(1) and isinstance(body[1], LoopShape)


def _open_loops_repeat(body: tuple[Shape, ...], readings: Readings) -> bool:
    """Says whether each loop to the end was seen to repeat. Otherwise it only excuses a misfit."""
    for position, shape in enumerate(body):
        reads_to_the_end = isinstance(shape, LoopShape) and not (shape.rounds or shape.until)
        if reads_to_the_end and max(readings.round_counts[(position,)]) <= 1:
            return False
    return True
