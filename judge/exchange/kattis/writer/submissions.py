"""Writes a problem's solutions as the `submissions/` folder of a Kattis package.

A submission's folder promises its verdict, and the format's tools check that promise. So each
solution goes where the package's own grading would put it, which is not always by its verdict here.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judge.engine.engine import Engine
from judge.exchange.files import write_files, write_yaml
from judge.exchange.kattis.writer.dialect import Dialect
from judge.exchange.kattis.writer.groups import PlannedGroup
from judge.exchange.kattis.writer.programs import PYTHON_ENTRIES, write_program
from judge.exchange.notes import Consequence, Loss, Note
from judge.languages.sources import Sources
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict

_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
_PARTIALLY_ACCEPTED = "partially_accepted"
_SCORE_MARGIN = 1e-4
_STARTER = """import os
import runpy

runpy.run_path(os.path.join(os.path.dirname(__file__), {!a}), run_name="__main__")
"""


class SubmissionWriter:
    """Files each solution by its verdict, and records what the format must be told about it."""

    def __init__(self, engine: Engine, problem: Problem, package: Path, dialect: Dialect) -> None:
        self._engine = engine
        self._problem = problem
        self._package = package
        self._dialect = dialect
        self._notes: list[Note] = []
        self._entries: dict[str, dict[str, Any]] = {}
        """The content of 2025-09's `submissions.yaml`."""
        self._domjudge_entries: dict[str, dict[str, str]] = {}
        """The content of DOMjudge's `submissions.json`."""

    def write(
        self, results: Sequence[SolutionResult], groups: Sequence[PlannedGroup]
    ) -> list[Note]:
        """Writes the solutions, given the result of each. Returns the notes on them."""
        is_scored = any(group.subtask for group in groups)
        for solution, result in zip(self._problem.solutions, results, strict=True):
            folder = self._folder_for(solution, result, groups)
            if folder is None:
                self._note_left_out(solution, result)
                continue
            entry = self._write_solution(solution, folder)
            if is_scored and result.tests:
                entry["score"] = _promised_score(result.score)
            if solution == self._problem.solution_rules.reference:
                entry["model_solution"] = True
        self._write_listing()
        if not (self._package / "submissions/accepted").exists():
            self._lose("there is no accepted solution", Consequence.PACKAGE_MAY_BE_REFUSED)
        return self._notes

    def _lose(self, feature: str, consequence: Consequence) -> None:
        self._notes.append(Loss(feature, consequence))

    def _note_left_out(self, solution: Solution, result: SolutionResult) -> None:
        reason = "has no folder in the format" if result.ok else "is not the expected one"
        feature = f"{solution.name} is left out: its verdict, {result.verdict}, {reason}"
        self._lose(feature, Consequence.SOLUTION_NOT_JUDGED)

    def _folder_for(
        self, solution: Solution, result: SolutionResult, groups: Sequence[PlannedGroup]
    ) -> str | None:
        """Returns the folder that promises this result, or None if there is none."""
        if result.verdict is Verdict.SKIP and result.language:
            return self._folder_for_unjudged(solution)
        if not (result.ok and result.tests):
            return None
        folder = _graded_folder(result, groups)
        if self._dialect is Dialect.MODERN and result.verdict.failed:
            return _folder_for_all_failures(result, folder)
        return folder

    def _folder_for_unjudged(self, solution: Solution) -> str | None:
        """Returns the folder of the expected verdict, if the spec expects just one."""
        expected = self._problem.expectation_of(solution.name).verdicts
        if len(expected) != 1 or expected[0] not in _FOLDERS:
            return None
        folder = _FOLDERS[expected[0]]
        feature = f"{solution.name} cannot be run here, and goes to {folder}/ unchecked"
        self._lose(feature, Consequence.PACKAGE_MAY_BE_REFUSED)
        return folder

    def _write_solution(self, solution: Solution, folder: str) -> dict[str, Any]:
        """Writes the solution's own files, and returns its entry for `submissions.yaml`."""
        sources = _without_supplied(self._engine.read(self._problem, solution))
        starts_itself = not sources.has_grader
        is_python_folder = sources.main.endswith(".py") and len(sources.files) > 1
        if is_python_folder and starts_itself:
            starters = dict.fromkeys(PYTHON_ENTRIES, _STARTER.format(sources.main).encode())
            sources = sources._replace(files={**starters, **sources.files})
        included = {path.name for path in self._package.glob("include/*/*")}
        name = write_program(
            self._package / "submissions" / folder, solution.name, sources, reserved=included
        )
        entry = self._entries.setdefault(f"{folder}/{name}", {})
        if starts_itself and sources.main.endswith(".java") and sources.main != "Main.java":
            entry["entrypoint"] = Path(sources.main).stem
        if is_python_folder:
            self._domjudge_entries[f"submissions/{folder}/{name}/"] = {"entry_point": sources.main}
        if self._dialect is Dialect.DOMJUDGE and any("/" in file for file in sources.files):
            feature = f"DOMjudge drops the subfolders of {solution.name}"
            self._lose(feature, Consequence.SOLUTION_MAY_FAIL)
        return entry

    def _write_listing(self) -> None:
        if self._dialect is Dialect.MODERN:
            write_yaml(self._package / "submissions/submissions.yaml", self._entries)
        elif self._dialect is Dialect.DOMJUDGE and self._domjudge_entries:
            content = json.dumps(self._domjudge_entries, indent=1) + "\n"
            write_files(self._package, {"submissions.json": content.encode()})


def _without_supplied(sources: Sources) -> Sources:
    """Returns the sources less the problem's supplied files, which the package holds elsewhere.

    If `main` was a supplied grader, one of the solution's own files takes its place.
    """
    files = {name: code for name, code in sources.files.items() if name not in sources.supplied}
    if not files:
        return sources
    if sources.main in files:
        return sources._replace(files=files)
    main = sources.shown if sources.shown in files else min(files)
    return sources._replace(files=files, main=main)


def _promised_score(score: float) -> int | list[float]:
    """Returns a whole score, or a narrow range: another judge may round a fraction differently."""
    if score == int(score):
        return int(score)
    return [round(max(0, score - _SCORE_MARGIN), 6), round(score + _SCORE_MARGIN, 6)]


def _graded_folder(result: SolutionResult, groups: Sequence[PlannedGroup]) -> str | None:
    """Returns the folder for the verdict that the package's own grading will give a submission."""
    scored = [group for group in groups if group.subtask]
    verdicts_by_group = _verdicts_by_group(result, scored or groups)
    if scored and result.verdict is not Verdict.AC:
        passing = {Verdict.AC, Verdict.PA}
        passes_a_group = any(passing.issuperset(verdicts) for verdicts in verdicts_by_group)
        if result.score > 0 or passes_a_group:
            return _PARTIALLY_ACCEPTED if result.score < result.max_score else None
    for verdicts in verdicts_by_group:
        for verdict in verdicts:
            if verdict.failed:
                return _FOLDERS.get(verdict)
    return _FOLDERS.get(result.verdict)


def _verdicts_by_group(
    result: SolutionResult, groups: Sequence[PlannedGroup]
) -> list[list[Verdict]]:
    verdict_of = {test.name: test.verdict for test in result.tests}
    return [[verdict_of[test.name] for test in (*group.gate, *group.tests)] for group in groups]


def _folder_for_all_failures(result: SolutionResult, graded_folder: str | None) -> str | None:
    """Returns the folder for the 2025-09 format, where every failed test must fit the folder.

    A solution with both WA and TLE, for example, fits only `rejected`.
    """
    failures = {test.verdict for test in result.tests if test.verdict.failed}
    if {_FOLDERS.get(verdict) for verdict in failures} == {graded_folder}:
        return graded_folder
    if graded_folder == _PARTIALLY_ACCEPTED:
        return graded_folder
    if graded_folder and failures <= {Verdict.PA}:
        return graded_folder
    return "rejected"
