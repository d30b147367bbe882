"""Holds one run to its limits, and ends everything that it started."""

from __future__ import annotations

import os
import select
import sys
import time

from . import folders, kernel, procfs, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    import _socket
    from typing import Any

MOST_TASKS = 256
_TICK_S = 0.01
_PS_TICK_S = 0.1
_TIMEOUT_FACTOR = 20  # times the limits: the end of a run that never gets a core
_MOST_DELAY_S = 0.25  # how long a busy judge may take to serve a pipe
RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_SIGKILL = 9


class Family:
    """This process's descendants, and what those that have ended used."""

    def __init__(self, group: int, has_proc: bool) -> None:
        self.group = group
        self.has_proc = has_proc
        self.statuses: dict[int, int] = {}
        self.cpu_s = 0.0
        self.memory = 0

    def reap(self) -> bool:
        """Collects those that have ended, and says whether any are left."""
        try:
            while True:
                pid, status, usage = os.wait4(-1, os.WNOHANG)
                if not pid:
                    return True
                self.statuses[pid] = status
                self.cpu_s += usage.ru_utime + usage.ru_stime
                self.memory = max(self.memory, usage.ru_maxrss * RSS_UNIT)
        except ChildProcessError:
            return False

    def end(self) -> None:
        """Kills all. The filter keeps them in one group; without it they are hunted down."""
        deadline = time.monotonic() + 1
        while True:
            if self.group:
                _kill(-self.group)
            if not self.reap() or (not self.has_proc and time.monotonic() > deadline):
                return
            for pid in procfs.descendants(os.getpid()) if self.has_proc else ():
                _kill(pid)
            time.sleep(0.0005)


def _kill(pid: int) -> None:
    try:
        os.kill(pid, _SIGKILL)
    except OSError:
        return


class Watch:
    """One run, sampled a hundred times a second."""

    def __init__(self, pid: int, family: Family, request: dict[str, Any]) -> None:
        self.pid = pid
        self.family = family
        self.request = request
        # A persistent interpreter mostly waits, and no verdict rests on what it uses.
        self.tick_s = _TICK_S * (10 if request["persistent"] else 1)
        self.started = self.sampled = self.progressed = self.asked_ps = time.monotonic()
        self.deadline = self.started + _TIMEOUT_FACTOR * (request["cpu_s"] + request["idle_s"])
        self.cpu_s = 0.0
        self.idle_s = 0.0
        self.memory = 0
        self.last_shared = 0
        self.cpu_by_pid: dict[int, float] = {}

    def until_done(self, channel: _socket.socket) -> dict[str, Any]:
        family = self.family
        try:
            stopped = self._wait(channel)
            wall_s = time.monotonic() - self.started
            idle = stopped == "idle" and family.has_proc
            locked = idle and procfs.waits_for_thread(procfs.descendants(os.getpid()))
        finally:
            if self.pid not in family.statuses:
                _kill(self.pid)
            family.end()
        return {
            "status": family.statuses[self.pid],
            "stopped": stopped,
            "locked": locked,
            "cpu_s": max(self.cpu_s, family.cpu_s),
            "wall_s": wall_s,
            "memory": max(self.memory, family.memory),
        }

    def _wait(self, channel: _socket.socket) -> str | None:
        """Returns the limit that was broken, or None when the program has ended by itself."""
        try:
            ended = [kernel.open_process(self.pid)] if self.family.has_proc else []
        except OSError:
            ended = []
        events = select.poll()
        for descriptor in (channel.fileno(), *ended):
            events.register(descriptor, select.POLLIN)
        try:
            while True:
                ready = events.poll(self.tick_s * 1000 if ended else 1)
                self.family.reap()
                if self.pid in self.family.statuses:
                    return None
                if any(descriptor == channel.fileno() for descriptor, _ in ready):
                    wire.receive(channel)
                    return "request"
                if time.monotonic() - self.sampled >= self.tick_s and (broken := self._sample()):
                    return broken
        finally:
            for descriptor in ended:
                os.close(descriptor)

    def _sample(self) -> str | None:
        request = self.request
        now = time.monotonic()
        elapsed, self.sampled = now - self.sampled, now
        if self.family.has_proc:
            tree = procfs.descendants(os.getpid(), MOST_TASKS)
            if sum(map(len, tree.values())) > MOST_TASKS:
                return "tasks"
            self._measure_time(tree, elapsed)
            self._measure_memory(tree)
            space = procfs.deleted_bytes(tree)
        else:
            self._measure_without_proc(elapsed)
            space = 0
        space += sum(folders.used_bytes(path, request["space"]) for path in request["writable"])
        if self.memory > request["memory"]:
            return "memory"
        if self.cpu_s > request["cpu_s"]:
            return "cpu"
        if space > request["space"]:
            return "scratch"
        return "idle" if now > self.deadline or self.idle_s > request["idle_s"] else None

    def _measure_time(self, tree: dict[int, list[str]], elapsed: float) -> None:
        # Parents come before their children, so a child reaped meanwhile is never counted twice.
        accounted = self.family.cpu_s
        for pid in tree:
            own = procfs.cpu_seconds(pid)
            accounted += own + procfs.reaped_seconds(pid)
            self.cpu_by_pid[pid] = max(own, self.cpu_by_pid.get(pid, 0.0))
        # The kernel forgets a child whose parent ignores SIGCHLD; what we saw of it still counts.
        cpu_s = max(self.cpu_s, accounted, sum(self.cpu_by_pid.values()))
        unused = min(elapsed, 10 * _TICK_S) - (cpu_s - self.cpu_s)
        if cpu_s > self.cpu_s:
            self.cpu_s, self.progressed = cpu_s, self.sampled
        if unused <= _TICK_S / 4:
            return
        judge = procfs.state(self.request["worker"])
        if self._is_idle(tree, judge):
            self.idle_s += unused
        elif judge == b"T":
            self.deadline += elapsed

    def _is_idle(self, tree: dict[int, list[str]], judge: bytes) -> bool:
        # Not while it waits for a core, a partner at work, or a judge that is late at a pipe.
        partner = self.request["partner"]
        if procfs.is_busy(tree) or (partner and procfs.is_busy(procfs.descendants(partner))):
            return False
        # The judge's timer often fires along with ours, so being busy excuses no lasting stall.
        late = judge in (b"R", b"D") and self.sampled - self.progressed < _MOST_DELAY_S
        return not ((late or judge == b"T") and procfs.may_wait_at_pipe(tree))

    def _measure_memory(self, tree: dict[int, list[str]]) -> None:
        sizes = [procfs.resident_bytes(threads) for threads in tree.values()]
        self.memory = max(self.memory, *sizes, 0)
        shared = 0
        if sum(sizes) > self.memory:
            shared = sum(map(procfs.proportional_bytes, tree.values()))
        # A sample taken across a fork counts pages twice, so only two in a row are believed.
        self.memory = max(self.memory, min(shared, self.last_shared))
        self.last_shared = shared

    def _measure_without_proc(self, elapsed: float) -> None:
        # CPU time is left to the kernel's limit, and all time counts as idle.
        self.idle_s += elapsed
        if sys.platform == "darwin":
            self.memory = max(self.memory, kernel.darwin_resident_bytes(self.pid))
        elif self.sampled - self.asked_ps >= _PS_TICK_S:
            self.asked_ps = self.sampled
            self.memory = max(self.memory, _resident_bytes_by_ps(self.pid))


def _resident_bytes_by_ps(pid: int) -> int:
    reading, writing = os.pipe()
    command = ["/bin/ps", "-o", "rss=", "-p", str(pid)]
    if os.path.exists(command[0]):
        actions = [(os.POSIX_SPAWN_DUP2, writing, 1)]
        os.waitpid(os.posix_spawn(command[0], command, {}, file_actions=actions), 0)
    os.close(writing)
    size = os.read(reading, 64).strip()
    os.close(reading)
    return int(size) * 1024 if size.isdigit() else 0
