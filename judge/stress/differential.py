"""Runs a solution against the reference, on inputs that are not stored."""

from dataclasses import dataclass, replace

from judge.authoring.answers import answer
from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.engine.tasks.task_type import Execution
from judge.languages.program import Program
from judge.model.errors import JudgeError
from judge.model.problem import Problem, TestCase
from judge.model.results import Counterexample, TestResult
from judge.model.verdict import Verdict
from judge.stress.lone_checker import LoneChecker

_KEPT_OUTPUT = 64 << 20
_SMALL_BYTES = 2000
_HASTY_S = 0.4


@dataclass
class DifferentialTester:
    engine: Engine
    problem: Problem
    reference: Runner | None
    """Without one, a run fails only by a crash or a limit, or by a checker or an interactor."""
    is_hasty: bool = False
    """Whether the reference is quick on most small inputs, so that a slow one is given up."""
    lone_checker: LoneChecker | None = None
    """The checker, if it is to judge outputs although there is no reference."""

    @property
    def has_opponent(self) -> bool:
        """Whether a reference or an interactor runs on each input too."""
        return bool(self.reference or self.problem.task.has_dialogue)

    @property
    def compares(self) -> bool:
        """Whether a wrong answer can be noticed."""
        return self.has_opponent or self.lone_checker is not None

    def case(self, data: bytes) -> TestCase:
        """Returns the input with the reference's answer. Raises ReferenceFailedError."""
        if self.lone_checker:
            return TestCase("", data, b"")
        test, reference = TestCase("", data), self.reference
        if reference and self.is_hasty and len(data) < _SMALL_BYTES:
            limits = self.problem.limits_for(reference.program.language.id)
            short = limits._replace(time_s=min(limits.time_s, _HASTY_S))
            reference = reference._replace(
                problem=replace(self.problem, limits=short, language_limits={})
            )
        return test._replace(answer=answer(reference, test)) if reference else test

    def counterexample(
        self, program: Program, test: TestCase, record: bool = False
    ) -> Counterexample | None:
        """Runs the program on the test, and returns None if it passes."""
        problem = replace(
            self.problem, checking=self.problem.checking._replace(answers_optional=True)
        )
        if test.answer is None and problem.has_answers:
            problem = replace(
                problem, checking=problem.checking._replace(checker=None)
            )  # only crashes and limits are looked for
        runner = Runner(self.engine, problem, program)
        with runner.execute(test, record=record) as run:
            if self.lone_checker and test.answer == b"" and run.result is None:
                result = _conclude_without_answer(self.lone_checker, runner, test, run)
            else:
                result = runner.conclude(test, run)
            if result.verdict is Verdict.JE:
                raise JudgeError(result.message)
            if not result.verdict.failed:
                return None
            data, expected = (
                each if isinstance(each, bytes) else b"" for each in (test.input, test.answer)
            )
            return Counterexample(data, expected, _output_of(run), result)


def _output_of(run: Execution) -> bytes:
    run.output.seek(0)
    return run.output.read(_KEPT_OUTPUT)


def _conclude_without_answer(
    checker: LoneChecker, runner: Runner, test: TestCase, run: Execution
) -> TestResult:
    """Gives a run the checker's verdict. Raises CheckerNeedsAnswerError."""
    try:
        result = runner.conclude(test, run)
    except JudgeError as error:
        checker.explain_failure(test, _output_of(run), error)
        raise
    if result.verdict in (Verdict.AC, Verdict.WA, Verdict.PA):
        checker.confirm(test, _output_of(run), result.verdict)
    return replace(result, evidence=result.evidence and result.evidence._replace(expected=None))
