"""Turns a Polygon package's groups and points into subtasks.

A `complete-group` group becomes a subtask with `scoring: min`. An `each-test` group becomes one
with `scoring: sum` if its tests are worth the same, and otherwise a subtask for each test. For
example, a group `1` whose tests 01 and 02 are worth 10 and 20 becomes `1/01` and `1/02`.

A checker may give points too. `full_points` tells the judge what those are out of, and is set for
each test by the spec's `overrides`.
"""

import re
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from judge.engine.engine import Engine
from judge.exchange.draft import Draft, globs_for
from judge.exchange.notes import Consequence, UnrepresentableError
from judge.exchange.polygon.package import PolygonPackage, PolygonTest, names_by_group
from judge.exchange.polygon.programs import group_arguments
from judge.exchange.trial import points_given
from judge.model.problem import ScoringMethod

# These are looked for in the sources of the checker and the interactor.
_GIVES_POINTS = rb"quitp|_points|[\"']points"
_GIVES_SHARES = rb"\b_pc\b|partially correct"
_READS_GROUP = rb"\.(group|testset)\(|--group"

_KeysByTest = dict[str, dict[str, Any]]
"""The checker's keys for each test, by the test's name."""


class _Piece(NamedTuple):
    """A subtask: a whole group, or one test of a group whose tests differ in their points."""

    group: str | None
    name: str
    points: float
    tests: list[str]
    scoring: ScoringMethod

    @property
    def points_per_test(self) -> float:
        return self.points / len(self.tests) if self.scoring == "sum" else self.points


class _CheckerScores(NamedTuple):
    """The kinds of score that the checker or the interactor can give."""

    gives_points: bool
    """Whether it can name a number of points, as with testlib's `quitp`."""
    gives_shares: bool
    """Whether it can name a percentage, as with testlib's `_pc`."""
    in_percent: bool
    """Whether the package says that its points are a percentage."""

    def full_points(self, piece: _Piece, *, is_scored: bool) -> float | None:
        """Returns what its score on a test of the piece is out of, or None for the default."""
        gives_any = self.gives_points or self.gives_shares or self.in_percent
        if is_scored and gives_any and not piece.points:
            return 0.0
        if self.in_percent:
            return 100.0
        if is_scored and self.gives_points:
            return piece.points_per_test
        return None


def add_scores(
    package: PolygonPackage, draft: Draft, tests: list[PolygonTest], engine: Engine
) -> None:
    """Adds the subtasks and their points. The tests must be stored already."""
    scores = _CheckerScores(
        gives_points=_sources_contain(draft, _GIVES_POINTS),
        gives_shares=_sources_contain(draft, _GIVES_SHARES),
        in_percent=package.judging.get("treat-points-from-checker-as-percent") == "true",
    )
    keys_by_test = _checker_arguments(draft, tests)
    _set_overrides(draft, keys_by_test)  # a trial of the main solution needs them

    points = {test.name: package.points(test.element) for test in tests}
    pieces = _pieces(package, tests, points)
    _note_missing_groups(package, draft, pieces)
    is_scored = any(piece.points for piece in pieces)
    if not is_scored and scores.gives_points and not scores.in_percent:
        # The checker's points are then the score, and nothing says what they are out of.
        earned = _points_of_main_solution(draft, engine)
        if earned:
            pieces = _pieces(package, tests, points | earned)
            is_scored = True
    if any(piece.points for piece in pieces):
        draft.spec["subtasks"] = [_subtask(package, piece, pieces) for piece in pieces]
    _set_full_points(draft, scores, pieces, keys_by_test, is_scored=is_scored)


def _judging_roles(draft: Draft) -> list[str]:
    return [role for role in ("checker", "interactor") if role in draft.spec]


def _sources_contain(draft: Draft, pattern: bytes) -> bool:
    """Says whether a regex is found in the source of the checker or of the interactor."""
    for role in _judging_roles(draft):
        source = draft.folder / draft.spec[role]["program"]
        if re.search(pattern, source.read_bytes()):
            return True
    return False


def _checker_arguments(draft: Draft, tests: list[PolygonTest]) -> _KeysByTest:
    """Returns each test's group as the checker's arguments, if the checker reads them."""
    # Older versions of testlib, and every interactor, would take these for the name of a file.
    if _judging_roles(draft) == ["checker"] and _sources_contain(draft, _READS_GROUP):
        return {test.name: {"args": group_arguments(test.group)} for test in tests}
    return {test.name: {} for test in tests}


def _group_element(package: PolygonPackage, name: str | None) -> Element:
    """Returns the element that describes a group, or a blank one."""
    for element in package.testset.iterfind("groups/group"):
        if element.get("name") == name:
            return element
    return Element("group")


def _pieces(
    package: PolygonPackage, tests: list[PolygonTest], points: dict[str, float]
) -> list[_Piece]:
    """Splits the groups into subtasks. `points` says what each test is worth."""
    pieces = []
    for group, names in names_by_group(tests).items():
        element = _group_element(package, group)
        group_points = package.points(element)
        test_points = [points[name] for name in names]
        label = group or "ungrouped"
        policy = element.get("points-policy", "each-test")
        if policy == "complete-group":
            pieces.append(_Piece(group, label, group_points or sum(test_points), names, "min"))
        elif policy != "each-test":
            raise UnrepresentableError(f"the points policy '{policy}'", package.xml)
        elif len(set(test_points)) == 1:
            pieces.append(_Piece(group, label, sum(test_points) or group_points, names, "sum"))
        else:
            for name in names:
                pieces.append(_Piece(group, f"{label}/{name}", points[name], [name], "min"))
    return pieces


def _note_missing_groups(package: PolygonPackage, draft: Draft, pieces: list[_Piece]) -> None:
    groups = {piece.group for piece in pieces}
    for dependency in package.testset.iterfind("groups/group/dependencies/*"):
        if dependency.get("group") not in groups:
            feature = f"the required group '{dependency.get('group')}' has no tests"
            draft.lose(feature, Consequence.SCORES_MAY_DIFFER)


def _points_of_main_solution(draft: Draft, engine: Engine) -> dict[str, float] | None:
    """Runs the main solution, if there is one, and returns its points on each test."""
    if "reference" not in draft.spec:
        return None
    earned = points_given(engine, draft.save(), draft.spec["reference"])
    if earned:
        feature = "the tests state no points: each is worth what 'main' earns on it"
        draft.lose(feature, Consequence.SCORES_MAY_DIFFER)
    return earned


def _subtask(package: PolygonPackage, piece: _Piece, pieces: list[_Piece]) -> dict[str, Any]:
    """Returns the piece's entry under `subtasks:`."""
    all_tests = [name for other in pieces for name in other.tests]
    entry: dict[str, Any] = {
        "name": piece.name,
        "points": piece.points,
        "tests": globs_for(piece.tests, all_tests),
        "scoring": piece.scoring,
    }
    dependencies = _group_element(package, piece.group).iterfind("dependencies/*")
    required_groups = {dependency.get("group") for dependency in dependencies}
    requires = [other.name for other in pieces if other.group in required_groups]
    if requires:
        entry["requires"] = requires
    return entry


def _set_full_points(
    draft: Draft,
    scores: _CheckerScores,
    pieces: list[_Piece],
    keys_by_test: _KeysByTest,
    *,
    is_scored: bool,
) -> None:
    roles = _judging_roles(draft)
    if not roles:
        return
    for piece in pieces:
        full_points = scores.full_points(piece, is_scored=is_scored)
        if full_points is not None:
            for name in piece.tests:
                keys_by_test[name]["full_points"] = full_points
    if scores.in_percent:
        for role in roles:
            draft.spec[role]["full_points"] = 100
    _set_overrides(draft, keys_by_test)


def _set_overrides(draft: Draft, keys_by_test: _KeysByTest) -> None:
    """Sets one override for each set of keys that differs from the checker's own entry."""
    usual = draft.spec.get("checker") or draft.spec.get("interactor") or {}
    overrides: dict[str, dict[str, Any]] = {}
    for name, keys in keys_by_test.items():
        if any(usual.get(key) != value for key, value in keys.items()):
            override = overrides.setdefault(repr(keys), {"tests": [], **keys})
            override["tests"].append(name)
    draft.spec["overrides"] = list(overrides.values())
