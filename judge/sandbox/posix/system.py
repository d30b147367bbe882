"""What the sandbox needs from the operating system, beyond POSIX. Each back end provides it."""

from typing import Protocol

from judge.sandbox.interface import Protections
from judge.sandbox.posix.calls import Calls


class FileRules(Protocol):
    """One box's means of keeping programs to certain paths."""

    def descriptors(
        self, readable: tuple[str, ...], writable: tuple[str, ...], generation: object
    ) -> list[int]:
        """Returns what to send with a run. `generation` changes when a folder is made anew."""

    def close(self) -> None: ...


class NoFileRules:
    """The `FileRules` of a system that cannot keep a program from any file."""

    def descriptors(
        self, readable: tuple[str, ...], writable: tuple[str, ...], generation: object
    ) -> list[int]:
        return []

    def close(self) -> None:
        """Does nothing, as nothing is held."""


class System(Protocol):
    """An operating system's means of confining and measuring a program."""

    protections: Protections
    has_proc: bool
    """Whether /proc shows all the processes and threads of a program."""
    guards_files: bool
    """Whether a program is unable to change the files that it may read."""
    can_move_files: bool
    """Whether a confined program can move a file of its own into another folder."""
    launcher_setup: dict[str, object]
    """What a launcher needs to know of the system; see `launcher/serve.py`."""

    def file_rules(self) -> FileRules:
        """Returns new rules, for one box."""

    def add_confinement(self, calls: Calls) -> None:
        """Adds the calls that confine a new process, after its streams and limits are set."""

    def with_stack(self, calls: Calls, size: int, argv: tuple[str, ...]) -> tuple[str, ...]:
        """Arranges for a program to have a stack of this size, and returns the command to start."""
