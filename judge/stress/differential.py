"""Runs a solution on one input, and judges its output against that of the reference."""

from dataclasses import dataclass, field, replace

from judge.authoring.answers import answer
from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.engine.tasks.task_type import Execution
from judge.languages.program import Program
from judge.model.errors import JudgeError, MachineError, UnclearCheckerError
from judge.model.problem import Problem, TestCase
from judge.model.results import Counterexample, TestResult
from judge.model.units import MIB
from judge.model.verdict import Verdict
from judge.stress.lone_checker import LoneChecker

_KEPT_OUTPUT_BYTES = 64 * MIB
_SMALL_INPUT_BYTES = 2000
_SHORT_TIMEOUT_S = 0.4


@dataclass
class DifferentialTester:
    """Makes the real runs of a stress test, from which all of its verdicts come."""

    engine: Engine
    problem: Problem
    reference: Runner | None
    """The solution that gives the answers. None if there is none, or no answer is needed."""
    reference_is_quick: bool = False
    """Whether the reference has proved quick. It then gets a short timeout on small inputs."""
    lone_checker: LoneChecker | None = None
    """The checker, if it is to judge outputs although there is no reference."""
    uses_predictions: bool = True
    """Whether the prefilter may predict the runs of solutions and of the reference."""
    seconds_by_input: dict[int, float] = field(default_factory=dict)
    """By the hash of each input that is not small, the longest CPU time of a run that passed."""

    @property
    def has_opponent(self) -> bool:
        """Says whether a reference or an interactor runs on each input too."""
        return self.reference is not None or self.problem.task.has_dialogue

    @property
    def compares(self) -> bool:
        """Says whether a wrong answer can be noticed, and not only a crash or a broken limit."""
        return self.has_opponent or self.lone_checker is not None

    def answered(self, data: bytes) -> TestCase:
        """Returns a test of this input, with the reference's answer if there is a reference.

        Raises ReferenceFailedError.
        """
        test = TestCase("", data)
        if self.reference is None:
            return test
        reference = self.reference
        if self.reference_is_quick and len(data) < _SMALL_INPUT_BYTES:
            reference = self._with_short_timeout(reference)
        return test._replace(answer=answer(reference, test))

    def _with_short_timeout(self, reference: Runner) -> Runner:
        limits = self.problem.limits_for(reference.program.language.id)
        limits = limits._replace(time_s=min(limits.time_s, _SHORT_TIMEOUT_S))
        return reference._replace(problem=replace(self.problem, limits=limits, language_limits={}))

    def counterexample(
        self, program: Program, test: TestCase, record: bool = False
    ) -> Counterexample | None:
        """Runs the program on a test that is held as bytes. Returns None if it passes.

        A test without an answer is judged by the lone checker, if there is one. With `record`,
        the dialogue with an interactor is kept.
        """
        lone_checker = self.lone_checker if test.answer is None else None
        return self._run(program, test, lone_checker, record=record)

    def crash(self, program: Program, data: bytes) -> Counterexample | None:
        """Runs the program on an input, and returns the failure only if it is a runtime error."""
        failure = self._run(program, TestCase("", data), lone_checker=None, record=False)
        if failure and failure.result.verdict is Verdict.RE:
            return failure
        return None

    def _run(
        self, program: Program, test: TestCase, lone_checker: LoneChecker | None, *, record: bool
    ) -> Counterexample | None:
        if lone_checker:
            test = test._replace(answer=b"")
        runner = Runner(self.engine, self._problem_for(test), program)
        with runner.execute(test, record=record) as run:
            if lone_checker and run.result is None:
                result = _conclude_without_answer(lone_checker, runner, test, run)
            else:
                result = runner.conclude(test, run)
            if result.verdict is Verdict.JE:
                raise _error_of(result)
            if not result.verdict.failed:
                if not program.sanitized:
                    self._note_time(test, result.time_s)
                return None
            return Counterexample(
                input=test.input if isinstance(test.input, bytes) else b"",
                expected=test.answer if isinstance(test.answer, bytes) else b"",
                output=_output_of(run),
                result=result,
            )

    def _note_time(self, test: TestCase, seconds: float) -> None:
        if isinstance(test.input, bytes) and len(test.input) >= _SMALL_INPUT_BYTES:
            key = hash(test.input)
            self.seconds_by_input[key] = max(seconds, self.seconds_by_input.get(key, 0))

    def _problem_for(self, test: TestCase) -> Problem:
        """Returns the problem, set to look only for crashes and limits if the answer is missing."""
        checking = self.problem.checking._replace(answers_optional=True)
        if test.answer is None and self.problem.has_answers:
            checking = checking._replace(checker=None)
        return replace(self.problem, checking=checking)


def _error_of(result: TestResult) -> JudgeError:
    """Turns a JE back into the class of error that caused it, by which the search reacts."""
    for error_class in (MachineError, UnclearCheckerError):
        if result.unknown is error_class.cause:
            return error_class(result.message)
    return JudgeError(result.message)


def _output_of(run: Execution) -> bytes:
    run.output.seek(0)
    return run.output.read(_KEPT_OUTPUT_BYTES)


def _conclude_without_answer(
    checker: LoneChecker, runner: Runner, test: TestCase, run: Execution
) -> TestResult:
    """Gives a run the lone checker's verdict. Raises CheckerNeedsAnswerError."""
    try:
        result = runner.conclude(test, run)
    except JudgeError as error:
        checker.explain_failure(test, _output_of(run), error)
        raise
    if result.verdict in (Verdict.AC, Verdict.WA, Verdict.PA):
        checker.confirm(test, _output_of(run), result.verdict)
    if result.evidence is None:
        return result
    # The empty answer file must not be shown as the expected output.
    return replace(result, evidence=result.evidence._replace(expected=None))
