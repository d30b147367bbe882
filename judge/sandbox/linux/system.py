"""Finds which of Linux's means of confinement this machine offers, and applies them to a run."""

import os
import resource
import signal
import struct
from collections.abc import Mapping
from pathlib import Path

from judge import native
from judge.sandbox.interface import Protections
from judge.sandbox.launcher import kernel, wire
from judge.sandbox.linux import landlock, seccomp
from judge.sandbox.posix.calls import Calls, IntAt
from judge.sandbox.posix.plan import add_limit
from judge.sandbox.posix.system import FileRules, NoFileRules

EXECUTOR_SOURCE = Path(wire.__file__).with_name("executor.c")


class LinuxSystem:
    """Linux, with as much of Landlock, seccomp and /proc as it has."""

    def __init__(self, cache: Path, is_confining: bool, withheld: Mapping[str, str]) -> None:
        """`withheld` names mechanisms to do without, and for Landlock may give an older version."""
        self._landlock = _landlock_version(withheld) if is_confining else 0
        main_filter = self._signal_filter = b""
        if is_confining and "seccomp" not in withheld and kernel.has_seccomp():
            guard_truncation = 0 < self._landlock < landlock.TRUNCATION
            main_filter, signal_filter = seccomp.filters(cache, guard_truncation)
            if self._landlock < landlock.SCOPES:  # this Landlock cannot restrict signals
                self._signal_filter = signal_filter
        executor = "" if "compiler" in withheld else _executor_path(cache)

        self.has_proc = "proc" not in withheld and os.path.exists("/proc/self/statm")
        self.guards_files = self._landlock > 0
        self.can_move_files = not 0 < self._landlock < landlock.RENAMING
        protections = Protections.of(self._landlock, bool(main_filter), self.has_proc)
        self.protections = protections._replace(has_c_executor=bool(executor))
        self.launcher_setup = {
            "landlock": self.guards_files,
            "filter": main_filter,
            "proc": self.has_proc,
            "executor": executor,
        }

    def file_rules(self) -> FileRules:
        return landlock.Rulesets(self._landlock) if self._landlock else NoFileRules()

    def add_confinement(self, calls: Calls) -> None:
        # The main seccomp filter is not here: the launcher carries it, and the child inherits it.
        calls.add("prctl", kernel.PR_SET_PDEATHSIG, signal.SIGKILL)
        if self._landlock:
            if self.has_proc:
                _allow_own_proc_folder(calls)
            calls.add("syscall", kernel.LANDLOCK_RESTRICT_SELF, calls.slot(wire.RULESET), 0)
            calls.add("close", calls.slot(wire.RULESET))
        if self._signal_filter:
            _install_filter_for_own_pid(calls, self._signal_filter)

    def with_stack(self, calls: Calls, size: int, argv: tuple[str, ...]) -> tuple[str, ...]:
        # Only the soft limit, since Python solutions often raise it. The stack counts as memory.
        _, ceiling = resource.getrlimit(resource.RLIMIT_STACK)
        add_limit(calls, resource.RLIMIT_STACK, soft=size, hard=ceiling)
        return argv


def _landlock_version(withheld: Mapping[str, str]) -> int:
    version = kernel.landlock_version()
    if "landlock" in withheld:
        return min(version, int(withheld["landlock"] or 0))
    return version


def _executor_path(cache: Path) -> str:
    """Returns the path of the built executor, or "" if it cannot be built or loaded."""
    library = native.load(EXECUTOR_SOURCE, cache)
    return str(library.path) if library else ""


def _allow_own_proc_folder(calls: Calls) -> None:
    """Adds a Landlock rule for /proc/self, which exists only once the process does."""
    rule = calls.data(struct.pack("=Qi", kernel.LANDLOCK_READ, 0))  # the rights, and a descriptor
    descriptor = rule.plus(struct.calcsize("=Q"))
    calls.add("open", calls.string("/proc/self"), os.O_PATH, result=descriptor)
    ruleset = calls.slot(wire.RULESET)
    calls.add("syscall", kernel.LANDLOCK_ADD_RULE, ruleset, kernel.LANDLOCK_RULE_PATH_BENEATH, rule)
    calls.add("close", IntAt(descriptor))


def _install_filter_for_own_pid(calls: Calls, program: bytes) -> None:
    """Installs a seccomp filter, with the new process's id in place of each placeholder."""
    code = calls.data(program)
    for index, (word,) in enumerate(struct.iter_unpack("I", program)):
        if word == kernel.PLACEHOLDER:
            calls.add("getpid", result=code.plus(index * struct.calcsize("I")))
    header = calls.data(struct.pack("HP", len(program) // kernel.FILTER_INSTRUCTION_BYTES, 0))
    calls.set_pointer(header.plus(struct.calcsize("H0P")), code)
    calls.add("prctl", kernel.PR_SET_SECCOMP, kernel.SECCOMP_MODE_FILTER, header)
