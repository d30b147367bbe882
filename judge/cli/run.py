"""`judge run`: judges the stored solutions of some problems against their expected verdicts."""

import argparse
import time
from collections.abc import Iterator

from judge.app.judging import stored_jobs
from judge.app.problems import require_tests
from judge.cli import arguments
from judge.cli.context import Context
from judge.cli.judging import judge_and_report
from judge.cli.left_out import LeftOut, problem_id
from judge.cli.rounds import Judged, JudgingCommand
from judge.model.errors import UsageError
from judge.model.job import Job
from judge.model.names import matches
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.units import format_score
from judge.model.verdict import Verdict
from judge.report import failure, terminal
from judge.report.style import Style

EXAMPLES = (
    ("judge run", "judge the stored solutions of every problem in the workspace"),
    ("judge run puyo-11559 --html report.html", "judge one problem's, and write a report too"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help="default: all")
    arguments.add_shared(parser, *arguments.JUDGING)


def main(context: Context) -> int:
    return judge_and_report(context, JudgingCommand(plan=_plan, show=_show, strict=False))


def _plan(context: Context, left_out: LeftOut) -> list[Job]:
    args = context.args
    problems = left_out.load_problems(args.problems)
    problems = _problems_with_chosen_tests(problems, args.test or [])
    problems = _without_missing_interactors(context, problems)
    # A problem without solutions is an error if it was named, or if there is nothing else to do.
    needs_solutions = bool(args.problems) or not any(problem.solutions for problem in problems)

    def jobs_of(problem: Problem) -> list[Job]:
        if not problem.solutions:
            _report_no_solutions(context, problem, is_error=needs_solutions)
        return stored_jobs(context.session, [problem], args.language)

    jobs: list[Job] = []
    for _, problem_jobs in left_out.each(problems, jobs_of, problem_id):
        jobs += [job._replace(explain=bool(args.verbose)) for job in problem_jobs]
    if args.language and jobs:
        _warn_if_language_is_unused(context, jobs)
    return jobs


def _warn_if_language_is_unused(context: Context, jobs: list[Job]) -> None:
    language = context.session.languages().named(context.args.language)
    if not any(job.solution.language == language.id for job in jobs):
        context.warn(f"--language {language.id} does nothing: it fits none of the solutions")


def _problems_with_chosen_tests(problems: list[Problem], globs: list[str]) -> list[Problem]:
    """Keeps the problems that have a test for `--test`, or all if none has one."""

    def has_chosen_test(problem: Problem) -> bool:
        return any(matches(test.name, globs) for test in problem.tests)

    if not globs:
        return problems
    return [problem for problem in problems if has_chosen_test(problem)] or problems


def _without_missing_interactors(context: Context, problems: list[Problem]) -> list[Problem]:
    judgeable = []
    for problem in problems:
        if problem.task.lacks_interactor:
            context.warn(f"{problem.id} is left out: it is interactive, and has no interactor")
        else:
            judgeable.append(problem)
    return judgeable


def _report_no_solutions(context: Context, problem: Problem, is_error: bool) -> None:
    submit = context.command_line("submit", problem.id, "FILE")
    if is_error:
        require_tests(problem)  # a lack of tests is the more useful thing to hear of
        raise UsageError(f"{problem.id} has no solutions", f"Judge one with: {submit}")
    context.warn(f"{problem.id} has no solutions; judge one with: {submit}")


def _show(context: Context, jobs: list[Job], judged: Judged) -> list[SolutionResult]:
    if context.args.json:
        return [result for _, result in judged]
    import tabulate  # noqa: F401  # now, while the tests run, since its import is slow

    all_results: list[SolutionResult] = []
    for problem, results in _grouped_by_problem(jobs, judged):
        _show_problem(context, problem, results)
        all_results += results
    if all_results:
        seconds = time.monotonic() - context.started
        context.say(terminal.total(all_results, seconds, context.style))
    return all_results


def _grouped_by_problem(
    jobs: list[Job], judged: Judged
) -> Iterator[tuple[Problem, list[SolutionResult]]]:
    """Yields each problem with its results, as soon as its last job has finished.

    If that job is left out, they are yielded when the next problem begins, or at the end.
    """
    last_job_of = {id(job.problem): job for job in jobs}
    unfinished: Problem | None = None
    results: list[SolutionResult] = []
    for job, result in judged:
        if job.problem is not unfinished:
            if unfinished:
                yield unfinished, results
            unfinished = job.problem
            results = []
        results.append(result)
        if job is last_job_of[id(job.problem)]:
            yield job.problem, results
            unfinished = None
    if unfinished:
        yield unfinished, results


def _show_problem(context: Context, problem: Problem, results: list[SolutionResult]) -> None:
    style = context.style
    test_count = max(len(result.tests) for result in results) or len(problem.tests)
    blocks = [
        terminal.heading(problem, test_count, style),
        terminal.solutions_table(results, style),
    ]
    if any(result.subtasks for result in results):
        blocks += ["", terminal.subtask_matrix(results, style)]
    notes = [_note(context, result) for result in results]
    # Several solutions may have the same note, such as that a compiler is missing.
    blocks += [note for note in dict.fromkeys(notes) if note]
    context.say(*blocks, "")


def _note(context: Context, result: SolutionResult) -> str:
    """Returns what the table cannot say about a solution, which may be nothing."""
    style = context.style
    if result.verdict is Verdict.SKIP:
        return style.wrap(f"SKIP: {result.message}")
    if not result.ok or (context.args.verbose and result.first_failure):
        return _explanation(result, style, verbose=context.args.verbose, debug=context.args.debug)
    for test in result.tests:
        if test.close_to_limit:
            return style.wrap(f"{result.solution}: close to the time limit on {test.name}")
    return ""


def _explanation(result: SolutionResult, style: Style, verbose: bool, debug: bool) -> str:
    """Says what a solution should get, what it got, and on which test."""
    headline = f"{result.solution}: expected {result.expected}, got {result.verdict}"
    if terminal.has_score_to_show(result):
        headline += f" with {format_score(result.score)} points"
    test = result.first_failure
    if test is None:
        blocks = [style.wrap(headline)]
    elif verbose:
        blocks = ["", style.wrap(headline), failure.failure(test, style, whole=debug)]
    else:
        blocks = [style.wrap(headline), style.wrap(f"{test.name}: {test.message}", "  ")]
    remark = failure.message_beyond_test(result)
    if remark:
        blocks.append(style.wrap(remark, "  "))
    return "\n".join(blocks)
