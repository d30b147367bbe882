"""Which protections this machine offers."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from judge.sandbox import landlock, seccomp
from judge.sandbox.launcher import kernel


class Protections(NamedTuple):
    landlock: int = 0
    """Its ABI version; 0 where it is missing or turned off."""
    filter: bytes = b""
    signal_filter: bytes = b""
    """For kernels whose Landlock cannot scope signals."""
    proc: bool = False

    @property
    def in_force(self) -> dict[str, bool]:
        filtered = bool(self.filter)
        return {
            "files": self.landlock >= landlock.TRUNCATION or (self.landlock > 0 and filtered),
            "metadata": filtered,
            "network": filtered,
            "processes": filtered,
            "accounting": self.proc,
        }

    @property
    def complete(self) -> bool:
        return all(self.in_force.values())

    @property
    def shortfall(self) -> str:
        """One line on what is not enforced, and why; empty if all is."""
        missing = [MEANINGS[name] for name, held in self.in_force.items() if not held]
        mechanisms = {"Landlock": self.landlock, "libseccomp": self.filter, "/proc": self.proc}
        lacking = ", ".join(name for name, found in mechanisms.items() if not found)
        return f"not enforced without {lacking}: {'; '.join(missing)}" if missing else ""


MEANINGS = {
    "files": "no reading or writing of other files",
    "metadata": "no changing of modes, times or attributes",
    "network": "no network or Unix sockets",
    "processes": "no signalling, tracing or re-limiting of other processes",
    "accounting": "limits that cover children and threads",
}


def detect(cache: Path, enabled: bool = True) -> Protections:
    """JUDGE_WITHHOLD pretends to a poorer machine: `landlock`, `landlock=3`, `seccomp`, `proc`."""
    withheld = dict(
        word.partition("=")[::2] for word in os.environ.get("JUDGE_WITHHOLD", "").split(",")
    )
    linux = sys.platform == "linux"
    proc = linux and "proc" not in withheld and os.path.exists("/proc/self/statm")
    if not (enabled and linux):
        return Protections(proc=proc)
    version = kernel.landlock_version()
    if "landlock" in withheld:
        version = min(version, int(withheld["landlock"] or 0))
    if "seccomp" in withheld or not kernel.has_seccomp():
        return Protections(version, proc=proc)
    main, signals = seccomp.filters(cache, guard_truncation=0 < version < landlock.TRUNCATION)
    return Protections(version, main, signals if version < landlock.SCOPES else b"", proc)
