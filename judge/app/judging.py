"""Judges many solutions at once, as `run` and `submit` do."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.app.session import Session
from judge.authoring.generated_tests import refresh
from judge.engine.engine import Engine
from judge.engine.judging import judge_all, judge_job, warn_of_idle_globs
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
    with session.engine(on_event, options) as engine:
        checks = engine.map(partial(_check_toolchains, engine), jobs if strict else (), len(jobs))
        problems = {id(job.problem): job.problem for job in jobs}.values()
        sizes = {id(problem): len(problem.chosen_tests(options.tests)) for problem in problems}
        warn_of_idle_globs(engine, problems)
        for problem in problems:
            refresh(engine, problem)
            if options.validate:
                from judge.authoring.validation import InputValidator

                for name, why in InputValidator(engine, problem).invalid_stored_tests():
                    engine.warn(f"the test {name} is invalid: {why}")
        test_count = sum(sizes[id(job.problem)] for job in jobs)
        engine.emit(Stage("judging", test_count, counts_tests=True))
        running = engine.map(partial(_judge, engine), jobs)

        def results() -> Iterator[SolutionResult]:
            list(checks)
            yield from running

        yield results()


def _judge(engine: Engine, job: Job) -> SolutionResult:
    result = judge_job(engine, job)
    if not (job.explain and result.first_failure):
        return result
    from judge.stress.failing_case import with_failing_case

    return with_failing_case(engine, job, result)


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
    """Copies a solution into its problem's, as a folder if it needs files from beside it."""
    from judge.workspace import store

    problem, (name, path, language, _) = job.problem, job.solution
    assert problem.location.workspace
    folder = problem.location.workspace / "solutions" / problem.id
    with session.engine(on_event, options) as engine, temporary_folder() as trial:
        alone = engine.read(
            replace(problem, task=problem.task._replace(supplied=None)), job.solution
        )
        files = dict(alone.files)
        if not path.is_dir():
            if len(files) == 1:
                return store.keep_solution(folder, name, path.read_bytes())
            name, files[engine.read(problem, job.solution).names[0]] = (
                path.stem,
                files.pop(alone.main),
            )
            # A folder is built by other rules than a file, so the copy must pass too.
            copy = Solution.of(store.keep_solution(trial, name, files), language)
            if (result := next(judge_all(engine, [Job(problem, copy)]))).verdict.failed:
                fix = "Put its files into a folder yourself, and submit that."
                raise UsageError(
                    f"not kept: in a folder with its files it gets {result.verdict}", fix, path
                )
        return store.keep_solution(folder, name, files)
