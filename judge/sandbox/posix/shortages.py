"""Notices when the machine runs out of disk space or memory during a run.

A program that cannot write its output file often carries on and exits with 0, and one that the
kernel kills for want of memory looks as if it had crashed. Neither is the program's fault.
"""

import contextlib
import time
from pathlib import Path

from judge.model.errors import MachineError
from judge.sandbox.diagnosis import lacks_room

_NEARLY_FULL_BYTES = 64 * 1024


class Shortages:
    """What all runs of a session have seen of the machine's disk and memory."""

    def __init__(self) -> None:
        self._disk_last_full = float("-inf")
        self._known_oom_kills = _oom_kills()

    def check_disk(self, folder: str, run_started: float) -> None:
        """Raises MachineError if the folder's disk is full, or was at some time in the run.

        Another run may have filled the disk and been cleared away already, so what it saw counts.
        """
        if lacks_room(folder, _NEARLY_FULL_BYTES):
            self._disk_last_full = time.monotonic()
        if self._disk_last_full >= run_started:
            raise MachineError("the disk is full; free some space in the temporary folder (TMPDIR)")

    def check_memory(self) -> None:
        """Raises MachineError if the kernel has killed a process for memory since the last call."""
        earlier, self._known_oom_kills = self._known_oom_kills, _oom_kills()
        if self._known_oom_kills > earlier:
            raise MachineError("the machine ran out of memory; use fewer workers (-j)")


def _oom_kills() -> int:
    with contextlib.suppress(OSError):  # only Linux counts them
        for line in Path("/proc/vmstat").read_bytes().splitlines():
            if line.startswith(b"oom_kill "):
                return int(line.split()[1])
    return 0
