"""What the tests of a problem, or of one subtask, miss: bounds, and mutants of the reference."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from judge.audit import bounds, corpus
from judge.audit.bounds import Bound
from judge.audit.corpus import CorpusEntry, Unanswered
from judge.audit.findings import Finding, Mutation
from judge.audit.mutants.mutant import Mutant, Mutants
from judge.audit.suite import OWN_NAMES, Suite
from judge.audit.survivors import MutantRunner, affordable
from judge.authoring.validation import InputValidator
from judge.format.validate.validator import Reached
from judge.model.events import Stage
from judge.model.names import matches
from judge.model.problem import Subtask
from judge.model.text import shorten
from judge.model.units import count_of
from judge.model.verdict import Verdict
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import InputSource
from judge.stress.prefilter import Prefilter

_FEW_INPUTS = 20
_QUICK_S = 0.1
_SMALL_TESTS, _LARGE_TESTS = 40, 12
_RANDOM_BYTES = 16 << 20
_LARGEST_INPUTS, _LARGEST_TO_ADD = 2, 6

Target = TypeVar("Target", bound=Hashable)


def cover(
    catches: Mapping[CorpusEntry, Sequence[Target]],
) -> Iterator[tuple[CorpusEntry, list[Target]]]:
    """Yields a few entries that between them catch all, each with what it newly catches."""
    left = {each: list(targets) for each, targets in catches.items()}
    while any(left.values()):
        best = max(left, key=lambda each: (len(left[each]), -each.size))
        caught = left[best]
        yield best, caught
        left = {each: [t for t in targets if t not in caught] for each, targets in left.items()}


class Coverage:
    def __init__(
        self,
        tester: DifferentialTester,
        suite: Suite,
        subtask: Subtask | None,
        seed: int,
        fix: bool,
    ) -> None:
        self.findings: list[Finding] = []
        self.unchecked: list[str] = []
        self._tester, self._suite, self._subtask = tester, suite, subtask
        self._seed, self._fix = seed, fix
        self._place = f"in subtask {subtask.name}, " if subtask else ""
        engine, problem = tester.engine, tester.problem
        self._validator = InputValidator(engine, problem, subtask)
        # What an audit added must not change what the next one draws.
        tests = tuple(each for each in problem.tests if not matches(each.name, OWN_NAMES))
        source = InputSource.of(engine, replace(problem, tests=tests), self._validator)
        self._source = source._replace(generator=None) if subtask else source

    @cached_property
    def corpus(self) -> list[CorpusEntry]:
        """Returns random inputs with their answers. Making them also checks the reference."""
        if not self._tester.problem.solution_rules.reference:
            return []
        largest = _LARGEST_TO_ADD if self._fix and not self._subtask else _LARGEST_INPUTS
        return self._answered(corpus.gather(self._tester, self._source, self._seed, largest))

    def _answered(self, outcomes: Sequence[CorpusEntry | Unanswered | None]) -> list[CorpusEntry]:
        """Returns the entries that have answers, and makes a finding of the others."""
        if failures := [each for each in outcomes if isinstance(each, Unanswered)]:
            data, verdict = min(failures, key=lambda each: len(each.data))
            start = shorten(data, 200).rstrip()
            message = f"the reference gets {verdict} on a valid input, which starts\n{start}"
            remedy = "Correct the reference, or tighten the format."
            self.findings.append(
                Finding("time-limit" if verdict is Verdict.TLE else "answer", message, remedy)
            )
        return [each for each in outcomes if isinstance(each, CorpusEntry)]

    def add_random_tests(self) -> None:
        # Real mistakes are not all mutants of the reference.
        share, room = 4 if self._subtask else 1, _RANDOM_BYTES
        large = corpus.large_and_varied(self.corpus, _LARGE_TESTS // share)
        for number, each in enumerate(large, 1):
            if each.size <= room:
                self._suite.add(f"random-large-{number}", each)
                room -= each.size
        for number, each in enumerate(
            corpus.small_and_varied(self.corpus, _SMALL_TESTS // share), 1
        ):
            self._suite.add(f"random-small-{number}", each)

    def check_bounds(self, reached: Reached) -> None:
        """Takes the bounds of the whole format that the stored tests reach."""
        validator, format = self._validator, self._validator.format
        if format is None:
            return

        def missing() -> list[Bound]:
            marks = set() if self._subtask else reached
            for each in self._suite.sound_in(self._subtask):
                if self._subtask or each.test.name in self._suite.added:
                    validator.format_error(each.test._replace(name=""), marks)
            return [each for each in bounds.bounds_of(format) if each.mark not in marks]

        def build(bound: Bound) -> CorpusEntry | Unanswered | None:
            data = bounds.input_reaching(validator, bound, self._seed)
            return None if data is None else corpus.entry_for(self._tester, validator, data)

        wanted = missing()
        if self._fix and self._tester.problem.solution_rules.reference and wanted:
            stocked = frozenset().union(*(each.reached for each in self.corpus))
            built = self._tester.engine.map(build, [b for b in wanted if b.mark not in stocked])
            options = [*self.corpus, *self._answered(list(built))]
            catches = {each: [b for b in wanted if b.mark in each.reached] for each in options}
            for entry, caught in cover(catches):
                self._suite.add(f"bound-{caught[0].label}", entry)
            wanted = missing()
        remedy = ", or tighten the format." if self._fix else "; --fix tries to."
        self.findings += (
            Finding("bound", f"{self._place}{bound}", f"Add a test that does{remedy}")
            for bound in wanted
            if not bounds.is_ruled_out(format, bound, self._seed)
        )

    def check_mutants(self, mutants: Mutants) -> Mutation:
        engine, problem = self._tester.engine, self._tester.problem
        runner = MutantRunner(engine, problem, mutants, Prefilter(self._tester, self._source))
        tests = self._suite.sound_in(self._subtask)
        if not (mutants.chosen and problem.solution_rules.reference):
            return Mutation()
        if tests and runner.baseline(min(tests, key=lambda each: each.size)) is None:
            self.unchecked.append("mutants: built together, they change what the reference does")
            return Mutation()
        survivors, total = runner.survivors(tests, self.corpus, self._seed)
        if left := len(mutants.chosen) - total:
            why = "no time was left; another --seed tries others"
            self.unchecked.append(f"{self._place}{count_of(left, 'mutant')}: {why}")
        no_difference = tuple(mutant for mutant, witness in survivors if not witness)
        tried = len(affordable(self.corpus))
        has_source = self._validator.format or problem.inputs.generator
        if no_difference and (not has_source or tried < min(_FEW_INPUTS, len(self.corpus))):
            inputs = count_of(tried, "valid input")
            why = "the reference is slow" if has_source else "add 'input:' or 'generator:'"
            self.unchecked.append(f"surviving mutants: they were tried on only {inputs}; {why}")
        witnesses = {mutant: witness for mutant, witness in survivors if witness}
        wrong = self._kill(runner, witnesses) if self._fix else list(witnesses)
        for mutant in wrong:
            place = f"{self._place}{problem.solution_rules.reference.name}:{mutant.line}"
            message = f"{place}: every test passes with\n- {mutant.before}\n+ {mutant.after}"
            self.findings.append(Finding("mutant", message, "--fix adds a test that catches it."))
        return Mutation(total, total - len(wrong) - len(no_difference), no_difference)

    def _kill(self, runner: MutantRunner, witnesses: dict[Mutant, CorpusEntry]) -> list[Mutant]:
        """Adds tests that catch these mutants, and returns any that are left."""

        def caught_by(entry: CorpusEntry) -> list[Mutant]:
            is_quick = entry.seconds < _QUICK_S
            return [
                m
                for m, own in witnesses.items()
                if own is entry or (is_quick and runner.separates(m, entry))
            ]

        engine, options = self._tester.engine, list(dict.fromkeys(witnesses.values()))
        engine.emit(Stage(f"{self._tester.problem.id}: choosing tests"))
        left = []
        for entry, caught in cover(dict(zip(options, engine.map(caught_by, options), strict=True))):
            if not self._suite.add(f"catches-{caught[0].edit.kind}-line-{caught[0].line}", entry):
                left += caught
        return left
