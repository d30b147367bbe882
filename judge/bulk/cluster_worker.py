"""What runs on a Dask worker: the same engine and sandbox as on one machine.

A worker keeps a `WorkerState` for each command, with its sandbox and its copies of the problems.
A command ends its states with `finish`. If it was killed first, the next command does that.
"""

import contextlib
import io
import threading
import zipfile
from collections.abc import Collection, Mapping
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
    """A worker that joined after the survey must not judge.

    The arguments are its address, the reason, and the language's id or None for all languages.
    """


@dataclass(frozen=True)
class CommandSetup:
    """What all the tasks of one command share."""

    token: str
    """The id of the command's Dask client."""
    settings: Settings
    options: Options
    sandboxed: bool
    version: str = _IDENTITY


@dataclass(frozen=True)
class ProblemArchive:
    """A problem's bundle, with its files in a zip."""

    digest: str
    problem: Problem
    includes: tuple[Path, ...]
    zipped: bytes


class WorkerState:
    """A worker's engines and problems for one command."""

    def __init__(self, setup: CommandSetup, parent: Path) -> None:
        self._setup = setup
        self._cleanup = contextlib.ExitStack()
        self._folder = self._cleanup.enter_context(temporary_folder(parent))
        self._is_closed = False
        self._lock = threading.Lock()
        self._problems: dict[str, Problem] = {}
        """The problems that were used last, by their digests."""
        self._toolchains: dict[str, str] = {}
        self._engines: dict[tuple[Path, ...], Engine] = {}
        self.notices: list[Notice] = []

    def _listen(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.notices.append(event)

    @cached_property
    def _resources(self) -> Resources:
        resources = Resources(1, self._setup.sandboxed)
        self._cleanup.callback(resources.close)
        return resources

    def _require_open(self) -> None:
        if self._is_closed:
            raise JudgeError(_ENDED)

    def engine(self, includes: tuple[Path, ...] = ()) -> Engine:
        settings = self._setup.settings._replace(includes=includes)
        return Engine(self._resources, settings, self._setup.options, self._listen)

    def toolchain(self, language_id: str) -> str:
        """Identifies a language's toolchain and libraries here. Raises ToolchainMissingError."""
        if language_id not in self._toolchains:
            engine = self.engine()
            language = engine.languages.by_id[language_id]
            identity = engine.toolchain(language).identity + libraries_identity(engine, language)
            self._toolchains[language_id] = identity
        return self._toolchains[language_id]

    def shortfall(self) -> str:
        """Returns what keeps this worker from judging anything, or an empty string."""
        if self._setup.version != _IDENTITY:
            return f"it has judge {_IDENTITY}, not {self._setup.version}"
        if not self._setup.sandboxed:
            return ""
        with self._lock:
            self._require_open()
            return self._resources.sandbox.protections.shortfall

    def open(self, archive: ProblemArchive) -> tuple[Engine, Problem]:
        """Returns the archive's problem, unpacked on this worker, and an engine for it."""
        with self._lock:
            self._require_open()
            if archive.digest not in self._problems:
                self._install(archive)
            return self._engines[archive.includes], self._problems[archive.digest]

    def _install(self, archive: ProblemArchive) -> None:
        root = self._folder / archive.digest
        if not root.exists():
            _unpack(archive, root)
        if archive.includes not in self._engines:
            includes = tuple(root / folder for folder in archive.includes)
            self._engines[archive.includes] = self.engine(includes)
        if len(self._problems) == _MOST_PROBLEMS:
            oldest = next(iter(self._problems))
            del self._problems[oldest]
        self._problems[archive.digest] = placed_at(archive.problem, root)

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

    def state(self, setup: CommandSetup, parent: Path) -> WorkerState:
        with self._lock:
            # A task that was still queued must not bring a state back, as nobody would close it.
            if setup.token in self._finished:
                raise JudgeError(_ENDED)
            if setup.token not in self._states:
                self._states[setup.token] = WorkerState(setup, parent)
            return self._states[setup.token]

    def finish(self, token: str) -> None:
        with self._lock:
            self._finished.add(token)
            state = self._states.pop(token, None)
        if state:
            state.close()


def _commands(worker: Any) -> _Commands:
    commands: _Commands = vars(worker).setdefault("judge_commands", _Commands())
    return commands


def _state(worker: Any, setup: CommandSetup) -> WorkerState:
    return _commands(worker).state(setup, Path(worker.local_directory))


def survey(setup: CommandSetup, language_id: str | None, dask_worker: Any) -> tuple[str, str]:
    """Returns what keeps this worker from judging, if anything, and an identity.

    The identity is that of the language's toolchain or, without a language, that of the judge.
    """
    state = _state(dask_worker, setup)
    if language_id is None:
        return state.shortfall(), _IDENTITY
    try:
        return "", state.toolchain(language_id)
    except ToolchainMissingError as error:
        return error.problem, ""


def judge_item(
    setup: CommandSetup,
    item: WorkItem,
    toolchains: Mapping[str, Collection[str]],
    archive: ProblemArchive,
) -> tuple[SolutionResult, list[Notice]]:
    """Returns the item's result, and all that this worker has had to warn of.

    `toolchains` has, for each language of the item, the identities that the survey found.
    """
    from distributed import get_worker

    worker = get_worker()
    state = _state(worker, setup)
    _require_fit(state, worker.address, toolchains)
    engine, problem = state.open(archive)
    result = item._replace(problem=problem).judge(engine)
    if result.verdict is Verdict.SKIP:
        result = replace(result, message=f"on the worker {worker.address}, {result.message}")
    return result, list(state.notices)


def _require_fit(
    state: WorkerState, address: str, toolchains: Mapping[str, Collection[str]]
) -> None:
    """Raises UnfitWorkerError if the item's fingerprint does not describe this worker."""
    shortfall = state.shortfall()
    if shortfall:
        raise UnfitWorkerError(address, shortfall, None)
    for language_id, surveyed in toolchains.items():
        try:
            identity = state.toolchain(language_id)
        except ToolchainMissingError as error:
            raise UnfitWorkerError(address, error.problem, language_id) from None
        if identity not in surveyed:
            trouble = f"it joined late, with another toolchain or other libraries for {language_id}"
            raise UnfitWorkerError(address, trouble, language_id)


def tokens(dask_worker: Any) -> list[str]:
    """Returns the tokens of the commands for which this worker holds a state."""
    return _commands(dask_worker).tokens()


def finish(token: str, dask_worker: Any) -> None:
    """Stops a command's processes on this worker, and deletes its files."""
    _commands(dask_worker).finish(token)
