"""What long work tells a front end while it runs. Events may come from any thread."""

from collections.abc import Callable
from typing import NamedTuple

from judge.model.results import TestResult


class Stage(NamedTuple):
    """A new stretch of work has begun, of `steps` steps if that is known."""

    title: str
    steps: int = 0
    counts_tests: bool = False
    """Whether each test judged is a step."""


class Advanced(NamedTuple):
    steps: int = 1


class TestJudged(NamedTuple):
    """A test has finished. It may yet become SKIP, if it turns out to lie past a cut-off."""

    solution: str
    result: TestResult


class Notice(NamedTuple):
    """Something that the user should know, which is no failure."""

    text: str


Event = Stage | Advanced | TestJudged | Notice
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener for work that nobody watches."""
