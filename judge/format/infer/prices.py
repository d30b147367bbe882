"""Lists the lines and loops that may come next in some inputs, each with its price.

A price says how unlikely a setter is to use a shape. Only the differences between prices matter.
`used` is always the set of indices in the scope that count something already.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations_with_replacement
from typing import NamedTuple

from judge.format.infer.clues import Clues
from judge.format.infer.graphs import is_tree
from judge.format.infer.samples import Sample
from judge.format.infer.shapes import Count, LineShape, LoopShape, Scope, SeenLine, integers

_LINE = 1
_SCALAR = 0.5
_LINE_WITH_ARRAY = 1.7
_LINE_OF_FIXED_ARRAY = 5
_LINE_OF_ANY_LENGTH = 9
_KEYED_LINE = 3.5
_MIXED_VALUES = 3
"""For a column or an array with both numbers and other words."""
_ODD_KEYS = 5
"""For first words that mix numbers and words, or are numbers other than 1, 2, 3 and so on."""
_KEY_SEEN_ONCE = 0.2
_NEEDLESS_KEYS = 1
"""What a keyed line costs more than a plain one, at least, where a plain one would do."""
_UNSEEN_LINE = 1
_ROWS_OF_SMALL_SQUARE = 0.3
"""For rows that are as long as they are many, in every sample, but might as well be triples."""
_EDGES_AS_ROWS = 1
"""For the rows of a table that could all be edges with a weight."""
_NEEDLESS_OWN_COUNT = 2
"""For an array that is counted on its own line, though all such lines are equally long."""
_FEW_NUMBERS_AS_ARRAY = 1.5
"""For reading equally long lines of a few numbers as `x, a[n]` or as `a[n+1]`."""
_ARRAYS_AS_ROWS = 1
"""For `n-1` lines of three values where `n` is always 3, which are more often two arrays."""

_REUSED_COUNT = 0.75
_LATER_COUNT = 0.01
_PRODUCT_COUNT = 2.5
_COUNT_FORMULAS = ((1, 0, 0.0), (1, -1, 0.5), (1, 1, 1.2), (2, 0, 1.2))
"""The factor, the offset and the price of n, n-1, n+1 and 2*n."""

_COUNTED_LOOP = 0.6
_FIXED_LOOP = 5.5
_FIXED_LOOP_SEEN_ONCE = 6
_LOOP_TO_THE_END = 6.5
_LOOP_TO_THE_END_WITH_CLUE = 1.5
_LOOP_TO_CLOSING_LINE = 2.4
_ANY_LINES = 4
_TREE = -0.8

_MOST_SCALARS = 8
_MOST_SCALARS_BEFORE_ARRAY = 4
_USUAL_KINDS = 3
_MOST_KINDS_OF_LINE = 8
_RECENT_COUNTS = 10
_RECENT_FACTORS = 4
_MOST_PRICED_LINES = 16
_LONGEST_BY_CHANCE = 4
_SAMPLE_SIZE = 12
_WIDEST_UNSEEN_LINE = 3
_LONGEST_NUMBER = 50
_NUMBER = re.compile(r"-?[0-9.]*[0-9]")
_CLOSING_LINE = re.compile(r"(?i)(0|-1)( (0|-1))*|end|#|\*|\.")


class Cursor(NamedTuple):
    """A sample, with the index of its next line and the scope there."""

    sample: Sample
    row: int = 0
    scope: Scope = ()

    @property
    def lines_left(self) -> int:
        return max(0, self.sample.lines.total - self.row)

    @property
    def is_at_end(self) -> bool:
        return self.lines_left == 0

    @property
    def last_words(self) -> list[str]:
        return self.sample.lines.words(self.sample.lines.total - 1)

    def next_lines(self, count: int) -> list[SeenLine]:
        """Returns so many lines or, if they are many, enough of them to set a price."""
        lines = self.sample.lines
        rows = lines.rows_to_look_at(self.row, count, _MOST_PRICED_LINES)
        return [SeenLine(lines.words(row), self.scope) for row in rows]


class LoopStart(NamedTuple):
    """A loop that may start here, still without a body."""

    loop: LoopShape
    most_rounds: list[int]
    """For each input."""
    price: float


def line_shapes(
    seen: Sequence[SeenLine], used: frozenset[int], is_repeated: bool
) -> Iterator[tuple[LineShape, float]]:
    """Yields each shape that all these lines follow, with its price.

    A repeated line may be keyed or open even if these are equally long, as others may not be.
    """
    widths = {len(line.words) for line in seen}
    keyed_price = _KEYED_LINE
    if len(widths) == 1:
        line, price = _fixed_line(seen)
        yield line, price
        keyed_price = max(keyed_price, price + _NEEDLESS_KEYS)
    for scalars in range(min(*widths, _MOST_SCALARS_BEFORE_ARRAY) + 1):
        yield from _lines_with_array(seen, scalars, used, has_one_width=len(widths) == 1)
    if min(widths) == 0:
        return
    if len(widths) > 1 or is_repeated:
        yield LineShape(0, is_open=True), _LINE_OF_ANY_LENGTH
    if is_repeated and _could_be_keyed(seen):
        yield LineShape(0, is_keyed=True), keyed_price + _price_of_keys(seen)


def unseen_lines() -> Iterator[tuple[LineShape, float]]:
    """Yields the likely lines of a loop that has had no round so far."""
    for width in range(1, _WIDEST_UNSEEN_LINE + 1):
        yield LineShape(width), _LINE + _SCALAR * width + _UNSEEN_LINE


def adjustment(loop: LoopShape, runs: list[list[SeenLine]], clues: Clues) -> float:
    """Returns what a loop of one line costs beyond its parts. `runs` are its lines, by sample."""
    (line,) = loop.body
    assert isinstance(line, LineShape)
    if loop.rounds is None or loop.rounds.factor is None:
        return _price_of_any_lines(loop, runs, clues) if line.is_open else 0
    lengths = [len(run) for run in runs]
    if line.array and line.scalars == 0 and _are_weighted_edges(runs):
        return _EDGES_AS_ROWS
    if line.array == loop.rounds and set(lengths) == {3}:
        return _ROWS_OF_SMALL_SQUARE
    if loop.rounds.plus == -1 and max(lengths) >= 2:
        return _price_of_one_round_fewer(line, runs)
    return 0


def _price_of_one_round_fewer(line: LineShape, runs: list[list[SeenLine]]) -> float:
    """Prices a loop of `n-1` lines, which is typical of a tree."""
    if line.scalars >= 2 and all(map(is_tree, runs)):
        return _TREE
    if all(len(run) == 2 and len(run[0].words) == 3 for run in runs):
        return _ARRAYS_AS_ROWS
    return 0


def _price_of_any_lines(loop: LoopShape, runs: list[list[SeenLine]], clues: Clues) -> float:
    """Prices a loop without a count whose lines have any length, which explains nothing."""
    if _has_numbers_above_text(runs):
        return _ANY_LINES + _MIXED_VALUES
    return 0 if loop.until or clues.reads_to_the_end else _ANY_LINES


def _has_numbers_above_text(runs: list[list[SeenLine]]) -> bool:
    """Says whether each run starts with a line of numbers, and ends with a line that has none."""
    return all(
        run and all(map(_is_number, run[0].words)) and not any(map(_is_number, run[-1].words))
        for run in runs
    )


def _are_weighted_edges(runs: list[list[SeenLine]]) -> bool:
    """Says whether all rows are triples that start with two different vertices of a small graph."""
    for line in chain.from_iterable(runs):
        if len(line.words) != 3:
            return False
        u, v = integers(line.words[:2])
        most_vertices = max((value for value in line.scope if value is not None), default=0)
        if u is None or v is None or u == v or not 0 <= min(u, v) <= max(u, v) <= most_vertices:
            return False
    return True


def is_likely_loop(start: LoopStart) -> bool:
    """Says whether a counted loop has `n` or `n-1` rounds, or too many to fit by chance."""
    return _is_usual(start.loop.rounds) or max(start.most_rounds) > _LONGEST_BY_CHANCE


def is_likely_line(line: LineShape, seen: Sequence[SeenLine]) -> bool:
    """Says whether any array on a line is plainly counted, or too long to fit by chance."""
    if line.array is None or (line.scalars == 0 and line.array == Count(line.array.factor)):
        return True
    width = max(len(each.words) for each in seen)
    return width > (2 if _is_usual(line.array) else _LONGEST_BY_CHANCE)


def _is_usual(count: Count | None) -> bool:
    return count is not None and count in (Count(count.factor), Count(count.factor, plus=-1))


def first_word_sets_width(seen: Sequence[SeenLine]) -> bool:
    """Says whether there are a few first words, some repeated, each with one length of line."""
    return _could_be_keyed(seen) and len({line.words[0] for line in seen}) < len(seen)


def counted_loops(cursors: list[Cursor], used: frozenset[int]) -> Iterator[LoopStart]:
    """Yields the loops whose number of rounds is in the scope."""
    for count, price in _counts([cursor.scope for cursor in cursors], used):
        rounds = [count.evaluate(cursor.scope) for cursor in cursors]
        if min(rounds) >= 0:
            yield LoopStart(LoopShape(count), rounds, _COUNTED_LOOP + price)


def uncounted_loops(cursors: list[Cursor], clues: Clues) -> Iterator[LoopStart]:
    """Yields the loops that take the rest of the input."""
    lines_left = [cursor.lines_left for cursor in cursors]
    if len(set(lines_left)) == 1 and lines_left[0] > 2:
        price = _FIXED_LOOP if len(cursors) > 1 else _FIXED_LOOP_SEEN_ONCE
        yield LoopStart(LoopShape(Count(None, times=lines_left[0])), lines_left, price)

    price = _LOOP_TO_THE_END_WITH_CLUE if clues.reads_to_the_end else _LOOP_TO_THE_END
    yield LoopStart(LoopShape(None), lines_left, price)

    last_line = cursors[0].last_words
    if len(last_line) > _MOST_SCALARS or any(len(word) > _LONGEST_NUMBER for word in last_line):
        return
    is_shared = all(cursor.last_words == last_line for cursor in cursors)
    if is_shared and _CLOSING_LINE.fullmatch(" ".join(last_line)):
        rounds = [max(0, left - 1) for left in lines_left]
        yield LoopStart(LoopShape(None, until=tuple(last_line)), rounds, _LOOP_TO_CLOSING_LINE)


def _fixed_line(seen: Sequence[SeenLine]) -> tuple[LineShape, float]:
    """Takes equally long lines as single values or, if they are long, as an array."""
    width = len(seen[0].words)
    if width > _MOST_SCALARS:
        return LineShape(0, Count(None, times=width)), _LINE_OF_FIXED_ARRAY
    columns = zip(*(line.words for line in seen), strict=True)
    mixed_columns = sum(map(_is_mixed, columns))
    return LineShape(width), _LINE + _SCALAR * width + _MIXED_VALUES * mixed_columns


def _lines_with_array(
    seen: Sequence[SeenLine], scalars: int, used: frozenset[int], has_one_width: bool
) -> Iterator[tuple[LineShape, float]]:
    """Yields the shapes with so many single values, and then an array that some value counts."""
    first = seen[0]
    first_scope = first.scope + integers(first.words[:scalars])
    for count, count_price in _counts_by_value(first_scope, used).get(
        len(first.words) - scalars, []
    ):
        if not all(_counts_array(count, line, scalars) for line in seen[1:]):
            continue
        price = _LINE_WITH_ARRAY + _SCALAR * scalars + count_price
        is_counted_on_own_line = count.indices[0] >= len(first.scope)
        if is_counted_on_own_line and has_one_width:
            price += _NEEDLESS_OWN_COUNT
        elif (
            (scalars or count.plus > 0) and has_one_width and _is_short_line_of_numbers(first.words)
        ):
            price += _FEW_NUMBERS_AS_ARRAY
        arrays = [line.words[scalars : scalars + _SAMPLE_SIZE] for line in seen[:_SAMPLE_SIZE]]
        if _is_mixed([word for array in arrays for word in array]) or _have_typed_columns(arrays):
            price += _MIXED_VALUES
        yield LineShape(scalars, count), price


def _is_short_line_of_numbers(words: Sequence[str]) -> bool:
    return len(words) <= _LONGEST_BY_CHANCE and all(map(_is_number, words))


def _price_of_keys(seen: Sequence[SeenLine]) -> float:
    keys = Counter(line.words[0] for line in seen)
    price = _KEY_SEEN_ONCE * list(keys.values()).count(1)
    numbers_of_kinds = set(
        map(str, range(max(len(keys), _USUAL_KINDS) + 1))
    )  # a sample may lack a kind
    if any(map(_is_number, keys)) and not numbers_of_kinds.issuperset(keys):
        price += _ODD_KEYS
    return price


def _counts_array(count: Count, line: SeenLine, scalars: int) -> bool:
    scope = line.scope + integers(line.words[:scalars])
    return count.evaluate(scope) == len(line.words) - scalars


@lru_cache(maxsize=1024)
def _counts_by_value(scope: Scope, used: frozenset[int]) -> dict[int, list[tuple[Count, float]]]:
    """Groups the priced counts by what they come to. The search asks for the same ones often."""
    by_value: dict[int, list[tuple[Count, float]]] = {}
    for count, price in _counts([scope], used):
        by_value.setdefault(count.evaluate(scope), []).append((count, price))
    return by_value


def _could_be_keyed(seen: Sequence[SeenLine]) -> bool:
    """Says whether short lines have a few first words, each with one length of line."""
    keys = {line.words[0] for line in seen}
    keys_with_widths = {(line.words[0], len(line.words)) for line in seen}
    are_short = all(width <= _MOST_SCALARS for _, width in keys_with_widths)
    return are_short and len(keys_with_widths) == len(keys) <= _MOST_KINDS_OF_LINE


def _counts(scopes: Sequence[Scope], used: frozenset[int]) -> Iterator[tuple[Count, float]]:
    """Yields each count that can be made from recent values in the scopes, with its price."""
    indices = []
    for index, values in enumerate(zip(*scopes, strict=False)):
        if all(value is not None and value >= 0 for value in values):
            indices.append(index)
    for index in indices[-_RECENT_COUNTS:]:
        price = _LATER_COUNT * index
        if index in used:
            price += _REUSED_COUNT
        for times, plus, formula_price in _COUNT_FORMULAS:
            yield Count(index, times, plus), price + formula_price
    for index, other_index in combinations_with_replacement(indices[-_RECENT_FACTORS:], 2):
        yield Count(index, other_factor=other_index), _PRODUCT_COUNT


def _is_mixed(words: Sequence[str]) -> bool:
    """Says whether some of the words are numbers and some are not."""
    return len(set(map(_is_number, words))) > 1


def _is_number(word: str) -> bool:
    return len(word) <= _LONGEST_NUMBER and _NUMBER.fullmatch(word) is not None


def _have_typed_columns(rows: list[list[str]]) -> bool:
    """Says whether equally long rows have one column without decimals, and one mostly with them."""
    if len(rows) < 2 or len(set(map(len, rows))) > 1:
        return False
    reals = [sum("." in word for word in column) for column in zip(*rows, strict=True)]
    return 0 in reals and 2 * max(reals) > len(rows) and _is_number(rows[0][0])
