"""Judges a model's samples on a data set, and reports pass@k."""

import json
import math
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.app.session import Session
from judge.bulk.portable import pack
from judge.bulk.resumable import Grading, grading, require_sandbox
from judge.bulk.workers import WorkItem
from judge.datasets.index import Entry, Index, new_index
from judge.datasets.long_numbers import MOST_DIGITS
from judge.datasets.sets import PROOF, SETS, Task
from judge.datasets.wrapping import PRELOADED
from judge.engine.engine import Engine
from judge.files import write_file
from judge.languages.language import Languages
from judge.languages.named_files import Scope
from judge.languages.settings import Settings
from judge.model.errors import UsageError
from judge.model.events import Listener, Stage
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.programs import Solution, Source
from judge.model.results import SolutionResult
from judge.model.text import shorten
from judge.model.verdict import Verdict
from judge.report import json_report
from judge.workspace.in_memory import problem_from

_MOST_COMPLAINTS = 100


class BatchRequest(NamedTuple):
    problems: Path
    samples: Path
    out: Path
    ks: Sequence[int] = (1,)
    scheduler: str | None = None
    change: Callable[[Problem], Problem] = lambda problem: problem
    """Applies the caller's own limits and comparison."""
    comparison_options: tuple[str, ...] = ()
    """The options by which `change` alters the comparison, for a warning where they cannot."""


def pass_at(k: int, samples: int, passed: int) -> float:
    """Returns the chance that k of the samples, drawn at random, hold one that passes."""
    return 1 - math.comb(samples - passed, k) / math.comb(samples, k)


def batch(
    session: Session, request: BatchRequest, options: Options, on_event: Listener
) -> dict[str, object]:
    """Writes `results.jsonl` and `summary.json`, and returns the fields of that."""
    if (request.out / "results.jsonl").resolve() in (p.resolve() for p in request[:2]):
        raise UsageError("results.jsonl would replace a file that is read", "Choose another --out.")
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(MOST_DIGITS)  # some of TACO's tests hold huge integers
    settings = _with_preloading(session.settings())
    with (
        session.engine(on_event, options._replace(fail_fast=True), settings) as engine,
        new_index() as index,
    ):
        if not request.scheduler:
            require_sandbox(engine)
        run = _Batch(engine, index, request)
        engine.emit(Stage("reading the samples and the problems"))
        index.add_samples(request.samples)
        if not index.samples:
            raise UsageError("holds no samples", "Give lines of task_id and code.", request.samples)
        index.add_problems(request.problems, run.complain)
        if not index.has_problems:
            fix = "Give the problems first, then the samples, and check that their ids agree."
            if index.bad_rows:
                fix = f"Mend the rows named above. {fix}"
            raise UsageError(
                f"holds no problem that {request.samples} asks for", fix, request.problems
            )
        with grading(engine, request.out, request.scheduler) as work:
            counts = work.run(run.tasks(work), index.samples)
            engine.emit(Stage("writing the results"))
            write_file(request.out / "results.jsonl", run.result_lines(work))
        summary = run.summary() | counts._asdict()
    write_file(request.out / "summary.json", f"{json_report.document(summary)}\n".encode())
    return summary


def _with_preloading(settings: Settings) -> Settings:
    languages = settings.languages
    python = languages.by_id["python"]
    python = python._replace(env=(*python.env, ("JUDGE_PRELOAD", PRELOADED)))
    return settings._replace(languages=Languages({**languages.by_id, "python": python}))


class _Batch:
    def __init__(self, engine: Engine, index: Index, request: BatchRequest) -> None:
        self._engine, self._index, self._request = engine, index, request
        self._sets: set[str] = set()
        self._verdicts: Counter[str] = Counter()
        self._complaints = 0
        # The answers lie in one of these files, and other samples' verdicts in the folder.
        self._private = tuple(each.resolve() for each in request[:3] if isinstance(each, Path))

    def complain(self, text: str) -> None:
        self._complaints += 1
        if self._complaints < _MOST_COMPLAINTS:
            self._engine.warn(text)
        elif self._complaints == _MOST_COMPLAINTS:
            self._engine.warn(f"{text}; further rows go unnamed")

    def _problem(self, key: str) -> tuple[Problem, Task, str] | str:
        """Returns the problem, its task and its digest; or else why there is none."""
        if (row := self._index.problem(key)) is None:
            return f"no problem has the id {key}"
        try:
            name, read = next(each for field, each in SETS.items() if field in row.fields)
            task, folder = read(row.fields), self._request.problems.parent
            problem = problem_from(task.tests, task.spec, self._engine.languages.by_id, folder)
            own_mode = problem.checking.comparison.mode
            problem = self._request.change(
                replace(problem, id=key, location=problem.location._replace(private=self._private))
            )
            if task.needs_python:  # what is compared is our wrapper's output, not the sample's
                problem = replace(
                    problem,
                    checking=problem.checking._replace(
                        comparison=problem.checking.comparison._replace(mode=own_mode)
                    ),
                )
            problem.chosen_tests()  # refuses an interactive problem without an interactor
            digest = pack(self._engine, problem).digest
        except Exception as error:  # a row can be wrong in any way
            why = (
                f"it lacks {error}"
                if isinstance(error, KeyError)
                else getattr(error, "problem", error)
            )
            self._index.bad_rows += 1
            self.complain(message := f"{row.place}: {why}")
            return message
        self._sets.add(name)
        if task.doubt:
            self._engine.warn(task.doubt)
        self._warn_of_ignored_options(problem, task, name)
        return problem, task, digest

    def _warn_of_ignored_options(self, problem: Problem, task: Task, set_name: str) -> None:
        for option in self._request.comparison_options:
            if problem.judging_programs:
                problems = "problems that have a checker or an interactor"
            elif set_name == "HumanEval":
                problems = "HumanEval, whose own assertions decide"
            elif task.needs_python and option == "--compare":
                problems = "problems that name a function, whose results are compared as JSON"
            else:
                continue
            self._engine.warn(f"{option} has no effect on {problems}")

    def tasks(self, work: Grading) -> Iterator[WorkItem | None]:
        for key, entries in groupby(self._index.entries(by_problem=True), lambda each: each.key):
            found = self._problem(key)
            yield from (self._task(work, entry, found) for entry in entries)

    def _task(
        self, work: Grading, entry: Entry, found: tuple[Problem, Task, str] | str
    ) -> WorkItem | None:
        number, key, place, (task_id, code, language, position, fault) = entry
        if position is not None and str(task_id) != str(position):
            self._engine.warn("TACO's samples are paired with problems by position, not by task_id")
        if not (fault or isinstance(found, str)):
            problem, task, digest = found
            is_python = getattr(self._engine.languages.by_id.get(language), "kind", "") == "python"
            if is_python or not task.needs_python:
                source = Source(task.wrap(code) if is_python else code, language)
                return work.task(str(number), problem, digest, Solution.of(source), Scope())
        why = fault or (found if isinstance(found, str) else "this problem takes only Python")
        if not why.startswith(str(self._request.problems)):
            self.complain(f"{place}: {why}")
        result = SolutionResult(key, "", language, Verdict.SKIP, message=f"{place}: {why}")
        work.book.put(str(number), result, None, graded=False)
        return None

    def result_lines(self, work: Grading) -> Iterator[bytes]:
        for number, key, _, sample in self._index.entries(by_problem=False):
            result, graded = work.book.get(str(number), key)
            self._verdicts[result.verdict.value] += 1
            if graded:
                self._index.note_outcome(key, result.verdict is Verdict.AC)
            fields = {"task_id": sample.task_id, "verdict": result.verdict.value}
            fields |= {"passed": result.passed, "total": len(result.tests), "message": _why(result)}
            yield json.dumps(fields).encode() + b"\n"

    def summary(self) -> dict[str, object]:
        index, problems = self._index, 0
        sums = dict.fromkeys(self._request.ks, 0.0)
        for samples, passed in index.tallies():
            problems += 1
            sums = {
                k: total + pass_at(k, samples, passed) for k, total in sums.items() if k <= samples
            }
        for k in (each for each in self._request.ks if each not in sums):
            self._engine.warn(f"pass@{k} is left out: a problem has fewer judged samples")
        return {
            "problems": problems,
            "samples": index.samples,
            **{f"pass@{k}": total / problems for k, total in sums.items() if problems},
            "verdicts": dict(self._verdicts.most_common()),
            "not_judged": self._verdicts["JE"] + self._verdicts["SKIP"],
            "bad_problems": index.bad_rows,
            "sets": sorted(self._sets),
        }


def _why(result: SolutionResult) -> str:
    failure = result.first_failure
    if failure is None or result.verdict is Verdict.JE:
        return shorten(result.message, 1000)
    last_words = failure.stderr.strip().rpartition("\n")[2]
    said = "the tests did not run to their end" if PROOF in failure.message else failure.message
    return shorten("; ".join(filter(None, [f"test {failure.name}: {said}", last_words])), 1000)
