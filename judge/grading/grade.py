"""Brings a gradebook up to date with what a class handed in."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.grading.bundle import Bundle
from judge.grading.gradebook import Gradebook
from judge.grading.graders import Graders, Task
from judge.grading.roster import Handin, printable
from judge.languages.language import UnknownLanguageError
from judge.languages.named_files import Scope
from judge.languages.sources import CompileError
from judge.model.errors import UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem, Solution
from judge.model.results import SolutionResult, abridged
from judge.model.verdict import Verdict


class Tally(NamedTuple):
    judged: int
    reused: int


class Grading(NamedTuple):
    engine: Engine
    graders: Graders
    book: Gradebook
    problems: Mapping[str, Problem]
    bundles: Mapping[str, Bundle]

    def run(self, handins: Sequence[Handin]) -> Tally:
        """Sources are read twice, to count the work and then to do it, so that none is held."""
        stored = self.book.fingerprints()
        self.engine.listener(Stage("reading the submissions", len(handins)))
        changed = []
        reused = 0
        for handin in handins:
            self.engine.listener(Advanced())
            if task := self._task(handin):
                if task.fingerprint == stored.get(handin[:2]):
                    reused += 1
                else:
                    changed.append(handin)
        self.engine.listener(Stage("grading", len(changed)))
        tasks: Iterator[Task] = filter(None, map(self._task, changed))
        for task, result in self.graders.judge(tasks):
            graded = result.verdict not in (Verdict.JE, Verdict.SKIP)
            self.book.put(
                task.student, abridged(result), task.fingerprint if graded else None, graded
            )
            self.engine.listener(Advanced())
        return Tally(len(changed), reused)

    def _task(self, handin: Handin) -> Task | None:
        """None if there is nothing to run; then the row is written here."""
        problem = self.problems[handin.problem]
        encoding = problem.encoding
        name = printable(handin.path.name, encoding) if handin.path else ""
        result = SolutionResult(
            problem.id, name, "", Verdict.SKIP, 0, problem.max_score, handin.reason
        )
        graded = True
        if handin.path:
            solution = Solution(name, handin.path)
            builds = self.engine.builds
            try:
                language = builds.language_of(problem, solution)
                result = replace(result, language=language.id)
                sources = builds.sources_of(problem, solution, Scope(handin.folder))
                detect = builds.builder.languages.detect
                languages = [
                    language,
                    *(detect(each.path, is_helper=True) for each in problem.referees),
                ]
                ingredients = (
                    self.bundles[problem.id].digest,
                    [(each, self.graders.toolchain(each)) for each in languages],
                    (name, sources.main, sorted(sources.files.items())),
                    self.engine.options._replace(jobs=0),
                )
                fingerprint = hashlib.sha256(ascii(ingredients).encode()).hexdigest()
                ids = tuple(each.id for each in languages)
                return Task(handin.student, problem.id, name, ids, sources, fingerprint)
            except CompileError as error:
                result = replace(
                    result, verdict=Verdict.CE, message=printable(str(error), encoding)
                )
            except UnknownLanguageError as error:
                result = replace(result, message=f"{error.problem}: {name}")
            except UsageError as error:  # a missing toolchain is not the student's fault
                result, graded = replace(result, message=f"{error.problem}. {error.fix}"), False
        self.book.put(handin.student, result, None, graded)
        return None
