"""What /proc says about a tree of processes. Any of them may vanish while we look."""

from __future__ import annotations

import os
import time

BUSY = (b"R", b"D")
"""The states of a thread that runs or waits for a core, and of one that waits for the disk."""
SUSPENDED = b"T"

_PAGE = os.sysconf("SC_PAGE_SIZE")
# Indexes into `_stat_fields`.
_PARENT, _CHILDREN_USER_TIME, _CHILDREN_SYSTEM_TIME = 1, 13, 14


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def _entries(path: str) -> list[str]:
    try:
        return os.listdir(path)
    except OSError:
        return []


def _stat_fields(folder: str) -> list[bytes]:
    """Returns the fields after the command's name, which may itself hold spaces and brackets."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _threads(pid: int) -> list[str]:
    return [f"/proc/{pid}/task/{tid}" for tid in _entries(f"/proc/{pid}/task")]


def _children_by_scan() -> dict[int, list[int]]:
    """Returns the children of every process, for a kernel that does not list them itself."""
    children: dict[int, list[int]] = {}
    for name in _entries("/proc"):
        fields = _stat_fields(f"/proc/{name}") if name.isdigit() else []
        if fields:
            children.setdefault(int(fields[_PARENT]), []).append(int(name))
    return children


def descendants(root: int, enough: int = 1 << 22) -> dict[int, list[str]]:
    """Returns each process below `root`, with its threads' folders.

    Stops after `enough` threads.
    """
    listed = os.path.exists(f"/proc/{root}/task/{root}/children")
    scanned = {} if listed else _children_by_scan()

    def children(pid: int, threads: list[str]) -> list[int]:
        if not listed:
            return scanned.get(pid, [])
        return [int(child) for thread in threads for child in _read(f"{thread}/children").split()]

    found: dict[int, list[str]] = {}
    waiting = children(root, _threads(root))
    while waiting and enough >= 0:
        pid = waiting.pop()
        threads = [] if pid in found else _threads(pid)
        if threads:
            found[pid] = threads
            enough -= len(threads)
            waiting += children(pid, threads)
    return found


def cpu_seconds(pid: int) -> float:
    """Returns the time of all the process's threads, without its children's."""
    try:
        return time.clock_gettime((~pid << 3) | 2)  # as clock_getcpuclockid(3) makes it
    except OSError:
        return 0.0


def reaped_seconds(pid: int) -> float:
    """Returns the time of the children that the process has waited for."""
    fields = _stat_fields(f"/proc/{pid}")
    if not fields:
        return 0.0
    ticks = int(fields[_CHILDREN_USER_TIME]) + int(fields[_CHILDREN_SYSTEM_TIME])
    return ticks / os.sysconf("SC_CLK_TCK")


def resident_bytes(threads: list[str]) -> int:
    # A main thread that has exited reports nothing, while the others run on.
    for thread in threads:
        fields = _read(f"{thread}/statm").split()
        if fields and int(fields[1]):
            return int(fields[1]) * _PAGE
    return 0


def proportional_bytes(threads: list[str]) -> int:
    """Returns resident memory, with each shared page divided among those that share it."""
    _, found, rest = _read(f"{threads[-1]}/smaps_rollup").partition(b"\nPss:")
    return int(rest.split()[0]) * 1024 if found else resident_bytes(threads)


def state(thread: str) -> bytes:
    """Returns the letter for a thread's state, or nothing if it has gone."""
    return b"".join(_stat_fields(thread)[:1])


def is_busy(tree: dict[int, list[str]]) -> bool:
    return any(state(thread) in BUSY for threads in tree.values() for thread in threads)


def sleeping_places(tree: dict[int, list[str]]) -> list[bytes]:
    """Returns the kernel function in which each thread sleeps."""
    return [_read(f"{thread}/wchan") for threads in tree.values() for thread in threads]


def waits_for_clock(thread: str) -> bool:
    """Says whether a thread is in a call such as `sleep`."""
    # Before 3.11, Python sleeps in a `select` whose first argument names no descriptors.
    place = _read(f"{thread}/wchan")
    if b"select" in place or b"poll_schedule" in place:
        return _read(f"{thread}/syscall").split()[1:2] == [b"0x0"]
    return b"nanosleep" in place


def may_wait_at_pipe(tree: dict[int, list[str]]) -> bool:
    # On a busy core, the kernel names no place for a thread that has only just fallen asleep.
    return any(b"pipe_" in place or place == b"0" for place in sleeping_places(tree))


def waits_for_thread(tree: dict[int, list[str]]) -> bool:
    """Says whether some thread waits for a lock, and none for a pipe."""
    places = b" ".join(sleeping_places(tree))
    return b"futex" in places and b"pipe_" not in places


def deleted_bytes(tree: dict[int, list[str]]) -> int:
    """Returns the size of files that are open for writing but no longer in any folder."""
    sizes = {}
    for threads in tree.values():
        folder = f"{threads[-1]}/fd"
        for number in _entries(folder):
            try:
                status = os.stat(f"{folder}/{number}")
                # The input is a nameless file too, but not one that the program made.
                is_deleted = status.st_nlink == 0
                if is_deleted and not os.readlink(f"{folder}/{number}").startswith("/memfd:"):
                    sizes[status.st_ino] = status.st_blocks * 512
            except OSError:
                continue
    return sum(sizes.values())
