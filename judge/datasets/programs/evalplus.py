"""The prelude of the tasks for which EvalPlus accepts several results.

Each function here takes a sample's result, and gives the same value for all the accepted ones.
"""

from __future__ import annotations

import builtins as _builtins  # the sample shares this namespace, and may take any plain name
import math as _math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST_IN_FULL = 2000

inf, nan = _math.inf, _math.nan
_canonical: dict[str, Any] = {}


def set_canonical(code: str, name: str) -> None:
    exec(code, _canonical)
    _canonical["function"] = _canonical[name]


def as_set(result: Any) -> Any:
    return _builtins.set(result)


def is_found(result: Any) -> Any:
    """A match object counts as True, and None as False."""
    return result if _builtins.type(result) is _builtins.bool else result is not None


def anything(result: Any) -> None:
    """The task's statement is too unclear for any result to be wrong."""


def in_brief(result: Any) -> Any:
    """A long result is compared by its hash, which equal values such as 1 and 1.0 share."""
    kind = _builtins.type(result)
    if kind is _builtins.int and result.bit_length() > _LONGEST_IN_FULL:
        return f"an int of {result.bit_length()} bits with the hash {_builtins.hash(result)}"
    if kind not in (_builtins.list, _builtins.str) or _builtins.len(result) <= _LONGEST_IN_FULL:
        return result
    hashable = _builtins.tuple(result) if kind is _builtins.list else result
    return f"a {kind.__name__} of {_builtins.len(result)} with the hash {_builtins.hash(hashable)}"


def is_root(result: Any, coefficients: list[float], tolerance: float) -> bool:
    terms = (each * _math.pow(result, power) for power, each in _builtins.enumerate(coefficients))
    return _math.fabs(_builtins.sum(terms)) <= tolerance


def _or_other_reading(result: Any, other: Any, *arguments: Any) -> Any:
    """Returns the canonical result in place of the one that another reading of the task gives."""
    is_other = _builtins.type(result) in (_builtins.int, _builtins.float) and result == other
    return _canonical["function"](*arguments) if is_other else result


def or_zero(result: Any, *arguments: Any) -> Any:
    return _or_other_reading(result, 0, *arguments)


def or_by_height(result: Any, edge: float, height: float) -> Any:
    """A pyramid's height may be taken as upright, and not as along a face."""
    area = edge**2 + 2 * edge * _math.sqrt((edge / 2) ** 2 + height**2)
    return _or_other_reading(result, _builtins.round(area), edge, height)


def or_padded(result: Any, first: int, second: int) -> Any:
    """The shorter number may be padded with zeros before the digits are paired."""
    digits = f"{first}", f"{second}"
    width = _builtins.max(_builtins.map(_builtins.len, digits))
    if "-" in "".join(digits):
        return result
    pairs = _builtins.zip(*(each.zfill(width).encode() for each in digits))
    distance = _builtins.sum(_builtins.abs(one - other) for one, other in pairs)
    return _or_other_reading(result, distance, first, second)
