"""The `data/` folder of a Kattis package: the tests in groups that give the same scores."""

import os
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.engine.scoring import Groups
from judge.exchange.kattis.writer.programs import legal_name
from judge.exchange.kattis.writer.validators import Checking, input_flags
from judge.exchange.notes import (
    UnrepresentableError,
)
from judge.model.problem import Problem, Subtask, TestCase
from judge.workspace import text, yaml_files

_NO_POINTS = Subtask("", 0, ())


class Group(NamedTuple):
    folder: str
    tests: list[TestCase]
    subtask: Subtask | None = None
    gate: Mapping[TestCase, bool] = {}
    """The tests to pass first, and for each whether partial points will do."""


class _Case(NamedTuple):
    test: TestCase
    output_flags: tuple[str, ...]
    input_flags: tuple[str, ...]


def groups_of(problem: Problem, is_scored: bool, is_partial: bool) -> list[Group]:
    tests = problem.tests
    samples = [test for test in tests if test.is_sample]
    groups = [Group("sample", samples)]
    if not is_scored:
        return [*groups, Group("secret", [test for test in tests if not test.is_sample] or samples)]
    plan = Groups(problem, tests)
    of_test = dict(zip(tests, plan.of_test, strict=True))
    digits = max(2, len(str(len(plan.subtasks))))
    for number, subtask in enumerate(plan.subtasks, 1):
        needs = {
            t: [s for s in of_test[t] if s.name in plan.requirements[subtask.name]] for t in tests
        }
        gate = {test: all(s.lenient for s in own) for test, own in needs.items() if own}
        # Where all or nothing is earned, a group can simply hold the tests that it requires.
        holds = subtask.scoring == "min" and not is_partial
        own = [test for test in tests if subtask in of_test[test] or (holds and test in gate)]
        folder = f"secret/{number:0{digits}}-{legal_name(subtask.name or 'all')}"
        groups.append(Group(folder, own, subtask, {} if holds else gate))
    strays = [test for test in tests if not (of_test[test] or test.is_sample)]
    if strays:
        groups.append(Group("secret/no-points", strays, _NO_POINTS))
    return groups


def write_yaml(path: Path, settings: Mapping[str, object]) -> None:
    if settings := {
        key: value for key, value in settings.items() if value not in (None, "", [], {})
    }:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml_files.dump(settings), "utf-8")


class DataWriter:
    def __init__(self, problem: Problem, checking: Checking, folder: Path, is_scored: bool) -> None:
        self.paths: dict[str, Path] = {}
        """Where each test was first written, less the extension."""
        self._problem = problem
        self._checking = checking
        self._folder = folder
        self._is_scored = is_scored
        self._numbers = {test.name: number for number, test in enumerate(problem.tests, 1)}

    def _case(self, test: TestCase, *scoring: str) -> _Case:
        own = scoring if self._is_scored and self._checking.is_custom else ()
        flags = (*self._checking.flags(test), *own)
        return _Case(test, flags, tuple(input_flags(self._problem, test)))

    def _gate(self, group: Group, *scoring: str) -> list[_Case]:
        ways = {True: "lenient", False: "strict"}
        return [self._case(test, *scoring, ways[way]) for test, way in group.gate.items()]

    def _write_test(self, folder: Path, test: TestCase) -> Path:
        # Numbered, since the format orders tests as text.
        number = f"{self._numbers[test.name]:0{len(str(len(self._numbers)))}}"
        path = folder / f"{number}-{legal_name(test.name)}".replace(".", "_")
        folder.mkdir(parents=True, exist_ok=True)
        first = self.paths.setdefault(test.name, path)
        for extension, source in ((".in", test.input), (".ans", test.answer)):
            target = path.with_suffix(extension)
            if first != path:
                target.symlink_to(os.path.relpath(first.with_suffix(extension), folder))
                continue
            with text.open_test_file(source, self._problem) as file, target.open("wb") as copy:
                shutil.copyfileobj(file, copy)
        return path

    def write_plain(self, groups: Sequence[Group]) -> None:
        """Writes the tests alone, for a judge that reads no settings beside them."""
        for group in groups:
            for test in group.tests:
                self._write_test(self._folder / group.folder, test)

    def write_legacy(self, groups: Sequence[Group], common_flags: Sequence[str]) -> None:
        """Takes the output validator's flags that `problem.yaml` gives to every test."""
        for group in groups:
            folder, subtask = self._folder / group.folder, group.subtask or _NO_POINTS
            each = subtask.points / (1 if subtask.scoring == "min" else len(group.tests))
            cases = [self._case(test, f"worth={each!r}") for test in group.tests]
            cases = [c._replace(output_flags=c.output_flags[len(common_flags) :]) for c in cases]
            if group.gate:
                in_turn = {"on_reject": "break", "grader_flags": "first_error sum"}
                write_yaml(folder / "testdata.yaml", in_turn)
                gate = self._gate(group, "worth=0")
                gate = [c._replace(output_flags=c.output_flags[len(common_flags) :]) for c in gate]
                self._write_legacy_group(folder / "1-required", gate, _NO_POINTS, 0)
            self._write_legacy_group(
                folder / "2-own" if group.gate else folder, cases, subtask, each
            )
        if self._is_scored:
            # Shares are rounded, and may add up to a hair above the whole.
            most = self._problem.max_score
            if any(group.subtask and group.subtask.scoring != "min" for group in groups):
                most += 1e-4
            whole = {"on_reject": "continue", "range": f"0 {most:.10g}"}
            write_yaml(self._folder / "testdata.yaml", whole | {"grader_flags": "ignore_sample"})
            flags = "first_error accept_if_any_accepted"
            write_yaml(self._folder / "secret/testdata.yaml", whole | {"grader_flags": flags})

    def _write_legacy_group(
        self, folder: Path, cases: list[_Case], subtask: Subtask, worth: float
    ) -> None:
        """Only a group has flags here, so tests whose flags differ go into groups below it."""
        settings: dict[str, object] = {}
        if self._is_scored and cases:
            how = "min" if subtask.scoring == "min" else "accept_if_any_accepted"
            settings["on_reject"] = "continue" if subtask.scoring == "sum" else "break"
            settings |= {"accept_score": worth, "grader_flags": f"first_error {how}"}
        if subtask.scoring == "prefix" and cases:  # which groups below it would not keep
            shared = (f for f in cases[0].input_flags if all(f in c.input_flags for c in cases))
            cases = [
                case._replace(input_flags=flags) for flags in [tuple(shared)] for case in cases
            ]
            if len({case.output_flags for case in cases}) > 1:
                what = f"'overrides' within '{subtask.name}', which scores a prefix"
                raise UnrepresentableError(what, self._problem.location.spec_path)
        runs = [(flags, list(own)) for flags, own in groupby(cases, lambda case: case[1:])]
        write_yaml(folder / "testdata.yaml", settings)
        for number, ((output, given), own) in enumerate(runs, 1):
            place = folder / f"{number:0{len(str(len(runs)))}}" if len(runs) > 1 else folder
            flags = {"output_validator_flags": output, "input_validator_flags": given}
            words = {key: " ".join(value) for key, value in flags.items()}
            write_yaml(place / "testdata.yaml", settings | words)
            for case in own:
                self._write_test(place, case.test)

    def write_modern(self, groups: Sequence[Group]) -> None:
        for group in groups:
            subtask, settings = group.subtask, dict[str, object]()
            if subtask and subtask.scoring == "prefix":
                what = f"'{subtask.name}', which scores a prefix, except with --format legacy"
                raise UnrepresentableError(what, self._problem.location.spec_path)
            if subtask and subtask.points != int(subtask.points):
                what = f"the fractional points of '{subtask.name}', except with --format legacy"
                raise UnrepresentableError(what, self._problem.location.spec_path)
            if group.gate:
                # No group's name starts with a hyphen, so this one comes first.
                gate = f"{group.folder.partition('-')[0]}--required"
                no_points = {"max_score": 0, "score_aggregation": "pass-fail"}
                self._write_modern_group(gate, self._gate(group), no_points)
                settings["require_pass"] = gate
            is_whole = not subtask or (
                subtask.scoring == "min" and not self._problem.judging_programs
            )
            if subtask:
                how = "pass-fail" if is_whole else subtask.scoring
                settings |= {"max_score": int(subtask.points), "score_aggregation": how}
            cases = [self._case(t, "lenient" if is_whole else "multiplier") for t in group.tests]
            self._write_modern_group(group.folder, cases, settings)
        if self._is_scored:
            whole = {"max_score": int(self._problem.max_score)}
            write_yaml(self._folder / "secret/test_group.yaml", whole)

    def _write_modern_group(
        self, name: str, cases: list[_Case], settings: Mapping[str, object]
    ) -> None:
        def as_keys(flags: tuple[tuple[str, ...], ...]) -> dict[str, list[str]]:
            return {"output_validator_args": [*flags[0]], "input_validator_args": [*flags[1]]}

        for usual, _ in Counter(case[1:] for case in cases).most_common(1):
            write_yaml(self._folder / name / "test_group.yaml", {**settings, **as_keys(usual)})
            for case in cases:
                path = self._write_test(self._folder / name, case.test).with_suffix(".yaml")
                if case[1:] != usual:  # an empty list counts here
                    path.write_text(yaml_files.dump(as_keys(case[1:])), "utf-8")
