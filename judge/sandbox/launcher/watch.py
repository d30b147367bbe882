"""Holds one run to its limits, and ends everything that it started."""

from __future__ import annotations

import os
import select
import sys
import time

from . import folders, kernel, procfs, wire
from .samplers import TICK_S, PortableSampler, ProcSampler

TYPE_CHECKING = False
if TYPE_CHECKING:
    import _socket
    from typing import Any

MOST_TASKS = 256
RSS_UNIT = 1 if sys.platform == "darwin" else 1024
"""The unit of `ru_maxrss`, in bytes."""

_PERSISTENT_TICK_S = 0.1  # such an interpreter mostly waits, and no verdict rests on what it uses
_SIGKILL = 9


class ProcessTree:
    """This process's descendants, and what those that have ended used."""

    def __init__(self, group: int, has_proc: bool) -> None:
        self.group = group
        self.has_proc = has_proc
        self.statuses: dict[int, int] = {}
        """The wait status of each process that has been reaped."""
        self.cpu_s = 0.0
        self.memory = 0

    def add_ended(self, pid: int, status: int, cpu_s: float, memory: int) -> None:
        self.statuses[pid] = status
        self.cpu_s += cpu_s
        self.memory = max(self.memory, memory)

    def reap(self) -> bool:
        """Collects those that have ended, and says whether any are left."""
        while True:
            try:
                pid, status, usage = os.wait4(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if pid == 0:
                return True
            cpu_s = usage.ru_utime + usage.ru_stime
            self.add_ended(pid, status, cpu_s, usage.ru_maxrss * RSS_UNIT)

    def end(self) -> None:
        """Kills all. The filter keeps them in one group; without it they are hunted down."""
        deadline = time.monotonic() + 1
        while True:
            if self.group:
                _kill(-self.group)
            if not self.reap():
                return
            if self.has_proc:
                for pid in procfs.descendants(os.getpid()):
                    _kill(pid)
            elif time.monotonic() > deadline:  # one that has left the group cannot be found
                return
            time.sleep(0.0005)


def _kill(pid: int) -> None:
    try:
        os.kill(pid, _SIGKILL)
    except OSError:  # it has gone already
        return


class Watch:
    """One run, sampled a hundred times a second."""

    def __init__(self, pid: int, tree: ProcessTree, plan: dict[str, Any], started: float) -> None:
        self.sampler = ProcSampler(plan, started) if tree.has_proc else PortableSampler(pid)
        self.stop: str | None = None
        """The limit at which the run was stopped, if it did not end by itself."""
        self.is_locked = False
        """Whether it was stopped as idle while one thread waited for another."""
        self.wall_s = 0.0
        self._pid = pid
        self._tree = tree
        self._plan = plan
        self._tick_s = _PERSISTENT_TICK_S if plan["persistent"] else TICK_S
        self._started = self._sampled = started

    def until_done(self, channel: _socket.socket) -> None:
        """Waits until the program ends or has to be stopped, then kills all that is left of it."""
        try:
            if not self._has_ended():
                self.stop = self._wait(channel)
            self.wall_s = time.monotonic() - self._started
            if self.stop == "idle" and self._tree.has_proc:
                self.is_locked = procfs.waits_for_thread(procfs.descendants(os.getpid()))
        finally:
            if not self._has_ended():
                _kill(self._pid)
            self._tree.end()

    def _has_ended(self) -> bool:
        return self._pid in self._tree.statuses

    def _wait(self, channel: _socket.socket) -> str | None:
        """Returns the limit that was broken, or None when the program has ended by itself."""
        events = select.poll()
        events.register(channel.fileno(), select.POLLIN)
        process = kernel.open_process(self._pid) if self._tree.has_proc else None
        if process is None:  # nothing will wake us when it ends, so look often
            return self._poll(channel, events, pause_ms=1)
        try:
            events.register(process, select.POLLIN)
            return self._poll(channel, events, pause_ms=self._tick_s * 1000)
        finally:
            os.close(process)

    def _poll(self, channel: _socket.socket, events: Any, pause_ms: float) -> str | None:
        ready = dict(events.poll(0))  # the executor may have waited for a tick already
        while True:
            self._tree.reap()
            if self._has_ended():
                return None
            if channel.fileno() in ready:
                wire.receive(channel)
                return "request"
            if time.monotonic() - self._sampled >= self._tick_s:
                broken = self._sample()
                if broken:
                    return broken
            ready = dict(events.poll(pause_ms))

    def _sample(self) -> str | None:
        """Measures the run, and returns the limit that it has broken, if any."""
        plan, sampler = self._plan, self.sampler
        now = time.monotonic()
        sampler.sample(now - self._sampled, self._tree.cpu_s, MOST_TASKS)
        self._sampled = now
        if sampler.tasks > MOST_TASKS:
            return "tasks"
        if sampler.memory > plan["memory_bytes"]:
            return "memory"
        if sampler.cpu_s > plan["cpu_s"]:
            return "cpu"
        in_folders = sum(folders.used_bytes(path, plan["space"]) for path in plan["writable"])
        if in_folders + sampler.deleted_bytes > plan["space"]:
            return "scratch"
        wall_s = now - self._started - sampler.suspended_s
        if sampler.idle_s > plan["idle_s"] or wall_s > plan["wall_s"]:
            return "idle"
        return None
