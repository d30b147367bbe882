"""Flattens the groups of a Kattis package, 2023-07 or later, into parts with the same scores.

A group with `score_aggregation: sum` is replaced by the parts of its subgroups, and any other group
becomes one part. For example, if `secret` has the groups `a` and `b`, with `max_score` 30 and 70,
the parts are `secret/a` and `secret/b`. A group's `require_pass` is handed down to all its parts.

Points of None stand for a score without an upper bound, which is refused once a part needs it.
"""

from judge.exchange.kattis.reader.data import DataCase, DataGroup
from judge.exchange.kattis.reader.keys import Keys, number, section, text, words
from judge.exchange.kattis.reader.parts import ScoredPart, all_or_nothing, as_minimum, names_outside

_DEFAULT_MAX_SCORE = 100.0
_RENAMED_SINCE_DRAFT = {"score": "max_score", "aggregation": "score_aggregation"}


def modern_parts(data: DataGroup, *, is_2023: bool, has_partial_scores: bool) -> list[ScoredPart]:
    """Returns the parts of `secret`, after parts without points for whatever those require."""
    secret = data.subgroup("secret")
    if secret is None:
        return []
    flattener = _Flattener(data, is_2023=is_2023, has_partial_scores=has_partial_scores)
    parts = flattener.parts(secret, _DEFAULT_MAX_SCORE, requires=())
    scored = {part.name for part in parts}
    required = dict.fromkeys(name for part in parts for name in part.requires)
    unscored = [name for name in required if name not in scored]  # such as the sample
    return [all_or_nothing(name, 0.0, flattener.cases_of[name]) for name in unscored] + parts


def _score_keys(group: DataGroup) -> Keys:
    """Returns a group's own keys, with those that the 2023-07 draft kept under `scoring`."""
    draft_keys = section(group.own_keys, "scoring")
    renamed = {_RENAMED_SINCE_DRAFT.get(key, key): node for key, node in draft_keys.items()}
    return renamed | draft_keys | group.own_keys


def _max_score(group: DataGroup, default: float | None) -> float | None:
    keys = _score_keys(group)
    if "max_score" not in keys:
        return default
    if text(keys, "max_score") == "unbounded":
        return None
    return number(keys, "max_score", 0)


def _aggregation(group: DataGroup) -> str:
    keys = _score_keys(group)
    if "score_aggregation" in keys:
        return keys["score_aggregation"].choice(("pass-fail", "sum", "min"))
    return "sum" if group.name == "secret" else "pass-fail"


def _loose_cases(group: DataGroup, subgroups: list[DataGroup]) -> list[DataCase]:
    """Returns the group's cases that are in none of these subgroups."""
    grouped = {case.name for subgroup in subgroups for case in subgroup.all_cases()}
    return [case for case in group.all_cases() if case.name not in grouped]


def _part(
    group: DataGroup,
    name: str,
    points: float | None,
    cases: list[DataCase],
    requires: tuple[str, ...],
) -> ScoredPart:
    """Returns one part for some cases of the group, which is scored in the group's way."""
    if points is None:
        raise group.refusal("scores with no upper bound")
    if _aggregation(group) == "sum":
        return ScoredPart(name, points, cases, "sum", points / len(cases), requires)
    return all_or_nothing(name, points, cases, requires)


class _Flattener:
    """Turns groups into parts, by the rules of one version of the format."""

    def __init__(self, data: DataGroup, *, is_2023: bool, has_partial_scores: bool) -> None:
        self._is_2023 = is_2023
        self._has_partial_scores = has_partial_scores
        self._every_folder_is_a_group = "scoring" in data.keys_in_use()
        self.cases_of = {case.name: [case] for case in data.all_cases()}
        """The cases that each name in a `require_pass` could stand for."""
        self.cases_of |= {group.name: group.all_cases() for group in data.all_groups()}

    def parts(
        self, group: DataGroup, default_points: float | None, requires: tuple[str, ...]
    ) -> list[ScoredPart]:
        """Returns a group's parts. `requires` is what the groups above it require."""
        points = _max_score(group, default_points)
        aggregation = _aggregation(group)
        requires += self._required_by(group)
        subgroups = self._scored_subgroups(group)
        if aggregation == "pass-fail" or not subgroups:
            for inner in group.all_groups():
                requires += names_outside(group, self._required_by(inner))
            return [_part(group, group.name, points, group.all_cases(), requires)]

        loose = _loose_cases(group, subgroups)
        share = self._default_share(points, aggregation, subgroups, len(loose))
        parts = []
        for subgroup in subgroups:
            parts += self.parts(subgroup, share, requires)
        if loose:
            parts.append(self._part_of_loose_cases(group, loose, share, requires))
        if aggregation == "min":
            children = len(subgroups) + 1 if loose else len(subgroups)
            return as_minimum(group, parts, children, has_partial_scores=self._has_partial_scores)
        return parts

    def _scored_subgroups(self, group: DataGroup) -> list[DataGroup]:
        """Returns the subgroups. In 2025-09, a folder without keys of its own is not one."""
        if self._every_folder_is_a_group:
            return group.subgroups
        return [subgroup for subgroup in group.subgroups if subgroup.own_keys]

    def _default_share(
        self, points: float | None, aggregation: str, subgroups: list[DataGroup], loose_cases: int
    ) -> float | None:
        """Returns the points of a child that states none.

        The 2023-07 draft shares out what the others leave. Since then, each group states its own.
        """
        if points is None or not self._is_2023:
            return None
        if aggregation != "sum":
            return points
        stated = sum(_max_score(group, default=0.0) or 0.0 for group in subgroups)
        unstated = [group for group in subgroups if "max_score" not in _score_keys(group)]
        return max(0.0, points - stated) / max(1, len(unstated) + loose_cases)

    def _part_of_loose_cases(
        self,
        group: DataGroup,
        cases: list[DataCase],
        share: float | None,
        requires: tuple[str, ...],
    ) -> ScoredPart:
        if not self._is_2023:
            raise group.refusal("a mixture of groups and single tests")
        points = share
        if share is not None and _aggregation(group) == "sum":
            points = share * len(cases)
        return _part(group, f"{group.name}/*", points, cases, requires)

    def _required_by(self, group: DataGroup) -> tuple[str, ...]:
        """Returns the full names in a group's `require_pass`, which may leave out `secret/`."""
        node = _score_keys(group).get("require_pass")
        if node is None:
            return ()
        required = []
        for word in words(node):
            name = word.strip("/")
            if name in self.cases_of:
                required.append(name)
            elif f"secret/{name}" in self.cases_of:
                required.append(f"secret/{name}")
            elif name != "sample":  # a package need not have samples
                raise node.error(f"there is no group '{name}'", "Give its path below data/.")
        return tuple(required)
