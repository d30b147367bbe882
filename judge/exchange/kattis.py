"""Imports an ICPC/Kattis package: `legacy`, `2023-07-draft` or `2025-09`."""

import os
import re
from pathlib import Path
from typing import Any

from judge.engine.engine import Engine
from judge.exchange import kattis_scores
from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft, globs_for, unrepresentable
from judge.exchange.kattis_data import Case, number, read_group, read_settings, words
from judge.exchange.kattis_scores import Part
from judge.exchange.kattis_submissions import Promises, import_submissions, name_python_entry
from judge.exchange.kattis_time import inferred_limit, stated_limit
from judge.model.errors import UsageError, suggest
from judge.model.names import order_of_test
from judge.model.units import parse_number
from judge.workspace.nodes import Node

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09")
_KINDS = (
    *("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"),
    *("default", "custom", "score"),
)
_KEYS = (
    *("problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source"),
    *("source_url", "license", "rights_owner", "embargo_until", "limits", "keywords", "languages"),
    *("validation", "validator_flags", "grading", "scoring", "constants", "allow_file_writing"),
)
LANGUAGE_FOLDERS = {"python": "python3"}
"""The format's names for languages, where they differ from ours."""


def comparison_keys(flags: list[str], source: Path) -> dict[str, Any]:
    """The spec's keys for the default output validator with these flags."""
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


class _Importer:
    def __init__(self, package: Path, draft: Draft) -> None:
        self._package = package
        self._draft = draft
        self._spec_path = package / "problem.yaml"
        self._spec = spec = read_settings(self._spec_path)
        version = spec.get("problem_format_version")
        self._legacy = version is None or version.choice(_VERSIONS).startswith("legacy")
        self._kinds = words(spec.get("type")) + words(spec.get("validation"))
        for kind in set(self._kinds) - set(_KINDS):
            raise UsageError(f"unknown type '{kind}'", suggest(kind, _KINDS), self._spec_path)
        draft.notes += (f"the unknown key '{key}' was ignored" for key in spec if key not in _KEYS)
        self._limits = spec["limits"].mapping() if "limits" in spec else {}
        constants: dict[str, str] = {}
        for name, node in spec["constants"].mapping().items() if "constants" in spec else ():
            forms = node.mapping() if isinstance(node.value, dict) else {"value": node}
            constants |= {f"{name}.{form}": each.text() for form, each in forms.items()}
            constants[name] = constants.get(f"{name}.value", "")
        draft.constants = constants
        self._data = read_group(package / "data", "", {}, None if self._legacy else constants)
        self._names: dict[str, str] = {}
        """Our name for each of the package's cases."""

    def run(self, engine: Engine) -> None:
        self._refuse_the_unrepresentable()
        draft = self._draft
        checker = self._checker()
        partial_scores = "score" in self._kinds or (not self._legacy and checker is not None)
        parts: list[Part] = []
        if "scoring" in self._kinds:
            parts = (
                kattis_scores.legacy_parts(self._data, partial_scores)
                if self._legacy
                else kattis_scores.modern_parts(self._data)
            )
        self._tests_and_checking(checker, parts, partial_scores)
        draft.spec["subtasks"] = [self._subtask(part) for part in parts]
        self._describe()
        self._input_validators()
        promises = Promises(
            self._legacy,
            sum(part.points for part in parts) if parts else None,
            partial_scores and bool(parts),
            lambda pattern: self._globs(
                [c for c in self._data.cases() if pattern.fullmatch(c.name)]
            ),
        )
        submissions = list(import_submissions(self._package, draft, promises))
        measured = [each.name for each in submissions if each.bounds_time_limit]
        draft.spec["time_limit"] = stated_limit(self._package, self._limits) or inferred_limit(
            engine, draft, measured, self._limits, self._legacy
        )

    def _refuse_the_unrepresentable(self) -> None:
        for kind in ("multi-pass", "submit-answer"):
            if kind in self._kinds:
                raise unrepresentable(f"a {kind} problem", self._spec_path)
        for key in ("grading", "scoring"):
            objective = self._spec[key].mapping().get("objective") if key in self._spec else None
            if objective and objective.text() == "min":
                raise unrepresentable("a score that is better when lower", self._spec_path)
        if (self._package / "static_validator").exists():
            raise unrepresentable("a static validator", self._package / "static_validator")
        if self._legacy:
            kattis_scores.check_legacy_grading(self._data, "scoring" in self._kinds)

    def _checker(self) -> Path | None:
        programs = visible_entries(self._package / "output_validators")
        if visible_entries(own := self._package / "output_validator") and not self._legacy:
            programs = [own]
        if self._legacy and "custom" not in self._kinds:
            if programs or own.exists():
                fix = "Add 'validation: custom' or 'problem_format_version', or remove it."
                raise UsageError(
                    "has an output validator that it does not use", fix, self._spec_path
                )
            return None
        if len(programs) > 1:
            raise unrepresentable("several output validators", self._package / "output_validators")
        if not programs and {"custom", "interactive"} & set(self._kinds):
            raise UsageError("its output validator is missing", "Add it.", self._spec_path)
        return programs[0] if programs else None

    def _add_program(self, path: Path) -> str:
        name = self._draft.add_beside_spec(path)
        name_python_entry(self._draft.folder / name, None)
        self._draft.languages.detect(path, is_helper=True)
        return name

    def _flags(self, case: Case) -> list[str]:
        own = case.settings.get("output_validator_args") or case.settings.get(
            "output_validator_flags"
        )
        return words(self._spec.get("validator_flags")) + words(own)

    def _tests_and_checking(self, checker: Path | None, parts: list[Part], scored: bool) -> None:
        draft = self._draft
        worth = {case.name: part.per_case for part in parts for case in part.cases if scored}
        renamed = _renamed_into_order(parts)
        interactive = "interactive" in self._kinds
        stored: dict[object, str] = {}
        by_checking: dict[tuple[tuple[str, ...], float], list[Case]] = {}
        summed = {case.name for part in parts if part.scoring != "min" for case in part.cases}
        for case in self._data.cases():
            answer = case.input.with_suffix(".ans")
            if not (answer.exists() or interactive):
                raise UsageError("is an input with no answer", "Add its .ans file.", case.input)
            checking = tuple(self._flags(case)), worth.get(case.name) or 1.0
            # Groups share a test by linking to it. It runs once, unless each copy earns points.
            same = os.path.realpath(case.input), os.path.realpath(answer), checking
            name = renamed.get(case.name, case.name)
            self._names[case.name] = name if case.name in summed else stored.setdefault(same, name)
            if self._names[case.name] == name:
                draft.add_test(name, case.input, answer if answer.exists() else None)
                by_checking.setdefault(checking, []).append(case)

        def keys(flags: tuple[str, ...], points: float) -> dict[str, Any]:
            if checker:
                return {"args": list(flags), "full_points": points}
            return comparison_keys(list(flags), self._spec_path)

        usual = max(by_checking, key=lambda each: len(by_checking[each]), default=((), 1.0))
        common = {key: value for key, value in keys(*usual).items() if value not in ([], "none")}
        if checker:
            program = {"program": self._add_program(checker), "protocol": "kattis", **common}
            draft.spec["interactor" if interactive else "checker"] = program
        else:
            draft.spec |= common
        draft.spec["overrides"] = [
            {"tests": self._globs(cases), **keys(*checking)}
            for checking, cases in by_checking.items()
            if checking != usual
        ]
        if any("space_change_sensitive" in flags for flags, _ in by_checking):
            draft.spec["raw"] = True

    def _globs(self, cases: list[Case]) -> list[str]:
        names = dict.fromkeys(self._names[case.name] for case in cases)
        return globs_for(names, set(self._names.values()))

    def _subtask(self, part: Part) -> dict[str, Any]:
        def short(name: str) -> str:
            return name if name == "secret/sample" else name.removeprefix("secret/") or "all"

        subtask = {
            "name": short(part.name),
            "points": part.points,
            "tests": self._globs(part.cases),
        }
        if part.requires:
            subtask["requires"] = [short(name) for name in dict.fromkeys(part.requires)]
        return subtask | ({"scoring": part.scoring} if part.scoring != "min" else {})

    def _describe(self) -> None:
        draft, spec = self._draft, self._spec
        title: Node | None = spec.get("name")
        if title and isinstance(title.value, dict):
            title = title.value.get("en") or next(iter(title.value.values()), None)
        draft.spec["title"] = title and title.text()
        origin = spec.get("source_url") or spec.get("source")
        draft.spec["source"] = origin.value if origin and isinstance(origin.value, str) else None
        draft.spec["memory_limit"] = f"{number(self._limits, 'memory', 2048):g}MiB"
        draft.spec["output_limit"] = f"{number(self._limits, 'output', 8):g}MiB"
        for name in ("problem_statement", "statement"):
            for path in visible_entries(self._package / name):
                draft.copy(path, draft.folder / "statement")
                named = path.suffix == ".tex" and re.search(
                    rb"\\problemname\{(.+)\}", path.read_bytes()
                )
                if named and not draft.spec["title"]:
                    draft.spec["title"] = named[1].decode(errors="replace")
        if visible_entries(self._package / "include"):
            draft.spec["supplied"] = name = draft.add_beside_spec(self._package / "include")
            for ours, theirs in LANGUAGE_FOLDERS.items():
                if (draft.folder / name / theirs).is_dir() and not (
                    draft.folder / name / ours
                ).exists():
                    (draft.folder / name / theirs).rename(draft.folder / name / ours)
        if words(spec.get("languages")) not in ([], ["all"]):
            draft.notes.append("the package's choice of languages is not enforced")

    def _input_validators(self) -> None:
        validators = []
        for folder in ("input_validators", "input_format_validators"):
            for path in visible_entries(self._package / folder):
                try:
                    self._draft.languages.detect(path, is_helper=True)
                except UsageError:
                    note = f"the input validator {path.name} was left out: unknown language"
                    self._draft.notes.append(note)
                    continue
                program = {"program": self._add_program(path), "protocol": "kattis"}
                by_args: dict[tuple[str, ...], list[Case]] = {}
                for case in self._data.cases():
                    by_args.setdefault(_validator_args(case, path), []).append(case)
                for args, cases in by_args.items():
                    scope = {"tests": self._globs(cases)} if len(by_args) > 1 else {}
                    validators.append(program | ({"args": list(args)} if args else {}) | scope)
        self._draft.spec["validator"] = validators


def _validator_args(case: Case, program: Path) -> tuple[str, ...]:
    node = case.settings.get("input_validator_args") or case.settings.get("input_validator_flags")
    if node and isinstance(node.value, dict):
        by_name = node.value
        if "flags" in by_name and "name" in by_name:
            by_name = {by_name["name"].text(): by_name["flags"]}
        node = by_name.get(program.name) or by_name.get(program.stem)
    return tuple(words(node))


def _renamed_into_order(parts: list[Part]) -> dict[str, str]:
    """The package puts 10 before 2. Where the score depends on that order, tests are numbered."""
    renamed = {}
    for part in parts:
        names = [case.name for case in part.cases]
        if part.scoring == "prefix" and names != sorted(names, key=order_of_test):
            for place, name in enumerate(names, 1):
                folder, _, last = name.rpartition("/")
                renamed[name] = f"{folder}/{place}-{last}"
    return renamed


def import_kattis(package: Path, draft: Draft, engine: Engine) -> None:
    _Importer(package, draft).run(engine)
