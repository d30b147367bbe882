"""The session: workers and a sandbox that are started once, and shared by all jobs."""

import os
import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from judge.authoring.generated_tests import refresh
from judge.engine.engine import Engine, Resources
from judge.engine.judging import judge_job
from judge.languages.language import Languages, load_languages
from judge.model.errors import UsageError
from judge.model.events import Event, Listener, Notice
from judge.model.expectation import Expectation
from judge.model.job import Job, Options
from judge.model.problem import Problem, Solution, Source
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.sandbox.interface import Protections
from judge.workspace.workspace import find_root

StrPath = str | os.PathLike[str]
_DEFAULTS = Options()


def warn_of_notices(event: Event) -> None:
    """Listens for a caller who does not, so that no notice is passed over in silence."""
    if isinstance(event, Notice):
        warnings.warn(event.text.removeprefix("warning: "), RuntimeWarning, stacklevel=2)


class JobFuture(Future[SolutionResult]):
    """The future of one job. Unlike other futures, it can be cancelled while it runs."""

    def __init__(self, engine: Engine, work: Callable[[], SolutionResult]) -> None:
        super().__init__()
        self.job = engine.job
        """The number that this job's events carry."""
        self._engine = engine
        self._work = engine.submit(work)
        self._work.add_done_callback(self._settle)

    def running(self) -> bool:
        return self._work.running() and not self.done()

    def cancel(self) -> bool:
        if cancelled := super().cancel():
            self._engine.cancel()
            self._work.cancel()
        return cancelled

    def _settle(self, work: Future[SolutionResult]) -> None:
        self._engine.close()
        error = CancelledError() if work.cancelled() else work.exception()
        if isinstance(error, CancelledError):
            super().cancel()
        if self.set_running_or_notify_cancel():
            self.set_exception(error) if error else self.set_result(work.result())


class Session:
    """Judges solutions on `jobs` workers, for any number of threads. Use it in a `with` block.

    The settings are those of the `judge.yaml` at or above `workspace` or, without that, of each
    problem's own workspace. `encoding` overrides the one that they state.
    """

    def __init__(
        self,
        jobs: int | None = None,
        sandbox: bool = True,
        workspace: StrPath | None = None,
        encoding: str | None = None,
    ) -> None:
        if jobs and jobs < 0:
            raise UsageError(f"cannot have {jobs} jobs", "Give 1 or more, or leave it out.")
        self.folder = Path(os.path.abspath(workspace or "."))
        self.root = find_root(self.folder)
        self.sandboxed = sandbox
        self._jobs, self._encoding, self._has_workspace = jobs, encoding, workspace is not None
        self._lock = threading.RLock()
        self._resources: Resources | None = None
        self._closed = False
        self._languages: dict[Path | None, Languages] = {}
        self._pending: set[JobFuture] = set()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.close(cancel=error is not None)

    def judge(
        self, problem: Problem, solution: Solution | Source | StrPath, **how: Any
    ) -> SolutionResult:
        """Judges a solution and returns the result. It takes the keywords of `submit`."""
        engine, work = self._job(problem, solution, **how)
        with engine:
            return engine.call(work)

    def submit(
        self, problem: Problem, solution: Solution | Source | StrPath, **how: Any
    ) -> JobFuture:
        """Starts to judge one of `problem.solutions`, a source or a path, and returns at once.

        The keywords are `language`, `tests` (globs that choose tests), `fail_fast` and `on_event`.
        """
        with self._lock:
            self._pending.add(future := JobFuture(*self._job(problem, solution, **how)))
        future.add_done_callback(self._pending.discard)
        return future

    def cancel(self, future: Future[SolutionResult]) -> bool:
        """Stops one job, running or not. Returns False if it had finished."""
        return future.cancel()

    def close(self, cancel: bool = False) -> None:
        """Waits for the submitted jobs, or cancels them, and ends all that the session started."""
        try:
            while self._pending and not cancel:
                self._pending -= wait(self._pending.copy()).done
        finally:
            with self._lock:
                self._closed, resources, self._resources = True, self._resources, None
            if resources:
                resources.close(cleanly=not cancel)

    def languages(self, problem: Problem | None = None) -> Languages:
        """Returns the languages and the settings, which are read once for each workspace."""
        own = problem and not self._has_workspace
        folder = problem.workspace if problem and own else self.root or self.folder
        if folder not in self._languages:
            self._languages[folder] = load_languages(folder, self._encoding)
        return self._languages[folder]

    @property
    def protections(self) -> Protections:
        return self._started().sandbox.protections

    def engine(
        self, on_event: Listener, options: Options = _DEFAULTS, problem: Problem | None = None
    ) -> Engine:
        """Returns the engine for one job of a use case, which must close it."""
        with self._lock:
            first = self._resources is None
            engine = Engine(self._started(), self.languages(problem), options, on_event)
        if first and self.sandboxed and engine.protections.shortfall:
            engine.warn(engine.protections.shortfall)
        return engine

    def _started(self) -> Resources:
        with self._lock:
            if self._closed:
                raise UsageError("the session is closed", "Use it inside its 'with' block.")
            self._resources = self._resources or Resources(self._jobs, self.sandboxed)
            return self._resources

    def _job(
        self,
        problem: Problem,
        solution: Solution | Source | StrPath,
        *,
        language: str | None = None,
        tests: Sequence[str] = (),
        fail_fast: bool = False,
        on_event: Listener | None = None,
    ) -> tuple[Engine, Callable[[], SolutionResult]]:
        if isinstance(solution, Solution):
            expectation = problem.expectation_of(solution.name)
            # A workspace may hold solutions for toolchains that this machine lacks.
            may_skip = any(each.path == solution.path for each in problem.solutions)
        else:
            given = solution if isinstance(solution, Source) else os.path.abspath(solution)
            solution, expectation, may_skip = Solution.of(given), Expectation(), False
        job = Job(problem, solution._replace(language=language or solution.language), expectation)
        globs = (tests,) if isinstance(tests, str) else tuple(tests)
        options = Options(fail_fast=fail_fast, tests=globs)
        engine = self.engine(on_event or warn_of_notices, options, problem)
        return engine, partial(_judge, engine, job, may_skip)


def _judge(engine: Engine, job: Job, may_skip: bool) -> SolutionResult:
    refresh(engine, job.problem)
    result = judge_job(engine, job)
    return result if may_skip or result.verdict is not Verdict.SKIP else replace(result, ok=False)
