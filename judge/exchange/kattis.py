"""Imports an ICPC/Kattis package: `legacy`, `2023-07-draft` or `2025-09`."""

import math
import re
from dataclasses import replace
from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange import kattis_extras as extras
from judge.exchange import kattis_legacy_scores as legacy_scores
from judge.exchange import kattis_programs as programs
from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft, unrepresentable
from judge.exchange.kattis_data import (
    LEGACY_SCORE_KEYS,
    SCORE_KEYS,
    Case,
    number,
    read_data,
    read_settings,
    respelled,
    section,
    text,
    unknown_keys,
    words,
)
from judge.exchange.kattis_promises import Promises, add_promise
from judge.exchange.kattis_scores import Part, modern_parts
from judge.exchange.kattis_submissions import Submission, add_submissions
from judge.exchange.kattis_tests import Tests, as_test
from judge.exchange.kattis_time import inferred_limit, stated_limit
from judge.exchange.trial import points_given
from judge.model.errors import UsageError, suggest
from judge.model.problem import Override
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
_SETTINGS = ("problem.yaml", "domjudge-problem.ini", "submissions/submissions.yaml")
_LIMITS = (
    *("time_limit", "time_multiplier", "time_multipliers", "time_resolution", "time_safety_margin"),
    *("memory", "output", "validation_time", "validation_passes"),
)


class _Importer:
    def __init__(self, package: Path, draft: Draft, engine: Engine) -> None:
        self._package = package
        self._draft = draft
        self._engine = engine
        self._spec_path = package / "problem.yaml"
        self._spec = spec = respelled(read_settings(self._spec_path))
        version = spec.get("problem_format_version")
        self._version = version.choice(_VERSIONS) if version else "legacy"
        self._legacy = self._version.startswith("legacy")
        self._kinds = words(spec.get("type")) + words(spec.get("validation"))
        for kind in set(self._kinds) - set(_KINDS):
            raise UsageError(f"unknown type '{kind}'", suggest(kind, _KINDS), self._spec_path)
        self._limits = section(spec, "limits")
        constants: dict[str, str] = {}
        for name, node in spec["constants"].mapping().items() if "constants" in spec else ():
            forms = node.mapping() if isinstance(node.value, dict) else {"value": node}
            constants |= {f"{name}.{form}": each.text() for form, each in forms.items()}
            constants[name] = constants.get(f"{name}.value", "")
        draft.constants = constants
        # The oldest packages set the groups' scores here.
        forced = {k: v for k, v in section(spec, "grading").items() if k in LEGACY_SCORE_KEYS}
        self._data = read_data(package / "data", forced, None if self._legacy else constants)
        self._cases = list(self._data.cases())
        extras.require_generated(package, sum(c.name.startswith("secret") for c in self._cases))
        # Drafts were graded by the legacy keys for years, so the keys decide and not the version.
        keys = self._data.own_keys()
        self._legacy_groups = keys.isdisjoint(SCORE_KEYS) and (
            self._legacy or not keys.isdisjoint(("accept_score", "range", "grader_flags"))
        )
        self._refuse_the_unrepresentable()
        self._validator = self._output_validator()
        self._partial = "scoring" in self._kinds and (
            "score" in self._kinds or (not self._legacy and self._validator is not None)
        )

    def run(self) -> None:
        package, draft, cases = self._package, self._draft, self._cases
        interactive = "interactive" in self._kinds
        validation_time = number(self._limits, "validation_time", 60)
        self._describe()
        if "multi-pass" in self._kinds:
            draft.spec["passes"] = int(number(self._limits, "validation_passes", 2))
        entry = None
        if self._validator:
            entry = programs.add_validator(draft, self._validator, validation_time)
            draft.spec["interactor" if interactive else "checker"] = entry
        if any("space_change_sensitive" in self._flags(case) for case in cases):
            draft.spec["raw"] = True
        programs.add_included_files(package, draft)
        submissions = list(add_submissions(package, draft, self._engine))

        parts = self._parts(submissions)
        # A case outside every part is worth nothing. Parts that are only requirements come first.
        worth = {case.name: part.per_case for part in parts for case in part.cases}
        checking = {
            case.name: (self._flags(case), worth.get(case.name, 0.0) if self._partial else 1.0)
            for case in cases
        }
        tests = Tests(draft, parts, checking, self._spec_path)
        tests.store(cases, interactive or "multi-pass" in self._kinds)
        extras.add_extras(package, draft)
        tests.write_checking(entry)
        tests.write_subtasks(partial_passes=self._partial and self._legacy_groups)
        programs.add_input_validators(package, draft, cases, tests.globs, validation_time)

        promises = Promises(
            self._legacy or (self._legacy_groups and bool(parts)),
            sum(part.points for part in parts) if parts else None,
            self._partial,
            lambda pattern: tests.globs([case for case in cases if pattern.fullmatch(case.name)]),
        )
        timed = [each.name for each in submissions if add_promise(draft, each, promises)]
        draft.spec["time_limit"] = stated_limit(package, self._limits) or inferred_limit(
            self._engine, draft, timed, self._limits, self._legacy
        )
        self._note_the_rest()

    def _refuse_the_unrepresentable(self) -> None:
        if "submit-answer" in self._kinds:
            raise unrepresentable("a submit-answer problem", self._spec_path)
        for key in ("grading", "scoring"):
            if text(section(self._spec, key), "objective") == "min":
                raise unrepresentable("a score that is better when lower", self._spec_path)
        if (self._package / "static_validator").exists():
            raise unrepresentable("a static validator", self._package / "static_validator")
        legacy_scores.check_grading(self._data, "scoring" in self._kinds)

    def _output_validator(self) -> Path | None:
        program = programs.find_output_validator(self._package, self._cases, self._legacy)
        if self._legacy and "custom" not in self._kinds:
            if program or (self._package / "output_validator").exists():
                fix = "Add 'validation: custom' or 'problem_format_version', or remove it."
                raise UsageError(
                    "has an output validator that it does not use", fix, self._spec_path
                )
        elif not program and {"custom", "interactive", "multi-pass"} & set(self._kinds):
            raise UsageError("its output validator is missing", "Add it.", self._spec_path)
        return program

    def _flags(self, case: Case) -> tuple[str, ...]:
        own = programs.arguments_for(self._validator, case.validator_setting("output"))
        return (*words(self._spec.get("validator_flags")), *own)

    def _parts(self, submissions: list[Submission]) -> list[Part]:
        data = self._data
        if "scoring" not in self._kinds:
            return []
        if not self._legacy_groups:
            return modern_parts(data, self._version.startswith("2023"), self._partial)
        if not self._partial:
            return legacy_scores.fixed_parts(data)
        bounded = math.isfinite(legacy_scores.full_score(data))
        must_score = "score" in self._kinds
        accepted = [each.name for each in submissions if each.folder == "accepted"]
        for name in accepted if bounded or not must_score else ():
            given = self._points_given(name)
            if given == {} and not must_score:
                return legacy_scores.fixed_parts(data)
            if given and (parts := legacy_scores.measured_parts(data, given)):
                return parts
        self._draft.notes.append(
            "no accepted submission shows what a full score is, so the most that the validator "
            "may give each test is taken from 'accept_score' and 'range'"
        )
        return legacy_scores.deduced_parts(data)

    def _points_given(self, submission: str) -> dict[str, float] | None:
        by_flags: dict[tuple[str, ...], list[str]] = {}
        for case in self._cases:
            by_flags.setdefault(self._flags(case), []).append(case.name)
        problem = replace(
            self._draft.save(),
            tests=tuple(as_test(case, "interactive" in self._kinds) for case in self._cases),
            overrides=tuple(Override(tuple(names), args=args) for args, names in by_flags.items()),
        )
        return points_given(self._engine, problem, submission)

    def _describe(self) -> None:
        draft, spec = self._draft, self._spec
        title: Node | None = spec.get("name")
        if title and isinstance(title.value, dict):
            title = title.value.get("en") or next(iter(title.value.values()), None)
        draft.spec["title"] = title and title.text()
        origin = spec.get("source_url") or spec.get("source")
        draft.spec["source"] = origin.value if origin and isinstance(origin.value, str) else None
        draft.spec["about"] = extras.about(spec)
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

    def _note_the_rest(self) -> None:
        package, notes = self._package, self._draft.notes
        unknown = [key for key in self._spec if key not in _KEYS] + unknown_keys(self._data)
        notes += (f"the unknown key '{key}' was ignored" for key in unknown)
        if not self._legacy_groups and "scoring" in self._kinds:
            ignored = sorted(self._data.own_keys().intersection(LEGACY_SCORE_KEYS))
            notes += (f"the legacy key '{key}' was ignored beside newer ones" for key in ignored)
        if words(self._spec.get("languages")) not in ([], ["all"]):
            notes.append("the package's choice of languages is not enforced")
        if limits := [key for key in self._limits if key not in _LIMITS]:
            notes.append(f"these limits are not enforced: {', '.join(limits)}")
        groups = (package / "data" / group.name for group in self._data.groups())
        self._draft.used.update(
            map(package.joinpath, _SETTINGS),
            (each / name for each in groups for name in ("testdata.yaml", "test_group.yaml")),
            (case.input.with_suffix(".yaml") for case in self._cases if not self._legacy),
        )


def import_kattis(package: Path, draft: Draft, engine: Engine) -> None:
    _Importer(package, draft, engine).run()
