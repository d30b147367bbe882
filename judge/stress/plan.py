"""Puts the searches of one stress test in order, and gives each its time.

There is one search if the problem states its format or has a generator. Otherwise there is one for
each draft of the format, from the narrowest to the widest. The first search has a fixed opening.
After that, `schedule` shares a search's time among the kinds of input.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from judge.format.infer.draft import Guess
from judge.model.events import Advanced, Stage
from judge.model.problem import Excerpt, Problem, TestCase
from judge.model.programs import Solution
from judge.stress.builds import Builds
from judge.stress.input_source import InputSource
from judge.stress.lanes import DrawIndex, Lane, LaneProgress, has_lane
from judge.stress.replay import address_in, seed_leading_to
from judge.stress.schedule import Schedule
from judge.stress.search import InputSearch
from judge.stress.state import Failure, StressState
from judge.stress.stored_tests import StoredTests
from judge.stress.threshold_inputs import ThresholdInputs
from judge.stress.validators import GuessValidator, SearchValidator

_BEFORE_STORED = 150
"""This many random inputs come before the stored tests, each with a real run of the solution."""
_FIRST_VARIATIONS = 60
"""Under a guessed format, this many variations of the tests come first, as the likeliest valid."""
_OPENING_SHARE = 0.1
"""The most of the time that each of those two may take."""
_STORED_SHARE = 0.5

_DRAWS_PER_DRAFT = {
    Lane.SMALL: 800,
    Lane.VARIED: 800,
    Lane.LARGE: 35,
    Lane.WORST: 40,
    Lane.SCREENING: 40,
    Lane.THRESHOLD: 20,
}
"""The most draws from a guessed format before the next, wider one is taken."""
_DRAWS_OF_LAST_SEARCH: dict[Lane, int] = {}
"""No lane of the last search has an end."""

_FIRST_DRAFT_SHARE = 0.2
"""The share of the time for the narrowest draft, with the opening. The others share the rest."""

# The share of the time that the making of one input may take. Most wrong answers show on small
# inputs, so a large one must not hold those up for long. Broken limits need large inputs.
_MAKING_SHARE = 0.4
_MAKING_SHARE_WITHOUT_OPPONENT = 0.7
_LEAST_MAKING_S = 2.5

_FIRST_INPUT_GRACE_S = 5


class SearchPlan:
    """The searches of one stress test. What they find goes to the shared state."""

    def __init__(
        self,
        builds: Builds,
        problem: Problem,
        solution: Solution,
        drafts: Sequence[Guess],
        state: StressState,
    ) -> None:
        self._engine = builds.tester.engine
        self._builds = builds
        self._problem = problem
        self._solution = solution
        self._drafts = drafts
        self._state = state
        self._began = 0.0
        self._seconds = math.inf
        self._has_ended_in_opening = False
        self.searches = [self._search_of_draft(position) for position in range(len(drafts))]
        if not drafts:
            # A joint search needs an answer to try a counterexample on the other solutions.
            source = self._source_of(problem)._replace(outgrows_reference=builds.panel is None)
            self.searches.append(InputSearch(builds, source, state, draft=None))

    def _search_of_draft(self, position: int) -> InputSearch:
        draft = self._drafts[position]
        inputs = self._problem.inputs._replace(format=Excerpt(draft.text))
        source = self._source_of(replace(self._problem, inputs=inputs))
        source = source._replace(
            climbs=draft.is_for_speed,
            has_growing_numbers=draft.has_huge_numbers,
            deadline=partial(self._deadline_for_input, outlasts_patience=draft.is_for_speed),
        )
        return InputSearch(self._builds, source, self._state, draft=position)

    def _source_of(self, problem: Problem) -> InputSource:
        validator = SearchValidator(self._engine, problem)
        if self._builds.witnesses:
            validator = GuessValidator(self._engine, problem, self._builds.witnesses)
        source = InputSource.of(self._engine, problem, validator, self._solution)
        thresholds = ThresholdInputs.of(validator.format, self._builds.tester)
        return source._replace(deadline=self._deadline_for_input, thresholds=thresholds)

    def _deadline_for_input(self, began: float, *, outlasts_patience: bool = False) -> float:
        """Returns when to give up making an input that was begun at this time."""
        if self._state.is_closed:  # this stops any input that a worker is still making
            return -math.inf
        if not self._state.tries:
            return self._state.deadline + _FIRST_INPUT_GRACE_S
        has_opponent = self._builds.tester.has_opponent
        share = _MAKING_SHARE if has_opponent else _MAKING_SHARE_WITHOUT_OPPONENT
        deadline = min(self._state.deadline, began + max(share * self._seconds, _LEAST_MAKING_S))
        return deadline if outlasts_patience else min(deadline, self._state.end_of_patience)

    def run(self, seed: int, seconds: float) -> None:
        """Searches until a failure, or until the time is up."""
        self._seconds = seconds
        self._began = time.monotonic()
        self._state.deadline = self._began + seconds
        try:
            self._show_count()
            self._try_named_draw(seed)
            if not self._state.failure:
                self._try_opening(seed)
            self._run_searches(seed)
        finally:
            self._state.stop()

    def search_of(self, failure: Failure) -> InputSearch:
        """Returns the search that found a failure or, if none did, the one that fits its input."""
        if failure.address:
            return self.searches[failure.address.draft]
        test = TestCase("", failure.counterexample.input)
        fitting = (each for each in self.searches if not each.source.validator.format_error(test))
        return next(fitting, self.searches[0]) if self._drafts else self.searches[0]

    def replay_seed(self, failure: Failure, seed: int) -> int | None:
        """Returns a seed that names the failing draw, if the clock had a say in reaching it."""
        if failure.address is None or failure.is_altered:
            return None
        if self._has_ended_in_opening or self._problem.inputs.generator:
            return None
        return seed_leading_to(failure.address, seed)

    def _run_searches(self, seed: int) -> None:
        """Runs the searches one after another. Time that one leaves goes to the next."""
        has_opponent = self._builds.tester.has_opponent
        waiting = []
        for position, search in enumerate(self.searches):
            is_last = search is self.searches[-1]
            most_draws = _DRAWS_OF_LAST_SEARCH if is_last else _DRAWS_PER_DRAFT
            waiting.append(Schedule(search, seed + position, most_draws, has_opponent=has_opponent))
        if len(waiting) > 1:
            waiting.pop(0).run(self._began + _FIRST_DRAFT_SHARE * self._seconds)
        climb = next((schedule for schedule in waiting if schedule.climbs), None)
        if climb and self._engine.worker_count > 1:
            waiting.remove(climb)
            self._run_beside_climb(waiting, climb)
            return
        for position, schedule in enumerate(waiting):
            schedule.run(self._end_of_share(len(waiting) - position))

    def _run_beside_climb(self, schedules: Sequence[Schedule], climb: Schedule) -> None:
        """The large inputs of the draft for speed need all the time, so they get a worker."""
        climbing = self._engine.submit(climb.give_turns, self._state.deadline)
        for position, schedule in enumerate(schedules):
            schedule.give_turns(self._end_of_share(len(schedules) - position), beside=climbing)
        climb.wait_for(climbing)

    def _end_of_share(self, sharers: int) -> float:
        now = time.monotonic()
        return now + (self._state.deadline - now) / sharers

    def _try_named_draw(self, seed: int) -> None:
        """Tries the draw that a replay seed names. If it passes, the search starts as usual."""
        address = address_in(seed)
        if address is None or address.draft >= len(self.searches):
            return
        search = self.searches[address.draft]
        if not has_lane(search.source, address.lane):
            return
        search.run(
            seed + address.draft,
            [DrawIndex(address.number)],
            self._state.deadline,
            predict=False,
            lane=address.lane,
        )
        search.progress[address.lane] = LaneProgress()
        self._state.failure = self._state.failure or self._state.held_back

    def _try_opening(self, seed: int) -> None:
        """Tries the stored tests, and the first random inputs with real runs."""
        if self.searches[0].habits:  # only the stored tests are sure to be allowed
            self._try_stored_tests()
            self._try_first_draws(seed)
        else:
            self._try_first_draws(seed)
            self._try_stored_tests()
        self._has_ended_in_opening = bool(self._state.failure) and not self._state.held_back

    def _try_first_draws(self, seed: int) -> None:
        search = self.searches[0]
        if search.source.generator:
            indices = map(DrawIndex, range(_BEFORE_STORED))
            search.run(seed, indices, self._state.deadline, predict=False)
            return
        if self._drafts and search.source.originals:
            self._open_lane(Lane.VARIED, seed, _FIRST_VARIATIONS)
        self._open_lane(Lane.SMALL, seed, _BEFORE_STORED)

    def _try_stored_tests(self) -> None:
        if self._problem.tests and not self._state.failure:
            deadline = min(self._state.deadline, time.monotonic() + _STORED_SHARE * self._seconds)
            self._state.failure = StoredTests(self._builds, self._state).first_failure(deadline)
            self._show_count()

    def _open_lane(self, lane: Lane, seed: int, draws: int) -> None:
        """Tries the first draws of a format's lane, unless a failure has been found already."""
        deadline = min(self._state.deadline, time.monotonic() + _OPENING_SHARE * self._seconds)
        # The first input is made alone, as even the smallest may take all the time.
        for numbers in (range(1), range(1, draws)):
            if not self._state.failure:
                indices = map(DrawIndex, numbers)
                self.searches[0].run(seed, indices, deadline, predict=False, lane=lane)

    def _show_count(self) -> None:
        self._engine.emit(Stage("inputs tried:"))
        self._engine.emit(Advanced(self._state.tries))
