"""What a sandbox must do. The rest of the judge knows nothing else of it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from judge.sandbox.command import Command, Interaction, Live, Outcome

MEANINGS = {
    "files": "no reading or writing of other files",
    "metadata": "no changing of modes, times or attributes",
    "network": "no network or Unix sockets",
    "processes": "no signalling, tracing or re-limiting of other processes",
    "accounting": "limits that cover children and threads",
}
_LANDLOCK_WITH_TRUNCATION = 3


class Protections(NamedTuple):
    """What a sandbox enforces on this machine."""

    in_force: Mapping[str, bool]
    """Whether each of `MEANINGS` holds."""
    mechanisms: Mapping[str, int]
    """The version of each means that the back end can use; 0 if it is missing."""
    shortfall: str
    """One line on what is not enforced, and why; empty if all is."""
    has_c_executor: bool = False
    """Whether programs are started by the executor in C. The one in Python is only slower."""

    @classmethod
    def of(cls, landlock: int, has_filter: bool, has_proc: bool) -> "Protections":
        """Returns what follows from a version of Landlock, a seccomp filter and /proc."""
        # An early Landlock does not see a file being truncated, so the filter must forbid that.
        sees_truncation = landlock >= _LANDLOCK_WITH_TRUNCATION
        in_force = {
            "files": sees_truncation or (landlock > 0 and has_filter),
            "metadata": has_filter,
            "network": has_filter,
            "processes": has_filter,
            "accounting": has_proc,
        }
        means = {"Landlock": landlock > 0, "libseccomp": has_filter, "/proc": has_proc}
        lacking = [name for name, is_there in means.items() if not is_there]
        lost = [MEANINGS[name] for name, holds in in_force.items() if not holds]
        shortfall = f"not enforced without {', '.join(lacking)}: {'; '.join(lost)}" if lost else ""
        return cls(in_force, {"landlock": landlock, "seccomp": has_filter}, shortfall)

    def meaning(self, name: str) -> str:
        return MEANINGS[name]


class Sandbox(Protocol):
    """Runs commands for any number of threads.

    A run raises JudgeError if the machine fails it, and CancelledError after `cancel`.
    """

    cache: Path
    """A folder of the judge's own, which no program may read."""
    protections: Protections

    def for_job(self) -> "Sandbox":
        """Returns a sandbox that shares this one's processes, but is cancelled by itself."""

    def run(self, command: Command, alone: bool = False) -> Outcome:
        """Runs a command. With `alone`, nothing else runs meanwhile."""

    def run_live(self, command: Command, live: Live) -> Outcome:
        """Runs a command whose output is passed on as it comes, and is not kept."""

    def interact(
        self,
        solution: Command,
        interactor: Command,
        accepts: Callable[[Outcome], bool],
        record: bool = False,
        alone: bool = False,
    ) -> Interaction:
        """Runs two commands, each one's output wired to the other's input.

        `accepts` is asked when the interactor has ended; if it says no, the solution is stopped.
        With `record`, which is slower, the first and the last turns are kept.
        """

    def run_buffered(self, solution: Command, interactor: Command) -> Outcome | None:
        """Returns what the solution does when it never has to wait for the interactor to read.

        The result is None if the interactor reads nothing.
        """

    def predict(self, commands: Sequence[Command], checked_every: int) -> list[Outcome | None]:
        """Predicts the outcomes of one program's runs, far faster than `run` could give them.

        An entry is None where there is no prediction. One in `checked_every` is checked by a real
        run. The others may be wrong, so no verdict may rest on them.
        """

    def is_asleep(self) -> bool:
        """Says whether this job has a program running, none of whose threads wants a core."""

    def cancel(self) -> None:
        """Ends the present and future runs of this sandbox, and of those made from it."""

    def close(self) -> None:
        """Cancels, and returns when all that it started has gone."""
