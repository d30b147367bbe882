"""Makes random inputs with a generator or from the input format. Each has a seed of its own."""

import contextlib
import math
import random
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from judge.authoring import generators
from judge.authoring.generators import GeneratorRequest
from judge.authoring.samples import source_texts, stored_inputs
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.format.generate import generator as generate
from judge.format.generate.proposer import Vocabulary, Wish
from judge.format.infer.clues import vocabulary_of
from judge.format.shrink.by_choices import Generated
from judge.format.syntax.tree import Frame
from judge.format.validate.validator import InvalidInputError, read_values
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Problem, TestCase
from judge.model.programs import Helper, Solution
from judge.workspace.text import read_test_file

_MUTANT_EVERY = 4
_MUTATED_BYTES = 20_000


class Draw(NamedTuple):
    """What it takes to make one input again."""

    seed: int
    size: int
    """0 for a generator, which chooses its own."""
    reach: int | None = None
    """How large its numbers may be, if the reference cannot cope with all."""
    original: int | None = None
    """Which stored input it is a mutant of, if any."""


class InputSource(NamedTuple):
    engine: Engine
    problem: Problem
    validator: InputValidator
    generator: Helper | None
    """Without one, inputs come from the format."""
    originals: tuple[Frame, ...] = ()
    vocabulary: Vocabulary = Vocabulary()
    deadline: Callable[[float], float] = lambda began: math.inf
    """When to give up, with OutOfBudgetError, making an input that was begun at some time."""

    @classmethod
    def of(
        cls, engine: Engine, problem: Problem, validator: InputValidator, *others: Solution
    ) -> "InputSource":
        """Returns the problem's source, which learns from its small tests and its solutions."""
        tests = stored_inputs(problem, _MUTATED_BYTES)
        inputs, originals = [read_test_file(test.input, problem) for test in tests], []
        for data in inputs:
            with contextlib.suppress(InvalidInputError):
                originals += [read_values(validator.format, data)] if validator.format else []
        vocabulary = vocabulary_of(source_texts(engine.languages, problem, *others), inputs)
        return cls(
            engine, problem, validator, problem.inputs.generator, tuple(originals), vocabulary
        )

    def draw(self, seed: int, index: int) -> Draw:
        own_seed = (seed * 1_000_003 + index) % (1 << 31)
        if self.generator:
            return Draw(own_seed, 0)
        size = generate.size_at(index, random.Random(own_seed))
        is_mutant = self.originals and index % _MUTANT_EVERY == 3 and size <= 8
        return Draw(
            own_seed, size, None, own_seed // 7 % len(self.originals) if is_mutant else None
        )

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
            wish = Wish(draw.size, draw.reach, vocabulary=self.vocabulary)
            original = None if draw.original is None else self.originals[draw.original]
            deadline = partial(self.deadline, time.monotonic())
            frame = generate.generate(format, draw.seed, wish, original, deadline)
            return Generated(format.render(frame))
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
