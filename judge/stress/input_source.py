"""Makes random inputs with a generator or from the input format. Each has a seed of its own."""

import random
from typing import NamedTuple

from judge.authoring import generators
from judge.authoring.generators import GeneratorRequest
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.format import generate
from judge.format.choices import Generated
from judge.format.proposer import Wish
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Helper, Problem, TestCase


class Draw(NamedTuple):
    """What it takes to make one input again."""

    seed: int
    size: int
    """0 for a generator, which chooses its own."""


class InputSource(NamedTuple):
    engine: Engine
    problem: Problem
    validator: InputValidator
    generator: Helper | None
    """Without one, inputs come from the format."""

    def draw(self, seed: int, index: int) -> Draw:
        own_seed = (seed * 1_000_003 + index) % (1 << 31)
        size = 0 if self.generator else generate.size_at(index, random.Random(own_seed))
        return Draw(own_seed, size)

    def make(self, draw: Draw, record: bool = False) -> Generated | None:
        """Returns a valid input, or None if the format made one that a validator refuses."""
        made = self.unchecked(draw, record)
        invalid = self.validation_error(made)
        if invalid and self.generator:
            message = f"the generator printed an invalid input for seed {draw.seed}: {invalid}"
            raise UsageError(message, "Correct the generator.", self.generator.path)
        return None if invalid else made

    def unchecked(self, draw: Draw, record: bool = False) -> Generated:
        """Returns the input without validating it."""
        if not self.generator:
            format = self.validator.format
            assert format
            return Generated(format.render(generate.generate(format, draw.seed, Wish(draw.size))))
        try:
            request = GeneratorRequest(draw.seed, record)
            return generators.generate(self.engine, self.problem, self.generator, request)
        except JudgeError as error:
            message = f"the generator fails with seed {draw.seed}: {error}"
            raise UsageError(message, "Correct the generator.", self.generator.path) from None

    def validation_error(self, made: Generated) -> str | None:
        return self.format_error(made) or self.validator.program_error(TestCase("", made.data))

    def format_error(self, made: Generated) -> str | None:
        """Checks a generator's input. What the format makes follows the format."""
        if not self.generator:
            return None
        invalid = self.validator.format_error(TestCase("", made.data))
        return invalid or (None if made.data else "it is empty")
