"""Which mutants of the reference the tests let through, and which of those are really wrong."""

import contextlib
import random
from collections.abc import Sequence
from dataclasses import replace

from judge.analysis.corpus import Specimen
from judge.analysis.mutation import Mutant, mutants
from judge.engine.engine import Engine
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
        self._sources = engine.builds.sources_of(problem, reference)
        self._programs: dict[Mutant, Program | None] = {}

    def choose(self, seed: int) -> tuple[list[Mutant], int]:
        """The mutants to try, and how many there were to choose from."""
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
                built = self._engine.builds.solution(self._problem, self._reference, files=files)
            except CompileError:  # the user's Python is older than the judge's
                built = None
            self._programs[mutant] = built
        return self._programs[mutant]

    def fails(self, mutant: Mutant, specimen: Specimen, patience: float = 1) -> bool:
        """Under a limit a few times what the reference needs, since many mutants never end."""
        program = self._program(mutant)
        if program is None:
            return True
        problem = self._problem.for_test(specimen.test.name)
        limits = problem.limits_for(program.language.id)
        short = min(limits.time_s, round(0.1 + 4 * specimen.seconds, 1) * patience)
        problem = replace(problem, limits=limits._replace(time_s=short), language_limits={})
        runner = self._engine.runner
        try:
            run = runner.execute(problem, program, specimen.test, settle=False)
            with contextlib.closing(run):
                ruling = run.ruling or runner.check(problem, specimen.test, run.output)[0]
        except JudgeError:  # a checker that chokes on this output has not accepted it
            return True
        return ruling.verdict is not Verdict.AC

    def survivors(self, candidates: list[Mutant], tests: list[Specimen]) -> list[Mutant]:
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
            self._engine.listener(Advanced())
            return killer is None

        self._engine.listener(Stage(f"{self._problem.id}: running mutants", len(candidates)))
        alive = self._engine.pool.map(survives, candidates)
        return [mutant for mutant, is_alive in zip(candidates, alive, strict=True) if is_alive]

    def separates(self, mutant: Mutant, specimen: Specimen) -> bool:
        """With more patience, so that an input found here surely kills once it is a test."""
        return self.fails(mutant, specimen, patience=3)

    def witnesses(
        self, survivors: list[Mutant], corpus: Sequence[Specimen]
    ) -> dict[Mutant, Specimen]:
        """For each survivor that is wrong, an input that shows it."""

        def search(mutant: Mutant) -> Specimen | None:
            found = next((each for each in corpus if self.separates(mutant, each)), None)
            self._engine.listener(Advanced())
            return found

        self._engine.listener(Stage(f"{self._problem.id}: examining survivors", len(survivors)))
        found = zip(survivors, self._engine.pool.map(search, survivors), strict=True)
        return {mutant: witness for mutant, witness in found if witness}
