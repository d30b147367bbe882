"""Shrinks a counterexample, trying smaller inputs on all workers.

The shrinkers in `format/shrink/` propose inputs that are smaller than the best so far, but they run
no program. This module runs their proposals, and takes the first that is valid and gets the same
verdict. The shrinker then goes on from there, until no proposal fails or the budget is spent.

For example, a solution that mishandles negative numbers fails on the list `7 -5 12 9`. Dropping
values leads to `7 -5` and then to `-5`, and moving the value towards zero leads to `-1`. The next
proposal, `0`, passes, so `-1` is the result.

Proposals are run in parallel but read in order, and the budgets are counts. So a seed gives the
same result on any machine and with any number of workers, as long as the time suffices.

Shrinking is drawn to inputs that the problem forbids, since solutions fail on those so readily. If
the format is a guess and no validator checks it, no step may therefore make the input more doubtful
(see `format/infer/habits.py`). Each must shorten it, or bring it nearer to the samples. Values are
not lowered any further, which would make them equal or degenerate. A doubtful input is also changed
at random, in case one of its neighbours fails too and is less doubtful.
"""

import contextlib
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from judge.authoring.answers import ReferenceFailedError
from judge.authoring.generators import GeneratorRequest, generate
from judge.format.budget import OutOfBudgetError
from judge.format.generate.generator import generate as generate_input
from judge.format.generate.proposer import Wish
from judge.format.infer.habits import Habits
from judge.format.shrink import by_choices
from judge.format.shrink.by_choices import Generated
from judge.format.shrink.by_format import Shrinker
from judge.format.syntax.tree import Frame
from judge.format.validate.validator import InvalidInputError, read_values
from judge.languages.program import Program
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced
from judge.model.problem import TestCase
from judge.model.programs import Helper
from judge.model.results import Counterexample
from judge.model.verdict import Verdict
from judge.stress.input_source import InputSource
from judge.stress.prefilter import Prefilter
from judge.stress.state import TINY_SIZE

_MOST_TRIES = 1500
_GENERATOR_COST = 4
"""A proposal that a generator must print counts as this many tries."""
_TRIES_RESERVED_FOR_FORMAT = 120
"""What shrinking by the format still gets after shrinking by choices has spent the budget."""
_MOST_TLE_STEPS = 4
"""Each step of a TLE takes the whole time limit."""
_MOST_MUTANTS = 1000
"""So many mutants of one input are made. Only those that are less doubtful are run."""
_WALK_LENGTH = 10

# When the budget runs out, the input counts as small enough if either of these is met.
_TRIES_WITHOUT_GAIN = 200
_FEW_TOKENS = 12

_CACHED_INPUTS = 16
_VALUE = re.compile(rb"-?[0-9.]+|\S")
"""A number, or one letter of a word."""

Proposal = TypeVar("Proposal")


class _Failure(NamedTuple):
    """A proposed input that fails in the same way as the best so far."""

    generated: Generated
    counterexample: Counterexample


class Reduction:
    """The shrinking of one counterexample. `best` holds the smallest so far, even after Ctrl-C."""

    def __init__(
        self,
        source: InputSource,
        prefilter: Prefilter,
        program: Program,
        start: Counterexample,
        deadline: float,
        habits: Habits | None = None,
    ) -> None:
        """Takes the `habits` of the stored tests if nothing checks a guessed format."""
        self.best = start
        self._engine = source.engine
        self._problem = source.problem
        self._validator = source.validator
        self._prefilter = prefilter
        self._program = program
        self._mutation_wish = Wish(TINY_SIZE, vocabulary=source.vocabulary)
        self._deadline = deadline
        # The best input is compared with every proposal, so it always stays in the cache.
        self._likeness_of = lru_cache(_CACHED_INPUTS)(habits.likeness_of) if habits else None
        self._is_out_of_budget = False
        self._tries = 0
        self._tries_since_shorter = 0
        self._steps = 0
        self._results_by_hash: dict[int, Counterexample | None] = {}

    @property
    def may_be_smaller(self) -> bool:
        """Says whether the budget ran out while the input was still getting shorter."""
        if not self._is_out_of_budget or self._tries_since_shorter >= _TRIES_WITHOUT_GAIN:
            return False
        return len(self.best.input.split()) > _FEW_TOKENS

    def offer(self, data: bytes) -> bool:
        """Keeps this input as the best if it fails in the same way, and says whether it does."""
        failure = self._try_input(Generated(data))
        if failure is None:
            return False
        self.best = failure.counterexample
        return True

    def frame(self) -> Frame | None:
        """Returns the values of the best input, or None if there is no format that it follows."""
        if self._validator.format is None:
            return None
        try:
            return read_values(self._validator.format, self.best.input)
        except InvalidInputError:
            return None

    def through_format(self) -> bool:
        """Shrinks by the format. Returns False if there is none that the input follows."""
        format = self._validator.format
        frame = self.frame()
        if format is None or frame is None:
            return False

        def first_failing(inputs: Iterable[bytes]) -> int | None:
            first = self._keep_first_failure(map(Generated, inputs), self._try_input, cost=1)
            if first is None:
                return None
            position, _ = first
            return position

        self._tries = min(self._tries, _MOST_TRIES - _TRIES_RESERVED_FOR_FORMAT)
        Shrinker(format, frame, first_failing, self._deadline).shrink()
        if time.monotonic() > self._deadline:
            self._is_out_of_budget = True
        return True

    def towards_samples(self) -> bool:
        """Takes mutants of the best input while they are less doubtful. True if it took any."""
        steps_before = self._steps
        with contextlib.suppress(OutOfBudgetError):
            while self._keep_first_failure(self._likelier_mutants(), self._try_input, cost=1):
                pass
        return self._steps > steps_before

    def _likelier_mutants(self) -> Iterator[Generated]:
        """Yields the less doubtful inputs on short random walks from the best one.

        One change is often too few, as when two different values each come twice.
        """
        format, likeness_of = self._validator.format, self._likeness_of
        if format is None or likeness_of is None:
            return
        start = likeness_of(self.best.input)
        best_frame = frame = self.frame() if start.oddities else None
        if best_frame is None:
            return
        for seed in range(_MOST_MUTANTS):
            if time.monotonic() > self._deadline:
                return
            if seed % _WALK_LENGTH == 0:
                frame = best_frame
            try:
                mutant = generate_input(format, seed, self._mutation_wish, frame)
            except UsageError:
                continue
            data = format.render(mutant)
            doubt = likeness_of(data).doubt
            if doubt < start.doubt:
                yield Generated(data)
            elif doubt == start.doubt:
                frame = mutant

    def through_choices(self, generator: Helper, seed: int, start: Generated) -> None:
        """Shrinks by replaying the generator with simpler random choices than those of `start`."""

        def first_failing(
            proposals: Iterable[Sequence[int]], best: Generated
        ) -> tuple[int, Generated] | None:
            attempt = partial(self._try_choices, generator, seed, best)
            return self._keep_first_failure(proposals, attempt, cost=_GENERATOR_COST)

        by_choices.ChoiceShrinker(start, first_failing).shrink()

    def _keep_first_failure(
        self,
        proposals: Iterable[Proposal],
        attempt: Callable[[Proposal], _Failure | None],
        cost: int,
    ) -> tuple[int, Generated] | None:
        """Makes the first proposal that fails the best, and returns its position and its input.

        Raises OutOfBudgetError, at which a shrinker stops.
        """
        if self.best.result.verdict is Verdict.TLE and self._steps >= _MOST_TLE_STEPS:
            self._give_up()
        for position, failure in enumerate(self._engine.map(attempt, proposals, ahead=1)):
            self._engine.emit(Advanced())
            self._tries += cost
            self._tries_since_shorter += 1
            if failure:
                self._step_to(failure.counterexample)
                return position, failure.generated
            if self._tries > _MOST_TRIES or time.monotonic() > self._deadline:
                self._give_up()
        return None

    def _step_to(self, counterexample: Counterexample) -> None:
        if len(counterexample.input.split()) < len(self.best.input.split()):
            self._tries_since_shorter = 0
        self.best = counterexample
        self._steps += 1

    def _give_up(self) -> None:
        self._is_out_of_budget = True
        raise OutOfBudgetError

    def _try_choices(
        self, generator: Helper, seed: int, best: Generated, choices: Sequence[int]
    ) -> _Failure | None:
        """Replays the generator with these choices: first as a prediction, then for real."""
        request = GeneratorRequest(seed, record=True, replay=choices)
        [predicted] = self._prefilter.predictor.predict_generated(generator, [request])
        if predicted and not self._try_if_simpler(predicted, best):
            return None
        try:
            generated = generate(self._engine, self._problem, generator, request)
        except JudgeError:  # not the generator's fault, as no seed need lead to these choices
            return None
        return self._try_if_simpler(generated, best)

    def _try_if_simpler(self, generated: Generated, best: Generated) -> _Failure | None:
        if generated.choices and by_choices.cost(generated) < by_choices.cost(best):
            return self._try_input(generated)
        return None

    def _try_input(self, generated: Generated) -> _Failure | None:
        """Returns the failure on an input. Each input is run only once."""
        if self._strays_from_samples(generated.data):
            return None
        key = hash(generated.data)
        if key not in self._results_by_hash:
            self._results_by_hash[key] = self._same_failure(generated.data)
        counterexample = self._results_by_hash[key]
        return _Failure(generated, counterexample) if counterexample else None

    def _strays_from_samples(self, data: bytes) -> bool:
        """Says whether an input is more doubtful than the best, or else no gain over it."""
        if self._likeness_of is None:
            return False
        best = self.best.input
        likeness, best_likeness = self._likeness_of(data), self._likeness_of(best)
        if best_likeness.is_too_large:
            return len(data) >= len(best)
        if likeness.doubt != best_likeness.doubt:
            return likeness.doubt > best_likeness.doubt
        is_shorter = len(_VALUE.findall(data)) < len(_VALUE.findall(best))
        is_nearer = likeness.excess < best_likeness.excess
        return not (is_shorter or is_nearer)

    def _same_failure(self, data: bytes) -> Counterexample | None:
        """Runs an input. Returns its failure if it is valid and clearly gets the same verdict."""
        try:
            [prediction] = self._prefilter.predictor.predict(self._program, [data])
            failure = self._prefilter.counterexample(self._program, data, prediction)
        except (ReferenceFailedError, JudgeError):  # the input may not even be valid
            return None
        if failure is None or failure.result.verdict is not self.best.result.verdict:
            return None
        if failure.result.close_to_limit or self._validator.validation_error(TestCase("", data)):
            return None
        return failure
