"""Turns groups that the legacy format's default grader scores into subtasks."""

import contextlib
import math
from collections.abc import Callable, Mapping

from judge.exchange.kattis.reader.data import Case, Group, number, text, words
from judge.exchange.kattis.reader.scores import Part, as_minimum
from judge.model.errors import UsageError, suggest
from judge.model.problem import ScoringMethod

_GRADER_FLAGS = (
    *("worst_error", "no_errors", "first_error", "always_accept", "accept_if_any_accepted"),
    *("sum", "avg", "min", "max", "ignore_sample"),
)
_Worth = Callable[[Group, Case], float]


def check_grading(data: Group, scoring: bool) -> None:
    for group in data.groups():
        if text(group.settings, "grading", "default") != "default":
            raise group.refusal("a custom grader")
        if not scoring and {"always_accept", "accept_if_any_accepted"} & set(_flags(group)):
            raise group.refusal("a grader that accepts failed tests")
        if scoring and text(group.settings, "reject_score").strip("0.+-"):
            raise group.refusal("points for rejected tests")
        if scoring:
            _check_spelling(group)


def _check_spelling(group: Group) -> None:
    """Refuses a word that would otherwise be taken for the default, and so change scores."""
    if "on_reject" in group.own:
        group.own["on_reject"].choice(("break", "first_error", "continue", "grade"))
    for flag in _flags(group):
        if flag not in _GRADER_FLAGS:
            node = group.settings["grader_flags"]
            raise node.error(f"unknown grader flag '{flag}'", suggest(flag, _GRADER_FLAGS))


def _flags(group: Group) -> list[str]:
    return words(group.settings.get("grader_flags"))


def _aggregate(group: Group) -> str:
    return next((f for f in reversed(_flags(group)) if f in ("sum", "avg", "min", "max")), "sum")


def _highest(group: Group) -> float:
    node = group.settings.get("range")
    if node is None:
        return math.inf
    try:
        _, highest = map(float, words(node))
    except ValueError:
        raise node.error("'range' is not two numbers", "Write it as in 'range: 0 100'.") from None
    return highest


def full_score(data: Group) -> float:
    """Returns the highest score that the package states, or infinity if it states none."""
    secret = data.child("secret")
    return _highest(data) if "range" in data.own or secret is None else _highest(secret)


def _accept_score(group: Group, case: Case) -> float:
    return number(group.settings, "accept_score", 1.0)


def _deduced(group: Group, case: Case) -> float:
    # The format does not say what a validator's score is out of, but these keys hint at it.
    if "accept_score" in group.own:
        return _accept_score(group, case)
    if math.isfinite(highest := _highest(group)):
        return highest / len(list(group.cases())) if _aggregate(group) == "sum" else highest
    if "accept_score" not in group.settings:
        raise group.refusal("scores with no upper bound")
    return _accept_score(group, case)


def fixed_parts(data: Group) -> list[Part]:
    """Returns the parts of a package whose validator gives no scores."""
    return _parts(data, _accept_score, partial=False)


def deduced_parts(data: Group) -> list[Part]:
    return _parts(data, _deduced, partial=True)


def measured_parts(data: Group, given: Mapping[str, float]) -> list[Part] | None:
    """Returns parts in which each case is worth what a full-scoring submission was given."""

    def worth(group: Group, case: Case) -> float:
        return given.get(case.name, _accept_score(group, case))

    with contextlib.suppress(UsageError):
        parts = _parts(data, worth, partial=True)
        if math.isclose(sum(part.points for part in parts), full_score(data), rel_tol=1e-5):
            return parts
    return None


def _parts(group: Group, worth: _Worth, partial: bool) -> list[Part]:
    aggregate = _aggregate(group)
    stops = text(group.settings, "on_reject", "break") in ("break", "first_error")
    children = group.children
    if not group.name and "ignore_sample" in _flags(group) and (secret := group.child("secret")):
        parts = _parts(secret, worth, partial)
        sample = group.child("sample")
        if not (stops and sample):
            return parts
        # Judging stops at a failed sample before the grader can ignore it.
        gate = Part("sample", 0.0, list(sample.cases()), "min", 0.0)
        return [gate, *_behind(_gate(sample, [gate]), parts)]
    if len(children) > 1 and (aggregate == "max" or (aggregate == "avg" and stops)):
        raise group.refusal(f"the grader flag '{aggregate}'")

    cases = [child for child in children if isinstance(child, Case)]
    if len(cases) == len(children) and len(worths := {worth(group, c) for c in cases}) == 1:
        scoring: ScoringMethod = "min" if aggregate == "min" else "prefix" if stops else "sum"
        each = worths.pop()
        points = each * len(cases) if aggregate == "sum" else each
        return [Part(group.name, points, cases, scoring, each)]

    parts = []
    gates: tuple[str, ...] = ()
    for child in children:
        if isinstance(child, Group):
            own = _parts(child, worth, partial)
        else:
            own = [Part(child.name, worth(group, child), [child], "min", worth(group, child))]
        parts += _behind(gates, own)
        if stops and child is not children[-1]:
            gates = _gate(child, own) or gates  # requirements are transitive
    if aggregate == "min":
        return as_minimum(group, parts, len(children), partial)
    share = 1 / len(children) if aggregate == "avg" else 1
    return [part._replace(points=part.points * share) for part in parts]


def _behind(gates: tuple[str, ...], parts: list[Part]) -> list[Part]:
    return [part._replace(requires=gates + part.requires) for part in parts]


def _gate(child: Group | Case, parts: list[Part]) -> tuple[str, ...]:
    """Returns the parts that must pass for `on_reject: break` to go on past this child."""
    flags = _flags(child) if isinstance(child, Group) else []
    if "always_accept" in flags:
        return ()
    if isinstance(child, Group) and len(list(child.cases())) > 1:
        lenient = "accept_if_any_accepted" in flags or any(
            _gate(each, parts) == () for each in child.children
        )
        if lenient:
            raise child.refusal("'on_reject: break' after a group that accepts failed tests")
    return tuple(part.name for part in parts)
