"""The events by which long work tells a front end what it is doing.

Events may come from any thread. The `job` of each is the number of the call that caused it.
"""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from judge.model.results import TestResult

_WARNING_PREFIX = "warning: "


class Stage(NamedTuple):
    """A new phase of the work has begun."""

    title: str
    steps: int = 0
    """How many steps the phase has, or 0 if that is not known."""
    counts_tests: bool = False
    """Whether each `TestJudged` is a step. If not, steps are reported by `Advanced`."""
    job: int = 0


class Advanced(NamedTuple):
    """Some more steps of the current stage are done."""

    steps: int = 1
    job: int = 0


class TestJudged(NamedTuple):
    """A test has finished. It may yet become SKIP, if an earlier test makes it irrelevant."""

    solution: str
    result: TestResult
    job: int = 0


class Level(str, Enum):
    """How much a notice matters."""

    INFO = "info"
    WARNING = "warning"
    """Something may not be as the user intended, and a result may mean less than it seems to."""


class Notice(NamedTuple):
    """A message for the user that is not a failure."""

    text: str
    """The message as a command prints it, which for a warning starts with `warning: `."""
    job: int = 0
    level: Level = Level.INFO

    @classmethod
    def warning(cls, message: str) -> "Notice":
        return cls(_WARNING_PREFIX + message, level=Level.WARNING)

    @property
    def message(self) -> str:
        """Returns the text without the word for its level."""
        if self.level is Level.WARNING:
            return self.text.removeprefix(_WARNING_PREFIX)
        return self.text


Event = Stage | Advanced | TestJudged | Notice
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """Discards an event. This is the listener for work that nobody watches."""
