"""Judges items on a Dask cluster. This is the client's side; `cluster_worker` is the other.

A Dask task is a whole item, since sending a task costs more than running a test. Before the first
item, and again for each new language, the workers are surveyed. Those that have another judge, no
sandbox or no toolchain are *unfit*, and get no work. A worker that joins later checks itself
against the survey's findings when it gets its first item.
"""

import contextlib
import logging
import threading
import time
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from judge.bulk import cluster_worker as remote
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
_MOST_ATTEMPTS = 4
_MOST_ARCHIVES = 32
_QUEUED_PER_THREAD = 4
_QUEUED_BESIDES = 8
_RESUME = "What was judged is kept: run the same command again."
_ANY_LANGUAGE = None
"""In place of a language's id: what concerns every item, such as the judge and its sandbox."""


class _SentItem(NamedTuple):
    """An item that the cluster is working on."""

    item: WorkItem
    attempt: int
    allowed_workers: list[str] | None
    """The addresses of the workers that may judge it, or None if any may."""


class _InFlight(NamedTuple):
    """What one call of `judge` is waiting for."""

    sent: dict[Any, _SentItem]
    """The items, by their futures."""
    finished: "SimpleQueue[Any]"


class ClusterWorkers:
    """The workers of a Dask cluster, as one command sees them. Several threads may use them."""

    def __init__(self, client: Any, engine: Engine, watcher: EditWatcher | None) -> None:
        self._lock = threading.RLock()
        self._client = client
        self._engine = engine
        self._watcher = watcher
        self._setup = remote.CommandSetup(
            client.id, engine.settings, engine.options, engine.sandboxed
        )
        self._archives: dict[int, tuple[Problem, Any]] = {}
        """Each recent problem, by its identity, with the future that holds its files."""
        self._toolchains: dict[str, set[str]] = {}
        """For each language, the identities of the toolchains that its survey found."""
        self._unfit: dict[str | None, dict[str, str]] = {_ANY_LANGUAGE: {}}
        """For each language, the addresses of the workers that cannot judge it, and why."""
        self._shown_notices: set[Notice] = set()

    def start(self) -> None:
        """Waits for a worker to appear. Raises UsageError if none is fit."""
        deadline = time.monotonic() + _CONNECT_S
        while not self._threads_by_worker() and time.monotonic() < deadline:
            time.sleep(0.2)
        self._finish_abandoned_commands()
        if not self._survey(_ANY_LANGUAGE):
            fix = "Start one with 'dask worker ADDRESS', on Linux, with this judge installed."
            raise UsageError("the scheduler has no worker that can judge", fix)

    def finish(self) -> None:
        """Has the workers stop this command's processes and delete its files."""
        with contextlib.suppress(Exception):  # the scheduler may be gone, and its workers with it
            self._client.run(remote.finish, self._setup.token, on_error="ignore")

    def toolchain(self, language: Language) -> str:
        with self._lock:
            if language.id not in self._toolchains:
                self._toolchains[language.id] = self._survey(language.id)
        identities = self._toolchains[language.id]
        if identities:
            return "".join(sorted(identities))
        reasons = list(self._unfit[language.id].values())
        reason = reasons[0] if reasons else "there are none"
        fix = f"Install {language.name} on the workers."
        raise ToolchainMissingError(f"no worker can run {language.name}: {reason}", fix)

    def judge(self, items: Iterable[WorkItem]) -> Iterator[tuple[WorkItem, SolutionResult]]:
        unsent = iter(items)
        window = _QUEUED_PER_THREAD * self.thread_count() + _QUEUED_BESIDES
        flight = _InFlight({}, SimpleQueue())
        while True:
            for item in islice(unsent, max(0, window - len(flight.sent))):
                self._send(flight, item, attempt=1)
            if not flight.sent:
                return
            future = self._wait_for_future(flight)
            sent = flight.sent.pop(future)
            with self._lock:
                result = self._collect(flight, future, sent)
            if result is not None:
                yield sent.item, result

    def thread_count(self) -> int:
        """Returns how many items the cluster can judge at once."""
        return sum(self._threads_by_worker().values())

    def _threads_by_worker(self) -> dict[str, int]:
        threads: dict[str, int] = self._client.nthreads()
        return threads

    def _finish_abandoned_commands(self) -> None:
        """Clears from the workers what commands left that are no longer connected."""
        # The workers are asked first. A command that starts in between is then not in their lists.
        replies = self._client.run(remote.tokens, on_error="ignore")
        tokens = {token for reply in replies.values() for token in reply}
        if not tokens:
            return
        connected = self._client.run_on_scheduler(
            lambda dask_scheduler: list(dask_scheduler.clients)
        )
        for token in tokens - set(connected):
            self._client.run(remote.finish, token, on_error="ignore")

    def _survey(self, language_id: str | None) -> set[str]:
        """Notes which workers are unfit, and returns the identities that the others report."""
        replies = self._client.run(remote.survey, self._setup, language_id, on_error="return")
        self._unfit.setdefault(language_id, {})
        identities = set()
        for address, reply in replies.items():
            has_left = isinstance(reply, OSError)
            if has_left or address in self._unfit[_ANY_LANGUAGE]:
                continue
            if isinstance(reply, BaseException):
                self._pass_over(address, f"it cannot run the judge: {reply!r}", language_id)
                continue
            trouble, identity = reply
            # An old worker may not compare the versions itself.
            if language_id is _ANY_LANGUAGE and not trouble and identity != self._setup.version:
                trouble = f"it has judge {identity}, not {self._setup.version}"
            if trouble:
                self._pass_over(address, trouble, language_id)
            else:
                identities.add(identity)
        return identities

    def _pass_over(self, address: str, trouble: str, language_id: str | None) -> None:
        self._unfit[language_id][address] = trouble
        self._engine.warn(f"passing over the worker {address}: {trouble}")

    def _fit_workers(self, language_ids: Iterable[str]) -> list[str] | None:
        """Returns the workers that can run all these languages, or None if any will do."""
        unfit = set(self._unfit[_ANY_LANGUAGE])
        for language_id in language_ids:
            unfit.update(self._unfit[language_id])
        if not unfit:
            return None
        fit = [address for address in self._threads_by_worker() if address not in unfit]
        if not fit:
            raise JudgeError(f"no worker is left that can judge these programs. {_RESUME}")
        return fit

    def _archive(self, problem: Problem) -> Any:
        """Returns the future that holds the problem's files on the cluster."""
        if id(problem) in self._archives:
            _, future = self._archives[id(problem)]
            return future
        if len(self._archives) == _MOST_ARCHIVES:
            oldest = next(iter(self._archives))
            del self._archives[oldest]
        bundle = pack(self._engine, problem)
        # As a task's result it reaches each worker once; scattered, it would die with one.
        make_archive = partial(
            remote.ProblemArchive, bundle.digest, bundle.problem, bundle.includes, bundle.zipped()
        )
        if self._watcher:
            self._watcher.require_unchanged(problem)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self._client.submit(make_archive, pure=False, workers=self._fit_workers([]))
        self._archives[id(problem)] = problem, future
        return future

    def _send(self, flight: _InFlight, item: WorkItem, attempt: int) -> None:
        with self._lock:
            allowed = self._fit_workers(item.languages)
            archive = self._archive(item.problem)
        toolchains = {language: self._toolchains[language] for language in item.languages}
        without_problem = item._replace(problem=Problem(item.problem.id, NOWHERE))
        task = partial(remote.judge_item, self._setup, without_problem, toolchains)
        future = self._client.submit(task, archive, pure=False, workers=allowed)
        flight.sent[future] = _SentItem(item, attempt, allowed)
        future.add_done_callback(flight.finished.put)

    def _wait_for_future(self, flight: _InFlight) -> Any:
        """Returns the next finished future. Raises JudgeError if an item stays without workers."""
        stranded_s = 0
        while stranded_s <= _NO_WORKERS_S:
            with contextlib.suppress(Empty):
                return flight.finished.get(timeout=1)
            if self._has_stranded_item(flight):
                stranded_s += 1
            else:
                stranded_s = 0
        raise JudgeError(f"the cluster has lost its workers. {_RESUME}")

    def _has_stranded_item(self, flight: _InFlight) -> bool:
        """Says whether all the workers that may judge some item are gone."""
        alive = self._threads_by_worker().keys()
        return any(alive.isdisjoint(sent.allowed_workers or alive) for sent in flight.sent.values())

    def _collect(self, flight: _InFlight, future: Any, sent: _SentItem) -> SolutionResult | None:
        """Returns the future's result. If it failed, sends the item again and returns None."""
        try:
            reply: tuple[SolutionResult, list[Notice]] = future.result(timeout=_NO_WORKERS_S)
        except remote.UnfitWorkerError as error:
            self._pass_over(*error.args)
            self._send(flight, sent.item, sent.attempt)
            return None
        except Exception as error:  # whatever else it was, the program did not cause it
            if sent.attempt == _MOST_ATTEMPTS:
                raise JudgeError(f"the cluster failed: {error!r}. {_RESUME}") from None
            self._survey(_ANY_LANGUAGE)  # a late worker may be too old to say that it is unfit
            self._send(flight, sent.item, sent.attempt + 1)
            return None
        result, notices = reply
        for notice in notices:
            if notice not in self._shown_notices:
                self._shown_notices.add(notice)
                self._engine.emit(notice)
        return result


@contextlib.contextmanager
def connect(
    address: str, engine: Engine, watcher: EditWatcher | None = None
) -> Iterator[ClusterWorkers]:
    """Yields the workers of the scheduler at this address, and cleans up on them afterwards."""
    client = _open_client(address)
    workers = ClusterWorkers(client, engine, watcher)
    try:
        workers.start()
        yield workers
    except (UsageError, JudgeError):
        raise
    except Exception as error:
        if client.status != "running" or isinstance(error, OSError):
            raise JudgeError(f"lost the scheduler: {error}. {_RESUME}") from None
        raise
    finally:
        if client.status == "running":
            workers.finish()
        client.close()


def _open_client(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise UsageError("--scheduler needs Dask", "Install it: pip install '.[cluster]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    client_type: Any = distributed.Client
    try:
        return client_type(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        fix = "Check the address, and that 'dask scheduler' runs there."
        raise UsageError(f"cannot reach the scheduler {address}: {error}", fix) from None
