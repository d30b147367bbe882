"""What does the judging for a class: this machine's workers, or something that acts like them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol

from judge.engine.engine import Engine, Job
from judge.languages.language import Language
from judge.languages.sources import Sources
from judge.model.problem import Problem, Solution
from judge.model.results import SolutionResult


class Task(NamedTuple):
    """One submission, as plain data that can travel."""

    student: str
    problem: str
    name: str
    languages: tuple[str, ...]
    """Its own, then those of the problem's checker and interactor."""
    sources: Sources
    fingerprint: str

    def job(self, problem: Problem) -> Job:
        solution = Solution(self.name, problem.tests_folder, self.languages[0])
        return Job(problem, solution, sources=self.sources)


class Graders(Protocol):
    def toolchain(self, language: Language) -> str:
        """Changes when the toolchain does. Raises ToolchainMissingError."""

    def judge(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, SolutionResult]]:
        """In any order."""


class LocalGraders(NamedTuple):
    engine: Engine
    problems: Mapping[str, Problem]

    def toolchain(self, language: Language) -> str:
        return self.engine.builds.builder.toolchain(language).identity

    def judge(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, SolutionResult]]:
        def work(task: Task) -> tuple[Task, SolutionResult]:
            return task, self.engine.judge(task.job(self.problems[task.problem]))

        return self.engine.pool.as_completed(work, tasks)
