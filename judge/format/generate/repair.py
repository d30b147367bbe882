"""Changes values so that a `require` holds, which chance would seldom bring about.

A repair looks for a failing comparison with a `count`, `sum`, `min` or `max` of one item on one
side, and changes that item's values until the side has the value it needs. If `sum(a) == 12` fails
for `a[3]: 1..9` with 1 2 3, each value moves its share of the way to 9, which gives 3 4 5.

A repair ignores the item's other rules. The assembler goes over the block again afterwards.
"""

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

from judge.format.generate.slots import Slot, slots
from judge.format.syntax.expression import (
    COMPARISONS,
    GATHERED_PREFIX,
    MIRRORED,
    Constant,
    Expression,
    Function,
    Name,
    Operation,
    nodes,
)
from judge.format.syntax.rules import Environment
from judge.format.syntax.tree import (
    TEXT_KINDS,
    Frame,
    Item,
    ItemKind,
    Require,
    Statement,
    statements,
)

_COUNT_SYMBOLS = ("count", "count letters")
_OFFSET_FROM_BOUND = {">": 1, "!=": 1, "<": -1}
_MOST_BORROWED_FILLERS = 8

_Cell = tuple[list[Any], int]
"""One number, choice or letter that can be changed: the list that holds it, and its index."""


class _Comparison(NamedTuple):
    subject: Expression
    symbol: str
    bound: Expression

    def nearest_solution(self, values: Environment, scale: int) -> int:
        """Returns the value nearest to the bound for which the comparison holds, times `scale`."""
        return int(self.bound.value(values) * scale) + _OFFSET_FROM_BOUND.get(self.symbol, 0)


class _EditableValues:
    """A copy of all the values of one item in a block, as cells in a random order."""

    def __init__(self, item: Item, item_slots: list[Slot], chance: random.Random) -> None:
        self.item = item
        self._slots = item_slots
        self._arrays = [list(slot.value) if item.size else [slot.value] for slot in item_slots]
        holders = self._arrays
        if item.kind is ItemKind.WORD:
            self._arrays = [[list(word) for word in array] for array in self._arrays]
            holders = [letters for array in self._arrays for letters in array]
        self.cells = [(holder, index) for holder in holders for index in range(len(holder))]
        chance.shuffle(self.cells)

    def write_back(self) -> None:
        for slot, array in zip(self._slots, self._arrays, strict=True):
            if self.item.kind is ItemKind.WORD:
                array = ["".join(letters) for letters in array]
            slot.frame[slot.part.key] = array if self.item.size else array[0]


def repair(
    require: Require,
    body: tuple[Statement, ...],
    frame: Frame,
    values: Environment,
    chance: random.Random,
) -> bool:
    """Mends, in `frame`, the first failing comparison that it can. Says whether there was one.

    `body` is the block up to the `require`.
    """
    for comparison in _failing_comparisons(require.condition, values):
        editable = _values_to_change(comparison, body, frame, chance)
        if editable is None:
            continue
        subject = comparison.subject
        is_repaired = False
        if isinstance(subject, Operation) and subject.symbol in _COUNT_SYMBOLS:
            wanted = subject.right.value(values)
            target = comparison.nearest_solution(values, scale=1)
            is_repaired = _set_count(editable, wanted, target, _counted_values(body, require))
        elif isinstance(subject, Function) and subject.symbol in ("sum", "min", "max"):
            target = comparison.nearest_solution(values, scale=10**editable.item.decimals)
            is_repaired = _set_aggregate(editable, subject.symbol, target)
        if is_repaired:
            editable.write_back()
            return True
    return False


def _failing_comparisons(condition: Expression, values: Environment) -> Iterator[_Comparison]:
    """Yields the comparisons that make a condition fail, each both ways round."""
    if not isinstance(condition, Operation) or condition.value(values):
        return
    if condition.symbol in COMPARISONS:
        yield _Comparison(condition.left, condition.symbol, condition.right)
        yield _Comparison(condition.right, MIRRORED[condition.symbol], condition.left)
    else:
        yield from _failing_comparisons(condition.left, values)
        yield from _failing_comparisons(condition.right, values)


def _values_to_change(
    comparison: _Comparison, body: tuple[Statement, ...], frame: Frame, chance: random.Random
) -> _EditableValues | None:
    """Returns the values of the subject's first operand, if it is an item that the bound lacks."""
    if isinstance(comparison.subject, Operation):
        operand = comparison.subject.left
    elif isinstance(comparison.subject, Function):
        operand = comparison.subject.argument
    else:
        return None
    if not isinstance(operand, Name) or operand.name in comparison.bound.names:
        return None
    name = operand.name.removeprefix(GATHERED_PREFIX)
    items, item_slots = [], []
    for slot in slots(body, frame, {}):
        if isinstance(slot.part, Item) and slot.part.name == name:
            items.append(slot.part)
            item_slots.append(slot)
    return _EditableValues(items[0], item_slots, chance) if items else None


def _counted_values(body: tuple[Statement, ...], last: Require) -> set[object]:
    """Returns the constants that any `require` counts, which a repair should leave as they are."""
    requires = [part for part in (*statements(body), last) if isinstance(part, Require)]
    all_nodes = [node for require in requires for node in nodes(require.condition)]
    operations = [node for node in all_nodes if isinstance(node, Operation)]
    arguments = [node.right for node in operations if node.symbol in _COUNT_SYMBOLS]
    return {node.content for node in arguments if isinstance(node, Constant)}


def _get(cell: _Cell) -> Any:
    holder, index = cell
    return holder[index]


def _put(cell: _Cell, value: Any) -> None:
    holder, index = cell
    holder[index] = value


def _set_count(editable: _EditableValues, wanted: Any, target: int, counted: set[object]) -> bool:
    """Makes `wanted` occur `target` times, as far as possible. Says whether the item allows it."""
    item = editable.item
    if item.kind not in TEXT_KINDS:
        wanted = int(wanted * 10**item.decimals)
    elif not _is_made_of_options(item, wanted):
        return False
    target = max(target, 0)
    matching = [cell for cell in editable.cells if _get(cell) == wanted]
    others = [cell for cell in editable.cells if _get(cell) != wanted]
    others.sort(key=lambda cell: _get(cell) in counted)  # these are overwritten last
    fillers = _fillers(item, others, avoided=counted | {wanted})
    for number, cell in enumerate(matching[target:]):
        _put(cell, fillers[number % len(fillers)])
    for cell in others[: max(0, target - len(matching))]:
        _put(cell, wanted)
    return True


def _is_made_of_options(item: Item, text: str) -> bool:
    """Says whether a text may be written into an item. One with a regex has no options."""
    if item.kind is ItemKind.CHOICE:
        return text in item.options
    return bool(item.options) and set(text).issubset(item.options)


def _fillers(item: Item, others: list[_Cell], avoided: set[object]) -> list[Any]:
    """Returns values to write over surplus ones: some that occur already, then the item's own."""
    candidates = [_get(cell) for cell in others[:_MOST_BORROWED_FILLERS]]
    candidates += item.options or (item.low.least, item.high.most)
    return [value for value in candidates if value not in avoided] or candidates


def _set_aggregate(editable: _EditableValues, function: str, target: int) -> bool:
    """Gives numbers this `sum`, `min` or `max`. Says whether the item's bounds allow it."""
    item, cells = editable.item, editable.cells
    terms = len(cells) if function == "sum" else 1
    if not cells or not terms * item.low.least <= target <= terms * item.high.most:
        return False
    if function == "sum":
        _set_sum(cells, target, item)
        return True
    limit = min if function == "max" else max
    for cell in cells:
        _put(cell, limit(_get(cell), target))
    _put(cells[0], target)
    return True


def _set_sum(cells: list[_Cell], target: int, item: Item) -> None:
    """Moves each value its share of the way to a bound, so that the values keep their order."""
    missing = target - sum(holder[index] for holder, index in cells)
    bound = item.high.most if missing > 0 else item.low.least
    total_distance = sum(bound - holder[index] for holder, index in cells)
    for holder, index in cells:
        distance = bound - holder[index]
        is_shared = abs(missing) < abs(total_distance)
        step = distance * missing // total_distance if is_shared else distance
        holder[index] += step
        missing -= step
        total_distance -= distance
