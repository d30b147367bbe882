"""What a stress test does with a problem's stored tests.

They show whether the format and a lone checker can be trusted, and the solution may fail on one.
"""

import math
import time
from functools import partial
from itertools import takewhile

from judge.authoring.answers import ReferenceFailedError, answer
from judge.authoring.samples import stored_inputs
from judge.authoring.validation import InputValidator
from judge.model.events import Advanced, Notice, Stage
from judge.model.problem import TestCase
from judge.model.units import MIB, count_of
from judge.stress.builds import Builds
from judge.stress.differential import DifferentialTester
from judge.stress.state import Failure, StressState
from judge.workspace.text import read_test_file

CHECKED_BYTES = 2 * MIB
"""Only the smallest tests, up to this total, are used to check the format and the checker."""
_ALWAYS_TRIED_BYTES = 20_000


def confirm_lone_checker(tester: DifferentialTester) -> None:
    """Checks that a lone checker accepts a stored answer. Raises CheckerNeedsAnswerError."""
    problem = tester.problem
    if tester.lone_checker is None or problem.task.has_dialogue:
        return
    tester.engine.emit(Notice("there is no reference, so the checker gets an empty answer file"))
    if problem.checking.overrides:  # a stored test may be checked in a way of its own
        return
    for test in stored_inputs(problem, CHECKED_BYTES):
        if test.answer is not None:
            tester.lone_checker.confirm_stored_answer(test, read_test_file(test.answer, problem))
            return


class StoredTests:
    """Runs the solution on the stored tests, the smallest first."""

    def __init__(self, builds: Builds, state: StressState) -> None:
        self._engine = builds.tester.engine
        self._problem = builds.tester.problem
        self._builds = builds
        self._state = state

    def first_failure(self, deadline: float) -> Failure | None:
        """Returns the first failure on a valid test. Small tests are tried however late it is."""
        self._engine.emit(Stage("trying the stored tests", len(self._problem.tests)))
        tests = stored_inputs(self._problem, math.inf)
        small = [*tests[:1], *stored_inputs(self._problem, _ALWAYS_TRIED_BYTES)]
        always_tried = {test.name for test in small}

        def has_time_for(test: TestCase) -> bool:
            return test.name in always_tried or time.monotonic() < deadline

        untried = len(tests)
        for failure in self._engine.map(self._try, takewhile(has_time_for, tests), ahead=1):
            if failure:
                return failure
            untried -= 1
        if untried:
            left_out = count_of(untried, "large stored test")
            self._engine.emit(Notice(f"there was no time for {left_out}"))
        return None

    def _try(self, stored: TestCase) -> Failure | None:
        self._engine.emit(Advanced())
        test = self._read_with_answer(stored)
        return self._builds.first_failure(partial(self._failure_on, test))

    def _failure_on(self, test: TestCase, builds: Builds) -> Failure | None:
        counterexample = builds.tester.counterexample(builds.solution, test)
        if counterexample is None:
            return None
        validator = InputValidator(self._engine, self._problem)
        # An answer vouches for a test that breaks the format, since the format may be mistaken.
        is_answered = test.answer is not None or not self._problem.has_answers
        reason = validator.program_error(test) if is_answered else validator.validation_error(test)
        if reason:
            self._engine.warn(f"the test {test.name} is invalid, so it is left out: {reason}")
            return None
        return Failure(counterexample, builds.solution, stored_test=test.name)

    def _read_with_answer(self, stored: TestCase) -> TestCase:
        """Reads a test into memory. If it has no stored answer, any reference gives one."""
        test = TestCase(stored.name, read_test_file(stored.input, self._problem))
        if stored.answer is not None:
            return test._replace(answer=read_test_file(stored.answer, self._problem))
        reference = self._builds.tester.reference
        if reference is None:
            return test
        try:
            return test._replace(answer=answer(reference, test))
        except ReferenceFailedError:
            self._state.unanswered += 1
            return test
