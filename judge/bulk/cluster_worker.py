"""What runs on a Dask worker: the same engine and sandbox as on one machine.

A worker keeps a `WorkerState` for each command, with its sandbox and its copies of the problems.
A command ends its states with `finish`. If it was killed first, the next command does that.
"""

import contextlib
import io
import threading
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from judge.bulk.identity import judge_identity, libraries_identity
from judge.bulk.portable import placed_at
from judge.bulk.workers import WorkItem
from judge.engine.engine import Engine, Resources
from judge.languages.settings import Settings
from judge.model.errors import JudgeError, ToolchainMissingError
from judge.model.events import Event, Notice
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.temporary import temporary_folder

_MOST_PROBLEMS = 32
_ENDED = "the command that sent this task has ended"
_IDENTITY = judge_identity()
"""Taken on import, since the files may be upgraded under a worker that runs the old code."""


class UnfitWorkerError(Exception):
    """Its arguments are a worker's address, and why that must not judge."""


@dataclass(frozen=True)
class CommandSetup:
    """What all the tasks of one command share."""

    token: str
    """The id of the command's Dask client."""
    user_settings: Settings
    options: Options
    sandboxed: bool
    version: str = _IDENTITY


@dataclass(frozen=True)
class ProblemArchive:
    digest: str
    problem: Problem
    includes: tuple[Path, ...]
    zipped: bytes


class WorkerState:
    """A worker's engines and problems for one command."""

    def __init__(self, settings: CommandSetup, parent: Path) -> None:
        self._settings = settings
        self._cleanup = contextlib.ExitStack()
        self._folder = self._cleanup.enter_context(temporary_folder(parent))
        self._is_closed = False
        self._lock = threading.Lock()
        self._ready: dict[str, Problem] = {}
        self._engines: dict[tuple[Path, ...], Engine] = {}
        self.notices: list[Notice] = []

    def _listen(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.notices.append(event)

    @cached_property
    def _resources(self) -> Resources:
        resources = Resources(1, self._settings.sandboxed)
        self._cleanup.callback(resources.close)
        return resources

    def _require_open(self) -> None:
        if self._is_closed:
            raise JudgeError(_ENDED)

    def engine(self, includes: tuple[Path, ...] = ()) -> Engine:
        settings = self._settings.user_settings._replace(includes=includes)
        return Engine(self._resources, settings, self._settings.options, self._listen)

    def shortfall(self) -> str:
        if self._settings.version != _IDENTITY:
            return f"it has judge {_IDENTITY}, not {self._settings.version}"
        if not self._settings.sandboxed:
            return ""
        with self._lock:
            self._require_open()
            return self._resources.sandbox.protections.shortfall

    def open(self, archive: ProblemArchive) -> tuple[Engine, Problem]:
        with self._lock:
            self._require_open()
            if archive.digest not in self._ready:
                root = self._folder / archive.digest
                if not root.exists():
                    _unpack(archive, root)
                if archive.includes not in self._engines:
                    includes = tuple(root / each for each in archive.includes)
                    self._engines[archive.includes] = self.engine(includes)
                if len(self._ready) == _MOST_PROBLEMS:
                    del self._ready[next(iter(self._ready))]
                self._ready[archive.digest] = placed_at(archive.problem, root)
            return self._engines[archive.includes], self._ready[archive.digest]

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        self._cleanup.close()


def _unpack(archive: ProblemArchive, root: Path) -> None:
    """Unpacks under another name first, so that a full disk cannot leave half a test in use."""
    draft = root.with_suffix(".draft")
    zipfile.ZipFile(io.BytesIO(archive.zipped)).extractall(draft)
    (draft / archive.problem.tests_folder).mkdir(parents=True, exist_ok=True)
    draft.rename(root)


class _Commands:
    """The states of the commands that use one worker, by their tokens."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._states: dict[str, WorkerState] = {}
        self._finished: set[str] = set()

    def tokens(self) -> list[str]:
        with self._lock:
            return list(self._states)

    def state(self, settings: CommandSetup, parent: Path) -> WorkerState:
        with self._lock:
            # A task that was still queued must not bring a state back, as nobody would close it.
            if settings.token in self._finished:
                raise JudgeError(_ENDED)
            if settings.token not in self._states:
                self._states[settings.token] = WorkerState(settings, parent)
            return self._states[settings.token]

    def finish(self, token: str) -> None:
        with self._lock:
            self._finished.add(token)
            state = self._states.pop(token, None)
        if state:
            state.close()


def _commands(worker: Any) -> _Commands:
    commands: _Commands = vars(worker).setdefault("judge_commands", _Commands())
    return commands


def _state(worker: Any, settings: CommandSetup) -> WorkerState:
    return _commands(worker).state(settings, Path(worker.local_directory))


def survey(settings: CommandSetup, language: str | None, dask_worker: Any) -> tuple[str, str]:
    """Returns what keeps this worker from judging, if anything, and its toolchain."""
    state = _state(dask_worker, settings)
    if language is None:
        return state.shortfall(), _IDENTITY
    engine, wanted = state.engine(), settings.user_settings.languages.by_id[language]
    try:
        return "", engine.toolchain(wanted).identity + libraries_identity(engine, wanted)
    except ToolchainMissingError as error:
        return error.problem, ""


def judge_task(
    settings: CommandSetup, task: WorkItem, archive: ProblemArchive
) -> tuple[SolutionResult, list[Notice]]:
    """Returns the task's result, and all that this worker has had to warn of."""
    from distributed import get_worker

    worker = get_worker()
    state = _state(worker, settings)
    if shortfall := state.shortfall():  # it joined after the survey
        raise UnfitWorkerError(worker.address, shortfall)
    engine, problem = state.open(archive)
    result = task._replace(problem=problem).judge(engine)
    if result.verdict is Verdict.SKIP:
        result = replace(result, message=f"on the worker {worker.address}, {result.message}")
    return result, state.notices[:]


def tokens(dask_worker: Any) -> list[str]:
    """Returns the tokens of the commands for which this worker holds a state."""
    return _commands(dask_worker).tokens()


def finish(token: str, dask_worker: Any) -> None:
    """Stops a command's processes on this worker, and deletes its files."""
    _commands(dask_worker).finish(token)
