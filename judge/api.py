"""The functions that `judge` offers to Python programs."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.app import problems
from judge.app.session import Session, StrPath, warn_of_notices
from judge.model.errors import UsageError
from judge.model.events import Notice
from judge.model.problem import Problem
from judge.model.programs import Solution, Source
from judge.model.results import SolutionResult
from judge.workspace.in_memory import Pair, problem_from


def load_problem(problem: StrPath, workspace: StrPath = ".") -> Problem:
    """Returns the problem with this id in the workspace at or above `workspace`, or a folder's.

    Raises UsageError for a bad spec or bad test data.
    """
    return problems.load_problem(
        Session(workspace=workspace), os.fspath(problem), problems.Wanted(), warn_of_notices
    )


def load_problems(workspace: StrPath = ".") -> list[Problem]:
    """Returns every problem of the workspace at or above `workspace`."""
    session = Session(workspace=workspace)
    if session.root is None:
        fix = "Start one with 'judge new ID'."
        raise UsageError("no workspace here or above", fix, Path(workspace))
    ids = problems.problem_ids(session)
    return [
        problems.load_problem(session, each, problems.Wanted(), warn_of_notices) for each in ids
    ]


def make_problem(tests: Iterable[Pair] | Mapping[str, Pair], **spec: object) -> Problem:
    """Returns a problem with these inputs and answers. The keywords are keys of the spec."""
    known_languages: Collection[str] = ()
    if "languages" in spec or "language_limits" in spec:  # only then are the settings worth reading
        known_languages = Session().languages().by_id
    problem = problem_from(tests, spec, known_languages)
    for warning in problem.warnings:
        warn_of_notices(Notice.warning(warning))
    return problem


def problem_from_row(row: Mapping[str, Any]) -> Problem:
    """Returns the problem in a data set's row, in any shape that `judge batch` reads.

    Samples are judged on it as `batch` would judge them. Raises UsageError for a bad row.
    """
    from judge.datasets.answers import with_answers
    from judge.datasets.sets import id_of, read_row

    if not isinstance(row, Mapping):
        raise UsageError("the row is not a dictionary", "Parse its JSON first.")
    with Session() as session:
        read = read_row(row, session.languages().by_id, folder=None)
        problem = replace(read.problem, id=id_of(row, position=0))
        if read.reference:
            with session.engine(warn_of_notices) as engine:
                problem = with_answers(engine, problem, read.reference)
    for warning in filter(None, (read.warning, *problem.warnings)):
        warn_of_notices(Notice.warning(warning))
    return problem


def judge_solution(
    problem: Problem,
    solution: Solution | Source | StrPath,
    *,
    language: str | None = None,
    tests: Sequence[str] = (),
    jobs: int | None = None,
    sandbox: bool = True,
) -> SolutionResult:
    """Judges one solution in a session of its own; see `Session.judge`."""
    with Session(jobs, sandbox) as session:
        return session.judge(problem, solution, language=language, tests=tests)
