"""Where random inputs come from: a generator or the input format. Each has a seed of its own."""

import random
from typing import NamedTuple

from judge.analysis.validity import Validity
from judge.engine import authoring
from judge.engine.authoring import Generated
from judge.engine.engine import Engine
from judge.inputs import generate
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Helper, Problem, TestCase


class Draw(NamedTuple):
    """What it takes to make one input again."""

    seed: int
    size: int
    """0 for a generator, which chooses its own."""


class Supply:
    def __init__(
        self, engine: Engine, problem: Problem, validity: Validity, generator: Helper | None
    ) -> None:
        """Without a generator, inputs come from the format."""
        self._engine = engine
        self._problem = problem
        self._validity = validity
        self.generator = generator

    def draw(self, seed: int, index: int) -> Draw:
        own_seed = (seed * 1_000_003 + index) % (1 << 31)
        size = 0 if self.generator else generate.size_at(index, random.Random(own_seed))
        return Draw(own_seed, size)

    def make(self, draw: Draw, record: bool = False) -> Generated | None:
        """None if the format made an input that a validator, with its further rules, refuses."""
        format = self._validity.format
        if not self.generator:
            assert format
            data = format.render(generate.generate(format, draw.seed, draw.size))
            refused = self._validity.program_objection(TestCase("", data))
            return None if refused else Generated(data)
        try:
            made = authoring.generate(
                self._engine, self._problem, self.generator, draw.seed, record
            )
        except JudgeError as error:
            message = f"the generator fails with seed {draw.seed}: {error}"
            raise UsageError(message, "Correct the generator.", self.generator.path) from None
        nothing = "" if made.data else "it is empty"
        if objection := self._validity.objection(TestCase("", made.data)) or nothing:
            message = f"the generator printed an invalid input for seed {draw.seed}: {objection}"
            raise UsageError(message, "Correct the generator.", self.generator.path)
        return made
