"""Finds the stated maxima of sizes that no input of a search has reached.

Reading a large input is slow, and the answer is only needed if the search finds no failure. So the
inputs that might reach a maximum are kept, and are read at the end.
"""

import contextlib

from judge.format.syntax.patterns import UNBOUNDED
from judge.format.syntax.tree import Format, Item, ItemKind
from judge.format.validate.marks import MAX, Mark
from judge.format.validate.validator import InvalidInputError, validate
from judge.model.units import MIB

_LEAST_MAXIMUM = 20
"""A smaller maximum is no test of speed."""
_MOST_WAITING_BYTES = 8 * MIB


class _AllReachedError(Exception):
    """The rest of an input need not be read."""


class _MarksUntil(set[Mark]):
    """A set of marks that stops the reading once it has all the wanted ones."""

    def __init__(self, wanted: set[Mark]) -> None:
        super().__init__()
        self._wanted = wanted

    def add(self, mark: Mark) -> None:
        super().add(mark)
        if self._wanted <= self:
            raise _AllReachedError


class StatedBounds:
    """The constant upper bounds of a format's counts and of its words' lengths."""

    def __init__(self, format: Format) -> None:
        self._format = format
        self._unreached = [item for item in format.items() if _has_stated_size(format, item)]
        self._waiting: list[bytes] = []
        self._waiting_bytes = 0

    def add(self, data: bytes) -> None:
        """Takes note of an input that was judged."""
        if not any(_may_reach(item, data) for item in self._unreached):
            return
        self._waiting.append(data)
        self._waiting_bytes += len(data)
        if self._waiting_bytes > _MOST_WAITING_BYTES:
            self._read_waiting()

    def unreached(self) -> tuple[str, ...]:
        """Returns each maximum that no input has reached, as in `n = 5000`."""
        self._read_waiting()
        return tuple(dict.fromkeys(map(_written, self._unreached)))

    def _read_waiting(self) -> None:
        for data in self._waiting:
            if any(_may_reach(item, data) for item in self._unreached):
                self._read(data)
        self._waiting = []
        self._waiting_bytes = 0

    def _read(self, data: bytes) -> None:
        reached = _MarksUntil({(item.key, MAX) for item in self._unreached})
        # An ambiguous format may misread its own input.
        with contextlib.suppress(InvalidInputError, _AllReachedError):
            validate(self._format, data, reached)
        self._unreached = [item for item in self._unreached if (item.key, MAX) not in reached]


def _has_stated_size(format: Format, item: Item) -> bool:
    is_count = item.kind is ItemKind.NUMBER and item.name in format.sizing_names
    if not (is_count or item.kind is ItemKind.WORD) or item.pattern or item.ranges:
        return False
    if item.high.names or item.low.least == item.high.most:
        return False
    return _LEAST_MAXIMUM <= item.high.most < UNBOUNDED


def _may_reach(item: Item, data: bytes) -> bool:
    """Says quickly whether an input could hold the item's maximum."""
    if item.kind is ItemKind.WORD:
        return len(data) >= item.high.most
    return b"%d" % item.high.most in data


def _written(item: Item) -> str:
    subject = f"len({item.name})" if item.kind is ItemKind.WORD else item.name
    return f"{subject} = {item.high.most}"
