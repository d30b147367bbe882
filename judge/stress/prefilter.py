"""Clears most random inputs by predictions, before any real run is spent on them.

A prediction (see `predictor`) may be wrong. It can therefore clear an input, or drop one that
a validator would refuse, but only real runs make an input a counterexample.

For example, take a batch of four inputs. On three, the predicted outputs of the solution and the
reference agree, so those are cleared. On the fourth, the solution is predicted to print 5 and the
reference 6. The solution is then run for real. If it does fail, the reference is run for real too,
and the failure is reported only if it holds against the real answer.
"""

import time
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from judge.authoring.generators import GeneratorRequest
from judge.format.budget import OutOfBudgetError
from judge.format.shrink.by_choices import Generated
from judge.languages.program import Program
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import TestCase
from judge.model.results import Counterexample
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import Draw, InputSource
from judge.stress.predictor import OutputPredictor, Prediction
from judge.stress.stand_ins import StandIns

# Batches are small at first, as most mistakes show at once. They stay small for slow programs, as
# the search cannot end in the middle of one.
_FIRST_BATCH = 4
_LARGEST_BATCH = 64
_BATCH_S = 0.15

# Inputs that are larger, or that a batch has no time for, are made later, one by one.
_LARGEST_SIZE = 1024
_MAKING_S = 0.2


class Candidate(NamedTuple):
    """A draw, with its input and the predicted outputs if those could be had quickly."""

    draw: Draw
    generated: Generated | None = None
    seems_valid: bool | None = None
    """None if the validators have still to be asked."""
    prediction: Prediction | None = None

    @property
    def is_cleared(self) -> bool:
        """Says whether the input needs no real run."""
        if self.seems_valid:
            return self.prediction is not None and self.prediction.agrees
        return self.seems_valid is False


class Prefilter:
    """Turns the draws of one source into candidates, and those into counterexamples."""

    def __init__(
        self, tester: DifferentialTester, source: InputSource, stand_ins: StandIns
    ) -> None:
        self.predictor = OutputPredictor(tester, stand_ins)
        self._engine = tester.engine
        self._tester = tester
        self._source = source
        self._batch_size = _FIRST_BATCH

    def candidates(self, program: Program | None, draws: Iterator[Draw]) -> Iterator[Candidate]:
        """Returns a candidate for each draw, in order. Without a `program`, none is cleared."""

        def next_batch() -> list[Draw]:
            return list(islice(draws, self._batch_size))

        def process(batch: list[Draw]) -> list[Candidate]:
            began = time.perf_counter()
            candidates = self._with_predictions(program, self._with_inputs(batch))
            affordable = int(len(batch) * _BATCH_S / (time.perf_counter() - began))
            grown = self._batch_size + _FIRST_BATCH
            self._batch_size = max(1, min(affordable, grown, _LARGEST_BATCH))
            return candidates

        batches: Iterator[list[Draw]] = iter(next_batch, [])  # ends at the first empty batch
        return chain.from_iterable(self._engine.map(process, batches, ahead=2))

    def input_of(self, candidate: Candidate) -> Generated | None:
        """Returns the candidate's input, which is made now if need be. None if it is invalid."""
        if self._source.generator and not candidate.seems_valid:
            return self._source.make(candidate.draw)  # which reports an invalid input
        if candidate.generated:
            return candidate.generated if candidate.seems_valid else None
        generated = self._source.make_unvalidated(candidate.draw)
        [seems_valid] = self.predictor.predict_validity([generated.data])
        return generated if seems_valid else None

    def is_accepted_by_validators(self, generated: Generated) -> bool:
        """Asks the validators about an input, even if they are spared most others."""
        return bool(self.predictor.accepted_inputs([generated.data]))

    def is_confirmed(self, draw: Draw, generated: Generated) -> bool:
        """Says whether real runs of the generator and the validators agree with `input_of`."""
        if generated.predicted and self._source.make_unvalidated(draw).data != generated.data:
            return False
        return not self._source.validator.program_error(TestCase("", generated.data))

    def counterexample(
        self, program: Program, data: bytes, prediction: Prediction
    ) -> Counterexample | None:
        """Returns the program's failure on an input, with as few real runs as will prove it.

        Raises ReferenceFailedError.
        """
        if prediction.agrees:
            return None
        tester = self._tester
        test = TestCase("", data, prediction.answer) if prediction.answer else tester.answered(data)
        try:
            if self.predictor.is_accepted(test, prediction.output):
                return None
            failure = tester.counterexample(program, test)
        except JudgeError:
            if not (prediction.answer or prediction.output):
                raise
            # The checker may have failed on a wrong prediction.
            return tester.counterexample(program, tester.answered(data))
        if failure and prediction.answer:
            real_test = tester.answered(data)
            if real_test != test:
                return tester.counterexample(program, real_test)
        return failure

    def _with_inputs(self, draws: Sequence[Draw]) -> list[Candidate]:
        """Returns a candidate for each draw, with its input if that is quick to make."""
        try:
            inputs = self._quick_inputs(draws)
            validity = iter(self.predictor.predict_validity([item.data for item in inputs if item]))
        except (JudgeError, UsageError, OutOfBudgetError):
            # `input_of` meets the same fault, in the order of the draws, and it is reported then.
            return [Candidate(draw) for draw in draws]
        candidates = []
        for draw, generated in zip(draws, inputs, strict=True):
            if generated is None:
                candidates.append(Candidate(draw))
            else:
                candidates.append(self._candidate(draw, generated, next(validity)))
        return candidates

    def _candidate(self, draw: Draw, generated: Generated, seems_valid: bool) -> Candidate:
        if self._source.generator and (not seems_valid or self._source.format_error(generated)):
            return Candidate(draw)  # that is a fault, which only real runs may report
        return Candidate(draw, generated, seems_valid)

    def _quick_inputs(self, draws: Sequence[Draw]) -> list[Generated | None]:
        if self._source.generator:
            requests = (GeneratorRequest(draw.seed) for draw in draws)
            return self.predictor.predict_generated(self._source.generator, requests)
        deadline = time.monotonic() + _MAKING_S
        inputs: list[Generated | None] = []
        for draw in draws:
            is_quick = draw.size <= _LARGEST_SIZE and time.monotonic() < deadline
            inputs.append(self._source.make_unvalidated(draw) if is_quick else None)
        return inputs

    def _with_predictions(
        self, program: Program | None, candidates: list[Candidate]
    ) -> list[Candidate]:
        inputs = {
            position: candidate.generated.data
            for position, candidate in enumerate(candidates)
            if candidate.generated and candidate.seems_valid
        }
        predicted = self.predictor.predict(program, list(inputs.values()))
        predictions = dict(zip(inputs, predicted, strict=True))
        return [
            candidate._replace(prediction=predictions.get(position))
            for position, candidate in enumerate(candidates)
        ]
