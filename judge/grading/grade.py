"""Brings a gradebook up to date with what a class handed in."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.grading.bundle import Bundle
from judge.grading.download import printable
from judge.grading.gradebook import Gradebook
from judge.grading.graders import Graders, WorkItem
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
    engine: Engine
    graders: Graders
    book: Gradebook
    problems: Mapping[str, Problem]
    bundles: Mapping[str, Bundle]

    def run(self, submissions: Sequence[Submission]) -> Counts:
        # Sources are read twice, to count the work and then to do it, so that none is held.
        stored = self.book.fingerprints()
        self.engine.emit(Stage("reading the submissions", len(submissions)))
        changed = []
        reused = 0
        for submission in submissions:
            self.engine.emit(Advanced())
            if task := self._task(submission):
                if task.fingerprint == stored.get(submission[:2]):
                    reused += 1
                else:
                    changed.append(submission)
        self.engine.emit(Stage("grading", len(changed)))
        tasks: Iterator[WorkItem] = filter(None, map(self._task, changed))
        for task, result in self.graders.judge(tasks):
            graded = result.verdict not in (Verdict.JE, Verdict.SKIP)
            self.book.put(task.student, result, task.fingerprint if graded else None, graded)
            self.engine.emit(Advanced())
        self.book.flush()
        return Counts(len(changed), reused)

    def _task(self, submission: Submission) -> WorkItem | None:
        """Returns what there is to run. If there is nothing, it writes the row itself."""
        problem = self.problems[submission.problem]
        encoding = problem.encoding
        name = submission.name
        result = SolutionResult(
            problem.id, name, "", Verdict.SKIP, 0, problem.max_score, submission.reason
        )
        graded = not submission.is_lost
        if submission.path:
            solution = Solution(name, submission.path)
            engine = self.engine
            try:
                language = engine.languages.of_solution(solution, problem)
                result = replace(result, language=language.id)
                sources = engine.read(
                    problem, solution, Scope((submission.folder,) if submission.folder else ())
                )
                languages = [language, *map(engine.languages.of_helper, problem.judging_programs)]
                ingredients = (
                    self.bundles[problem.id].digest,
                    [(each, self.graders.toolchain(each)) for each in languages],
                    (name, sources.main, sorted(sources.files.items())),
                    (engine.options, engine.sandboxed),
                )
                fingerprint = hashlib.sha256(ascii(ingredients).encode()).hexdigest()
                ids = tuple(each.id for each in languages)
                return WorkItem(submission.student, problem.id, name, ids, sources, fingerprint)
            except CompileError as error:
                result = replace(
                    result, verdict=Verdict.CE, message=printable(str(error), encoding)
                )
            except JudgeError as error:
                result, graded = replace(result, verdict=Verdict.JE, message=str(error)), False
            except UnknownLanguageError as error:
                result = replace(result, message=f"{error.problem}: {name}")
            except UsageError as error:  # a missing toolchain is not the student's fault
                result, graded = replace(result, message=f"{error.problem}. {error.fix}"), False
        self.book.put(submission.student, result, None, graded)
        return None
