"""Leads one stress test: the builds, the searches, the stored tests and the shrinking.

There is one search if the problem states its format or has a generator. Otherwise there is one for
each draft of the format, from the narrowest to the widest, and each gets a share of the time.
"""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from judge.authoring.samples import stored_inputs
from judge.authoring.validation import InputValidator
from judge.checking.locate import opening
from judge.engine.engine import Engine
from judge.format.generate.reaching import unreachable_lines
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
from judge.stress.search import InputSearch
from judge.stress.state import Failure, StressState
from judge.stress.stored_tests import CHECKED_BYTES, StoredTests, confirm_lone_checker

_BEFORE_STORED = 150
"""This many random inputs come before the stored tests, each with a real run of the solution."""
_DRAWS_PER_DRAFT = 500
"""The most draws from a guessed format before the next, wider one is taken."""

# The share of the time that is kept for each wider draft.
_DRAFT_SHARE = 0.35
_DRAFT_SHARE_WITHOUT_OPPONENT = 0.42

# The share of the time that the making of one input may take. Most wrong answers show on small
# inputs, so a large one must not hold those up for long. Broken limits need large inputs.
_MAKING_SHARE = 0.25
_MAKING_SHARE_WITHOUT_OPPONENT = 0.7
_LEAST_MAKING_S = 2.5

_FIRST_INPUT_GRACE_S = 5
_LEAST_SHRINKING_S = 3
_SHOWN_INPUT_LINES = 60


class StressTest:
    """A stress test of one solution. Creating it compiles the programs, and `run` searches."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        solution: Solution,
        drafts: Sequence[str] = (),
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
            engine, problem, solution, uses_lone_checker=uses_lone_checker
        )
        self._tester = self._builds.tester
        if drafts:
            self._searches = [self._new_search(Excerpt(draft), solution) for draft in drafts]
        else:
            self._searches = [self._new_search(problem.inputs.format, solution)]
        self._current_search = self._searches[0]
        self._explanation: Explanation | None = None

    def _new_search(self, format: Excerpt | None, solution: Solution) -> InputSearch:
        problem = replace(self._problem, inputs=self._problem.inputs._replace(format=format))
        validator = InputValidator(self._engine, problem)
        source = InputSource.of(self._engine, problem, validator, solution)
        source = source._replace(deadline=self._deadline_for_input)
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
            elif explain:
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

    def explained(self, failure: Failure, seed: int) -> StressResult:
        """Shrinks a failure of any solution that was tested, and returns the result for it."""
        self._state.failure = failure
        self._explanation = None
        try:
            self._explain(failure)
        except KeyboardInterrupt:
            return self._result(seed, interrupted=True)
        except (JudgeError, UsageError) as error:
            self._engine.warn(f"shrinking stopped: {error}")
        return self._result(seed, interrupted=False)

    def _find_failure(self, seed: int) -> None:
        confirm_lone_checker(self._tester)
        for position, search in enumerate(self._searches):
            self._current_search = search
            wider_drafts = len(self._searches) - position - 1
            share = _DRAFT_SHARE if self._tester.has_opponent else _DRAFT_SHARE_WITHOUT_OPPONENT
            deadline = self._deadline - self._seconds * wider_drafts * share
            start = 0
            if position == 0:
                self._try_first_inputs(seed, deadline)
                start = _BEFORE_STORED
            indices = range(start, _DRAWS_PER_DRAFT) if wider_drafts else count(start)
            self._search(seed + position, indices, deadline, predict=True)
            if self._state.failure:
                return

    def _try_first_inputs(self, seed: int, deadline: float) -> None:
        """Tries the first random inputs with real runs, and then the stored tests."""
        start = 0
        if not self._problem.inputs.generator:
            # A format's first input is made alone, as even the smallest may take all the time.
            self._search(seed, range(1), deadline, predict=False)
            start = 1
        self._search(seed, range(start, _BEFORE_STORED), deadline, predict=False)
        if self._problem.tests and not self._state.failure:
            stored_tests = StoredTests(self._builds, self._state)
            self._state.failure = stored_tests.first_failure(self._deadline)

    def _search(self, seed: int, indices: Iterable[int], deadline: float, *, predict: bool) -> None:
        """Goes on with the current search, unless a failure has been found already."""
        if self._state.failure:
            return
        self._engine.emit(Stage("inputs tried:"))
        self._engine.emit(Advanced(self._state.tries))
        self._current_search.run(seed, indices, deadline, predict=predict)

    def _report_unjudged_inputs(self) -> None:
        """Keeps a search that found nothing from passing for more than it has shown."""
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

    def _explain(self, failure: Failure) -> None:
        if self._rests_on_stored_answer(failure):
            return
        deadline = max(self._deadline, time.monotonic() + _LEAST_SHRINKING_S)
        self._explanation = Explanation(self._tester, self._current_search, failure, deadline)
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
        )
        failure = self._state.failure
        if failure is None:
            return result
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
        return result._replace(
            counterexample=_with_input_shown(counterexample), origin=self._origin_of(failure)
        )

    def _breaks_first_draft(self, data: bytes) -> bool:
        """Says whether the format was guessed and the input goes beyond what the tests show."""
        if not self._drafts:
            return False
        return bool(self._searches[0].source.validator.format_error(TestCase("", data)))

    def _origin_of(self, failure: Failure) -> str:
        size = count_of(len(failure.counterexample.input), "byte")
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
