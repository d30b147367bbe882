"""Writes the `data/` folder of a Kattis package: the planned groups, their tests and their keys.

The arguments `worth=X`, `multiplier`, `lenient` and `strict` tell the adapter how to report a
score. See `exchange/programs/adapter.py`.
"""

import os
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.exchange.files import write_yaml
from judge.exchange.kattis.writer.groups import NO_POINTS, PlannedGroup
from judge.exchange.kattis.writer.output_validator import OutputValidator
from judge.exchange.kattis.writer.programs import legal_name
from judge.exchange.kattis.writer.validators import input_flags
from judge.exchange.notes import UnrepresentableError
from judge.model.problem import Problem, Subtask, TestCase
from judge.workspace import text, yaml_files

_ROUNDING_MARGIN = 1e-4


class _Flags(NamedTuple):
    """The arguments of the validators for one test."""

    output: tuple[str, ...]
    input: tuple[str, ...]

    def as_legacy_keys(self) -> dict[str, str]:
        return {
            "output_validator_flags": " ".join(self.output),
            "input_validator_flags": " ".join(self.input),
        }

    def as_modern_keys(self) -> dict[str, list[str]]:
        return {
            "output_validator_args": list(self.output),
            "input_validator_args": list(self.input),
        }


class _Case(NamedTuple):
    test: TestCase
    flags: _Flags


def _padded(number: int, largest: int) -> str:
    """Returns a number with leading zeros, since the format sorts names as text."""
    return str(number).zfill(len(str(largest)))


class DataWriter:
    """Writes the tests alone, as DOMjudge wants them. The subclasses add the groups' keys."""

    def __init__(
        self, problem: Problem, validator: OutputValidator, folder: Path, *, is_scored: bool
    ) -> None:
        self.paths: dict[str, Path] = {}
        """Where each test was first written, less the extension."""
        self._problem = problem
        self._validator = validator
        self._folder = folder
        self._is_scored = is_scored
        self._numbers = {test.name: number for number, test in enumerate(problem.tests, 1)}

    def write(self, groups: Sequence[PlannedGroup]) -> None:
        for group in groups:
            for test in group.tests:
                self._write_test(self._folder / group.folder, test)

    def _write_test(self, folder: Path, test: TestCase) -> Path:
        """Writes a test, or links to its first copy. Returns its path, less the extension."""
        number = _padded(self._numbers[test.name], len(self._numbers))
        path = folder / f"{number}-{legal_name(test.name)}".replace(".", "_")
        folder.mkdir(parents=True, exist_ok=True)
        first = self.paths.setdefault(test.name, path)
        for extension, source in ((".in", test.input), (".ans", test.answer)):
            target = path.with_suffix(extension)
            if first == path:
                with text.open_test_file(source, self._problem) as file, target.open("wb") as copy:
                    shutil.copyfileobj(file, copy)
            else:
                target.symlink_to(os.path.relpath(first.with_suffix(extension), folder))
        return path

    def _output_flags(self, test: TestCase) -> list[str]:
        """Returns the output validator's arguments that must be written beside the test."""
        return self._validator.flags(test)

    def _case(self, test: TestCase, *scoring_flags: str) -> _Case:
        output = self._output_flags(test)
        if self._is_scored and self._validator.is_custom:
            output += scoring_flags
        return _Case(test, _Flags(tuple(output), tuple(input_flags(self._problem, test))))

    def _gate_cases(self, group: PlannedGroup, *scoring_flags: str) -> list[_Case]:
        return [
            self._case(test, *scoring_flags, "lenient" if is_lenient else "strict")
            for test, is_lenient in group.gate.items()
        ]

    def _refusal(self, feature: str) -> UnrepresentableError:
        return UnrepresentableError(feature, self._problem.location.spec_path)


class LegacyDataWriter(DataWriter):
    """Writes `testdata.yaml` files for the legacy format's default grader.

    A group with a gate has two subgroups, `1-required` and `2-own`, and stops if the first fails.
    """

    def write(self, groups: Sequence[PlannedGroup]) -> None:
        for group in groups:
            self._write_group(group)
        if self._is_scored:
            self._write_total(groups)

    def _output_flags(self, test: TestCase) -> list[str]:
        if self._validator.common_flags:  # which problem.yaml gives to every test
            return []
        return self._validator.flags(test)

    def _write_group(self, group: PlannedGroup) -> None:
        folder = self._folder / group.folder
        subtask = group.subtask or NO_POINTS
        if group.gate:
            keys = {"on_reject": "break", "grader_flags": "first_error sum"}
            write_yaml(folder / "testdata.yaml", keys)
            gate = self._gate_cases(group, "worth=0")
            self._write_cases(folder / "1-required", gate, NO_POINTS, points_per_case=0)
            folder /= "2-own"
        points_per_case = float(subtask.points)
        if subtask.scoring != "min":
            points_per_case /= len(group.tests)
        cases = [self._case(test, f"worth={points_per_case!r}") for test in group.tests]
        self._write_cases(folder, cases, subtask, points_per_case)

    def _write_cases(
        self, folder: Path, cases: list[_Case], subtask: Subtask, points_per_case: float
    ) -> None:
        """Writes a group. Only a group can have flags, so differing tests go into subgroups."""
        if not cases:
            return
        if subtask.scoring == "prefix":
            cases = self._with_equal_flags(cases, subtask)
        keys = _legacy_score_keys(subtask, points_per_case) if self._is_scored else {}
        write_yaml(folder / "testdata.yaml", keys)
        runs = [(flags, list(run)) for flags, run in groupby(cases, key=lambda case: case.flags)]
        for number, (flags, run) in enumerate(runs, 1):
            place = folder / _padded(number, len(runs)) if len(runs) > 1 else folder
            write_yaml(place / "testdata.yaml", {**keys, **flags.as_legacy_keys()})
            for case in run:
                self._write_test(place, case.test)

    def _with_equal_flags(self, cases: list[_Case], subtask: Subtask) -> list[_Case]:
        """Keeps only the input flags that all cases have, since subgroups cannot score a prefix."""
        if len({case.flags.output for case in cases}) > 1:
            raise self._refusal(f"'overrides' within '{subtask.name}', which scores a prefix")
        first = cases[0].flags
        shared = [flag for flag in first.input if all(flag in case.flags.input for case in cases)]
        return [_Case(case.test, _Flags(first.output, tuple(shared))) for case in cases]

    def _write_total(self, groups: Sequence[PlannedGroup]) -> None:
        """Writes the keys of `data/` and of `secret/`, which add up the subtasks."""
        highest = self._problem.max_score
        if any(group.subtask and group.subtask.scoring != "min" for group in groups):
            highest += _ROUNDING_MARGIN  # rounded shares may add up to a hair above the whole
        keys = {"on_reject": "continue", "range": f"0 {highest:.10g}"}
        write_yaml(self._folder / "testdata.yaml", keys | {"grader_flags": "ignore_sample"})
        flags = "first_error accept_if_any_accepted"
        write_yaml(self._folder / "secret/testdata.yaml", keys | {"grader_flags": flags})


def _legacy_score_keys(subtask: Subtask, points_per_case: float) -> dict[str, object]:
    aggregation = "min" if subtask.scoring == "min" else "accept_if_any_accepted"
    return {
        "on_reject": "continue" if subtask.scoring == "sum" else "break",
        "accept_score": points_per_case,
        "grader_flags": f"first_error {aggregation}",
    }


class ModernDataWriter(DataWriter):
    """Writes the `test_group.yaml` files of 2025-09.

    A gate is a group of its own, which the gated group names in `require_pass`.
    """

    def write(self, groups: Sequence[PlannedGroup]) -> None:
        for group in groups:
            if group.subtask:
                self._write_scored_group(group, group.subtask)
            else:
                cases = [self._case(test, "lenient") for test in group.tests]
                self._write_cases(group.folder, cases, keys={})
        if self._is_scored:
            keys = {"max_score": int(self._problem.max_score)}
            write_yaml(self._folder / "secret/test_group.yaml", keys)

    def _write_scored_group(self, group: PlannedGroup, subtask: Subtask) -> None:
        remedy = "except with --format legacy"
        if subtask.scoring == "prefix":
            raise self._refusal(f"'{subtask.name}', which scores a prefix, {remedy}")
        if subtask.points != int(subtask.points):
            raise self._refusal(f"the fractional points of '{subtask.name}', {remedy}")
        keys: dict[str, object] = {}
        if group.gate:
            keys["require_pass"] = self._write_gate(group)
        is_pass_fail = subtask.scoring == "min" and not self._problem.judging_programs
        keys["max_score"] = int(subtask.points)
        keys["score_aggregation"] = "pass-fail" if is_pass_fail else subtask.scoring
        scoring_flag = "lenient" if is_pass_fail else "multiplier"
        cases = [self._case(test, scoring_flag) for test in group.tests]
        self._write_cases(group.folder, cases, keys)

    def _write_gate(self, group: PlannedGroup) -> str:
        """Writes the gate of a group such as `secret/02-big` as `secret/02--required`."""
        # No subtask's name starts with a hyphen, so the gate is sorted before its group.
        numbered, _, _ = group.folder.partition("-")
        name = f"{numbered}--required"
        keys = {"max_score": 0, "score_aggregation": "pass-fail"}
        self._write_cases(name, self._gate_cases(group), keys)
        return name

    def _write_cases(self, name: str, cases: list[_Case], keys: Mapping[str, object]) -> None:
        """Writes a group with its commonest flags. A test with other flags gets its own file."""
        if not cases:
            return
        folder = self._folder / name
        usual, _ = Counter(case.flags for case in cases).most_common(1)[0]
        write_yaml(folder / "test_group.yaml", {**keys, **usual.as_modern_keys()})
        for case in cases:
            path = self._write_test(folder, case.test)
            if case.flags != usual:
                # An empty list is written too, since it replaces the group's.
                content = yaml_files.dump(case.flags.as_modern_keys())
                path.with_suffix(".yaml").write_text(content, "utf-8")
