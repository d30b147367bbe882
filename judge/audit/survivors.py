"""Runs the mutants of the reference, to find those that the tests let through.

A mutant that fails a test is killed. One that passes is a survivor, but that alone shows no gap in
the tests, since the change may be harmless. So each survivor is run on the random inputs of the
corpus. An input on which it fails is its witness: proof that the mutant is wrong, and a test that
would kill it.
"""

import contextlib
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from judge.audit.budget import Budget
from judge.audit.corpus import CorpusEntry
from judge.audit.mutants.mutant import EditKind, Mutant, Mutants
from judge.engine.engine import Engine
from judge.engine.output_check import check_output
from judge.engine.runner import Runner
from judge.format.budget import OutOfBudgetError
from judge.languages.program import Program
from judge.model.errors import JudgeError, MachineError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem, TestCase
from judge.model.verdict import Verdict

_SMALL_BYTES = 20_000
_MEDIUM_BYTES = 200_000
_LARGER_INPUTS = 2
"""A survivor is tried on this many medium inputs, and for an overflow on as many of the largest."""
_WITNESS_SEARCH_S = 2.0
"""A survivor is tried on as many small inputs as the reference answers in this time."""
_STARTUP_S = 0.02
"""The part of a run's time that a prediction saves."""
_LEAST_RUN_S = 0.005

# A mutant's timeout is a tenth of a second plus four times what the reference takes.
_TIMEOUT_BASE_S = 0.1
_TIMEOUT_FACTOR = 4
_RETRY_FACTOR = 3

# The program that holds all mutants is slower than the reference, so its own timeout is generous.
_BASELINE_BASE_S = 1
_BASELINE_FACTOR = 30


class Survivor(NamedTuple):
    """A mutant that passes the tests."""

    mutant: Mutant
    witness: CorpusEntry | None
    """A random input that shows it wrong, if one was found."""


class _BySize(NamedTuple):
    """Entries that are split by the size of their input."""

    small: list[CorpusEntry]
    large: list[CorpusEntry]
    """The largest first."""


def affordable(corpus: Sequence[CorpusEntry]) -> list[CorpusEntry]:
    """Returns the small inputs on which there is time to try each survivor."""
    chosen = []
    total_s = 0.0
    for entry in corpus:
        if entry.size > _SMALL_BYTES:
            continue
        total_s += max(0, entry.seconds - _STARTUP_S)
        if total_s > _WITNESS_SEARCH_S:
            break
        chosen.append(entry)
    return chosen


def _large_ones(entries: Sequence[CorpusEntry]) -> list[CorpusEntry]:
    large = [entry for entry in entries if entry.size > _SMALL_BYTES]
    return sorted(large, key=lambda entry: entry.size, reverse=True)


class MutantRunner:
    """Runs mutants on tests and on random inputs, under timeouts that follow the reference's."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        mutants: Mutants,
        budget: Budget,
    ) -> None:
        self._engine = engine
        self._problem = problem
        self._mutants = mutants
        self._budget = budget
        self._baselines: dict[CorpusEntry, float | None] = {}
        self._kills: Counter[CorpusEntry] = Counter()

    def survivors(
        self, tests: Sequence[CorpusEntry], corpus: Sequence[CorpusEntry], seed: int
    ) -> tuple[list[Survivor], int]:
        """Returns the survivors in source order, and how many mutants there was time to run."""
        small_tests = [test for test in tests if test.size <= _SMALL_BYTES]
        tests_by_size = _BySize(small_tests, _large_ones(tests))
        corpus_by_size = _BySize(affordable(corpus), _large_ones(corpus))

        def examine(mutant: Mutant) -> Survivor | None:
            self._engine.emit(Advanced())
            return self._examine(mutant, tests_by_size, corpus_by_size)

        chosen = self._mutants.chosen
        self._engine.emit(Stage(f"{self._problem.id}: running mutants", len(chosen)))
        # If the time runs out, those that were run should come from all over the source.
        shuffled = random.Random(seed).sample(chosen, len(chosen))
        outcomes = []
        with contextlib.suppress(OutOfBudgetError):
            for outcome in self._engine.map(examine, shuffled, ahead=4):
                outcomes.append(outcome)
        survivors = [survivor for survivor in outcomes if survivor]
        survivors.sort(key=lambda survivor: survivor.mutant.edit.source_order())
        return survivors, len(outcomes)

    def _examine(self, mutant: Mutant, tests: _BySize, corpus: _BySize) -> Survivor | None:
        """Returns the mutant as a survivor, or None if a test kills it.

        Raises OutOfBudgetError.
        """
        # Large tests are slow, so all but the largest wait until the mutant is known to be wrong.
        if self._is_killed(mutant, tests.small + tests.large[:1]):
            return None
        witness = self._find_witness(mutant, corpus)
        if witness and self._is_killed(mutant, tests.large[1:]):
            return None
        return Survivor(mutant, witness)

    def _is_killed(self, mutant: Mutant, tests: Sequence[CorpusEntry]) -> bool:
        def seconds_per_kill(test: CorpusEntry) -> float:
            return (test.seconds + _LEAST_RUN_S) / (1 + self._kills[test])

        # Quick tests that have killed others come first. That changes only how soon a mutant dies.
        for test in sorted(tests, key=seconds_per_kill):
            self._budget.require_time()
            if self._fails(mutant, test):
                self._kills[test] += 1
                return True
        return False

    def _find_witness(self, mutant: Mutant, corpus: _BySize) -> CorpusEntry | None:
        medium = [entry for entry in corpus.large if entry.size <= _MEDIUM_BYTES]
        larger = medium[:_LARGER_INPUTS]
        if mutant.edit.kind is EditKind.OVERFLOW:
            larger += corpus.large[:_LARGER_INPUTS]
        for entry in chain(corpus.small, larger):
            self._budget.require_time()
            if self.surely_fails(mutant, entry):
                return entry
        return None

    def surely_fails(self, mutant: Mutant, entry: CorpusEntry) -> bool:
        """Says whether the mutant fails twice, the second time with a longer timeout."""
        return self._fails(mutant, entry) and self._fails(mutant, entry, _RETRY_FACTOR)

    def _fails(self, mutant: Mutant, entry: CorpusEntry, timeout_factor: float = 1) -> bool:
        """Says whether the mutant fails, does not compile, or is far slower than the reference."""
        program = self._mutants.program(mutant)
        if program is None:  # it does not compile
            return True
        baseline_s = self.baseline_s(entry)
        if baseline_s is None:  # a failure here would not be the mutant's own
            return False
        timeout_s = round(_TIMEOUT_BASE_S + _TIMEOUT_FACTOR * baseline_s, 1) * timeout_factor
        limit_s = max(self._problem.limits_for(program.language.id).time_s, 2 * baseline_s)
        return self._seconds_to_pass(program, entry.test, min(timeout_s, limit_s)) is None

    def baseline_s(self, entry: CorpusEntry) -> float | None:
        """Returns the time that a harmless mutant takes, or None if even that would not pass."""
        reference = self._mutants.combined_as_reference
        if reference is None:
            return entry.seconds
        if entry not in self._baselines:
            timeout_s = _BASELINE_BASE_S + _BASELINE_FACTOR * entry.seconds
            self._baselines[entry] = self._seconds_to_pass(reference, entry.test, timeout_s)
        return self._baselines[entry]

    def _seconds_to_pass(self, program: Program, test: TestCase, timeout_s: float) -> float | None:
        """Returns the CPU time of a run that is accepted, or None if it is not."""
        problem = self._problem.for_test(test.name)
        limits = problem.limits_for(program.language.id)._replace(time_s=timeout_s)
        problem = replace(problem, limits=limits, language_limits={})
        try:
            with Runner(self._engine, problem, program).execute(test, settle=False) as run:
                result = run.result
                if result is None:
                    result, _ = check_output(self._engine, problem, test, run.output)
        except MachineError:  # this says nothing about the checker
            raise
        except JudgeError:  # a checker that fails on this output has not accepted it
            return None
        return run.outcome.cpu_s if result.verdict is Verdict.AC else None
