"""What does the judging for a class: this machine's workers, or something that acts like them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol

from judge.engine.engine import Engine
from judge.engine.judging import judge_job
from judge.languages.language import Language
from judge.languages.sources import Sources
from judge.model.job import Job
from judge.model.problem import Problem, Solution
from judge.model.results import SolutionResult, abridged


class WorkItem(NamedTuple):
    """One submission, as plain data that can travel."""

    student: str
    problem: str
    name: str
    languages: tuple[str, ...]
    """Its own, then those of the problem's checker and interactor."""
    sources: Sources
    fingerprint: str

    def judge(self, engine: Engine, problem: Problem) -> SolutionResult:
        solution = Solution(self.name, problem.tests_folder, self.languages[0])
        return abridged(judge_job(engine, Job(problem, solution), self.sources))


class Graders(Protocol):
    def toolchain(self, language: Language) -> str:
        """Returns a text that changes when the toolchain does. Raises ToolchainMissingError."""

    def judge(self, tasks: Iterable[WorkItem]) -> Iterator[tuple[WorkItem, SolutionResult]]:
        """Yields each item with its result, in any order."""


class LocalGraders(NamedTuple):
    engine: Engine
    problems: Mapping[str, Problem]

    def toolchain(self, language: Language) -> str:
        return self.engine.toolchain(language).identity

    def judge(self, tasks: Iterable[WorkItem]) -> Iterator[tuple[WorkItem, SolutionResult]]:
        def work(task: WorkItem) -> tuple[WorkItem, SolutionResult]:
            return task, task.judge(self.engine, self.problems[task.problem])

        return self.engine.as_completed(work, tasks)
