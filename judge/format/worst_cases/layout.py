"""Finds the role of each part of a format: test case, count, sequence, word, query or graph."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from judge.format.syntax.expression import GATHERED_PREFIX, INDEX, Function, Name
from judge.format.syntax.tree import (
    Edges,
    Format,
    Item,
    ItemKind,
    Line,
    OneOf,
    Repeat,
    Require,
    Statement,
    Total,
    items_in,
    statements,
)

_LONG_WORD = 1000
"""A repeat of words that can be longer than this is taken for a list of test cases."""


class Field(NamedTuple):
    """An item, and the repeat or graph whose lines hold it. A repeat of cases does not count."""

    item: Item
    parent: Repeat | Edges | None

    @property
    def is_sequence(self) -> bool:
        """Whether it has several values in one test case, as an array or as a column."""
        return bool(self.item.size or self.parent)

    @property
    def may_repeat(self) -> bool:
        """Whether all its values may be equal."""
        in_distinct_rounds = isinstance(self.parent, Repeat) and self.parent.distinct
        return not (self.item.distinct or in_distinct_rounds)

    @property
    def has_fixed_bounds(self) -> bool:
        """Whether all the values of its array or column have the same bounds."""
        if self.item.size or self.parent is None:
            return INDEX not in self.item.names
        return self.item.names.isdisjoint({INDEX, *_names_read_by(self.parent)})


class Layout:
    """The parts of one format, by role."""

    def __init__(self, format: Format) -> None:
        self.format = format
        self.cases = _repeat_of_cases(format)
        """The repeat whose rounds are independent test cases, if there is one."""
        self.fields = list(self._fields(format.body, None))
        self.graphs = [part for part in statements(format.body) if isinstance(part, Edges)]
        self.count_names = format.sizing_names | self._limit_names()
        """The names that size the input, or that bound its sequences, as `n` in `l: 1..n`."""
        self.ranges = list(self._ranges())
        """The two ends of each query's range, as in `l: 1..n, r: l..n`."""
        self.queries = list(self._queries())
        self.words = [field for field in self.fields if _is_plain_word(field.item)]
        self.references = dict(self._references())
        """By the key of a word that may name something, the key of the earlier list of names."""
        self.parents = [field for field in self.fields if _is_parent(field.item)]
        """The fields that give a tree as each vertex's parent, as in `p[n-1]: 1..index`."""
        self.free_numbers = list(self._free_numbers())
        """The numbers that are not counts, and may come from any part of their bounds."""
        self.patterned_numbers = list(self._patterned_numbers())
        """The free numbers that have fixed bounds and no other rule, and that end no range."""
        self.full_range_numbers = list(self._full_range_numbers())
        """Those of them that can use their whole range, since no `sum` limits them."""

    def _fields(
        self, body: tuple[Statement, ...], parent: Repeat | Edges | None
    ) -> Iterator[Field]:
        for statement in body:
            if isinstance(statement, Line):
                yield from (Field(item, parent) for item in statement.items)
            elif isinstance(statement, Edges):
                yield from (Field(item, statement) for item in statement.items)
            elif isinstance(statement, OneOf):
                yield from self._fields(statement.lines, parent)
            elif isinstance(statement, Repeat):
                inner_parent = None if statement is self.cases else statement
                yield from self._fields(statement.body, inner_parent)

    def _references(self) -> Iterator[tuple[int, int]]:
        """Pairs each word with the first list of distinct words of the same letters and lengths."""
        lists: dict[tuple[frozenset[str], int, int], Field] = {}
        for field in self.fields:
            item = field.item
            if item.kind is not ItemKind.WORD or item.pattern or item.balanced:
                continue
            spelling = (frozenset(item.options), item.low.least, item.high.most)
            earlier = lists.get(spelling)
            if earlier and _may_refer_to(field, earlier):
                yield item.key, earlier.item.key
            elif _is_list_of_names(field):
                lists.setdefault(spelling, field)

    def _free_numbers(self) -> Iterator[Field]:
        summed = self._names_in_unshared_sums()
        for field in self.fields:
            if self._is_plain_number(field.item) and field.item.name not in summed:
                yield field

    def _patterned_numbers(self) -> Iterator[Field]:
        range_keys = {item.key for ends in self.ranges for item in ends}
        required = self.names_in_requires()
        for field in self.free_numbers:
            item = field.item
            has_rule = item.where or item.name in required
            if field.has_fixed_bounds and not has_rule and item.key not in range_keys:
                yield field

    def _full_range_numbers(self) -> Iterator[Field]:
        summed_keys = {total.key for total in self.format.totals}
        for field in self.patterned_numbers:
            if field.item.key not in summed_keys:
                yield field

    def _names_in_unshared_sums(self) -> set[str]:
        names: set[str] = set()
        for total in self.format.totals:
            if not self._can_be_shared_out(total):
                names |= total.term.names
        return names

    def names_in_requires(self) -> set[str]:
        """Returns the names on which some `require` depends."""
        names: set[str] = set()
        for statement in statements(self.format.body):
            if isinstance(statement, Require):
                used = statement.condition.names
                names.update(name.removeprefix(GATHERED_PREFIX) for name in used)
        return names

    def _can_be_shared_out(self, total: Total) -> bool:
        """Says whether a `sum` can be kept by giving each value an equal part of the limit."""
        term = total.term
        if isinstance(term, Function) and term.symbol == "sum":
            term = term.argument
        if not isinstance(term, Name):  # as in `sum a*b`
            return False
        if not total.limit.names <= self.count_names:  # only counts are known in advance
            return False
        [field] = [field for field in self.fields if field.item.key == total.key]
        # A part may be too narrow for distinct values, and negative ones make room for others.
        return field.may_repeat and field.item.low.least >= 0

    def _limit_names(self) -> frozenset[str]:
        """Returns the single numbers that are in the upper bound of a count or of a sequence."""
        bounding: set[str] = set()
        single = set()
        for field in self.fields:
            item = field.item
            if field.is_sequence or item.name in self.format.sizing_names:
                bounding |= item.high.names
            if not field.is_sequence and item.kind is ItemKind.NUMBER:
                single.add(item.name)
        return frozenset(bounding & single)

    def _is_plain_number(self, item: Item) -> bool:
        if item.kind is ItemKind.PERMUTATION:
            return item.is_simple
        has_one_range = item.kind is ItemKind.NUMBER and not item.ranges
        return has_one_range and item.name not in self.count_names

    def _is_position(self, item: Item) -> bool:
        """Says whether an item is a single integer with a count in its upper bound."""
        if item.kind is not ItemKind.NUMBER or item.size or item.name in self.count_names:
            return False
        return not item.high.names.isdisjoint(self.count_names)

    def _ranges(self) -> Iterator[tuple[Item, Item]]:
        repeated = {field.item.key for field in self.fields if isinstance(field.parent, Repeat)}
        for line in statements(self.format.body):
            if not isinstance(line, Line):
                continue
            positions = [item for item in line.items if self._is_position(item)]
            positions = [item for item in positions if item.key in repeated]
            pairs = [pair for pair in pairwise(positions) if pair[0].name in pair[1].names]
            if not pairs and len(positions) >= 2 and positions[0].text == positions[1].text:
                pairs = [(positions[0], positions[1])]
            yield from pairs

    def _queries(self) -> Iterator[Repeat]:
        """Yields the repeats of one line that has several kinds, or that holds a position."""
        for repeat in statements(self.format.body):
            if not isinstance(repeat, Repeat) or repeat is self.cases or len(repeat.body) > 1:
                continue
            line = repeat.body[0]
            has_position = isinstance(line, Line) and any(map(self._is_position, line.items))
            if has_position or isinstance(line, OneOf):
                yield repeat


def _names_read_by(parent: Repeat | Edges) -> set[str]:
    return {item.name for item in items_in([parent])}


def _repeat_of_cases(format: Format) -> Repeat | None:
    """Returns the outermost repeat whose rounds have sizes of their own and use no outer name."""
    outer_names: set[str] = set()
    for statement in format.body:
        if not isinstance(statement, Repeat):
            outer_names.update(item.name for item in items_in([statement]))
            continue
        items = list(items_in(statement.body))
        has_count = any(item.name in format.sizing_names for item in items)
        has_long_word = any(_can_be_long_word(item) for item in items)
        is_independent = all(outer_names.isdisjoint(_names_used_by(item)) for item in items)
        has_earlier_data = len(outer_names) > 1
        if (has_count or has_long_word) and is_independent and not has_earlier_data:
            return statement
    return None


def _names_used_by(item: Item) -> frozenset[str]:
    return item.names | item.size.names if item.size else item.names


def _can_be_long_word(item: Item) -> bool:
    return _is_plain_word(item) and item.high.most > _LONG_WORD


def _is_plain_word(item: Item) -> bool:
    return item.kind is ItemKind.WORD and item.is_simple


def _is_parent(item: Item) -> bool:
    is_integer = item.kind is ItemKind.NUMBER and not item.decimals
    return is_integer and item.high.names == {INDEX} and not (item.where or item.distinct)


def _is_list_of_names(field: Field) -> bool:
    if field.item.distinct:
        return True
    parent = field.parent
    return isinstance(parent, Repeat) and parent.distinct and len(_names_read_by(parent)) == 1


def _may_refer_to(field: Field, names: Field) -> bool:
    """Says whether a word may be one of some earlier names that are written like it."""
    if field.parent is not None and field.parent is names.parent:  # as a name's password
        return False
    # A distinct column introduces names of its own, while a distinct array can be a choice of them.
    return bool(field.item.size) or not _is_list_of_names(field)
