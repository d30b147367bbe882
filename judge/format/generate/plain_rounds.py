"""The assembler's fast paths for a long list of queries, such as `repeat q: l: 1..n, r: l..n`.

Rounds are free if no rule ties them to each other or to their position, so that they can be copied.
They are also plain if each is one line of single numbers and choices with no rule but their bounds.
Clamping then makes any suggestion valid, so there is nothing to check, to record or to undo.
"""

from itertools import cycle, islice

from judge.format.generate.item_values import Proposer
from judge.format.syntax.expression import INDEX, UndefinedError
from judge.format.syntax.rules import Environment
from judge.format.syntax.tree import (
    CHOSEN,
    Format,
    Frame,
    Item,
    ItemKind,
    Line,
    OneOf,
    Repeat,
    items_in,
    statements,
)


def has_free_rounds(format: Format, repeat: Repeat) -> bool:
    """Says whether a valid round of a repeat is also valid in the place of any other round."""
    if repeat.distinct or repeat.distinct_keys:
        return False
    if not all(isinstance(part, Line | OneOf) for part in statements(repeat.body)):
        return False
    summed_keys = {total.key for total in format.totals}
    for item in items_in(repeat.body):
        if item.key in summed_keys or item.name in format.gathered:
            return False
        sizes = [size for size in (item.size, item.largest_size) if size]
        if INDEX in item.names or any(INDEX in size.names for size in sizes):
            return False
    return True


def copies_of_rounds(repeat: Repeat, rounds: list[Frame], count: int) -> list[Frame]:
    """Returns so many copies of free rounds, in turn. Edits tell frames apart by their identity."""
    copies = list(map(dict.copy, islice(cycle(rounds), count)))
    for statement in repeat.body:
        if isinstance(statement, OneOf):
            for frame in copies:
                frame[statement.key] = [frame[statement.key][0].copy()]
    return copies


def has_plain_rounds(format: Format, repeat: Repeat) -> bool:
    """Says whether `plain_round` can make the rounds of a repeat."""
    if len(repeat.body) > 1 or repeat.largest_size or not has_free_rounds(format, repeat):
        return False
    return all(
        item.is_simple and not item.size and item.kind is not ItemKind.WORD
        for item in items_in(repeat.body)
    )


def plain_round(repeat: Repeat, proposer: Proposer, values: Environment) -> Frame | None:
    """Makes one plain round. Returns None at a dead end, which the general path must handle."""
    statement = repeat.body[0]
    if isinstance(statement, Line):
        return _filled({}, statement.items, proposer, values)
    assert isinstance(statement, OneOf)
    chosen = proposer.line(statement)
    inner = _filled({CHOSEN: chosen}, statement.lines[chosen].items, proposer, values)
    return None if inner is None else {statement.key: [inner]}


def _filled(
    frame: Frame, items: tuple[Item, ...], proposer: Proposer, values: Environment
) -> Frame | None:
    for item in items:
        if len(item.options) == 1:
            frame[item.key] = values[item.name] = item.options[0]
            continue
        try:
            low, high = item.low.value(values), item.high.value(values)
        except UndefinedError:
            return None
        if low > high:
            return None
        value = proposer.value(item, low, high)
        if not item.options and not low <= value <= high:
            value = min(max(value, low), high)
        frame[item.key] = values[item.name] = value
    return frame
