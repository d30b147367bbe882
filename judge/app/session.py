"""The session: workers and a sandbox that are started once, and shared by all jobs."""

import os
import sys
import threading
import warnings
import weakref
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from traceback import walk_stack

from judge.authoring.generated_tests import refresh
from judge.engine.engine import Engine, Resources
from judge.engine.judging import judge_job, warn_of_idle_globs
from judge.engine.pool import done_here
from judge.languages.language import Languages
from judge.languages.settings import Settings, load_settings
from judge.model.errors import UsageError
from judge.model.events import Event, Listener, Notice
from judge.model.expectation import Expectation
from judge.model.job import Job, Options
from judge.model.problem import Problem
from judge.model.programs import Solution, Source
from judge.model.results import SolutionResult
from judge.model.units import parse_encoding
from judge.model.verdict import Verdict
from judge.sandbox.interface import Protections
from judge.workspace.workspace import find_root

StrPath = str | os.PathLike[str]
_DEFAULTS = Options()


def warn_of_notices(event: Event) -> None:
    """Listens for a caller who does not, so that no notice is passed over in silence."""
    if isinstance(event, Notice):
        modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
        level = next((n for n, name in enumerate(modules, 1) if not name.startswith("judge.")), 1)
        warnings.warn(event.message, RuntimeWarning, stacklevel=level)


class JobFuture(Future[SolutionResult]):
    """The future of one job. Unlike other futures, it can be cancelled while it runs."""

    def __init__(self, engine: Engine, work: Future[SolutionResult]) -> None:
        super().__init__()
        self.job = engine.job
        """The number that this job's events carry."""
        self._engine = engine
        self._work = work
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
        if not self.folder.exists():
            raise UsageError("no such folder", "Check the path of the workspace.", self.folder)
        try:
            parse_encoding(encoding or "utf-8")
        except ValueError as error:
            raise UsageError(f"unknown encoding '{encoding}'", str(error)) from None
        self.root = find_root(self.folder)
        self.sandboxed = sandbox
        self._jobs, self._encoding, self._has_workspace = jobs, encoding, workspace is not None
        self._lock = threading.RLock()
        self._resources: Resources | None = None
        self._closed = False
        self._settings: dict[Path | None, Settings] = {}
        self._pending: set[JobFuture] = set()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.close(cancel=error is not None)

    def judge(
        self,
        problem: Problem,
        solution: Solution | Source | StrPath,
        *,
        language: str | None = None,
        tests: Sequence[str] = (),
        fail_fast: bool = False,
        run_all: bool = False,
        on_event: Listener | None = None,
    ) -> SolutionResult:
        """Judges one of `problem.solutions`, a source or a path. `tests` holds globs."""
        events: list[Event] = []
        options = _options(tests, fail_fast, run_all)
        listener = on_event or events.append
        future = self._start(problem, solution, language, options, listener, is_awaited=True)
        try:
            return future.result()
        finally:
            future.cancel()  # after Ctrl-C
            for event in events:
                warn_of_notices(event)

    def submit(
        self,
        problem: Problem,
        solution: Solution | Source | StrPath,
        *,
        language: str | None = None,
        tests: Sequence[str] = (),
        fail_fast: bool = False,
        run_all: bool = False,
        on_event: Listener | None = None,
    ) -> JobFuture:
        """Starts what `judge` does, and returns at once."""
        options = _options(tests, fail_fast, run_all)
        return self._start(problem, solution, language, options, on_event or warn_of_notices)

    def cancel(self, future: Future[SolutionResult]) -> bool:
        """Stops one job, running or not. Returns False if it had finished."""
        return future.cancel()

    def close(self, cancel: bool = False) -> None:
        """Waits for the submitted jobs, or cancels them, and ends all that the session started."""
        try:
            is_ours = self._resources and self._resources.owner == os.getpid()
            while self._pending and is_ours and not cancel:
                self._pending -= wait(self._pending.copy()).done
        finally:
            with self._lock:
                self._closed, resources, self._resources = True, self._resources, None
            if resources:
                self._if_forgotten.detach()
                resources.close(cleanly=not cancel)

    def languages(self) -> Languages:
        return self.settings().languages

    def settings(self, problem: Problem | None = None) -> Settings:
        """Returns the settings, which are read once for each workspace."""
        own = problem and not self._has_workspace
        folder = problem.location.workspace if problem and own else self.root or self.folder
        if folder not in self._settings:
            self._settings[folder] = load_settings(folder, self._encoding)
        return self._settings[folder]

    @property
    def protections(self) -> Protections:
        return self._started().sandbox.protections

    def engine(
        self, on_event: Listener, options: Options = _DEFAULTS, settings: Settings | None = None
    ) -> Engine:
        """Returns the engine for one job of a use case, which must close it."""
        with self._lock:
            first = self._resources is None
            engine = Engine(self._started(), settings or self.settings(), options, on_event)
        if first and self.sandboxed and engine.protections.shortfall:
            engine.warn(engine.protections.shortfall)
        return engine

    def _started(self) -> Resources:
        with self._lock:
            if self._closed:
                raise UsageError("the session is closed", "Use it inside its 'with' block.")
            if not self._resources or self._resources.owner != os.getpid():
                self._resources, self._pending = Resources(self._jobs, self.sandboxed), set()
                self._if_forgotten = weakref.finalize(self, self._resources.close)
            return self._resources

    def _start(
        self,
        problem: Problem,
        solution: Solution | Source | StrPath,
        language: str | None,
        options: Options,
        on_event: Listener,
        is_awaited: bool = False,
    ) -> JobFuture:
        if not isinstance(problem, Problem):
            raise UsageError("the problem is not a Problem", "Use load_problem or make_problem.")
        if isinstance(solution, Source) and not all(isinstance(each, str) for each in solution):
            raise UsageError("a Source holds two strings", "Write Source(code, 'python').")
        if isinstance(solution, str) and (not solution or "\n" in solution):
            raise UsageError("the solution is not a path", "Give code as Source(code, 'python').")
        if isinstance(solution, Solution):
            expectation = problem.expectation_of(solution.name)
            # A workspace may hold solutions for toolchains that this machine lacks.
            may_skip = any(each.path == solution.path for each in problem.solutions)
        else:
            given = solution if isinstance(solution, Source) else os.path.abspath(solution)
            solution, expectation, may_skip = Solution.of(given), Expectation(), False
        job = Job(problem, solution._replace(language=language or solution.language), expectation)
        engine = self.engine(on_event, options, self.settings(problem))
        # A worker that waited for another could be waiting for itself.
        start = done_here if is_awaited and engine.on_worker() else engine.submit
        self._pending.add(
            future := JobFuture(engine, start(partial(_judge, engine, job, may_skip)))
        )
        future.add_done_callback(lambda _: self._pending.discard(future))  # keeps the session alive
        return future


def _options(tests: Sequence[str], fail_fast: bool, run_all: bool) -> Options:
    if fail_fast and run_all:
        raise UsageError("fail_fast and run_all contradict each other", "Give one of them.")
    globs = (tests,) if isinstance(tests, str) else tuple(tests or ())
    return Options(fail_fast=fail_fast, run_all=run_all, tests=globs)


def _judge(engine: Engine, job: Job, may_skip: bool) -> SolutionResult:
    refresh(engine, job.problem)
    result = judge_job(engine, job)
    warn_of_idle_globs(engine, [job.problem])
    return result if may_skip or result.verdict is not Verdict.SKIP else replace(result, ok=False)
