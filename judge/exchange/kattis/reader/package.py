"""Imports an ICPC/Kattis package: `legacy`, `2023-07-draft` or `2025-09`."""

import math
import re
from dataclasses import replace
from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft
from judge.exchange.kattis.reader import extras, legacy_scores, losses, programs
from judge.exchange.kattis.reader.data import (
    LEGACY_SCORE_KEYS,
    SCORE_KEYS,
    Case,
    number,
    read_data,
    read_settings,
    respelled,
    section,
    text,
    words,
)
from judge.exchange.kattis.reader.domjudge_settings import apply_ini
from judge.exchange.kattis.reader.promises import Promises, add_promise
from judge.exchange.kattis.reader.scores import Part, modern_parts
from judge.exchange.kattis.reader.submissions import Submission, add_submissions
from judge.exchange.kattis.reader.tests import Tests, as_test
from judge.exchange.kattis.reader.time_limit import inferred_limit, stated_limit
from judge.exchange.notes import (
    Consequence,
    UnrepresentableError,
)
from judge.exchange.trial import points_given
from judge.model.checking import Override
from judge.model.errors import UsageError, suggest
from judge.workspace.nodes import Node

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09")
_KINDS = (
    *("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"),
    *("default", "custom", "score"),
)
_SETTINGS = ("problem.yaml", "domjudge-problem.ini", "submissions/submissions.yaml")
_NEEDS_VALIDATOR = {"custom", "interactive", "multi-pass"}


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
        apply_ini(package, draft)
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
        draft.spec["time_limit"] = stated_limit(package, draft, self._limits) or inferred_limit(
            self._engine, draft, timed, self._limits, self._legacy
        )
        self._note_the_rest()

    def _refuse_the_unrepresentable(self) -> None:
        if "submit-answer" in self._kinds:
            raise UnrepresentableError("a submit-answer problem", self._spec_path)
        for key in ("grading", "scoring"):
            if text(section(self._spec, key), "objective") == "min":
                raise UnrepresentableError("a score that is better when lower", self._spec_path)
        for name in ("static_validator", "static_validators"):
            if visible_entries(self._package / name):
                raise UnrepresentableError("a static validator", self._package / name)
        legacy_scores.check_grading(self._data, "scoring" in self._kinds)

    def _output_validator(self) -> Path | None:
        program = programs.find_output_validator(self._package, self._cases, self._legacy)
        is_needed = not _NEEDS_VALIDATOR.isdisjoint(self._kinds)
        if is_needed and not program:
            raise UsageError("its output validator is missing", "Add it.", self._spec_path)
        if program and self._legacy and not is_needed:
            fix = "Add 'validation: custom' or 'problem_format_version', or remove it."
            raise UsageError("has an output validator that it does not use", fix, self._spec_path)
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
        self._draft.lose(
            "no accepted submission shows what a full score is, and the most that the validator "
            "may give each test is taken from 'accept_score' and 'range'",
            Consequence.SCORES_MAY_DIFFER,
        )
        return legacy_scores.deduced_parts(data)

    def _points_given(self, submission: str) -> dict[str, float] | None:
        by_flags: dict[tuple[str, ...], list[str]] = {}
        for case in self._cases:
            by_flags.setdefault(self._flags(case), []).append(case.name)
        overrides = tuple(Override(tuple(names), args=args) for args, names in by_flags.items())
        saved = self._draft.save()
        problem = replace(
            saved,
            tests=tuple(as_test(case, "interactive" in self._kinds) for case in self._cases),
            checking=saved.checking._replace(overrides=overrides),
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
        self._add_statements()

    def _add_statements(self) -> None:
        package, draft = self._package, self._draft
        paths = visible_entries(package / "problem_statement") + visible_entries(
            package / "statement"
        )
        if not paths:  # DOMjudge also looks at the top
            paths = list(package.glob("problem.pdf"))
        for path in paths:
            copy = draft.folder / "statement" / draft.copy(path, draft.folder / "statement")
            if path.suffix != ".tex" or not path.is_file():
                continue
            content = extras.fill_latex_constants(copy.read_bytes(), draft.constants)
            copy.write_bytes(content)
            named = re.search(rb"\\problemname\{(.+)\}", content)
            if named and not draft.spec["title"]:
                draft.spec["title"] = named[1].decode(errors="replace")

    def _note_the_rest(self) -> None:
        package, draft = self._package, self._draft
        draft.notes += losses.of_problem_settings(self._spec)
        draft.notes += losses.of_test_settings(self._data)
        draft.notes += losses.of_folders(package)
        if not self._legacy_groups and "scoring" in self._kinds:
            for key in sorted(self._data.own_keys().intersection(LEGACY_SCORE_KEYS)):
                feature = f"the legacy key '{key}' was ignored beside newer ones"
                draft.lose(feature, Consequence.SCORES_MAY_DIFFER)
        if "scoring" not in self._kinds:
            for key in sorted(self._data.own_keys() & {*SCORE_KEYS, "accept_score"}):
                feature = f"the key '{key}' was ignored: the problem's type is not 'scoring'"
                draft.lose(feature, Consequence.ALL_OR_NOTHING)
        groups = (package / "data" / group.name for group in self._data.groups())
        self._draft.used.update(
            map(package.joinpath, _SETTINGS),
            (each / name for each in groups for name in ("testdata.yaml", "test_group.yaml")),
            (case.input.with_suffix(".yaml") for case in self._cases if not self._legacy),
        )


def import_kattis(package: Path, draft: Draft, engine: Engine) -> None:
    _Importer(package, draft, engine).run()
