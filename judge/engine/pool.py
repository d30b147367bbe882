"""The worker pool. Workers are threads, since the real work happens in other processes."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Task(Generic[Result]):
    """Like a Future, whose module takes longer to import than three tests take to run."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._work: Callable[[], Result] | None = work
        self._claim = threading.Lock()
        self._done = threading.Event()
        self._results: list[Result] = []
        self._error: BaseException | None = None

    def run(self) -> None:
        if self._work and self._claim.acquire(blocking=False):
            try:
                self._results.append(self._work())
            except BaseException as error:
                self._error = error
            self._work = None
            self._done.set()

    def withdraw(self) -> bool:
        """Keeps it from running, unless it has begun."""
        return self._claim.acquire(blocking=False)

    def result(self) -> Result:
        self._done.wait()
        if self._error:
            raise self._error
        return self._results[0]


class Pool:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._tasks: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()

    def _submit(self, work: Callable[[], Result], here: bool = False) -> _Task[Result]:
        task = _Task(work)
        if here:
            task.run()
            return task
        self._tasks.put(task.run)
        with self._lock:
            if len(self._threads) < self.workers:
                self._threads.append(threading.Thread(target=self._serve, daemon=True))
                self._threads[-1].start()
        return task

    def _serve(self) -> None:
        while work := self._tasks.get():
            work()

    def map(
        self,
        work: Callable[[Item], Result],
        items: Iterable[Item],
        ahead: int = 8,
        trifling: Callable[[Item], bool] = lambda _: False,
    ) -> Iterator[Result]:
        """Results in order, with at most `ahead` for each worker begun early.

        Work starts at once, before the first result is asked for. Items that are `trifling` are not
        worth waking a worker for. Not for use by a worker.
        """
        tasks = (self._submit(partial(work, item), trifling(item)) for item in items)
        waiting = deque(islice(tasks, max(1, ahead * self.workers)))

        def results() -> Iterator[Result]:
            try:
                while waiting:
                    yield waiting.popleft().result()
                    waiting.extend(islice(tasks, 1))
            finally:
                for task in waiting:
                    task.withdraw()

        return results()

    def as_completed(
        self, work: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Results as they come, so that one slow item holds up no others. Not for a worker."""
        finished: SimpleQueue[int] = SimpleQueue()

        def announced(number: int, item: Item) -> Result:
            try:
                return work(item)
            finally:
                finished.put(number)

        tasks = ((n, self._submit(partial(announced, n, item))) for n, item in enumerate(items))
        running = dict(islice(tasks, 2 * self.workers))
        while running:
            yield running.pop(finished.get()).result()
            running.update(islice(tasks, 1))

    def call(self, work: Callable[[], Result]) -> Result:
        """Runs on a worker, whose launchers are already started. Not for use by a worker."""
        return self._submit(work).result()

    def share(self, work: Callable[[Item], None], items: list[Item]) -> None:
        """For a worker: goes through `items`, helped by any workers that have nothing else."""
        waiting = deque(items)

        def take_items() -> None:
            try:
                while True:
                    try:
                        item = waiting.popleft()
                    except IndexError:
                        return
                    work(item)
            finally:
                waiting.clear()

        helpers = [self._submit(take_items) for _ in range(min(self.workers, len(items)) - 1)]
        try:
            take_items()
        finally:
            for helper in helpers:
                if not helper.withdraw():
                    helper.result()

    def close(self) -> None:
        """Waits for the work in hand, which the caller has made sure will end."""
        for _ in range(self.workers):
            self._tasks.put(None)
        for thread in self._threads:
            thread.join()
