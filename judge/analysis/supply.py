"""Where random inputs come from: a generator or the input format. Each has a seed of its own."""

import random
import time
from collections.abc import Sequence
from typing import NamedTuple

from judge.engine import authoring
from judge.engine.authoring import Order
from judge.engine.engine import Engine
from judge.engine.validity import Validity
from judge.inputs import generate
from judge.inputs.choices import Generated
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Helper, Problem, TestCase

_SKETCHED_SIZE = 1024
_SKETCHING_S = 0.2


class Draw(NamedTuple):
    """What it takes to make one input again."""

    seed: int
    size: int
    """0 for a generator, which chooses its own."""


class Sketch(NamedTuple):
    draw: Draw
    made: Generated | None = None
    valid: bool = False
    """False also where there is no guess."""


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
        made = self._produce(draw, record)
        objection = self._objection(made)
        if objection and self.generator:
            message = f"the generator printed an invalid input for seed {draw.seed}: {objection}"
            raise UsageError(message, "Correct the generator.", self.generator.path)
        return None if objection else made

    def sketch(self, draws: Sequence[Draw]) -> list[Sketch]:
        """As much of each input as can be had quickly. Any fault is left for `complete` to meet."""
        try:
            inputs = self._guess(draws)
            there = [made.data for made in inputs if made]
            valid = iter(authoring.guess_valid(self._engine, self._problem, there))
        except (JudgeError, UsageError):
            return list(map(Sketch, draws))
        return [
            Sketch(draw, made, bool(made and next(valid) and not self._own_objection(made)))
            for draw, made in zip(draws, inputs, strict=True)
        ]

    def complete(self, sketch: Sketch) -> Generated | None:
        """What `make` would probably give."""
        draw, made, valid = sketch
        if made and (valid or not self._objection(made)):
            return made
        if made and not self.generator:  # it is no guess, so the objection stands
            return None
        return self.make(draw)

    def bears_out(self, draw: Draw, made: Generated) -> bool:
        """Whether ordinary runs agree with what `complete` gave."""
        same = not made.guessed or self._produce(draw).data == made.data
        return same and not self._validity.program_objection(TestCase("", made.data))

    def _guess(self, draws: Sequence[Draw]) -> list[Generated | None]:
        if self.generator:
            orders = (Order(draw.seed) for draw in draws)
            return authoring.guess_generated(self._engine, self._problem, self.generator, orders)
        deadline = time.monotonic() + _SKETCHING_S
        return [
            self._produce(draw)
            if draw.size <= _SKETCHED_SIZE and time.monotonic() < deadline
            else None
            for draw in draws
        ]

    def _produce(self, draw: Draw, record: bool = False) -> Generated:
        if not self.generator:
            format = self._validity.format
            assert format
            return Generated(format.render(generate.generate(format, draw.seed, draw.size)))
        try:
            order = Order(draw.seed, record)
            return authoring.generate(self._engine, self._problem, self.generator, order)
        except JudgeError as error:
            message = f"the generator fails with seed {draw.seed}: {error}"
            raise UsageError(message, "Correct the generator.", self.generator.path) from None

    def _objection(self, made: Generated) -> str | None:
        return self._own_objection(made) or self._validity.program_objection(
            TestCase("", made.data)
        )

    def _own_objection(self, made: Generated) -> str | None:
        """One that needs no validator. What the format makes follows the format."""
        if not self.generator:
            return None
        objection = self._validity.format_objection(TestCase("", made.data))
        return objection or (None if made.data else "it is empty")
