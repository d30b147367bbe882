"""The worker pool. Workers are threads, since the real work happens in other processes."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import islice
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """Returns how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def done_here(work: Callable[[], Result]) -> Future[Result]:
    """Does the work on this thread, and returns a future that holds what came of it."""
    future: Future[Result] = Future()
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)
    return future


class Pool(ThreadPoolExecutor):
    """An executor whose workers may themselves hand out work.

    A worker never waits for work that has not begun, but does it itself, so none can deadlock.
    """

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._thread = thread = threading.local()
        super().__init__(workers, initializer=lambda: setattr(thread, "is_worker", True))

    def on_worker(self) -> bool:
        return hasattr(self._thread, "is_worker")

    def submit(self, work: Callable[..., Result], /, *args: Any, **named: Any) -> Future[Result]:
        try:
            return super().submit(work, *args, **named)
        except RuntimeError as error:  # it takes no work once the main thread has ended
            if "shutdown" not in str(error):
                raise
        return done_here(partial(work, *args, **named))

    def _result(self, future: Future[Result] | None, work: Callable[[], Result]) -> Result:
        if future is None or (self.on_worker() and future.cancel()):
            return work()
        return future.result()

    def call(self, work: Callable[[], Result]) -> Result:
        """Returns the result of `work`, done on a worker, whose launchers are already started."""
        return self._result(self.submit(work), work)

    def in_order(
        self,
        work: Callable[[Item], Result],
        items: Iterable[Item],
        ahead: int = 8,
        inline: Callable[[Item], bool] = lambda _: False,
    ) -> Iterator[Result]:
        """Starts on the items at once, and returns their results in order.

        At most `ahead` items for each worker are begun early. Those that are `inline` are too quick
        to be worth waking a worker for.
        """
        tasks = (
            (None if inline(item) else self.submit(work, item), partial(work, item))
            for item in items
        )
        waiting = deque(islice(tasks, max(1, ahead * self.workers)))

        def results() -> Iterator[Result]:
            try:
                while waiting:
                    yield self._result(*waiting.popleft())
                    waiting.extend(islice(tasks, 1))
            finally:
                for future in filter(None, (future for future, _ in waiting)):
                    future.cancel()

        return results()

    def as_completed(
        self, work: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Yields results as they come, so that a slow item holds up no others. Not for workers."""
        futures = (self.submit(work, item) for item in items)
        running = set(islice(futures, 2 * self.workers))
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            running.update(islice(futures, len(done)))
            yield from (future.result() for future in done)

    def share(self, work: Callable[[Item], None], items: list[Item]) -> None:
        """Goes through the items on this thread, helped by any workers that have nothing else."""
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

        helpers = [self.submit(take_items) for _ in range(min(self.workers, len(items)) - 1)]
        try:
            take_items()
        finally:
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
