"""Brings a gradebook up to date with what a class, or a model, handed in."""

import contextlib
import hashlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.bulk.edits import EditWatcher
from judge.bulk.identity import judge_identity, libraries_identity
from judge.bulk.store import Gradebook, open_gradebook
from judge.bulk.workers import Graders, LocalGraders, WorkItem
from judge.engine.engine import Engine
from judge.exchange.archive import printable
from judge.languages.language import Language, UnknownLanguageError
from judge.languages.named_files import Scope
from judge.languages.sources import CompileError, Sources
from judge.model.errors import JudgeError, ToolchainMissingError, UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import SolutionResult
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict


class Counts(NamedTuple):
    judged: int
    reused: int


class Grading:
    """Judges a class's submissions, or a data set's samples, unless the gradebook has them."""

    def __init__(
        self, engine: Engine, graders: Graders, book: Gradebook, watcher: EditWatcher
    ) -> None:
        self.engine = engine
        self.graders = graders
        self.book = book
        self._watcher = watcher
        self._is_local = isinstance(graders, LocalGraders)
        self._toolchains: dict[str, tuple[object, ...]] = {}

    def run(self, tasks: Iterable[WorkItem | None], count: int) -> Counts:
        """Reads the tasks only as they are needed, so that few are held at once."""
        self.engine.emit(Stage("judging", count))
        judged = reused = 0

        def new_tasks() -> Iterator[WorkItem]:
            nonlocal reused
            for task in tasks:
                if task is None:
                    self.engine.emit(Advanced())
                elif task.fingerprint == self.book.fingerprint(task.student, task.problem.id):
                    reused += 1
                    self.engine.emit(Advanced())
                else:
                    yield task

        for task, result in self.graders.judge(new_tasks()):
            self._store(task, result)
            self.engine.emit(Advanced())
            judged += 1
        self.book.flush()
        return Counts(judged, reused)

    def _store(self, task: WorkItem, result: SolutionResult) -> None:
        if self._is_local:  # a cluster's workers have a copy, which was checked when it was made
            self._watcher.require_unchanged(task.problem)
        graded = result.verdict not in (Verdict.JE, Verdict.SKIP)
        is_final = graded and not _may_be_due_to_the_machine(result)
        self.book.put(task.student, result, task.fingerprint if is_final else None, graded)

    def task(
        self, student: str, problem: Problem, digest: str, solution: Solution, scope: Scope
    ) -> WorkItem | None:
        """Returns what there is to run. If there is nothing, it writes the row itself.

        `digest` is that of the problem's bundle.
        """
        self._watcher.watch(problem, digest)
        engine, name, graded = self.engine, solution.name, True
        result = SolutionResult(problem.id, name, "", Verdict.SKIP, 0, problem.max_score)
        try:
            language = engine.languages.of_solution(solution, problem)
            result = replace(result, language=language.id)
            sources = engine.read(problem, solution, scope)
            languages = [language, *map(engine.languages.of_helper, problem.judging_programs)]
            fingerprint = self._fingerprint(digest, name, sources, languages)
            ids = tuple(each.id for each in languages)
            return WorkItem(student, problem, name, ids, sources, fingerprint)
        except CompileError as error:
            message = printable(str(error), problem.test_files.encoding)
            result = replace(result, verdict=Verdict.CE, message=message)
        except JudgeError as error:
            result = replace(result, verdict=Verdict.JE, message=str(error), unknown=error.cause)
            graded = False
        except UnknownLanguageError as error:
            message = f"{error.problem}: {name}"
            result = replace(result, message=message, unknown=Unknown.UNKNOWN_LANGUAGE)
            graded = solution.source is None  # a sample's language is not the model's choice
        except UsageError as error:  # a missing toolchain is not the student's fault
            is_missing = isinstance(error, ToolchainMissingError)
            reason = Unknown.NO_TOOLCHAIN if is_missing else Unknown.JUDGE_ERROR
            result = replace(result, message=f"{error.problem}. {error.fix}", unknown=reason)
            graded = False
        self.book.put(student, result, None, graded)
        return None

    def _fingerprint(
        self, digest: str, name: str, sources: Sources, languages: Iterable[Language]
    ) -> str:
        """Returns a digest of everything that can change the verdict of one submission."""
        ingredients = (
            judge_identity(),
            sys.version,
            digest,
            [(each, self._toolchain(each)) for each in languages],
            (name, sources.main, sources.units, sources.data, sources.has_grader),
            sorted(sources.files.items()),
            (self.engine.options, self.engine.sandboxed),
        )
        return hashlib.sha256(ascii(ingredients).encode()).hexdigest()

    def _toolchain(self, language: Language) -> tuple[object, ...]:
        """Returns what identifies the place where programs in this language are run."""
        if language.id not in self._toolchains:
            parts: list[object] = [self.graders.toolchain(language)]
            if self._is_local:
                parts.append(libraries_identity(self.engine, language))
                parts.append(sorted(self.engine.protections.in_force.items()))
            self._toolchains[language.id] = tuple(parts)
        return self._toolchains[language.id]


def _may_be_due_to_the_machine(result: SolutionResult) -> bool:
    """Says whether a test failed in a way that a faulty or overloaded machine can cause."""
    for test in result.tests:
        if test.verdict is Verdict.JE:
            return True
        if test.verdict is Verdict.TLE and test.time_s < result.time_limit_s:
            return True  # it was stopped by the wall clock, and may have waited for the CPU
    return False


@contextlib.contextmanager
def grading(engine: Engine, out: Path, scheduler: str | None) -> Iterator[Grading]:
    """Opens the gradebook in a folder, and any cluster."""
    with contextlib.ExitStack() as stack:
        watcher = EditWatcher(engine)
        graders: Graders = LocalGraders(engine)
        if scheduler:
            from judge.bulk.cluster import connect

            graders = stack.enter_context(connect(scheduler, engine, watcher))
        out.mkdir(parents=True, exist_ok=True)
        book = stack.enter_context(open_gradebook(out, engine.emit))
        yield Grading(engine, graders, book, watcher)


def require_sandbox(engine: Engine) -> None:
    if engine.protections.shortfall and engine.sandboxed:
        fix = "Run it where 'judge doctor' shows every protection, or pass --no-sandbox."
        raise UsageError("refusing to run strangers' code without the whole sandbox", fix)
