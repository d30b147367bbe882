"""The unit of work, what a set of workers must be able to do, and this machine's workers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from judge.engine.engine import Engine
from judge.engine.judging import judge_job
from judge.languages.language import Language
from judge.languages.sources import Sources
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import SolutionResult, abridged


class WorkItem(NamedTuple):
    """One program on one problem, as plain data that can be sent to another machine."""

    key: str
    """What its result is stored under, together with the problem's id."""
    problem: Problem
    name: str
    """The program's name in the result."""
    language: str
    helper_languages: tuple[str, ...]
    """The languages of the problem's checker and interactor."""
    sources: Sources
    fingerprint: str
    """A digest of everything that can change its result."""

    @property
    def languages(self) -> tuple[str, ...]:
        """Returns the ids of all the languages that a worker needs for it."""
        return (self.language, *self.helper_languages)

    def judge(self, engine: Engine) -> SolutionResult:
        # The sources have been read already, so the solution's path is only a placeholder.
        solution = Solution(self.name, self.problem.tests_folder, self.language)
        return abridged(judge_job(engine, Job(self.problem, solution), self.sources))


class Workers(Protocol):
    """Whatever judges the items: this machine's threads, or a cluster."""

    def toolchain(self, language: Language) -> str:
        """Returns a text that changes when the toolchain does. Raises ToolchainMissingError."""

    def judge(self, items: Iterable[WorkItem]) -> Iterator[tuple[WorkItem, SolutionResult]]:
        """Yields each item with its result, in any order."""


class LocalWorkers(NamedTuple):
    """The worker threads of an engine on this machine."""

    engine: Engine

    def toolchain(self, language: Language) -> str:
        return self.engine.toolchain(language).identity

    def judge(self, items: Iterable[WorkItem]) -> Iterator[tuple[WorkItem, SolutionResult]]:
        return self.engine.as_completed(lambda item: (item, item.judge(self.engine)), items)
