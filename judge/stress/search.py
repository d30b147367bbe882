"""Tries the random inputs of one source until the solution fails on one.

Workers try the draws ahead of time, but their trials are read in the order of the draws, so the
first failure is the same with any number of workers. An input that cannot be made or answered is
left out where that is to be expected, and ends the search with an error where it is a fault.
"""

import re
import time
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import takewhile, tee
from operator import attrgetter
from typing import NamedTuple

from judge.authoring.answers import ReferenceFailedError
from judge.format.budget import OutOfBudgetError
from judge.format.shrink.by_choices import Generated
from judge.format.syntax.matching import SlowPatternError
from judge.languages.program import Program
from judge.model.errors import JudgeError, MachineError, UsageError
from judge.model.events import Advanced, Notice
from judge.model.problem import TestCase
from judge.model.text import shorten
from judge.model.verdict import Verdict
from judge.stress.builds import Builds
from judge.stress.input_source import Draw, InputSource
from judge.stress.lanes import Lane, LaneProgress, draw_in
from judge.stress.prefilter import Candidate, Prediction, Prefilter
from judge.stress.state import TINY_SIZE, Failure, StressState
from judge.stress.stated_bounds import StatedBounds

_MOST_DRAWS_WITHOUT_NEW_INPUT = 3000
"""After this many in a row, a lane is taken to have no more inputs."""
_MOST_LARGE_DRAWS_WITHOUT_NEW_INPUT = 100
_MOST_SLOW_STARTS = 3
"""A reference that is too slow this often, before its first answer, is of no use."""
_MOST_FAILED_DRAWS = 5
"""A format that gives no input this often, before its first one, is taken to have none."""

# A generator that has printed a single input so far is stopped after 25 seeds. If the time is up
# sooner, 3 seeds are enough to blame it.
_REPEATS_TO_STOP = 25
_REPEATS_TO_BLAME = 3

# The reference counts as quick if this many inputs are judged in this time.
_QUICK_START_TRIES = 8
_QUICK_START_S = 2

# After a quick failure, this many more of a generator's inputs are tried for a smaller one.
_EXTRA_TRIALS = 40
_QUICK_FAILURE_S = 0.1

_TOO_DEEP = r"RecursionError|StackOverflowError|stack (size exceeded|level too deep|overflow)"
"""How the runtimes of various languages report a recursion that is too deep."""
_SHOWN_BYTES = 400


class _Trial(NamedTuple):
    """What came of one draw. With neither a failure nor an error, its input passed."""

    draw: Draw
    data: bytes | None = None
    """The input. None if the draw was skipped, or gave no valid input."""
    failure: Failure | None = None
    error: UsageError | JudgeError | None = None
    """Why the input could not be made, answered or judged."""
    is_refused: bool = False
    """Whether a validator refused the input."""


class InputSearch:
    """The search through one source of inputs. It records what it does in the shared state."""

    def __init__(
        self, builds: Builds, source: InputSource, state: StressState, *, is_guess: bool
    ) -> None:
        """With `is_guess`, the source's format was guessed, so it may make forbidden inputs."""
        self.source = source
        self.prefilter = Prefilter(builds.tester, source, builds.stand_ins)
        self.progress = {lane: LaneProgress() for lane in Lane}
        format = source.validator.format
        self.stated_bounds = StatedBounds(format) if format and not is_guess else None
        self._engine = source.engine
        self._builds = builds
        self._tester = builds.tester
        self._state = state
        self._is_guess = is_guess
        self._predicted_program: Program | None = None
        self._slow_answers = 0
        self._failed_draws = 0

    def run(
        self,
        seed: int,
        indices: Iterable[int],
        deadline: float,
        *,
        predict: bool,
        lane: Lane = Lane.SMALL,
    ) -> None:
        """Tries the draws of a lane with these indices, until a failure or the deadline.

        With `predict`, predictions may stand in for the solution's runs.
        """
        can_predict = predict and self._builds.sanitized is None
        self._predicted_program = self._builds.solution if can_predict else None
        progress = self.progress[lane]
        first_index = progress.next_index
        began = time.monotonic()
        self._update_trust(lane)
        indices, indices_to_draw = tee(indices)
        trials = self._trials(seed, lane, indices_to_draw, deadline)
        for index, trial in zip(indices, trials, strict=False):
            progress.next_index = index + 1
            self._record(trial, progress, seed, began)
            self._update_trust(lane)
            if trial.failure:
                self._keep_smallest_failure(trial.failure._replace(place=(lane, index)), trials)
                return
            if self.is_exhausted(lane) or self._repeats(_REPEATS_TO_STOP) or self.is_over(deadline):
                break
        progress.record_turn(progress.next_index - first_index, time.monotonic() - began)
        self._require_varied_generator()

    def is_over(self, deadline: float) -> bool:
        """Says whether a failure has been found, or the time is up."""
        return self._state.failure is not None or self._is_late(deadline)

    def is_exhausted(self, lane: Lane) -> bool:
        """Says whether a lane has stopped giving new inputs."""
        draws = self.progress[lane].draws_since_new_input
        if lane is Lane.LARGE:
            return draws > _MOST_LARGE_DRAWS_WITHOUT_NEW_INPUT
        return draws > _MOST_DRAWS_WITHOUT_NEW_INPUT

    def _update_trust(self, lane: Lane) -> None:
        """Spares the validators most inputs of a lane whose inputs they keep accepting."""
        if self.source.generator:  # an invalid input from a generator is a fault to report
            return
        if self._builds.panel:  # it would hold a checker's crash against one of its solutions
            return
        self.prefilter.assumes_validity = self.progress[lane].is_nearly_always_valid(lane)

    def _record(self, trial: _Trial, progress: LaneProgress, seed: int, began: float) -> None:
        progress.draws_since_new_input += 1
        if trial.error:
            self._handle_error(trial, trial.error, seed)
        elif trial.is_refused:
            progress.refused += 1
        elif trial.data is not None:
            progress.judged += 1
            if self._count(trial.data, began):
                progress.draws_since_new_input = 0

    def _trials(
        self, seed: int, lane: Lane, indices: Iterable[int], deadline: float
    ) -> Iterator[_Trial]:
        caps = self._state.caps
        draws = (caps.applied_to(draw_in(lane, self.source, seed, index)) for index in indices)
        if lane is Lane.LARGE:  # these gain nothing from being made in batches
            candidates: Iterator[Candidate] = map(Candidate, draws)
        else:
            candidates = self.prefilter.candidates(self._predicted_program, draws)
        timely = takewhile(lambda _: not self._is_late(deadline), candidates)
        # A cleared candidate needs no run, so handing it to a worker would only cost time.
        return self._engine.map(self._try, timely, ahead=2, inline=attrgetter("is_cleared"))

    def _is_late(self, deadline: float) -> bool:
        if not self._state.tries:  # the source allows extra time for the very first input
            deadline = max(deadline, self.source.deadline(deadline))
        return time.monotonic() >= deadline

    def _count(self, data: bytes, began: float) -> bool:
        """Counts a judged input, and says whether it is new."""
        self._engine.emit(Advanced())
        is_new = self._state.count_input(data)
        if is_new and self.stated_bounds:
            self.stated_bounds.add(data)
        if self._state.tries == _QUICK_START_TRIES and time.monotonic() - began < _QUICK_START_S:
            self._tester.reference_is_quick = True
        return is_new

    def _repeats(self, times: int) -> bool:
        """Says whether a generator has printed one and the same input at least so many times."""
        if self.source.generator is None:
            return False
        return len(self._state.seen_inputs) == 1 and self._state.tries >= times

    def _require_varied_generator(self) -> None:
        if self.source.generator and self._repeats(_REPEATS_TO_BLAME):
            message = f"the generator printed the same input for all {self._state.tries} seeds"
            fix = "Seed its random numbers with its last argument."
            raise UsageError(message, fix, self.source.generator.path)

    def _keep_smallest_failure(self, first: Failure, later_trials: Iterator[_Trial]) -> None:
        self._state.failure = first
        # A generator's inputs come in no order of size, and a smaller start shrinks further.
        if not self.source.generator or first.counterexample.result.wall_s > _QUICK_FAILURE_S:
            return
        failures = [first]
        for _, trial in zip(range(_EXTRA_TRIALS), later_trials, strict=False):
            if trial.failure:
                failures.append(trial.failure)
        self._state.failure = min(failures, key=_complexity)

    def _try(self, candidate: Candidate) -> _Trial:
        """Makes and judges a candidate's input. This runs on a worker."""
        draw = candidate.draw
        if not candidate.is_cleared and not self._state.caps.allow(draw):
            return _Trial(draw)
        try:
            generated = self.prefilter.input_of(candidate)
        except OutOfBudgetError:
            self._state.caps.lower_for_slow_making(draw)
            return _Trial(draw)
        except SlowPatternError:
            raise
        except UsageError as error:
            # The format's conditions may well rule out a worst case.
            return _Trial(draw) if draw.worst_case else _Trial(draw, error=error)
        prediction = candidate.prediction if generated is candidate.generated else None
        trial = self._judge(draw, generated, prediction)
        if generated and (trial.failure or trial.error):
            return self._double_checked(trial, generated)
        return trial

    def _double_checked(self, trial: _Trial, generated: Generated) -> _Trial:
        """Makes sure that the input of a trial that went wrong is real and valid."""
        # An ambiguous format can make an input that it would itself read differently.
        if self.source.validator.format_error(TestCase("", generated.data)):
            return _Trial(trial.draw)
        if self.prefilter.is_confirmed(trial.draw, generated):
            return trial
        if self.source.generator is None:  # the same draw would give the same invalid input
            return _Trial(trial.draw, is_refused=True)
        return self._judge(trial.draw, self.source.make(trial.draw), prediction=None)

    def _judge(
        self, draw: Draw, generated: Generated | None, prediction: Prediction | None
    ) -> _Trial:
        if generated is None:
            return _Trial(draw, is_refused=True)
        data = generated.data
        if hash(data) in self._state.passed_inputs:
            return _Trial(draw, data)
        if prediction is None:
            [prediction] = self.prefilter.predict(self._predicted_program, [data])
        try:
            failure = self._builds.first_failure(partial(self._failure_on, draw, data, prediction))
        except (ReferenceFailedError, JudgeError) as error:
            return _Trial(draw, data, error=error)
        if failure is None:
            self._state.passed_inputs.add(hash(data))
        return _Trial(draw, data, failure)

    def _failure_on(
        self, draw: Draw, data: bytes, prediction: Prediction, builds: Builds
    ) -> Failure | None:
        """Runs the solution's normal build and, if there is one, its build with sanitizers."""
        solution, sanitized = builds.solution, builds.sanitized
        counterexample = self.prefilter.counterexample(solution, data, prediction)
        # Sanitizers find and explain crashes better, but their time and memory mean nothing.
        if sanitized and (counterexample is None or counterexample.result.verdict is Verdict.RE):
            crash = self._tester.crash(sanitized, data)
            if crash:
                return Failure(crash, sanitized, draw)
        return Failure(counterexample, solution, draw) if counterexample else None

    def _handle_error(self, trial: _Trial, error: UsageError | JudgeError, seed: int) -> None:
        """Leaves out an input that could not be made or judged. Raises if that is a fault."""
        if not self._state.caps.allow(trial.draw):  # the caps have been lowered since
            return
        if trial.data is None:
            self._handle_failed_draw(error)
            return
        where = f"Seed {seed}. The input starts:\n{shorten(trial.data, _SHOWN_BYTES).rstrip()}"
        if isinstance(error, ReferenceFailedError):
            self._handle_missing_answer(trial.draw, trial.data, error, where)
        else:
            self._handle_judge_error(error, where)

    def _handle_failed_draw(self, error: UsageError | JudgeError) -> None:
        """A generator must never fail, but a format's rare condition may defeat some draws."""
        self._failed_draws += 1
        if self.source.generator:
            raise error
        has_no_inputs = self._failed_draws >= _MOST_FAILED_DRAWS and not self._state.tries
        if has_no_inputs and not self._is_guess:
            raise error

    def _handle_judge_error(self, error: UsageError | JudgeError, where: str) -> None:
        located = JudgeError(f"{error}\n{where}")
        # A guessed format may make what the problem forbids, and a checker may fail on that alone.
        may_be_forbidden = self._is_guess and self._state.tries > 0
        if isinstance(error, MachineError) or not may_be_forbidden:
            raise located
        if self._state.judge_error is None:
            self._state.judge_error = located

    def _handle_crash_of_reference(self, error: UsageError) -> None:
        if self._is_guess:  # the input is taken as one that the problem forbids
            return
        # Without validators, the likeliest cause is a mistake in the format or the generator. With
        # them it is a corner that no test covers, and the reference may be of use elsewhere.
        if not self.source.problem.inputs.validators:
            raise error
        if self._state.reference_error is None:
            self._state.reference_error = error

    def _handle_missing_answer(
        self, draw: Draw, data: bytes, error: ReferenceFailedError, where: str
    ) -> None:
        self._state.unanswered += 1
        if not _is_too_hard(draw, error):
            self._handle_crash_of_reference(UsageError(f"{error.problem}\n{where}", error.fix))
            return
        self._slow_answers += 1
        if self._slow_answers == 1:
            how = "recurses too deeply" if error.verdict is Verdict.RE else f"gets {error.verdict}"
            self._engine.emit(Notice(f"the reference {how} on some inputs, so sizes are lowered"))
        if not self.source.generator and self._state.caps.lower_for_reference(draw, data):
            return
        if self._slow_answers >= _MOST_SLOW_STARTS and not self._state.tries:
            fix = "Give smaller inputs, higher limits or another reference."
            raise UsageError(f"{error.problem}\n{where}", fix)


def _is_too_hard(draw: Draw, error: ReferenceFailedError) -> bool:
    """Says whether the reference ran out of time, memory or stack, as a brute force may."""
    if error.verdict in (Verdict.TLE, Verdict.MLE):
        return True
    # The hint for any segmentation fault mentions the stack, but a tiny input cannot overflow it.
    if "SIGSEGV" in error.problem and draw.size <= TINY_SIZE:
        return False
    return re.search(_TOO_DEEP, error.problem) is not None


def _complexity(failure: Failure) -> tuple[int, int]:
    """Orders inputs by length. Among those of one length, such as boards, the emptier is first."""
    data = failure.counterexample.input
    return len(data), len(zlib.compress(data))
