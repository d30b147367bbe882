"""`judge submit`"""

import argparse
import os

from judge.app.judging import keep_solution
from judge.app.problems import refuse_archive
from judge.cli import arguments
from judge.cli.context import Context
from judge.cli.left_out import LeftOut
from judge.cli.several_jobs import Judged, SeveralJobs
from judge.model.errors import UsageError
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.programs import Solution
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
    return SeveralJobs(context, _plan, _show, strict=True).main()


def _starts_with_source(context: Context) -> bool:
    """Says whether the first argument is a file to judge, and not the problem."""
    first = context.args.problem
    if context.is_source(first):
        return True
    looks_like_file = "." in first.strip("./") and not os.path.isdir(first)
    return looks_like_file and (not context.args.files or os.path.islink(first))


def _files_with_problems(context: Context, left_out: LeftOut) -> list[tuple[str, Problem]]:
    args = context.args
    refuse_archive(context.session, args.problem)
    if not _starts_with_source(context):
        problem = context.load(args.problem)
        if not args.files:
            raise UsageError("no file to judge", f"Write: judge submit {args.problem} FILE")
        return [(path, problem) for path in args.files]
    folders = [path for path in args.files if os.path.isdir(path)]
    if folders and len(args.files) == 1:
        fix = f"Write: judge submit {folders[0]} {args.problem}"
        raise UsageError("the problem comes first", fix)

    def problem_of(path: str) -> Problem:
        refuse_archive(context.session, path)
        if path in folders:
            fix = f"If it holds the tests, it comes first: judge submit {path} FILE..."
            raise UsageError("is a folder, so it has no tests of its own", fix, path)
        return context.problem_around(path, needs_tests=True)

    return list(left_out.each([args.problem, *args.files], problem_of))


def _plan(context: Context, left_out: LeftOut) -> list[Job]:
    args = context.args
    pairs = _files_with_problems(context, left_out)
    if args.keep and not all(problem.location.spec_path for _, problem in pairs):
        raise UsageError("--keep needs a problem of a workspace", "Leave --keep out.")
    if args.keep and args.test:
        raise UsageError("--keep needs all the tests", "Leave --test out.")
    return [
        Job(context.with_format(problem), Solution.of(path, args.language), explain=True)
        for path, problem in pairs
    ]


def _show(context: Context, jobs: list[Job], judged: Judged) -> list[SolutionResult]:
    results: list[SolutionResult] = []
    for job, result in judged:
        if not context.args.json:
            if results:
                context.say("")
            context.say(*_report(context, job, result))
        if context.args.keep and result.verdict is Verdict.AC:
            kept = keep_solution(context.session, job, context.options, context.progress)
            context.say(f"Kept as {context.shown(kept)}")
        results.append(result)
    return results


def _report(context: Context, job: Job, result: SolutionResult) -> list[str]:
    style = context.style
    problem = job.problem
    limits = problem.limits_for(result.language)
    origin = f", on the tests from {problem.test_files.origin}" if problem.test_files.origin else ""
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
    names = (
        [path]
        if job.problem.test_files.origin or job.problem.location.owner
        else [args.problem, path]
    )
    words = [each if each[0] != "-" else f"./{each}" for each in names]
    words += arguments.overrides_as_words(args)
    choice = [f"--test={test}"] if test.startswith("-") else ["--test", test]
    problem = job.problem
    again = context.command_line(*["submit"] * (len(names) > 1 or "." not in path), *words, *choice)
    steps = ["Run this test again:", f"  {again}"]
    if result.verdict in (Verdict.WA, Verdict.RE, Verdict.PA):
        if not (problem.solution_rules.reference or problem.task.has_dialogue):
            words += ["--against", "CORRECT_SOLUTION"]
        steps += ["Find the smallest failing input:", "  " + context.command_line("stress", *words)]
    return steps
