"""A problem's solutions as the `submissions/` folder of a Kattis package."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judge.engine.engine import Engine
from judge.exchange.kattis.writer.data import Group, write_yaml
from judge.exchange.kattis.writer.programs import PYTHON_ENTRIES, write_files, write_program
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
_SCORE_MARGIN = 1e-4
_STARTER = """import os
import runpy

runpy.run_path(os.path.join(os.path.dirname(__file__), {!a}), run_name="__main__")
"""


class SubmissionWriter:
    """Files each solution by its verdict, and records what the format must be told about it."""

    def __init__(
        self, engine: Engine, problem: Problem, package: Path, format: str, notes: list[Note]
    ) -> None:
        self._engine = engine
        self._problem = problem
        self._package = package
        self._format = format
        self._notes = notes
        self._promises: dict[str, dict[str, Any]] = {}
        self._domjudge_details: dict[str, dict[str, str]] = {}

    def write(self, results: Sequence[SolutionResult], groups: Sequence[Group]) -> None:
        is_scored = any(group.subtask for group in groups)
        for solution, result in zip(self._problem.solutions, results, strict=True):
            folder = self._folder_for(solution, result, groups)
            if folder is None:
                why = "has no folder in the format" if result.ok else "is not the expected one"
                feature = f"{solution.name} is left out: its verdict, {result.verdict}, {why}"
                self._notes.append(Loss(feature, Consequence.SOLUTION_NOT_JUDGED))
                continue
            promise = self._write_solution(solution, folder)
            if is_scored and result.tests:
                promise["score"] = _promised_score(result.score)
            if solution == self._problem.solution_rules.reference:
                promise["model_solution"] = True
        if self._format == "2025-09":
            write_yaml(self._package / "submissions/submissions.yaml", self._promises)
        if self._format == "domjudge" and self._domjudge_details:
            details = json.dumps(self._domjudge_details, indent=1) + "\n"
            write_files(self._package, {"submissions.json": details.encode()})
        if not (self._package / "submissions/accepted").exists():
            feature = "there is no accepted solution"
            self._notes.append(Loss(feature, Consequence.PACKAGE_MAY_BE_REFUSED))

    def _folder_for(
        self, solution: Solution, result: SolutionResult, groups: Sequence[Group]
    ) -> str | None:
        if result.verdict is Verdict.SKIP and result.language:
            expected = self._problem.expectation_of(solution.name).verdicts
            folder = _FOLDERS.get(expected[0]) if len(expected) == 1 else None
            if folder:
                feature = f"{solution.name} cannot be run here, and goes to {folder}/ unchecked"
                self._notes.append(Loss(feature, Consequence.PACKAGE_MAY_BE_REFUSED))
            return folder
        if not (result.ok and result.tests):
            return None
        folder = _graded_folder(result, groups)
        if self._format != "2025-09" or not result.verdict.failed:
            return folder
        # This version holds every test to the folder's verdict, and not only the first that fails.
        failures = {_FOLDERS.get(test.verdict) for test in result.tests if test.verdict.failed}
        if failures == {folder}:
            return folder
        if any(test.verdict.failed and test.verdict is not Verdict.PA for test in result.tests):
            return folder if folder == "partially_accepted" else "rejected"
        return folder or "rejected"

    def _write_solution(self, solution: Solution, folder: str) -> dict[str, Any]:
        """Writes the solution's own files, and returns its entry for `submissions.yaml`."""
        sources = _without_supplied(self._engine.read(self._problem, solution))
        needs_entry = not sources.has_grader
        is_python_folder = sources.main.endswith(".py") and len(sources.files) > 1
        if is_python_folder and needs_entry:
            starters = dict.fromkeys(PYTHON_ENTRIES, _STARTER.format(sources.main).encode())
            sources = sources._replace(files={**starters, **sources.files})
        included = {path.name for path in self._package.glob("include/*/*")}
        name = write_program(
            self._package / "submissions" / folder, solution.name, sources, reserved=included
        )
        promise = self._promises[f"{folder}/{name}"] = {}
        if sources.main.endswith(".java") and sources.main != "Main.java" and needs_entry:
            promise["entrypoint"] = Path(sources.main).stem
        if is_python_folder:
            self._domjudge_details[f"submissions/{folder}/{name}/"] = {"entry_point": sources.main}
        if self._format == "domjudge" and any("/" in each for each in sources.files):
            feature = f"DOMjudge drops the subfolders of {solution.name}"
            self._notes.append(Loss(feature, Consequence.SOLUTION_MAY_FAIL))
        return promise


def _without_supplied(sources: Sources) -> Sources:
    """Returns the solution's own files, under the names that they have beside the supplied ones."""
    own = {name: each for name, each in sources.files.items() if name not in sources.supplied}
    if sources.main in own or not own:
        return sources._replace(files=own or sources.files)
    return sources._replace(files=own, main=sources.shown if sources.shown in own else min(own))


def _promised_score(score: float) -> int | list[float]:
    # The format compares scores exactly, and another judge may round differently.
    if score == int(score):
        return int(score)
    return [round(max(0, score - _SCORE_MARGIN), 6), round(score + _SCORE_MARGIN, 6)]


def _graded_folder(result: SolutionResult, groups: Sequence[Group]) -> str | None:
    """Returns the folder in which the package's own grading will put a submission."""
    verdicts = {test.name: test.verdict for test in result.tests}
    scored = [group for group in groups if group.subtask]

    def verdicts_in(group: Group) -> list[Verdict]:
        return [verdicts[test.name] for test in (*group.gate, *group.tests)]

    if scored and result.verdict is not Verdict.AC:
        passes_a_group = any(set(verdicts_in(each)) <= {Verdict.AC, Verdict.PA} for each in scored)
        if result.score > 0 or passes_a_group:
            return "partially_accepted" if result.score < result.max_score else None
    for group in scored or groups:
        for verdict in verdicts_in(group):
            if verdict.failed:
                return _FOLDERS.get(verdict)
    return _FOLDERS.get(result.verdict)
