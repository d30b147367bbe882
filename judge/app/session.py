"""The session: workers and a sandbox that are started once, and shared by all jobs."""

import os
import sys
import threading
import warnings
import weakref
from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from traceback import walk_stack
from typing import TYPE_CHECKING

from judge.app.jobs import JobFuture, JobGroup
from judge.engine.engine import Engine, Resources
from judge.engine.pool import done_here
from judge.languages.language import Languages
from judge.languages.settings import Settings, load_settings
from judge.model.errors import UsageError
from judge.model.events import Event, Listener, Notice
from judge.model.job import Job, Options
from judge.model.problem import Problem
from judge.model.programs import Solution, Source
from judge.model.results import SolutionResult
from judge.model.units import parse_encoding
from judge.model.verdict import Verdict
from judge.sandbox.interface import Protections
from judge.workspace.workspace import find_root

if TYPE_CHECKING:
    from judge.app.running import RunResult

StrPath = str | os.PathLike[str]
_DEFAULT_OPTIONS = Options()


def warn_of_notices(event: Event) -> None:
    """Turns a notice into a RuntimeWarning. This is the listener of a caller who gives none."""
    if isinstance(event, Notice):
        warnings.warn(event.message, RuntimeWarning, stacklevel=_level_of_caller())


def _level_of_caller() -> int:
    """Returns the `stacklevel` that points a warning at the first frame outside this package."""
    for level, (frame, _) in enumerate(walk_stack(sys._getframe(1)), 1):
        if not frame.f_globals.get("__name__", "").startswith("judge."):
            return level
    return 1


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
        """The folder from which relative paths start."""
        if not self.folder.exists():
            raise UsageError("no such folder", "Check the path of the workspace.", self.folder)
        try:
            parse_encoding(encoding or "utf-8")
        except ValueError as error:
            raise UsageError(f"unknown encoding '{encoding}'", str(error)) from None
        self.root = find_root(self.folder)
        """The workspace at or above `folder`, if there is one."""
        self.sandboxed = sandbox
        self._workers = jobs
        self._encoding = encoding
        self._is_workspace_stated = workspace is not None
        self._lock = threading.RLock()
        self._resources: Resources | None = None
        self._is_closed = False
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
        """Judges one of `problem.solutions`, a `Source` or a path, and returns the result.

        `tests` holds globs that choose tests. With `fail_fast`, any failure skips the remaining
        tests. With `run_all`, not even a TLE does.
        """
        # Warnings are raised on the caller's thread, so that they point at the caller's line.
        events: list[Event] = []
        job = _job_for(problem, solution, language)
        options = _options(tests, fail_fast, run_all)
        future = self._future_of(job, options, on_event or events.append, is_awaited=True)
        try:
            return future.result()
        finally:
            future.cancel()  # which stops the job after Ctrl-C, and otherwise does nothing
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
        """Starts what `judge` does, and returns a future for the result at once."""
        job = _job_for(problem, solution, language)
        options = _options(tests, fail_fast, run_all)
        return self._future_of(job, options, on_event or warn_of_notices, is_awaited=False)

    def run(
        self,
        solution: Solution | Source | StrPath,
        stdin: str | bytes | None = "",
        *,
        time_limit: float | str = 2,
        memory_limit: float | str = 256,
        output_limit: float | str = 64,
        language: str | None = None,
    ) -> "RunResult":
        """Runs a program once on `stdin`, and returns all that it printed.

        The limits are written as in a spec.
        """
        from judge.app.running import run_once
        from judge.workspace.in_memory import problem_from

        limits = {
            "time_limit": time_limit,
            "memory_limit": memory_limit,
            "output_limit": output_limit,
        }
        problem = problem_from([(stdin or "", "")], {**limits, "raw": True}, languages=())
        job = _job_for(problem, solution, language)
        with self.engine(warn_of_notices, Options(keeps_to_one_worker=True)) as engine:
            return engine.run_on_a_worker(partial(run_once, engine, problem, job.solution))

    def cancel(self, future: Future[SolutionResult]) -> bool:
        """Stops one job, running or not. Returns False if it had finished."""
        return future.cancel()

    def close(self, cancel: bool = False) -> None:
        """Waits for the submitted jobs, or cancels them, and ends all that the session started."""
        try:
            if not cancel:
                self._wait_for_jobs()
        finally:
            with self._lock:
                self._is_closed = True
                resources = self._resources
                self._resources = None
            if resources:
                self._close_when_forgotten.detach()
                resources.close(cleanly=not cancel)

    def _wait_for_jobs(self) -> None:
        if self._resources is None or self._resources.is_inherited:
            return
        while self._pending:  # a job's callback may submit another
            self._pending -= wait(self._pending.copy()).done

    # The rest serves the use cases in this package, and is not part of the public API.

    def start(self, jobs: Sequence[Job], options: Options, on_event: Listener) -> JobGroup:
        """Returns a group in which to judge these jobs, with the first one's settings."""
        settings = self.settings(jobs[0].problem if jobs else None)
        return JobGroup(self.engine(on_event, options, settings), jobs)

    def engine(
        self,
        on_event: Listener,
        options: Options = _DEFAULT_OPTIONS,
        settings: Settings | None = None,
    ) -> Engine:
        """Returns a new engine for a use case, which must close it."""
        with self._lock:
            is_first = self._resources is None
            engine = Engine(self._started(), settings or self.settings(), options, on_event)
        if is_first and self.sandboxed and engine.protections.shortfall:
            engine.warn(engine.protections.shortfall)
        return engine

    def settings(self, problem: Problem | None = None) -> Settings:
        """Returns the settings that apply to a problem. They are read once for each workspace."""
        folder: Path | None = self.root or self.folder
        if problem and not self._is_workspace_stated:
            folder = problem.location.workspace
        if folder not in self._settings:
            self._settings[folder] = load_settings(folder, self._encoding)
        return self._settings[folder]

    def languages(self) -> Languages:
        return self.settings().languages

    @property
    def protections(self) -> Protections:
        """Returns what the sandbox enforces on this machine."""
        return self._started().sandbox.protections

    def _started(self) -> Resources:
        """Returns the resources, and starts them on first use, or in a newly forked process."""
        with self._lock:
            if self._is_closed:
                raise UsageError("the session is closed", "Use it inside its 'with' block.")
            if self._resources is None or self._resources.is_inherited:
                self._resources = Resources(self._workers, self.sandboxed)
                self._pending = set()
                self._close_when_forgotten = weakref.finalize(self, self._resources.close)
            return self._resources

    def _future_of(
        self, job: Job, options: Options, on_event: Listener, is_awaited: bool
    ) -> JobFuture:
        group = self.start([job], options, on_event)
        work = partial(_only_result, group, job)
        if is_awaited and group.engine.on_worker():
            started = done_here(work)  # a worker that waited for another could wait for itself
        else:
            started = group.engine.submit(work)
        future = JobFuture(group.engine, started)
        self._pending.add(future)
        # The callback also keeps the session alive for as long as the job runs.
        future.add_done_callback(lambda _: self._pending.discard(future))
        return future


def _job_for(problem: Problem, given: Solution | Source | StrPath, language: str | None) -> Job:
    """Checks the arguments of the public methods, and makes a job of them."""
    if not isinstance(problem, Problem):
        raise UsageError("the problem is not a Problem", "Use load_problem or make_problem.")
    if isinstance(given, Solution):
        solution = given._replace(language=language or given.language)
        return Job(problem, solution, problem.expectation_of(solution.name))
    if isinstance(given, Source):
        if not isinstance(given.code, str) or not isinstance(given.language, str):
            raise UsageError("a Source holds two strings", "Write Source(code, 'python').")
        return Job(problem, Solution.of(given, language))
    if isinstance(given, str) and (not given or "\n" in given):
        raise UsageError("the solution is not a path", "Give code as Source(code, 'python').")
    return Job(problem, Solution.of(os.path.abspath(given), language), is_required=True)


def _options(tests: Sequence[str], fail_fast: bool, run_all: bool) -> Options:
    if fail_fast and run_all:
        raise UsageError("fail_fast and run_all contradict each other", "Give one of them.")
    globs = (tests,) if isinstance(tests, str) else tuple(tests or ())
    return Options(fail_fast=fail_fast, run_all=run_all, tests=globs)


def _only_result(group: JobGroup, job: Job) -> SolutionResult:
    group.prepare()
    result = next(group.results())
    # A workspace may hold solutions for toolchains that this machine lacks. Others must be run.
    is_stored = any(job.solution.path == stored.path for stored in job.problem.solutions)
    if result.verdict is Verdict.SKIP and (job.is_required or not is_stored):
        return replace(result, ok=False)
    return result
