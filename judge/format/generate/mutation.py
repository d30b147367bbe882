"""Makes a few small random changes to an input. The assembler then makes the result valid again."""

import random
from enum import Enum, auto
from typing import Any

from judge.format.generate.item_values import Proposer
from judge.format.generate.slots import Edits, Slot, edit, edited, slots
from judge.format.syntax.tree import TEXT_KINDS, Edges, Format, Frame, Item, ItemKind, Repeat, U, V

_NUMBERS_OF_CHANGES = (1, 1, 2, 3, 5)


class _SequenceChange(Enum):
    """A way to change an array, a word, the rounds of a repeat or the edges of a graph."""

    SWAP = auto()
    OVERWRITE = auto()
    DUPLICATE = auto()
    DELETE = auto()
    REDRAW = auto()
    NUDGE = auto()
    """Like REDRAW, but a number only goes up or down by one."""


_SEQUENCE_CHANGES = (*_SequenceChange, _SequenceChange.NUDGE)
"""The changes to choose from. NUDGE is twice as likely as each of the others."""


def mutated(format: Format, frame: Frame, proposer: Proposer) -> Frame:
    """Returns a copy of an input with one to five slots changed."""
    chance = proposer.chance
    all_slots = list(slots(format.body, frame, {}))
    edits: Edits = {}
    for slot in chance.choices(all_slots, k=chance.choice(_NUMBERS_OF_CHANGES)):
        edits |= edit(slot, _changed_value(slot, proposer))
    return edited(frame, edits)


def _changed_value(slot: Slot, proposer: Proposer) -> Any:
    """Returns a slot's value after one small change. None leaves the value to the proposer."""
    part, value = slot.part, slot.value
    if isinstance(value, int):
        return proposer.chance.choice([value + 1, value - 1, value * 2, value // 2, -value, None])
    is_one_choice = isinstance(part, Item) and part.kind is ItemKind.CHOICE and not part.size
    if not value or is_one_choice:
        return None
    elements = _changed_sequence(slot, proposer)
    return "".join(elements) if isinstance(value, str) else elements


def _changed_sequence(slot: Slot, proposer: Proposer) -> list[Any]:
    chance = proposer.chance
    elements = list(slot.value)
    here, there = chance.randrange(len(elements)), chance.randrange(len(elements))
    change = chance.choice(_SEQUENCE_CHANGES)
    if change is _SequenceChange.SWAP:
        elements[here], elements[there] = elements[there], elements[here]
    elif change is _SequenceChange.OVERWRITE:
        elements[here] = elements[there]
    elif change is _SequenceChange.DUPLICATE:
        elements.insert(here, elements[there])
    elif change is _SequenceChange.DELETE:
        del elements[here]
    else:
        elements[here] = _redrawn_element(slot, here, there, change, proposer)
    return elements


def _redrawn_element(
    slot: Slot, here: int, there: int, change: _SequenceChange, proposer: Proposer
) -> Any:
    """Returns the element at `here` after REDRAW or NUDGE. An edge moves to the one at `there`."""
    if isinstance(slot.part, Edges):
        return _reattached(slot.value[here], slot.value[there], proposer.chance)
    if isinstance(slot.part, Repeat):
        return {}  # an empty round is drawn anew
    return _new_element(slot.part, slot.value, here, change, proposer)


def _reattached(edge: Frame, other: Frame, chance: random.Random) -> Frame:
    """Returns an edge with its first end moved to an end of another edge."""
    return {**edge, U: other[chance.choice([U, V])]}


def _new_element(
    item: Item, value: Any, index: int, change: _SequenceChange, proposer: Proposer
) -> Any:
    """Returns a replacement for one letter of a word, or for one value of an array."""
    if isinstance(value, str):
        return proposer.chance.choice(item.options or value)
    if item.kind in TEXT_KINDS or change is _SequenceChange.REDRAW:
        return proposer.value(item, item.low.least, item.high.most)
    return value[index] + proposer.chance.choice([-1, 1])
