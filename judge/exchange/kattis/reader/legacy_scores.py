"""Flattens the groups that the legacy format's default grader scores into parts.

The grader gives each accepted case its `accept_score`, or the validator's score. It combines a
group's children as `grader_flags` says, by default with `sum`. Under `on_reject: break`, which is
the default too, it stops at the first child that fails.

A group of cases that are all worth the same becomes one part. Any other group is replaced by its
children's parts and, under `break`, each child's parts require those of the child before it. For
example, if `secret` sums the groups `a` and `b` under `break`, the parts are `secret/a`, and
`secret/b`, which requires `secret/a`.
"""

import math
from collections.abc import Callable, Mapping

from judge.exchange.kattis.reader.data import DataCase, DataGroup
from judge.exchange.kattis.reader.keys import number, text, words
from judge.exchange.kattis.reader.parts import ScoredPart, all_or_nothing, as_minimum
from judge.model.errors import UsageError, suggest
from judge.model.problem import ScoringMethod

_VERDICT_FLAGS = ("worst_error", "no_errors", "first_error")
_LENIENT_FLAGS = ("always_accept", "accept_if_any_accepted")
_AGGREGATIONS = ("sum", "avg", "min", "max")
_GRADER_FLAGS = (*_VERDICT_FLAGS, *_LENIENT_FLAGS, *_AGGREGATIONS, "ignore_sample")


def check_grading(data: DataGroup, *, is_scored: bool) -> None:
    """Refuses the ways of grading that have no form here."""
    for group in data.all_groups():
        if text(group.keys, "grading", "default") != "default":
            raise group.refusal("a custom grader")
        if is_scored:
            _check_scored_group(group)
        elif any(flag in _LENIENT_FLAGS for flag in _flags(group)):
            raise group.refusal("a grader that accepts failed tests")


def _check_scored_group(group: DataGroup) -> None:
    is_zero = not text(group.keys, "reject_score").strip("0.+-")
    if not is_zero:
        raise group.refusal("points for rejected tests")
    # A misspelt word would otherwise be taken for the default, and so change scores.
    if "on_reject" in group.own_keys:
        group.own_keys["on_reject"].choice(("break", "first_error", "continue", "grade"))
    for flag in _flags(group):
        if flag not in _GRADER_FLAGS:
            node = group.keys["grader_flags"]
            raise node.error(f"unknown grader flag '{flag}'", suggest(flag, _GRADER_FLAGS))


def full_score(data: DataGroup) -> float:
    """Returns the highest score that the package states, or infinity if it states none."""
    secret = data.subgroup("secret")
    if secret is None or "range" in data.own_keys:
        return _top_of_range(data)
    return _top_of_range(secret)


def fixed_parts(data: DataGroup) -> list[ScoredPart]:
    """Returns the parts of a package whose validator gives no scores."""
    return _Flattener(lambda group, case: _accept_score(group), is_partial=False).parts(data)


def deduced_parts(data: DataGroup) -> list[ScoredPart]:
    """Returns parts in which each case is worth what the keys of its group suggest."""
    return _Flattener(lambda group, case: _deduced_points(group), is_partial=True).parts(data)


def measured_parts(data: DataGroup, earned: Mapping[str, float]) -> list[ScoredPart] | None:
    """Returns parts in which each case is worth what a submission earned on it.

    Returns None unless those points add up to the full score.
    """

    def points_of(group: DataGroup, case: DataCase) -> float:
        return earned.get(case.name, _accept_score(group))

    try:
        parts = _Flattener(points_of, is_partial=True).parts(data)
        is_full = math.isclose(sum(part.points for part in parts), full_score(data), rel_tol=1e-5)
    except UsageError:
        return None
    return parts if is_full else None


def _flags(group: DataGroup) -> list[str]:
    return words(group.keys.get("grader_flags"))


def _aggregation(group: DataGroup) -> str:
    stated = [flag for flag in _flags(group) if flag in _AGGREGATIONS]
    return stated[-1] if stated else "sum"


def _stops_at_failure(group: DataGroup) -> bool:
    return text(group.keys, "on_reject", "break") in ("break", "first_error")


def _accept_score(group: DataGroup) -> float:
    return number(group.keys, "accept_score", 1.0)


def _top_of_range(group: DataGroup) -> float:
    node = group.keys.get("range")
    if node is None:
        return math.inf
    try:
        _, highest = [float(word) for word in words(node)]
    except ValueError:
        raise node.error("'range' is not two numbers", "Write it as in 'range: 0 100'.") from None
    return highest


def _deduced_points(group: DataGroup) -> float:
    """Returns the most that a validator can be expected to give a case of this group.

    The format does not say. The group's own `accept_score` is the best hint, then its `range`, and
    then an inherited `accept_score`.
    """
    if "accept_score" in group.own_keys:
        return _accept_score(group)
    highest = _top_of_range(group)
    if math.isfinite(highest):
        return highest / len(group.all_cases()) if _aggregation(group) == "sum" else highest
    if "accept_score" in group.keys:
        return _accept_score(group)
    raise group.refusal("scores with no upper bound")


class _Flattener:
    """Turns groups into parts, given what each case is worth."""

    def __init__(
        self, points_of: Callable[[DataGroup, DataCase], float], *, is_partial: bool
    ) -> None:
        self._points_of = points_of
        self._is_partial = is_partial

    def parts(self, group: DataGroup) -> list[ScoredPart]:
        secret = group.subgroup("secret")  # only the top group has it
        if secret and "ignore_sample" in _flags(group):
            return self._parts_ignoring_sample(group, secret)
        aggregation = _aggregation(group)
        children = len(group.children)
        has_no_form = aggregation == "max" or (aggregation == "avg" and _stops_at_failure(group))
        if has_no_form and children > 1:
            raise group.refusal(f"the grader flag '{aggregation}'")
        whole = self._as_one_part(group)
        if whole:
            return [whole]
        parts = self._parts_of_children(group)
        if aggregation == "min":
            return as_minimum(group, parts, children, has_partial_scores=self._is_partial)
        if aggregation == "avg":
            share = 1 / children
            return [part._replace(points=part.points * share) for part in parts]
        return parts

    def _parts_ignoring_sample(self, top: DataGroup, secret: DataGroup) -> list[ScoredPart]:
        parts = self.parts(secret)
        sample = top.subgroup("sample")
        if sample is None or not _stops_at_failure(top):
            return parts
        # Judging stops at a failed sample before the grader can ignore it.
        sample_part = all_or_nothing("sample", 0.0, sample.all_cases())
        if not _is_always_accepted(sample):
            parts = _requiring(("sample",), parts)
        return [sample_part, *parts]

    def _as_one_part(self, group: DataGroup) -> ScoredPart | None:
        """Returns the group as a part, if it holds only cases and they are worth the same."""
        if group.subgroups:
            return None
        cases = group.all_cases()
        distinct_points = {self._points_of(group, case) for case in cases}
        if len(distinct_points) != 1:
            return None
        per_case = distinct_points.pop()
        points = per_case * len(cases) if _aggregation(group) == "sum" else per_case
        return ScoredPart(group.name, points, cases, _scoring_method(group), per_case)

    def _parts_of_children(self, group: DataGroup) -> list[ScoredPart]:
        parts = []
        required: tuple[str, ...] = ()
        for child in group.children:
            if isinstance(child, DataGroup):
                child_parts = self.parts(child)
            else:
                child_parts = [all_or_nothing(child.name, self._points_of(group, child), [child])]
            parts += _requiring(required, child_parts)
            is_last = child is group.children[-1]
            if _stops_at_failure(group) and not is_last and not _is_always_accepted(child):
                # Requirements are transitive, so the earlier children need not be named again.
                required = tuple(part.name for part in child_parts)
        return parts


def _scoring_method(group: DataGroup) -> ScoringMethod:
    if _aggregation(group) == "min":
        return "min"
    return "prefix" if _stops_at_failure(group) else "sum"


def _requiring(names: tuple[str, ...], parts: list[ScoredPart]) -> list[ScoredPart]:
    return [part._replace(requires=names + part.requires) for part in parts]


def _is_always_accepted(child: DataGroup | DataCase) -> bool:
    """Says whether `on_reject: break` goes on past this child, whatever its results.

    Refuses a group that is accepted with some of its cases failed, which `requires` cannot express.
    """
    if isinstance(child, DataCase):
        return False
    if "always_accept" in _flags(child):
        return True
    if len(child.all_cases()) > 1:
        accepts_any = "accept_if_any_accepted" in _flags(child)
        if accepts_any or any(_is_always_accepted(inner) for inner in child.children):
            raise child.refusal("'on_reject: break' after a group that accepts failed tests")
    return False
