"""Runs `run` and `submit` so that a job which cannot be judged does not stop the others."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from judge.app.judging import judge_jobs
from judge.app.problems import prepare_tests, require_toolchains
from judge.cli.context import Context
from judge.cli.judging import JudgingCommand
from judge.cli.left_out import ITEM_ERRORS, Failure, LeftOut
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict

Judged = Iterator[tuple[Job, SolutionResult]]
"""The jobs that could be judged, each with its result, as they finish."""


class SeveralJobs:
    """A `JudgingCommand` whose reports have a failed result for each item that was left out."""

    def __init__(
        self,
        context: Context,
        plan: Callable[[Context, LeftOut], list[Job]],
        show: Callable[[Context, list[Job], Judged], list[SolutionResult]],
        strict: bool,
    ) -> None:
        self._context = context
        self._plan = plan
        self._show = show
        self._strict = strict
        self._left_out = LeftOut(context)

    def main(self) -> int:
        command = JudgingCommand(self._plan_round, self._show_round, self._strict)
        code = command.main(self._context)
        return self._left_out.exit_code(code)

    def _plan_round(self, context: Context) -> list[Job]:
        self._left_out = LeftOut(context)  # with --watch, each round starts afresh
        jobs = self._with_tests_ready(context, self._plan(context, self._left_out))
        if self._strict and (len(jobs) > 1 or self._left_out.failures):
            check = partial(require_toolchains, context.session, on_event=context.progress)
            jobs = [job for job, _ in self._left_out.each(jobs, check, _name_of_job)]
        return jobs

    def _with_tests_ready(self, context: Context, jobs: list[Job]) -> list[Job]:
        def prepare(problem: Problem) -> None:
            prepare_tests(context.session, problem, context.options, context.progress)

        problems = list({id(job.problem): job.problem for job in jobs}.values())
        prepared = self._left_out.each(problems, prepare, _name_of_problem)
        ready = {id(problem) for problem, _ in prepared}
        return [job for job in jobs if id(job.problem) in ready]

    def _show_round(
        self, context: Context, jobs: list[Job], running: Iterator[SolutionResult]
    ) -> list[SolutionResult]:
        with ExitStack() as restarts:
            results = self._show(context, jobs, self._judged(context, jobs, running, restarts))
        failures = self._left_out.failures
        if failures:
            names = ", ".join(failure.name for failure in failures)
            context.say(context.style.wrap(f"Not judged: {names}"))
        return results + [self._as_result(failure) for failure in failures]

    def _judged(
        self,
        context: Context,
        jobs: list[Job],
        running: Iterator[SolutionResult],
        restarts: ExitStack,
    ) -> Judged:
        for position, job in enumerate(jobs):
            try:
                result = next(running)
            except ITEM_ERRORS as error:
                self._left_out.add(_name_of_job(job), error, among=len(jobs))
                # The error has ended the iterator, so the remaining jobs need a new one.
                remaining = jobs[position + 1 :]
                restart = judge_jobs(
                    context.session, remaining, context.options, self._strict, context.progress
                )
                running = restarts.enter_context(restart)
            else:
                yield job, result

    def _as_result(self, failure: Failure) -> SolutionResult:
        verdict = Verdict.JE if failure.is_judge_error else Verdict.SKIP
        return SolutionResult("", failure.name, "", verdict, message=failure.message, ok=False)


def _name_of_job(job: Job) -> str:
    return str(job.solution.path).removeprefix(f"{job.problem.location.workspace}/")


def _name_of_problem(problem: Problem) -> str:
    return str(problem.location.owner or problem.id)
