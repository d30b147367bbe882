"""Makes a counterexample small, trying candidates on all workers."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from judge.authoring.answers import ReferenceFailedError
from judge.authoring.generators import GeneratorRequest, generate
from judge.format.budget import OutOfBudgetError
from judge.format.shrink import by_choices as choices
from judge.format.shrink.by_choices import Generated
from judge.format.shrink.by_format import Shrinker
from judge.format.syntax.tree import Frame
from judge.format.validate.validator import InvalidInputError, read_values
from judge.languages.program import Program
from judge.model.errors import JudgeError
from judge.model.events import Advanced
from judge.model.problem import TestCase
from judge.model.programs import Helper
from judge.model.results import Counterexample
from judge.model.verdict import Verdict
from judge.stress.input_source import InputSource
from judge.stress.prefilter import Prefilter

# Budgets are counts, so that a seed gives the same result on any machine and with any -j.
_MOST_TRIES = 1500
_GENERATOR_COST = 4  # a candidate that a generator must print counts as so many
_TRIES_AFTER_CHOICES = 120
_MOST_SLOW_STEPS = 4
_SETTLED_TRIES, _TINY = 200, 12

Candidate = TypeVar("Candidate")
Outcome = TypeVar("Outcome")


class Reduction:
    def __init__(
        self,
        source: InputSource,
        prefilter: Prefilter,
        program: Program,
        start: Counterexample,
        deadline: float,
    ) -> None:
        self.best = start
        self._engine, self._problem, self._validator = source[:3]
        self._prefilter = prefilter
        self._program = program
        self._deadline = deadline
        self._out_of_budget = False
        self._tries = self._steps = self._tries_since_shorter = 0
        self._known: dict[int, Counterexample | None] = {}

    @property
    def may_be_smaller(self) -> bool:
        """Whether it ran out of budget while the input was still getting shorter."""
        is_settled = (
            self._tries_since_shorter >= _SETTLED_TRIES or len(self.best.input.split()) <= _TINY
        )
        return bool(self._out_of_budget and not is_settled)

    def offer(self, data: bytes) -> bool:
        """Keeps this input if it fails in the same way, and says whether it does."""
        found = self._failure(data)
        self.best = found or self.best
        return bool(found)

    def frame(self) -> Frame | None:
        """Returns the values of the best input, or None if there is no format that it follows."""
        try:
            return (
                read_values(self._validator.format, self.best.input)
                if self._validator.format
                else None
            )
        except InvalidInputError:
            return None

    def _failure(self, data: bytes) -> Counterexample | None:
        """Returns the failure on this input, if it is valid and the verdict is the same."""
        if hash(data) not in self._known:
            try:
                [prediction] = self._prefilter.predict(self._program, [data])
                found = self._prefilter.challenge(self._program, data, prediction)
            except (ReferenceFailedError, JudgeError):  # the input may not even be valid
                found = None
            alike = found and found.result.verdict is self.best.result.verdict
            sure = found and alike and not found.result.close_to_limit
            valid = sure and not self._validator.validation_error(TestCase("", data))
            self._known[hash(data)] = found if valid else None
        return self._known[hash(data)]

    def _first(
        self,
        candidates: Iterable[Candidate],
        attempt: Callable[[Candidate], tuple[Outcome, Counterexample | None]],
        cost: int = 1,
    ) -> tuple[int, Outcome] | None:
        if self.best.result.verdict is Verdict.TLE and self._steps >= _MOST_SLOW_STEPS:
            self._give_up()
        engine = self._engine
        for position, (outcome, found) in enumerate(engine.map(attempt, candidates, ahead=1)):
            engine.emit(Advanced())
            self._tries += cost
            self._tries_since_shorter += 1
            if found:
                if len(found.input.split()) < len(self.best.input.split()):
                    self._tries_since_shorter = 0
                self.best = found
                self._steps += 1
                return position, outcome
            if self._tries > _MOST_TRIES or time.monotonic() > self._deadline:
                self._give_up()
        return None

    def _give_up(self) -> None:
        self._out_of_budget = True
        raise OutOfBudgetError

    def through_format(self) -> bool:
        """Shrinks by the format. Returns False if there is none that the input follows."""
        format, frame = self._validator.format, self.frame()
        if format is None or frame is None:
            return False

        def first_failing(inputs: Iterable[bytes]) -> int | None:
            def attempt(data: bytes) -> tuple[None, Counterexample | None]:
                return None, self._failure(data)

            found = self._first(inputs, attempt)
            return found and found[0]

        self._tries = min(self._tries, _MOST_TRIES - _TRIES_AFTER_CHOICES)
        Shrinker(format, frame, first_failing, self._deadline).shrink()
        self._out_of_budget |= time.monotonic() > self._deadline
        return True

    def through_choices(self, generator: Helper, seed: int, start: Generated) -> None:
        """Shrinks by replaying the generator with simpler random choices."""

        def first_failing(
            candidates: Iterable[Sequence[int]], best: Generated
        ) -> tuple[int, Generated] | None:
            def failure(made: Generated) -> Counterexample | None:
                simpler = made.choices and choices.cost(made) < choices.cost(best)
                return self._failure(made.data) if simpler else None

            def attempt(replay: Sequence[int]) -> tuple[Generated, Counterexample | None]:
                request = GeneratorRequest(seed, record=True, replay=replay)
                [predicted] = self._prefilter.generated(generator, [request])
                if predicted and not failure(predicted):
                    return best, None
                try:
                    made = generate(self._engine, self._problem, generator, request)
                except JudgeError:  # no seed need ever lead the generator to these choices
                    return best, None
                return made, failure(made)

            return self._first(candidates, attempt, _GENERATOR_COST)

        choices.ChoiceShrinker(start, first_failing).shrink()
