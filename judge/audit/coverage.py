"""Finds what the tests of a problem, or of one subtask, miss: bounds, and mutants of the reference.

With `fix`, it adds random tests, and then as few further tests as will close the gaps.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from judge.audit import bounds, corpus
from judge.audit.bounds import Bound
from judge.audit.corpus import CorpusEntry, Unanswered
from judge.audit.findings import (
    AuditLog,
    MutantCounts,
    ReferenceFailsInput,
    SurvivingMutant,
    UnreachedBound,
)
from judge.audit.mutants.mutant import Mutant, Mutants
from judge.audit.suite import ADDED_TEST_GLOBS, Suite
from judge.audit.survivors import MutantRunner, affordable
from judge.authoring.validation import InputValidator
from judge.format.syntax.tree import Format
from judge.format.validate.validator import Reached
from judge.model.events import Stage
from judge.model.names import matches
from judge.model.problem import Subtask
from judge.model.units import MIB, count_of
from judge.stress.cover import greedy_cover
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import InputSource
from judge.stress.prefilter import Prefilter

# The random tests that `--fix` adds. Each subtask gets a quarter as many as the whole problem.
_SMALL_TESTS = 40
_LARGE_TESTS = 12
_SUBTASK_DIVISOR = 4
_LARGE_TESTS_BYTES = 16 * MIB

# How many inputs of the largest size the corpus has: more if some are to become tests.
_LARGEST_INPUTS = 2
_LARGEST_INPUTS_FOR_FIX = 6

_ENOUGH_INPUTS = 20
"""If survivors were tried on fewer inputs, finding no difference means too little."""
_QUICK_S = 0.1
"""An input that the reference answers in this time is tried on every surviving mutant."""


class Coverage:
    """The coverage of one subtask's tests or, if `subtask` is None, of all tests.

    Call `gather_corpus` first. What the other methods find is collected in `log`.
    """

    def __init__(
        self,
        tester: DifferentialTester,
        suite: Suite,
        subtask: Subtask | None,
        seed: int,
        *,
        fix: bool,
    ) -> None:
        self.log = AuditLog()
        self._engine = tester.engine
        self._problem = tester.problem
        self._tester = tester
        self._suite = suite
        self._subtask = subtask
        self._subtask_name = subtask.name if subtask else None
        self._seed = seed
        self._fix = fix
        self._validator = InputValidator(tester.engine, tester.problem, subtask)
        self._source = self._input_source()
        self._corpus: list[CorpusEntry] = []

    def _input_source(self) -> InputSource:
        # What an audit added must not change what the next one draws.
        tests = [test for test in self._problem.tests if not matches(test.name, ADDED_TEST_GLOBS)]
        problem = replace(self._problem, tests=tuple(tests))
        source = InputSource.of(self._engine, problem, self._validator)
        if self._subtask:  # the generator knows nothing of the subtask's condition
            return source._replace(generator=None)
        return source

    def gather_corpus(self) -> None:
        """Makes the random inputs and their answers, which also puts the reference to the test."""
        if not self._problem.solution_rules.reference:
            return
        largest = _LARGEST_INPUTS_FOR_FIX if self._fix and not self._subtask else _LARGEST_INPUTS
        outcomes = corpus.gather(self._tester, self._source, self._seed, largest)
        self._corpus = self._keep_answered(outcomes)

    def _keep_answered(self, outcomes: Sequence[CorpusEntry | Unanswered]) -> list[CorpusEntry]:
        """Returns the entries that have answers. The shortest of the others becomes a finding."""
        failures = [outcome for outcome in outcomes if isinstance(outcome, Unanswered)]
        if failures:
            shortest = min(failures, key=lambda failure: len(failure.data))
            self.log.add(ReferenceFailsInput(shortest.verdict, shortest.data))
        return [outcome for outcome in outcomes if isinstance(outcome, CorpusEntry)]

    def add_random_tests(self) -> None:
        """Adds varied inputs of the corpus, since not every real mistake is among the mutants."""
        divisor = _SUBTASK_DIVISOR if self._subtask else 1
        bytes_left = _LARGE_TESTS_BYTES
        large = corpus.large_and_varied(self._corpus, _LARGE_TESTS // divisor)
        for number, entry in enumerate(large, start=1):
            if entry.size <= bytes_left:
                self._suite.add(f"random-large-{number}", entry)
                bytes_left -= entry.size
        small = corpus.small_and_varied(self._corpus, _SMALL_TESTS // divisor)
        for number, entry in enumerate(small, start=1):
            self._suite.add(f"random-small-{number}", entry)

    def check_bounds(self, reached: Reached) -> None:
        """Logs the bounds that no test reaches. `reached` holds those of all the stored tests."""
        format = self._validator.format
        if format is None:
            return
        missing = self._missing_bounds(format, reached)
        if missing and self._fix and self._problem.solution_rules.reference:
            self._add_tests_reaching(missing)
            missing = self._missing_bounds(format, reached)
        for bound in missing:
            if not bounds.is_ruled_out(format, bound, self._seed):
                self.log.add(UnreachedBound(bound, self._subtask_name, fix_was_tried=self._fix))

    def _missing_bounds(self, format: Format, reached_by_stored: Reached) -> list[Bound]:
        entries = self._suite.sound_in(self._subtask)
        if self._subtask:  # its format is narrower, so its tests must be read again
            reached: Reached = set()
        else:
            reached = set(reached_by_stored)
            entries = [entry for entry in entries if entry.test.name in self._suite.added]
        for entry in entries:
            self._validator.format_error(entry.test._replace(name=""), reached)
        return [bound for bound in bounds.bounds_of(format) if bound.mark not in reached]

    def _add_tests_reaching(self, missing: Sequence[Bound]) -> None:
        """Adds tests from the corpus, and builds inputs for the bounds that it does not reach."""
        in_corpus = {mark for entry in self._corpus for mark in entry.reached}
        to_build = [bound for bound in missing if bound.mark not in in_corpus]
        built = [outcome for outcome in self._engine.map(self._build_input, to_build) if outcome]
        catches = {
            entry: [bound for bound in missing if bound.mark in entry.reached]
            for entry in (*self._corpus, *self._keep_answered(built))
        }
        for entry, caught in greedy_cover(catches, size_of=lambda entry: entry.size):
            self._suite.add(f"bound-{caught[0].label}", entry)

    def _build_input(self, bound: Bound) -> CorpusEntry | Unanswered | None:
        data = bounds.input_reaching(self._validator, bound, self._seed)
        if data is None:
            return None
        return corpus.entry_for(self._tester, self._validator, data)

    def check_mutants(self, mutants: Mutants, reference_name: str) -> MutantCounts:
        """Logs the mutants that are wrong and yet pass every test."""
        if not mutants.chosen:
            return MutantCounts()
        prefilter = Prefilter(self._tester, self._source)
        runner = MutantRunner(self._engine, self._problem, mutants, prefilter)
        tests = self._suite.sound_in(self._subtask)
        if tests and runner.baseline_s(min(tests, key=lambda entry: entry.size)) is None:
            self.log.skip("mutants", "built together, they change what the reference does")
            return MutantCounts()

        survivors, total = runner.survivors(tests, self._corpus, self._seed)
        self._note_untried_mutants(len(mutants.chosen) - total)
        no_difference = tuple(mutant for mutant, witness in survivors if witness is None)
        if no_difference:
            self._note_too_few_inputs()
        witnesses = {mutant: witness for mutant, witness in survivors if witness}
        wrong = self._add_tests_killing(runner, witnesses) if self._fix else list(witnesses)
        for mutant in wrong:
            self.log.add(SurvivingMutant(mutant, reference_name, self._subtask_name))
        return MutantCounts(total, total - len(wrong) - len(no_difference), no_difference)

    def _note_untried_mutants(self, count: int) -> None:
        if count == 0:
            return
        place = f"in subtask {self._subtask.name}, " if self._subtask else ""
        reason = "no time was left; another --seed tries others"
        self.log.skip(place + count_of(count, "mutant"), reason)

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
        self.log.skip("surviving mutants", f"they were tried on only {inputs}; {cause}")

    def _add_tests_killing(
        self, runner: MutantRunner, witnesses: Mapping[Mutant, CorpusEntry]
    ) -> list[Mutant]:
        """Adds a few of the witnesses as tests. Returns the mutants for which that failed."""

        def killed_by(entry: CorpusEntry) -> list[Mutant]:
            is_quick = entry.seconds < _QUICK_S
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
