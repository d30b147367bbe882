"""What /proc says about a tree of processes. Any of them may vanish while we look."""

from __future__ import annotations

import os
import time

_PAGE = os.sysconf("SC_PAGE_SIZE")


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
    children: dict[int, list[int]] = {}
    for name in _entries("/proc"):
        if name.isdigit() and (fields := _stat_fields(f"/proc/{name}")):
            children.setdefault(int(fields[1]), []).append(int(name))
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
        if pid not in found and (threads := _threads(pid)):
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
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK") if fields else 0.0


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
    """Returns R if it runs or waits for a core, D if it waits for the disk, T if suspended."""
    return b"".join(_stat_fields(thread)[:1])


def is_busy(tree: dict[int, list[str]]) -> bool:
    return any(state(thread) in (b"R", b"D") for threads in tree.values() for thread in threads)


def sleeping_places(tree: dict[int, list[str]]) -> list[bytes]:
    """Returns the kernel function in which each thread sleeps."""
    return [_read(f"{thread}/wchan") for threads in tree.values() for thread in threads]


def waits_for_clock(thread: str) -> bool:
    # Before 3.11, Python sleeps in a `select` whose first argument names no descriptors.
    place = _read(f"{thread}/wchan")
    if b"select" in place or b"poll_schedule" in place:
        return _read(f"{thread}/syscall").split()[1:2] == [b"0x0"]
    return b"nanosleep" in place


def may_wait_at_pipe(tree: dict[int, list[str]]) -> bool:
    # On a busy core, the kernel names no place for a thread that has only just fallen asleep.
    return any(b"pipe_" in place or place == b"0" for place in sleeping_places(tree))


def waits_for_thread(tree: dict[int, list[str]]) -> bool:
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
                if not status.st_nlink and os.readlink(f"{folder}/{number}")[:7] != "/memfd:":
                    sizes[status.st_ino] = status.st_blocks * 512
            except OSError:
                continue
    return sum(sizes.values())
