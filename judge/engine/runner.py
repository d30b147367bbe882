"""Runs one program on one test, and gives the run its verdict."""

import contextlib
from typing import NamedTuple

from judge.checking.protocols import CheckResult
from judge.engine import limits as limit_rules
from judge.engine.engine import Engine
from judge.engine.evidence import for_failure
from judge.engine.output_check import check_output, check_without_answer
from judge.engine.tasks import kind_of
from judge.engine.tasks.task_type import Execution, TaskType
from judge.languages.program import Program
from judge.model.errors import JudgeError
from judge.model.hints import Hint, with_hints
from judge.model.problem import Problem, TestCase
from judge.model.results import KEPT_OUTPUT_BYTES, Evidence, TestResult
from judge.model.units import MIB
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict

_SHOWN_STDERR = 2000
_SHOWN_STDERR_WHEN_DEBUGGING = 1 << 16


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
        run = task.run(test, careful=False, record=record)
        if limit_rules.may_have_been_killed_from_outside(run.outcome, task.limits):
            run.close()
            run = task.run(test, careful=True, record=record)
        if settle and limit_rules.needs_second_look(run.outcome, task.limits):
            run = _settled(task, test, run, record)
        return contextlib.closing(run)

    def conclude(self, test: TestCase, run: Execution) -> TestResult:
        """Gives a run its verdict, with the evidence for a failure. Raises JudgeError."""
        task = self.task(test)
        result, evidence = self._check(task, test, run)
        if run.outcome.stderr:
            width = _SHOWN_STDERR_WHEN_DEBUGGING if self.engine.options.debug else _SHOWN_STDERR
            evidence = evidence._replace(stderr=self.program.said(run.outcome, width))
        message = result.message
        found: tuple[Hint, ...] = ()
        if result.verdict is not Verdict.AC:
            found = _hints_for(task.problem, test, run, result.verdict)
            message = with_hints(message, found)
            evidence = for_failure(evidence, task, test, run, result.verdict)
        if self.program.sanitized and result.verdict is Verdict.RE:
            from judge.engine.sanitizer import describe_crash

            evidence = evidence._replace(crash=describe_crash(self.program, run.outcome.stderr))
            message = evidence.crash or message
        return TestResult(
            test.name,
            result.verdict,
            time_s=run.outcome.cpu_s,
            wall_s=run.outcome.wall_s,
            memory_mib=run.outcome.memory_bytes / MIB,
            message=message,
            share=result.share,
            close_to_limit=run.close_to_limit,
            evidence=evidence if any(evidence) else None,
            output=_kept_output(task, run),
            unchecked=result.unknown is Unknown.NO_ANSWER,
            unknown=result.unknown,
            hints=found,
        )

    def _check(
        self, task: TaskType, test: TestCase, run: Execution
    ) -> tuple[CheckResult, Evidence]:
        """Returns the verdict and, from a built-in comparison, the place of the difference."""
        evidence = Evidence()
        if run.result:
            result = run.result
        elif task.problem.is_unchecked(test):
            crash = limit_rules.thread_failure(self.program, run.outcome)
            result = crash or check_without_answer(self.engine, task.problem, test, run.output)
        else:
            result, evidence = check_output(self.engine, task.problem, test, run.output)
        if result.verdict is Verdict.WA and not task.has_dialogue:
            # The output may be wrong only because the thread that was to print it crashed.
            result = limit_rules.thread_failure(self.program, run.outcome) or result
        return result, evidence


def _settled(task: TaskType, test: TestCase, first: Execution, record: bool) -> Execution:
    """Repeats a run that was near a limit, and returns the one of the two that is to count."""
    second = task.run(test, careful=True, record=record)
    # Disturbance only adds time, so of two cold runs the quicker is the truer.
    if not first.outcome.warm and first.outcome.cpu_s < second.outcome.cpu_s:
        kept, dropped = first, second
    else:
        kept, dropped = second, first
    dropped.close()
    is_close = limit_rules.is_close_to_time_limit(kept.outcome, task.limits)
    return kept._replace(close_to_limit=is_close)


def _hints_for(
    problem: Problem, test: TestCase, run: Execution, verdict: Verdict
) -> tuple[Hint, ...]:
    from judge.engine import hints

    hint = hints.about_test(problem, test, verdict, run.output, run.outcome.stderr)
    return (hint,) if hint else ()


def _kept_output(task: TaskType, run: Execution) -> str:
    if task.has_dialogue:
        return ""
    run.output.seek(0)
    return run.output.read(KEPT_OUTPUT_BYTES).decode(errors="replace")
