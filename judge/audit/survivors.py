"""Which mutants of the reference the tests let through, and which of those are really wrong."""

import random
from collections.abc import Sequence
from dataclasses import replace

from judge.audit.corpus import CorpusEntry
from judge.audit.mutation import Mutant, mutants
from judge.engine.engine import Engine
from judge.engine.runner import Runner, check_output
from judge.languages.program import Program
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem, Solution
from judge.model.verdict import Verdict

MOST_MUTANTS = 400


class MutantRunner:
    def __init__(self, engine: Engine, problem: Problem, reference: Solution) -> None:
        self._engine = engine
        self._problem = problem
        self._reference = reference
        self._sources = engine.read(problem, reference)
        self._programs: dict[Mutant, Program | None] = {}

    def choose(self, seed: int) -> tuple[list[Mutant], int]:
        """Returns the mutants to try, and how many there were to choose from."""
        every = mutants(self._sources.files[self._sources.main])
        if len(every) <= MOST_MUTANTS:
            return every, len(every)
        chosen = random.Random(seed).sample(range(len(every)), MOST_MUTANTS)
        return [every[index] for index in sorted(chosen)], len(every)

    def _program(self, mutant: Mutant) -> Program | None:
        if mutant not in self._programs:
            sources = self._sources
            files = sources._replace(files={**sources.files, sources.main: mutant.source})
            try:
                built = self._engine.build(self._problem, self._reference, sources=files)
            except CompileError:  # the user's Python is older than the judge's
                built = None
            self._programs[mutant] = built
        return self._programs[mutant]

    def fails(self, mutant: Mutant, entry: CorpusEntry, time_factor: float = 1) -> bool:
        """Says whether the mutant fails within a few times what the reference needs."""
        program = self._program(mutant)
        if program is None:
            return True
        problem = self._problem.for_test(entry.test.name)
        limits = problem.limits_for(program.language.id)
        short = min(limits.time_s, round(0.1 + 4 * entry.seconds, 1) * time_factor)
        problem = replace(problem, limits=limits._replace(time_s=short), language_limits={})
        engine, test = self._engine, entry.test
        try:
            with Runner(engine, problem, program).execute(test, settle=False) as run:
                result = run.result or check_output(engine, problem, test, run.output)[0]
        except JudgeError:  # a checker that chokes on this output has not accepted it
            return True
        return result.verdict is not Verdict.AC

    def survivors(self, candidates: list[Mutant], tests: list[CorpusEntry]) -> list[Mutant]:
        kills = [0] * len(tests)

        def survives(mutant: Mutant) -> bool:
            # The order changes only how soon a mutant dies.
            order = sorted(
                range(len(tests)), key=lambda i: (tests[i].seconds + 0.005) / (1 + kills[i])
            )
            killer = next((index for index in order if self.fails(mutant, tests[index])), None)
            if killer is not None:
                kills[killer] += 1
                del self._programs[mutant]
            self._engine.emit(Advanced())
            return killer is None

        self._engine.emit(Stage(f"{self._problem.id}: running mutants", len(candidates)))
        alive = self._engine.map(survives, candidates)
        return [mutant for mutant, is_alive in zip(candidates, alive, strict=True) if is_alive]

    def separates(self, mutant: Mutant, entry: CorpusEntry) -> bool:
        """Says whether it fails even with more time, so that the input surely kills as a test."""
        return self.fails(mutant, entry, time_factor=3)

    def witnesses(
        self, survivors: list[Mutant], corpus: Sequence[CorpusEntry]
    ) -> dict[Mutant, CorpusEntry]:
        """Returns, for each survivor that is wrong, an input that shows it."""

        def search(mutant: Mutant) -> CorpusEntry | None:
            found = next((each for each in corpus if self.separates(mutant, each)), None)
            self._engine.emit(Advanced())
            return found

        self._engine.emit(Stage(f"{self._problem.id}: examining survivors", len(survivors)))
        found = zip(survivors, self._engine.map(search, survivors), strict=True)
        return {mutant: witness for mutant, witness in found if witness}
