"""What `run` and `submit` share: rounds of judging, report files and the exit code."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from judge.cli import exits
from judge.cli.context import Context
from judge.engine.engine import Engine, Job
from judge.files import write_file
from judge.model.errors import UsageError
from judge.model.events import Listener, Stage
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report import style

Plan = Callable[[Context], list[Job]]
Show = Callable[[Context, list[Job], Iterator[SolutionResult]], list[SolutionResult]]


def judge_and_report(args: argparse.Namespace, plan: Plan, show: Show, strict: bool) -> int:
    """With `strict`, a solution that cannot be run here is an error, and not SKIP."""
    for path in filter(None, (args.junit, args.html)):
        _check_writable(path)
    if args.watch:
        from judge.cli.watch import keep_judging

        return keep_judging(args, plan, show, strict)
    context = Context(args)
    return exit_code(one_round(context, plan(context), show, strict))


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise UsageError("is a folder", "Give the name of the file to write.", path)
    if not next(parent for parent in path.absolute().parents if parent.exists()).is_dir():
        raise UsageError("cannot be written", "Give a path inside a folder.", path)


def one_round(
    context: Context, jobs: list[Job], show: Show, strict: bool, listener: Listener | None = None
) -> list[SolutionResult]:
    with context.engine(listener) as engine:
        checks = engine.pool.map(partial(_check_toolchains, engine), jobs * strict, len(jobs))
        problems = {id(job.problem): job.problem for job in jobs}.values()
        sizes = {id(problem): len(engine.chosen_tests(problem)) for problem in problems}
        for problem in problems:
            engine.prepare(problem)
        steps = sum(sizes[id(job.problem)] for job in jobs)
        context.progress(Stage("judging", steps, counts_tests=True))
        running = engine.judge_all(jobs)
        if not context.args.json:
            style.load_tabulate()
        list(checks)
        results = show(context, jobs, running)
        _write_reports(context, engine, results)
    return results


def _check_toolchains(engine: Engine, job: Job) -> None:
    builder = engine.builds.builder
    builder.toolchain(engine.builds.language_of(job.problem, job.solution))
    for helper in job.problem.referees:
        builder.toolchain(builder.languages.detect(helper.path, is_helper=True))


def _write_reports(context: Context, engine: Engine, results: list[SolutionResult]) -> None:
    args = context.args
    files = {}
    if args.junit:
        from judge.report.junit import junit_document

        files[args.junit] = junit_document(results)
    if args.html:
        from judge.report.html import results_page

        files[args.html] = results_page(results)
    for path, content in files.items():
        write_file(path, content)
    if args.json:
        from judge.report.json_report import results_document

        context.say_json(results_document(results, engine.sandbox.protections.in_force))


def exit_code(results: Sequence[SolutionResult]) -> int:
    if any(result.verdict is Verdict.JE for result in results):
        return exits.JUDGE_ERROR
    return exits.OK if all(result.ok for result in results) else exits.UNEXPECTED
