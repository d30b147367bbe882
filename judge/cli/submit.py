"""`judge submit`: judges the user's own files, and explains the first failure of each.

It has two forms. `judge submit PROBLEM FILE...` judges every file on one problem, and
`judge submit FILE...` judges each file on the tests that lie near it. argparse cannot tell them
apart, so in both forms `args.problem` is the first argument and `args.files` holds the rest.
"""

import argparse
import os

from judge.app.judging import keep_solution
from judge.app.problems import has_brute_force, refuse_archive
from judge.cli import arguments
from judge.cli.context import Context
from judge.cli.judging import judge_and_report
from judge.cli.left_out import LeftOut
from judge.cli.rounds import Judged, JudgingCommand
from judge.model.errors import UsageError
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import Evidence, SolutionResult
from judge.model.verdict import Verdict
from judge.report import failure, terminal
from judge.report.per_test import tests_table
from judge.report.style import Style, harmless, harmless_lines

EXAMPLES = (
    ("judge submit a.cpp", "judge a.cpp on the tests near it; 'judge a.cpp' does the same"),
    ("judge submit puyo-11559 mine.py --watch", "judge mine.py on a problem, after each save"),
    ("judge submit a.cpp --server http://host:8000", "send a.cpp to problem A of a contest"),
)

_MAX_TESTS_SHOWN = 10
"""How many unchecked tests are shown in full, and how many passed ones with --debug."""
_VERDICTS_TO_STRESS = (Verdict.WA, Verdict.RE, Verdict.PA)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "judge submit [PROBLEM] FILE... [OPTION...]"
    parser.add_argument(
        "problem",
        metavar="PROBLEM",
        help="an id, or a folder of tests (default: the tests near each file)",
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="a source file or folder")
    parser.add_argument("--keep", action="store_true", help="copy it to solutions/ if it gets AC")
    parser.add_argument("--server", metavar="URL", help="send it to this contest instead")
    parser.add_argument(
        "--problem", dest="label", metavar="LABEL", help="with --server (default: the file's name)"
    )
    arguments.add_shared(parser, *arguments.JUDGING, *arguments.SPEC)


def main(context: Context) -> int:
    if context.args.server:
        from judge.cli.remote_submit import submit_to_server

        return submit_to_server(context)
    if context.args.label:
        raise UsageError("--problem needs --server", "To judge here: judge submit PROBLEM FILE")
    return judge_and_report(context, JudgingCommand(plan=_plan, show=_show, strict=True))


def _plan(context: Context, left_out: LeftOut) -> list[Job]:
    args = context.args
    refuse_archive(context.session, args.problem)
    if _starts_with_source(context):
        submissions = _files_with_nearby_tests(context, left_out)
    else:
        submissions = _files_with_named_problem(context)
    if args.keep and not all(problem.location.spec_path for _, problem in submissions):
        raise UsageError("--keep needs a problem of a workspace", "Leave --keep out.")
    if args.keep and args.test:
        raise UsageError("--keep needs all the tests", "Leave --test out.")
    return [
        Job(context.with_format(problem), Solution.of(path, args.language), explain=True)
        for path, problem in submissions
    ]


def _starts_with_source(context: Context) -> bool:
    """Says whether the first argument is a file to judge, and not the problem."""
    first = context.args.problem
    if context.is_source(first):
        return True
    # A missing file or a dead link counts too, so that the error is about a file.
    has_extension = "." in first.strip("./")
    if not has_extension or os.path.isdir(first):
        return False
    return not context.args.files or os.path.islink(first)


def _files_with_named_problem(context: Context) -> list[tuple[str, Problem]]:
    """Pairs each file of `judge submit PROBLEM FILE...` with the problem."""
    args = context.args
    problem = context.load(args.problem)
    if not args.files:
        raise UsageError("no file to judge", f"Write: judge submit {args.problem} FILE")
    return [(path, problem) for path in args.files]


def _files_with_nearby_tests(context: Context, left_out: LeftOut) -> list[tuple[str, Problem]]:
    """Pairs each file of `judge submit FILE...` with the problem that is found around it."""
    args = context.args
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


def _show(context: Context, jobs: list[Job], judged: Judged) -> list[SolutionResult]:
    results: list[SolutionResult] = []
    for job, result in judged:
        if not context.args.json:
            if results:
                context.say("")
            context.say("\n\n".join(_paragraphs(context, job, result)))
        if context.args.keep and result.verdict is Verdict.AC:
            kept = keep_solution(context.session, job, context.options, context.progress)
            context.say(f"Kept as {context.shown(kept)}")
        results.append(result)
    return results


def _paragraphs(context: Context, job: Job, result: SolutionResult) -> list[str]:
    """Returns all that is printed about one file, from its heading down to its verdict."""
    style = context.style
    paragraphs = [_heading(job.problem, result, style)]
    if result.tests:
        paragraphs.append(tests_table(result, style, unfold=context.args.verbose))
    else:
        paragraphs.append(harmless_lines(result.message))
    if result.subtasks:
        paragraphs.append(terminal.subtask_matrix([result], style))
    paragraphs += _passed_tests_with_stderr(context, result)
    paragraphs += _unchecked_and_failed_tests(context, result)
    if result.first_failure:
        hint = failure.message_beyond_test(result)
        if hint:
            paragraphs.append(style.wrap(hint))
        paragraphs.append(_next_steps(context, job, result.verdict, result.first_failure.name))
    paragraphs.append(terminal.summary(result, style))
    return paragraphs


def _heading(problem: Problem, result: SolutionResult, style: Style) -> str:
    test_count = len(result.tests or problem.tests)
    title = terminal.heading(problem, test_count, style, problem.limits_for(result.language))
    subtitle = f"{result.solution} ({result.language})"
    if problem.test_files.origin:
        subtitle += f", on the tests from {problem.test_files.origin}"
    return f"{title}\n{harmless(subtitle)}"


def _passed_tests_with_stderr(context: Context, result: SolutionResult) -> list[str]:
    """Shows the debugging output of passed tests: of one, or of several with --debug."""
    debug = context.args.debug
    if result.first_failure and not debug:
        return []
    limit = _MAX_TESTS_SHOWN if debug else 1
    tests = [test for test in result.tests if test.stderr and test.verdict is Verdict.AC]
    paragraphs = []
    for test in tests[:limit]:
        texts = failure.evidence(test.evidence or Evidence(), context.style, whole=debug)
        paragraphs.append(f"On {harmless(test.name)}, which passed:\n{texts}")
    return paragraphs


def _unchecked_and_failed_tests(context: Context, result: SolutionResult) -> list[str]:
    """Shows the first unchecked tests and the deciding failure, or all of both with -v."""
    unchecked = [test for test in result.tests if test.unchecked]
    if context.args.verbose:
        tests = unchecked + [test for test in result.tests if test.verdict.failed]
    else:
        tests = unchecked[:_MAX_TESTS_SHOWN]
        if result.first_failure:
            tests.append(result.first_failure)
    return [failure.failure(test, context.style, whole=context.args.debug) for test in tests]


def _next_steps(context: Context, job: Job, verdict: Verdict, test_name: str) -> str:
    """Suggests the commands that run the failed test again, and that look for a smaller one."""
    problem = job.problem
    path = str(job.solution.path)
    has_nearby_tests = bool(problem.test_files.origin or problem.location.owner)
    names = [path] if has_nearby_tests else [context.args.problem, path]
    words = [_as_argument(name) for name in names] + arguments.overrides_as_words(context.args)

    rerun = [*words, *_test_option(test_name)]
    has_short_form = has_nearby_tests and "." in path
    if not has_short_form:
        rerun.insert(0, "submit")
    lines = ["Run this test again:", f"  {context.command_line(*rerun)}"]

    if verdict in _VERDICTS_TO_STRESS:
        stress = ["stress", *words]
        has_opponent = problem.solution_rules.reference or problem.task.has_dialogue
        if not (has_opponent or has_brute_force(context.session, job.solution.path)):
            stress += ["--against", "CORRECT_SOLUTION"]
        lines += ["Find the smallest failing input:", f"  {context.command_line(*stress)}"]
    return "\n".join(lines)


def _as_argument(path: str) -> str:
    """Spells a path so that it cannot be taken for an option."""
    return f"./{path}" if path.startswith("-") else path


def _test_option(name: str) -> list[str]:
    """Spells `--test NAME` so that the name cannot be taken for an option."""
    if name.startswith("-"):
        return [f"--test={name}"]
    return ["--test", name]
