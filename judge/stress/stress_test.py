"""Leads one stress test: the builds, the search, the shrinking, and the result."""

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
from judge.model.events import Notice
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution
from judge.model.results import Counterexample, Evidence, StressResult
from judge.model.units import count_of
from judge.model.verdict import Verdict
from judge.stress.builds import Builds, build_all
from judge.stress.explanation import Explanation
from judge.stress.lanes import Lane
from judge.stress.plan import SearchPlan
from judge.stress.search import InputSearch
from judge.stress.state import Failure, StressState
from judge.stress.stored_tests import CHECKED_BYTES, confirm_lone_checker
from judge.stress.validators import validator_choices

_ENOUGH_INPUTS = 1000
"""Subtle mistakes often take about this many random inputs to show."""
_WORRYING_SHARE_OF_LIMIT = 0.5
_LEAST_SHRINKING_S = 3
_MOST_LINES_SHOWN_WHOLE = 60
_LINES_SHOWN_OF_LONG_INPUT = 8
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
        self._is_guess = bool(drafts)
        self._state = StressState()
        self._deadline = math.inf
        self._tests_breaking_format = _check_format(engine, problem)
        builds = builds or build_all(
            engine,
            problem,
            solution,
            uses_lone_checker=uses_lone_checker,
            with_stand_ins=True,
            is_guess=self._is_guess,
        )
        self._builds = builds
        self._tester = builds.tester
        self._plan = SearchPlan(builds, problem, solution, drafts, self._state)
        self._explanation: Explanation | None = None

    def run(self, seed: int, seconds: float, *, explain: bool = True) -> StressResult:
        """Searches and shrinks. Once a failure is found, it is returned even after Ctrl-C.

        Without `explain`, the shrinking is left to a later call of `explained`.
        """
        self._deadline = time.monotonic() + seconds
        interrupted = False
        try:
            confirm_lone_checker(self._tester)
            self._search(seed, seconds)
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

    def _search(self, seed: int, seconds: float) -> None:
        try:
            self._plan.run(seed, seconds)
        except (JudgeError, UsageError) as error:
            if not self._state.failure:
                raise
            self._engine.warn(f"the search for a likelier input stopped: {error}")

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
        if self._refused and not validator_choices(self._problem):
            left_out = count_of(self._refused, "input")
            reason = "the reference overflows, reads out of bounds or expects more input"
            self._engine.emit(Notice(f"not compared, as {reason}: {left_out}"))

    @property
    def _refused(self) -> int:
        searches = self._plan.searches
        return sum(lane.refused for search in searches for lane in search.progress.values())

    def _rests_on_stored_answer(self, failure: Failure) -> bool:
        """Says whether it is a WA that only a stored answer shows, which no smaller input has."""
        if self._tester.compares or not failure.counterexample.expected:
            return False
        return failure.counterexample.result.verdict is Verdict.WA

    def _is_best_left_whole(self, failure: Failure) -> bool:
        """Says whether it is a readable stored test, which shrinking might only make forbidden."""
        is_readable = len(failure.counterexample.input) <= _READABLE_BYTES
        is_unchecked = self._plan.searches[0].habits is not None
        return is_unchecked and failure.stored_test is not None and is_readable

    def _explain(self, failure: Failure) -> None:
        if self._rests_on_stored_answer(failure) or self._is_best_left_whole(failure):
            return
        deadline = max(self._deadline, time.monotonic() + _LEAST_SHRINKING_S)
        search = self._plan.search_of(failure)
        self._explanation = Explanation(self._tester, search, failure, deadline)
        self._explanation.work_out()

    def _result(self, seed: int, *, interrupted: bool) -> StressResult:
        result = StressResult(
            seed,
            tries=self._state.tries,
            distinct=len(self._state.seen_inputs),
            largest=self._state.largest_bytes,
            interrupted=interrupted,
            compared=self._tester.compares,
            input_format=_format_text(self._plan.searches[0]),
            inferred=self._is_guess,
            validated=bool(validator_choices(self._problem)),
            uncompared=len(self._state.uncompared_inputs),
        )
        failure = self._state.failure
        return self._with_failure(result, failure) if failure else self._with_gaps(result)

    def _with_failure(self, result: StressResult, failure: Failure) -> StressResult:
        counterexample = failure.counterexample
        if self._explanation:
            counterexample = self._explanation.counterexample
            result = result._replace(
                shrunk=self._explanation.is_shrunk or result.interrupted,
                growth=self._explanation.growth,
                is_repeatable=self._explanation.is_repeatable,
            )
        if self._rests_on_stored_answer(failure):
            result = result._replace(compared=True)
        if (self._explanation or failure).is_uncompared:
            result = result._replace(compared=False, is_unanswered=True)
        if self._is_guess:
            result = self._with_doubts(result, self._plan.search_of(failure), counterexample.input)
        is_blameless = self._explanation and self._explanation.fails_on_random_values_too
        if failure.draw and not is_blameless:
            result = result._replace(worst_case=failure.draw.description)
        return result._replace(
            counterexample=_with_input_shown(counterexample),
            origin=self._origin_of(failure, is_worst_case=bool(result.worst_case)),
            is_stored_test=failure.stored_test is not None and not result.shrunk,
            replay_seed=self._plan.replay_seed(failure, result.seed),
        )

    def _with_doubts(self, result: StressResult, search: InputSearch, data: bytes) -> StressResult:
        """Adds the ways in which the input of a guessed format goes beyond the tests."""
        if self._plan.searches[0].source.validator.format_error(TestCase("", data)):
            result = result._replace(input_format=_format_text(search), beyond_samples=True)
        if search.habits is None:
            return result
        oddities = search.habits.likeness_of(data).oddities
        return result._replace(oddities=tuple(oddity.description for oddity in oddities))

    def _with_gaps(self, result: StressResult) -> StressResult:
        """Adds what a search that found nothing has left untried."""
        last = self._plan.searches[-1]
        has_no_more = (
            last.is_exhausted(Lane.SMALL) and not last.progress[Lane.SMALL].is_mostly_refused
        )
        result = result._replace(
            few_inputs=result.distinct < _ENOUGH_INPUTS and not has_no_more,
            refused=self._refused if result.validated else 0,
            slowest_s=self._worrying_seconds(),
        )
        if last.stated_bounds is None:
            return result
        result = result._replace(unreached=last.stated_bounds.unreached())
        if last.source.generator or has_no_more:
            return result
        untried = [case for case in last.source.worst_cases if case not in last.largest_worst_cases]
        return result._replace(untried_worst_cases=tuple(case.name for case in untried))

    def _worrying_seconds(self) -> float | None:
        """Returns the time of the slowest run, if a slightly harder input might be too slow."""
        if self._builds.panel:  # the tester does not keep the times of its solutions apart
            return None
        limit_s = self._problem.limits_for(self._builds.solution.language.id).time_s
        slowest_s = max(list(self._tester.seconds_by_input.values()), default=0)
        return slowest_s if slowest_s > _WORRYING_SHARE_OF_LIMIT * limit_s else None

    def _origin_of(self, failure: Failure, *, is_worst_case: bool) -> str:
        size = count_of(len(failure.counterexample.input), "byte")
        if is_worst_case:
            return f"a known worst case of {size}"
        if failure.draw and failure.draw.side_of_threshold is not None:
            return f"an input of {size} from the search for thresholds"
        if failure.draw and failure.draw.tweaks:
            return f"a tweak of a slow input, of {size}"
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
    """Puts the whole input into the evidence if that is short enough, and otherwise its start."""
    evidence = counterexample.result.evidence or Evidence()
    shown = opening(iter([counterexample.input]), lines=_MOST_LINES_SHOWN_WHOLE)
    if shown.more:  # nobody reads such an input, and many lines of it would hide the verdict
        shown = opening(iter([counterexample.input]), lines=_LINES_SHOWN_OF_LONG_INPUT)
    result = replace(counterexample.result, evidence=evidence._replace(input=shown))
    return counterexample._replace(result=result)
