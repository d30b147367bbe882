"""Changes values so that a `require` holds, which chance would seldom bring about."""

import random
from collections.abc import Iterator
from typing import Any

from judge.format.generate.slots import slots
from judge.format.syntax.expression import (
    COMPARISONS,
    MIRRORED,
    Constant,
    Expression,
    Function,
    Name,
    Operation,
    nodes,
)
from judge.format.syntax.rules import Environment
from judge.format.syntax.tree import Frame, Item, Require, Statement, statements


def repair(
    require: Require,
    body: tuple[Statement, ...],
    frame: Frame,
    values: Environment,
    chance: random.Random,
) -> bool:
    """Mends in `frame` the first failing comparison of a count, sum, min or max. Says if it could.

    `body` is the block up to the `require`.
    """
    for symbol, left, right in _failing(require.condition, values):
        listed = (
            left.left
            if isinstance(left, Operation)
            else left.argument
            if isinstance(left, Function)
            else None
        )
        if (
            not isinstance(listed, Name)
            or isinstance(left, Constant | Name)
            or listed.names & right.names
        ):
            continue
        name = listed.name.removeprefix("*")
        found = [
            s for s in slots(body, frame, {}) if isinstance(s.part, Item) and s.part.name == name
        ]
        if not found or not isinstance(item := found[0].part, Item):
            continue
        scale = 10**item.decimals
        target = right.value(values) * (1 if "count" in left.symbol else scale)
        target = int(target) + (symbol in (">", "!=")) - (symbol == "<")
        is_text = item.kind == "word"
        held = [
            [*map(list if is_text else _same, s.value if item.size else [s.value])] for s in found
        ]
        lists = [word for each in held for word in each] if is_text else held
        cells = [(each, index) for each in lists for index in range(len(each))]
        chance.shuffle(cells)
        if isinstance(left, Operation) and left.symbol.startswith("count"):
            wanted = left.right.value(values)
            _set_count(
                cells,
                wanted if item.options else int(wanted * scale),
                target,
                item,
                _counted(body, require),
            )
        elif isinstance(left, Function) and left.symbol in _CHANGES and not item.options and cells:
            count = len(cells) if left.symbol == "sum" else 1
            if not count * item.low.least <= target <= count * item.high.most:
                continue
            _CHANGES[left.symbol](cells, target, item)
        else:
            continue
        for slot, new in zip(found, held, strict=True):
            new = ["".join(word) for word in new] if is_text else new
            slot.frame[slot.part.key] = new if item.size else new[0]
        return True
    return False


def _same(value: Any) -> Any:
    return value


def _failing(
    condition: Expression, values: Environment
) -> Iterator[tuple[str, Expression, Expression]]:
    """Yields the comparisons that must be made to hold, each both ways round."""
    if isinstance(condition, Operation) and not condition.value(values):
        if condition.symbol in COMPARISONS:
            yield condition.symbol, condition.left, condition.right
            yield MIRRORED[condition.symbol], condition.right, condition.left
        else:
            yield from _failing(condition.left, values)
            yield from _failing(condition.right, values)


def _counted(body: tuple[Statement, ...], last: Require) -> set[object]:
    """Returns the letters and numbers that are counted, which a repair must not add or remove."""
    requires = (each for each in (*statements(body), last) if isinstance(each, Require))
    parts = (node for each in requires for node in nodes(each.condition))
    counts = (node for node in parts if isinstance(node, Operation) and "count" in node.symbol)
    return {node.right.content for node in counts if isinstance(node.right, Constant)}


Cells = list[tuple[list[Any], int]]


def _set_count(cells: Cells, wanted: Any, target: int, item: Item, counted: set[object]) -> None:
    have = [cell for cell in cells if cell[0][cell[1]] == wanted]
    others = sorted((c for c in cells if c[0][c[1]] != wanted), key=lambda c: c[0][c[1]] in counted)
    spare = [
        *(each[index] for each, index in others[:8]),
        *(item.options or (item.low.least, item.high.most)),
    ]
    fillers = [each for each in spare if each not in counted and each != wanted] or spare
    for number, (each, index) in enumerate(have[max(target, 0) :]):
        each[index] = fillers[number % len(fillers)]
    for each, index in others[: max(0, target - len(have))]:
        each[index] = wanted


def _set_sum(cells: Cells, target: int, item: Item) -> None:
    missing = target - sum(each[index] for each, index in cells)
    bound = item.high.most if missing > 0 else item.low.least
    room = sum(bound - each[index] for each, index in cells)
    # Each moves its share of the way to the bound, so that the values keep their order.
    for each, index in cells:
        own = bound - each[index]
        step = own * missing // room if abs(missing) < abs(room) else own
        each[index] += step
        missing, room = missing - step, room - own


def _set_extreme(choose: Any) -> Any:
    def change(cells: Cells, target: int, item: Item) -> None:
        for each, index in cells:
            each[index] = choose(each[index], target)
        cells[0][0][cells[0][1]] = target

    return change


_CHANGES = {"sum": _set_sum, "max": _set_extreme(min), "min": _set_extreme(max)}
