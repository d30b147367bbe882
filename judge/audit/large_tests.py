"""Makes the largest inputs, and finds out whether the tests are easy in comparison.

A test can reach every bound and yet be easy: 100,000 equal values stop no quadratic solution that
keeps a list of those it has seen. Two measures show this without any slow solution at hand. One is
how far an input can be compressed, and the other is the time that the reference takes on it.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from judge.audit import corpus, large_inputs
from judge.audit.budget import Budget
from judge.audit.corpus import CorpusEntry, Unanswered
from judge.audit.findings import AuditLog, QuickLargeTests, RepetitiveLargeTests
from judge.audit.large_inputs import Recipe
from judge.audit.selection import in_turn, richness
from judge.audit.suite import Suite
from judge.format.budget import OutOfBudgetError
from judge.model.errors import UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Subtask
from judge.model.units import MIB, count_of, format_bytes
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import InputSource
from judge.workspace.text import read_test_file

_MOST_BYTES = 96 * MIB
"""No further large inputs are made once they have this size together."""
_MOST_FOR_A_SUBTASK = 8
_SKEWED_TESTS = 24
"""So many of the skewed inputs are kept at each size."""
_SCREENING_SHARE = 0.35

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
        self,
        tester: DifferentialTester,
        source: InputSource,
        suite: Suite,
        subtask: Subtask | None,
        log: AuditLog,
    ) -> None:
        self._tester = tester
        self._source = source._replace(generator=None)
        self._suite = suite
        self._subtask = subtask
        self._subtask_name = subtask.name if subtask else None
        self._log = log
        self._made: list[_Made] = []
        self._failures: list[Unanswered] = []

    def make_inputs(
        self, seed: int, budget: Budget, *, add: bool
    ) -> list[CorpusEntry | Unanswered]:
        """Makes and answers the inputs that there is time for. With `add`, they become tests."""
        source, format = self._source, self._source.validator.format
        if format is None or not large_inputs.has_large_tests(format):
            return []
        worst = large_inputs.worst_recipes(source, seed)
        skewed = large_inputs.skewed_recipes(source, seed)
        if not self._subtask:
            screening_budget = budget.share(_SCREENING_SHARE)
            self._make_medium_worst_cases(worst, screening_budget)
            skewed = self._choose_skewed(skewed, screening_budget)
        random = large_inputs.random_recipes(source, seed)
        # The worst cases are the most numerous, so they get two turns.
        recipes = in_turn([random, worst[::2], skewed, worst[1::2]])
        self._make_largest(recipes[:_MOST_FOR_A_SUBTASK] if self._subtask else recipes, budget)
        if add:
            for made in self._made:
                self._suite.add(made.recipe.name, made.entry)
        return [*(made.entry for made in self._made), *self._failures]

    def _make_medium_worst_cases(self, worst: list[Recipe], budget: Budget) -> None:
        if self._source.screening_size:
            medium = [large_inputs.screening_version(self._source, each) for each in worst]
            self._made += self._screened(medium, "medium worst case", budget)

    def _choose_skewed(self, skewed: list[Recipe], budget: Budget) -> list[Recipe]:
        """Keeps the skewed inputs with the most telling answers.

        Returns the recipes for their largest versions, unless they are of that size already.
        """
        originals = {large_inputs.screening_version(self._source, each): each for each in skewed}
        screened = self._screened(list(originals), "skewed input", budget)
        entries = {made.recipe: made.entry for made in screened}
        chosen = large_inputs.most_telling(entries, _SKEWED_TESTS)
        self._made += [made for made in screened if made.recipe in chosen]
        return [originals[recipe] for recipe in chosen if originals[recipe] != recipe]

    def _screened(self, recipes: list[Recipe], noun: str, budget: Budget) -> list[_Made]:
        """Returns the answered inputs that there is time for, and logs the rest by their `noun`."""
        self._tester.engine.emit(Stage(f"{self._suite.problem.id}: making {noun}s", len(recipes)))
        outcomes = []
        try:
            for outcome in self._outcomes(recipes, budget):
                outcomes.append(outcome)
        except OutOfBudgetError:
            subject = f"{len(recipes) - len(outcomes)} of {count_of(len(recipes), noun)}"
            self._log.skip_for_time(subject, self._subtask_name)
        return [made for made in outcomes if made]

    def _make_largest(self, recipes: list[Recipe], budget: Budget) -> None:
        self._tester.engine.emit(
            Stage(f"{self._suite.problem.id}: making large inputs", len(recipes))
        )
        earlier_count = len(self._made) + len(self._failures)
        tried = 0
        try:
            for made in self._outcomes(recipes, budget):
                tried += 1
                if made:
                    self._made.append(made)
                if sum(each.entry.size for each in self._made) >= _MOST_BYTES:
                    self._note_size_cap(left=len(recipes) - tried)
                    break
        except OutOfBudgetError:
            subject = f"{len(recipes) - tried} of {count_of(len(recipes), 'large input')}"
            self._log.skip_for_time(subject, self._subtask_name)
        self._note_refusals(tried, valid=len(self._made) + len(self._failures) - earlier_count)

    def _outcomes(self, recipes: list[Recipe], budget: Budget) -> Iterator[_Made | None]:
        """Yields each recipe's answered input, or None, and notes where the reference fails.

        Raises OutOfBudgetError.
        """
        engine = self._tester.engine
        for outcome in engine.map(partial(self._make, budget), recipes, ahead=1):
            engine.emit(Advanced())
            if isinstance(outcome, Unanswered):
                self._failures.append(outcome)
                yield None
            else:
                yield outcome

    def _make(self, budget: Budget, recipe: Recipe) -> _Made | Unanswered | None:
        """Returns None if the recipe gives no valid input. Raises OutOfBudgetError."""
        budget.require_time()
        source = self._source._replace(deadline=lambda began: budget.deadline)
        try:
            draw = source.probed(recipe.draw, lambda probe: not source.validation_error(probe))
            generated = source.make(draw) if draw else None
        except UsageError:  # the format's conditions rule out such an input
            return None
        if generated is None or not source.fits_format(generated.data):
            return None
        outcome = corpus.answered(self._tester, generated.data)
        if isinstance(outcome, Unanswered):
            return outcome._replace(description=recipe.description)
        return _Made(recipe, outcome, richness(generated.data))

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
