"""Turns a Polygon package's groups and points into subtasks."""

from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from judge.engine.engine import Engine
from judge.exchange.draft import Draft, globs_for
from judge.exchange.notes import (
    Consequence,
    UnrepresentableError,
)
from judge.exchange.polygon.package import Package, Test, by_group
from judge.exchange.polygon.programs import group_arguments, mentions
from judge.exchange.trial import points_given


class _Piece(NamedTuple):
    """A subtask: a whole group, or one test of a group whose tests differ in their points."""

    group: str | None
    name: str
    points: float
    tests: list[str]
    scoring: str

    @property
    def per_test(self) -> float:
        return self.points / len(self.tests) if self.scoring == "sum" else self.points


def _group(package: Package, name: str | None) -> Element:
    groups = package.testset.iterfind("groups/group")
    return next((each for each in groups if each.get("name") == name), Element("group"))


def _pieces(package: Package, tests: list[Test], worth: dict[str, float]) -> list[_Piece]:
    pieces = []
    for group, names in by_group(tests).items():
        element = _group(package, group)
        stated = package.number(element.get("points", "0"), "points")
        total = sum(worth[name] for name in names) or stated
        label = group or "ungrouped"
        policy = element.get("points-policy", "each-test")
        if policy not in ("each-test", "complete-group"):
            raise UnrepresentableError(f"the points policy '{policy}'", package.xml)
        if policy == "complete-group":
            pieces.append(_Piece(group, label, stated or total, names, "min"))
        elif len({worth[name] for name in names}) == 1:
            pieces.append(_Piece(group, label, total, names, "sum"))
        else:
            pieces += (_Piece(group, f"{label}/{n}", worth[n], [n], "min") for n in names)
    return pieces


def _subtask(package: Package, piece: _Piece, pieces: list[_Piece]) -> dict[str, Any]:
    needed = {e.get("group") for e in _group(package, piece.group).iterfind("dependencies/*")}
    requires = [each.name for each in pieces if each.group in needed]
    every = [name for each in pieces for name in each.tests]
    return {
        "name": piece.name,
        "points": piece.points,
        "tests": globs_for(piece.tests, every),
        "scoring": piece.scoring,
    } | ({"requires": requires} if requires else {})


def add_scores(package: Package, draft: Draft, tests: list[Test], engine: Engine) -> None:
    """Adds the subtasks and their points. The tests must be stored already."""
    spec = draft.spec
    roles = [role for role in ("checker", "interactor") if role in spec]
    gives_points = any(mentions(draft, role, rb"quitp|_points|[\"']points") for role in roles)
    gives_shares = any(mentions(draft, role, rb"\b_pc\b|partially correct") for role in roles)
    in_percent = package.judging.get("treat-points-from-checker-as-percent") == "true"
    checking: dict[str, dict[str, Any]] = {test.name: {} for test in tests}
    # Older versions of testlib, and every interactor, would take these for the name of a file.
    if roles == ["checker"] and mentions(draft, "checker", rb"\.(group|testset)\(|--group"):
        checking = {test.name: {"args": group_arguments(test.group)} for test in tests}
        _write_overrides(draft, checking)

    worth = {t.name: package.number(t.element.get("points", "0"), "points") for t in tests}
    pieces = _pieces(package, tests, worth)
    groups = {piece.group for piece in pieces}
    for dependency in package.testset.iterfind("groups/group/dependencies/*"):
        if dependency.get("group") not in groups:
            feature = f"the required group '{dependency.get('group')}' has no tests"
            draft.lose(feature, Consequence.SCORES_MAY_DIFFER)
    unscored = not any(piece.points for piece in pieces)
    # The checker's points are then the score, and nothing says what they are out of.
    unstated = unscored and gives_points and not in_percent and "reference" in spec
    if unstated and (given := points_given(engine, draft.save(), spec["reference"])):
        pieces, unscored = _pieces(package, tests, worth | given), False
        feature = "the tests state no points: each is worth what 'main' earns on it"
        draft.lose(feature, Consequence.SCORES_MAY_DIFFER)
    if any(piece.points for piece in pieces):
        spec["subtasks"] = [_subtask(package, piece, pieces) for piece in pieces]
    for piece in pieces:
        if not (piece.points or unscored) and (gives_points or gives_shares or in_percent):
            full_points = 0.0
        elif in_percent:
            full_points = 100.0
        elif gives_points and not unscored:
            full_points = piece.per_test
        else:
            continue
        for name in piece.tests if roles else ():
            checking[name]["full_points"] = full_points
    for role in roles if in_percent else ():
        spec[role]["full_points"] = 100
    _write_overrides(draft, checking)


def _write_overrides(draft: Draft, checking: dict[str, dict[str, Any]]) -> None:
    usual = draft.spec.get("checker") or draft.spec.get("interactor") or {}
    overrides: dict[str, dict[str, Any]] = {}
    for name, keys in checking.items():
        if any(usual.get(key) != value for key, value in keys.items()):
            overrides.setdefault(repr(keys), {"tests": [], **keys})["tests"].append(name)
    draft.spec["overrides"] = list(overrides.values())
