"""Makes the largest inputs, and finds out whether the tests are easy in comparison.

A test can reach every bound and yet be easy: 100,000 equal values stop no quadratic solution that
keeps a list of those it has seen. Two measures show this without any slow solution at hand. One is
how far an input can be compressed, and the other is the time that the reference takes on it.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from judge.audit import corpus
from judge.audit.budget import Budget
from judge.audit.corpus import CorpusEntry, Unanswered
from judge.audit.findings import AuditLog, QuickLargeTests, RepetitiveLargeTests
from judge.audit.large_inputs import Recipe, can_be_large, medium_recipes_for, recipes_for
from judge.audit.selection import richness
from judge.audit.suite import Suite
from judge.format.budget import OutOfBudgetError
from judge.model.errors import UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Subtask, TestCase
from judge.model.units import MIB, count_of, format_bytes
from judge.stress.differential import DifferentialTester
from judge.stress.validators import SearchValidator
from judge.workspace.text import read_test_file

_MOST_BYTES = 96 * MIB
"""No further large inputs are made once they have this size together."""
_MOST_FOR_A_SUBTASK = 8

# The tests are repetitive if an input is this many times as rich as any, and rich in itself.
_RICHNESS_FACTOR = 10
_LEAST_RICHNESS = 2000

# The tests are quick if an input takes this many times as long as any, and a part of the limit.
_TIME_FACTOR = 4
_LEAST_SHARE_OF_LIMIT = 0.15


class _Made(NamedTuple):
    """A large input that is valid, and that the reference has answered."""

    recipe: Recipe
    entry: CorpusEntry
    richness: int


class LargeTests:
    """The large tests of one subtask or, if `subtask` is None, of the whole problem."""

    def __init__(
        self, tester: DifferentialTester, suite: Suite, subtask: Subtask | None, log: AuditLog
    ) -> None:
        self._tester = tester
        self._suite = suite
        self._subtask = subtask
        self._subtask_name = subtask.name if subtask else None
        self._log = log
        self._validator = SearchValidator(tester.engine, tester.problem, subtask)
        self._made: list[_Made] = []

    def make_inputs(
        self, seed: int, budget: Budget, *, add: bool
    ) -> list[CorpusEntry | Unanswered]:
        """Makes and answers the inputs that there is time for. With `add`, they become tests."""
        recipes = self._recipes(seed)
        engine = self._tester.engine
        engine.emit(Stage(f"{self._suite.problem.id}: making large inputs", len(recipes)))
        failures = []
        tried = 0
        try:
            # One at a time, as threads that shared the interpreter might all finish too late.
            for recipe in recipes:
                outcome = engine.run_on_a_worker(partial(self._make, recipe, budget, add=add))
                engine.emit(Advanced())
                tried += 1
                if isinstance(outcome, Unanswered):
                    failures.append(outcome)
                elif outcome:
                    self._made.append(outcome)
                if sum(made.entry.size for made in self._made) >= _MOST_BYTES:
                    self._note_size_cap(left=len(recipes) - tried)
                    break
        except OutOfBudgetError:
            subject = f"{len(recipes) - tried} of {count_of(len(recipes), 'large input')}"
            self._log.skip_for_time(subject, self._subtask_name)
        self._note_refusals(tried, valid=len(self._made) + len(failures))
        return [*(made.entry for made in self._made), *failures]

    def _recipes(self, seed: int) -> list[Recipe]:
        format = self._validator.format
        if format is None or not can_be_large(format):
            return []
        if self._subtask:
            return recipes_for(format, seed)[:_MOST_FOR_A_SUBTASK]
        return medium_recipes_for(format, seed) + recipes_for(format, seed)

    def _make(self, recipe: Recipe, budget: Budget, *, add: bool) -> _Made | Unanswered | None:
        """Returns None if the recipe gives no valid input. Raises OutOfBudgetError."""
        format = self._validator.format
        assert format
        budget.require_time()
        try:
            data = format.render(recipe.make(deadline=lambda: budget.deadline))
        except UsageError:  # the format's conditions rule out such an input
            return None
        # The format is asked too: an ambiguous one can misread an input that was made from it.
        if self._validator.validation_error(TestCase("", data)):
            return None
        outcome = corpus.answered(self._tester, data)
        if isinstance(outcome, Unanswered):
            return outcome._replace(description=recipe.description)
        if add:
            self._suite.add(recipe.name, outcome)
        return _Made(recipe, outcome, richness(data))

    def _note_size_cap(self, left: int) -> None:
        if left:
            reason = f"the others already take {format_bytes(_MOST_BYTES)}"
            self._log.skip(count_of(left, "large input"), reason, self._subtask_name)

    def _note_refusals(self, tried: int, valid: int) -> None:
        """Says so if most large inputs were invalid, as then too few are left to compare with."""
        if 2 * valid >= tried:
            return
        reason = (
            f"only {valid} of {tried} that were made from 'input:' are valid; "
            "state more of the rules there, or write large tests under 'generate:'"
        )
        self._log.skip("large inputs", reason, self._subtask_name)

    def check(self) -> None:
        """Logs a finding if one of the inputs is far harder than all the tests."""
        tests = self._suite.sound_in(self._subtask)
        if not tests or not self._made:
            return
        finding = self._if_repetitive(tests) or self._if_quick(tests)
        if finding:
            self._log.add(finding)

    def _if_repetitive(self, tests: Sequence[CorpusEntry]) -> RepetitiveLargeTests | None:
        possible = max(made.richness for made in self._made)
        if possible < _LEAST_RICHNESS:
            return None
        richest = 0
        for entry in sorted(tests, key=lambda entry: entry.size, reverse=True):
            richest = max(richest, richness(read_test_file(entry.test.input, self._suite.problem)))
            if _RICHNESS_FACTOR * richest >= possible:
                return None
        return RepetitiveLargeTests(richest, possible, self._subtask_name)

    def _if_quick(self, tests: Sequence[CorpusEntry]) -> QuickLargeTests | None:
        reference = self._tester.reference
        if reference is None:
            return None
        limit_s = self._suite.problem.limits_for(reference.program.language.id).time_s
        tests_s = max(entry.seconds for entry in tests)
        suspicious_s = max(_TIME_FACTOR * tests_s, _LEAST_SHARE_OF_LIMIT * limit_s)
        slowest = max(self._made, key=lambda made: made.entry.seconds)
        if slowest.entry.seconds < suspicious_s:
            return None
        # So far only the wall time is known, which other work may have stretched.
        result = self._tester.engine.run_on_a_worker(lambda: reference.judge(slowest.entry.test))
        if result.time_s < suspicious_s:
            return None
        description = slowest.recipe.description
        return QuickLargeTests(tests_s, result.time_s, description, self._subtask_name)
