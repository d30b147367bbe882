"""Tries the random inputs of one source until the solution fails on one.

Workers try the draws ahead of time, but their trials are read in the order of the draws, so a
lane's first failure is the same with any number of workers. A lane of the largest inputs may run
beside one of the others.

Under a guessed format, a failure on an input that is unlike the stored tests is held back. The
search then goes on for a while, with only those inputs that are more like them, and with those that
climb through common bounds to see whether the solution is too slow.
"""

import time
import zlib
from collections.abc import Iterable, Iterator
from itertools import tee

from judge.format.generate.proposer import LARGEST_SIZE
from judge.format.infer.habits import Habits
from judge.format.worst_cases.catalogue import WorstCase
from judge.model.errors import UsageError
from judge.model.events import Advanced, Stage
from judge.model.verdict import Verdict
from judge.stress.builds import Builds
from judge.stress.input_source import Draw, InputSource
from judge.stress.lanes import HEAVY_LANES, LADDER_LENGTH, DrawIndex, Lane, LaneProgress, draw_in
from judge.stress.large_draws import plain_worst_case_indices
from judge.stress.replay import DrawAddress
from judge.stress.setbacks import Setbacks
from judge.stress.state import Failure, StressState
from judge.stress.stated_bounds import StatedBounds
from judge.stress.suspects import Suspects
from judge.stress.trials import Trial, TrialRunner
from judge.stress.validators import validator_choices

_MOST_DRAWS_WITHOUT_NEW_INPUT = 3000
"""After this many in a row, a lane is taken to have no more inputs."""
_MOST_LARGE_DRAWS_WITHOUT_NEW_INPUT = 100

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


class InputSearch:
    """The search through one source of inputs. It records what it does in the shared state."""

    def __init__(
        self, builds: Builds, source: InputSource, state: StressState, draft: int | None
    ) -> None:
        """Takes `draft`, the position of the source's format among the guesses, if it is one."""
        self.source = source
        self.is_guess = draft is not None
        self.progress = {lane: LaneProgress() for lane in Lane}
        self.largest_worst_cases: set[WorstCase] = set()
        """The worst cases that have been judged at the largest size."""
        self.has_passed_largest_uniform = False
        self.suspects = Suspects(plain_worst_case_indices(source), source.problem.limits.time_s)
        self.timed_lane = Lane.SCREENING if source.screening_size else Lane.WORST
        """The lane in which the solution is timed. The largest inputs will do if they are quick."""
        format = source.validator.format
        self.stated_bounds = StatedBounds(format) if format and not self.is_guess else None
        self.habits = None
        """What the stored tests have in common, if nothing else tells which inputs are allowed."""
        if format and self.is_guess and not validator_choices(source.problem):
            self.habits = Habits(format, source.originals)
        self._engine = source.engine
        self._builds = builds
        self._tester = builds.tester
        self._state = state
        self._draft = draft or 0
        self._setbacks = Setbacks(source, state, is_guess=self.is_guess)
        self._runners = {lane: TrialRunner(builds, source, state, self.habits) for lane in Lane}
        self.prefilter = self._runners[Lane.SMALL].prefilter

    def run(
        self,
        seed: int,
        indices: Iterable[DrawIndex],
        deadline: float,
        *,
        predict: bool,
        lane: Lane = Lane.SMALL,
    ) -> None:
        """Tries the draws of a lane with these indices, until a failure or the deadline.

        With `predict`, predictions may stand in for the solution's runs.
        """
        progress = self.progress[lane]
        draws_before = progress.draws
        began = time.monotonic()
        self._update_trust(lane)
        indices, indices_to_draw = tee(indices)
        caps = self._state.caps
        trials = self._runners[lane].trials(
            (caps.applied_to(draw_in(lane, self.source, seed, index)) for index in indices_to_draw),
            has_time=lambda: not (self._state.is_stopped or self._is_late(deadline)),
            predict=predict and lane is not self.timed_lane,
            batch=lane not in HEAVY_LANES,
        )
        for index, trial in zip(indices, trials, strict=False):
            with self._state.lock:
                if self._state.is_closed:  # another lane has ended the search
                    return
                progress.draws += 1
                self._record(trial, lane, seed, began)
                if lane is self.timed_lane:
                    self._record_time(trial, index)
                self._update_trust(lane)
                if trial.failure:
                    self._keep(self._located(trial.failure, seed, lane, index), trials)
                    if self._state.failure:
                        return
            if self.is_exhausted(lane) or self._repeats(_REPEATS_TO_STOP):
                break
            # After a lane's own deadline, the trials that have begun are still worth waiting for.
            if self._is_late(self._state.deadline):
                break
        progress.record_turn(progress.draws - draws_before, time.monotonic() - began)
        self._require_varied_generator()

    @property
    def is_closed(self) -> bool:
        """Whether a failure or an interruption has ended the whole stress test."""
        return self._state.is_closed

    def is_over(self, deadline: float) -> bool:
        """Says whether a failure has been found, or the time is up."""
        return self.is_closed or self._is_late(deadline)

    def is_exhausted(self, lane: Lane) -> bool:
        """Says whether a lane has stopped giving new inputs."""
        draws = self.progress[lane].draws_since_new_input
        if lane in HEAVY_LANES:
            return draws > _MOST_LARGE_DRAWS_WITHOUT_NEW_INPUT
        return draws > _MOST_DRAWS_WITHOUT_NEW_INPUT

    def _update_trust(self, lane: Lane) -> None:
        """Spares the validators most inputs of a lane whose inputs they keep accepting."""
        if self.source.generator:  # an invalid input from a generator is a fault to report
            return
        if self._builds.panel:  # it would hold a checker's crash against one of its solutions
            return
        progress = self.progress[lane]
        is_trusted = progress.is_nearly_always_valid
        if lane in HEAVY_LANES:  # validating even one of these takes a good part of the time
            is_trusted = progress.refused == progress.refused_probes
        self._runners[lane].prefilter.predictor.assumes_validity = is_trusted

    def _record(self, trial: Trial, lane: Lane, seed: int, began: float) -> None:
        progress = self.progress[lane]
        progress.draws_since_new_input += 1
        if trial.error:
            self._setbacks.handle(trial.error, trial.draw, trial.data, seed)
        if trial.is_refused:
            progress.refused += 1
            progress.refused_probes += trial.is_probe
        if trial.data is None or (trial.error and not trial.is_uncompared):
            return
        progress.judged += 1
        if self._count(trial.data, began, is_uncompared=trial.is_uncompared):
            progress.draws_since_new_input = 0
            if self.stated_bounds:
                self.stated_bounds.add(trial.data)
        if not trial.failure:
            self._record_passed(trial.draw)

    def _record_passed(self, draw: Draw) -> None:
        if draw.size < LARGEST_SIZE or draw.has_proportions or draw.reach:
            return
        if draw.worst_case:
            self.largest_worst_cases.add(draw.worst_case)
        elif draw.is_exact:
            self.has_passed_largest_uniform = True

    def _record_time(self, trial: Trial, index: DrawIndex) -> None:
        seconds = self._tester.seconds_by_input.get(hash(trial.data))
        if seconds is not None:
            self.suspects.record(index, seconds)

    def _is_late(self, deadline: float) -> bool:
        deadline = min(deadline, self._state.deadline)
        is_on_ladder = self.source.climbs and self.progress[Lane.LARGE].draws < LADDER_LENGTH
        if not is_on_ladder:  # a TLE on the ladder would be better than a failure that is held back
            deadline = min(deadline, self._state.end_of_patience)
        if not self._state.tries:  # the source allows extra time for the very first input
            deadline = max(deadline, self.source.deadline(deadline))
        return time.monotonic() >= deadline

    def _count(self, data: bytes, began: float, *, is_uncompared: bool) -> bool:
        """Counts a judged input, and says whether it is new."""
        self._engine.emit(Advanced())
        if is_uncompared:
            return self._state.count_uncompared_input(data)
        is_new = self._state.count_input(data)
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

    def _located(self, failure: Failure, seed: int, lane: Lane, index: DrawIndex) -> Failure:
        """Adds what is needed to make a failure's draw again."""
        planned = draw_in(lane, self.source, seed, index)
        assert failure.draw
        is_capped = (failure.draw.size, failure.draw.reach) != (planned.size, planned.reach)
        is_capped = is_capped or failure.draw.lopsided != planned.lopsided
        address = DrawAddress(self._draft, lane, index.number)
        return failure._replace(address=address, is_altered=is_capped or bool(index.tweaks))

    def _keep(self, failure: Failure, later_trials: Iterator[Trial]) -> None:
        """Ends the search with a failure, or holds that back if its input is doubtful."""
        if self.habits:
            failure = failure._replace(
                likeness=self.habits.likeness_of(failure.counterexample.input)
            )
        # On real problems, such a TLE is allowed far more often than an odd small input is.
        if self.source.climbs and failure.counterexample.result.verdict is Verdict.TLE:
            self._state.failure = failure
            return
        if not self._state.is_less_doubtful(failure.likeness):
            return
        # In a joint search, the time is better spent on the solutions that have not failed.
        if not failure.likeness.doubt or self._builds.panel:
            self._keep_smallest_failure(failure, later_trials)
            return
        if self._state.held_back is None:
            self._engine.emit(Stage("it fails; looking for an input that is more like the tests:"))
        self._state.hold_back(failure)

    def _keep_smallest_failure(self, first: Failure, later_trials: Iterator[Trial]) -> None:
        self._state.failure = first
        # A generator's inputs come in no order of size, and a smaller start shrinks further.
        if not self.source.generator or first.counterexample.result.wall_s > _QUICK_FAILURE_S:
            return
        failures = [first]
        for _, trial in zip(range(_EXTRA_TRIALS), later_trials, strict=False):
            if trial.failure:
                failures.append(trial.failure)
        self._state.failure = min(failures, key=_complexity)


def _complexity(failure: Failure) -> tuple[int, int]:
    """Orders inputs by length. Among those of one length, such as boards, the emptier is first."""
    data = failure.counterexample.input
    return len(data), len(zlib.compress(data))
