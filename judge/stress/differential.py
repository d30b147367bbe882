"""Runs a solution against the reference, on inputs that are not stored."""

from dataclasses import dataclass, replace

from judge.authoring.answers import answer
from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.languages.program import Program
from judge.model.errors import JudgeError
from judge.model.problem import Problem, TestCase
from judge.model.results import Counterexample
from judge.model.verdict import Verdict

_KEPT_OUTPUT = 64 << 20
_SMALL_BYTES = 2000
_HASTY_S = 0.4


@dataclass
class DifferentialTester:
    engine: Engine
    problem: Problem
    reference: Runner | None
    """Without one, a run fails only by a crash or a limit, or by an interactor's word."""
    is_hasty: bool = False
    """Whether the reference is quick on most small inputs, so that a slow one is given up."""

    @property
    def compares(self) -> bool:
        return bool(self.reference or self.problem.has_dialogue)

    def case(self, data: bytes) -> TestCase:
        """Returns the input with the reference's answer. Raises ReferenceFailedError."""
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
        runner = Runner(self.engine, replace(self.problem, answers_optional=True), program)
        with runner.execute(test, record=record) as run:
            result = runner.conclude(test, run)
            if result.verdict is Verdict.JE:
                raise JudgeError(result.message)
            if not result.verdict.failed:
                return None
            run.output.seek(0)
            data, expected = (each if isinstance(each, bytes) else b"" for each in test[1:])
            return Counterexample(data, expected, run.output.read(_KEPT_OUTPUT), result)
