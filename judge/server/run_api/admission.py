"""Decides when a request may run.

A limit on wall-clock time is fair only if a program has a core to itself, so there is a slot for
each core. But a program that sleeps would then hold up the queue for nothing. So while requests
wait, a program that is found asleep twice in a row gives its slot up, and goes on without one.
"""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

_MOST_RUNS = 64
_MOST_WAITING = 1024
_TICK_S = 0.025


class OverloadedError(Exception):
    """A request cannot be started in time."""


@dataclass(eq=False)
class Permit:
    """A request's leave to run."""

    thread: ThreadPoolExecutor
    is_asleep: Callable[[], bool] = lambda: False
    """The request sets this once it has a program to ask about."""


class Admission:
    """The queue of one server. It is used only from the event loop."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._waiting: deque[asyncio.Future[Permit]] = deque()
        self._holding_a_slot: set[Permit] = set()
        # The sandbox keeps its processes for each thread. With a stack, the same few threads do all
        # the work, and the others are never even started.
        self._free = [ThreadPoolExecutor(1) for _ in range(max(slots, _MOST_RUNS))]
        self._watcher: asyncio.Task[None] | None = None

    @contextlib.asynccontextmanager
    async def turn(self, patience_s: float) -> AsyncIterator[Permit]:
        """Waits in the queue. Raises OverloadedError."""
        if len(self._waiting) >= _MOST_WAITING:
            raise OverloadedError
        ticket = asyncio.get_running_loop().create_future()
        self._waiting.append(ticket)
        self._admit()
        try:
            if not ticket.done():
                self._watch_for_sleepers()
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
            turn = Permit(self._free.pop())
            self._holding_a_slot.add(turn)
            self._waiting.popleft().set_result(turn)

    def _release(self, turn: Permit) -> None:
        self._holding_a_slot.discard(turn)
        self._free.append(turn.thread)
        self._admit()

    def _watch_for_sleepers(self) -> None:
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._free_slots_of_sleepers())

    async def _free_slots_of_sleepers(self) -> None:
        were_asleep: set[Permit] = set()
        while self._waiting:
            before = set(self._holding_a_slot)
            await asyncio.sleep(_TICK_S)
            asleep = {turn for turn in before & self._holding_a_slot if turn.is_asleep()}
            self._holding_a_slot -= asleep & were_asleep
            were_asleep = asleep
            self._admit()
