"""Judges a model's samples on a data set, and reports pass@k.

`datasets` reads both files into an index. Each sample then becomes an item of a bulk run, with a
digest of its code as the key, so that a result is found again wherever the sample stands.
A row that cannot be read is named, and costs only its own samples.
"""

import json
import re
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
from judge.datasets.answers import with_answers
from judge.datasets.index import IndexedSample, SampleIndex, new_index
from judge.datasets.long_numbers import MOST_DIGITS
from judge.datasets.markdown import has_fence, last_block
from judge.datasets.multipl_e import PROOF
from judge.datasets.samples import ModelSample
from judge.datasets.scores import pass_rates
from judge.datasets.sets import ReadRow, read_row
from judge.digests import digest_of
from judge.engine.engine import Engine
from judge.files import write_file
from judge.languages.named_files import Scope
from judge.languages.quick_python import with_quick_python
from judge.languages.wrapping import is_for, with_prompt
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Listener, Stage
from judge.model.job import Options
from judge.model.problem import Problem, Wrapping
from judge.model.programs import Solution, Source
from judge.model.results import SolutionResult
from judge.model.text import shorten
from judge.model.verdict import Verdict
from judge.report import json_report

_MOST_ROW_WARNINGS = 100
_LONGEST_MESSAGE = 1000
_NAMES_AN_ERROR = re.compile(r"^[\w.]*(Error|Exception)\b|Fatal error|panic|Assert")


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
    all_tests: bool = False
    """Whether a sample's tests go on after a failure."""
    from_markdown: bool = False
    """Whether each sample is a chat answer, whose last fenced block is the code."""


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
    options = options._replace(fail_fast=not request.all_tests, run_all=request.all_tests)
    with (
        session.engine(on_event, options, settings) as engine,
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
                fix = "See the rows named above. Give the problems first, then the samples."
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
            result, graded = store.get(_key_of(indexed.sample), indexed.problem_key)
            self._verdicts[result.verdict.value] += 1
            if graded:
                self._index.note_outcome(indexed.problem_key, passed=result.verdict is Verdict.AC)
            message = _explanation(result)
            if not result.solution:  # see `_skip`
                message = f"{indexed.place}: {message}"
            fields = {
                "task_id": indexed.sample.task_id,
                "verdict": result.verdict.value,
                "passed": result.passed,
                "total": len(result.tests),
                "message": shorten(message, _LONGEST_MESSAGE),
                "time_s": round(sum(test.time_s for test in result.tests), 4),
            }
            others = {
                f"sample_{name}" if name in fields else name: value
                for name, value in indexed.sample.other_fields.items()
                if name != "task_id"
            }
            yield json.dumps(fields | others).encode() + b"\n"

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
        try:
            read = read_row(row.fields, self._engine.languages.by_id, self._request.problems.parent)
            ready = self._ready(key, read)
        except (UsageError, JudgeError, OSError) as error:
            message = f"{row.place}: {error.problem if isinstance(error, UsageError) else error}"
            self._report_bad_problem(message)
            return _NoProblem(message, was_reported=True)
        self._set_names.add(read.data_set.name)
        if read.warning:
            self._engine.warn(read.warning)
        for warning in read.problem.warnings:
            self._warn_about_row(f"{row.place}: {warning}")
        for option in self._request.overrides.comparison_options():
            unaffected = _unaffected_by(option, read)
            if unaffected:
                self._engine.warn(f"{option} has no effect on {unaffected}")
        return ready

    def _ready(self, key: str, read: ReadRow) -> _ReadyProblem:
        """Gives the problem the key as its id, the caller's options, and its answers."""
        problem = replace(read.problem, id=key).hiding(self._private)
        problem = self._request.overrides.applied_to(problem)
        problem.require_judgeable()
        digest = pack(self._engine, problem).digest
        if not read.reference:
            return _ReadyProblem(problem, digest)
        # The digest is of the row, since the limits that follow from a run differ each time.
        answered = with_answers(self._engine, problem, read.reference)
        return _ReadyProblem(answered, digest_of((digest, read.reference)))

    def _item(
        self, run: BulkRun, indexed: IndexedSample, ready: _ReadyProblem | _NoProblem
    ) -> WorkItem | None:
        sample = indexed.sample
        if sample.position is not None and str(sample.task_id) != str(sample.position):
            self._engine.warn("TACO's samples are paired with problems by position, not by task_id")
        if "completion" in sample.other_fields and not sample.is_completion:
            self._engine.warn(
                "where a sample has a solution and a completion, the solution is judged"
            )
        if sample.fault:
            self._skip(run, indexed, sample.fault)
            return None
        if isinstance(ready, _NoProblem):
            self._skip(run, indexed, ready.reason, was_reported=ready.was_reported)
            return None
        task = ready.problem.task
        language = sample.language or (task.wrapping.language if task.wrapping else "python")
        only = self._only_other_language(ready.problem, language)
        if only:
            self._skip(run, indexed, f"this problem takes only {only}")
            return None
        solution = Solution.of(Source(self._code_of(sample, ready.problem), language))
        return run.prepare(_key_of(sample), ready.problem, ready.digest, solution, Scope())

    def _only_other_language(self, problem: Problem, language_id: str) -> str:
        """Returns the name of the one language that a problem takes, unless it is this one."""
        languages = self._engine.languages.by_id
        wrapping = problem.task.wrapping or Wrapping()
        if wrapping.allows_other_languages and not problem.task.function:
            return ""
        if language_id in languages and is_for(wrapping, languages[language_id]):
            return ""
        return languages[wrapping.language].name

    def _code_of(self, sample: ModelSample, problem: Problem) -> str:
        code = sample.code
        if self._request.from_markdown:
            code = last_block(code)
        elif has_fence(code):
            self._engine.warn(
                "some samples look like chat answers; --from-markdown takes their code"
            )
        wrapping = problem.task.wrapping
        if sample.is_completion and wrapping and wrapping.whole_if and problem.task.function:
            # EvalPlus puts the prompt, with its imports, even before a whole function.
            return with_prompt(code, wrapping._replace(whole_if=""))
        return code

    def _skip(
        self, run: BulkRun, indexed: IndexedSample, reason: str, *, was_reported: bool = False
    ) -> None:
        """Stores a SKIP for a sample that cannot be judged, without its place in the file."""
        if not was_reported:
            self._warn_about_row(f"{indexed.place}: {reason}")
        language = indexed.sample.language
        result = SolutionResult(indexed.problem_key, "", language, Verdict.SKIP, message=reason)
        run.store.put(_key_of(indexed.sample), result, graded=False)

    def _report_bad_problem(self, message: str) -> None:
        self._bad_problems += 1
        self._warn_about_row(message)

    def _warn_about_row(self, message: str) -> None:
        self._row_warnings += 1
        if self._row_warnings < _MOST_ROW_WARNINGS:
            self._engine.warn(message)
        elif self._row_warnings == _MOST_ROW_WARNINGS:
            self._engine.warn(f"{message}; further rows go unnamed")


def _key_of(sample: ModelSample) -> str:
    return digest_of((sample.code, sample.language, sample.is_completion, sample.fault))


def _unaffected_by(option: str, read: ReadRow) -> str:
    """Names this problem's kind if a comparison option has no effect on it, or returns ''."""
    task = read.problem.task
    if read.problem.judging_programs:
        return "problems that have a checker or an interactor"
    if (task.function and task.function.asserted) or (task.wrapping and task.wrapping.tests):
        return f"{read.data_set.name}, whose own assertions decide"
    if task.function and option == "--compare":
        return "problems that name a function, whose results are compared as values"
    return ""


def _explanation(result: SolutionResult) -> str:
    """Says why a sample failed: its first failed test, and a telling line of that run's stderr."""
    failure = result.first_failure
    if failure is None or result.verdict is Verdict.JE:
        return result.message
    reason = failure.message
    if PROOF in reason:  # the comparison's message quotes the proof that it expected
        reason = "the tests did not run to their end"
    explanation = f"test {failure.name}: {reason}"
    said = _telling_line(failure.stderr)
    return explanation if said in reason else f"{explanation}; {said}"


def _telling_line(stderr: str) -> str:
    """Returns the line that names the error. Python puts it last, and others before a stack."""
    lines = stderr.strip().split("\n")
    if "Traceback (most recent call last)" in stderr:
        return lines[-1]
    return next(filter(_NAMES_AN_ERROR.search, lines), lines[-1]).strip()
