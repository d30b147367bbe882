"""Writes one line of a draft: gives each item a name, and a domain that fits what was seen."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, count
from typing import NamedTuple

from judge.format.infer.arrays import are_distinct_words, flags_of, seen_arrays, special_kind
from judge.format.infer.bounds import NumberBounds
from judge.format.infer.clues import Clues
from judge.format.infer.geometry import are_axis_parallel, requires_for_grid
from judge.format.infer.observations import (
    FIRM,
    VERY_FIRM,
    Breadth,
    Latitude,
    NamedValue,
    Observations,
)
from judge.format.infer.reader import by_run, is_whole_run
from judge.format.infer.shapes import (
    Count,
    LineShape,
    LoopShape,
    SeenLine,
    Shape,
    ShapePath,
    count_in,
    integers,
)
from judge.format.infer.texts import is_text, name_of_length, text_domain

ItemPath = tuple[ShapePath, int]
"""Where an item stands: the path of its line, and its index there."""

# The names that are given out, in order, for each role.
_CASE_COUNT_NAMES = "t"
_SIZE_NAMES = "nmkq"
_NUMBER_NAMES = "xyzwde"
_ARRAY_NAMES = "abc"
_TEXT_NAMES = "s"
_RESERVED = re.compile(r"u|v|index|sum|min|max|len|abs|count|not|and|or|where")

_LAST_OF_SEGMENT = 3
"""The position of `y2` in a line `x1 y1 x2 y2`."""


class _Scalar(NamedTuple):
    """What is known of one single value, before it is named."""

    path: ItemPath
    lines: list[SeenLine]
    observed: Observations
    wanted_name: str | None
    is_size: bool
    key_evidence: int
    """How often it was new within its repeat, if it starts a record and never came twice."""


class LineWriter:
    """Writes the lines of one draft, and remembers what later lines need to know."""

    def __init__(
        self, latitude: Latitude, clues: Clues, position_bounds: dict[str, ItemPath]
    ) -> None:
        """`position_bounds` are those that a trial run has found. They are treated as sizes."""
        self.paths: dict[str, ItemPath] = {}
        """Where each name that has been given out stands."""
        self.counting_names: set[str] = set()
        """The names that count an array or a repeat."""
        self.position_bounds = set(position_bounds)
        """The names that bound positions, vertices or the lengths of words."""
        self.pending_requires: list[str] = []
        """The `require` lines to write after the current repeat."""
        self._latitude = latitude
        self._clues = clues
        self._extra_sizes = set(position_bounds.values())
        self._bounds = NumberBounds(latitude, self.position_bounds)

    def write(
        self,
        shape: LineShape,
        seen: list[SeenLine],
        path: ShapePath,
        named: list[NamedValue],
        ahead: Sequence[Shape] = (),
    ) -> str:
        """Returns a line of format, and adds its single values to `named`.

        `ahead` is the rest of the block, from this line on.
        """
        seen = [
            line._replace(scope=line.scope + integers(line.words[: shape.scalars])) for line in seen
        ]
        names_in_source = self._clues.first_names
        has_source_names = path == (0,) and len(names_in_source) == shape.scalars
        items = []
        for position in range(shape.scalars):
            wanted_name = names_in_source[position] if has_source_names else None
            items.append(self._scalar(seen, (path, position), named, ahead, wanted_name))
        if shape.has_array:
            items.append(self._array(shape, seen, path, named))
        return ", ".join(items) or '""'

    def _new_name(self, usual_names: str, item_path: ItemPath, wanted: str | None = None) -> str:
        """Gives out the first free name: the wanted one, a usual one, or one such as `x2`."""
        numbered = (f"{usual_names[0]}{number}" for number in count(2))
        candidates = chain([wanted] if wanted else [], usual_names, numbered)
        name = next(name for name in candidates if self._is_free(name))
        self.paths[name] = item_path
        return name

    def _is_free(self, name: str) -> bool:
        return name not in self.paths and not _RESERVED.fullmatch(name)

    def _scalar(
        self,
        seen: list[SeenLine],
        item_path: ItemPath,
        named: list[NamedValue],
        ahead: Sequence[Shape],
        wanted_name: str | None,
    ) -> str:
        """Returns the item for one single value, and adds the value to `named`."""
        path, position = item_path
        is_size = len(named) in _counting_indices(ahead) or item_path in self._extra_sizes
        rounds = [line.round for line in seen] if len(path) > 1 and not is_size else None
        observed = _column(seen, position, rounds)
        key_evidence = _evidence_for_key(seen) if _starts_record(item_path, ahead) else 0
        scalar = _Scalar(item_path, seen, observed, wanted_name, is_size, key_evidence)
        if is_size or not is_text(observed, named, self._clues.reads_text):
            return self._number(scalar, named, ahead)
        name = self._new_name(_TEXT_NAMES, item_path, wanted_name)
        if self._is_key(key_evidence, observed, named):
            return self._key(name, observed, named)
        return self._word(name, observed, named, seen, is_first=position == 0)

    def _number(self, scalar: _Scalar, named: list[NamedValue], ahead: Sequence[Shape]) -> str:
        """Returns the item for a single number, and adds it to `named`."""
        _, position = scalar.path
        scope_index = len(named)
        observed, is_size = scalar.observed, scalar.is_size
        counts_cases = _counts_cases(scope_index, ahead)
        usual_names = _names_for_number(counts_cases, is_size)
        name = self._new_name(usual_names, scalar.path, scalar.wanted_name)
        if scope_index in _counting_indices(ahead):
            self.counting_names.add(name)
        domain = self._bounds.range_of(observed, named, scope_index - position, is_size)
        if counts_cases:  # a single case is always allowed
            domain = re.sub(r"^[1-9][0-9]*", "1", domain)
        if position == _LAST_OF_SEGMENT and (rule := self._rule_of_segments(name, scalar, named)):
            domain += f" where {rule}"
        elif position > 0 and self._differs_from_previous(domain, named, scalar.lines):
            domain += f" where {name} != {named[-1].name}"
        elif position > 0 and (order := self._order_of_reals(scalar, named[-1])):
            domain += f" where {name} {order} {named[-1].name}"
        if self._latitude.is_narrow and scalar.key_evidence >= FIRM and not is_size:
            domain += " distinct"
        may_be_bound = observed.are_integers and not counts_cases
        span = self._bounds.constant_span(observed, is_size) if may_be_bound else None
        is_called_n = scalar.wanted_name in ("n", "N")
        is_real = not observed.are_integers
        named.append(NamedValue(name, is_size, span, is_real, is_called_n))
        return f"{name}: {domain}"

    def _is_key(self, evidence: int, observed: Observations, named: list[NamedValue]) -> bool:
        """Says whether words that never repeated name their records, and are no rows of a grid."""
        is_believed = evidence > 1 and self._latitude.keeps_plausible(evidence)
        return is_believed and name_of_length(observed, named) is None

    def _key(self, name: str, observed: Observations, named: list[NamedValue]) -> str:
        """Returns the item for the name of a record, and adds it to `named`.

        Such names mostly must differ, and longer ones are more often forbidden than revealing.
        """
        named.append(NamedValue(name))
        domain = text_domain(observed, [], self._latitude, self._clues.strings)
        if self._latitude.breadth is Breadth.WIDER:
            narrow = self._latitude._replace(breadth=Breadth.NARROW)
            domain = text_domain(observed, [], narrow, self._clues.strings)
        has_many_words = "{" in domain  # a few choices would not last for a larger count
        if has_many_words or self._latitude.is_narrow:
            domain += " distinct"
        return f"{name}: {domain}"

    def _word(
        self,
        name: str,
        observed: Observations,
        named: list[NamedValue],
        seen: list[SeenLine],
        is_first: bool,
    ) -> str:
        """Returns the item for a single value that is text, and adds the value to `named`."""
        domain = text_domain(observed, named, self._latitude, self._clues.strings)
        length_name = name_of_length(observed, named)
        if length_name:
            self.position_bounds.add(length_name)
            if observed.rounds and is_first:  # these words are the rows of a grid
                self.pending_requires += requires_for_grid(name, seen)
        named.append(NamedValue(name))
        return f"{name}: {domain}"

    def _rule_of_segments(self, name: str, scalar: _Scalar, named: list[NamedValue]) -> str | None:
        """Returns the condition that each line `x1 y1 x2 y2` is horizontal or vertical, if so."""
        x1, y1, x2 = named[-_LAST_OF_SEGMENT:]
        if not (scalar.observed.rounds and scalar.observed.are_integers):
            return None
        if not all(value.span for value in (x1, y1, x2)):
            return None
        is_believed = self._latitude.keeps_plausible(len(scalar.lines))
        if not is_believed or not are_axis_parallel(scalar.lines):
            return None
        return f"{x2.name} == {x1.name} or {name} == {y1.name}"

    def _differs_from_previous(
        self, domain: str, named: list[NamedValue], seen: list[SeenLine]
    ) -> bool:
        """Says whether the next value is a position that never equals the value before it."""
        previous = named[-1]
        is_position = not self.position_bounds.isdisjoint(re.findall(r"\w+", domain))
        if not is_position or not previous.span or previous.name in domain:
            return False
        evidence = sum(not line.is_partial for line in seen)  # skimming would miss a rare equality
        if evidence < 2 or not self._latitude.keeps(evidence):
            return False
        index = len(named)
        return all(line.scope[index] != line.scope[index - 1] for line in seen)

    def _order_of_reals(self, scalar: _Scalar, previous: NamedValue) -> str | None:
        """Returns `<=` or `>=`, if a real has often compared so with the real before it.

        Integers need no such condition, since their bounds can name each other.
        """
        observed = scalar.observed
        if observed.are_integers or not previous.is_real or observed.is_partial:
            return None
        needed = VERY_FIRM if self._latitude.breadth is Breadth.WIDEST else FIRM
        if len(scalar.lines) < needed:
            return None
        _, position = scalar.path
        pairs = [line.words[position - 1 : position + 1] for line in scalar.lines]
        differences = [Decimal(second) - Decimal(first) for first, second in pairs]
        if max(differences) <= 0:
            return "<="
        return ">=" if min(differences) >= 0 else None

    def _array(
        self, shape: LineShape, seen: list[SeenLine], path: ShapePath, named: list[NamedValue]
    ) -> str:
        cells = [(line.words[shape.scalars :: line.stride], line.scope) for line in seen]
        observed = Observations(cells, is_partial=any(line.is_partial for line in seen))
        lengths = [len(line.words) - shape.scalars for line in seen]
        size = write_count(shape.array, observed.extremes(lengths), named, self._latitude)
        usual_names = _ARRAY_NAMES
        if not observed.words:
            domain = "0..0"
        elif is_text(observed, named, self._clues.reads_text):
            usual_names = _TEXT_NAMES
            domain = text_domain(observed, named, self._latitude, self._clues.strings)
            if shape.array and are_distinct_words(observed, self._latitude):
                domain += " distinct"
        elif observed.are_integers:
            domain = self._integer_array_domain(shape, seen, observed, named)
        else:
            domain = self._bounds.range_of(observed, named, len(named), is_size=False)
        name = self._new_name(usual_names, (path, shape.scalars))
        if (
            len(path) == 1
            and usual_names == _ARRAY_NAMES
            and observed.are_integers
            and all(lengths)
        ):
            self._bounds.note_array(name, observed)
        return f"{name}[{size}]: {domain}"

    def _integer_array_domain(
        self,
        shape: LineShape,
        seen: list[SeenLine],
        observed: Observations,
        named: list[NamedValue],
    ) -> str:
        """Returns a range with any flags, or one of the special kinds of array."""
        arrays = seen_arrays(shape, seen, observed)
        kind = special_kind(arrays, shape.array, self._latitude)
        if kind:
            return kind
        flags = flags_of(arrays, self._latitude)
        domain = self._bounds.range_of(observed, named, len(named), is_size=False)
        return " ".join([domain, *flags])


def write_count(
    formula: Count | None,
    seen_counts: Sequence[int],
    named: Sequence[NamedValue],
    latitude: Latitude,
) -> str:
    """Returns a count such as `2*n` or `n-1` or, without a formula, a range such as `1..20`."""
    if formula is None:
        least, most = latitude.size_range(seen_counts)
        return f"{least}..{most}"
    factors = [named[index].name for index in formula.indices]
    if formula.times != 1 or not factors:
        factors.insert(0, str(formula.times))
    product = "*".join(factors)
    return f"{product}{formula.plus:+}" if formula.plus else product


def _names_for_number(counts_cases: bool, is_size: bool) -> str:
    if counts_cases:
        return _CASE_COUNT_NAMES
    return _SIZE_NAMES if is_size else _NUMBER_NAMES


def _counting_indices(shapes: Sequence[Shape]) -> Iterator[int]:
    """Yields the indices in the scope that count some array or repeat in these shapes."""
    for shape in shapes:
        formula = count_in(shape)
        if formula:
            yield from formula.indices
        if isinstance(shape, LoopShape):
            yield from _counting_indices(shape.body)


def _counts_cases(scope_index: int, shapes: Sequence[Shape]) -> bool:
    """Says whether a value counts the rounds of a repeat of several statements."""
    loops = [shape for shape in shapes if isinstance(shape, LoopShape)]
    return any(len(loop.body) > 1 and loop.rounds == Count(scope_index) for loop in loops)


def _column(seen: list[SeenLine], position: int, rounds: list[int] | None) -> Observations:
    cells = [([line.words[position]], line.scope) for line in seen]
    return Observations(cells, rounds, any(line.is_partial for line in seen))


def _starts_record(item_path: ItemPath, ahead: Sequence[Shape]) -> bool:
    """Says whether an item is the first of several on the only line of a repeat."""
    path, position = item_path
    if position > 0 or len(path) < 2 or path[-1] > 0 or len(ahead) != 1:
        return False
    line = ahead[0]
    return isinstance(line, LineShape) and line.scalars > 1


def _evidence_for_key(seen: list[SeenLine]) -> int:
    """Returns how often a line's first word was new in its run, or 0 if one was ever repeated."""
    runs = by_run(seen)
    if any(len({line.words[0] for line in lines}) < len(lines) for lines in runs):
        return 0
    return sum(len(lines) - 1 for lines in runs if is_whole_run(lines))
