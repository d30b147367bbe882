"""`judge run`"""

import argparse
import time
from collections.abc import Iterator
from itertools import groupby

from judge.cli import arguments, judging
from judge.cli.context import Context
from judge.engine.engine import Job
from judge.model.errors import UsageError
from judge.model.names import matches
from judge.model.problem import Problem, Solution
from judge.model.results import SolutionResult
from judge.model.units import format_score
from judge.model.verdict import Verdict
from judge.report import failure, terminal
from judge.report.style import Style
from judge.workspace.workspace import require_tests


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help="default: all")
    arguments.add_shared(parser, *arguments.JUDGING)


def main(args: argparse.Namespace) -> int:
    return judging.judge_and_report(args, _plan, _show, strict=False)


def _plan(context: Context) -> list[Job]:
    args = context.args
    problems = context.load_all(args.problems)
    if args.test and any(_has_chosen_tests(problem, args.test) for problem in problems):
        problems = [problem for problem in problems if _has_chosen_tests(problem, args.test)]
    empty = [problem for problem in problems if not problem.solutions]
    for problem in empty:
        hint = context.command_line("submit", problem.id, "FILE")
        if args.problems or len(empty) == len(problems):
            require_tests(problem)
            raise UsageError(f"{problem.id} has no solutions", f"Judge one with: {hint}")
        context.warn(f"{problem.id} has no solutions; judge one with: {hint}")
    return [
        Job(
            problem,
            _in_language(context, solution),
            problem.expectation_of(solution.name),
            explain=bool(args.verbose),
        )
        for problem in problems
        for solution in problem.solutions
    ]


def _has_chosen_tests(problem: Problem, globs: list[str]) -> bool:
    return any(matches(test.name, globs) for test in problem.tests)


def _in_language(context: Context, solution: Solution) -> Solution:
    """`--language pypy` applies to the solutions that it can run: those of the same kind."""
    if not context.args.language:
        return solution
    chosen = context.languages.named(context.args.language)
    own = context.languages.of_file(solution.name)
    fits = own and own.kind == chosen.kind and (own == chosen or not chosen.extensions)
    return solution._replace(language=chosen.id) if fits else solution


def _show(
    context: Context, jobs: list[Job], running: Iterator[SolutionResult]
) -> list[SolutionResult]:
    if context.args.json:
        return list(running)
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
        notes = dict.fromkeys(_note(result, style, context.args.verbose) for result in results)
        context.say(*filter(None, notes), "")
        everything += results
    context.say(terminal.total(everything, time.monotonic() - context.started, style))
    return everything


def _note(result: SolutionResult, style: Style, verbose: bool) -> str:
    """What the table cannot say."""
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
        blocks = ["", *blocks, failure.failure(test, style)]
    elif test:
        blocks.append(style.wrap(f"{test.name}: {test.message}", "  "))
    if more := result.message.removeprefix(test.message if test else "").strip():
        blocks.append(style.wrap(more, "  "))
    return "\n".join(blocks)
