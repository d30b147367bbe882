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

    number: int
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
        return Draw(index, own_seed, size)

    def make(self, draw: Draw, record: bool = False) -> Generated | None:
        """None if the format made an input that a validator, with its further rules, refuses."""
        made = self._produce(draw, record, guess=False)
        objection = self._objection(made, guess=False)
        if objection and self.generator:
            message = f"the generator printed an invalid input for seed {draw.seed}: {objection}"
            raise UsageError(message, "Correct the generator.", self.generator.path)
        return None if objection else made

    def guess(self, draw: Draw) -> Generated | None:
        """What `make` would probably give, at a fraction of the cost."""
        made = self._produce(draw, record=False, guess=True)
        if not self._objection(made, guess=True):
            return made
        return self.make(draw) if self.generator else None

    def bears_out(self, draw: Draw, made: Generated) -> bool:
        """Whether ordinary runs agree with what `guess` gave."""
        same = not made.guessed or self._produce(draw, record=False, guess=False).data == made.data
        return same and not self._validity.program_objection(TestCase("", made.data))

    def _produce(self, draw: Draw, record: bool, guess: bool) -> Generated:
        if not self.generator:
            format = self._validity.format
            assert format
            return Generated(format.render(generate.generate(format, draw.seed, draw.size)))
        try:
            return authoring.generate(
                self._engine, self._problem, self.generator, draw.seed, record, guess=guess
            )
        except JudgeError as error:
            message = f"the generator fails with seed {draw.seed}: {error}"
            raise UsageError(message, "Correct the generator.", self.generator.path) from None

    def _objection(self, made: Generated, guess: bool) -> str | None:
        test = TestCase("", made.data)
        if not self.generator:  # what the format makes follows it
            return self._validity.program_objection(test, guess)
        return (
            self._validity.format_objection(test)
            or self._validity.program_objection(test, guess)
            or (None if made.data else "it is empty")
        )
