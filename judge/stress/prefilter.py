"""Clears most random inputs by the sandbox's predictions, before any real run is spent.

This is the only module that uses predictions. They may be wrong, so they can clear an input, but
only real runs make it a counterexample.
"""

import io
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from judge.authoring.generators import GeneratorRequest, build_generator, read_generated
from judge.checking.protocols import Call, adapter_for
from judge.engine.helper_program import HelperProgram
from judge.engine.output_check import check_output
from judge.engine.tasks import kind_of
from judge.engine.tasks.plain import PlainTask
from judge.format.budget import OutOfBudgetError
from judge.format.shrink.by_choices import Generated
from judge.languages.program import Program
from judge.model.errors import JudgeError, UsageError
from judge.model.names import matches
from judge.model.problem import TestCase
from judge.model.programs import Helper
from judge.model.results import Counterexample
from judge.model.verdict import Verdict
from judge.sandbox.command import Command, Outcome
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import Draw, InputSource
from judge.stress.native_batch import NativeBatches

# Batches are small at first, as most mistakes show at once, and for slow programs, as the search
# cannot end in the middle of one.
_FIRST_BATCH, _LARGEST_BATCH = 4, 64
_BATCH_S, _MAKING_S = 0.15, 0.2
_LARGEST_SIZE = 1024
# One prediction in so many is checked by a real run. The solution's often are, so that a mistake
# which predictions hide is still found, only later.
_SOLUTION_CHECKS, _OTHER_CHECKS = 10, 200


class Prediction(NamedTuple):
    """What the reference and the solution would probably print; empty where that is unknown."""

    answer: bytes
    output: bytes
    agrees: bool = False


class Candidate(NamedTuple):
    """A random input, with as much about it as could be had quickly."""

    draw: Draw
    made: Generated | None = None
    seems_valid: bool = False
    prediction: Prediction | None = None

    @property
    def cleared(self) -> bool:
        return self.seems_valid and bool(self.prediction and self.prediction.agrees)


class Prefilter:
    def __init__(self, tester: DifferentialTester, source: InputSource) -> None:
        self._engine, self._problem, self._reference = (
            tester.engine,
            tester.problem,
            tester.reference,
        )
        self._native = NativeBatches(self._engine, self._problem)
        self._tester = tester
        self._source = source

    def candidates(self, program: Program | None, draws: Iterator[Draw]) -> Iterator[Candidate]:
        """Returns one for each draw, in order. Without a `program`, none is cleared."""
        size = _FIRST_BATCH

        def prefilter(batch: list[Draw]) -> list[Candidate]:
            nonlocal size
            began = time.perf_counter()
            found = self._with_inputs(batch)
            predictions = iter(self.predict(program, [c.made.data for c in found if c.made]))
            fitting = int(len(batch) * _BATCH_S / (time.perf_counter() - began))
            size = max(1, min(fitting, size + _FIRST_BATCH, _LARGEST_BATCH))
            return [c._replace(prediction=next(predictions)) if c.made else c for c in found]

        batches: Iterator[list[Draw]] = iter(lambda: list(islice(draws, size)), [])
        return chain.from_iterable(self._engine.map(prefilter, batches, ahead=2))

    def input_of(self, candidate: Candidate) -> Generated | None:
        """Returns what the source would probably make of the candidate's draw."""
        draw, made, seems_valid, _ = candidate
        if made and (seems_valid or not self._source.validation_error(made)):
            return made
        return None if made and not made.predicted else self._source.make(draw)

    def is_confirmed(self, draw: Draw, made: Generated) -> bool:
        """Says whether real runs agree with what `input_of` gave."""
        same = not made.predicted or self._source.unchecked(draw).data == made.data
        return same and not self._source.validator.program_error(TestCase("", made.data))

    def challenge(
        self, program: Program, data: bytes, prediction: Prediction
    ) -> Counterexample | None:
        """Makes the real runs that the prediction cannot spare. Raises ReferenceFailedError."""
        answer, output, agrees = prediction
        if agrees:
            return None
        case, counterexample = self._tester.case, self._tester.counterexample
        test = TestCase("", data, answer) if answer else case(data)
        try:
            found = None if self._passes(test, output) else counterexample(program, test)
        except JudgeError:
            if not (answer or output):
                raise
            return counterexample(program, case(data))  # perhaps the checker met a wrong prediction
        if found and answer and (real := case(data)) != test:
            return counterexample(program, real)
        return found

    def predict(self, program: Program | None, inputs: Sequence[bytes]) -> list[Prediction]:
        """Predicts both outputs or, without a `program`, only the answers."""
        if self._tester.lone_checker:  # its verdicts are only confirmed after real runs
            return [Prediction(b"", b"")] * len(inputs)
        reference = self._reference.program if self._reference else None
        answers = self._outputs(reference, inputs, _OTHER_CHECKS)
        outputs = self._outputs(program, inputs, _SOLUTION_CHECKS)
        if not self._tester.compares:  # then a run that ends well has passed
            return [Prediction(b"", output, bool(output)) for output in outputs]
        cases = list(zip(inputs, answers, outputs, strict=True))
        agreed = iter(self._agreement([case for case in cases if all(case[1:])]))
        return [Prediction(*case[1:], all(case[1:]) and next(agreed)) for case in cases]

    def clears(self, program: Program | None, tests: Sequence[TestCase]) -> list[bool]:
        """Predicts whether the program prints the very answers of these tests, held as bytes."""
        inputs = [test.input if isinstance(test.input, bytes) else b"" for test in tests]
        outputs = self._outputs(program, inputs, _SOLUTION_CHECKS)
        return [bool(out) and out == t.answer for t, out in zip(tests, outputs, strict=True)]

    def generated(
        self, generator: Helper, requests: Iterable[GeneratorRequest]
    ) -> list[Generated | None]:
        """Predicts what a generator prints for each request."""
        program = build_generator(self._engine, self._problem, generator)
        outcomes = self._outcomes(program, (each.call(generator) for each in requests))
        return [o and read_generated(self._problem, o)._replace(predicted=True) for o in outcomes]

    def _with_inputs(self, draws: Sequence[Draw]) -> list[Candidate]:
        """Makes the inputs that are quick to make. Any fault is left for `input_of` to meet."""
        source, deadline = self._source, time.monotonic() + _MAKING_S
        try:
            if source.generator:
                inputs = self.generated(source.generator, (GeneratorRequest(d.seed) for d in draws))
            else:
                quick = (d.size <= _LARGEST_SIZE and time.monotonic() < deadline for d in draws)
                inputs = [
                    source.unchecked(d) if q else None for d, q in zip(draws, quick, strict=True)
                ]
            valid = iter(self._validity([made.data for made in inputs if made]))
        except (JudgeError, UsageError, OutOfBudgetError):
            return list(map(Candidate, draws))
        return [
            Candidate(draw, made, bool(made and next(valid) and not source.format_error(made)))
            for draw, made in zip(draws, inputs, strict=True)
        ]

    def _validity(self, inputs: Sequence[bytes]) -> list[bool]:
        valid = [True] * len(inputs)
        for helper in self._problem.inputs.validators:
            if matches("", helper.tests):
                validator = self._engine.build_helper(self._problem, helper)
                calls = (Call(helper.args, {}, stdin=io.BytesIO(data)) for data in inputs)
                for index, outcome in enumerate(self._outcomes(validator, calls)):
                    valid[index] &= bool(outcome and validator.accepts_input(outcome))
        return valid

    def _outputs(
        self, program: Program | None, inputs: Sequence[bytes], checked_every: int
    ) -> list[bytes]:
        if program is None or kind_of(self._problem) is not PlainTask:
            return [b""] * len(inputs)
        task = PlainTask(self._engine, self._problem, program)
        commands = [task.command_for(io.BytesIO(data)) for data in inputs]
        outcomes = self._predictions(program, commands, checked_every)
        outputs = (each and each.succeeded and task.output_of(each) for each in outcomes)
        return [output.read() if output else b"" for output in outputs]

    def _predictions(
        self, program: Program, commands: list[Command], checked_every: int
    ) -> list[Outcome | None]:
        only_streams = not any(
            each.files or each.collect or each.argv != commands[0].argv for each in commands
        )
        if len(commands) > 1 and only_streams and (library := self._native.library_for(program)):
            return self._native.predict(library, commands)
        return self._engine.sandbox.predict(commands, checked_every)

    def prepare(self, programs: Iterable[Program]) -> None:
        """Compiles what the predictions for these programs need, before the clock starts."""
        for program in programs:
            self._native.library_for(program)

    def _agreement(self, cases: Sequence[tuple[bytes, bytes, bytes]]) -> list[bool]:
        """Predicts, for each input, answer and output, whether the output is accepted."""
        if not (helper := self._problem.checking.checker):
            return [self._passes(TestCase("", data, answer), out) for data, answer, out in cases]
        checker = self._engine.build_helper(self._problem, helper)

        def accepts(outcome: Outcome) -> bool:
            try:
                result = checker.result(outcome)
            except JudgeError:
                return False
            return result.verdict is Verdict.AC and not result.doubt

        calls = (adapter_for(helper).call(*map(io.BytesIO, case)) for case in cases)
        return [bool(each and accepts(each)) for each in self._outcomes(checker, calls)]

    def _outcomes(self, helper: HelperProgram, calls: Iterable[Call]) -> list[Outcome | None]:
        return self._predictions(helper.program, list(map(helper.command, calls)), _OTHER_CHECKS)

    def _passes(self, test: TestCase, output: bytes) -> bool:
        if not output or test.answer is None:
            return False
        if output == test.answer and not self._problem.checking.checker:
            return True
        result, _ = check_output(self._engine, self._problem, test, io.BytesIO(output))
        return result.verdict is Verdict.AC
