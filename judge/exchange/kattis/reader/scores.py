"""Turns the groups of a Kattis package, 2023-07 or later, into subtasks with the same scores."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.exchange.kattis.reader.data import Case, Group, Settings, number, section, text, words
from judge.model.problem import ScoringMethod


class Part(NamedTuple):
    name: str
    points: float
    cases: list[Case]
    scoring: ScoringMethod
    per_case: float
    """The most that a validator's `score.txt` may give one case."""
    requires: tuple[str, ...] = ()


def as_minimum(group: Group, parts: list[Part], children: int, partial: bool) -> list[Part]:
    """Returns the least score of a group's children.

    With `partial`, a case may earn part of its points.
    """
    if children == 1:
        return parts
    unequal = partial and len({part.points for part in parts}) > 1
    if unequal or len(parts) != children or any(part.scoring != "min" for part in parts):
        raise group.refusal("the minimum over groups that give partial scores")
    points = min(part.points for part in parts)
    requires = _outside(group, [name for part in parts for name in part.requires])
    return [Part(group.name, points, list(group.cases()), "min", points, requires)]


def _is_within(name: str, group: str) -> bool:
    return f"{name}/".startswith(f"{group}/")


def _outside(group: Group, names: list[str]) -> tuple[str, ...]:
    return tuple(name for name in names if group.name and not _is_within(name, group.name))


def _settings(group: Group) -> Settings:
    # The 2023-07 draft kept these under `scoring`, some by other names.
    renamed = {"score": "max_score", "aggregation": "score_aggregation"}
    draft = section(group.own, "scoring")
    return {renamed.get(key, key): node for key, node in draft.items()} | draft | group.own


class _Scheme:
    def __init__(self, data: Group, draft: bool, partial: bool) -> None:
        self._draft = draft
        self._partial = partial
        self._every_folder_is_a_group = "scoring" in data.own_keys()
        self._has_sample = data.child("sample") is not None
        self.cases_of = {case.name: [case] for case in data.cases()}
        self.cases_of |= {group.name: list(group.cases()) for group in data.groups()}

    def _required(self, group: Group) -> Iterator[str]:
        node = _settings(group).get("require_pass")
        for name in (word.strip("/") for word in words(node)):
            known = [each for each in (name, f"secret/{name}") if each in self.cases_of]
            if not known and node and (name != "sample" or self._has_sample):
                raise node.error(f"there is no group '{name}'", "Give its path below data/.")
            yield from known[:1]

    def parts(self, group: Group, share: float | None, gates: tuple[str, ...]) -> list[Part]:
        """Returns a group's parts.

        It is worth `share` unless it says otherwise; None is unbounded.
        """
        settings = _settings(group)
        unbounded = text(settings, "max_score") == "unbounded"
        points = None if unbounded else _stated(group) if "max_score" in settings else share
        aggregation = "sum" if group.name == "secret" else "pass-fail"
        if "score_aggregation" in settings:
            aggregation = settings["score_aggregation"].choice(("pass-fail", "sum", "min"))
        gates = (*gates, *self._required(group))
        groups = [
            child
            for child in group.children
            if isinstance(child, Group) and (child.own or self._every_folder_is_a_group)
        ]
        if aggregation == "pass-fail" or not groups:
            inner = [name for below in group.groups() for name in self._required(below)]
            cases, requires = list(group.cases()), (*gates, *_outside(group, inner))
            return [_part(group, group.name, points, cases, aggregation, requires)]

        grouped = {case.name for each in groups for case in each.cases()}
        loose = [case for case in group.cases() if case.name not in grouped]
        # The draft shares out what is left; since then, each group states its own maximum.
        share = points if self._draft else None
        if share is not None and aggregation == "sum":
            unstated = sum("max_score" not in _settings(each) for each in groups) + len(loose)
            share = max(0.0, share - sum(map(_stated, groups))) / (unstated or 1)
        parts = [part for each in groups for part in self.parts(each, share, gates)]
        if loose:
            if not self._draft:
                raise group.refusal("a mixture of groups and single tests")
            total = share and share * (len(loose) if aggregation == "sum" else 1)
            parts.append(_part(group, f"{group.name}/*", total, loose, aggregation, gates))
        if aggregation == "min":
            return as_minimum(group, parts, len(groups) + bool(loose), self._partial)
        return parts


def _stated(group: Group) -> float:
    settings = _settings(group)
    return 0.0 if text(settings, "max_score") == "unbounded" else number(settings, "max_score", 0)


def _part(
    group: Group,
    name: str,
    points: float | None,
    cases: list[Case],
    aggregation: str,
    requires: tuple[str, ...],
) -> Part:
    if points is None:
        raise group.refusal("scores with no upper bound")
    if aggregation == "sum":
        return Part(name, points, cases, "sum", points / len(cases), requires)
    return Part(name, points, cases, "min", points, requires)


def modern_parts(data: Group, draft: bool, partial: bool) -> list[Part]:
    secret = data.child("secret")
    if secret is None:
        return []
    scheme = _Scheme(data, draft, partial)
    parts = scheme.parts(secret, 100.0, ())
    # What is required but has no points of its own, such as the sample, becomes a subtask too.
    required = dict.fromkeys(name for part in parts for name in part.requires)
    missing = [name for name in required if all(name != part.name for part in parts)]
    return [*(Part(name, 0.0, scheme.cases_of[name], "min", 0.0) for name in missing), *parts]
