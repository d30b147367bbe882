"""Predicts what the programs of a stress test would print.

Starting a process costs more than solving a small input. A prediction is the output of a cheaper
run, in a Python interpreter that stays alive, or of a stand-in. Such runs can affect each other, so
a prediction may be wrong. It can spare a real run, but never proves a failure.
"""

import io
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judge.authoring.answers import answer as answer_from
from judge.authoring.generators import GeneratorRequest, build_generator, read_generated
from judge.checking.protocols import Call, adapter_for
from judge.engine.helper_program import HelperProgram
from judge.engine.output_check import check_output
from judge.engine.tasks.plain import PlainTask
from judge.format.shrink.by_choices import Generated
from judge.languages.program import Program
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import TestCase
from judge.model.programs import Helper
from judge.model.verdict import Verdict
from judge.sandbox.command import Outcome
from judge.stress.differential import DifferentialTester
from judge.stress.stand_ins import StandIns
from judge.stress.validators import SearchValidator

# One prediction in so many is checked by a real run. The solution's often are, so that a mistake
# which predictions hide is still found, only later.
_SOLUTION_CHECK_PERIOD = 10
_OTHER_CHECK_PERIOD = 200

_STAND_IN_CHECK_PERIOD = 40
"""One input in so many gets no stand-in, since a stand-in may hide what the real program does."""
_VALIDITY_CHECK_PERIOD = 10
"""While validity is assumed, the validators still get one small input in so many."""
_LARGEST_CHECKED_BYTES = 100_000


class Prediction(NamedTuple):
    """What the reference and the solution would probably print. Each is empty if unknown."""

    answer: bytes = b""
    output: bytes = b""
    agrees: bool = False
    """Whether the output would be accepted."""


class OutputPredictor:
    """Predicts the runs of one problem's generator, validators, solutions and checker."""

    def __init__(self, tester: DifferentialTester, stand_ins: StandIns) -> None:
        self.assumes_validity = False
        """Whether most inputs are predicted to be valid without asking the validators."""
        self._engine = tester.engine
        self._problem = tester.problem
        self._tester = tester
        self._stand_ins = stand_ins
        self._validator = SearchValidator(self._engine, self._problem)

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
            read_generated(self._problem, outcome)._replace(predicted=True)
            if outcome and outcome.succeeded
            else None
            for outcome in outcomes
        ]

    def predict_validity(self, inputs: Sequence[bytes]) -> list[bool]:
        """Predicts whether the validators accept each input. They may be spared some."""
        asked = [data for data in inputs if not self._is_assumed_valid(data)]
        refused = set(asked).difference(self.accepted_inputs(asked))
        return [data not in refused for data in inputs]

    def accepted_inputs(self, inputs: Sequence[bytes]) -> Sequence[bytes]:
        """Returns those that the validators accept, by predictions or else by real runs."""
        for helpers in self._validator.choices:
            program = self._engine.build_helper(self._problem, helpers[0])
            calls = (Call(helpers[0].args, {}, stdin=io.BytesIO(data)) for data in inputs)
            outcomes = self._predict_helper(program, calls)
            accepted = []
            for data, outcome in zip(inputs, outcomes, strict=True):
                unasked = helpers if outcome is None else helpers[1:]
                if (outcome and program.accepts_input(outcome)) or self._one_accepts(unasked, data):
                    accepted.append(data)
            inputs = accepted
        return inputs

    def _one_accepts(self, helpers: list[Helper], data: bytes) -> bool:
        return bool(helpers) and not self._validator.error_of_all(helpers, TestCase("", data))

    def _is_assumed_valid(self, data: bytes) -> bool:
        if not self.assumes_validity:
            return False
        return len(data) > _LARGEST_CHECKED_BYTES or zlib.crc32(data) % _VALIDITY_CHECK_PERIOD != 0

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
                self.is_accepted(TestCase("", data, answer), output)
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

    def is_accepted(self, test: TestCase, output: bytes) -> bool:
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
