"""The functions that `judge` offers to Python programs."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judge.engine.engine import Engine, Job
from judge.engine.options import Options
from judge.languages.language import load_languages
from judge.model.errors import UsageError
from judge.model.events import Event, Notice
from judge.model.expectation import Expectation
from judge.model.problem import Problem, Solution
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.workspace import workspace as workspaces
from judge.workspace.warnings import unused_files

StrPath = str | os.PathLike[str]


def load_problem(problem: StrPath, workspace: StrPath = ".") -> Problem:
    """The problem with this id in the workspace at or above `workspace`, or a folder of tests.

    Raises UsageError for a bad spec or bad test data.
    """
    start = Path(workspace)
    languages = load_languages(workspaces.find_root(start) or start)
    loaded = workspaces.load(os.fspath(problem), start, languages.by_id, languages.encoding)
    for warning in filter(None, (*loaded.warnings, unused_files(loaded))):
        warnings.warn(warning, RuntimeWarning, stacklevel=2)
    return loaded


def load_problems(workspace: StrPath = ".") -> list[Problem]:
    """Every problem of the workspace at or above `workspace`."""
    root = workspaces.find_root(Path(workspace))
    if root is None:
        raise UsageError(
            "no workspace here or above", "Start one with 'judge new ID'.", Path(workspace)
        )
    return [load_problem(name, root) for name in workspaces.problem_ids(root)]


def judge_solution(
    problem: Problem,
    solution: Solution | StrPath,
    *,
    language: str | None = None,
    tests: Sequence[str] = (),
    jobs: int | None = None,
    sandbox: bool = True,
) -> SolutionResult:
    """Judges one of `problem.solutions` against its expected verdict, or a path expecting AC.

    `tests` are globs that choose tests. The result is SKIP if the toolchain is missing. Where the
    machine lacks a protection, a RuntimeWarning says which.
    """
    is_stored = isinstance(solution, Solution)
    if not isinstance(solution, Solution):
        path = Path(os.path.abspath(solution))
        solution = Solution(path.name, path)
    expectation = problem.expectation_of(solution.name) if is_stored else Expectation()
    solution = solution._replace(language=language or solution.language)
    globs = (tests,) if isinstance(tests, str) else tuple(tests)
    options = Options(jobs=jobs or 0, sandbox=sandbox, tests=globs)
    notices: list[str] = []

    def listen(event: Event) -> None:
        if isinstance(event, Notice):
            notices.append(event.text.removeprefix("warning: "))

    with Engine(load_languages(problem.workspace), options, listen) as engine:
        if sandbox and (shortfall := engine.sandbox.protections.shortfall):
            warnings.warn(shortfall, RuntimeWarning, stacklevel=2)
        engine.prepare(problem)
        result = next(engine.judge_all([Job(problem, solution, expectation)]))
    for notice in notices:
        warnings.warn(notice, RuntimeWarning, stacklevel=2)
    # A workspace may hold solutions for toolchains that this machine lacks.
    stored = [each.path for each in problem.solutions]
    excused = result.verdict is not Verdict.SKIP or (is_stored and solution.path in stored)
    return result if excused else replace(result, ok=False)
