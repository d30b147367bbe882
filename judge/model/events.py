"""What long work tells a front end while it runs.

Events may come from any thread. The `job` of each is the number of the call that caused it.
"""

from collections.abc import Callable
from typing import NamedTuple

from judge.model.results import TestResult


class Stage(NamedTuple):
    """A new stretch of work has begun, of `steps` steps if that is known."""

    title: str
    steps: int = 0
    counts_tests: bool = False
    """Whether each test judged is a step."""
    job: int = 0


class Advanced(NamedTuple):
    """So many steps of the current stage are done."""

    steps: int = 1
    job: int = 0


class TestJudged(NamedTuple):
    """A test has finished. It may yet become SKIP, if it turns out to lie past a cut-off."""

    solution: str
    result: TestResult
    job: int = 0


class Notice(NamedTuple):
    """Something that the user should know, which is no failure."""

    text: str
    job: int = 0

    @classmethod
    def warning(cls, text: str) -> "Notice":
        return cls(f"warning: {text}")


Event = Stage | Advanced | TestJudged | Notice
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """Does nothing, as the listener of work that nobody watches."""
