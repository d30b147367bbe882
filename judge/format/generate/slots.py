"""Finds the values in an input that is held as frames, and makes edited copies of the input."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from judge.format.syntax import operators
from judge.format.syntax.expression import Expression
from judge.format.syntax.tree import (
    CHOSEN,
    Edges,
    Frame,
    Item,
    ItemKind,
    Line,
    OneOf,
    Repeat,
    Statement,
)

_FREE_LENGTH = operators.number(0)


class Slot(NamedTuple):
    """One entry of one frame: a value, an array, the rounds of a repeat or the edges of a graph."""

    frame: Frame
    part: Item | Repeat | Edges
    """The part of the format that the entry follows."""
    scope: dict[str, "Slot"]
    """The slots of the names in its block and in the blocks around it."""

    @property
    def value(self) -> Any:
        return self.frame[self.part.key]

    @property
    def measure(self) -> Expression | None:
        """The expression that sets its length, or None if it has no length.

        If the length is free, this is an expression without names.
        """
        part = self.part
        if isinstance(part, Item) and not part.size:
            return part.low if part.kind is ItemKind.WORD else None
        if not isinstance(part, Edges) and part.largest_size:
            return _FREE_LENGTH
        return part.size


Edits = dict[tuple[int, int], Any]
"""New values, by the `id` of a frame and a key in it. Combine several with `|`."""


def edit(slot: Slot, value: Any) -> Edits:
    """Returns the edit that gives a slot a new value."""
    return {(id(slot.frame), slot.part.key): value}


def edited(frame: Frame, edits: Edits) -> Frame:
    """Returns a copy of an input with the edits made. It may need the assembler to be valid."""
    copy: Frame = {}
    for key, value in frame.items():
        value = edits.get((id(frame), key), value)
        if isinstance(value, list) and value and isinstance(value[0], dict):
            value = [edited(inner, edits) for inner in value]
        copy[key] = value
    return copy


def slots(body: Iterable[Statement], frame: Frame, scope: dict[str, Slot]) -> Iterator[Slot]:
    """Yields every slot of a block in the order of the input. `scope` is that of outer blocks."""
    scope = dict(scope)
    for statement in body:
        if isinstance(statement, Line):
            for item in statement.items:
                scope[item.name] = Slot(frame, item, scope)
                yield scope[item.name]
        elif isinstance(statement, OneOf):
            inner = frame[statement.key][0]
            yield from slots([statement.lines[inner[CHOSEN]]], inner, scope)
        elif isinstance(statement, Repeat):
            yield Slot(frame, statement, scope)
            for inner in frame[statement.key]:
                yield from slots(statement.body, inner, scope)
        elif isinstance(statement, Edges):
            yield Slot(frame, statement, scope)
            if statement.items:
                rest_of_line = [Line(statement.items)]
                for edge in frame[statement.key]:
                    yield from slots(rest_of_line, edge, scope)
