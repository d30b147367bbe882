"""Grades on a Dask cluster. A task is a whole submission, since a task costs more than a test."""

import contextlib
import logging
import time
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from judge.bulk import cluster_worker as worker
from judge.bulk.edits import EditWatcher
from judge.bulk.portable import pack
from judge.bulk.workers import WorkItem
from judge.engine.engine import Engine
from judge.languages.language import Language
from judge.model.errors import JudgeError, ToolchainMissingError, UsageError
from judge.model.events import Notice
from judge.model.problem import Problem
from judge.model.programs import NOWHERE
from judge.model.results import SolutionResult

_CONNECT_S = 10
_NO_WORKERS_S = 30
_ATTEMPTS = 4
_MOST_ARCHIVES = 32
_RESUME = "What was judged is kept: run the same command again."


class ClusterGraders:
    def __init__(self, client: Any, engine: Engine, watcher: EditWatcher) -> None:
        self._client = client
        self._engine = engine
        self._watcher = watcher
        token = client.id
        self._settings = worker.CommandSetup(
            token, engine.settings, engine.options, engine.sandboxed
        )
        self._archives: dict[str, Any] = {}
        self._toolchains: dict[str, set[str]] = {}
        self._unfit: dict[str | None, dict[str, str]] = {}
        """By language, or None for all: the workers that cannot judge it, and why."""

    def _workers(self) -> dict[str, int]:
        threads: dict[str, int] = self._client.nthreads()
        return threads

    def _survey(self, language: str | None) -> set[str]:
        """Returns the distinct answers of the workers that are fit."""
        replies = self._client.run(worker.survey, self._settings, language, on_error="return")
        unfit = self._unfit.setdefault(language, {})
        answers = set()
        for address, reply in replies.items():
            if isinstance(reply, OSError) or address in self._unfit[None]:  # gone, or known already
                continue
            if isinstance(reply, BaseException):
                trouble, answer = f"it cannot run the judge: {reply!r}", ""
            else:
                trouble, answer = reply
            if language is None and not trouble and answer != self._settings.version:
                trouble = f"it has judge {answer}, not {self._settings.version}"
            if trouble:
                unfit[address] = trouble
                self._engine.warn(f"passing over the worker {address}: {trouble}")
            else:
                answers.add(answer)
        return answers

    def start(self) -> None:
        deadline = time.monotonic() + _CONNECT_S
        while not self._workers() and time.monotonic() < deadline:
            time.sleep(0.2)
        self._finish_abandoned_commands()
        if not self._survey(None):
            fix = "Start one with 'dask worker ADDRESS', on Linux, with this judge installed."
            raise UsageError("the scheduler has no worker that can judge", fix)

    def _finish_abandoned_commands(self) -> None:
        """Clears from the workers what commands left that are no longer connected."""
        # The workers are asked first. A command that starts in between is then not in their lists.
        replies = self._client.run(worker.tokens, on_error="ignore")
        tokens = {token for reply in replies.values() for token in reply}
        if not tokens:
            return
        connected = self._client.run_on_scheduler(
            lambda dask_scheduler: list(dask_scheduler.clients)
        )
        for token in tokens - set(connected):
            self._client.run(worker.finish, token, on_error="ignore")

    def toolchain(self, language: Language) -> str:
        if language.id not in self._toolchains:
            self._toolchains[language.id] = self._survey(language.id)
        if not self._toolchains[language.id]:
            reason = next(iter(self._unfit[language.id].values()), "there are none")
            fix = f"Install {language.name} on the workers."
            raise ToolchainMissingError(f"no worker can run {language.name}: {reason}", fix)
        return "".join(sorted(self._toolchains[language.id]))

    def _fit_workers(self, languages: Iterable[str]) -> list[str] | None:
        """Returns the workers that can judge these, or None if any will do."""
        unfit = {address for each in (None, *languages) for address in self._unfit[each]}
        fit = [address for address in self._workers() if address not in unfit] if unfit else None
        if fit == []:
            raise JudgeError(f"no worker is left that can judge this class. {_RESUME}")
        return fit

    def _archive(self, problem: Problem) -> Any:
        # As a task's result it reaches each worker once; scattered, it would die with one.
        if problem.id not in self._archives:
            if len(self._archives) == _MOST_ARCHIVES:
                del self._archives[next(iter(self._archives))]
            bundle = pack(self._engine, problem)
            parts = bundle.digest, bundle.problem, bundle.includes, bundle.zipped()
            self._watcher.require_unchanged(problem)
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                self._archives[problem.id] = self._client.submit(
                    partial(worker.ProblemArchive, *parts),
                    pure=False,
                    workers=self._fit_workers([]),
                )
        return self._archives[problem.id]

    def _submit(self, task: WorkItem) -> tuple[Any, list[str] | None]:
        fit = self._fit_workers(task.languages)
        light = task._replace(problem=Problem(task.problem.id, NOWHERE))
        work, archive = (
            partial(worker.judge_task, self._settings, light),
            self._archive(task.problem),
        )
        return self._client.submit(work, archive, pure=False, workers=fit), fit

    def judge(self, tasks: Iterable[WorkItem]) -> Iterator[tuple[WorkItem, SolutionResult]]:
        waiting = iter(tasks)
        finished: SimpleQueue[Any] = SimpleQueue()
        running: dict[Any, tuple[WorkItem, int, list[str] | None]] = {}

        def launch(task: WorkItem, attempt: int) -> None:
            future, fit = self._submit(task)
            running[future] = task, attempt, fit
            future.add_done_callback(finished.put)

        window = 4 * sum(self._workers().values()) + 8
        told: set[Notice] = set()
        deserted_s = 0
        while True:
            for task in islice(waiting, max(0, window - len(running))):
                launch(task, 1)
            if not running:
                return
            try:
                future = finished.get(timeout=1)
            except Empty:
                alive = self._workers().keys()
                stuck = any(alive.isdisjoint(fit or alive) for _, _, fit in running.values())
                deserted_s = deserted_s + 1 if stuck else 0
                if deserted_s > _NO_WORKERS_S:
                    raise JudgeError(f"the cluster has lost its workers. {_RESUME}") from None
                continue
            task, attempt, _ = running.pop(future)
            try:
                result, notices = future.result(timeout=_NO_WORKERS_S)
            except worker.UnfitWorkerError as error:  # it joined after the survey
                address, trouble = error.args
                self._unfit[None][address] = trouble
                self._engine.warn(f"passing over the worker {address}: {trouble}")
                launch(task, attempt)
            except Exception as error:  # whatever else it was, it is not the student's doing
                if attempt == _ATTEMPTS:
                    raise JudgeError(f"the cluster failed: {error!r}. {_RESUME}") from None
                self._survey(None)  # a worker that joined late may be too old to say so itself
                launch(task, attempt + 1)
            else:
                for notice in set(notices) - told:
                    told.add(notice)
                    self._engine.emit(notice)
                yield task, result

    def finish(self) -> None:
        with contextlib.suppress(Exception):  # the scheduler may be gone, and its workers with it
            self._client.run(worker.finish, self._settings.token, on_error="ignore")


@contextlib.contextmanager
def connect(address: str, engine: Engine, watcher: EditWatcher) -> Iterator[ClusterGraders]:
    try:
        import distributed
    except ImportError:
        raise UsageError("--scheduler needs Dask", "Install it: pip install '.[cluster]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    client_type: Any = distributed.Client
    try:
        client = client_type(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        fix = "Check the address, and that 'dask scheduler' runs there."
        raise UsageError(f"cannot reach the scheduler {address}: {error}", fix) from None
    graders = ClusterGraders(client, engine, watcher)
    try:
        graders.start()
        yield graders
    except Exception as error:
        if isinstance(error, UsageError | JudgeError) or (
            client.status == "running" and not isinstance(error, OSError)
        ):
            raise
        raise JudgeError(f"lost the scheduler: {error}. {_RESUME}") from None
    finally:
        if client.status == "running":
            graders.finish()
        client.close()
