"""Tries the inputs of one source until a solution fails on one."""

import re
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from judge.authoring.answers import ReferenceFailedError
from judge.format.budget import OutOfBudgetError
from judge.format.generate.proposer import LARGEST_SIZE
from judge.format.shrink.by_choices import Generated
from judge.format.syntax.matching import SlowPatternError
from judge.languages.program import Program
from judge.model.errors import JudgeError, MachineError, UsageError
from judge.model.events import Advanced, Notice
from judge.model.problem import TestCase
from judge.model.results import Counterexample
from judge.model.text import shorten
from judge.model.verdict import Verdict
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import Draw, InputSource
from judge.stress.prefilter import Candidate, Prediction, Prefilter

_SAME_OUTPUTS = 25
_BARREN_DRAWS = 3000  # so many in a row with nothing new: there are no more inputs
_SLOW_STARTS = 3  # a reference that is too slow for so many, and answers none, is of no use
_FAILED_DRAWS = 5  # a format that gives no input for so many, before its first, has none
_SHORTLIST = 40  # further inputs to try after a failure, for a smaller start
_LARGE_FIRST = (4, 10, 16, 22, 28)  # without a reference, these draws are of the largest size
_TINY = 8
_REACHES = (10**4, 100, 10)
_TOO_DEEP = r"RecursionError|StackOverflowError|stack (size exceeded|level too deep|overflow)"


class Trial(NamedTuple):
    draw: Draw
    data: bytes | None = None
    found: Counterexample | None = None
    error: UsageError | JudgeError | None = None
    program: Program | None = None
    """The build of the solution that failed."""


@dataclass
class Progress:
    """What the searches of one stress test have done between them."""

    tries: int = 0
    largest: int = 0
    seen: set[int] = field(default_factory=set)
    passed: set[int] = field(default_factory=set)
    found: Trial | None = None
    judge_error: JudgeError | None = None
    """The first failure of the judge or a checker that the search went on after."""
    unanswered: int = 0
    """The number of inputs that were left out because the reference failed on them."""
    largest_size: int = LARGEST_SIZE
    reach: int | None = None
    """With `largest_size`, what the reference can cope with."""


def _bulk(trial: Trial) -> tuple[int, int]:
    # Among inputs of one length, such as boards, the emptier compresses better.
    data = trial.data or b""
    return len(data), len(zlib.compress(data))


class Search:
    def __init__(
        self,
        tester: DifferentialTester,
        source: InputSource,
        programs: Sequence[Program],
        progress: Progress,
        is_guess: bool,
    ) -> None:
        """Takes the solution's build and, if it is to hunt crashes, a second with sanitizers."""
        self.source = source
        self.prefilter = Prefilter(tester, source)
        self._engine = tester.engine
        self._tester = tester
        self._programs = programs
        self._progress = progress
        self._is_guess = is_guess
        self._predicted: Program | None = None
        self._unanswered = self._undrawn = 0

    def run(self, seed: int, numbers: Iterable[int], deadline: float, predict: bool) -> None:
        """Searches, and leaves any failure in the progress.

        With `predict`, predictions may stand in for the solution's runs.
        """
        progress, began = self._progress, time.monotonic()
        self._predicted = self._programs[0] if predict and len(self._programs) == 1 else None
        coming = self.prefilter.candidates(self._predicted, (self._draw(seed, n) for n in numbers))
        timely = takewhile(lambda _: time.monotonic() < self._end(deadline), coming)
        trials = self._engine.map(self._try, timely, ahead=2, inline=attrgetter("cleared"))
        draws_since_new_input = 0
        for trial in trials:
            draws_since_new_input += 1
            if trial.error and self._is_wanted(trial.draw):
                self._leave_out(trial, trial.error, seed)
            elif trial.data is not None and not trial.error:
                self._engine.emit(Advanced())
                progress.tries += 1
                progress.largest = max(progress.largest, len(trial.data))
                if hash(trial.data) not in progress.seen:
                    progress.seen.add(hash(trial.data))
                    draws_since_new_input = 0
                if progress.tries == _TINY and time.monotonic() - began < 2:
                    self._tester.is_hasty = True
                if trial.found:
                    self._keep_smallest_nearby(trial, trials)
                    return
            if (
                draws_since_new_input > _BARREN_DRAWS
                or self._is_stuck(_SAME_OUTPUTS)
                or time.monotonic() > self._end(deadline)
            ):
                break
        if self.source.generator and self._is_stuck(3):
            problem = f"the generator printed the same input for all {progress.tries} seeds"
            fix = "Seed its random numbers with its last argument."
            raise UsageError(problem, fix, self.source.generator.path)

    def _end(self, deadline: float) -> float:
        return deadline if self._progress.tries else max(deadline, self.source.deadline(deadline))

    def _draw(self, seed: int, number: int) -> Draw:
        draw, progress = self.source.draw(seed, number), self._progress
        if number in _LARGE_FIRST and not (self._tester.has_opponent or self.source.generator):
            draw = draw._replace(size=LARGEST_SIZE)
        return draw._replace(size=min(draw.size, progress.largest_size), reach=progress.reach)

    def _is_wanted(self, draw: Draw) -> bool:
        return draw.size <= self._progress.largest_size and draw.reach == self._progress.reach

    def _try(self, candidate: Candidate) -> Trial:
        draw = candidate.draw
        if not (candidate.cleared or self._is_wanted(draw)):
            return Trial(draw)
        try:
            made = self.prefilter.input_of(candidate)
        except OutOfBudgetError:  # inputs of this size are too slow to make
            self._progress.largest_size = min(
                self._progress.largest_size, max(draw.size // 16, 100)
            )
            return Trial(draw)
        except SlowPatternError:
            raise
        except UsageError as error:
            return Trial(draw, error=error)
        trial = self._trial(draw, made, candidate.prediction if made is candidate.made else None)
        is_suspect = made and (trial.found or trial.error)
        # An ambiguous format can make an input that it would itself read differently.
        if made and is_suspect and self.source.validator.format_error(TestCase("", made.data)):
            return Trial(draw)
        if made and is_suspect and not self.prefilter.is_confirmed(draw, made):
            return self._trial(draw, self.source.make(draw), None)
        return trial

    def _trial(self, draw: Draw, made: Generated | None, prediction: Prediction | None) -> Trial:
        if made is None or hash(made.data) in self._progress.passed:
            return Trial(draw, made and made.data)
        program, *sanitized = self._programs
        prediction = prediction or self.prefilter.predict(self._predicted, [made.data])[0]
        try:
            found = self.prefilter.challenge(program, made.data, prediction)
            # A crash is better explained by the sanitizers, but their time and memory mean nothing.
            if found and found.result.verdict is not Verdict.RE:
                sanitized = []
            for each in sanitized:
                crash = self._tester.counterexample(each, TestCase("", made.data))
                if crash and crash.result.verdict is Verdict.RE:
                    found, program = crash, each
        except (ReferenceFailedError, JudgeError) as error:
            return Trial(draw, made.data, error=error)
        if found is None:
            self._progress.passed.add(hash(made.data))
        return Trial(draw, made.data, found, None, program)

    def _is_stuck(self, tries: int) -> bool:
        return (
            bool(self.source.generator)
            and len(self._progress.seen) == 1
            and self._progress.tries >= tries
        )

    def _keep_smallest_nearby(self, first: Trial, trials: Iterator[Trial]) -> None:
        self._progress.found = first
        # A generator's inputs come in no order of size, and a smaller start shrinks further.
        if self.source.generator and first.found and first.found.result.wall_s <= 0.1:
            nearby = (
                trial for _, trial in zip(range(_SHORTLIST), trials, strict=False) if trial.found
            )
            self._progress.found = min([first, *nearby], key=_bulk)

    def _leave_out(self, trial: Trial, error: UsageError | JudgeError, seed: int) -> None:
        """Goes on after an input that could not be made or answered, unless that is a fault."""
        tries = self._progress.tries
        if trial.data is None:  # a rare condition may defeat some draws
            self._undrawn += 1
            if self.source.generator or (
                self._undrawn >= _FAILED_DRAWS and not (tries or self._is_guess)
            ):
                raise error
            return
        where = f"Seed {seed}. The input starts:\n{shorten(trial.data, 400).rstrip()}"
        if not isinstance(error, ReferenceFailedError):
            failure = JudgeError(f"{error}\n{where}")
            if isinstance(error, MachineError) or not (self._is_guess and tries):
                raise failure
            # A checker may choke on what the problem forbids, so a counterexample may still come.
            self._progress.judge_error = self._progress.judge_error or failure
            return
        self._progress.unanswered += 1
        is_deep = re.search(_TOO_DEEP, error.problem) and (
            trial.draw.size > _TINY or "SIGSEGV" not in error.problem
        )
        if error.verdict in (Verdict.TLE, Verdict.MLE) or is_deep:
            self._unanswered += 1
            if not self._lower(trial, error) and self._unanswered >= _SLOW_STARTS and not tries:
                fix = "Give smaller inputs, higher limits or another reference."
                raise UsageError(f"{error.problem}\n{where}", fix)
        elif not self._is_guess:  # under a guessed format, this input is taken as forbidden
            raise UsageError(f"{error.problem}\n{where}", error.fix)

    def _lower(self, trial: Trial, error: ReferenceFailedError) -> bool:
        """Makes the inputs to come easier for the reference. Returns False if they cannot be."""
        progress = self._progress
        if self._unanswered == 1:
            how = "recurses too deeply" if error.verdict is Verdict.RE else f"gets {error.verdict}"
            self._engine.emit(Notice(f"the reference {how} on some inputs, so sizes are lowered"))
        numbers = map(int, re.findall(rb"(?<![0-9.])[0-9]{1,18}", (trial.data or b"")[:2000]))
        largest = min(max(numbers, default=0), progress.reach or 1 << 62)
        reach = next((each for each in _REACHES if each < largest), None)
        if self.source.generator:
            return False
        if trial.draw.size > _TINY:
            progress.largest_size = min(trial.draw.size * 3 // 4, max(trial.draw.size // 4, 24))
        elif reach:
            progress.reach = reach
        elif trial.draw.size > 2:
            progress.largest_size = trial.draw.size - 1
        else:
            return False
        return True
