"""The files that `run` and `submit` write on request, such as `--junit FILE`."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.files import write_file
from judge.model.errors import UsageError
from judge.model.job import Job
from judge.model.results import SolutionResult


class ReportFormat(NamedTuple):
    """A kind of report file."""

    description: str
    """What the help calls it."""
    maker: str
    """The function from results to bytes, as `module:name`, so that it is imported only if used."""


REPORTS = {
    "junit": ReportFormat("JUnit XML", "judge.report.junit:junit_document"),
    "html": ReportFormat("a report for the browser", "judge.report.html:results_page"),
}
"""The formats, by the name of the option that asks for each."""


def requested_reports(args: argparse.Namespace) -> dict[Path, ReportFormat]:
    """Returns the format of each report file that the command line asks for."""
    reports = {}
    for option, report in REPORTS.items():
        path = getattr(args, option)
        if path:
            reports[path] = report
    return reports


def check_writable(args: argparse.Namespace) -> None:
    """Raises UsageError, before any time is spent, if a report's path cannot name a file."""
    for path in requested_reports(args):
        if path.is_dir():
            raise UsageError("is a folder", "Give the name of the file to write.", path)
        nearest_existing = next(parent for parent in path.absolute().parents if parent.exists())
        if not nearest_existing.is_dir():
            raise UsageError("cannot be written", "Give a path inside a folder.", path)


def check_nothing_is_lost(args: argparse.Namespace, jobs: Sequence[Job]) -> None:
    """Raises UsageError if a report would replace a solution, a spec, a helper or a test."""
    for report in requested_reports(args):
        if not report.exists():
            continue
        for job in jobs:
            if any(path.exists() and report.samefile(path) for path in _files_of(job)):
                raise UsageError("would be overwritten by the report", "Give another name.", report)


def write_reports(args: argparse.Namespace, results: Sequence[SolutionResult]) -> None:
    for path, report in requested_reports(args).items():
        from pkgutil import resolve_name

        make_report = resolve_name(report.maker)
        write_file(path, make_report(results))


def _files_of(job: Job) -> Iterator[Path]:
    """Yields the files that a job reads."""
    problem = job.problem
    yield job.solution.path
    if problem.location.spec_path:
        yield problem.location.spec_path
    for helper in (*problem.judging_programs, *problem.inputs.validators):
        yield helper.path
    for test in problem.tests:
        for part in (test.input, test.answer):
            if isinstance(part, Path):
                yield part
