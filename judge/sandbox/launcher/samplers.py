"""Measures a running program: through /proc where there is one, and roughly where there is not."""

from __future__ import annotations

import ctypes
import os
import sys
import time

from . import procfs
from .kernel import libc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Tree = dict[int, list[str]]

TICK_S = 0.01
_PS_TICK_S = 0.1
_LONGEST_GAP_S = 10 * TICK_S  # of a longer gap between samples, nothing is known
_MOST_DELAY_S = 0.25  # how long a busy judge may take to serve a pipe


class Sampler:
    """The most that a run has been seen to use."""

    cpu_s = 0.0
    idle_s = 0.0
    """Wall-clock time in which it neither ran nor had an excuse."""
    suspended_s = 0.0
    """Wall-clock time in which it waited for a judge that was suspended."""
    memory = 0
    tasks = 0
    deleted_bytes = 0

    def sample(self, elapsed_s: float, reaped_s: float, most_tasks: int) -> None:
        """Measures again. `reaped_s` is the CPU time of the processes that have been reaped."""
        raise NotImplementedError


class ProcSampler(Sampler):
    """Measures all the program's processes and threads, through Linux's /proc."""

    def __init__(self, plan: dict[str, Any], started: float) -> None:
        self._judge_thread = plan["worker"]
        self._partner = plan["partner"]
        self._last_progress = started
        self._last_shared = 0
        self._cpu_by_pid: dict[int, float] = {}

    def sample(self, elapsed_s: float, reaped_s: float, most_tasks: int) -> None:
        tree = procfs.descendants(os.getpid(), most_tasks)
        self.tasks = sum(map(len, tree.values()))
        if self.tasks > most_tasks:
            return
        used_s = self._measure_cpu(tree, reaped_s)
        self._measure_idleness(tree, elapsed_s, used_s)
        self._measure_memory(tree)
        self.deleted_bytes = procfs.deleted_bytes(tree)

    def _measure_cpu(self, tree: Tree, reaped_s: float) -> float:
        """Updates `cpu_s`, and returns by how much it has grown."""
        # Parents come before their children, so a child reaped meanwhile is never counted twice.
        accounted_s = reaped_s
        for pid in tree:
            own_s = procfs.cpu_seconds(pid)
            accounted_s += own_s + procfs.reaped_seconds(pid)
            self._cpu_by_pid[pid] = max(own_s, self._cpu_by_pid.get(pid, 0.0))
        # The kernel forgets a child whose parent ignores SIGCHLD; what we saw of it still counts.
        before_s = self.cpu_s
        self.cpu_s = max(before_s, accounted_s, sum(self._cpu_by_pid.values()))
        if self.cpu_s > before_s:
            self._last_progress = time.monotonic()
        return self.cpu_s - before_s

    def _measure_idleness(self, tree: Tree, elapsed_s: float, used_s: float) -> None:
        unused_s = min(elapsed_s, _LONGEST_GAP_S) - used_s
        if unused_s <= TICK_S / 4:
            return
        judge_state = procfs.state(self._judge_thread)
        if not self._has_excuse(tree, judge_state):
            self.idle_s += unused_s
        elif judge_state == procfs.SUSPENDED:
            self.suspended_s += elapsed_s

    def _has_excuse(self, tree: Tree, judge_state: bytes) -> bool:
        """Says whether it waits for a core, for its partner in a dialogue, or for the judge."""
        if procfs.is_busy(tree):
            return True
        if self._partner and procfs.is_busy(procfs.descendants(self._partner)):
            return True
        # The judge's timer often fires along with ours, so its being busy excuses no lasting stall.
        is_recent = time.monotonic() - self._last_progress < _MOST_DELAY_S
        is_judge_late = judge_state == procfs.SUSPENDED or (
            judge_state in procfs.BUSY and is_recent
        )
        return is_judge_late and procfs.may_wait_at_pipe(tree)

    def _measure_memory(self, tree: Tree) -> None:
        sizes = [procfs.resident_bytes(threads) for threads in tree.values()]
        self.memory = max(self.memory, *sizes, 0)
        shared = 0
        if sum(sizes) > self.memory:  # only then is the slower, exact figure needed
            shared = sum(map(procfs.proportional_bytes, tree.values()))
        # A sample taken across a fork counts pages twice, so only two in a row are believed.
        self.memory = max(self.memory, min(shared, self._last_shared))
        self._last_shared = shared


class PortableSampler(Sampler):
    """Measures only the main process's memory, on a system without /proc, such as macOS.

    CPU time is left to the kernel's own limit, and all time counts as idle.
    """

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._since_ps_s = 0.0

    def sample(self, elapsed_s: float, reaped_s: float, most_tasks: int) -> None:
        self.idle_s += elapsed_s
        self._since_ps_s += elapsed_s
        if sys.platform == "darwin":
            self.memory = max(self.memory, _resident_bytes_on_macos(self._pid))
        elif self._since_ps_s >= _PS_TICK_S:
            self._since_ps_s = 0.0
            self.memory = max(self.memory, _resident_bytes_by_ps(self._pid))


def _resident_bytes_on_macos(pid: int) -> int:
    usage = (ctypes.c_uint64 * 12)()  # struct rusage_info_v0
    libc.proc_pid_rusage(pid, 0, usage)
    return int(usage[8])  # ri_resident_size


def _resident_bytes_by_ps(pid: int) -> int:
    command = ["/bin/ps", "-o", "rss=", "-p", str(pid)]
    if not os.path.exists(command[0]):
        return 0
    reading, writing = os.pipe()
    to_pipe = (os.POSIX_SPAWN_DUP2, writing, 1)
    os.waitpid(os.posix_spawn(command[0], command, {}, file_actions=[to_pipe]), 0)
    os.close(writing)
    kibibytes = os.read(reading, 64).strip()
    os.close(reading)
    return int(kibibytes) * 1024 if kibibytes.isdigit() else 0
