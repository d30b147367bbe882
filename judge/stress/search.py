"""Searches for an input on which a solution and the reference disagree."""

import time
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, takewhile
from operator import attrgetter
from typing import NamedTuple

from judge.authoring.answers import ReferenceFailedError, build_reference, reference_of
from judge.authoring.validation import InputValidator
from judge.checking.locate import opening
from judge.engine.engine import Engine
from judge.engine.judging import judge_job
from judge.format.choices import Generated
from judge.languages.program import Program
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Notice, Stage
from judge.model.job import Job
from judge.model.problem import Problem, Solution, TestCase
from judge.model.results import Counterexample, Evidence, StressResult
from judge.model.text import shorten
from judge.model.units import count_of
from judge.model.verdict import Verdict
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import Draw, InputSource
from judge.stress.prefilter import Candidate, Prediction, Prefilter
from judge.stress.reduction import Reduction
from judge.workspace.text import read_test_file

_BEFORE_STORED = 150  # so many random inputs come first, each with a real run of the solution
_SAME_OUTPUTS = 25
_BARREN_DRAWS = 3000  # so many in a row with nothing new: there are no more inputs
_SLOW_STARTS = 3  # a reference that is too slow for so many, and answers none, is of no use
_SHORTLIST = 40  # further inputs to try after a failure, for a smaller start


class _Trial(NamedTuple):
    draw: Draw
    data: bytes | None
    found: Counterexample | None = None
    error: ReferenceFailedError | JudgeError | None = None


def _bulk(trial: _Trial) -> tuple[int, int]:
    # Among inputs of one length, such as boards, the emptier compresses better.
    data = trial.data or b""
    return len(data), len(zlib.compress(data))


class StressSearch:
    """`problem.generator`, or else its format, gives the inputs; `problem.reference` answers."""

    def __init__(self, engine: Engine, problem: Problem, solution: Solution) -> None:
        self._engine = engine
        self._problem = problem
        self._solution = solution
        self._validator = InputValidator(engine, problem)
        if not (problem.generator or self._validator.format):
            fix = "Describe it with --format 'n: 1..100', or give --generator FILE."
            raise UsageError(f"nothing says what an input of {problem.id} looks like", fix)
        if problem.has_answers:
            reference_of(problem, "Give a correct one with --against FILE.")
        reference = engine.submit(build_reference, engine, problem) if problem.has_answers else None
        self._program = engine.call(self._build)
        self._source = InputSource(engine, problem, self._validator, problem.generator)
        self._tester = DifferentialTester(
            engine, problem, reference.result() if reference else None
        )
        self._prefilter = Prefilter(self._tester, self._source)
        self._predicted: Program | None = None
        """The solution, once predictions may stand in for its runs."""
        self._tries = self._largest = self._unanswered = 0
        self._seen: set[int] = set()
        self._judged: set[int] = set()
        self._too_large = 1 << 62

    def _build(self) -> Program:
        try:
            return self._engine.build(self._problem, self._solution, self._engine.options.sanitize)
        except CompileError as error:
            message = f"CE: it does not compile:\n{error}"
            raise UsageError(message, path=self._solution.path) from None

    def run(self, seed: int, seconds: float) -> StressResult:
        self._engine.emit(Stage("inputs tried:"))
        deadline = time.monotonic() + seconds
        trial = self._search(seed, range(_BEFORE_STORED), deadline)
        stored = None if trial else self._failing_stored_test()
        if not (trial or stored):
            self._engine.emit(Stage("inputs tried:"))
            self._engine.emit(Advanced(self._tries))
            self._predicted = self._program
            trial = self._search(seed, count(_BEFORE_STORED), deadline)
        result = StressResult(seed, self._tries, len(self._seen), self._largest)
        if trial and trial.found:
            start, origin = trial.found, "a random input"
        elif stored:
            start, origin = stored
        else:
            return result
        self._engine.emit(Stage("shrinking; candidates tried:"))
        reduction = Reduction(self._source, self._prefilter, self._program, start, max(30, seconds))
        shrunk = bool(trial and self._shrink_choices(reduction, trial))
        shrunk = reduction.through_format() or shrunk
        if not reduction.finished:
            self._engine.emit(Notice("shrinking stopped early; a smaller input may exist"))
        origin += f" of {count_of(len(start.input), 'byte')}"
        best = reduction.best
        shown = (best.result.evidence or Evidence())._replace(input=opening([best.input], lines=60))
        best = best._replace(result=replace(best.result, evidence=shown))
        return result._replace(counterexample=best, origin=origin, shrunk=shrunk)

    def _try(self, candidate: Candidate) -> _Trial:
        draw = candidate.draw
        if draw.size >= self._too_large:
            return _Trial(draw, None)
        made = self._prefilter.input_of(candidate)
        trial = self._trial(draw, made, candidate.prediction if made is candidate.made else None)
        if made and (trial.found or trial.error) and not self._prefilter.is_confirmed(draw, made):
            return self._trial(draw, self._source.make(draw), None)
        return trial

    def _trial(self, draw: Draw, made: Generated | None, prediction: Prediction | None) -> _Trial:
        if made is None:
            return _Trial(draw, None)
        if hash(made.data) in self._judged:
            return _Trial(draw, made.data)
        prediction = prediction or self._prefilter.predict(self._predicted, [made.data])[0]
        try:
            found = self._prefilter.challenge(self._program, made.data, prediction)
        except (ReferenceFailedError, JudgeError) as error:
            return _Trial(draw, made.data, error=error)
        if found is None:
            self._judged.add(hash(made.data))
        return _Trial(draw, made.data, found)

    def _search(self, seed: int, numbers: Iterable[int], deadline: float) -> _Trial | None:
        draws = (self._source.draw(seed, number) for number in numbers)
        coming = self._prefilter.candidates(self._predicted, draws)
        timely = takewhile(lambda _: not self._tries or time.monotonic() < deadline, coming)
        trials = self._engine.map(self._try, timely, ahead=2, inline=attrgetter("cleared"))
        barren = 0
        for trial in trials:
            barren += 1
            wanted = trial.draw.size < self._too_large
            if wanted and trial.error:
                self._leave_out(trial, trial.error, seed)
            elif wanted and trial.data is not None:
                self._engine.emit(Advanced())
                self._tries += 1
                self._largest = max(self._largest, len(trial.data))
                barren *= hash(trial.data) in self._seen
                self._seen.add(hash(trial.data))
                if trial.found:
                    return self._smallest_nearby(trial, trials)
            if barren > _BARREN_DRAWS or self._is_stuck(_SAME_OUTPUTS):
                break
        if self._problem.generator and self._is_stuck(3):
            problem = f"the generator printed the same input for all {self._tries} seeds"
            fix = "Seed its random numbers with its last argument."
            raise UsageError(problem, fix, self._problem.generator.path)
        if not self._tries:
            fix = "Give a generator that keeps the validator's rules."
            raise UsageError("the validator refused every input that the format made", fix)
        return None

    def _is_stuck(self, tries: int) -> bool:
        return bool(self._problem.generator) and len(self._seen) == 1 and self._tries >= tries

    def _smallest_nearby(self, first: _Trial, trials: Iterator[_Trial]) -> _Trial:
        # A generator's inputs come in no order of size, and a smaller start shrinks further.
        if not self._problem.generator or (first.found and first.found.result.wall_s > 0.1):
            return first
        nearby = (trial for _, trial in zip(range(_SHORTLIST), trials, strict=False) if trial.found)
        return min([first, *nearby], key=_bulk)

    def _leave_out(
        self, trial: _Trial, error: ReferenceFailedError | JudgeError, seed: int
    ) -> None:
        # A brute force may be too slow for large inputs. Any other failure ends the search.
        glimpse = shorten(trial.data or b"", 400).rstrip()
        where = f"Seed {seed}. The input starts:\n{glimpse}"
        if isinstance(error, JudgeError):
            raise JudgeError(f"{error}\n{where}")
        if error.verdict not in (Verdict.TLE, Verdict.MLE):
            raise UsageError(f"{error.problem}\n{where}", error.fix)
        self._unanswered += 1
        if self._unanswered >= _SLOW_STARTS and not self._tries:
            fix = "Give smaller inputs, higher limits or another reference."
            raise UsageError(f"{error.problem}\n{where}", fix)
        self._too_large = max(trial.draw.size, 9)
        if self._unanswered == 1:
            text = f"the reference gets {error.verdict} on some inputs, so those are left out"
            self._engine.emit(Notice(text))

    def _shrink_choices(self, reduction: Reduction, trial: _Trial) -> bool:
        generator = self._problem.generator
        made = generator and self._source.make(trial.draw, record=True)
        if made and made.data != trial.data:
            self._engine.emit(Notice("the generator ignores its seed, so it cannot be replayed"))
        if not (generator and made and made.choices and made.data == trial.data):
            return False
        reduction.through_choices(generator, trial.draw.seed, made)
        return True

    def _failing_stored_test(self) -> tuple[Counterexample, str] | None:
        problem = self._problem
        if not problem.tests:
            return None
        self._engine.emit(Stage("trying the stored tests", len(problem.tests), True))
        result = self._engine.call(lambda: judge_job(self._engine, Job(problem, self._solution)))
        if result.verdict is Verdict.JE:
            raise JudgeError(result.message)
        failed = [
            TestCase(test.name, *(read_test_file(part, problem) for part in test[1:]))
            for test, outcome in zip(problem.tests, result.tests, strict=False)
            if outcome.verdict.failed
        ]
        for test in sorted(failed, key=lambda test: len(str(test.input))):
            if found := self._tester.counterexample(self._program, test):
                return found, f"the stored test {test.name}"
        return None
