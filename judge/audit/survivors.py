"""Which mutants of the reference the tests let through, and which of those are really wrong."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, takewhile
from typing import NamedTuple

from judge.audit.corpus import CorpusEntry
from judge.audit.mutants.mutant import Mutant, Mutants
from judge.engine.engine import Engine
from judge.engine.output_check import check_output
from judge.engine.runner import Runner
from judge.languages.program import Program
from judge.model.errors import JudgeError, MachineError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem, TestCase
from judge.model.verdict import Verdict
from judge.stress.prefilter import Prefilter

_SMALL_BYTES, _MEDIUM_BYTES = 20_000, 200_000
_SEARCH_S = 2.0
"""A survivor is tried on as many small inputs as the reference answers in this time."""
_BATCH = 100
_ALL_MUTANTS_S = 45


class Survivor(NamedTuple):
    mutant: Mutant
    witness: CorpusEntry | None
    """An input that shows it wrong, if there is one."""


def affordable(corpus: Sequence[CorpusEntry]) -> list[CorpusEntry]:
    """Returns the small inputs on which each survivor is tried."""
    small = [each for each in corpus if each.size <= _SMALL_BYTES]
    times = accumulate(max(0, each.seconds - 0.02) for each in small)
    return [each for each, total in zip(small, times, strict=True) if total <= _SEARCH_S]


def _largest(entries: Sequence[CorpusEntry]) -> list[CorpusEntry]:
    large = (each for each in entries if each.size > _SMALL_BYTES)
    return sorted(large, key=lambda each: -each.size)


class MutantRunner:
    def __init__(
        self, engine: Engine, problem: Problem, mutants: Mutants, prefilter: Prefilter
    ) -> None:
        self._engine = engine
        self._problem = problem
        self._mutants = mutants
        self._prefilter = prefilter
        self._baselines: dict[CorpusEntry, float | None] = {}

    def _seconds_to_pass(self, program: Program, test: TestCase, limit_s: float) -> float | None:
        engine, problem = self._engine, self._problem.for_test(test.name)
        limits = problem.limits_for(program.language.id)._replace(time_s=limit_s)
        problem = replace(problem, limits=limits, language_limits={})
        try:
            with Runner(engine, problem, program).execute(test, settle=False) as run:
                result = run.result or check_output(engine, problem, test, run.output)[0]
        except MachineError:  # this says nothing about the checker
            raise
        except JudgeError:  # a checker that chokes on this output has not accepted it
            return None
        return run.outcome.cpu_s if result.verdict is Verdict.AC else None

    def baseline(self, entry: CorpusEntry) -> float | None:
        """Returns what a right mutant should take, or None if even that would not pass."""
        if not (unchanged := self._mutants.unchanged):
            return entry.seconds
        if entry not in self._baselines:
            self._baselines[entry] = self._seconds_to_pass(
                unchanged, entry.test, 1 + 30 * entry.seconds
            )
        return self._baselines[entry]

    def fails(self, mutant: Mutant, entry: CorpusEntry, time_factor: float = 1) -> bool:
        """Says whether the mutant fails within a few times what the reference needs."""
        program, seconds = self._mutants.program(mutant), self.baseline(entry)
        if program is None or seconds is None:
            return program is None
        limit_s = max(self._problem.limits_for(program.language.id).time_s, 2 * seconds)
        short = min(limit_s, round(0.1 + 4 * seconds, 1) * time_factor)
        return self._seconds_to_pass(program, entry.test, short) is None

    def separates(self, mutant: Mutant, entry: CorpusEntry) -> bool:
        """Says whether it fails twice, once with more time, so that the input surely kills."""
        return self.fails(mutant, entry) and self.fails(mutant, entry, time_factor=3)

    def survivors(
        self, tests: Sequence[CorpusEntry], corpus: Sequence[CorpusEntry], seed: int
    ) -> tuple[list[Survivor], int]:
        """Also returns how many mutants there was time for."""
        kills: Counter[CorpusEntry] = Counter()
        small_tests, large_tests = [t for t in tests if t.size <= _SMALL_BYTES], _largest(tests)
        small, large = affordable(corpus), _largest(corpus)
        medium = [each for each in large if each.size <= _MEDIUM_BYTES][:2]

        def is_killed(mutant: Mutant, entries: Sequence[CorpusEntry]) -> bool:
            # The order changes only how soon a mutant dies.
            order = sorted(entries, key=lambda each: (each.seconds + 0.005) / (1 + kills[each]))
            killer = next((each for each in order if self.fails(mutant, each)), None)
            kills.update(filter(None, [killer]))
            return killer is not None

        def examine(mutant: Mutant) -> Survivor | None:
            self._engine.emit(Advanced())
            if is_killed(mutant, small_tests + large_tests[:1]):
                return None
            larger = large[:2] if mutant.edit.kind == "overflow" else []
            suspects = chain(self._suspects(mutant, small), medium, larger)
            witness = next((each for each in suspects if self.separates(mutant, each)), None)
            # Large tests are slow, and all matter only for a mutant that is known to be wrong.
            is_caught = witness and is_killed(mutant, large_tests[1:])
            return None if is_caught else Survivor(mutant, witness)

        self._engine.emit(Stage(f"{self._problem.id}: running mutants", len(self._mutants.chosen)))
        end, chosen = time.monotonic() + _ALL_MUTANTS_S, self._mutants.chosen
        mixed = random.Random(seed).sample(chosen, len(chosen))  # not the first lines alone
        timely = takewhile(lambda _: time.monotonic() < end, mixed)
        outcomes = list(self._engine.map(examine, timely, ahead=1))
        return sorted(filter(None, outcomes), key=lambda each: each.mutant.edit[1:]), len(outcomes)

    def _suspects(self, mutant: Mutant, entries: Sequence[CorpusEntry]) -> Iterator[CorpusEntry]:
        program = self._mutants.program(mutant) if self._mutants.unchanged else None
        for start in range(0, len(entries), _BATCH):
            batch = entries[start : start + _BATCH]
            cleared = self._prefilter.clears(program, [each.test for each in batch])
            yield from (each for each, clear in zip(batch, cleared, strict=True) if not clear)
