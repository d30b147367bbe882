"""Tells in which ways an input is unlike all the samples.

Problems have rules that a guessed format lacks, and the samples keep those rules. So whatever an
input does that no sample does is a reason to suspect that it is forbidden. Such a trait is called
an oddity. For example, after the samples `3`, `7 20 9` and `4`, `9 8 30 1`, the input `2`, `5 5`
has the oddities `n is only 2` and `a has a value twice`.

The weights are rough odds that a problem forbids a trait, given that its samples lack it.
"""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

from judge.format.syntax.tree import (
    CHOSEN,
    TEXT_KINDS,
    Edges,
    Format,
    Frame,
    Item,
    ItemKind,
    Line,
    OneOf,
    Repeat,
    Statement,
    items_in,
    only_line_items,
    statements,
)
from judge.format.validate.validator import InvalidInputError, read_values

_SLIGHT = 1
_FAIR = 2
_STRONG = 3

_LARGEST_MINIMUM = 3
"""Few problems demand more than four of a thing, so larger counts are never too small."""
_NEARLY_ALWAYS_ALLOWED = 100
_WEIGHTS_OF_EXCESS = ((1, _SLIGHT), (3, _FAIR), (1000, _STRONG))
"""The weight of a number that is more than so many times as large as any in the samples."""
_COMMONEST_VALUE_BOUND = 10**9
_MOST_SIGNS = 6
"""In an alphabet of at most so many letters, each probably has a meaning, as in a maze."""
_MOST_COMPARED = 6
_EVIDENCE_FOR_REFERENCES = 2
_LEAST_TELLING_NUMBER = 10
_LARGEST_BYTES = 20_000
"""A larger input is slow to survey, and would have most traits by chance."""

_Numbers = dict[str, int]
"""By name, the single integers that stand before some place in an input."""


class Oddity(NamedTuple):
    """Something that an input does, and no sample."""

    weight: int
    description: str
    """A clause, as "a has a value twice"."""


class Likeness(NamedTuple):
    """How one input compares with the samples."""

    oddities: tuple[Oddity, ...] = ()
    """The weightiest is first."""
    excess: float = 0.0
    """How far its numbers and lengths pass the samples' largest, in doublings over all items."""
    is_too_large: bool = False
    """Whether it was not compared. Its size alone is then a reason for doubt."""

    @property
    def doubt(self) -> int:
        """Returns a weight for the suspicion that the problem forbids the input."""
        if self.is_too_large:
            return _STRONG
        return sum(oddity.weight for oddity in self.oddities)


class Habits:
    """What all the samples of a format have in common."""

    def __init__(self, format: Format, samples: Iterable[Frame]) -> None:
        self._format = format
        lines = [statement for statement in format.body if isinstance(statement, Line)]
        self._lone_keys = {item.key for item in items_in(lines) if not item.size}
        self._keys_alone_on_line = {
            part.items[0].key
            for part in statements(format.body)
            if isinstance(part, Line) and len(part.items) == 1
        }
        self._seen = _Survey()
        surveys = []
        for frame in samples:
            self._seen.add_block(format.body, [frame], [{}])
            surveys.append(_Survey.of(format, frame))
        self._references = list(_references(format, surveys))

    def likeness_of(self, data: bytes) -> Likeness:
        """Compares an input with the samples. One that breaks the format has no oddities."""
        if not self._seen.values:  # there are no samples
            return Likeness()
        if len(data) > _LARGEST_BYTES:
            return Likeness(is_too_large=True)
        try:
            frame = read_values(self._format, data)
        except InvalidInputError:
            return Likeness()
        survey = _Survey.of(self._format, frame)
        oddities = survey.traits - self._seen.traits
        for item, listing in self._references:
            if not survey.values[item.key] <= survey.values[listing.key]:
                oddities.add(Oddity(_FAIR, f"{item.name} is no value of {listing.name}"))
        excess = 0.0
        for item in self._format.items():
            seen, values = self._seen.values[item.key], survey.values[item.key]
            if seen and values:
                oddities.update(self._odd_values(item, values, seen))
                excess += _excess(item, values, seen)
        return Likeness(tuple(sorted(oddities, reverse=True)), excess)

    def _has_few_words(self, item: Item) -> bool:
        """Says whether an item may be a keyword, or the name of something else in the input."""
        if item.pattern:
            return True
        has_free_length = item.kind is ItemKind.WORD and item.low.least < item.high.most
        if not has_free_length or item.high.names:
            return False
        # A word that has its line to itself is mostly a string to work on.
        return item.key in self._seen.repeating_keys or item.key not in self._keys_alone_on_line

    def _odd_values(self, item: Item, values: set[Any], seen: set[Any]) -> Iterator[Oddity]:
        if self._has_few_words(item) and not values <= seen:
            yield Oddity(_SLIGHT, f"{item.name} is a new word")
        if item.kind is ItemKind.NUMBER:
            yield from self._low_values(item, values, seen)
            yield from self._high_values(item, values, seen)

    def _high_values(self, item: Item, values: set[int], seen: set[int]) -> Iterator[Oddity]:
        """Samples are kept small, so a count or a position may well pass theirs by far."""
        sizing_names = self._format.sizing_names
        if item.name in sizing_names or not sizing_names.isdisjoint(item.high.names):
            return
        largest, largest_seen = max(map(abs, values)), max(map(abs, seen))
        safe = max(largest_seen, _NEARLY_ALWAYS_ALLOWED * 10**item.decimals)
        weights = [weight for factor, weight in _WEIGHTS_OF_EXCESS if largest > factor * safe]
        if weights:
            yield Oddity(max(weights), f"{item.name} goes beyond {item.written(largest_seen)}")
        if largest_seen <= _COMMONEST_VALUE_BOUND * 10**item.decimals < largest:
            yield Oddity(_FAIR, f"{item.name} is above 10^9")

    def _low_values(self, item: Item, values: set[int], seen: set[int]) -> Iterator[Oddity]:
        least, least_seen = min(values), min(seen)
        if least_seen == -1 and 0 in values - seen:  # -1 is then a mark, as for "none"
            yield Oddity(_STRONG, f"{item.name} is 0")
        if least >= least_seen:
            return
        is_count = item.name in self._format.sizing_names
        is_size = is_count or (item.key in self._lone_keys and not item.decimals)
        if least <= 0 < least_seen:
            yield Oddity(_STRONG, f"{item.name} is {item.written(least)}")
        elif is_size and 0 < least <= _LARGEST_MINIMUM:
            yield Oddity(_STRONG if least == 1 else _SLIGHT, f"{item.name} is only {least}")
        elif not is_count:
            yield Oddity(_SLIGHT, f"{item.name} is below {item.written(least_seen)}")


def _excess(item: Item, values: set[Any], seen: set[Any]) -> float:
    size: Callable[[Any], int] = len if item.kind in TEXT_KINDS else abs
    largest, largest_seen = max(map(size, values)), max(map(size, seen))
    return max(0.0, math.log2(largest + 1) - math.log2(largest_seen + 1))


class _Survey:
    """The values and the traits of some inputs."""

    def __init__(self) -> None:
        self.traits: set[Oddity] = set()
        self.values: dict[int, set[Any]] = defaultdict(set)
        """By the key of an item."""
        self.repeating_keys: set[int] = set()
        """The keys of the items that have had some value twice."""

    @classmethod
    def of(cls, format: Format, frame: Frame) -> "_Survey":
        survey = cls()
        survey.add_block(format.body, [frame], [{}])
        return survey

    def add_block(
        self, body: Sequence[Statement], rounds: Sequence[Frame], scopes: Sequence[_Numbers]
    ) -> None:
        """Surveys all the rounds of a block. `scopes` has the numbers before each round."""
        scopes = [dict(scope) for scope in scopes]
        for statement in body:
            if isinstance(statement, Line):
                self._add_line(statement.items, rounds, scopes)
            elif isinstance(statement, OneOf):
                self._add_one_of(statement, rounds, scopes)
            elif isinstance(statement, Repeat | Edges):
                for frame, scope in zip(rounds, scopes, strict=True):
                    self._add_rounds(statement, frame[statement.key], scope)

    def _add_rounds(self, part: Repeat | Edges, rounds: list[Frame], scope: _Numbers) -> None:
        body = part.body if isinstance(part, Repeat) else (Line(part.items),)
        self.add_block(body, rounds, [scope] * len(rounds))
        names = [item.name for item in items_in(body) if item.name]
        if len(names) > 1:
            self.traits.update(_traits_of_records(", ".join(names), rounds))
        if isinstance(part, Repeat):
            self.traits.update(_traits_of_intervals(only_line_items(part), rounds))

    def _add_one_of(
        self, one_of: OneOf, rounds: Sequence[Frame], scopes: Sequence[_Numbers]
    ) -> None:
        chosen = [frame[one_of.key][0] for frame in rounds]
        for number, line in enumerate(one_of.lines):
            places = [place for place, frame in enumerate(chosen) if frame[CHOSEN] == number]
            frames = [chosen[place] for place in places]
            self.add_block([line], frames, [scopes[place] for place in places])
        self._add_shared_columns(one_of, chosen)

    def _add_shared_columns(self, one_of: OneOf, chosen: Sequence[Frame]) -> None:
        """Finds whether a column is sorted across the kinds of line, as times often are."""
        for position, items in enumerate(zip(*(line.items for line in one_of.lines), strict=False)):
            if any(item.kind is not ItemKind.NUMBER or item.size for item in items):
                continue
            column = [frame[items[frame[CHOSEN]].key] for frame in chosen]
            if column != sorted(column):
                description = f"value {position + 1} of the lines is not sorted"
                self.traits.add(Oddity(_FAIR, description))

    def _add_line(
        self, items: Sequence[Item], rounds: Sequence[Frame], scopes: Sequence[_Numbers]
    ) -> None:
        self.traits.update(_traits_of_lines(items, rounds))
        line_names = {item.name for item in items}
        for item in items:
            cells = [frame[item.key] if item.size else [frame[item.key]] for frame in rounds]
            column = list(chain.from_iterable(cells))
            if not column or not item.name:
                continue
            known = self.values[item.key]
            count_without_repeats = len(known) + len(column)
            known.update(column)
            if len(known) < count_without_repeats:
                self.repeating_keys.add(item.key)
            for sequence in cells if item.size else [column]:
                self.traits.update(_traits_of_sequence(item, sequence))
            if item.kind in TEXT_KINDS:
                self.traits.update(_traits_of_words(item, column))
            elif not item.decimals:
                self._add_integers(item, cells, scopes, line_names)

    def _add_integers(
        self,
        item: Item,
        cells: Sequence[list[int]],
        scopes: Sequence[_Numbers],
        line_names: set[str],
    ) -> None:
        """Compares an item with the numbers before it, and puts it in scope if it is single."""
        names = list(scopes[0])[-_MOST_COMPARED:]
        for name in names:
            bounds = [scope[name] for scope in scopes]
            self.traits.update(_comparisons(item.name, cells, name, bounds))
            if name in line_names:
                self.traits.update(_comparisons_within_line(item.name, cells, name, bounds))
        if item.size:
            return
        for [value], scope in zip(cells, scopes, strict=True):
            scope[item.name] = value


def _references(format: Format, samples: Sequence[_Survey]) -> Iterator[tuple[Item, Item]]:
    """Pairs each item with an earlier one that lists all its values, in every sample."""
    items = [item for item in format.items() if item.name and item.kind is not ItemKind.CHOICE]
    for position, item in enumerate(items):
        values = [value for sample in samples for value in sample.values[item.key]]
        if len(values) < _EVIDENCE_FOR_REFERENCES or not any(map(_is_telling, values)):
            continue
        for listing in items[:position]:
            if all(sample.values[item.key] <= sample.values[listing.key] for sample in samples):
                yield item, listing
                break


def _is_telling(value: int | str) -> bool:
    """Says whether a value is unlikely to come twice by chance."""
    if isinstance(value, str):
        return len(value) > 1
    return abs(value) >= _LEAST_TELLING_NUMBER


def _comparisons(
    name: str, cells: Sequence[list[int]], other_name: str, others: Sequence[int]
) -> Iterator[Oddity]:
    pairs = [(values, other) for values, other in zip(cells, others, strict=True) if values]
    if any(max(values) > other for values, other in pairs):
        yield Oddity(_FAIR, f"{name} is above {other_name}")
    if any(max(values) >= other for values, other in pairs):
        yield Oddity(_SLIGHT, f"{name} reaches {other_name}")


def _comparisons_within_line(
    name: str, cells: Sequence[list[int]], other_name: str, others: Sequence[int]
) -> Iterator[Oddity]:
    """Rules such as `l < r` are common within a line, but a count seldom bounds from below."""
    pairs = [(values, other) for values, other in zip(cells, others, strict=True) if values]
    if any(min(values) < other for values, other in pairs):
        yield Oddity(_FAIR, f"{name} is below {other_name}")
    if any(other in values for values, other in pairs):
        yield Oddity(_SLIGHT, f"{name} equals {other_name}")


def _traits_of_records(names: str, rounds: Sequence[Frame]) -> Iterator[Oddity]:
    if len(set(map(repr, rounds))) < len(rounds):
        yield Oddity(_SLIGHT, f"the same {names} come twice")
    if any(map(operator.eq, rounds, rounds[1:])):
        yield Oddity(_SLIGHT, f"the same {names} come twice in a row")


def _traits_of_lines(items: Sequence[Item], rounds: Sequence[Frame]) -> Iterator[Oddity]:
    """Reads a line as the two ends of a segment, which may have no length, or be slanted."""
    half = len(items) // 2
    first, second = items[:half], items[half:]
    if half < 2 or len(first) != len(second):
        return
    first_names = ", ".join(item.name for item in first)
    second_names = ", ".join(item.name for item in second)
    for frame in rounds:
        pairs = zip(first, second, strict=True)
        equalities = [frame[one.key] == frame[other.key] for one, other in pairs]
        if all(equalities):
            yield Oddity(_STRONG, f"{first_names} equal {second_names}")
        if not any(equalities) and len(rounds) > 1:
            yield Oddity(_FAIR, f"{first_names} all differ from {second_names}")


def _traits_of_intervals(items: Sequence[Item], rounds: Sequence[Frame]) -> Iterator[Oddity]:
    """Finds a pair of numbers that does not begin after the end of the pair before it."""
    if len(items) != 2 or any(item.kind is not ItemKind.NUMBER or item.size for item in items):
        return
    start, end = items
    gaps = [later[start.key] - earlier[end.key] for earlier, later in pairwise(rounds)]
    if any(gap < 0 for gap in gaps):
        yield Oddity(_FAIR, f"{start.name} is below the {end.name} before it")
    if any(gap <= 0 for gap in gaps):
        yield Oddity(_SLIGHT, f"{start.name} is not above the {end.name} before it")


def _traits_of_sequence(item: Item, values: Sequence[Any]) -> Iterator[Oddity]:
    if len(values) < 2:
        return
    [(_, most_often)] = Counter(values).most_common(1)
    if most_often >= 2:
        yield Oddity(_SLIGHT, f"{item.name} has a value twice")
    if most_often >= 3:
        yield Oddity(_SLIGHT, f"{item.name} has a value three times")
    if any(map(operator.eq, values, values[1:])):
        yield Oddity(_SLIGHT, f"{item.name} has equal neighbours")
    if item.kind not in TEXT_KINDS and any(map(operator.gt, values, values[1:])):
        yield Oddity(_FAIR, f"{item.name} is not sorted")


def _traits_of_words(item: Item, words: Sequence[str]) -> Iterator[Oddity]:
    if item.kind is ItemKind.WORD and any(any(map(operator.eq, word, word[1:])) for word in words):
        yield Oddity(_SLIGHT, f"{item.name} has a letter twice in a row")
    if len(item.options) > _MOST_SIGNS:
        return
    used = set(chain.from_iterable(words)) if item.kind is ItemKind.WORD else set(words)
    for option in set(item.options) - used:
        yield Oddity(_SLIGHT, f'{item.name} has no "{option}"')
