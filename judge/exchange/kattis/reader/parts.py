"""The flat list of scored parts that a package's tree of groups is turned into.

Groups nest, and subtasks do not. `legacy_scores.py` and `modern_scores.py` each flatten the tree
into `ScoredPart`s whose points add up to the same score. Each part becomes a subtask.
"""

from collections.abc import Iterable
from typing import NamedTuple

from judge.exchange.kattis.reader.data import DataCase, DataGroup
from judge.model.problem import ScoringMethod


class ScoredPart(NamedTuple):
    """Some cases that are scored together."""

    name: str
    """The name of the group, or of the single case, that it comes from."""
    points: float
    cases: list[DataCase]
    scoring: ScoringMethod
    points_per_case: float
    """The most that a validator's `score.txt` may give one case."""
    requires: tuple[str, ...] = ()
    """The names of the parts that must be passed first."""


def all_or_nothing(
    name: str, points: float, cases: list[DataCase], requires: tuple[str, ...] = ()
) -> ScoredPart:
    """Returns a part that scores as its worst case does."""
    return ScoredPart(name, points, cases, "min", points_per_case=points, requires=requires)


def as_minimum(
    group: DataGroup, parts: list[ScoredPart], children: int, *, has_partial_scores: bool
) -> list[ScoredPart]:
    """Returns the parts of a group that scores as the least of its children, which gave `parts`.

    That can be done if each child is one all-or-nothing part. They are then merged into one.
    """
    if children == 1:
        return parts
    is_one_part_each = len(parts) == children and all(part.scoring == "min" for part in parts)
    has_unequal_shares = has_partial_scores and len({part.points for part in parts}) > 1
    if has_unequal_shares or not is_one_part_each:
        raise group.refusal("the minimum over groups that give partial scores")
    points = min(part.points for part in parts)
    requires = names_outside(group, [name for part in parts for name in part.requires])
    return [all_or_nothing(group.name, points, group.all_cases(), requires)]


def names_outside(group: DataGroup, names: Iterable[str]) -> tuple[str, ...]:
    """Returns those names of groups and cases that are neither this group nor within it."""
    if not group.name:
        return ()
    return tuple(name for name in names if not f"{name}/".startswith(f"{group.name}/"))
