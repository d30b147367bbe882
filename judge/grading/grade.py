"""Brings a gradebook up to date with what a class, or a model, handed in."""

import contextlib
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.grading.download import printable
from judge.grading.gradebook import Gradebook, open_gradebook
from judge.grading.graders import Graders, LocalGraders, WorkItem
from judge.grading.programs import Submission
from judge.languages.language import UnknownLanguageError
from judge.languages.named_files import Scope
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem, Solution
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict


class Counts(NamedTuple):
    judged: int
    reused: int


class Grading(NamedTuple):
    """Judges a class's submissions, or a data set's samples, unless the gradebook has them."""

    engine: Engine
    graders: Graders
    book: Gradebook

    def run(self, tasks: Iterable[WorkItem | None], count: int) -> Counts:
        """Reads the tasks only as they are needed, so that few are held at once."""
        self.engine.emit(Stage("judging", count))
        judged = reused = 0

        def is_new(task: WorkItem | None) -> bool:
            nonlocal reused
            is_known = task and task.fingerprint == self.book.fingerprint(
                task.student, task.problem.id
            )
            reused += bool(is_known)
            self.engine.emit(Advanced(int(bool(is_known or not task))))
            return bool(task and not is_known)

        for task, result in self.graders.judge(filter(None, filter(is_new, tasks))):
            graded = result.verdict not in (Verdict.JE, Verdict.SKIP)
            self.book.put(task.student, result, task.fingerprint if graded else None, graded)
            self.engine.emit(Advanced())
            judged += 1
        self.book.flush()
        return Counts(judged, reused)

    def task(
        self, student: str, problem: Problem, digest: str, solution: Solution, scope: Scope
    ) -> WorkItem | None:
        """Returns what there is to run. If there is nothing, it writes the row itself.

        `digest` must change with anything in the problem that could change a verdict.
        """
        engine, name, graded = self.engine, solution.name, True
        result = SolutionResult(problem.id, name, "", Verdict.SKIP, 0, problem.max_score)
        try:
            language = engine.languages.of_solution(solution, problem)
            result = replace(result, language=language.id)
            sources = engine.read(problem, solution, scope)
            languages = [language, *map(engine.languages.of_helper, problem.judging_programs)]
            ingredients = (
                digest,
                [(each, self.graders.toolchain(each)) for each in languages],
                (name, sources.main, sorted(sources.files.items())),
                (engine.options, engine.sandboxed),
            )
            fingerprint = hashlib.sha256(ascii(ingredients).encode()).hexdigest()
            ids = tuple(each.id for each in languages)
            return WorkItem(student, problem, name, ids, sources, fingerprint)
        except CompileError as error:
            message = printable(str(error), problem.encoding)
            result = replace(result, verdict=Verdict.CE, message=message)
        except JudgeError as error:
            result, graded = replace(result, verdict=Verdict.JE, message=str(error)), False
        except UnknownLanguageError as error:
            result, graded = (
                replace(result, message=f"{error.problem}: {name}"),
                not solution.source,
            )
        except UsageError as error:  # a missing toolchain is not the student's fault
            result, graded = replace(result, message=f"{error.problem}. {error.fix}"), False
        self.book.put(student, result, None, graded)
        return None

    def of_submission(
        self, submission: Submission, problem: Problem, digest: str
    ) -> WorkItem | None:
        student, _, path, reason, folder, name, *_ = submission
        if path and folder:
            return self.task(student, problem, digest, Solution(name, path), Scope((folder,)))
        result = SolutionResult(problem.id, name, "", Verdict.SKIP, 0, problem.max_score, reason)
        self.book.put(student, result, None, not submission.is_lost)
        return None


@contextlib.contextmanager
def grading(engine: Engine, out: Path, scheduler: str | None) -> Iterator[Grading]:
    """Opens the gradebook in a folder, and any cluster."""
    with contextlib.ExitStack() as stack:
        graders: Graders = LocalGraders(engine)
        if scheduler:
            from judge.grading.cluster import connect

            graders = stack.enter_context(connect(scheduler, engine))
        out.mkdir(parents=True, exist_ok=True)
        yield Grading(engine, graders, stack.enter_context(open_gradebook(out, engine.emit)))


def require_sandbox(engine: Engine) -> None:
    if engine.protections.shortfall and engine.sandboxed:
        fix = "Run it where 'judge doctor' shows every protection, or pass --no-sandbox."
        raise UsageError("refusing to run strangers' code without the whole sandbox", fix)
