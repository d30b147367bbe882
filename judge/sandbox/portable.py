"""The back end for POSIX systems other than Linux, such as macOS.

It limits and measures programs, but does not confine them.
"""

from judge.sandbox.interface import Protections
from judge.sandbox.posix.calls import Calls
from judge.sandbox.posix.plan import behind_shell_with_stack
from judge.sandbox.posix.system import FileRules, NoFileRules


class PortableSystem:
    """A system that offers only what POSIX does."""

    has_proc = False
    guards_files = False
    can_move_files = True

    def __init__(self) -> None:
        self.protections = Protections.of(landlock=0, has_filter=False, has_proc=False)
        self.launcher_setup = {"landlock": False, "filter": b"", "proc": False, "executor": ""}

    def file_rules(self) -> FileRules:
        return NoFileRules()

    def add_confinement(self, calls: Calls) -> None:
        """Adds nothing, as POSIX has no means of confinement."""

    def with_stack(self, calls: Calls, size: int, argv: tuple[str, ...]) -> tuple[str, ...]:
        # macOS refuses `setrlimit` to a program linked with a stack size, as its Python is.
        return behind_shell_with_stack(size, argv)
