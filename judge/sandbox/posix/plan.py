"""Writes the plan for a kind of run: the calls that start the program, and the limits to watch.

A launcher keeps its plan until it gets another, so the tests of one program share a single one.
"""

import ctypes
import resource
import struct
from typing import NamedTuple

from judge.sandbox.command import Caps
from judge.sandbox.launcher import wire
from judge.sandbox.posix.calls import Calls
from judge.sandbox.posix.system import System

_TIMEOUT_FACTOR = 20  # times the limits: the end of a run that never gets a core
_STREAM_SLOTS = (wire.STDIN, wire.STDOUT, wire.STDERR)


class Plan(NamedTuple):
    """Everything about a run but its streams."""

    argv: tuple[str, ...]
    env: tuple[tuple[str, str], ...]
    caps: Caps
    writable: tuple[str, ...]
    """The folders that it may write to. It starts in the last."""
    space_bytes: int
    """How much those may hold."""
    warm_arguments: tuple[str, ...] | None
    """For a warm start, the script's arguments. If None, `argv` is executed."""
    is_persistent: bool
    """Whether the warm interpreter is to stay, and run its script again and again."""
    partner: int = 0
    """In a dialogue, the id of the other program's launcher."""
    worker: str = ""
    """The folder in /proc of the judge's thread, whose delays are not the program's fault."""

    @property
    def is_warm(self) -> bool:
        return self.warm_arguments is not None

    def as_message(self, system: System) -> bytes:
        """Returns the plan as it is sent to a launcher."""
        return wire.encode(
            {
                **self._calls(system).as_data(),
                "warm": self.is_warm,
                "arguments": self.warm_arguments or (),
                "persistent": self.is_persistent,
                "cpu_s": self.caps.cpu_s,
                "idle_s": self.caps.idle_s,
                "wall_s": min(
                    self.caps.wall_s, _TIMEOUT_FACTOR * (self.caps.cpu_s + self.caps.idle_s)
                ),
                "memory_bytes": self.caps.memory_bytes,
                "writable": self.writable,
                "space": self.space_bytes,
                "partner": self.partner,
                "worker": self.worker,
            }
        )

    def _calls(self, system: System) -> Calls:
        calls = Calls()
        calls.add("close", calls.slot(wire.CHANNEL))
        calls.add("setpgid", 0, calls.slot(wire.GROUP))
        calls.add("chdir", calls.string(self.writable[-1]))
        for stream, slot in enumerate(_STREAM_SLOTS):
            calls.add("dup2", calls.slot(slot), stream)
            calls.add("close", calls.slot(slot))
        self._add_limits(calls, system)
        system.add_confinement(calls)
        if self.is_warm:
            calls.add("close", calls.slot(wire.ERRORS_READ_END))
            calls.add("close", calls.slot(wire.ERRORS_WRITE_END))
        else:
            argv = system.with_stack(calls, stack_within_reach(self.caps.stack_bytes), self.argv)
            env = (f"{name}={value}" for name, value in dict(self.env).items())
            calls.add("execve", calls.string(argv[0]), calls.strings(argv), calls.strings(env))
        return calls

    def _add_limits(self, calls: Calls, system: System) -> None:
        """Adds the kernel's own limits, which back up the launcher's sampling."""
        spare_s = 2 if system.has_proc else 1  # without /proc, nothing else limits CPU time
        limits = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_FSIZE: max(self.space_bytes, self.caps.output_bytes) + 1,
            resource.RLIMIT_CPU: int(self.caps.cpu_s) + spare_s,
        }
        for kind, wanted in limits.items():
            limit = _within_reach(kind, wanted)
            add_limit(calls, kind, soft=limit, hard=limit)


def add_limit(calls: Calls, kind: int, soft: int, hard: int) -> None:
    """Adds a call of `setrlimit`."""
    unsigned = [ctypes.c_ulong(limit).value for limit in (soft, hard)]  # infinity is -1 in Python
    calls.add("setrlimit", kind, calls.data(struct.pack("LL", *unsigned)))


def _within_reach(kind: int, wanted: int) -> int:
    _, ceiling = resource.getrlimit(kind)
    return wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)


def stack_within_reach(wanted: int) -> int:
    """Returns a stack size, lowered to the machine's hard limit if need be."""
    return _within_reach(resource.RLIMIT_STACK, wanted)


def behind_shell_with_stack(size: int, argv: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the command, behind a shell that sets the soft limit of its stack."""
    script = 'ulimit -Ss "$0"; unset PWD OLDPWD; exec "$@"'
    return ("/bin/sh", "-c", script, str(size // 1024), *argv)
