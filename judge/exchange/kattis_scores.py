"""Turns a Kattis package's tree of groups into a flat list of subtasks with the same scores."""

import math
from typing import NamedTuple

from judge.exchange.draft import unrepresentable
from judge.exchange.kattis_data import Case, Group, Settings, number, words
from judge.model.errors import UsageError
from judge.model.problem import Scoring


class Part(NamedTuple):
    name: str
    points: float
    cases: list[Case]
    scoring: Scoring
    per_case: float
    """The most that a validator's `score.txt` may give one case."""
    requires: tuple[str, ...] = ()


def _refusal(what: str, group: Group) -> UsageError:
    node = next(iter(group.own.values() or group.settings.values()), None)
    return unrepresentable(f"{what}, in data/{group.name}", node.path if node else None)


def _text(settings: Settings, key: str, default: str) -> str:
    return settings[key].text() if key in settings else default


def _last_of(choices: tuple[str, ...], flags: list[str]) -> str:
    return next((flag for flag in reversed(flags) if flag in choices), choices[0])


def check_legacy_grading(group: Group, scoring: bool) -> None:
    if _text(group.settings, "grading", "default") != "default":
        raise _refusal("a custom grader", group)
    flags = words(group.settings.get("grader_flags"))
    if not scoring and {"always_accept", "accept_if_any_accepted"} & set(flags):
        raise _refusal("a grader that accepts failed tests", group)
    if scoring and _text(group.settings, "reject_score", "0").strip("0.+-"):
        raise _refusal("points for rejected tests", group)
    for child in group.children:
        if isinstance(child, Group):
            check_legacy_grading(child, scoring)


def _case_maximum(group: Group, aggregate: str, custom_score: bool) -> float:
    """Legacy packages do not say what a validator's score is out of, so it is deduced."""
    accept_score = number(group.settings, "accept_score", 1.0)
    if not custom_score or "accept_score" in group.own:
        return accept_score
    try:
        highest = float(words(group.settings.get("range"))[1])
    except (IndexError, ValueError):
        highest = math.inf
    if math.isfinite(highest):
        return highest / len(list(group.cases())) if aggregate == "sum" else highest
    if "accept_score" not in group.settings:
        raise _refusal("scores with no upper bound", group)
    return accept_score


def legacy_parts(group: Group, custom_score: bool) -> list[Part]:
    flags = words(group.settings.get("grader_flags"))
    aggregate = _last_of(("sum", "avg", "min", "max"), flags)
    stops = _text(group.settings, "on_reject", "break") == "break"
    children = group.children
    if not group.name and "ignore_sample" in flags:
        children = [child for child in children if child.name == "secret"]
    if len(children) > 1 and (aggregate == "max" or (aggregate == "avg" and stops)):
        raise _refusal(f"the grader flag '{aggregate}'", group)

    cases = [child for child in children if isinstance(child, Case)]
    worth = _case_maximum(group, aggregate, custom_score) if cases else 0.0
    if len(cases) == len(children):
        scoring: Scoring = "min" if aggregate == "min" else "prefix" if stops else "sum"
        points = worth * len(cases) if aggregate == "sum" else worth
        return [Part(group.name, points, cases, scoring, worth)]

    parts: list[Part] = []
    gates: tuple[str, ...] = ()
    for child in children:
        if isinstance(child, Group):
            own = legacy_parts(child, custom_score)
        else:
            own = [Part(child.name, worth, [child], "min", worth)]
        parts += (part._replace(requires=gates + part.requires) for part in own)
        if stops and child is not children[-1]:
            gates += _gate(child, own)
    if aggregate == "min":
        return _as_minimum(group, parts, len(children), custom_score)
    share = 1 / len(children) if aggregate == "avg" else 1
    return [part._replace(points=part.points * share) for part in parts]


def _gate(child: Group | Case, parts: list[Part]) -> tuple[str, ...]:
    """The parts that must pass for `on_reject: break` to go on past this child."""
    flags = words(child.settings.get("grader_flags")) if isinstance(child, Group) else []
    if "always_accept" in flags:
        return ()
    if isinstance(child, Group) and len(list(child.cases())) > 1:
        lenient = "accept_if_any_accepted" in flags or any(
            _gate(each, parts) == () for each in child.children
        )
        if lenient:
            raise _refusal("'on_reject: break' after a group that accepts failed tests", child)
    return tuple(part.name for part in parts)


def _as_minimum(group: Group, parts: list[Part], children: int, partial: bool) -> list[Part]:
    if children == 1:
        return parts
    unequal = partial and len({part.points for part in parts}) > 1
    if unequal or len(parts) != children or any(part.scoring != "min" for part in parts):
        raise _refusal("the minimum over groups that give partial scores", group)
    points = min(part.points for part in parts)
    return [Part(group.name, points, list(group.cases()), "min", points)]


def _modern_settings(group: Group) -> Settings:
    """The 2023-07 draft kept these under `scoring`, some by other names."""
    renamed = {"score": "max_score", "aggregation": "score_aggregation"}
    draft = group.own["scoring"].mapping() if "scoring" in group.own else {}
    return {renamed.get(key, key): node for key, node in draft.items()} | group.own


def _modern_part(group: Group, aggregation: str, default_points: str, gates: list[str]) -> Part:
    settings = _modern_settings(group)
    if _text(settings, "max_score", default_points) == "unbounded":
        raise _refusal("scores with no upper bound", group)
    points = number(settings, "max_score", 100.0)
    cases = list(group.cases())
    if "score_aggregation" in settings:
        aggregation = settings["score_aggregation"].choice(("pass-fail", "sum", "min"))
    requires = (*gates, *words(settings.get("require_pass")))
    if aggregation == "sum":
        return Part(group.name, points, cases, "sum", points / len(cases), requires)
    return Part(group.name, points, cases, "min", points, requires)


def modern_parts(data: Group) -> list[Part]:
    secret = data.child("secret")
    if secret is None:
        return []
    whole = _modern_part(secret, "sum", "100", [])
    parts = [whole]
    if groups := [child for child in secret.children if isinstance(child, Group) and child.own]:
        if len(groups) < len(secret.children):
            raise _refusal("a mixture of groups and single tests", secret)
        parts = [_modern_part(g, "pass-fail", "unbounded", list(whole.requires)) for g in groups]
        if whole.scoring == "min":
            by_minimum = _text(_modern_settings(secret), "score_aggregation", "") == "min"
            parts = _as_minimum(secret, parts, len(parts), True) if by_minimum else [whole]
    sample = data.child("sample")
    if sample and any("sample" in part.requires for part in parts):
        parts.insert(0, Part("sample", 0.0, list(sample.cases()), "min", 0.0))
    known = {part.name for part in parts}
    return [
        part._replace(
            requires=tuple(
                name if name in known else f"secret/{name}"
                for name in part.requires
                if name != "sample" or sample
            )
        )
        for part in parts
    ]
