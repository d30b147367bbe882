"""Integers that collide in the hash tables of libstdc++ and CPython.

Both hash a small integer to itself, and both grow a table through a fixed series of sizes. So an
input can insert just enough keys to reach a chosen size, and then use keys that collide at it.
"""

from collections.abc import Iterator
from itertools import cycle, islice, pairwise
from typing import ClassVar, NamedTuple

from judge.format.syntax.tree import Item, ItemKind
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Field, Layout

_NARROWEST_RANGE = 50_000
"""Keys from a smaller range cannot collide often enough to matter."""

_BUCKET_COUNTS = (
    *(1, 13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273),
    *(20753, 42043, 85229, 172933, 351061, 712697),
)
"""The sizes of an `unordered_map` that grows from empty, as measured with GCC 12."""

_PERTURB_SHIFT = 5
_SET_LINEAR_PROBES = 9


def _key_sequences(layout: Layout) -> list[Field]:
    """Returns the sequences of integers in any order that have a wide enough range."""
    fields = []
    for field in layout.full_range_numbers:
        item = field.item
        is_integer = item.kind is ItemKind.NUMBER and not item.decimals
        is_wide = item.high.most - max(item.low.least, 0) >= _NARROWEST_RANGE
        if field.is_sequence and is_integer and is_wide and not item.ordered:
            fields.append(field)
    return fields


class _Chain(NamedTuple):
    """A way to fill one bucket of a table of `buckets` buckets with `length` keys."""

    steps: int
    """About how many keys all the lookups pass."""
    buckets: int
    length: int
    fillers: int
    """How many other keys are needed to make the table grow to that size."""


class UnorderedMapKeys(InputFamily):
    """Keys that are a bucket count apart, so that all share one bucket of an `unordered_map`.

    A larger bucket count allows a longer chain, but fewer such keys fit the bounds. The count that
    costs the most steps is chosen. Once the chain is complete, its keys are looked up again.
    """

    name = "unordered-map"
    description = "keys that collide in unordered_map"
    needs_whole_range = True

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return _key_sequences(layout)

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        low = min(max(low, 0), high)  # a negative key is hashed as an unsigned number
        may_repeat = self._targets[item.key].may_repeat
        chain = max(_chains(count, high - low, may_repeat))
        others = (key for key in range(low, high + 1) if (key - low) % chain.buckets)
        keys = list(islice(others, chain.fillers))
        colliding = range(low, high + 1, chain.buckets)[: chain.length]
        keys += islice(cycle(colliding), count) if may_repeat else [*colliding]
        keys += islice(others, max(count - len(keys), 0))
        return keys[:count]


def _chains(count: int, width: int, may_repeat: bool) -> Iterator[_Chain]:
    """Yields the longest chain at each bucket count, for so many keys from a range this wide."""
    for previous, buckets in pairwise(_BUCKET_COUNTS):
        length = min(width // buckets + 1, buckets, count)
        fillers = max(previous + 1 - length, 0)
        lookups = count if may_repeat else min(count, fillers + length)
        yield _Chain((lookups - previous) * length, buckets, length, fillers)


class PythonDictKeys(InputFamily):
    """Keys that take every slot which a `dict` probes for one key, and then that key repeatedly.

    Each of the first keys equals its slot's number modulo the table's size, so it lands there.
    """

    name = "python-dict"
    description = "keys that collide in Python's dict"
    needs_whole_range = True

    tables: ClassVar[dict[int, int]] = {2**bits: 2**bits // 3 + 1 for bits in range(3, 21)}
    """For each size of the table, the number of keys that makes it grow to that size."""

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return [field for field in _key_sequences(layout) if field.may_repeat]

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        if high < 0:  # a skewed range may be all negative, for which `probes` does not hold
            return self.uniform(item, count, low, high)
        low = max(low, 0)
        sizes = [size for size in self.tables if size <= high - low] or [min(self.tables)]
        size = max(sizes, key=lambda size: self.tables[size] * (count - self.tables[size]))
        victim = low + size
        slots: dict[int, None] = {}
        for slot in self.probes(victim, size):
            slots[slot] = None
            if len(slots) == self.tables[size]:
                break
        keys = [low + (slot - low) % size for slot in slots]
        return (keys + [victim] * count)[:count]

    def probes(self, key: int, size: int) -> Iterator[int]:
        """Yields, without end, the slots in which a table looks for a key that is not negative."""
        slot = key % size
        perturb = key
        while True:
            yield slot
            perturb >>= _PERTURB_SHIFT
            slot = (5 * slot + perturb + 1) % size


class PythonSetKeys(PythonDictKeys):
    """The same for a `set`, which grows by other steps and also probes each slot's neighbours."""

    name = "python-set"
    description = "keys that collide in Python's set"

    tables: ClassVar[dict[int, int]] = {
        size: previous * 3 // 5 + 1
        for previous, size in pairwise(2**bits for bits in (3, 5, 7, 9, 11, 13, 15, 17, 18, 19, 20))
    }

    def probes(self, key: int, size: int) -> Iterator[int]:
        for slot in super().probes(key, size):
            yield slot
            if slot + _SET_LINEAR_PROBES < size:
                yield from range(slot + 1, slot + _SET_LINEAR_PROBES + 1)
