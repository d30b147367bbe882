"""The worker pool. Workers are threads, since the real work happens in other processes."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """Returns how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def done_here(work: Callable[[], Result]) -> Future[Result]:
    """Does the work on this thread, and returns a future that holds what came of it."""
    future: Future[Result] = Future()
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)
    return future


class _Queued(Generic[Result]):
    """A piece of work, and its future if it has been offered to the workers."""

    def __init__(self, work: Callable[[], Result], future: Future[Result] | None) -> None:
        self.work = work
        self.future = future


class Pool(ThreadPoolExecutor):
    """An executor whose workers may themselves hand out work.

    A worker never waits for work that has not begun, but does it itself, so none can deadlock.
    """

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._thread_state = threading.local()
        mark_as_worker = partial(setattr, self._thread_state, "is_worker", True)
        super().__init__(workers, initializer=mark_as_worker)

    def on_worker(self) -> bool:
        """Says whether the calling thread is one of this pool's workers."""
        return hasattr(self._thread_state, "is_worker")

    def submit(self, work: Callable[..., Result], /, *args: Any, **named: Any) -> Future[Result]:
        """Queues work. Once Python has begun to exit and takes no more, it is done at once."""
        try:
            return super().submit(work, *args, **named)
        except RuntimeError as error:
            if "shutdown" not in str(error):
                raise
        return done_here(partial(work, *args, **named))

    def run_on_a_worker(self, work: Callable[[], Result]) -> Result:
        """Returns the result of `work`, done on a worker. That may be the caller, if it is one.

        The sandbox keeps its launcher processes for each thread, and a worker has them already.
        """
        return self._result(_Queued(work, self.submit(work)))

    def _result(self, queued: "_Queued[Result]") -> Result:
        if queued.future is None:
            return queued.work()
        if self.on_worker() and queued.future.cancel():  # nobody has begun it
            return queued.work()
        return queued.future.result()

    def in_order(
        self,
        work: Callable[[Item], Result],
        items: Iterable[Item],
        ahead: int = 8,
        inline: Callable[[Item], bool] = lambda _: False,
    ) -> Iterator[Result]:
        """Starts on the items at once, and returns their results in order.

        At most `ahead` items for each worker are begun early. An item for which `inline` is true
        is not given to a worker, but done by the caller when its result is asked for.
        """

        def queue(item: Item) -> "_Queued[Result]":
            future = None if inline(item) else self.submit(work, item)
            return _Queued(partial(work, item), future)

        upcoming = map(queue, items)
        waiting = deque(islice(upcoming, max(1, ahead * self.workers)))

        def results() -> Iterator[Result]:
            try:
                while waiting:
                    yield self._result(waiting.popleft())
                    waiting.extend(islice(upcoming, 1))
            finally:  # the caller may have stopped early
                for queued in waiting:
                    if queued.future:
                        queued.future.cancel()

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

    @property
    def has_queued_work(self) -> bool:
        """Says whether some work is waiting for a worker."""
        return not self._work_queue.empty()

    def for_each_with_help(self, work: Callable[[Item], None], items: list[Item]) -> None:
        """Goes through the items on this thread, helped by any workers that have nothing else."""
        shared = _SharedItems(self, work, items)
        for _ in range(min(self.workers, len(items)) - 1):
            shared.ask_for_help()
        try:
            while shared.do_next():
                pass
        finally:
            shared.wait_for_helpers()


class _SharedItems(Generic[Item]):
    """Items that one thread goes through, and of which idle workers take some."""

    def __init__(self, pool: Pool, work: Callable[[Item], None], items: list[Item]) -> None:
        self._pool = pool
        self._work = work
        self._waiting = deque(items)
        self._helpers: deque[Future[None]] = deque()

    def do_next(self) -> bool:
        """Does the next item. Returns False if there was none."""
        try:
            item = self._waiting.popleft()
        except IndexError:  # testing first would race with the other threads
            return False
        try:
            self._work(item)
        except BaseException:
            self._waiting.clear()  # so that the other threads stop too
            raise
        return True

    def ask_for_help(self) -> None:
        self._helpers.append(self._pool.submit(self._help))

    def _help(self) -> None:
        while self.do_next():
            if self._pool.has_queued_work and self._pool.on_worker():
                self.ask_for_help()  # which goes to the back of the queue
                return

    def wait_for_helpers(self) -> None:
        while self._helpers:
            helper = self._helpers.popleft()
            if not helper.cancel():
                helper.result()
