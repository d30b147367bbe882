"""Finds the simplest arrangement of lines, arrays and repeats that all the inputs follow."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, count
from typing import NamedTuple

from judge.format.infer.clues import Clues

Scope = tuple[int | None, ...]
"""The single values that have been read, in order; None for one that is no integer."""
Lines = Sequence[list[str]]
Path = tuple[int, ...]

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_MOST_SCALARS = 8
_MOST_STATEMENTS = 9
_MOST_STEPS = 400  # in each search
_LIMITS = (6, 8, 10, 12, 15, 18, 22, 27, 32)  # of a shape's price, in one search after another
_LAST_LINE = re.compile(r"(?i)(0|-1)( (0|-1))*|end|#|\*|\.")


class Size(NamedTuple):
    """A count: `times` the value at `place` in the scope, times that at `other`, and `plus`."""

    place: int | None
    times: int = 1
    plus: int = 0
    other: int | None = None

    def of(self, scope: Scope) -> int:
        """Returns the count, which is negative if there is none."""
        factors = [1 if each is None else scope[each] for each in (self.place, self.other)]
        if factors[0] is None or factors[1] is None:
            return -1
        return self.times * factors[0] * factors[1] + self.plus


class Row(NamedTuple):
    """A line of single values, and then perhaps an array."""

    scalars: int
    tail: Size | None = None
    is_open: bool = False
    """Whether any number of values follows."""
    is_keyed: bool = False
    """Whether the first word says what kind of line it is."""

    def takes(self, rest: int, scope: Scope) -> bool:
        """Says whether so many words may follow the single values."""
        if self.is_open or self.is_keyed:
            return rest > 0
        return rest == (self.tail.of(scope) if self.tail else 0)


class Loop(NamedTuple):
    size: Size | None
    """Without one, it goes on to the line `until`, or to the end."""
    body: tuple["Row | Loop", ...]
    until: tuple[str, ...] = ()


Shape = Row | Loop


class Seen(NamedTuple):
    """A line of an input, where it was read."""

    words: list[str]
    scope: Scope
    rounds: tuple[int, int] = (0, 1)
    """A number for this pass through the innermost loop, and the round within it."""


class _Cursor(NamedTuple):
    lines: Lines
    row: int
    scope: Scope

    @property
    def seen(self) -> Seen:
        return Seen(self.lines[self.row] if self.row < len(self.lines) else [], self.scope)


class Log(defaultdict[Path, list[Seen]]):
    """The lines that each row has read, by its path in the shape. A loop has its counts there."""

    def __init__(self) -> None:
        super().__init__(list)
        self.passes = count(1)


def integers(words: Sequence[str]) -> Scope:
    return tuple(int(word) if INTEGER.fullmatch(word) else None for word in words)


def _read(
    body: tuple[Shape, ...],
    at: _Cursor,
    log: Log | None = None,
    path: Path = (),
    rounds: tuple[int, int] = (0, 1),
) -> _Cursor | None:
    """Returns the place after these shapes, or None if the lines do not follow them."""
    lines, row, scope = at
    for position, shape in enumerate(body):
        if isinstance(shape, Row):
            words = lines[row] if row < len(lines) else []
            if log is not None:
                log[(*path, position)].append(Seen(words, scope, rounds))
            scope += integers(words[: shape.scalars])
            rest = len(words) - shape.scalars
            if rest < 0 or row > len(lines) or not shape.takes(rest, scope):
                return None
            row += 1
            continue
        size, done = shape.size.of(scope) if shape.size else len(lines), 0
        number = 0 if log is None else next(log.passes)
        while done < size and (
            shape.size or (row < len(lines) and tuple(lines[row]) != shape.until)
        ):
            done += 1
            after = _read(
                shape.body, _Cursor(lines, row, scope), log, (*path, position), (number, done)
            )
            if after is None:
                return None
            row = after.row
        if size < 0 or (shape.until and row >= len(lines)):
            return None
        row += bool(shape.until)
        if log is not None:
            log[(*path, position)].append(Seen([str(done)], scope, (number, 0)))
    return _Cursor(lines, row, scope)


def read_all(body: tuple[Shape, ...], inputs: Sequence[Lines]) -> Log | None:
    """Returns what each row reads of the inputs, or None unless all follow the shapes."""
    log = Log()
    ends = (_read(body, _Cursor(lines, 0, ()), log) for lines in inputs)
    return log if all(end and end.row >= len(end.lines) for end in ends) else None


def _sizes(scopes: Sequence[Scope], used: frozenset[int]) -> Iterator[tuple[Size, float]]:
    """Yields each count that the scopes can give, with its price."""
    places = [
        n
        for n, column in enumerate(zip(*scopes, strict=False))
        if all(x is not None and x >= 0 for x in column)
    ]
    for place in places[-10:]:
        # A value that counts nothing yet is the likelier one, and of those the earlier.
        price = 0.75 * (place in used) + 0.01 * place
        for times, plus, extra in ((1, 0, 0.0), (1, -1, 0.5), (1, 1, 1.2), (2, 0, 1.2)):
            yield Size(place, times, plus), price + extra
    for place, other in combinations_with_replacement(places[-4:], 2):
        yield Size(place, other=other), 2.5


def _is_mixed(words: Sequence[str]) -> bool:
    return len({bool(re.fullmatch(r"-?[0-9.]*[0-9]", word)) for word in words}) > 1


def _rows(seen: Sequence[Seen], used: frozenset[int], repeats: bool) -> Iterator[tuple[Row, float]]:
    """Yields each row that these lines follow, with its price."""
    counts = {len(each.words) for each in seen}
    least = min(counts)
    if len(counts) == 1:
        mixed = sum(map(_is_mixed, zip(*(each.words for each in seen), strict=True)))
        yield (
            (Row(least), 1 + 0.5 * least + 3 * mixed)
            if least <= _MOST_SCALARS
            else (Row(0, Size(None, least)), 5)
        )
    for scalars in range(min(least, 3) + 1) if max(counts) else ():
        scopes = [each.scope + integers(each.words[:scalars]) for each in seen]
        for size, price in _sizes(scopes, used):
            if all(
                size.of(s) == len(each.words) - scalars
                for s, each in zip(scopes, seen, strict=True)
            ):
                is_own = scalars and (size.place or 0) >= len(seen[0].scope) and len(counts) == 1
                tail = [word for each in seen[:50] for word in each.words[scalars:][:50]]
                yield (
                    Row(scalars, size),
                    1.7 + 0.5 * scalars + price + 2 * bool(is_own) + 3 * _is_mixed(tail),
                )
    if least and len(counts) > 1:
        yield Row(0, is_open=True), 9
        kinds = {(each.words[0], len(each.words)) for each in seen}
        if (
            repeats
            and len(dict(kinds)) == len(kinds) <= 8
            and len(kinds) < len(seen)
            and max(counts) <= _MOST_SCALARS
        ):
            yield Row(0, is_keyed=True), 3.5 + 5 * _is_mixed([key for key, _ in kinds])


class _Search:
    """A search in depth, which prices each shape by how unlikely a setter is to use it."""

    def __init__(self, clues: Clues, limit: float) -> None:
        self.limit = limit
        self._clues = clues
        self._steps = 0

    def blocks(
        self,
        cursors: list[_Cursor],
        used: frozenset[int],
        spent: float,
        depth: int,
        length: int = 0,
    ) -> Iterator[tuple[tuple[Shape, ...], list[_Cursor], float]]:
        """Yields each sequence of shapes that may come next, the place after it, and its price."""
        yield (), cursors, spent
        self._steps += 1
        if length == _MOST_STATEMENTS - 4 * bool(depth) or self._steps > _MOST_STEPS:
            return
        if all(each.row >= len(each.lines) for each in cursors):
            return
        for shape, price in sorted(
            self._next(cursors, used, spent, depth), key=lambda each: each[1]
        ):
            after = (
                [_read((shape,), each) for each in cursors]
                if spent + price < self.limit
                else [None]
            )
            if all(after):
                size = shape.tail if isinstance(shape, Row) else shape.size
                now_used = used | {size.place} if size and size.place is not None else used
                for rest, ends, total in self.blocks(
                    [*filter(None, after)], now_used, spent + price, depth, length + 1
                ):
                    yield (shape, *rest), ends, total

    def _next(
        self, cursors: list[_Cursor], used: frozenset[int], spent: float, depth: int
    ) -> Iterator[tuple[Shape, float]]:
        yield from _rows([each.seen for each in cursors], used, repeats=False)
        for loop, counts, price in self._loops(cursors, used, depth):
            places = list(zip(cursors, counts, strict=True))
            if not any(counts) or any(
                n < 0 or each.row + n > len(each.lines) for each, n in places if n
            ):
                continue
            inner = used | {loop.size.place} if loop.size and loop.size.place is not None else used
            seen = [
                Seen(words, each.scope)
                for each, n in places
                for words in each.lines[each.row : each.row + n]
            ]
            for row, own in _rows(seen, inner, repeats=True):
                yield loop._replace(body=(row,)), price + own
            is_plain = not loop.size or (
                loop.size.place is not None and loop.size[1:] == (1, 0, None)
            )
            if depth < 2 and is_plain and spent + price + 3 < self.limit:
                first = [each for each, n in places if n]
                for body, _, total in self.blocks(first, inner, spent + price, depth + 1):
                    if len(body) > 1:
                        yield loop._replace(body=body), total - spent

    def _loops(
        self, cursors: list[_Cursor], used: frozenset[int], depth: int
    ) -> Iterator[tuple[Loop, list[int], float]]:
        """Yields each loop that may start here, its most rounds in each input, and its price."""
        for size, price in _sizes([each.scope for each in cursors], used):
            counts = [size.of(each.scope) for each in cursors]
            if min(counts) >= 0:
                yield Loop(size, ()), counts, 0.6 + price
        if depth:
            return
        left = [max(0, len(each.lines) - each.row) for each in cursors]
        if len(set(left)) == 1 and left[0] > 2:
            yield Loop(Size(None, left[0]), ()), left, 5.5 if len(cursors) > 1 else 6
        yield Loop(None, ()), left, 1.5 if self._clues.reads_to_the_end else 6.5
        last = {tuple(each.lines[-1]) for each in cursors}
        if len(last) == 1 and _LAST_LINE.fullmatch(" ".join(until := last.pop())):
            yield Loop(None, (), until), [max(0, n - 1) for n in left], 2.4


def _open_loops_repeat(body: tuple[Shape, ...], log: Log) -> bool:
    """Says whether each loop without a count was seen to repeat. Else it only excuses a misfit."""
    return all(
        any(int(seen.words[0]) > 1 for seen in log[(position,)])
        for position, shape in enumerate(body)
        if isinstance(shape, Loop) and not (shape.size or shape.until)
    )


def find_shape(inputs: Sequence[Lines], clues: Clues) -> tuple[tuple[Shape, ...], Log] | None:
    """Returns the likeliest shapes and what they read, or None. The smallest inputs come first."""
    small = [lines for lines in inputs[:12] if sum(map(len, lines)) <= 2000] or inputs[:1]
    starts = [_Cursor(lines, 0, ()) for lines in small]
    best = None
    for limit in _LIMITS:
        search = _Search(clues, limit)
        for body, ends, price in search.blocks(starts, frozenset(), 0, 0):
            if not body or any(end.row < len(end.lines) for end in ends):
                continue
            starts_with_cases = body[0] == Row(1) and len(body) == 2 and isinstance(body[1], Loop)
            total = price + 3 * (clues.has_cases and not starts_with_cases)
            log = read_all(body, inputs) if total < search.limit else None
            if log and _open_loops_repeat(body, log):
                best, search.limit = (body, log), total
        if best:
            break
    return best
