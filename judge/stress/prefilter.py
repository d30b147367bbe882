"""Clears most random inputs by predictions, before any real run is spent on them.

Starting a process costs more than solving a small input. A prediction is the output of a cheaper
run, in a Python interpreter that stays alive. Such runs can affect each other, so a prediction may
be wrong. It can therefore clear an input, but only real runs make an input a counterexample. This
is the only module that uses predictions.

For example, take a batch of four inputs. On three, the predicted outputs of the solution and the
reference agree, so those are cleared. On the fourth, the solution is predicted to print 5 and the
reference 6. The solution is then run for real. If it does fail, the reference is run for real too,
and the failure is reported only if it holds against the real answer.
"""

import io
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from judge.authoring.answers import answer as answer_from
from judge.authoring.generators import GeneratorRequest, build_generator, read_generated
from judge.checking.protocols import Call, adapter_for
from judge.engine.helper_program import HelperProgram
from judge.engine.output_check import check_output
from judge.engine.tasks.plain import PlainTask
from judge.format.budget import OutOfBudgetError
from judge.format.shrink.by_choices import Generated
from judge.languages.program import Program
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import TestCase
from judge.model.programs import Helper
from judge.model.results import Counterexample
from judge.model.verdict import Verdict
from judge.sandbox.command import Outcome
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import Draw, InputSource
from judge.stress.stand_ins import StandIns
from judge.stress.validators import validator_choices

# Batches are small at first, as most mistakes show at once. They stay small for slow programs, as
# the search cannot end in the middle of one.
_FIRST_BATCH = 4
_LARGEST_BATCH = 64
_BATCH_S = 0.15

# Inputs that are larger, or that a batch has no time for, are made later, one by one.
_LARGEST_SIZE = 1024
_MAKING_S = 0.2

# One prediction in so many is checked by a real run. The solution's often are, so that a mistake
# which predictions hide is still found, only later.
_SOLUTION_CHECK_PERIOD = 10
_OTHER_CHECK_PERIOD = 200

_STAND_IN_CHECK_PERIOD = 40
"""One input in so many gets no stand-in, since a stand-in may hide what the real program does."""
_VALIDITY_CHECK_PERIOD = 10
"""While validity is assumed, the validators still get one input in so many."""


class Prediction(NamedTuple):
    """What the reference and the solution would probably print. Each is empty if unknown."""

    answer: bytes = b""
    output: bytes = b""
    agrees: bool = False
    """Whether the output would be accepted."""


class Candidate(NamedTuple):
    """A draw, with its input and the predicted outputs if those could be had quickly."""

    draw: Draw
    generated: Generated | None = None
    seems_valid: bool = False
    prediction: Prediction | None = None

    @property
    def is_cleared(self) -> bool:
        """Says whether the input needs no real run."""
        return self.seems_valid and self.prediction is not None and self.prediction.agrees


class Prefilter:
    """Predicts the runs of generators, validators, solutions and checkers for one input source."""

    def __init__(
        self, tester: DifferentialTester, source: InputSource, stand_ins: StandIns | None = None
    ) -> None:
        """With `stand_ins`, it serves only the solution that those were built for."""
        self.assumes_validity = False
        """Whether most inputs are predicted to be valid without asking the validators."""
        self._engine = tester.engine
        self._problem = tester.problem
        self._tester = tester
        self._source = source
        self._stand_ins = stand_ins or StandIns()
        self._validator_choices = validator_choices(self._problem)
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
        generated = candidate.generated
        if generated is None and self._source.generator:
            return self._source.make(candidate.draw)
        if generated is None:
            generated = self._source.make_unvalidated(candidate.draw)
            if self._predict_validity([generated.data]) == [True]:
                return generated
        if candidate.seems_valid or not self._source.validation_error(generated):
            return generated
        if generated.predicted:  # a real run of the generator may print a valid one
            return self._source.make(candidate.draw)
        return None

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
            if self._is_accepted(test, prediction.output):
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

    def predict(self, program: Program | None, inputs: Sequence[bytes]) -> list[Prediction]:
        """Predicts the answer and the output for each input; without a `program`, the answer."""
        # A lone checker's verdicts are only confirmed after real runs.
        if self._tester.lone_checker or not self._tester.uses_predictions:
            return [Prediction()] * len(inputs)
        answers = self._predict_answers(inputs)
        outputs = self._predict_solution(program, inputs)
        if not self._tester.compares:  # then a run that ends well has passed
            return [Prediction(output=output, agrees=bool(output)) for output in outputs]

        complete = [index for index in range(len(inputs)) if answers[index] and outputs[index]]
        cases = [(inputs[index], answers[index], outputs[index]) for index in complete]
        accepted = dict(zip(complete, self._predict_acceptance(cases), strict=True))
        return [
            Prediction(answers[index], outputs[index], agrees=accepted.get(index, False))
            for index in range(len(inputs))
        ]

    def _predict_answers(self, inputs: Sequence[bytes]) -> list[bytes]:
        reference = self._tester.reference.program if self._tester.reference else None
        quicker = self._stand_ins.reference_under_cpython or reference
        answers = self._predict_outputs(quicker, inputs, _OTHER_CHECK_PERIOD)
        return [
            predicted or self._stand_in_answer(data)
            for data, predicted in zip(inputs, answers, strict=True)
        ]

    def _stand_in_answer(self, data: bytes) -> bytes:
        """Runs the compiled stand-in for the reference. The answer is empty if there is none."""
        stand_in = self._stand_ins.compiled_reference
        if stand_in is None or _is_spot_check(data):
            return b""
        try:
            return answer_from(stand_in, TestCase("", data))
        except (UsageError, JudgeError):  # its next failure might take a whole time limit
            self._stand_ins = self._stand_ins._replace(compiled_reference=None)
            return b""

    def _predict_solution(self, program: Program | None, inputs: Sequence[bytes]) -> list[bytes]:
        stand_in = self._stand_ins.solution_under_cpython
        if program is None or stand_in is None:
            return self._predict_outputs(program, inputs, _SOLUTION_CHECK_PERIOD)
        outputs = self._predict_outputs(stand_in, inputs, _SOLUTION_CHECK_PERIOD)
        return [
            b"" if _is_spot_check(data) else output
            for data, output in zip(inputs, outputs, strict=True)
        ]

    def predict_generated(
        self, generator: Helper, requests: Iterable[GeneratorRequest]
    ) -> list[Generated | None]:
        """Predicts what a generator prints for each request. None stands for no prediction."""
        program = build_generator(self._engine, self._problem, generator)
        outcomes = self._predict_helper(program, (request.call(generator) for request in requests))
        return [
            read_generated(self._problem, outcome)._replace(predicted=True) if outcome else None
            for outcome in outcomes
        ]

    def _with_inputs(self, draws: Sequence[Draw]) -> list[Candidate]:
        """Returns a candidate for each draw, with its input if that is quick to make."""
        try:
            inputs = self._quick_inputs(draws)
            validity = iter(self._predict_validity([item.data for item in inputs if item]))
        except (JudgeError, UsageError, OutOfBudgetError):
            # `input_of` meets the same fault, in the order of the draws, and it is reported then.
            return [Candidate(draw) for draw in draws]
        candidates = []
        for draw, generated in zip(draws, inputs, strict=True):
            if generated is None:
                candidates.append(Candidate(draw))
            else:
                seems_valid = next(validity) and not self._source.format_error(generated)
                candidates.append(Candidate(draw, generated, seems_valid))
        return candidates

    def _quick_inputs(self, draws: Sequence[Draw]) -> list[Generated | None]:
        if self._source.generator:
            requests = (GeneratorRequest(draw.seed) for draw in draws)
            return self.predict_generated(self._source.generator, requests)
        deadline = time.monotonic() + _MAKING_S
        inputs: list[Generated | None] = []
        for draw in draws:
            is_quick = draw.size <= _LARGEST_SIZE and time.monotonic() < deadline
            inputs.append(self._source.make_unvalidated(draw) if is_quick else None)
        return inputs

    def _with_predictions(
        self, program: Program | None, candidates: list[Candidate]
    ) -> list[Candidate]:
        inputs = [candidate.generated.data for candidate in candidates if candidate.generated]
        predictions = iter(self.predict(program, inputs))
        return [
            candidate._replace(prediction=next(predictions)) if candidate.generated else candidate
            for candidate in candidates
        ]

    def _predict_validity(self, inputs: Sequence[bytes]) -> list[bool]:
        """Predicts, for each input, whether all validator programs accept it."""
        validity = [True] * len(inputs)
        asked = [index for index, data in enumerate(inputs) if not self._is_assumed_valid(data)]
        for helper, *_ in self._validator_choices:  # real runs ask the others, if this refuses
            validator = self._engine.build_helper(self._problem, helper)
            calls = (Call(helper.args, {}, stdin=io.BytesIO(inputs[index])) for index in asked)
            for index, outcome in zip(asked, self._predict_helper(validator, calls), strict=True):
                if outcome is None or not validator.accepts_input(outcome):
                    validity[index] = False
        return validity

    def _is_assumed_valid(self, data: bytes) -> bool:
        return self.assumes_validity and zlib.crc32(data) % _VALIDITY_CHECK_PERIOD != 0

    def _predict_outputs(
        self, program: Program | None, inputs: Sequence[bytes], check_period: int
    ) -> list[bytes]:
        """Predicts a solution's output for each input. It is empty if there is no prediction."""
        if program is None or self._problem.task.has_dialogue:
            return [b""] * len(inputs)
        task = PlainTask(self._engine, self._problem, program)
        commands = [task.command_for(io.BytesIO(data)) for data in inputs]
        outputs = []
        for outcome in self._engine.sandbox.predict(commands, check_period):
            output = task.output_of(outcome) if outcome and outcome.succeeded else None
            outputs.append(output.read() if output else b"")
        return outputs

    def _predict_acceptance(self, cases: Sequence[tuple[bytes, bytes, bytes]]) -> list[bool]:
        """Predicts, for each input, answer and output, whether the output is accepted."""
        helper = self._problem.checking.checker
        if helper is None:
            return [
                self._is_accepted(TestCase("", data, answer), output)
                for data, answer, output in cases
            ]
        checker = self._engine.build_helper(self._problem, helper)
        calls = (
            adapter_for(helper).call(io.BytesIO(data), io.BytesIO(answer), io.BytesIO(output))
            for data, answer, output in cases
        )
        outcomes = self._predict_helper(checker, calls)
        return [_clearly_accepts(checker, outcome) for outcome in outcomes]

    def _predict_helper(self, helper: HelperProgram, calls: Iterable[Call]) -> list[Outcome | None]:
        commands = [helper.command(call) for call in calls]
        return self._engine.sandbox.predict(commands, _OTHER_CHECK_PERIOD)

    def _is_accepted(self, test: TestCase, output: bytes) -> bool:
        """Checks a predicted output with the problem's real comparison or checker."""
        if not output or test.answer is None:
            return False
        if output == test.answer and not self._problem.checking.checker:
            return True
        result, _ = check_output(self._engine, self._problem, test, io.BytesIO(output))
        return result.verdict is Verdict.AC


def _is_spot_check(data: bytes) -> bool:
    """Says whether an input is kept from the stand-ins. The order of the runs has no say in it."""
    return zlib.crc32(data) % _STAND_IN_CHECK_PERIOD == 0


def _clearly_accepts(checker: HelperProgram, outcome: Outcome | None) -> bool:
    if outcome is None:
        return False
    try:
        result = checker.result(outcome)
    except JudgeError:
        return False
    return result.verdict is Verdict.AC and not result.doubt
