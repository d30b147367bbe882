"""Writes the format for a shape, with names, bounds, graphs and the rules that the inputs keep."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count, groupby

from judge.format.infer.bounds import FIRM, Bounds, Column, Known
from judge.format.infer.clues import Clues
from judge.format.infer.graphs import graph_in
from judge.format.infer.shapes import Log, Loop, Path, Row, Seen, Shape, Size, find_shape, integers
from judge.format.syntax.parser import parse_format
from judge.format.validate.validator import InvalidInputError, validate
from judge.model.errors import UsageError
from judge.model.problem import Excerpt

LEVELS = 3
_POOLS = {"size": "nmkq", "cases": "t", "number": "xyzwde", "array": "abc", "text": "s"}
_RESERVED = re.compile(r"u|v|index|sum|min|max|len|abs|count|not|and|or|where")


def drafts(inputs: Sequence[bytes], clues: Clues, largest_size: int = 1000) -> list[str]:
    """Returns formats that all the inputs follow, each wider than the last; none if no shape fits.

    The first stays inside what the inputs show. In the last, counts go up to `largest_size`.
    """
    inputs = sorted(filter(bytes.strip, inputs), key=len)
    texts = [data.decode(errors="replace").rstrip() for data in inputs]
    lines = [[line.split() for line in text.split("\n")] for text in texts]
    if not (lines and (found := find_shape(lines, clues))):
        return []
    body, log = found
    formats = []
    for level in range(LEVELS):
        bounds = Bounds(level, clues.capacity or largest_size, clues.reads_text)
        # The first pass finds which values bound positions, and so are sizes too.
        first = _Writer(log, bounds, clues, set())
        list(first.block(body, (), []))
        sizes = {place for name, place in first.places.items() if name in bounds.tied}
        formats.append("\n".join(_Writer(log, bounds, clues, sizes).block(body, (), [])))
    try:
        for data in inputs:
            validate(parse_format(Excerpt(formats[0])), data)
        list(map(parse_format, map(Excerpt, formats)))
    except (UsageError, InvalidInputError):  # such as for a number that is written oddly
        return []
    return list(dict.fromkeys(formats))


def _counts(shapes: Sequence[Shape]) -> Iterator[int | None]:
    """Yields the places in the scope that these shapes use as sizes."""
    for shape in shapes:
        size = shape.tail if isinstance(shape, Row) else shape.size
        yield from (size.place, size.other) if size else ()
        yield from _counts(shape.body) if isinstance(shape, Loop) else ()


def _written(size: Size, known: Sequence[Known]) -> str:
    names = [known[place].name for place in (size.place, size.other) if place is not None]
    factors = [str(size.times)] * (size.times != 1 or not names) + names
    return "*".join(factors) + (f"{size.plus:+}" if size.plus else "")


def _passes(seen: Sequence[Seen]) -> list[list[Seen]]:
    """Groups the lines of a repeat by the pass through it."""
    return [list(lines) for _, lines in groupby(seen, lambda each: each.rounds[0])]


class _Writer:
    def __init__(
        self, log: Log, bounds: Bounds, clues: Clues, sizes: set[tuple[Path, int]]
    ) -> None:
        self.places: dict[str, tuple[Path, int]] = {}
        """Where each name stands: the path of its row, and its position there."""
        self._log = log
        self._bounds = bounds
        self._clues = clues
        self._sizes = sizes
        self._counting: set[str] = set()
        self._requires: list[str] = []

    def _name(self, role: str, place: tuple[Path, int], wanted: str = "") -> str:
        numbered = (f"{_POOLS[role][0]}{number}" for number in count(2))
        choices = chain(filter(None, [wanted]), _POOLS[role], numbered)
        name = next(
            each for each in choices if each not in self.places and not _RESERVED.fullmatch(each)
        )
        self.places[name] = place
        return name

    def block(self, body: tuple[Shape, ...], path: Path, outer: Sequence[Known]) -> Iterator[str]:
        known = list(outer)
        for position, shape in enumerate(body):
            here = (*path, position)
            if isinstance(shape, Row):
                yield self._row(shape, self._log[here], here, known, body[position:])
            else:
                yield from self._loop(shape, here, known)

    def _row(
        self, row: Row, seen: list[Seen], path: Path, known: list[Known], ahead: Sequence[Shape]
    ) -> str:
        """Writes a line, and adds its single values to `known`."""
        start, items = len(known), []
        seen = [
            each._replace(scope=each.scope + integers(each.words[: row.scalars])) for each in seen
        ]
        names = (
            self._clues.first_names
            if path == (0,) and len(self._clues.first_names) == row.scalars
            else ()
        )
        rounds = [each.rounds[1] for each in seen] if len(path) > 1 else None
        for position in range(row.scalars):
            column = Column([([each.words[position]], each.scope) for each in seen], rounds)
            is_size = len(known) in _counts(ahead) or (path, position) in self._sizes
            counts_cases = any(
                isinstance(e, Loop) and len(e.body) > 1 and e.size == Size(len(known))
                for e in ahead
            )
            is_text = not is_size and self._bounds.is_text(column, known)
            role = (
                "cases" if counts_cases else "size" if is_size else "text" if is_text else "number"
            )
            name = self._name(role, (path, position), names[position] if names else "")
            self._counting |= {name} if len(known) in _counts(ahead) else set()
            if is_text:
                domain = self._text(name, column, known, seen)
            else:
                domain = self._bounds.of_numbers(
                    column._replace(rounds=None if is_size else rounds), known, start, is_size
                )
                if counts_cases:  # one case is always allowed
                    domain = re.sub(r"^[1-9][0-9]*", "1", domain)
                domain += self._unequal(
                    name, known[start:], [each.scope[start:] for each in seen], domain
                )
            items.append(f"{name}: {domain}")
            may_bound = column.is_integer and not (is_text or counts_cases)
            span = self._bounds.span(column, is_size) if may_bound else None
            known.append(Known(name, is_size, span))
        if row.tail or row.is_open:
            items.append(self._array(row, seen, path, known))
        return ", ".join(items) or '""'

    def _text(self, name: str, column: Column, known: list[Known], seen: list[Seen]) -> str:
        domain = self._bounds.of_text(column, known)
        if tied := re.search(r"\{([a-zA-Z]\w*)\}$", domain):
            self._bounds.tied.add(tied[1])
            # In a grid, a letter that every input has once is a start or a goal.
            grids = [Counter("".join(each.words[0] for each in lines)) for lines in _passes(seen)]
            once = [c for c in sorted(grids[0]) if all(grid[c] == 1 for grid in grids)]
            if (
                column.rounds
                and len(once) <= 3
                and len(grids[0]) <= 6
                and len(grids[0]) > len(once)
            ):
                self._requires += (
                    f'require count({name}, "{c}") == 1' for c in once if c not in '"\\'
                )
        return domain

    def _unequal(
        self, name: str, beside: list[Known], values: list[Sequence[int | None]], domain: str
    ) -> str:
        """Returns the condition that a position differs from the one before it, if it does."""
        is_position = bool(beside) and any(
            re.search(rf"\b{n}\b", domain) for n in self._bounds.tied
        )
        if not is_position or len(values) < 2 or beside[-1].name in domain or not beside[-1].span:
            return ""
        differs = all(each[len(beside) - 1] != each[len(beside)] for each in values)
        return (
            f" where {name} != {beside[-1].name}"
            if differs and self._bounds.keeps(len(values))
            else ""
        )

    def _array(self, row: Row, seen: list[Seen], path: Path, known: list[Known]) -> str:
        bounds = self._bounds
        column = Column([(each.words[row.scalars :], each.scope) for each in seen])
        arrays = [words for words, _ in column.cells]
        size = (
            _written(row.tail, known)
            if row.tail
            else "{}..{}".format(*bounds.size_range([*map(len, arrays)]))
        )
        if not column.words:
            return f"{self._name('array', (path, -1))}[{size}]: 0..0"
        if bounds.is_text(column, known):
            return f"{self._name('text', (path, -1))}[{size}]: {bounds.of_text(column, known)}"
        return f"{self._name('array', (path, -1))}[{size}]: {self._numbers(row, column, known)}"

    def _numbers(self, row: Row, column: Column, known: list[Known]) -> str:
        """Returns what an array of numbers holds."""
        bounds = self._bounds
        if not column.is_integer:
            return bounds.of_numbers(column, known, len(known), False)
        arrays = [[*map(int, words)] for words, _ in column.cells]
        evidence = sum(len(each) - 1 for each in arrays if each)
        is_sorted = evidence > 1 and bounds.keeps(evidence) and all(a == sorted(a) for a in arrays)
        is_permutation = evidence > 1 and all(sorted(a) == [*range(1, len(a) + 1)] for a in arrays)
        if row.tail and is_permutation and bounds.keeps(evidence + 2 * (not is_sorted)):
            return "permutation"
        domain = bounds.of_numbers(column, known, len(known), False)
        are_parents = all(1 <= x <= index for each in arrays for index, x in enumerate(each, 1))
        if are_parents and evidence >= FIRM - 2 and row.tail and row.tail.plus < 0:
            return "1..index"
        differ = evidence > 0 and all(len(set(each)) == len(each) for each in arrays)
        return (
            domain + " distinct" * (differ and bounds.keeps(evidence // 2)) + " sorted" * is_sorted
        )

    def _loop(self, loop: Loop, path: Path, known: list[Known]) -> Iterator[str]:
        rounds = [int(each.words[0]) for each in self._log[path]]
        size = (
            _written(loop.size, known)
            if loop.size
            else "{}..{}".format(*self._bounds.size_range(rounds))
        )
        size += f' until "{" ".join(loop.until)}"' if loop.until else ""
        row, seen = loop.body[0], self._log[(*path, 0)]
        is_table = len(loop.body) == 1 and isinstance(row, Row) and not row.tail and not row.is_open
        if not (is_table and isinstance(row, Row)):
            lines = list(self.block(loop.body, path, known))
        elif graph := self._graph(loop, row, seen, path, known):
            yield graph
            return
        elif row.is_keyed or _has_kinds(seen):
            lines = list(self._one_of(seen, path, known))
        else:
            lines = list(self.block(loop.body, path, known))
            passes = [[tuple(each.words) for each in lines] for lines in _passes(seen)]
            evidence = sum(len(each) - 1 for each in passes)
            is_distinct = evidence and all(len(set(each)) == len(each) for each in passes)
            size += " distinct" * bool(
                is_distinct and "{" not in lines[0] and self._bounds.keeps(evidence // 2)
            )
        yield f"repeat {size}:"
        yield from (f"  {line}" for line in lines)
        yield from self._requires
        self._requires = []

    def _one_of(self, seen: list[Seen], path: Path, known: list[Known]) -> Iterator[str]:
        yield "one of:"
        for number, key in enumerate(sorted({each.words[0] for each in seen})):
            own = [each._replace(words=each.words[1:]) for each in seen if each.words[0] == key]
            row = Row(len(own[0].words))
            rest = self._row(row, own, (*path, number), list(known), ()) if row.scalars else ""
            literal = re.sub(r'["\\]', r"\\\g<0>", key)
            yield f'  "{literal}"{rest and ", "}{rest}'

    def _graph(self, loop: Loop, row: Row, seen: list[Seen], path: Path, known: list[Known]) -> str:
        """Returns a `tree` or a `graph` line, if the lines' first two values look like edges."""
        if not (loop.size and row.scalars >= 2):
            return ""
        graph = graph_in(_passes(seen), loop.size, known)
        if graph is None:
            return ""
        name, flags = graph.vertices.name, graph.flags
        # Pairs of positions in an array are ranges or queries, unless they join all of them.
        if name in self._counting and "connected" not in flags:
            return ""
        self._bounds.tied.add(name)
        if self._bounds.level and len(seen) < 2 * FIRM:
            flags = [flag for flag in flags if flag not in ("directed", "acyclic")]
        edges = _written(loop.size, known)
        words = ["tree", name] if graph.is_tree else ["graph", name, edges, *flags]
        words += ["from 0"] * (graph.first == 0)
        words += ["where u < v"] * (graph.is_ascending and self._bounds.keeps(len(seen)))
        if row.scalars == 2:
            return " ".join(words)
        extras = [each._replace(words=each.words[2:]) for each in seen]
        rest = self._row(Row(row.scalars - 2), extras, (*path, 0), list(known), ())
        return f"{' '.join(words)}, {rest}"


def _has_kinds(seen: Sequence[Seen]) -> bool:
    """Says whether the first word of these lines names a kind of query."""
    keys = {each.words[0] for each in seen if each.words}
    is_small = keys <= set("0123") and any(
        w not in tuple("01234") for each in seen for w in each.words[1:]
    )
    is_named = not any(re.search("[0-9]", key) for key in keys)
    return (
        len(seen[0].words) > 1 + is_small
        and 1 < len(keys) <= min(6, len(seen) - 2)
        and (is_small or is_named)
    )
