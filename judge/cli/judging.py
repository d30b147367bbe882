"""What `run` and `submit` share: rounds of judging, report files and the exit code."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.app.judging import judge_jobs
from judge.cli import exits
from judge.cli.arguments import report_files
from judge.cli.context import Context
from judge.files import write_file
from judge.model.errors import UsageError
from judge.model.events import Listener
from judge.model.job import Job
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict


class JudgingCommand(NamedTuple):
    """What sets `run` and `submit` apart."""

    plan: Callable[[Context], list[Job]]
    show: Callable[[Context, list[Job], Iterator[SolutionResult]], list[SolutionResult]]
    strict: bool
    """Whether a solution that cannot be run here is an error, and not SKIP."""

    def main(self, context: Context) -> int:
        for path in report_files(context.args):
            _check_writable(path)
        if context.args.watch:
            from judge.cli.watch import keep_judging

            keep_judging(context, self.plan, self.one_round)
        results = self.one_round(context, self.plan(context), context.progress)
        if any(result.verdict is Verdict.JE for result in results):
            return exits.JUDGE_ERROR
        return exits.OK if all(result.ok for result in results) else exits.UNEXPECTED

    def one_round(
        self, context: Context, jobs: list[Job], on_event: Listener
    ) -> list[SolutionResult]:
        for path in filter(Path.exists, report_files(context.args)):
            _check_not_used(path, jobs)
        with judge_jobs(context.session, jobs, context.options, self.strict, on_event) as running:
            results = self.show(context, jobs, running)
        _write_reports(context, results)
        return results


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise UsageError("is a folder", "Give the name of the file to write.", path)
    if not next(parent for parent in path.absolute().parents if parent.exists()).is_dir():
        raise UsageError("cannot be written", "Give a path inside a folder.", path)


def _check_not_used(report: Path, jobs: list[Job]) -> None:
    for job in jobs:
        problem = job.problem
        helpers = (*problem.judging_programs, *problem.inputs.validators)
        used = [job.solution.path, problem.location.spec_path, *(each.path for each in helpers)]
        used += (each for test in problem.tests for each in test[1:] if isinstance(each, Path))
        if any(each and each.exists() and report.samefile(each) for each in used):
            raise UsageError("would be overwritten by the report", "Give another name.", report)


def _write_reports(context: Context, results: list[SolutionResult]) -> None:
    for path, maker in report_files(context.args).items():
        from pkgutil import resolve_name

        write_file(path, resolve_name(maker)(results))
    if context.args.json:
        from judge.report.json_report import results_document

        context.say_json(results_document(results, context.session.protections.in_force))
