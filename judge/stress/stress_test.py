"""Leads one stress test: the builds, the searches, the stored tests and the shrinking.

There is one search if the problem states its format or has a generator. Otherwise there is one for
each draft of the format, from the narrowest to the widest, and each gets a share of the time. The
first search has a fixed opening. After that, `schedule` shares the time among the kinds of input.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

from judge.authoring.samples import stored_inputs
from judge.authoring.validation import InputValidator
from judge.checking.locate import opening
from judge.engine.engine import Engine
from judge.format.generate.reaching import unreachable_lines
from judge.format.infer.draft import Guess
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Notice, Stage
from judge.model.problem import Excerpt, Problem, TestCase
from judge.model.programs import Solution
from judge.model.results import Counterexample, Evidence, StressResult
from judge.model.units import count_of
from judge.model.verdict import Verdict
from judge.stress.builds import Builds, build_all
from judge.stress.explanation import Explanation
from judge.stress.input_source import InputSource
from judge.stress.lanes import Lane, LaneProgress
from judge.stress.replay import DrawAddress, address_in, seed_leading_to
from judge.stress.schedule import Schedule
from judge.stress.search import InputSearch
from judge.stress.state import Failure, SizeCaps, StressState
from judge.stress.stored_tests import CHECKED_BYTES, StoredTests, confirm_lone_checker
from judge.stress.validators import SearchValidator, validator_choices

_BEFORE_STORED = 150
"""This many random inputs come before the stored tests, each with a real run of the solution."""
_FIRST_VARIATIONS = 60
"""Under a guessed format, this many variations of the tests come first, as the likeliest valid."""
_OPENING_SHARE = 0.1
"""The most of the time that each of those two may take."""
_STORED_SHARE = 0.5

_DRAWS_PER_DRAFT = {Lane.SMALL: 800, Lane.LARGE: 30, Lane.VARIED: 800}
"""The most draws from a guessed format before the next, wider one is taken."""
_DRAWS_OF_LAST_SEARCH: dict[Lane, int] = {}
"""No lane of the last search has an end."""
_ENOUGH_INPUTS = 1000
"""Subtle mistakes often take about this many random inputs to show."""

_DRAFT_SHARE_WITHOUT_OPPONENT = 0.42
"""The share of the time that is kept for each wider draft. With an opponent, all get the same."""

# The share of the time that the making of one input may take. Most wrong answers show on small
# inputs, so a large one must not hold those up for long. Broken limits need large inputs.
_MAKING_SHARE = 0.25
_MAKING_SHARE_WITHOUT_OPPONENT = 0.7
_LEAST_MAKING_S = 2.5

_FIRST_INPUT_GRACE_S = 5
_LEAST_SHRINKING_S = 3
_SHOWN_INPUT_LINES = 60
_READABLE_BYTES = 1000


class StressTest:
    """A stress test of one solution. Creating it compiles the programs, and `run` searches."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        solution: Solution,
        drafts: Sequence[Guess] = (),
        uses_lone_checker: bool = True,
        builds: Builds | None = None,
    ) -> None:
        """Takes `drafts`, the guessed formats, if the problem has no format and no generator.

        With `uses_lone_checker`, a checker judges the outputs even if there is no reference.
        If `builds` are given, those are tested and nothing is compiled.
        """
        if problem.task.interactor:
            # A problem without tests is given an empty input, which the problem need not allow.
            tests = tuple(test for test in problem.tests if test.input != b"")
            problem = replace(problem, tests=tests)
        self._engine = engine
        self._problem = problem
        self._drafts = drafts
        self._state = StressState()
        self._seconds = math.inf
        self._deadline = math.inf
        self._tests_breaking_format = _check_format(engine, problem)
        self._builds = builds or build_all(
            engine, problem, solution, uses_lone_checker=uses_lone_checker, with_stand_ins=True
        )
        self._tester = self._builds.tester
        if drafts:
            self._searches = [
                self._new_search(Excerpt(draft.text), solution, climbs=draft.is_for_speed)
                for draft in drafts
            ]
        else:
            self._searches = [self._new_search(problem.inputs.format, solution)]
        self._current_search = self._searches[0]
        self._explanation: Explanation | None = None
        self._is_validated = bool(validator_choices(problem))
        self._is_unchecked_guess = bool(drafts) and not self._is_validated
        self._is_in_opening = False

    def _new_search(
        self, format: Excerpt | None, solution: Solution, climbs: bool = False
    ) -> InputSearch:
        problem = replace(self._problem, inputs=self._problem.inputs._replace(format=format))
        validator = SearchValidator(self._engine, problem)
        source = InputSource.of(self._engine, problem, validator, solution)
        source = source._replace(deadline=self._deadline_for_input, climbs=climbs)
        return InputSearch(self._builds, source, self._state, is_guess=bool(self._drafts))

    def _deadline_for_input(self, began: float) -> float:
        """Returns when to give up making an input that was begun at this time."""
        if self._state.failure:
            return -math.inf
        if not self._state.tries:
            return self._deadline + _FIRST_INPUT_GRACE_S
        share = _MAKING_SHARE if self._tester.has_opponent else _MAKING_SHARE_WITHOUT_OPPONENT
        return min(self._deadline, began + max(share * self._seconds, _LEAST_MAKING_S))

    def run(self, seed: int, seconds: float, *, explain: bool = True) -> StressResult:
        """Searches and shrinks. Once a failure is found, it is returned even after Ctrl-C.

        Without `explain`, the shrinking is left to a later call of `explained`.
        """
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        interrupted = False
        try:
            self._find_failure(seed)
            if not self._state.failure:
                self._report_unjudged_inputs()
            elif self._state.reference_error:
                self._engine.warn(f"check the answer, since {self._state.reference_error.problem}")
            if self._state.failure and explain:
                self._explain(self._state.failure)
        except KeyboardInterrupt:
            if not self._state.failure:
                raise
            interrupted = True
        except (JudgeError, UsageError) as error:
            if not self._state.failure:
                raise
            self._engine.warn(f"shrinking stopped: {error}")
        finally:
            self._deadline = -math.inf  # this stops any input that a worker is still making
        return self._result(seed, interrupted=interrupted)

    @property
    def failure(self) -> Failure | None:
        """The failure that the search found, before any shrinking."""
        return self._state.failure

    def explained(self, failure: Failure, seed: int, seconds: float) -> StressResult:
        """Shrinks a failure of any solution that was tested, and returns the result for it."""
        self._state.failure = failure
        self._explanation = None
        self._deadline = time.monotonic() + seconds
        try:
            self._explain(failure)
        except KeyboardInterrupt:
            return self._result(seed, interrupted=True)
        except (JudgeError, UsageError) as error:
            self._engine.warn(f"shrinking stopped: {error}")
        return self._result(seed, interrupted=False)

    def _find_failure(self, seed: int) -> None:
        confirm_lone_checker(self._tester)
        self._show_count()
        self._try_named_draw(seed)
        has_opponent = self._tester.has_opponent
        share = 1 / len(self._searches) if has_opponent else _DRAFT_SHARE_WITHOUT_OPPONENT
        for position, search in enumerate(self._searches):
            if self._state.failure:
                return
            self._current_search = search
            if position == 0:
                self._try_opening(seed)
            wider_drafts = len(self._searches) - position - 1
            most_draws = _DRAWS_PER_DRAFT if wider_drafts else _DRAWS_OF_LAST_SEARCH
            schedule = Schedule(search, seed + position, most_draws, has_opponent=has_opponent)
            schedule.run(self._deadline - self._seconds * wider_drafts * share)

    def _try_named_draw(self, seed: int) -> None:
        """Tries the draw that a replay seed names. If it passes, the search starts as usual."""
        address = address_in(seed)
        if address is None or address.draft >= len(self._searches):
            return
        search = self._searches[address.draft]
        if address.lane is Lane.VARIED and not search.source.originals:
            return
        self._current_search = search
        search.run(
            seed + address.draft, [address.number], self._deadline, predict=False, lane=address.lane
        )
        search.progress[address.lane] = LaneProgress()

    def _try_opening(self, seed: int) -> None:
        """Tries the stored tests, and the first random inputs with real runs."""
        self._is_in_opening = True
        if self._is_unchecked_guess:  # only the stored tests are sure to be allowed
            self._try_stored_tests()
            self._try_first_draws(seed)
        else:
            self._try_first_draws(seed)
            self._try_stored_tests()
        self._is_in_opening = self._state.failure is not None

    def _try_first_draws(self, seed: int) -> None:
        search = self._current_search
        if search.source.generator:
            search.run(seed, range(_BEFORE_STORED), self._deadline, predict=False)
            return
        if self._drafts and search.source.originals:
            self._open_lane(Lane.VARIED, seed, _FIRST_VARIATIONS)
        self._open_lane(Lane.SMALL, seed, _BEFORE_STORED)

    def _try_stored_tests(self) -> None:
        if self._problem.tests and not self._state.failure:
            deadline = min(self._deadline, time.monotonic() + _STORED_SHARE * self._seconds)
            self._state.failure = StoredTests(self._builds, self._state).first_failure(deadline)
            self._show_count()

    def _open_lane(self, lane: Lane, seed: int, draws: int) -> None:
        """Tries the first draws of a format's lane, unless a failure has been found already."""
        deadline = min(self._deadline, time.monotonic() + _OPENING_SHARE * self._seconds)
        # The first input is made alone, as even the smallest may take all the time.
        for indices in (range(1), range(1, draws)):
            if not self._state.failure:
                self._current_search.run(seed, indices, deadline, predict=False, lane=lane)

    def _show_count(self) -> None:
        self._engine.emit(Stage("inputs tried:"))
        self._engine.emit(Advanced(self._state.tries))

    def _report_unjudged_inputs(self) -> None:
        """Keeps a search that found nothing from passing for more than it has shown."""
        if self._state.reference_error:
            raise self._state.reference_error
        if not self._state.tries:
            fix = "Give a format that makes small valid inputs, or a generator."
            raise UsageError("no valid input that the reference answers could be made in time", fix)
        if self._state.judge_error:
            raise JudgeError(
                f"not every input could be judged: {self._state.judge_error}\n"
                "If the problem forbids this input, correct the guessed format with --format."
            )
        if self._state.unanswered:
            left_out = count_of(self._state.unanswered, "input")
            self._engine.emit(Notice(f"not compared, as the reference gave no answer: {left_out}"))

    def _rests_on_stored_answer(self, failure: Failure) -> bool:
        """Says whether it is a WA that only a stored answer shows, which no smaller input has."""
        if self._tester.compares or not failure.counterexample.expected:
            return False
        return failure.counterexample.result.verdict is Verdict.WA

    def _is_best_left_whole(self, failure: Failure) -> bool:
        """Says whether it is a readable stored test, which shrinking might only make forbidden."""
        is_readable = len(failure.counterexample.input) <= _READABLE_BYTES
        return self._is_unchecked_guess and failure.stored_test is not None and is_readable

    def _explain(self, failure: Failure) -> None:
        if self._rests_on_stored_answer(failure) or self._is_best_left_whole(failure):
            return
        deadline = max(self._deadline, time.monotonic() + _LEAST_SHRINKING_S)
        samples_format = None
        if self._is_unchecked_guess:
            samples_format = self._searches[0].source.validator.format
        self._explanation = Explanation(
            self._tester, self._current_search, failure, deadline, samples_format
        )
        self._explanation.work_out()

    def _result(self, seed: int, *, interrupted: bool) -> StressResult:
        result = StressResult(
            seed,
            tries=self._state.tries,
            distinct=len(self._state.seen_inputs),
            largest=self._state.largest_bytes,
            interrupted=interrupted,
            compared=self._tester.compares,
            input_format=_format_text(self._searches[0]),
            inferred=bool(self._drafts),
            validated=self._is_validated,
        )
        failure = self._state.failure
        if failure is None:
            return self._with_gaps(result)
        counterexample = failure.counterexample
        if self._explanation:
            counterexample = self._explanation.counterexample
            is_shrunk = self._explanation.is_shrunk or interrupted
            result = result._replace(shrunk=is_shrunk, growth=self._explanation.growth)
        if self._rests_on_stored_answer(failure):
            result = result._replace(compared=True)
        if self._breaks_first_draft(counterexample.input):
            wider_format = _format_text(self._current_search)
            result = result._replace(input_format=wider_format, beyond_samples=True)
        if failure.draw and failure.draw.worst_case:
            result = result._replace(worst_case=failure.draw.worst_case.description)
        return result._replace(
            counterexample=_with_input_shown(counterexample),
            origin=self._origin_of(failure),
            is_stored_test=failure.stored_test is not None and not result.shrunk,
            replay_seed=self._replay_seed(failure, seed),
        )

    def _with_gaps(self, result: StressResult) -> StressResult:
        """Adds what a search that found nothing has left untried."""
        last = self._current_search
        lanes = [lane for search in self._searches for lane in search.progress.values()]
        has_no_more = (
            last.is_exhausted(Lane.SMALL) and not last.progress[Lane.SMALL].is_mostly_refused
        )
        return result._replace(
            few_inputs=result.distinct < _ENOUGH_INPUTS and not has_no_more,
            refused=sum(lane.refused for lane in lanes),
            unreached=last.stated_bounds.unreached() if last.stated_bounds else (),
        )

    def _replay_seed(self, failure: Failure, seed: int) -> int | None:
        """Returns a seed that names the failing draw, if the clock had a say in reaching it."""
        if failure.place is None or self._is_in_opening or self._problem.inputs.generator:
            return None
        if self._state.caps != SizeCaps():  # a new search would make this draw larger
            return None
        draft = self._searches.index(self._current_search)
        return seed_leading_to(DrawAddress(draft, *failure.place), seed)

    def _breaks_first_draft(self, data: bytes) -> bool:
        """Says whether the format was guessed and the input goes beyond what the tests show."""
        if not self._drafts:
            return False
        return bool(self._searches[0].source.validator.format_error(TestCase("", data)))

    def _origin_of(self, failure: Failure) -> str:
        size = count_of(len(failure.counterexample.input), "byte")
        if failure.draw and failure.draw.worst_case:
            return f"a known worst case of {size}"
        if failure.stored_test is None:
            return f"a random input of {size}"
        if failure.stored_test in self._tests_breaking_format:
            return f"the stored test {failure.stored_test}, which breaks the format, of {size}"
        return f"the stored test {failure.stored_test} of {size}"


def _check_format(engine: Engine, problem: Problem) -> list[str]:
    """Warns of signs that the format is mistaken. Returns the names of the tests that break it."""
    validator = InputValidator(engine, problem)
    if validator.format is None:
        return []
    reasons = {}
    for test in stored_inputs(problem, CHECKED_BYTES):
        reason = validator.format_error(test)
        if reason:
            reasons[test.name] = reason
    names = list(reasons)
    if names:
        more = f" (as do {len(names) - 1} more)" if len(names) > 1 else ""
        engine.warn(f"the test {names[0]} breaks the format{more}: {reasons[names[0]]}")
    for line in unreachable_lines(validator.format):
        engine.warn(f"no input was found that has the format's line {line}")
    return names


def _format_text(search: InputSearch) -> str | None:
    format = search.source.problem.inputs.format
    return format.text if format else None


def _with_input_shown(counterexample: Counterexample) -> Counterexample:
    """Puts more of the input into the evidence than a failed test would show."""
    evidence = counterexample.result.evidence or Evidence()
    shown = opening(iter([counterexample.input]), lines=_SHOWN_INPUT_LINES)
    result = replace(counterexample.result, evidence=evidence._replace(input=shown))
    return counterexample._replace(result=result)
