"""Decides when a request may run.

A limit on wall-clock time is fair only if a program has a core to itself, so there is a slot for
each core. But a program that sleeps would then hold up the queue for nothing. So while requests
wait and cores are idle, the oldest runs give their slots up, and go on beside the others.
"""

import asyncio
import contextlib
import os
import time
from collections import deque
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor

_MOST_RUNS = 64
_MOST_WAITING = 1024
_TICK_S = 0.05


class OverloadedError(Exception):
    """A request cannot be started in time."""


class Admission:
    """The queue of one server. It is used only from the event loop."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._waiting: deque[asyncio.Future[ThreadPoolExecutor]] = deque()
        self._holding_a_slot: list[ThreadPoolExecutor] = []
        # The sandbox keeps its processes for each thread. With a stack, the same few threads do all
        # the work, and the others are never even started.
        self._free = [ThreadPoolExecutor(1) for _ in range(max(slots, _MOST_RUNS))]
        self._watcher: asyncio.Task[None] | None = None

    @contextlib.asynccontextmanager
    async def turn(self, patience_s: float) -> AsyncIterator[ThreadPoolExecutor]:
        """Waits in the queue, and yields the thread to run on. Raises OverloadedError."""
        if len(self._waiting) >= _MOST_WAITING:
            raise OverloadedError
        ticket = asyncio.get_running_loop().create_future()
        self._waiting.append(ticket)
        self._admit()
        try:
            if not ticket.done():
                self._watch_for_idle_cores()
                await asyncio.wait([ticket], timeout=patience_s)
            if not ticket.done():
                raise OverloadedError
            yield ticket.result()
        finally:
            if ticket.done():
                self._release(ticket.result())
            else:
                self._waiting.remove(ticket)

    def _admit(self) -> None:
        while self._waiting and self._free and len(self._holding_a_slot) < self._slots:
            thread = self._free.pop()
            self._holding_a_slot.append(thread)
            self._waiting.popleft().set_result(thread)

    def _release(self, thread: ThreadPoolExecutor) -> None:
        if thread in self._holding_a_slot:
            self._holding_a_slot.remove(thread)
        self._free.append(thread)
        self._admit()

    def _watch_for_idle_cores(self) -> None:
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._free_slots_of_sleepers())

    async def _free_slots_of_sleepers(self) -> None:
        while self._waiting:
            before = list(self._holding_a_slot)
            started, idle_s = time.monotonic(), _idle_seconds()
            await asyncio.sleep(_TICK_S)
            idle_cores = round((_idle_seconds() - idle_s) / (time.monotonic() - started))
            lasting = [thread for thread in before if thread in self._holding_a_slot]
            # Cores beyond the slots are idle because the user has asked for that.
            for thread in lasting[: max(0, idle_cores - max(0, len(_cores()) - self._slots))]:
                self._holding_a_slot.remove(thread)
            self._admit()


def _cores() -> set[int]:
    return os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


def _idle_seconds() -> float:
    """Returns how long this process's cores have been idle, or always 0 where that is not known."""
    names = {f"cpu{core}" for core in _cores()}
    try:
        with open("/proc/stat") as file:
            rows = [line.split() for line in file if line.startswith("cpu")]
    except OSError:
        return 0.0
    return sum(int(row[4]) for row in rows if row[0] in names) / os.sysconf("SC_CLK_TCK")
