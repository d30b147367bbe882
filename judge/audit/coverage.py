"""Finds what the tests of a problem, or of one subtask, miss: large inputs, bounds and mutants.

With `fix`, it adds random and large tests, and then as few further tests as will close the gaps.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from judge.audit import bounds, corpus
from judge.audit.bounds import Bound
from judge.audit.budget import Budget
from judge.audit.corpus import CorpusEntry, Unanswered
from judge.audit.findings import (
    AuditLog,
    MutantCounts,
    ReferenceFailsInput,
    SurvivingMutant,
    UnreachedBound,
)
from judge.audit.large_tests import LargeTests
from judge.audit.mutants.mutant import Mutant, Mutants
from judge.audit.selection import varied
from judge.audit.suite import Suite
from judge.audit.survivors import MutantRunner, affordable
from judge.audit.threshold_tests import threshold_tests
from judge.authoring.placement import ADDED_TEST_GLOBS
from judge.format.budget import OutOfBudgetError
from judge.format.syntax.tree import Format
from judge.format.validate.validator import Reached
from judge.model.events import Stage
from judge.model.names import matches
from judge.model.problem import Subtask
from judge.model.units import count_of
from judge.stress.cover import greedy_cover
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import InputSource
from judge.stress.validators import SearchValidator

# The random tests that `--fix` adds. Each subtask gets a quarter as many as the whole problem.
_SMALL_TESTS = 80
_MEDIUM_TESTS = 20
_SUBTASK_DIVISOR = 4
_SHARE_OF_SAME_SEED = 0.6
"""No random tests are added if earlier audits stored this share as many from the same corpus."""
_SMALL_BYTES = 400
"""An input is small if it exceeds the smallest by no more than this."""

_SEARCH_SHARE = 0.9
"""The share of the mutants' time in which they are run. The rest is for choosing tests."""
_ENOUGH_INPUTS = 20
"""If survivors were tried on fewer inputs, finding no difference means too little."""
_QUICK_S = 0.1
"""An input that the reference answers in this time is tried on every surviving mutant."""


class Coverage:
    """The coverage of one subtask's tests or, if `subtask` is None, of all tests.

    Call the public methods in the order in which they stand. What they find goes to `log`.
    """

    def __init__(
        self,
        tester: DifferentialTester,
        suite: Suite,
        subtask: Subtask | None,
        seed: int,
        log: AuditLog,
        *,
        fix: bool,
    ) -> None:
        self._log = log
        self._engine = tester.engine
        self._problem = tester.problem
        self._tester = tester
        self._suite = suite
        self._subtask = subtask
        self._subtask_name = subtask.name if subtask else None
        self._seed = seed
        self._fix = fix
        self._validator = SearchValidator(tester.engine, tester.problem, subtask)
        self._source = self._input_source()
        self._corpus: list[CorpusEntry] = []
        self._reference_has_failed = False
        self._reached: Reached = set()
        self._read_tests: set[CorpusEntry] = set()

    def _input_source(self) -> InputSource:
        # What an audit added must not change what the next one draws.
        tests = [test for test in self._problem.tests if not matches(test.name, ADDED_TEST_GLOBS)]
        problem = replace(self._problem, tests=tuple(tests))
        source = InputSource.of(self._engine, problem, self._validator)
        if self._subtask:  # the generator knows nothing of the subtask's condition
            return source._replace(generator=None)
        return source

    def draw_random_inputs(self, budget: Budget) -> None:
        """Makes small and medium inputs, which also puts the reference to the test."""
        gathered = corpus.gather(self._tester, self._source, self._seed, budget)
        if not gathered.is_complete:
            subject = f"random inputs beyond the first {gathered.draws}"
            self._log.skip_for_time(subject, self._subtask_name)
        elif gathered.valid < min(_ENOUGH_INPUTS, gathered.draws):
            reason = f"only {gathered.valid} of {gathered.draws} are valid; add a 'generator:'"
            self._log.skip("random inputs", reason, self._subtask_name)
        self._corpus = self._keep_answered(gathered.outcomes)
        if self._fix and self._corpus:
            self._add_random_tests()

    def _keep_answered(self, outcomes: Sequence[CorpusEntry | Unanswered]) -> list[CorpusEntry]:
        """Returns the entries that have answers. Of the others, one at most becomes a finding."""
        failures = [outcome for outcome in outcomes if isinstance(outcome, Unanswered)]
        if failures and not self._reference_has_failed:
            self._reference_has_failed = True
            shortest = min(failures, key=lambda failure: len(failure.data))
            finding = ReferenceFailsInput(shortest.verdict, shortest.data, shortest.description)
            self._log.add(finding)
        return [outcome for outcome in outcomes if isinstance(outcome, CorpusEntry)]

    def _add_random_tests(self) -> None:
        """Adds varied inputs of the corpus, since not every real mistake is among the mutants."""
        divisor = _SUBTASK_DIVISOR if self._subtask else 1
        largest_small = min(entry.size for entry in self._corpus) + _SMALL_BYTES
        new = [entry for entry in self._corpus if not self._suite.names_of(entry, self._subtask)]
        small = [entry for entry in new if entry.size <= largest_small]
        medium = [entry for entry in new if entry.size > largest_small]
        chosen = {
            "small": varied(small, _SMALL_TESTS // divisor),
            "medium": varied(medium, _MEDIUM_TESTS // divisor),
        }
        # The corpus is as long as time allowed, so a second audit might choose differently.
        stored = sum(self._suite.was_added_before(entry, self._subtask) for entry in self._corpus)
        if stored >= _SHARE_OF_SAME_SEED * sum(map(len, chosen.values())):
            return
        for size, entries in chosen.items():
            for number, entry in enumerate(entries, start=1):
                self._suite.add(f"random-{size}-{number}", entry)

    def add_threshold_tests(self, budget: Budget) -> None:
        """Adds inputs in which a number is just before or just after a change of the answer."""
        outcomes, undone = threshold_tests(self._tester, self._source, self._seed, budget)
        if undone:
            self._log.skip_for_time(count_of(undone, "threshold"), self._subtask_name)
        for number, entry in enumerate(self._keep_answered(outcomes), start=1):
            self._suite.add(f"random-threshold-{number}", entry)

    def check_large_tests(self, budget: Budget) -> None:
        """Makes the largest inputs. With `fix` they become tests, and otherwise a yardstick."""
        large_tests = LargeTests(self._tester, self._source, self._suite, self._subtask, self._log)
        outcomes = large_tests.make_inputs(self._seed, budget, add=self._fix)
        self._corpus += self._keep_answered(outcomes)
        if not self._fix:
            large_tests.check()

    def check_bounds(self, reached: Reached, budget: Budget) -> None:
        """Logs the bounds that no test reaches. `reached` holds those of all the stored tests."""
        format = self._validator.format
        if format is None or self._is_empty:
            return
        self._engine.emit(Stage(f"{self._problem.id}: checking the bounds"))
        missing = self._missing_bounds(format, reached, budget)
        can_add = self._fix and self._problem.solution_rules.reference and not budget.is_spent
        if missing and can_add:
            self._add_tests_reaching(missing, budget)
            missing = self._missing_bounds(format, reached, budget)
        for position, bound in enumerate(missing):
            try:
                is_ruled_out = bounds.is_ruled_out(format, bound, self._seed, budget)
            except OutOfBudgetError:
                subject = count_of(len(missing) - position, "bound")
                self._log.skip_for_time(subject, self._subtask_name)
                return
            if not is_ruled_out:
                self._log.add(UnreachedBound(bound, self._subtask_name, fix_was_tried=self._fix))

    @property
    def _is_empty(self) -> bool:
        """Says whether there are no tests to examine, which is a finding of its own."""
        return not self._suite.problem.tests or self._subtask in self._suite.empty_subtasks()

    def _missing_bounds(
        self, format: Format, reached_by_stored: Reached, budget: Budget
    ) -> list[Bound]:
        entries = self._suite.sound_in(self._subtask)
        if not self._subtask:  # a subtask's format is narrower, so its tests must be read again
            self._reached |= reached_by_stored
            entries = [entry for entry in entries if entry.test.name in self._suite.added]
        unread = []
        for entry in entries:
            if entry.validator is self._validator:
                self._reached |= entry.reached
            elif entry not in self._read_tests:
                unread.append(entry)
        # A large input is slow to read, so the reading stops once no bound is missing.
        all_bounds = list(bounds.bounds_of(format))
        for entry in budget.timely(sorted(unread, key=lambda entry: entry.size)):
            if all(bound.mark in self._reached for bound in all_bounds):
                break
            self._validator.format_error(entry.test._replace(name=""), self._reached)
            self._read_tests.add(entry)
        return [bound for bound in all_bounds if bound.mark not in self._reached]

    def _add_tests_reaching(self, missing: Sequence[Bound], budget: Budget) -> None:
        """Adds tests from the corpus, and builds inputs for the bounds that it does not reach."""
        in_corpus = {mark for entry in self._corpus for mark in entry.reached}
        to_build = [bound for bound in missing if bound.mark not in in_corpus]
        build = partial(self._build_input, budget)
        outcomes = self._engine.map(build, budget.timely(to_build), ahead=1)
        built = [outcome for outcome in outcomes if outcome]
        catches = {
            entry: [bound for bound in missing if bound.mark in entry.reached]
            for entry in (*self._corpus, *self._keep_answered(built))
        }
        for entry, caught in greedy_cover(catches, size_of=lambda entry: entry.size):
            self._suite.add(f"bound-{caught[0].label}", entry)

    def _build_input(self, budget: Budget, bound: Bound) -> CorpusEntry | Unanswered | None:
        data = bounds.input_reaching(self._validator, bound, self._seed, budget)
        if data is None:
            return None
        return corpus.entry_for(self._tester, self._validator, data)

    def check_mutants(self, mutants: Mutants, reference_name: str, budget: Budget) -> MutantCounts:
        """Logs the mutants that are wrong and yet pass every test."""
        if not mutants.chosen or self._is_empty:
            return MutantCounts()
        search_budget = budget.share(_SEARCH_SHARE)
        runner = MutantRunner(self._engine, self._problem, mutants, search_budget)
        tests = self._suite.sound_in(self._subtask)
        if tests and runner.baseline_s(min(tests, key=lambda entry: entry.size)) is None:
            self._log.skip("mutants", "built together, they change what the reference does")
            return MutantCounts()

        survivors, total = runner.survivors(tests, self._corpus, self._seed)
        if total < len(mutants.chosen):
            subject = count_of(len(mutants.chosen) - total, "mutant")
            self._log.skip_for_time(subject, self._subtask_name)
        no_difference = tuple(mutant for mutant, witness in survivors if witness is None)
        if no_difference:
            self._note_too_few_inputs()
        witnesses = {mutant: witness for mutant, witness in survivors if witness}
        wrong = list(witnesses)
        if self._fix:
            wrong = self._add_tests_killing(runner, witnesses, budget)
        for mutant in wrong:
            self._log.add(SurvivingMutant(mutant, reference_name, self._subtask_name))
        return MutantCounts(total, total - len(wrong) - len(no_difference), no_difference)

    def _note_too_few_inputs(self) -> None:
        """Says so if the survivors met too few inputs for "no difference" to mean much."""
        tried = len(affordable(self._corpus))
        if not (self._validator.format or self._problem.inputs.generator):
            cause = "add 'input:' or 'generator:'"
        elif tried < min(_ENOUGH_INPUTS, len(self._corpus)):
            cause = "the reference is slow"
        else:
            return
        inputs = count_of(tried, "valid input")
        self._log.skip("surviving mutants", f"they were tried on only {inputs}; {cause}")

    def _add_tests_killing(
        self, runner: MutantRunner, witnesses: Mapping[Mutant, CorpusEntry], budget: Budget
    ) -> list[Mutant]:
        """Adds a few of the witnesses as tests. Returns the mutants for which that failed."""

        def killed_by(entry: CorpusEntry) -> list[Mutant]:
            is_quick = entry.seconds < _QUICK_S and not budget.is_spent
            return [
                mutant
                for mutant, witness in witnesses.items()
                if witness is entry or (is_quick and runner.surely_fails(mutant, entry))
            ]

        self._engine.emit(Stage(f"{self._problem.id}: choosing tests"))
        entries = list(dict.fromkeys(witnesses.values()))
        catches = dict(zip(entries, self._engine.map(killed_by, entries), strict=True))
        still_alive = []
        for entry, killed in greedy_cover(catches, size_of=lambda entry: entry.size):
            first = killed[0]
            if not self._suite.add(f"catches-{first.edit.kind.value}-line-{first.line}", entry):
                still_alive += killed
        return still_alive
