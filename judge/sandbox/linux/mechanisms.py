"""Finds which of the kernel's means of confinement this machine offers."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from judge.sandbox.interface import MEANINGS, Protections
from judge.sandbox.launcher import kernel
from judge.sandbox.linux import landlock, seccomp


class Mechanisms(NamedTuple):
    landlock: int = 0
    """Its ABI version; 0 where it is missing or turned off."""
    filter: bytes = b""
    signal_filter: bytes = b""
    """For kernels whose Landlock cannot scope signals."""
    proc: bool = False

    def protections(self) -> Protections:
        filtered = bool(self.filter)
        in_force = {
            "files": self.landlock >= landlock.TRUNCATION or (self.landlock > 0 and filtered),
            **dict.fromkeys(("metadata", "network", "processes"), filtered),
            "accounting": self.proc,
        }
        missing = [MEANINGS[name] for name, held in in_force.items() if not held]
        means = {"Landlock": self.landlock, "libseccomp": self.filter, "/proc": self.proc}
        lacking = ", ".join(name for name, found in means.items() if not found)
        shortfall = f"not enforced without {lacking}: {'; '.join(missing)}" if missing else ""
        return Protections(in_force, {"landlock": self.landlock, "seccomp": filtered}, shortfall)


def detect(cache: Path, enabled: bool = True) -> Mechanisms:
    """Finds the mechanisms, less any in JUDGE_WITHHOLD, as in `landlock=3,seccomp,proc`."""
    withheld = dict(
        word.partition("=")[::2] for word in os.environ.get("JUDGE_WITHHOLD", "").split(",")
    )
    linux = sys.platform == "linux"
    proc = linux and "proc" not in withheld and os.path.exists("/proc/self/statm")
    if not (enabled and linux):
        return Mechanisms(proc=proc)
    version = kernel.landlock_version()
    if "landlock" in withheld:
        version = min(version, int(withheld["landlock"] or 0))
    if "seccomp" in withheld or not kernel.has_seccomp():
        return Mechanisms(version, proc=proc)
    main, signals = seccomp.filters(cache, guard_truncation=0 < version < landlock.TRUNCATION)
    return Mechanisms(version, main, signals if version < landlock.SCOPES else b"", proc)
