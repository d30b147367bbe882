"""Judges many solutions at once, as `run` and `submit` do."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.app.session import Session
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.model.errors import UsageError
from judge.model.events import Listener, Stage
from judge.model.job import Job, Options
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import SolutionResult
from judge.temporary import temporary_folder


@contextlib.contextmanager
def judge_jobs(
    session: Session, jobs: Sequence[Job], options: Options, strict: bool, on_event: Listener
) -> Iterator[Iterator[SolutionResult]]:
    """Starts on the jobs, and yields an iterator of their results, in order and as they come.

    With `strict`, a solution that cannot be run here is a UsageError, and not SKIP.
    """
    with session.start(jobs, options, on_event) as group:
        engine = group.engine
        # Finding a toolchain can take a while, so it is done beside the other work.
        checks = engine.map(partial(_check_toolchains, engine), jobs if strict else (), len(jobs))
        engine.emit(Stage("judging", group.prepare(), counts_tests=True))
        yield _after(checks, group.results())


def _after(checks: Iterator[None], results: Iterator[SolutionResult]) -> Iterator[SolutionResult]:
    """Yields the results, once every check has passed."""
    list(checks)
    yield from results


def _check_toolchains(engine: Engine, job: Job) -> None:
    engine.toolchain(engine.languages.of_solution(job.solution, job.problem))
    for helper in job.problem.judging_programs:
        engine.toolchain(engine.languages.of_helper(helper))


def stored_jobs(session: Session, problems: Sequence[Problem], language: str | None) -> list[Job]:
    """Returns a job for each stored solution. `language` applies to those that it can run."""
    return [
        Job(problem, _in_language(session, each, language), problem.expectation_of(each.name))
        for problem in problems
        for each in problem.solutions
    ]


def _in_language(session: Session, solution: Solution, name: str | None) -> Solution:
    if not name:
        return solution
    chosen, own = session.languages().named(name), session.languages().of_file(solution.name)
    fits = own and own.family is chosen.family and (own == chosen or not chosen.extensions)
    return solution._replace(language=chosen.id) if fits else solution


def keep_solution(session: Session, job: Job, options: Options, on_event: Listener) -> Path:
    """Copies a solution to its problem's solutions, as a folder if it needs files beside it."""
    from judge.workspace import store

    problem, solution = job.problem, job.solution
    assert problem.location.workspace
    folder = problem.location.workspace / "solutions" / problem.id
    with session.engine(on_event, options) as engine:
        without_graders = replace(problem, task=problem.task._replace(supplied=None))
        sources = engine.read(without_graders, solution)
        files = dict(sources.files)
        if solution.path.is_dir():
            return store.keep_solution(folder, solution.name, files)
        if len(files) == 1:
            return store.keep_solution(folder, solution.name, solution.path.read_bytes())
        name_in_build = engine.read(problem, solution).names[0]
        files[name_in_build] = files.pop(sources.main)
        _require_pass_as_folder(engine, job, files)
        return store.keep_solution(folder, solution.path.stem, files)


def _require_pass_as_folder(engine: Engine, job: Job, files: dict[str, bytes]) -> None:
    """Judges a solution's files as a folder, which is built by other rules than a single file."""
    from judge.workspace import store

    path = job.solution.path
    with temporary_folder() as trial:
        copy = Solution.of(store.keep_solution(trial, path.stem, files), job.solution.language)
        result = next(judge_all(engine, [Job(job.problem, copy)]))
    if result.verdict.failed:
        fix = "Put its files into a folder yourself, and submit that."
        problem = f"not kept: in a folder with its files it gets {result.verdict}"
        raise UsageError(problem, fix, path)
