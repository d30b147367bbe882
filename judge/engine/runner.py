"""Runs one program on one test, and checks its output."""

import contextlib
from typing import NamedTuple

from judge.checking import locate
from judge.engine import hints
from judge.engine import limits as limit_rules
from judge.engine.engine import Engine
from judge.engine.full_evidence import widened
from judge.engine.output_check import check_output, check_without_answer, file_chunks, stream_chunks
from judge.engine.tasks import kind_of
from judge.engine.tasks.task_type import Execution, TaskType
from judge.languages.program import Program
from judge.model.errors import JudgeError
from judge.model.problem import Problem, TestCase
from judge.model.results import KEPT_OUTPUT_BYTES, Evidence, TestResult
from judge.model.units import MIB
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict

_ALL_STDERR = 1 << 16
_UNKNOWN_BY_VERDICT = {Verdict.SKIP: Unknown.NO_ANSWER, Verdict.JE: Unknown.JUDGE_ERROR}


class Runner(NamedTuple):
    """Runs a built solution on tests of a problem, whatever its kind of task."""

    engine: Engine
    problem: Problem
    program: Program

    def task(self, test: TestCase) -> TaskType:
        """Returns the task with the test's overrides applied. A test without a name has none."""
        problem = self.problem.for_test(test.name) if test.name else self.problem
        return kind_of(problem)(self.engine, problem, self.program)

    def judge(self, test: TestCase, record: bool = False) -> TestResult:
        """Runs a test and checks the output. With `record`, the evidence has any dialogue."""
        try:
            with self.execute(test, record=record) as run:
                return self.conclude(test, run)
        except JudgeError as error:
            return TestResult(test.name, Verdict.JE, message=str(error), unknown=error.cause)
        except OSError as error:
            return TestResult(test.name, Verdict.JE, message=str(error), unknown=Unknown.MACHINE)

    def execute(
        self, test: TestCase, settle: bool = True, record: bool = False
    ) -> contextlib.closing[Execution]:
        """Runs a test, and returns the run for use in a `with` block.

        With `settle`, a run near a limit is repeated alone and in a new interpreter.
        """
        task = self.task(test)
        run = task.run(test, False, record)
        if limit_rules.may_have_been_killed_from_outside(run.outcome, task.limits):
            run.close()
            run = task.run(test, True, record)
        if not (settle and limit_rules.needs_second_look(run.outcome, task.limits)):
            return contextlib.closing(run)
        again = task.run(test, True, record)
        # Disturbance only adds time, so of two like runs the quicker is the truer.
        if not run.outcome.warm and run.outcome.cpu_s < again.outcome.cpu_s:
            run, again = again, run
        run.close()
        close = limit_rules.is_close_to_time_limit(again.outcome, task.limits)
        return contextlib.closing(again._replace(close_to_limit=close))

    def conclude(self, test: TestCase, run: Execution) -> TestResult:
        """Gives a run its verdict, with the evidence for a failure. Raises JudgeError."""
        task, program, outcome = self.task(test), self.program, run.outcome
        problem, debug = task.problem, self.engine.options.debug
        result, evidence = run.result, Evidence()
        if result is None and problem.is_unchecked(test):
            result = hints.thread_failure(program, outcome)
            if result is None:
                result = check_without_answer(self.engine, problem, test, run.output)
        unchecked = result is not None and result.verdict is Verdict.SKIP
        if result is None:
            result, evidence = check_output(self.engine, problem, test, run.output)
        if result.verdict is Verdict.WA and not task.has_dialogue:
            result = hints.thread_failure(program, outcome) or result
        if outcome.stderr:
            evidence = evidence._replace(
                stderr=program.said(outcome, _ALL_STDERR if debug else 2000)
            )
        if result.verdict is not Verdict.AC:
            if hint := hints.about_test(problem, test, result.verdict, run.output, outcome.stderr):
                result = result._replace(message=f"{result.message}\n{hint}")
            opening = locate.opening(file_chunks(problem, test.input)())
            evidence = evidence._replace(input=opening, dialogue=run.dialogue)
            if evidence.output is None and not task.has_dialogue:
                expected = locate.opening(file_chunks(problem, test.answer)(), 6)
                evidence = evidence._replace(
                    expected=None if problem.is_unchecked(test) else expected,
                    output=locate.opening(stream_chunks(run.output)(), 40 if unchecked else 6),
                )
            if self.engine.options.for_pages:
                texts = (file_chunks(problem, each) for each in (test.input, test.answer))
                evidence = widened(evidence, next(texts), next(texts), stream_chunks(run.output))
        if program.sanitized and result.verdict is Verdict.RE:
            from judge.engine.sanitizer import describe_crash

            evidence = evidence._replace(crash=describe_crash(program, outcome.stderr))
            result = result._replace(message=evidence.crash or result.message)
        run.output.seek(0)
        return TestResult(
            test.name,
            result.verdict,
            outcome.cpu_s,
            outcome.wall_s,
            outcome.memory_bytes / MIB,
            result.message,
            result.share,
            run.close_to_limit,
            evidence if any(evidence) else None,
            ""
            if task.has_dialogue
            else run.output.read(KEPT_OUTPUT_BYTES).decode(errors="replace"),
            _UNKNOWN_BY_VERDICT.get(result.verdict),
        )
