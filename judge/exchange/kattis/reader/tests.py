"""Stores the cases of a Kattis package as tests, and says how each is checked and scored."""

import os
from pathlib import Path
from typing import Any

from judge.exchange.draft import Draft, globs_for
from judge.exchange.kattis.reader.data import Case
from judge.exchange.kattis.reader.scores import Part
from judge.model.errors import UsageError
from judge.model.names import order_of_test
from judge.model.problem import TestCase
from judge.model.units import parse_number

Checking = tuple[tuple[str, ...], float]
"""The output validator's arguments for a case, and the most that it may give."""


def comparison_keys(flags: list[str], source: Path) -> dict[str, Any]:
    """Returns the spec's keys for the default output validator with these flags."""
    keys: dict[str, Any] = {"compare": "tokens", "ignore_case": True, "tolerance": {}}
    kinds = {"float_tolerance": ("absolute", "relative")}
    kinds_of_one = {f"float_{kind}_tolerance": (kind,) for kind in ("absolute", "relative")}
    rest = iter(flags)
    for flag in rest:
        if flag == "case_sensitive":
            keys["ignore_case"] = False
        elif flag == "space_change_sensitive":
            keys["compare"] = "exact"
        elif affected := kinds.get(flag) or kinds_of_one.get(flag):
            try:
                keys["tolerance"] |= dict.fromkeys(affected, parse_number(next(rest, "")))
            except ValueError as error:
                raise UsageError(f"{flag} needs a number", str(error), source) from None
        else:
            raise UsageError(f"the default validator has no flag '{flag}'", "Correct it.", source)
    return keys | {"tolerance": keys["tolerance"] or "none"}


def _renamed_into_order(parts: list[Part]) -> dict[str, str]:
    # The package puts 10 before 2. Where the score depends on that order, tests are numbered.
    renamed = {}
    for part in parts:
        names = [case.name for case in part.cases]
        if part.scoring == "prefix" and names != sorted(names, key=order_of_test):
            for place, name in enumerate(names, 1):
                folder, _, last = name.rpartition("/")
                renamed[name] = f"{folder}/{place}-{last}"
    return renamed


def as_test(case: Case, interactive: bool) -> TestCase:
    answer = case.input.with_suffix(".ans")
    if not (answer.exists() or interactive):
        raise UsageError("is an input with no answer", "Add its .ans file.", case.input)
    return TestCase(case.name, case.input, answer if answer.exists() else None)


class Tests:
    """Groups share a case by linking to it. It is stored once, unless each copy earns points."""

    def __init__(
        self, draft: Draft, parts: list[Part], checking: dict[str, Checking], source: Path
    ) -> None:
        self._draft = draft
        self._parts = parts
        self._checking = checking
        self._source = source
        self._names: dict[str, str] = {}
        """Our name for each of the package's cases."""

    def store(self, cases: list[Case], interactive: bool) -> None:
        renamed = _renamed_into_order(self._parts)
        summed = {c.name for part in self._parts if part.scoring != "min" for c in part.cases}
        stored: dict[object, str] = {}
        for case in cases:
            files = (os.path.realpath(case.input.with_suffix(end)) for end in (".in", ".ans"))
            same = *files, self._checking[case.name]
            name = renamed.get(case.name, case.name)
            self._names[case.name] = name if case.name in summed else stored.setdefault(same, name)
            if self._names[case.name] == name:
                self._draft.add_test(*as_test(case, interactive)._replace(name=name))

    def globs(self, cases: list[Case]) -> list[str]:
        return self._globs([case.name for case in cases])

    def _globs(self, cases: list[str]) -> list[str]:
        names = dict.fromkeys(self._names[name] for name in cases)
        return globs_for(names, set(self._names.values()))

    def write_checking(self, validator: dict[str, Any] | None) -> None:
        # The commonest way goes into the validator's entry, or the spec's top; others override.
        spec = self._draft.spec
        by_checking: dict[Checking, list[str]] = {}
        for name, checking in self._checking.items():
            by_checking.setdefault(checking, []).append(name)

        def keys(flags: tuple[str, ...], points: float) -> dict[str, Any]:
            if validator:
                return {"args": list(flags), "full_points": points}
            return comparison_keys(list(flags), self._source)

        # A test that is added later must not be taken for one that is worth nothing.
        usual = max(by_checking, key=lambda c: (c[1] > 0, len(by_checking[c])), default=((), 1.0))
        (validator or spec).update({k: v for k, v in keys(*usual).items() if v not in ([], "none")})
        spec["overrides"] = [
            {"tests": self._globs(names), **keys(*checking)}
            for checking, names in by_checking.items()
            if checking != usual
        ]

    def write_subtasks(self, partial_passes: bool) -> None:
        """Writes the subtasks. With `partial_passes`, partial points meet a requirement."""

        def short(name: str) -> str:
            return name if name == "secret/sample" else name.removeprefix("secret/") or "all"

        required = {name for part in self._parts for name in part.requires}
        subtasks = self._draft.spec["subtasks"] = []
        for part in self._parts:
            optional = {
                "requires": [short(name) for name in dict.fromkeys(part.requires)],
                "scoring": part.scoring != "min" and part.scoring,
                "lenient": partial_passes and part.name in required and part.points > 0,
            }
            subtasks.append(
                {"name": short(part.name), "points": part.points, "tests": self.globs(part.cases)}
                | {key: value for key, value in optional.items() if value}
            )
