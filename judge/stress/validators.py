"""Holds random inputs to all the validators that describe the whole problem.

A random input has no name, so a validator's `tests` globs never fit it. Yet a package often runs
one validator with other arguments for each group of tests. If those groups cover all the tests, an
input that belongs in none of them is one that the problem forbids.
"""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from judge.authoring.placement import ADDED_TEST_GLOBS, STRESS_STEM
from judge.authoring.validation import InputValidator, StoppedValidatorError
from judge.engine.engine import Engine
from judge.languages.program import Program
from judge.model.names import matches
from judge.model.problem import Problem, TestCase
from judge.model.programs import Helper
from judge.stress.differential import DifferentialTester
from judge.stress.reading import Reader
from judge.workspace.text import read_test_file

_ALWAYS = ""
"""The name of a random input, which only a glob for all tests fits."""
_SMALL_BYTES = 20_000
_SMALL_INPUT_S = 2.0
"""A validator's time for a small random input. Its own limit may be a minute."""
_SANITIZED_LIMIT_S = 0.3
"""A time limit before it is widened for sanitizers. Undefined behaviour mostly shows early."""


def validator_choices(problem: Problem) -> list[list[Helper]]:
    """Returns lists of validators. A random input must pass at least one of each list."""
    choices = []
    by_program: dict[Path, list[Helper]] = {}
    for helper in problem.inputs.validators:
        if matches(_ALWAYS, helper.tests):
            choices.append([helper])
        else:
            by_program.setdefault(helper.path, []).append(helper)
    for helpers in by_program.values():
        if _cover_all_tests(helpers, problem):
            choices.append(helpers[::-1])  # the last group usually allows the most
    return choices


def _cover_all_tests(helpers: list[Helper], problem: Problem) -> bool:
    """Says whether every test is in a group, apart from those that the judge itself added."""
    globs = tuple(glob for helper in helpers for glob in helper.tests)
    added = (f"*{STRESS_STEM}*", *ADDED_TEST_GLOBS)
    ungrouped = [test.name for test in problem.tests if not matches(test.name, globs)]
    has_grouped_tests = len(ungrouped) < len(problem.tests)
    return has_grouped_tests and all(matches(name, added) for name in ungrouped)


class SearchValidator(InputValidator):
    """A validator under which an input without a name must fit some group of tests."""

    def program_error(self, test: TestCase) -> str | None:
        if test.name:
            return super().program_error(test)
        for helpers in self.choices:
            error = self.error_of_all(helpers, test)
            if error:
                return error
        return None

    @cached_property
    def choices(self) -> list[list[Helper]]:
        """The problem's `validator_choices`."""
        return validator_choices(self._problem)

    def error_of_all(self, helpers: list[Helper], test: TestCase) -> str | None:
        """Returns the last refusal if each of these validators refuses the input."""
        error = None
        for helper in helpers:
            error = self._error_of(helper, test)
            if not error:
                return None
        return error

    def _error_of(self, helper: Helper, test: TestCase) -> str | None:
        """Asks one validator. An input of a format that it cannot finish counts as refused.

        Validators are written for the setter's own tests, and may take exponential time on others.
        """
        if self._problem.inputs.generator:  # its inputs are the setter's own
            return self._run_validator(helper, test)
        if isinstance(test.input, bytes) and len(test.input) <= _SMALL_BYTES:
            helper = helper._replace(time_s=min(helper.time_s, _SMALL_INPUT_S))
        try:
            return self._run_validator(helper, test)
        except StoppedValidatorError as error:
            self._engine.warn(f"random inputs are left out where {helper.path.name} breaks a limit")
            return str(error)


class Witnesses(NamedTuple):
    """The versions of the reference that can show an input to be forbidden. Each may be missing."""

    sanitized: Program | None = None
    reader: Reader | None = None


class GuessValidator(SearchValidator):
    """The validator of a guessed format, for a problem that has no validator programs.

    A reference in C or C++ seldom crashes on a forbidden input. It reads past the end of the input
    or of an array, or overflows, and prints nonsense. Its witnesses do notice that.
    """

    def __init__(self, engine: Engine, problem: Problem, witnesses: Witnesses) -> None:
        super().__init__(engine, problem)
        limits = problem.limits._replace(time_s=min(problem.limits.time_s, _SANITIZED_LIMIT_S))
        hurried = replace(problem, limits=limits, language_limits={})
        self._tester = DifferentialTester(engine, hurried, reference=None)
        self._witnesses = witnesses

    def program_error(self, test: TestCase) -> str | None:
        data = read_test_file(test.input, self._problem)
        sanitized, reader = self._witnesses
        if reader and reader.wants_more(data):
            return "the reference expects more input"
        crash = self._tester.crash(sanitized, data) if sanitized else None
        # Sanitizers make the frames on the stack larger, so their overflow proves nothing.
        if crash is None or "stack-overflow" in crash.result.message:
            return None
        return f"the reference has undefined behaviour on it: {crash.result.message}"
