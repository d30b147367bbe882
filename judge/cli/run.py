"""`judge run`"""

import argparse
import time
from collections.abc import Iterator

from judge.app.judging import stored_jobs
from judge.app.problems import require_tests
from judge.cli import arguments
from judge.cli.context import Context
from judge.cli.left_out import LeftOut, problem_id
from judge.cli.several_jobs import Judged, SeveralJobs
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
    return SeveralJobs(context, _plan, _show, strict=False).main()


def _plan(context: Context, left_out: LeftOut) -> list[Job]:
    args = context.args
    problems = left_out.load_problems(args.problems)
    if args.test and any(_has_chosen_tests(problem, args.test) for problem in problems):
        problems = [problem for problem in problems if _has_chosen_tests(problem, args.test)]
    for problem in [
        each for each in problems if each.task.is_marked_interactive and not each.task.interactor
    ]:
        context.warn(f"{problem.id} is left out: it is interactive, and has no interactor")
        problems.remove(problem)
    must_have_solutions = bool(args.problems) or not any(each.solutions for each in problems)

    def jobs_of(problem: Problem) -> list[Job]:
        if not problem.solutions:
            hint = context.command_line("submit", problem.id, "FILE")
            if must_have_solutions:
                require_tests(problem)
                raise UsageError(f"{problem.id} has no solutions", f"Judge one with: {hint}")
            context.warn(f"{problem.id} has no solutions; judge one with: {hint}")
        return stored_jobs(context.session, [problem], args.language)

    return [
        job._replace(explain=bool(args.verbose))
        for _, jobs in left_out.each(problems, jobs_of, problem_id)
        for job in jobs
    ]


def _has_chosen_tests(problem: Problem, globs: list[str]) -> bool:
    return any(matches(test.name, globs) for test in problem.tests)


def _by_problem(jobs: list[Job], judged: Judged) -> Iterator[tuple[Problem, list[SolutionResult]]]:
    """Yields each problem's results as soon as its last job has finished."""
    last_jobs = {id(job.problem): job for job in jobs}
    problem = None
    results: list[SolutionResult] = []
    for job, result in judged:
        if problem and results and job.problem is not problem:  # its last job was left out
            yield problem, results
            results = []
        problem = job.problem
        results.append(result)
        if job is last_jobs[id(problem)]:
            yield problem, results
            results = []
    if problem and results:
        yield problem, results


def _show(context: Context, jobs: list[Job], judged: Judged) -> list[SolutionResult]:
    if context.args.json:
        return [result for _, result in judged]
    import tabulate  # noqa: F401  # now, while the tests run, since its import is slow

    style = context.style
    everything: list[SolutionResult] = []
    for problem, results in _by_problem(jobs, judged):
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
    if everything:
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
