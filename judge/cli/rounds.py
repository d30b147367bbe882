"""A round of `run` or `submit`: plan the jobs, judge them, show the results, write the reports.

A job that cannot be judged does not stop the others. It is left out, and the reports get a failed
result in its place.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from judge.app.judging import judge_jobs
from judge.app.problems import prepare_tests, require_toolchains
from judge.cli import report_files
from judge.cli.context import Context
from judge.cli.left_out import ITEM_ERRORS, LeftOut, LeftOutItem
from judge.model.events import Listener
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict

Judged = Iterator[tuple[Job, SolutionResult]]
"""The jobs that could be judged, each with its result, in order and as they finish."""


class JudgingCommand(NamedTuple):
    """The steps in which `run` and `submit` differ."""

    plan: Callable[[Context, LeftOut], list[Job]]
    """Turns the command line into jobs."""
    show: Callable[[Context, list[Job], Judged], list[SolutionResult]]
    """Prints the results of the planned jobs as they come, and returns them."""
    strict: bool
    """Whether a solution that cannot be run on this machine is an error, and not SKIP."""


class Round:
    """One pass over a command's jobs. They are planned when it is made, and run by `judge`."""

    def __init__(self, context: Context, command: JudgingCommand) -> None:
        self._context = context
        self._command = command
        self.left_out = LeftOut(context)
        planned = command.plan(context, self.left_out)
        self.jobs = self._jobs_with_toolchains(self._jobs_with_tests(planned))

    def judge(self, on_event: Listener) -> list[SolutionResult]:
        """Judges the jobs and reports on them. What was left out comes last in the results."""
        context = self._context
        report_files.check_nothing_is_lost(context.args, self.jobs)
        with ExitStack() as engines:

            def start(jobs: Sequence[Job]) -> Iterator[SolutionResult]:
                strict = self._command.strict
                running = judge_jobs(context.session, jobs, context.options, strict, on_event)
                return engines.enter_context(running)

            judged = self._pair_with_jobs(start(self.jobs), restart=start)
            results = self._command.show(context, self.jobs, judged)
        failures = self.left_out.failures
        if failures:
            names = ", ".join(failure.name for failure in failures)
            context.say(context.style.wrap(f"Not judged: {names}"))
        results += [_as_result(failure) for failure in failures]
        self._write_reports(results)
        return results

    def _jobs_with_tests(self, jobs: list[Job]) -> list[Job]:
        """Prepares each problem's tests, and leaves out the problems for which that fails."""
        context = self._context

        def prepare(problem: Problem) -> None:
            prepare_tests(context.session, problem, context.options, context.progress)

        # Problems are told apart by identity: they cannot be hashed, and two may share a name.
        problems = {id(job.problem): job.problem for job in jobs}
        prepared = self.left_out.each(list(problems.values()), prepare, _name_of_problem)
        ready = {id(problem) for problem, _ in prepared}
        return [job for job in jobs if id(job.problem) in ready]

    def _jobs_with_toolchains(self, jobs: list[Job]) -> list[Job]:
        """For a strict command, leaves out the jobs that lack a compiler or an interpreter."""
        # A single job is checked while it is being judged, which is faster.
        is_single_job = len(jobs) <= 1 and not self.left_out.failures
        if is_single_job or not self._command.strict:
            return jobs

        def check(job: Job) -> None:
            require_toolchains(self._context.session, job, self._context.progress)

        return [job for job, _ in self.left_out.each(jobs, check, _name_of_job)]

    def _pair_with_jobs(
        self,
        results: Iterator[SolutionResult],
        restart: Callable[[Sequence[Job]], Iterator[SolutionResult]],
    ) -> Judged:
        """Yields each job with its result, and leaves out a job whose result is an error."""
        for position, job in enumerate(self.jobs):
            try:
                result = next(results)
            except ITEM_ERRORS as error:
                self.left_out.add(_name_of_job(job), error, among=len(self.jobs))
                # The error has ended the iterator, so the remaining jobs need a new one.
                results = restart(self.jobs[position + 1 :])
            else:
                yield job, result

    def _write_reports(self, results: Sequence[SolutionResult]) -> None:
        context = self._context
        report_files.write_reports(context.args, results)
        if context.args.json:
            from judge.report.json_report import results_document

            context.say_json(results_document(results, context.session.protections.in_force))


def _as_result(failure: LeftOutItem) -> SolutionResult:
    """Returns the result that stands in the reports for something that was left out."""
    return SolutionResult(
        problem="",
        solution=failure.name,
        language="",
        verdict=Verdict.JE if failure.is_judge_error else Verdict.SKIP,
        message=failure.message,
        ok=False,
        unknown=failure.reason,
    )


def _name_of_job(job: Job) -> str:
    return str(job.solution.path).removeprefix(f"{job.problem.location.workspace}/")


def _name_of_problem(problem: Problem) -> str:
    return str(problem.location.owner or problem.id)
