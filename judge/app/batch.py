"""Judges a model's samples on a data set, and reports pass@k.

`datasets` reads both files into an index. Each sample then becomes an item of a bulk run, with the
sample's number as its key. A row that cannot be read is named, and costs only its own samples.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.app.overrides import Overrides
from judge.app.session import Session
from judge.bulk.portable import pack
from judge.bulk.resumable import BulkRun, open_bulk_run, require_sandbox
from judge.bulk.store import ResultStore
from judge.bulk.workers import WorkItem
from judge.datasets.index import IndexedSample, SampleIndex, new_index
from judge.datasets.long_numbers import MOST_DIGITS
from judge.datasets.scores import pass_rates
from judge.datasets.sets import HUMAN_EVAL, PROOF_PREFIX, DataSet, RowProblem, data_set_of
from judge.engine.engine import Engine
from judge.files import write_file
from judge.languages.named_files import Scope
from judge.languages.quick_python import with_quick_python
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

_MOST_ROW_WARNINGS = 100
_LONGEST_MESSAGE = 1000


class BatchRequest(NamedTuple):
    """What `judge batch` is asked to do."""

    problems: Path
    samples: Path
    out: Path
    ks: Sequence[int] = (1,)
    """The values of k for pass@k."""
    scheduler: str | None = None
    overrides: Overrides = Overrides()
    """The caller's own limits and comparison."""


def batch(
    session: Session, request: BatchRequest, options: Options, on_event: Listener
) -> dict[str, object]:
    """Writes `results.jsonl` and `summary.json`, and returns the fields of the summary."""
    results_path = request.out / "results.jsonl"
    if results_path.resolve() in (request.problems.resolve(), request.samples.resolve()):
        raise UsageError("results.jsonl would replace a file that is read", "Choose another --out.")
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(MOST_DIGITS)  # some of TACO's tests hold huge integers
    settings = with_quick_python(session.settings())
    with (
        session.engine(on_event, options._replace(fail_fast=True), settings) as engine,
        new_index() as index,
    ):
        if not request.scheduler:
            require_sandbox(engine)
        evaluation = _Evaluation(engine, index, request)
        evaluation.read_files()
        with open_bulk_run(engine, request.out, request.scheduler) as run:
            counts = run.judge(evaluation.items(run), index.sample_count)
            engine.emit(Stage("writing the results"))
            write_file(results_path, evaluation.result_lines(run.store))
        summary = evaluation.summary() | counts._asdict()
    write_file(request.out / "summary.json", f"{json_report.document(summary)}\n".encode())
    return summary


class _ReadyProblem(NamedTuple):
    """A problem on which samples can be judged."""

    problem: Problem
    row_problem: RowProblem
    digest: str


class _NoProblem(NamedTuple):
    """Why there is no problem for some samples."""

    reason: str
    was_reported: bool


class _Evaluation:
    """The steps of one `batch`, in the order in which they are called, and what they count."""

    def __init__(self, engine: Engine, index: SampleIndex, request: BatchRequest) -> None:
        self._engine = engine
        self._index = index
        self._request = request
        self._set_names: set[str] = set()
        self._verdicts: Counter[str] = Counter()
        self._bad_problems = 0
        self._row_warnings = 0
        # The answers lie in one of these files, and other samples' verdicts in the folder.
        paths = (request.problems, request.samples, request.out)
        self._private = tuple(path.resolve() for path in paths)

    def read_files(self) -> None:
        """Fills the index. Raises UsageError if there is nothing to judge."""
        request = self._request
        self._engine.emit(Stage("reading the samples and the problems"))
        self._index.add_samples(request.samples)
        if not self._index.sample_count:
            raise UsageError("holds no samples", "Give lines of task_id and code.", request.samples)
        self._index.add_problems(request.problems, self._report_bad_problem)
        if not self._index.has_problems:
            trouble = f"holds no problem that {request.samples} asks for"
            fix = "Give the problems first, then the samples, and check that their ids agree."
            if self._bad_problems:
                fix = f"Mend the rows named above. {fix}"
            raise UsageError(trouble, fix, request.problems)

    def items(self, run: BulkRun) -> Iterator[WorkItem | None]:
        """Yields an item for each sample, or None for one whose result it has stored itself."""
        samples = self._index.samples_by_problem()
        for key, group in groupby(samples, lambda indexed: indexed.problem_key):
            problem = self._load_problem(key)
            for indexed in group:
                yield self._item(run, indexed, problem)

    def result_lines(self, store: ResultStore) -> Iterator[bytes]:
        """Yields the lines of results.jsonl, and counts the verdicts for the summary."""
        for indexed in self._index.samples_in_file_order():
            result, graded = store.get(str(indexed.number), indexed.problem_key)
            self._verdicts[result.verdict.value] += 1
            if graded:
                self._index.note_outcome(indexed.problem_key, passed=result.verdict is Verdict.AC)
            fields = {
                "task_id": indexed.sample.task_id,
                "verdict": result.verdict.value,
                "passed": result.passed,
                "total": len(result.tests),
                "message": shorten(_explanation(result), _LONGEST_MESSAGE),
            }
            yield json.dumps(fields).encode() + b"\n"

    def summary(self) -> dict[str, object]:
        rates = pass_rates(self._request.ks, self._index.tallies())
        for k in rates.too_large:
            self._engine.warn(f"pass@{k} is left out: a problem has fewer judged samples")
        return {
            "problems": rates.problems,
            "samples": self._index.sample_count,
            **{f"pass@{k}": rate for k, rate in rates.by_k.items()},
            "verdicts": dict(self._verdicts.most_common()),
            "not_judged": self._verdicts["JE"] + self._verdicts["SKIP"],
            "bad_problems": self._bad_problems,
            "sets": sorted(self._set_names),
        }

    def _load_problem(self, key: str) -> _ReadyProblem | _NoProblem:
        row = self._index.problem_row(key)
        if row is None:
            return _NoProblem(f"no problem has the id {key}", was_reported=False)
        data_set = data_set_of(row.fields)
        assert data_set, "the index keeps only the rows of known sets"
        try:
            row_problem = data_set.read(row.fields)
            problem = self._problem_from(key, row_problem)
            digest = pack(self._engine, problem).digest
        except Exception as error:  # a row can be wrong in any way
            message = f"{row.place}: {_describe_row_error(error)}"
            self._report_bad_problem(message)
            return _NoProblem(message, was_reported=True)
        self._set_names.add(data_set.name)
        if row_problem.warning:
            self._engine.warn(row_problem.warning)
        for warning in problem.warnings:
            self._warn_about_row(f"{row.place}: {warning}")
        for option in self._request.overrides.comparison_options():
            unaffected = _unaffected_by(option, problem, row_problem, data_set)
            if unaffected:
                self._engine.warn(f"{option} has no effect on {unaffected}")
        return _ReadyProblem(problem, row_problem, digest)

    def _problem_from(self, key: str, row_problem: RowProblem) -> Problem:
        """Makes a Problem whose id is the key, and applies the caller's options to it."""
        folder = self._request.problems.parent
        languages = self._engine.languages.by_id
        original = problem_from(row_problem.tests, row_problem.spec, languages, folder)
        problem = replace(original, id=key).hiding(self._private)
        problem = self._request.overrides.applied_to(problem)
        if row_problem.needs_python:  # what is compared is our wrapper's output, not the sample's
            mode = original.checking.comparison.mode
            problem = problem.with_comparison(problem.checking.comparison._replace(mode=mode))
        problem.require_judgeable()
        return problem

    def _item(
        self, run: BulkRun, indexed: IndexedSample, ready: _ReadyProblem | _NoProblem
    ) -> WorkItem | None:
        sample = indexed.sample
        if sample.position is not None and str(sample.task_id) != str(sample.position):
            self._engine.warn("TACO's samples are paired with problems by position, not by task_id")
        if sample.fault:
            self._skip(run, indexed, sample.fault)
            return None
        if isinstance(ready, _NoProblem):
            self._skip(run, indexed, ready.reason, was_reported=ready.was_reported)
            return None
        code = sample.code
        if self._is_python(sample.language):
            code = ready.row_problem.wrap(code)
        elif ready.row_problem.needs_python:
            self._skip(run, indexed, "this problem takes only Python")
            return None
        solution = Solution.of(Source(code, sample.language))
        return run.prepare(str(indexed.number), ready.problem, ready.digest, solution, Scope())

    def _is_python(self, language_id: str) -> bool:
        language = self._engine.languages.by_id.get(language_id)
        return language is not None and language.family.is_python

    def _skip(
        self, run: BulkRun, indexed: IndexedSample, reason: str, *, was_reported: bool = False
    ) -> None:
        """Stores a SKIP for a sample that cannot be judged."""
        message = f"{indexed.place}: {reason}"
        if not was_reported:
            self._warn_about_row(message)
        language = indexed.sample.language
        result = SolutionResult(indexed.problem_key, "", language, Verdict.SKIP, message=message)
        run.store.put(str(indexed.number), result, graded=False)

    def _report_bad_problem(self, message: str) -> None:
        self._bad_problems += 1
        self._warn_about_row(message)

    def _warn_about_row(self, message: str) -> None:
        self._row_warnings += 1
        if self._row_warnings < _MOST_ROW_WARNINGS:
            self._engine.warn(message)
        elif self._row_warnings == _MOST_ROW_WARNINGS:
            self._engine.warn(f"{message}; further rows go unnamed")


def _describe_row_error(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"it lacks {error}"
    if isinstance(error, UsageError):
        return error.problem
    return str(error)


def _unaffected_by(option: str, problem: Problem, row: RowProblem, data_set: DataSet) -> str:
    """Names this problem's kind if a comparison option has no effect on it, or returns ''."""
    if problem.judging_programs:
        return "problems that have a checker or an interactor"
    if data_set is HUMAN_EVAL:
        return "HumanEval, whose own assertions decide"
    if row.needs_python and option == "--compare":
        return "problems that name a function, whose results are compared as JSON"
    return ""


def _explanation(result: SolutionResult) -> str:
    """Says why a sample failed: its first failed test, and the last line of that run's stderr."""
    failure = result.first_failure
    if failure is None or result.verdict is Verdict.JE:
        return result.message
    reason = failure.message
    if PROOF_PREFIX in reason:  # the comparison's message quotes the proof that it expected
        reason = "the tests did not run to their end"
    explanation = f"test {failure.name}: {reason}"
    last_stderr_line = failure.stderr.strip().split("\n")[-1]
    return f"{explanation}; {last_stderr_line}" if last_stderr_line else explanation
