"""What runs on a Dask worker: the same engine and sandbox as on one machine."""

import io
import os
import shutil
import threading
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import judge
from judge.engine.engine import Engine
from judge.engine.options import Options
from judge.grading.bundle import placed_at
from judge.grading.graders import Task
from judge.languages.language import Languages
from judge.model.errors import ToolchainMissingError
from judge.model.events import Event, Notice
from judge.model.problem import Problem
from judge.model.results import SolutionResult, abridged
from judge.model.verdict import Verdict


@dataclass(frozen=True)
class Setting:
    """What all the tasks of one `judge grade` share."""

    token: str
    languages: Languages
    options: Options


@dataclass(frozen=True)
class Shipment:
    digest: str
    problem: Problem
    includes: tuple[Path, ...]
    archive: bytes


class Station:
    """A worker's engines and problems for one `judge grade`."""

    def __init__(self, setting: Setting, folder: Path) -> None:
        self._setting = setting
        self._folder = folder
        self._lock = threading.Lock()
        self._ready: dict[str, tuple[Engine, Problem]] = {}
        self._engines: dict[tuple[Path, ...], Engine] = {}
        self.notices: list[Notice] = []

    def _listen(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.notices.append(event)

    def engine(self, includes: tuple[Path, ...] = ()) -> Engine:
        if includes not in self._engines:
            languages = self._setting.languages._replace(includes=includes)
            self._engines[includes] = Engine(languages, self._setting.options, self._listen)
        return self._engines[includes]

    def shortfall(self) -> str:
        with self._lock:
            return self.engine().sandbox.protections.shortfall * self._setting.options.sandbox

    def open(self, shipment: Shipment) -> tuple[Engine, Problem]:
        with self._lock:
            if shipment.digest not in self._ready:
                root = self._folder / shipment.digest
                zipfile.ZipFile(io.BytesIO(shipment.archive)).extractall(root)
                engine = self.engine(tuple(root / each for each in shipment.includes))
                self._ready[shipment.digest] = engine, placed_at(shipment.problem, root)
            return self._ready[shipment.digest]

    def close(self) -> None:
        for engine in self._engines.values():
            engine.close()
        shutil.rmtree(self._folder, ignore_errors=True)


def _station(worker: Any, setting: Setting) -> Station:
    stations: dict[str, Station] = vars(worker).setdefault("judge_stations", {})
    folder = Path(os.path.realpath(worker.local_directory), f"judge-{setting.token}")
    return stations.setdefault(setting.token, Station(setting, folder))


def survey(setting: Setting, language: str | None, dask_worker: Any) -> tuple[str, str]:
    """What keeps this worker from judging, if anything; and its toolchain for the language."""
    station = _station(dask_worker, setting)
    if language is None:
        return station.shortfall(), judge.__version__
    try:
        toolchain = station.engine().builds.builder.toolchain(setting.languages.by_id[language])
    except ToolchainMissingError as error:
        return error.problem, ""
    return "", toolchain.identity


def judge_task(
    setting: Setting, task: Task, shipment: Shipment
) -> tuple[SolutionResult, list[Notice]]:
    """Returns the task's result, and all that this worker has had to warn of."""
    from distributed import get_worker

    worker = get_worker()
    station = _station(worker, setting)
    if shortfall := station.shortfall():  # it joined after the survey
        result = SolutionResult(
            task.problem, task.name, task.languages[0], Verdict.SKIP, message=shortfall
        )
    else:
        engine, problem = station.open(shipment)
        result = abridged(engine.judge(task.job(problem)))
    if result.verdict is Verdict.SKIP:
        result = replace(result, message=f"on the worker {worker.address}, {result.message}")
    return result, station.notices[:]


def finish(token: str, dask_worker: Any) -> None:
    if station := vars(dask_worker).get("judge_stations", {}).pop(token, None):
        station.close()
