"""Finds the likeliest shape that all the sample inputs follow.

Every line and loop has a price (see `prices`), and the cheapest shape wins. The input `3`, `7 20 7`
could be one value and then three more, at 1.5 + 2.5, or a count and its array, at 1.5 + 1.7.

The search is best-first: it always extends the cheapest beginning of a shape, and reads a few small
samples in step. The body of a loop is built from the loop's first round, and is tried on the other
rounds after each statement. Only a few beginnings that end on the same lines are extended, and the
search has a budget of work.

Small numbers fit countless odd shapes by chance, which can use up that budget. So there are several
passes: the first tries only the plainest shapes, and each later one looks further for a cheaper.

The caller may know more than the samples show, and refute a shape. The next cheapest then wins.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from enum import Enum, auto
from itertools import count
from typing import NamedTuple

from judge.format.infer import prices
from judge.format.infer.clues import Clues
from judge.format.infer.prices import Cursor, LoopStart
from judge.format.infer.reader import Readings, ReadPosition, ShapeReader
from judge.format.infer.samples import Sample
from judge.format.infer.shapes import (
    ANY_LINES,
    Count,
    LineShape,
    LoopShape,
    SeenLine,
    Shape,
    ShapePath,
    count_in,
)

_WORK_PER_STEP = 3
_HIGHEST_PRICE = 32
_MOST_OUTER_STATEMENTS = 9
_MOST_INNER_STATEMENTS = 7
_DEEPEST_BLOCK = 2
_CHEAPEST_BLOCK = 2.5
"""The least price of a loop's body of two statements, of which one is a blank line."""
_PRICE_OF_IGNORING_CASES = 3
_MOST_GUIDES = 12
_WEIGHT_OF_GUIDES = 1500
_MOST_REJECTED = 16
"""After so many, the samples are taken to have a shape that this search does not know."""


class _Family(Enum):
    """The shapes that a pass tries. Only the last has the counts that often fit by chance."""

    FLAT = auto()
    """Lines, and loops of one line."""
    CASES = auto()
    """At most one line, and then a loop with a flat body."""
    NESTED = auto()
    """Loops of several statements anywhere."""
    ANY = auto()


class _Pass(NamedTuple):
    """The limits of one pass of the search."""

    most_work: int
    """The budget, roughly in lines that are read or priced."""
    most_rivals: int
    """How many beginnings that end on the same lines are extended."""
    family: _Family


_PASSES = (
    _Pass(most_work=45_000, most_rivals=3, family=_Family.FLAT),
    _Pass(most_work=25_000, most_rivals=3, family=_Family.CASES),
    _Pass(most_work=25_000, most_rivals=2, family=_Family.NESTED),
    _Pass(most_work=15_000, most_rivals=8, family=_Family.ANY),
)


class Support(Enum):
    """What the caller of a search knows about a shape, beyond the samples."""

    REFUTED = auto()
    UNDECIDED = auto()
    CONFIRMED = auto()


class FoundShape(NamedTuple):
    body: tuple[Shape, ...]
    readings: Readings


class _PartialBlock(NamedTuple):
    """The start of a block, and where it leaves each guiding sample."""

    body: tuple[Shape, ...]
    cursors: list[Cursor]
    used: frozenset[int]
    """The indices in the scope that count something already."""
    outer: "_PartialBlock | None" = None
    """If this is the body of a loop, the block before that loop."""
    loop: LoopShape = LoopShape(None)
    """That loop, still without its body."""

    @property
    def depth(self) -> int:
        return self.outer.depth + 1 if self.outer else 0

    @property
    def place(self) -> Hashable:
        """The lines on which it ends, and the loops that it is in."""
        rows = tuple(cursor.row for cursor in self.cursors)
        return (rows, self.loop, self.outer.place) if self.outer else rows


def find_shape(
    samples: Sequence[Sample],
    clues: Clues,
    support_for: Callable[[FoundShape], Support] = lambda shape: Support.UNDECIDED,
) -> FoundShape | None:
    """Returns the likeliest shape and what it reads, or None. The smallest samples must come first.

    Only some small samples guide the search, but the result is checked against all. If the
    likeliest shape is refuted, it gives way to one that is confirmed, and stays if there is none.
    """
    rejected: dict[tuple[Shape, ...], FoundShape] = {}
    while len(rejected) < _MOST_REJECTED:
        shape = _cheapest_shape(samples, clues, excluded=rejected)
        if shape is None or shape.body in rejected:
            break
        is_likeliest = not rejected
        support = support_for(shape)
        if support is Support.CONFIRMED or (is_likeliest and support is Support.UNDECIDED):
            return shape
        rejected[shape.body] = shape
    return next(iter(rejected.values()), None)


def _cheapest_shape(
    samples: Sequence[Sample], clues: Clues, excluded: Container[tuple[Shape, ...]]
) -> FoundShape | None:
    search = _ShapeSearch(samples, clues, excluded)
    for limits in _PASSES:
        search.run(limits)
    return search.best or search.read_all(ANY_LINES)


def _guides(samples: Sequence[Sample]) -> list[Sample]:
    """Returns the first samples while they are small, or else the very first one, to be skimmed."""
    guides = []
    weight_left = _WEIGHT_OF_GUIDES
    for sample in samples[:_MOST_GUIDES]:
        weight_left -= sample.lines.weight_up_to(weight_left)
        if weight_left < 0:
            break
        guides.append(Sample(sample.lines))
    return guides or [Sample(samples[0].lines, quota=_WEIGHT_OF_GUIDES)]


class _ShapeSearch:
    """One search. Its queue holds steps: a block, and the statement to try after it, if any."""

    def __init__(
        self, samples: Sequence[Sample], clues: Clues, excluded: Container[tuple[Shape, ...]]
    ) -> None:
        self._samples = samples
        self._excluded = excluded
        self._clues = clues
        self._queue: list[tuple[float, int, _PartialBlock, Shape | None]] = []
        self._step_numbers = count()
        self._rivals: Counter[Hashable] = Counter()
        self._limits = _PASSES[0]
        self._work = 0
        self.best: FoundShape | None = None
        self._best_price: float = _HIGHEST_PRICE

    def run(self, limits: _Pass) -> None:
        """Makes one pass, which may find a cheaper shape than the best so far."""
        self._limits = limits
        self._work = 0
        self._queue.clear()
        self._rivals.clear()
        cursors = [Cursor(guide) for guide in _guides(self._samples)]
        self._add_step(0, _PartialBlock((), cursors, frozenset()))
        while self._queue and self._work < limits.most_work:
            price, _, block, shape = heapq.heappop(self._queue)
            if price >= self._best_price:
                break
            if shape is None:
                self._add_continuations(block, price - _CHEAPEST_BLOCK if block.outer else price)
            else:
                self._try(block, shape, price)

    def _add_step(self, price: float, block: _PartialBlock, shape: Shape | None = None) -> None:
        self._work += 1
        if price < self._best_price:
            heapq.heappush(self._queue, (price, next(self._step_numbers), block, shape))

    def _try(self, block: _PartialBlock, shape: Shape, price: float) -> None:
        """Adds a statement to a block, and goes on from there if the guides follow it."""
        longer = self._extended(block, shape)
        if longer is None:
            return
        if longer.outer and len(longer.body) > 1:
            self._add_step(price, longer.outer, longer.loop._replace(body=longer.body))
        if not all(cursor.is_at_end for cursor in longer.cursors):
            self._add_continuations(longer, price)
        elif not longer.outer:
            self._finish(longer.body, price)

    def _extended(self, block: _PartialBlock, shape: Shape) -> _PartialBlock | None:
        cursors = []
        for cursor in block.cursors:
            reader = ShapeReader(cursor.sample, is_sole_evidence=True)
            end = reader.read_block((shape,), ReadPosition(cursor.row, cursor.scope))
            self._work += _WORK_PER_STEP + reader.lines_read
            if end is None:
                return None
            cursors.append(Cursor(cursor.sample, end.row, end.scope))
        used = _used_after(block.used, shape)
        return block._replace(body=(*block.body, shape), cursors=cursors, used=used)

    def _finish(self, body: tuple[Shape, ...], price: float) -> None:
        """Keeps a shape that all the guides follow, if the other samples follow it too."""
        if self._clues.has_cases and not _is_list_of_cases(body):
            price += _PRICE_OF_IGNORING_CASES
        if price >= self._best_price or body in self._excluded:
            return
        found = self.read_all(body)
        if found:
            self.best, self._best_price = found, price

    def read_all(self, body: tuple[Shape, ...]) -> FoundShape | None:
        readings = Readings()
        for sample in self._samples:
            reader = ShapeReader(sample, readings)
            end = reader.read_block(body, ReadPosition())
            self._work += _WORK_PER_STEP + reader.lines_read
            if end is None or end.row < sample.lines.total:
                return None
        return FoundShape(body, readings) if _is_borne_out(body, readings) else None

    def _add_continuations(self, block: _PartialBlock, price: float) -> None:
        """Queues each line or loop that may come next."""
        if len(block.body) == (_MOST_INNER_STATEMENTS if block.outer else _MOST_OUTER_STATEMENTS):
            return
        place = block.place
        self._rivals[place] += 1
        if self._rivals[place] > self._limits.most_rivals:
            return
        starts = self._loop_starts(block)
        for start in starts:
            if self._may_open_loop(block):
                self._open_loop(start, block, price + start.price)
        is_outside_cases = self._limits.family is _Family.CASES and not block.outer
        if is_outside_cases and block.body:
            return
        next_lines = [cursor.next_lines(1)[0] for cursor in block.cursors]
        for line, line_price in self._line_shapes(next_lines, block.used, is_repeated=False):
            self._add_step(price + line_price, block, line)
        for start in starts:
            for loop, body_price in self._loops_of_one_line(start, block):
                self._add_step(price + start.price + body_price, block, loop)

    def _loop_starts(self, block: _PartialBlock) -> list[LoopStart]:
        starts = list(prices.counted_loops(block.cursors, block.used))
        self._work += len(starts) * len(block.cursors) // _WORK_PER_STEP
        if self._limits.family is not _Family.ANY:
            starts = [start for start in starts if prices.is_likely_loop(start)]
        if not block.outer:
            starts += prices.uncounted_loops(block.cursors, self._clues)
        return [start for start in starts if _has_lines_for(start, block.cursors)]

    def _may_open_loop(self, block: _PartialBlock) -> bool:
        """Says whether this pass tries a loop of several statements after the block."""
        if self._limits.family is _Family.CASES:
            return not block.outer and len(block.body) <= 1
        return self._limits.family is not _Family.FLAT and block.depth < _DEEPEST_BLOCK

    def _line_shapes(
        self, seen: list[SeenLine], used: frozenset[int], is_repeated: bool
    ) -> list[tuple[LineShape, float]]:
        shapes = list(prices.line_shapes(seen, used, is_repeated))
        self._work += (len(seen) + _WORK_PER_STEP) * (len(shapes) + 1) // 2 + _WORK_PER_STEP
        if self._limits.family is _Family.ANY:
            return shapes
        return [(line, price) for line, price in shapes if prices.is_likely_line(line, seen)]

    def _loops_of_one_line(
        self, start: LoopStart, outer: _PartialBlock
    ) -> Iterator[tuple[LoopShape, float]]:
        """Yields each loop of one line that may start here, with the price of that line."""
        runs = list(map(Cursor.next_lines, outer.cursors, start.most_rounds))
        seen = [line for run in runs for line in run]
        if seen:
            lines = self._line_shapes(seen, _used_after(outer.used, start.loop), is_repeated=True)
        elif outer.outer:  # the first case may have no edges or queries, though the others do
            lines = list(prices.unseen_lines())
        else:
            return
        for line, price in lines:
            loop = start.loop._replace(body=(line,))
            yield loop, price + prices.adjustment(loop, runs, self._clues)

    def _open_loop(self, start: LoopStart, outer: _PartialBlock, price: float) -> None:
        """Queues the empty body of a loop of several statements."""
        rounds = start.loop.rounds
        if rounds and (rounds.factor is None or rounds != Count(rounds.factor)):
            return  # the number of test cases is given plainly or not at all
        pairs = zip(outer.cursors, start.most_rounds, strict=True)
        entered = [cursor for cursor, most_rounds in pairs if most_rounds > 0]
        if entered:
            inner = _PartialBlock(
                (), entered, _used_after(outer.used, start.loop), outer, start.loop
            )
            self._add_step(price + _CHEAPEST_BLOCK, inner)


def _used_after(used: frozenset[int], shape: Shape) -> frozenset[int]:
    formula = count_in(shape)
    if formula is None or formula.factor is None:
        return used
    return used | {formula.factor}


def _has_lines_for(start: LoopStart, cursors: list[Cursor]) -> bool:
    """Says whether each sample has at least a line for every round."""
    pairs = zip(cursors, start.most_rounds, strict=True)
    return all(rounds <= cursor.lines_left for cursor, rounds in pairs)


def _is_list_of_cases(body: tuple[Shape, ...]) -> bool:
    return len(body) == 2 and body[0] == LineShape(1) and isinstance(body[1], LoopShape)


def _is_borne_out(body: tuple[Shape, ...], readings: Readings, path: ShapePath = ()) -> bool:
    """Says whether all that was read supports what the first rounds of the guides suggested.

    Every line must have been read, and a first word that set a line's length must always do so.
    A loop to the end must have been seen to repeat, since otherwise it only excuses a misfit.
    """
    for position, shape in enumerate(body):
        shape_path = (*path, position)
        if isinstance(shape, LineShape):
            seen = readings.lines[shape_path]
            if not seen or (shape.is_keyed and not prices.first_word_sets_width(seen)):
                return False
            continue
        reads_to_the_end = not (shape.rounds or shape.until)
        if reads_to_the_end and max(readings.round_counts[shape_path], default=0) <= 1:
            return False
        if not _is_borne_out(shape.body, readings, shape_path):
            return False
    return True
