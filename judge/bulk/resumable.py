"""Judges the items whose results are not in the store yet, and reuses the others.

Each item has a fingerprint: a digest of its sources, its problem, its toolchains and the judge
itself. A stored result is reused only if it has the same one. So a command that was killed can
simply be run again, and after one source has changed, only that source is judged. Identical
programs have the same fingerprint, so they are judged once and cannot get different results.
"""

import contextlib
import hashlib
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.bulk.edits import EditWatcher
from judge.bulk.identity import judge_identity, libraries_identity
from judge.bulk.store import ResultStore, open_store
from judge.bulk.twins import renamed
from judge.bulk.workers import LocalWorkers, Workers, WorkItem, read_item
from judge.engine.engine import Engine
from judge.languages.language import Language
from judge.languages.named_files import Scope
from judge.model.errors import UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict


class ReuseCounts(NamedTuple):
    """How many items a run judged, and for how many it reused a stored result."""

    judged: int
    reused: int


class _Twin(NamedTuple):
    """An item that takes the result which is stored under another key."""

    key: str
    name: str
    problem_id: str
    first_key: str


class BulkRun:
    """One command's work on a store: `prepare` makes the items, and `judge` judges them."""

    def __init__(
        self, engine: Engine, workers: Workers, store: ResultStore, watcher: EditWatcher
    ) -> None:
        self.store = store
        self._engine = engine
        self._workers = workers
        self._watcher = watcher
        self._is_local = isinstance(workers, LocalWorkers)
        self._environments: dict[str, tuple[object, ...]] = {}

    def prepare(
        self, key: str, problem: Problem, digest: str, solution: Solution, scope: Scope
    ) -> WorkItem | None:
        """Reads a program, and returns it as an item.

        If it cannot be judged, this stores a result that says why, and returns None. `digest` is
        that of the problem's bundle, and `scope` says which other files the program may name.
        """
        self._watcher.watch(problem, digest)
        item = read_item(self._engine, self._workers, key, problem, solution, scope)
        if isinstance(item, SolutionResult):
            self.store.put(key, item, graded=item.verdict is Verdict.CE)
            return None
        return item._replace(fingerprint=self._fingerprint(digest, item))

    def judge(self, items: Iterable[WorkItem | None], count: int) -> ReuseCounts:
        """Brings the store up to date for `count` items. None stands for one that needs no run.

        Items are taken only as the workers need them, so that few are in memory at once.
        """
        self._engine.emit(Stage("judging", count))
        counts: Counter[str] = Counter()
        first_keys: dict[str, str] = {}
        twins: list[_Twin] = []

        def items_to_judge() -> Iterator[WorkItem]:
            for item in items:
                if item is None:
                    pass
                elif item.fingerprint in first_keys:
                    first_key = first_keys[item.fingerprint]
                    twins.append(_Twin(item.key, item.name, item.problem.id, first_key))
                    counts["judged"] += 1
                elif self._reuse(item):
                    counts["reused"] += 1
                else:
                    first_keys[item.fingerprint] = item.key
                    yield item
                    continue
                self._engine.emit(Advanced())

        for item, result in self._workers.judge(items_to_judge()):
            self._record(item, result)
            self._engine.emit(Advanced())
            counts["judged"] += 1
        self.store.flush()
        for twin in twins:
            self._copy(twin)
        self.store.flush()
        return ReuseCounts(counts["judged"], counts["reused"])

    def _reuse(self, item: WorkItem) -> bool:
        """Gives an item the stored result that has its fingerprint. Returns False without one."""
        key = self.store.key_with(item.fingerprint, preferred=item.key)
        if key is None:
            return False
        self._copy(_Twin(item.key, item.name, item.problem.id, key))
        return True

    def _copy(self, twin: _Twin) -> None:
        result, graded = self.store.get(twin.first_key, twin.problem_id)
        if (twin.key, twin.name) != (twin.first_key, result.solution):
            fingerprint = self.store.fingerprint(twin.first_key, twin.problem_id)
            copy = renamed(result, twin.name)
            self.store.put(twin.key, copy, graded=graded, fingerprint=fingerprint)

    def _record(self, item: WorkItem, result: SolutionResult) -> None:
        """Stores a result. One that another run might change gets no fingerprint, so no reuse."""
        if self._is_local:  # a cluster's workers have a copy, which was checked when it was made
            self._watcher.require_unchanged(item.problem)
        graded = result.verdict not in (Verdict.JE, Verdict.SKIP)
        if graded and not may_be_due_to_the_machine(result):
            self.store.put(item.key, result, graded=True, fingerprint=item.fingerprint)
        else:
            self.store.put(item.key, result, graded=graded)

    def _fingerprint(self, digest: str, item: WorkItem) -> str:
        """Returns a digest of everything that can change the result of one item."""
        sources = item.sources
        languages = [self._engine.languages.by_id[each] for each in item.languages]
        ingredients = (
            judge_identity(),
            sys.version,
            digest,
            [(language, self._environment(language)) for language in languages],
            (sources.main, sources.units, sources.data, sources.has_grader),
            sorted(sources.files.items()),
            (self._engine.options, self._engine.sandboxed),
        )
        return hashlib.sha256(ascii(ingredients).encode()).hexdigest()

    def _environment(self, language: Language) -> tuple[object, ...]:
        """Returns what identifies the place where programs in this language are run."""
        if language.id not in self._environments:
            parts: list[object] = [self._workers.toolchain(language)]
            if self._is_local:
                parts.append(libraries_identity(self._engine, language))
                parts.append(sorted(self._engine.protections.in_force.items()))
            self._environments[language.id] = tuple(parts)
        return self._environments[language.id]


def may_be_due_to_the_machine(result: SolutionResult) -> bool:
    """Says whether the wall clock stopped a test, which may only have waited for a busy CPU."""
    return any(
        test.verdict is Verdict.TLE and test.time_s < result.time_limit_s for test in result.tests
    )


@contextlib.contextmanager
def open_bulk_run(engine: Engine, folder: Path, scheduler: str | None) -> Iterator[BulkRun]:
    """Opens the store in a folder and, given a scheduler's address, connects to that cluster."""
    with contextlib.ExitStack() as stack:
        watcher = EditWatcher(engine)
        workers: Workers = LocalWorkers(engine)
        if scheduler:
            from judge.bulk.cluster import connect

            workers = stack.enter_context(connect(scheduler, engine, watcher))
        folder.mkdir(parents=True, exist_ok=True)
        store = stack.enter_context(open_store(folder, engine.emit))
        yield BulkRun(engine, workers, store, watcher)


def require_sandbox(engine: Engine) -> None:
    """Raises UsageError if a protection is missing, unless the user has turned the sandbox off."""
    if engine.protections.shortfall and engine.sandboxed:
        fix = "Run it where 'judge doctor' shows every protection, or pass --no-sandbox."
        raise UsageError("refusing to run strangers' code without the whole sandbox", fix)
