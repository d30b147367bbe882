"""Stores the cases of a Kattis package as tests, and says how each is checked and scored."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from judge.exchange.draft import Draft, globs_for
from judge.exchange.kattis.reader.contents import PackageContents
from judge.exchange.kattis.reader.data import DataCase
from judge.exchange.kattis.reader.parts import ScoredPart
from judge.model.errors import UsageError
from judge.model.names import order_of_test
from judge.model.problem import TestCase
from judge.model.units import parse_number

_TOLERANCE_FLAGS = {
    "float_tolerance": ("absolute", "relative"),
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
}


class _CaseChecking(NamedTuple):
    """How the output validator is run on a case."""

    arguments: tuple[str, ...] = ()
    full_points: float = 1.0
    """The most that it may give."""


def comparison_keys(flags: list[str], source: Path) -> dict[str, Any]:
    """Returns the spec's keys for the default output validator with these flags."""
    keys: dict[str, Any] = {"compare": "tokens", "ignore_case": True}
    tolerance: dict[str, float] = {}
    remaining = iter(flags)
    for flag in remaining:
        if flag == "case_sensitive":
            keys["ignore_case"] = False
        elif flag == "space_change_sensitive":
            keys["compare"] = "exact"
        elif flag in _TOLERANCE_FLAGS:
            try:
                value = parse_number(next(remaining, ""))
            except ValueError as error:
                raise UsageError(f"{flag} needs a number", str(error), source) from None
            tolerance |= dict.fromkeys(_TOLERANCE_FLAGS[flag], value)
        else:
            raise UsageError(f"the default validator has no flag '{flag}'", "Correct it.", source)
    keys["tolerance"] = tolerance or "none"
    return keys


def as_test(case: DataCase, *, needs_answer: bool) -> TestCase:
    """Returns a case as a test whose files are those of the package."""
    if case.answer.exists():
        return TestCase(case.name, case.input, case.answer)
    if needs_answer:
        raise UsageError("is an input with no answer", "Add its .ans file.", case.input)
    return TestCase(case.name, case.input)


class CaseImporter:
    """Adds a package's cases to a draft, and keeps track of the test that each one became."""

    def __init__(self, package: PackageContents, parts: list[ScoredPart], draft: Draft) -> None:
        self._package = package
        self._parts = parts
        self._draft = draft
        self._checking = _checking_of_cases(package, parts)
        self._test_names: dict[str, str] = {}
        """Our name for each of the package's cases."""

    def store(self) -> None:
        """Stores the tests.

        Groups share a case by linking to it. It is stored once, unless each copy earns points.
        """
        package = self._package
        needs_answer = not (package.is_interactive or package.is_multi_pass)
        numbered = _numbered_names(self._parts)
        earning_alone = {
            case.name for part in self._parts if part.scoring != "min" for case in part.cases
        }
        first_copies: dict[object, str] = {}
        for case in package.cases:
            name = numbered.get(case.name, case.name)
            stored_as = name
            if case.name not in earning_alone:
                stored_as = first_copies.setdefault(self._identity(case), name)
            self._test_names[case.name] = stored_as
            if stored_as == name:
                test = as_test(case, needs_answer=needs_answer)
                self._draft.add_test(name, test.input, test.answer)

    def _identity(self, case: DataCase) -> tuple[str, str, _CaseChecking]:
        """Returns what two cases must share to be the same test."""
        real_input = os.path.realpath(case.input)
        real_answer = os.path.realpath(case.answer)
        return real_input, real_answer, self._checking[case.name]

    def globs(self, cases: list[DataCase]) -> list[str]:
        """Returns globs for the tests that these cases were stored as."""
        names = dict.fromkeys(self._test_names[case.name] for case in cases)
        return globs_for(names, set(self._test_names.values()))

    def add_checking(self) -> None:
        """Adds how outputs are checked: the commonest way as the default, the rest as overrides."""
        spec = self._draft.spec
        by_checking: dict[_CaseChecking, list[DataCase]] = {}
        for case in self._package.cases:
            by_checking.setdefault(self._checking[case.name], []).append(case)

        def rank(checking: _CaseChecking) -> tuple[bool, int]:
            # A test that is added later must not be taken for one that is worth nothing.
            return checking.full_points > 0, len(by_checking[checking])

        usual = max(by_checking, key=rank, default=_CaseChecking())
        holder = spec.get("checker") or spec.get("interactor") or spec
        for key, value in self._spec_keys(usual).items():
            if value not in ([], "none"):  # which are the defaults
                holder[key] = value
        spec["overrides"] = [
            {"tests": self.globs(cases), **self._spec_keys(checking)}
            for checking, cases in by_checking.items()
            if checking != usual
        ]

    def _spec_keys(self, checking: _CaseChecking) -> dict[str, Any]:
        if self._package.output_validator:
            return {"args": list(checking.arguments), "full_points": checking.full_points}
        return comparison_keys(list(checking.arguments), self._package.spec_path)

    def add_subtasks(self) -> None:
        """Adds a subtask for each part."""
        # The legacy grader accepts a case with any score, so partial points meet a requirement.
        is_lenient = self._package.has_partial_scores and self._package.uses_legacy_scoring
        required = {name for part in self._parts for name in part.requires}
        subtasks = []
        for part in self._parts:
            subtask: dict[str, Any] = {
                "name": _subtask_name(part.name),
                "points": part.points,
                "tests": self.globs(part.cases),
            }
            if part.requires:
                subtask["requires"] = [_subtask_name(name) for name in dict.fromkeys(part.requires)]
            if part.scoring != "min":
                subtask["scoring"] = part.scoring
            if is_lenient and part.name in required and part.points > 0:
                subtask["lenient"] = True
            subtasks.append(subtask)
        self._draft.spec["subtasks"] = subtasks


def _checking_of_cases(
    package: PackageContents, parts: list[ScoredPart]
) -> dict[str, _CaseChecking]:
    # Parts that are only requirements come first, so a case's own part has the last word.
    points = {case.name: part.points_per_case for part in parts for case in part.cases}
    checking = {}
    for case in package.cases:
        full_points = _full_points(package, points.get(case.name, 0.0))
        checking[case.name] = _CaseChecking(package.output_arguments(case), full_points)
    return checking


def _full_points(package: PackageContents, points_of_case: float) -> float:
    """Returns what the validator's score for a case is out of."""
    if package.has_partial_scores:
        return points_of_case
    if package.validator_must_score:
        # The problem is pass-fail, so the scores do not count. Any score is enough out of 0.
        return 0.0
    return 1.0


def _numbered_names(parts: list[ScoredPart]) -> dict[str, str]:
    """Returns new names, such as `secret/1-10`, for cases whose order would otherwise change.

    The package puts 10 before 2, and we do not. That matters only where a prefix is scored.
    """
    numbered = {}
    for part in parts:
        names = [case.name for case in part.cases]
        if part.scoring == "prefix" and names != sorted(names, key=order_of_test):
            for place, name in enumerate(names, 1):
                folder, _, last = name.rpartition("/")
                numbered[name] = f"{folder}/{place}-{last}"
    return numbered


def _subtask_name(part_name: str) -> str:
    if part_name == "secret/sample":  # `sample` is the name of the group beside `secret`
        return part_name
    return part_name.removeprefix("secret/") or "all"
