"""`judge submit`"""

import argparse
from collections.abc import Iterator

from judge.app.judging import keep_solution
from judge.cli import arguments, judging
from judge.cli.context import Context
from judge.model.errors import UsageError
from judge.model.job import Job
from judge.model.problem import Solution
from judge.model.results import Evidence, SolutionResult
from judge.model.verdict import Verdict
from judge.report import failure, terminal
from judge.report.style import harmless, harmless_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="an id, or a folder of tests")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a source file or folder")
    parser.add_argument("--keep", action="store_true", help="copy it to solutions/ if it gets AC")
    arguments.add_shared(parser, *arguments.JUDGING)


def main(context: Context) -> int:
    return judging.JudgingCommand(_plan, _show, strict=True).main(context)


def _plan(context: Context) -> list[Job]:
    args = context.args
    problem = context.load(args.problem)
    if args.keep and not problem.spec_path:
        raise UsageError("--keep needs a problem of a workspace", "Leave --keep out.")
    if args.keep and args.test:
        raise UsageError("--keep needs all the tests", "Leave --test out.")
    return [Job(problem, Solution.of(path, args.language), explain=True) for path in args.files]


def _show(
    context: Context, jobs: list[Job], running: Iterator[SolutionResult]
) -> list[SolutionResult]:
    results: list[SolutionResult] = []
    for job, result in zip(jobs, running, strict=True):
        if not context.args.json:
            context.say(*[""] * bool(results), *_report(context, job, result))
        if context.args.keep and result.verdict is Verdict.AC:
            kept = keep_solution(context.session, job, context.options, context.progress)
            context.say(f"Kept as {context.shown(kept)}")
        results.append(result)
    return results


def _report(context: Context, job: Job, result: SolutionResult) -> list[str]:
    style = context.style
    problem = job.problem
    limits = problem.limits_for(result.language)
    blocks = [
        terminal.heading(problem, len(result.tests or problem.tests), style, limits),
        harmless(f"{result.solution} ({result.language})"),
        "",
    ]
    if result.tests:
        blocks += [terminal.tests_table(result, style, context.args.verbose), ""]
    else:
        blocks += [harmless_lines(result.message), ""]
    if result.subtasks:
        blocks += [terminal.subtask_matrix([result], style), ""]
    first = result.first_failure
    for test in result.tests:
        if test is first or (context.args.verbose and test.verdict.failed):
            blocks += [failure.failure(test, style), ""]
    if first and (hint := result.message.removeprefix(first.message).strip()):
        blocks += [style.wrap(hint), ""]
    if first:
        blocks += [*_next_steps(context, job, result, first.name), ""]
    elif noisy := next((test for test in result.tests if test.evidence), None):
        shown = failure.evidence(noisy.evidence or Evidence(), style)
        blocks += [f"On {harmless(noisy.name)}, which passed:", shown, ""]
    return [*blocks, terminal.summary(result, style)]


def _next_steps(context: Context, job: Job, result: SolutionResult, test: str) -> list[str]:
    args = context.args
    path = str(job.solution.path)
    words = [each if each[0] != "-" else f"./{each}" for each in (args.problem, path)]
    words += arguments.overrides_as_words(args)
    choice = [f"--test={test}"] if test.startswith("-") else ["--test", test]
    steps = ["Run this test again:", "  " + context.command_line("submit", *words, *choice)]
    problem = job.problem
    if result.verdict in (Verdict.WA, Verdict.RE, Verdict.PA):
        if not (problem.input_format or problem.generator):
            words += ["--format", "FORMAT"]
        if not (problem.reference or problem.interactor):
            words += ["--against", "CORRECT_SOLUTION"]
        steps += ["Find the smallest failing input:", "  " + context.command_line("stress", *words)]
    return steps
