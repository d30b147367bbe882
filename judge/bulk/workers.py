"""The unit of work, what a set of workers must be able to do, and this machine's workers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, Protocol

from judge.engine.engine import Engine
from judge.engine.judging import judge_job
from judge.exchange.archive import printable
from judge.languages.language import Language, UnknownLanguageError
from judge.languages.named_files import Scope
from judge.languages.sources import CompileError, Sources
from judge.model.errors import JudgeError, ToolchainMissingError, UsageError
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.programs import NOWHERE, Solution
from judge.model.results import SolutionResult, abridged
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict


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
    fingerprint: str = ""
    """A digest of everything that can change its result, if that is to be stored."""
    fail_fast: bool = False

    @property
    def languages(self) -> tuple[str, ...]:
        """Returns the ids of all the languages that a worker needs for it."""
        return (self.language, *self.helper_languages)

    def judge(self, engine: Engine) -> SolutionResult:
        # The sources have been read already, so the solution's path is only a placeholder.
        solution = Solution(self.name, NOWHERE, self.language)
        job = Job(self.problem, solution, fail_fast=self.fail_fast)
        return abridged(judge_job(engine, job, self.sources))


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


def read_item(
    engine: Engine, workers: Workers, key: str, problem: Problem, solution: Solution, scope: Scope
) -> WorkItem | SolutionResult:
    """Reads a program as an item. If the workers cannot judge it, returns a result that says why.

    `scope` says which other files the program may name.
    """
    language_id = ""
    try:
        language = engine.languages.of_solution(solution, problem)
        language_id = language.id
        sources = engine.read(problem, solution, scope)
        helpers = [engine.languages.of_helper(program) for program in problem.judging_programs]
        for each in (language, *helpers):
            workers.toolchain(each)
    except (CompileError, JudgeError, UsageError) as error:
        return _result_of_error(error, problem, solution.name, language_id)
    helper_ids = tuple(helper.id for helper in helpers)
    return WorkItem(key, problem, solution.name, language_id, helper_ids, sources)


def _result_of_error(
    error: CompileError | JudgeError | UsageError, problem: Problem, name: str, language_id: str
) -> SolutionResult:
    """Returns the result of a program that did not get as far as a worker."""
    result = SolutionResult(problem.id, name, language_id, Verdict.SKIP, 0, problem.max_score)
    if isinstance(error, CompileError):
        message = printable(str(error), problem.test_files.encoding)
        return replace(result, verdict=Verdict.CE, message=message)
    if isinstance(error, JudgeError):
        return replace(result, verdict=Verdict.JE, message=str(error), unknown=error.cause)
    if isinstance(error, UnknownLanguageError):
        message = f"{error.problem}: {name}"
        return replace(result, message=message, unknown=Unknown.UNKNOWN_LANGUAGE)
    is_missing = isinstance(error, ToolchainMissingError)
    reason = Unknown.NO_TOOLCHAIN if is_missing else Unknown.JUDGE_ERROR
    return replace(result, message=f"{error.problem}. {error.fix}", unknown=reason)
