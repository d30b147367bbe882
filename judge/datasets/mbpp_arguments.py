"""Restores the tuples, sets and complex numbers in MBPP+'s arguments, which JSON has lost.

The set does not record the types. Which task needs which comes from EvalPlus, for version 0.2.0.
"""

from collections.abc import Callable
from typing import Any

Restorer = Callable[[Any], Any]


def _tuples(rows: Any) -> list[Any]:
    return [tuple(row) for row in rows]


def _tuple_of_tuples(rows: Any) -> tuple[Any, ...]:
    return tuple(_tuples(rows))


def _tuple_with_tuples(items: Any) -> tuple[Any, ...]:
    return tuple(tuple(item) if isinstance(item, list) else item for item in items)


def _tuples_throughout(value: Any) -> Any:
    return tuple(map(_tuples_throughout, value)) if isinstance(value, list) else value


def _sets(items: Any) -> list[Any]:
    return [set(item) if item and isinstance(item, list) else {} for item in items]


def _table_of_tuples(table: Any) -> dict[Any, Any]:
    return {key: tuple(value) for key, value in table.items()}


_FOR_EVERY_ARGUMENT: dict[Restorer, str] = {
    tuple: "2 116 132 143 222 261 273 394 399 421 424 429 470 560 579 596 616 630 726 740 744 809",
    _tuples: "63 64 70 94 120 237 272 299 400 409 417 438 473 614 780",
    _tuple_of_tuples: "259 401 445",
    _tuples_throughout: "580 615 791",
}
_FOR_THE_FIRST: dict[Restorer, str] = {
    tuple: "250 307 405 446 617 720 763 808",
    _tuples: "75 413 444 753",
    _tuple_with_tuples: "278",
    _sets: "115",
    _table_of_tuples: "722",
    float: "124",
    complex: "252",
}
_FOR_THE_SECOND: dict[Restorer, str] = {tuple: "106 750", complex: "124"}


def _by_task(*tables: dict[Restorer, str]) -> dict[int, Restorer]:
    entries = (entry for table in tables for entry in table.items())
    return {int(task): restorer for restorer, tasks in entries for task in tasks.split()}


_BY_POSITION = (
    _by_task(_FOR_EVERY_ARGUMENT, _FOR_THE_FIRST),
    _by_task(_FOR_EVERY_ARGUMENT, _FOR_THE_SECOND),
    _by_task(_FOR_EVERY_ARGUMENT),  # for the third and any later one
)


def restored_arguments(task: int, arguments: list[Any]) -> list[Any]:
    restored = []
    for position, argument in enumerate(arguments):
        restorer = _BY_POSITION[min(position, len(_BY_POSITION) - 1)].get(task)
        restored.append(restorer(argument) if restorer else argument)
    return restored
