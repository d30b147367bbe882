"""The assembler: makes a valid input out of suggested values.

It walks the format from the top. For each item it takes the value from a given frame, or else from
a proposer, or else the simplest one, and mends that value to fit what has been chosen before it.
Take `n: 1..9` and `a[n]: 1..n`:

    given n = 2, a = [1, 5, 3]    the array is cut and clamped:  n = 2, a = [1, 2]
    given n = 3, a = [2]          the array is padded:           n = 3, a = [2, 1, 1]

So one mechanism serves three purposes. Generating gives no frame and a random proposer. Mutating
gives a changed frame and a random proposer. Shrinking gives a changed frame and no proposer.

If nothing fits an item, that is a dead end. With a proposer, the enclosing round is then drawn
again. If a `require` fails, `repair` changes values, and the block is assembled again from those.
"""

import contextlib
import random
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

from judge.format.generate import graphs
from judge.format.generate.item_values import DeadEndError, ItemValues, Proposer, TooLargeError
from judge.format.generate.plain_rounds import (
    copies_of_rounds,
    has_free_rounds,
    has_plain_rounds,
    plain_round,
)
from judge.format.generate.repair import repair
from judge.format.generate.slots import Edits, edited
from judge.format.syntax.expression import EDGE_END, EDGE_START, INDEX, Expression, UndefinedError
from judge.format.syntax.rules import Snapshot, most_edges
from judge.format.syntax.tree import (
    CHOSEN,
    Edges,
    Format,
    Frame,
    Item,
    Line,
    OneOf,
    Repeat,
    Require,
    Statement,
    U,
    V,
    only_line_items,
    render_lines,
)

_MOST_RETRIES = 40
"""How often one round may be drawn again."""
_MOST_WASTE = 20_000
"""How many values may go into rounds that fail, beyond the credit from those that succeed."""
_CREDIT_PER_VALUE = 4
_MOST_REPAIRS = 8
_FEWEST_PLAIN_ROUNDS = 100
"""For fewer rounds, it does not pay to check whether the fast path applies."""
_EDGES_PER_TIME_CHECK = 4096


def reassembled(format: Format, frame: Frame, edits: Edits, most_values: int) -> Frame | None:
    """Returns a valid input that follows these edits, or None if there is none within the size."""
    try:
        return Assembler(format, None, most_values).assemble(edited(frame, edits))
    except (DeadEndError, TooLargeError):
        return None


class Assembler(ItemValues):
    """Assembles one input of at most `most_values` values. Use a new assembler for each input."""

    def __init__(self, format: Format, proposer: Proposer | None, most_values: int) -> None:
        super().__init__(format, proposer, most_values)
        self._waste = 0

    def assemble(self, given: Frame) -> Frame:
        """Returns a valid input. Raises DeadEndError, TooLargeError or OutOfBudgetError."""
        try:
            return self._block(self._format.body, given)
        except UndefinedError as error:  # all other expressions handle their own
            raise DeadEndError(self._format.totals[0].place, f"a sum {error}") from None

    def _block(self, body: tuple[Statement, ...], given: Frame, repairs: int = 0) -> Frame:
        """Makes one pass through a block, which has been repaired so many times already."""
        frame: Frame = {}
        block_start = self._values.save()
        room_at_start = self._room
        for position, statement in enumerate(body):
            if isinstance(statement, Line):
                self._fill_items(statement.items, given, frame)
            elif isinstance(statement, Repeat):
                frame[statement.key] = self._rounds(statement, given.get(statement.key))
            elif isinstance(statement, Edges):
                frame[statement.key] = self._edges(statement, given.get(statement.key) or [])
            elif isinstance(statement, OneOf):
                frame[statement.key] = [self._one_of(statement, given.get(statement.key, [{}])[0])]
            elif not self._holds(statement, block_start):
                if repairs == _MOST_REPAIRS or not self._repair(statement, body[:position], frame):
                    raise _unmet(statement)
                self._values.restore(block_start)
                self._room = room_at_start
                return self._block(body, given | frame, repairs + 1)
        return frame

    def _holds(self, require: Require, block_start: Snapshot) -> bool:
        try:
            return self._values.meets(require, block_start)
        except UndefinedError:
            raise _unmet(require) from None

    def _repair(self, require: Require, body: tuple[Statement, ...], frame: Frame) -> bool:
        chance = self._proposer.chance if self._proposer else random.Random(0)
        try:
            return repair(require, body, frame, self._values, chance)
        except UndefinedError:
            return False

    def _with_retries(self, make: Callable[[Frame], Frame], given: Frame) -> Frame:
        """Makes one round or edge. After a dead end, it undoes that one alone and draws again."""
        self._check_time()
        proposer = self._proposer
        if proposer is None:
            return make(given)
        snapshot = self._values.save()
        index = self._values.get(INDEX)
        room = self._room
        rounds_to_come = self._rounds_to_come
        first_attempt = proposer.attempt
        try:
            while True:
                work_before = self.work
                try:
                    frame = make(given)
                except DeadEndError:
                    self._waste += self.work - work_before + 1
                    retries = proposer.attempt - first_attempt
                    if retries > _MOST_RETRIES or self._waste > _MOST_WASTE:
                        raise
                else:
                    self._waste -= _CREDIT_PER_VALUE * (room - self._room + 1)
                    return frame
                self._values.restore(snapshot)
                self._values[INDEX] = index
                self._room = room
                self._rounds_to_come = rounds_to_come
                given = {}
                proposer.attempt += 1
                self.work += 1
        finally:
            proposer.attempt = first_attempt

    def _are_independent(self, items: tuple[Item, ...]) -> bool:
        """Says whether a line's items are single values that depend on nothing in their line."""
        line_names = {item.name for item in items}
        for item in items:
            if item.size or not item.is_simple:
                return False
            if item.names & line_names or item.key in self._values.totals:
                return False
        return True

    def _columns(self, items: tuple[Item, ...], line_count: int) -> list[list[Any]]:
        """Makes independent items for many lines, a column at a time.

        That is much faster, and a column can be sorted or periodic as an array can.
        """
        columns = [self._many_values(item, line_count, []) for item in items]
        for item, column in zip(items, columns, strict=True):
            self._values.bind(item.name, column)
        return columns

    def _rounds(self, repeat: Repeat, given: list[Frame] | None) -> list[Frame]:
        count = self._length(repeat, repeat.size, given)
        if count * _fewest_values(repeat.body) > self._room + count:
            raise TooLargeError
        items = only_line_items(repeat)
        if self._proposer and given is None and items and self._are_independent(items):
            given, are_valid = self._rounds_by_columns(repeat, count)
            if are_valid:
                return given
        if self._proposer and given is None:
            different = self._proposer.different_rounds(repeat, count)
            if different < count and has_free_rounds(self._format, repeat):
                return self._copied_rounds(repeat, count, different, self._proposer)
            return self._new_rounds(repeat, count, self._proposer)
        return self._rounds_one_by_one(repeat, count, given or [])

    def _rounds_by_columns(self, repeat: Repeat, count: int) -> tuple[list[Frame], bool]:
        """Makes rounds of independent items, and says whether they need no further check."""
        items = only_line_items(repeat)
        snapshot = self._values.save()
        keys = [item.key for item in items]
        rows = list(zip(*self._columns(items, count), strict=True))
        rounds = [dict(zip(keys, row, strict=True)) for row in rows]
        has_equal_rounds = repeat.distinct and len(set(rows)) < count
        if has_equal_rounds or repeat.largest_size:
            self._values.restore(snapshot)  # these rounds are only suggestions
            return rounds, False
        return rounds, True

    def _new_rounds(self, repeat: Repeat, count: int, proposer: Proposer) -> list[Frame]:
        """Makes rounds from the proposer's suggestions alone, by the fast path if it applies."""
        if count < _FEWEST_PLAIN_ROUNDS or not has_plain_rounds(self._format, repeat):
            return self._rounds_one_by_one(repeat, count, [])
        [statement] = repeat.body
        if isinstance(statement, OneOf) and all(
            line.items and self._are_independent(line.items) for line in statement.lines
        ):
            with contextlib.suppress(DeadEndError):  # below, another kind can take a round over
                return self._rounds_by_kind(statement, count, proposer)
        make_round = partial(self._round, repeat, set())
        rounds = []
        for _ in range(count):
            self._check_time()
            frame = plain_round(repeat, proposer, self._values)
            rounds.append(self._with_retries(make_round, {}) if frame is None else frame)
        return rounds

    def _rounds_by_kind(self, one_of: OneOf, count: int, proposer: Proposer) -> list[Frame]:
        """Makes the rounds of a `one of` of independent items, a kind and a column at a time."""
        kinds = [proposer.line(one_of) for _ in range(count)]
        frames_by_kind = []
        for kind, line in enumerate(one_of.lines):
            self._check_time()
            keys = [CHOSEN, *(item.key for item in line.items)]
            line_count = kinds.count(kind)
            rows = zip([kind] * line_count, *self._columns(line.items, line_count), strict=True)
            frames_by_kind.append(map(dict, map(partial(zip, keys), rows)))
        return [{one_of.key: [next(frames_by_kind[kind])]} for kind in kinds]

    def _copied_rounds(
        self, repeat: Repeat, count: int, different: int, proposer: Proposer
    ) -> list[Frame]:
        """Makes a few different rounds, and then copies of them, which is many times as fast."""
        room_before = self._room
        rounds = self._new_rounds(repeat, different, proposer)
        self._spend((room_before - self._room) * (count - different) // different)
        return rounds + copies_of_rounds(repeat, rounds, count - different)

    def _rounds_one_by_one(self, repeat: Repeat, count: int, given: list[Frame]) -> list[Frame]:
        outer_index = self._values.get(INDEX)
        outer_rounds_to_come = self._rounds_to_come
        make_round = partial(self._round, repeat, set())
        rounds = []
        self._start_rounds(repeat)
        for index in range(count):
            self._values[INDEX] = index + 1
            self._rounds_to_come = outer_rounds_to_come + count - index - 1
            suggestion = given[index] if index < len(given) else {}
            rounds.append(self._with_retries(make_round, suggestion))
        self._values[INDEX] = outer_index
        self._rounds_to_come = outer_rounds_to_come
        return rounds

    def _round(self, repeat: Repeat, seen: set[str], given: Frame) -> Frame:
        """Makes one round. `seen` holds the fingerprints of earlier rounds, if they must differ."""
        frame = self._block(repeat.body, given)
        if repeat.largest_size:
            first_line = next(render_lines(repeat.body, frame), "")
            if tuple(first_line.split()) == repeat.until:
                raise DeadEndError(repeat.place, "a round would look like the end")
        if repeat.distinct:
            fingerprint = repr(frame)
            if fingerprint in seen:
                raise DeadEndError(repeat.place, "there are too few distinct rounds")
            seen.add(fingerprint)
        if repeat.distinct_keys:
            self._values.finish_round(repeat, frame)
        return frame

    def _one_of(self, one_of: OneOf, given: Frame) -> Frame:
        if CHOSEN in given:
            chosen = given[CHOSEN]
        else:
            chosen = self._proposer.line(one_of) if self._proposer else 0
        frame = {CHOSEN: chosen}
        self._fill_items(one_of.lines[chosen].items, given, frame)
        return frame

    def _edges(self, edges: Edges, given: list[Frame]) -> list[Frame]:
        """Makes a graph: first the ends of all its edges, then the items that follow them."""
        vertices = self._evaluate(edges.vertices, edges.place)
        size = self._length(edges, edges.size, None)
        if vertices < 0 or size > most_edges(edges, vertices):
            raise DeadEndError(edges.place, "there are too many edges for the vertices")
        if edges.connected and size < vertices - 1:
            raise DeadEndError(edges.place, "there are too few edges to connect the vertices")
        frames = self._edge_ends(edges, vertices, size, given)
        self._values.bind_degrees(((edge[U], edge[V]) for edge in frames), vertices)

        is_new = self._proposer is not None and not given
        if is_new and not self._format.uses_ends and self._are_independent(edges.items):
            for item, column in zip(edges.items, self._columns(edges.items, size), strict=True):
                for frame, value in zip(frames, column, strict=True):
                    frame[item.key] = value
            return frames
        self._start_rounds(edges)
        return [self._with_retries(partial(self._edge, edges, edge), edge) for edge in frames]

    def _edge_ends(self, edges: Edges, vertices: int, size: int, given: list[Frame]) -> list[Frame]:
        """Returns a frame for each edge. One that comes from `given` keeps its other values."""
        given_pairs = ((edge[U], edge[V]) for edge in given)
        proposed_pairs = self._proposer.edges(edges, vertices, size) if self._proposer else ()
        allows = partial(self._allows_edge, edges, edges.where) if edges.where else None
        pairs = chain(given_pairs, proposed_pairs)
        frames = []
        for position, u, v in graphs.mended(edges, pairs, vertices, size, allows):
            if position < len(given):
                frames.append({**given[position], U: u, V: v})
            else:
                frames.append({U: u, V: v})
            if position % _EDGES_PER_TIME_CHECK == 0:
                self._check_time()
        if len(frames) < size:
            raise DeadEndError(edges.place, "too few edges were found that fit")
        return frames

    def _allows_edge(self, edges: Edges, condition: Expression, u: int, v: int) -> bool:
        # The ends are not bound, since a `require` must not gather an edge that is only tried.
        self._values[EDGE_START] = u + edges.first - 1
        self._values[EDGE_END] = v + edges.first - 1
        return bool(self._evaluate(condition, edges.place))

    def _edge(self, edges: Edges, ends: Frame, given: Frame) -> Frame:
        frame = {U: ends[U], V: ends[V]}
        self._values.bind_ends(edges, frame[U], frame[V])
        self._fill_items(edges.items, given, frame)
        if edges.distinct_keys:
            self._values.finish_round(edges, frame)
        return frame


def _unmet(require: Require) -> DeadEndError:
    return DeadEndError(require.place, f"{require.condition.text} does not hold")


def _fewest_values(body: tuple[Statement, ...]) -> int:
    """Returns how many values a block has at least, so that a hopeless size is refused early."""
    total = 0
    for statement in body:
        if isinstance(statement, Line):
            total += sum(max(item.size.least, 0) for item in statement.items if item.size)
        elif isinstance(statement, Repeat | Edges):
            total += max(statement.size.least, 0)
    return total
