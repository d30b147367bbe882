"""What runs on a Dask worker: the same engine and sandbox as on one machine."""

import io
import os
import shutil
import threading
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import judge
from judge.engine.engine import Engine, Resources
from judge.grading.bundle import placed_at
from judge.grading.graders import WorkItem
from judge.languages.language import Languages
from judge.model.errors import ToolchainMissingError
from judge.model.events import Event, Notice
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict

_MOST_PROBLEMS = 32


class UnfitWorkerError(Exception):
    """Its arguments are a worker's address, and why that must not judge."""


@dataclass(frozen=True)
class Settings:
    """What all the tasks of one command share."""

    token: str
    languages: Languages
    options: Options
    sandboxed: bool
    version: str = judge.__version__


@dataclass(frozen=True)
class ProblemArchive:
    digest: str
    problem: Problem
    includes: tuple[Path, ...]
    zipped: bytes


class WorkerState:
    """A worker's engines and problems for one command."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings = settings
        self._folder = folder
        self._lock = threading.Lock()
        self._ready: dict[str, Problem] = {}
        self._engines: dict[tuple[Path, ...], Engine] = {}
        self.notices: list[Notice] = []

    def _listen(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.notices.append(event)

    @cached_property
    def _resources(self) -> Resources:
        return Resources(1, self._settings.sandboxed)

    def engine(self, includes: tuple[Path, ...] = ()) -> Engine:
        languages = self._settings.languages._replace(includes=includes)
        return Engine(self._resources, languages, self._settings.options, self._listen)

    def shortfall(self) -> str:
        if self._settings.version != judge.__version__:
            return f"it has judge {judge.__version__}, not {self._settings.version}"
        with self._lock:
            return self._resources.sandbox.protections.shortfall * self._settings.sandboxed

    def open(self, archive: ProblemArchive) -> tuple[Engine, Problem]:
        with self._lock:
            if archive.digest not in self._ready:
                root = self._folder / archive.digest
                if not root.exists():
                    zipfile.ZipFile(io.BytesIO(archive.zipped)).extractall(root)
                    (root / archive.problem.tests_folder).mkdir(parents=True, exist_ok=True)
                if archive.includes not in self._engines:
                    includes = tuple(root / each for each in archive.includes)
                    self._engines[archive.includes] = self.engine(includes)
                if len(self._ready) == _MOST_PROBLEMS:
                    del self._ready[next(iter(self._ready))]
                self._ready[archive.digest] = placed_at(archive.problem, root)
            return self._engines[archive.includes], self._ready[archive.digest]

    def close(self) -> None:
        self._resources.close()
        shutil.rmtree(self._folder, ignore_errors=True)


def _state(worker: Any, settings: Settings) -> WorkerState:
    states: dict[str, WorkerState] = vars(worker).setdefault("judge_states", {})
    folder = Path(os.path.realpath(worker.local_directory), f"judge-{settings.token}")
    return states.setdefault(settings.token, WorkerState(settings, folder))


def survey(settings: Settings, language: str | None, dask_worker: Any) -> tuple[str, str]:
    """Returns what keeps this worker from judging, if anything, and its toolchain."""
    state = _state(dask_worker, settings)
    if language is None:
        return state.shortfall(), judge.__version__
    try:
        toolchain = state.engine().toolchain(settings.languages.by_id[language])
    except ToolchainMissingError as error:
        return error.problem, ""
    return "", toolchain.identity


def judge_task(
    settings: Settings, task: WorkItem, archive: ProblemArchive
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


def finish(token: str, dask_worker: Any) -> None:
    if state := vars(dask_worker).get("judge_states", {}).pop(token, None):
        state.close()
