"""`judge run`"""

import argparse
import time
from collections.abc import Iterator
from itertools import groupby

from judge.app.judging import stored_jobs
from judge.cli import arguments, judging
from judge.cli.context import Context
from judge.model.errors import UsageError
from judge.model.job import Job
from judge.model.names import matches
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.units import format_score
from judge.model.verdict import Verdict
from judge.report import failure, terminal
from judge.report.style import Style


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help="default: all")
    arguments.add_shared(parser, *arguments.JUDGING)


def main(context: Context) -> int:
    return judging.JudgingCommand(_plan, _show, strict=False).main(context)


def _plan(context: Context) -> list[Job]:
    args = context.args
    problems = context.load_all(args.problems)
    if args.test and any(_has_chosen_tests(problem, args.test) for problem in problems):
        problems = [problem for problem in problems if _has_chosen_tests(problem, args.test)]
    for problem in [each for each in problems if each.interactive and not each.interactor]:
        context.warn(f"{problem.id} is left out: it is interactive, and has no interactor")
        problems.remove(problem)
    empty = [problem for problem in problems if not problem.solutions]
    for problem in empty:
        hint = context.command_line("submit", problem.id, "FILE")
        if args.problems or len(empty) == len(problems):
            problem.chosen_tests()
            raise UsageError(f"{problem.id} has no solutions", f"Judge one with: {hint}")
        context.warn(f"{problem.id} has no solutions; judge one with: {hint}")
    jobs = stored_jobs(context.session, problems, args.language)
    return [job._replace(explain=bool(args.verbose)) for job in jobs]


def _has_chosen_tests(problem: Problem, globs: list[str]) -> bool:
    return any(matches(test.name, globs) for test in problem.tests)


def _show(
    context: Context, jobs: list[Job], running: Iterator[SolutionResult]
) -> list[SolutionResult]:
    if context.args.json:
        return list(running)
    import tabulate  # noqa: F401  # now, while the tests run, since its import is slow

    style = context.style
    everything: list[SolutionResult] = []
    for _, group in groupby(jobs, lambda job: id(job.problem)):
        problem = (own := list(group))[0].problem
        results = [next(running) for _ in own]
        tests = max(len(result.tests) for result in results) or len(problem.tests)
        context.say(
            terminal.heading(problem, tests, style), terminal.solutions_table(results, style)
        )
        if any(result.subtasks for result in results):
            context.say("", terminal.subtask_matrix(results, style))
        notes = dict.fromkeys(
            _note(result, style, context.args.verbose, context.args.debug) for result in results
        )
        context.say(*filter(None, notes), "")
        everything += results
    context.say(terminal.total(everything, time.monotonic() - context.started, style))
    return everything


def _note(result: SolutionResult, style: Style, verbose: bool, debug: bool) -> str:
    """Returns what the table cannot say."""
    test = result.first_failure
    if result.verdict is Verdict.SKIP:
        return style.wrap(f"SKIP: {result.message}")
    if result.ok and not (verbose and test):
        close = [each.name for each in result.tests if each.close_to_limit]
        return (
            style.wrap(f"{result.solution}: close to the time limit on {close[0]}") if close else ""
        )
    line = f"{result.solution}: expected {result.expected}, got {result.verdict}"
    if result.subtasks or 0 < result.score < result.max_score:
        line += f" with {format_score(result.score)} points"
    blocks = [style.wrap(line)]
    if test and verbose:
        blocks = ["", *blocks, failure.failure(test, style, debug)]
    elif test:
        blocks.append(style.wrap(f"{test.name}: {test.message}", "  "))
    if more := result.message.removeprefix(test.message if test else "").strip():
        blocks.append(style.wrap(more, "  "))
    return "\n".join(blocks)
