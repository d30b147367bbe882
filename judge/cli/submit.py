"""`judge submit`"""

import argparse
import os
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

_MOST_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "judge submit [PROBLEM] FILE... [OPTION...]"
    parser.add_argument(
        "problem",
        metavar="PROBLEM",
        help="an id, or a folder of tests (default: the tests near each file)",
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="a source file or folder")
    parser.add_argument("--keep", action="store_true", help="copy it to solutions/ if it gets AC")
    arguments.add_shared(parser, *arguments.JUDGING, *arguments.SPEC)


def main(context: Context) -> int:
    return judging.JudgingCommand(_plan, _show, strict=True).main(context)


def _plan(context: Context) -> list[Job]:
    args = context.args
    if context.is_source(args.problem) or (
        not args.files and "." in args.problem.strip("./") and not os.path.isdir(args.problem)
    ):
        for path in filter(os.path.isdir, args.files):
            raise UsageError(
                "the problem comes first", f"Write: judge submit {path} {args.problem}"
            )
        pairs = [(path, context.problem_around(path, True)) for path in (args.problem, *args.files)]
    else:
        problem = context.load(args.problem)
        pairs = [(path, problem) for path in args.files]
    if not pairs:
        raise UsageError("no file to judge", f"Write: judge submit {args.problem} FILE")
    if args.keep and not all(problem.spec_path for _, problem in pairs):
        raise UsageError("--keep needs a problem of a workspace", "Leave --keep out.")
    if args.keep and args.test:
        raise UsageError("--keep needs all the tests", "Leave --test out.")
    return [
        Job(context.with_format(problem), Solution.of(path, args.language), explain=True)
        for path, problem in pairs
    ]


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
    origin = f", on the tests from {problem.origin}" if problem.origin else ""
    blocks = [
        terminal.heading(problem, len(result.tests or problem.tests), style, limits),
        harmless(f"{result.solution} ({result.language}){origin}"),
        "",
    ]
    if result.tests:
        blocks += [terminal.tests_table(result, style, context.args.verbose), ""]
    else:
        blocks += [harmless_lines(result.message), ""]
    if result.subtasks:
        blocks += [terminal.subtask_matrix([result], style), ""]
    first, args = result.first_failure, context.args
    noisy = [test for test in result.tests if test.stderr and test.verdict is Verdict.AC]
    unchecked = [test for test in result.tests if test.unchecked]
    for test in noisy[: _MOST_SHOWN if args.debug else not first]:
        shown = failure.evidence(test.evidence or Evidence(), style, whole=args.debug)
        blocks += [f"On {harmless(test.name)}, which passed:", shown, ""]
    for test in unchecked[: None if args.verbose else _MOST_SHOWN]:
        blocks += [failure.failure(test, style, args.debug), ""]
    for test in result.tests:
        if test is first or (args.verbose and test.verdict.failed):
            blocks += [failure.failure(test, style, args.debug), ""]
    if first and (hint := result.message.removeprefix(first.message).strip()):
        blocks += [style.wrap(hint), ""]
    if first:
        blocks += [*_next_steps(context, job, result, first.name), ""]
    return [*blocks, terminal.summary(result, style)]


def _next_steps(context: Context, job: Job, result: SolutionResult, test: str) -> list[str]:
    args = context.args
    path = str(job.solution.path)
    names = [path] if job.problem.origin or job.problem.owner else [args.problem, path]
    words = [each if each[0] != "-" else f"./{each}" for each in names]
    words += arguments.overrides_as_words(args)
    choice = [f"--test={test}"] if test.startswith("-") else ["--test", test]
    problem = job.problem
    again = context.command_line(*["submit"] * (len(names) > 1 or "." not in path), *words, *choice)
    steps = ["Run this test again:", f"  {again}"]
    if result.verdict in (Verdict.WA, Verdict.RE, Verdict.PA):
        if not (problem.reference or problem.has_dialogue):
            words += ["--against", "CORRECT_SOLUTION"]
        steps += ["Find the smallest failing input:", "  " + context.command_line("stress", *words)]
    return steps
