"""Reads JSON with a limit on its nesting, so that no later step runs out of stack or memory."""

import json
from typing import Any

DEEPEST = 200


class TooDeepError(ValueError):
    """JSON has more levels of nesting than the limit."""

    def __init__(self) -> None:
        super().__init__(f"its JSON is nested more than {DEEPEST} deep")


def load_json(text: str | bytes) -> Any:
    """Parses JSON. Raises TooDeepError, or another ValueError if it is not JSON."""
    try:
        value = json.loads(text)
    except RecursionError:
        raise TooDeepError from None
    _check_depth(value)
    return value


def _check_depth(value: object) -> None:
    """Goes down through the lists and objects level by level, and so needs no recursion."""
    level = [value] if isinstance(value, list | dict) else []
    for _ in range(DEEPEST):
        if not level:
            return
        below: list[Any] = []
        for container in level:
            children = container.values() if isinstance(container, dict) else container
            below += [child for child in children if isinstance(child, (list, dict))]
        level = below
    if level:
        raise TooDeepError
