"""What the sandbox is asked to run, and what it reports back."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import BinaryIO, Literal, NamedTuple

from judge.model.units import MIB

SCRATCH_BYTES = 256 * MIB
FLOOD_BYTES = MIB
"""The size of stderr from which a TLE's message mentions it, since writing it takes time."""

Stop = Literal["cpu", "idle", "stderr", "memory", "output", "tasks", "scratch", "request"]
"""Why a run was stopped: the limit that it broke, or a request from the judge."""


class Caps(NamedTuple):
    """The points at which a run is stopped."""

    cpu_s: float
    idle_s: float
    """Wall-clock time in which it neither runs nor waits for a core."""
    memory_bytes: int
    output_bytes: int
    stack_bytes: int = 256 * MIB
    wall_s: float = math.inf
    """Wall-clock time, whatever it does in it. The run is then reported as stopped when idle."""
    kept_stderr_bytes: int = 16 * 1024
    """How much is kept of the start of stderr, and again of its end."""


class Command(NamedTuple):
    """A program to run, with all that it may use."""

    argv: tuple[str, ...]
    caps: Caps
    env: tuple[tuple[str, str], ...] = ()
    readable: tuple[str, ...] = ()
    """All that it may read and execute, apart from its scratch folder."""
    stdin: BinaryIO | None = None
    files: Mapping[str, BinaryIO | None] = MappingProxyType({})
    """Copied into the scratch folder first; None makes a folder."""
    collect: tuple[str, ...] = ()
    """Files to take from the scratch folder afterwards. A name ending in `/` takes all below it."""
    workdir: Path | None = None
    """A writable folder to start in and keep, in place of the scratch folder."""
    script: tuple[Path, int] | None = None
    """For a Python program: its folder, and the place in `argv` of its main file."""
    warm: bool = False
    """Whether that program may be forked from an interpreter that is already started."""


class Live(NamedTuple):
    """Where the streams of a run go while it lasts."""

    on_stdout: Callable[[bytes], None]
    on_stderr: Callable[[bytes], None]
    stdin: int | None = None
    """A descriptor that is passed on as it is read, in place of the command's `stdin`."""
    like_terminal: bool = False
    """Whether stdout looks like a terminal, to which programs write each line at once."""


class Outcome(NamedTuple):
    """What a run did and used. It holds open files until it is closed."""

    exit_code: int
    """Negative for a signal."""
    stopped: Stop | None
    cpu_s: float
    wall_s: float
    memory_bytes: int
    stdout: BinaryIO
    stderr: bytes
    """Its start and its end, if it was long."""
    files: Mapping[str, BinaryIO]
    """The files of the command's `collect` that it wrote."""
    saved_s: float = 0.0
    """After a warm start, what starting the interpreter would have added."""
    locked: bool = False
    """Whether it was stopped as idle while a thread waited for another."""
    stderr_bytes: int = 0
    stdin_offset: int = 0
    """How far it has read, with what it has buffered. It is 0 if its input was a pipe."""

    @property
    def warm(self) -> bool:
        return self.saved_s > 0

    @property
    def succeeded(self) -> bool:
        return self.exit_code == 0 and self.stopped is None

    def close(self) -> None:
        for stream in (self.stdout, *self.files.values()):
            stream.close()


class Turn(NamedTuple):
    """One line that a solution or an interactor said."""

    from_solution: bool
    text: bytes


class Interaction(NamedTuple):
    """The outcomes of a solution and an interactor that ran against each other."""

    solution: Outcome
    interactor: Outcome
    """It is stopped by "request" if it was still waiting for a solution that had failed."""
    turns: tuple[Turn, ...] = ()
    left_out: int = 0
    """How many turns are missing from the middle."""
    backed_up: bool = False
    """Whether the interactor was far behind with its reading when the first of the two ended."""
