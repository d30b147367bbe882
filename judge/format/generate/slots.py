"""Finds the values in an input that is held as frames, and changes them."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from judge.format.syntax import expression
from judge.format.syntax.expression import Expression
from judge.format.syntax.tree import (
    CHOSEN,
    Edges,
    Frame,
    Item,
    Line,
    OneOf,
    Repeat,
    Require,
    Statement,
)

_FREE = expression.number(0)


class Slot(NamedTuple):
    """Where a value or a list lies in an input, and where the names that it may use lie."""

    frame: Frame
    part: Item | Repeat | Edges
    scope: dict[str, "Slot"]

    @property
    def value(self) -> Any:
        return self.frame[self.part.key]

    @property
    def measure(self) -> Expression | None:
        """What gives its length, if it has one."""
        part = self.part
        if isinstance(part, Item) and not part.size:
            return part.low if part.kind == "word" else None
        return _FREE if not isinstance(part, Edges) and part.largest_size else part.size


Edits = dict[tuple[int, int], Any]
"""New values, by the identity of a frame and a key in it."""


def edit(slot: Slot, value: Any) -> Edits:
    return {(id(slot.frame), slot.part.key): value}


def edited(frame: Frame, edits: Edits) -> Frame:
    result: Frame = {}
    for key, value in frame.items():
        value = edits.get((id(frame), key), value)
        if isinstance(value, list) and value and isinstance(value[0], dict):
            value = [edited(inner, edits) for inner in value]
        result[key] = value
    return result


def slots(body: Iterable[Statement], frame: Frame, scope: dict[str, Slot]) -> Iterator[Slot]:
    scope = dict(scope)
    for statement in body:
        if isinstance(statement, Line):
            for item in statement.items:
                scope[item.name] = Slot(frame, item, scope)
                yield scope[item.name]
        elif isinstance(statement, OneOf):
            (inner,) = frame[statement.key]
            yield from slots([statement.lines[inner[CHOSEN]]], inner, scope)
        elif not isinstance(statement, Require):
            yield Slot(frame, statement, scope)
            inner_body = (
                statement.body if isinstance(statement, Repeat) else (Line(statement.items),)
            )
            for inner in (
                frame[statement.key] if isinstance(statement, Repeat) or statement.items else ()
            ):
                yield from slots(inner_body, inner, scope)
