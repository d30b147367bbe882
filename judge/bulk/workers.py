"""What does the judging for a class: this machine's workers, or something that acts like them."""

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
    """One submission or sample, as plain data that can travel."""

    student: str
    problem: Problem
    name: str
    languages: tuple[str, ...]
    """Its own, then those of the problem's checker and interactor."""
    sources: Sources
    fingerprint: str

    def judge(self, engine: Engine) -> SolutionResult:
        solution = Solution(self.name, self.problem.tests_folder, self.languages[0])
        return abridged(judge_job(engine, Job(self.problem, solution), self.sources))


class Graders(Protocol):
    def toolchain(self, language: Language) -> str:
        """Returns a text that changes when the toolchain does. Raises ToolchainMissingError."""

    def judge(self, tasks: Iterable[WorkItem]) -> Iterator[tuple[WorkItem, SolutionResult]]:
        """Yields each item with its result, in any order."""


class LocalGraders(NamedTuple):
    engine: Engine

    def toolchain(self, language: Language) -> str:
        return self.engine.toolchain(language).identity

    def judge(self, tasks: Iterable[WorkItem]) -> Iterator[tuple[WorkItem, SolutionResult]]:
        return self.engine.as_completed(lambda task: (task, task.judge(self.engine)), tasks)
