"""`judge stress`: searches random inputs for one on which a solution fails.

With one file, the problem may be left out. argparse cannot tell which was, so it puts all the names
into `args.files`, and `_separate_problem` moves the first to `args.problem`.
"""

import argparse
import os
import random
from pathlib import Path

from judge.app.companions import with_companions
from judge.app.joint_stress import solutions_in, stress_jointly
from judge.app.stress import StressRequest, best_jobs, stress
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.errors import JudgeError, UsageError
from judge.model.joint_results import JointResult
from judge.model.problem import Problem
from judge.model.programs import Helper, Solution
from judge.model.results import StressResult
from judge.model.units import parse_seconds
from judge.report import json_report
from judge.report.joint_stress import joint_fields, joint_next_step_lines, joint_paragraphs
from judge.report.stress import (
    guessed_format_lines,
    next_step_lines,
    saved_line,
    stress_fields,
    stress_lines,
)

_USAGE = """\
judge stress [PROBLEM] FILE [OPTION...]
       judge stress PROBLEM FILE FILE... [OPTION...]
       judge stress PROBLEM --each DIR [OPTION...]"""

EXAMPLES = (
    (
        "judge stress a.cpp --against brute.py",
        "compare two programs on inputs that are shaped like the tests of a.cpp",
    ),
    (
        "judge stress a.cpp --against brute.py --format 'n: 1..100; a[n]: 1..10^9'",
        "the same, on inputs of this format",
    ),
    (
        "judge stress two-sum --each accepted --save",
        "search for all the solutions in a folder, and add tests that reject the wrong ones",
    ),
)

_DEFAULT_SECONDS = 10.0
_DEFAULT_SECONDS_PER_SOLUTION = 2.0

_RANDOM_SEEDS = 1_000_000
"""A seed that is chosen at random is below this, so that it is short enough to type."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = _USAGE
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a solution to test; PROBLEM is an id or a folder of tests (default: the file's own)",
    )
    parser.add_argument(
        "--each",
        metavar="DIR",
        type=Path,
        action="append",
        default=[],
        help="test every solution in this folder; may be repeated",
    )
    parser.add_argument(
        "--against", metavar="FILE", help="a correct solution (default: the reference)"
    )
    parser.add_argument(
        "--generator", metavar="FILE", help="prints an input; its last argument is a seed"
    )
    parser.add_argument(
        "--seed",
        metavar="N",
        type=arguments.whole_number(0, 1 << 64),
        help="repeat the search that had this seed (default: a new one)",
    )
    parser.add_argument(
        "--seconds",
        metavar="N",
        type=arguments.typed(parse_seconds),
        help="how long to search (default: 10, or 2 for each solution if that is more)",
    )
    parser.add_argument("--save", action="store_true", help="add the input that is found as a test")
    arguments.add_shared(
        parser,
        "--json",
        "-v",
        "--language",
        "--sanitize",
        "--debug",
        *arguments.SPEC,
        *arguments.OVERRIDES,
        *arguments.ENGINE,
    )
    parser.set_defaults(jobs=best_jobs())


def main(context: Context) -> int:
    args = context.args
    _separate_problem(args)
    request = _request(context)
    if args.each or len(args.files) > 1:
        return _stress_several(context, request)
    return _stress_one(context, request)


def _separate_problem(args: argparse.Namespace) -> None:
    """Sets `args.problem` to the first name, unless that is the only solution."""
    if args.each and not args.files:
        raise UsageError("a problem is missing", "Write: judge stress PROBLEM --each DIR")
    if not args.files:
        raise UsageError("no file to test", "Write: judge stress [PROBLEM] FILE")
    args.problem = None
    if args.each or len(args.files) > 1:
        args.problem, *args.files = args.files


def _stress_one(context: Context, request: StressRequest) -> int:
    request = with_companions(context.session, request, context.progress)
    guessed: list[str] = []
    try:
        result = stress(context.session, request, context.options, context.progress, guessed.append)
    except (JudgeError, UsageError):
        if guessed:  # a wrong guess may be the cause
            context.say(*guessed_format_lines(guessed[0]))
        raise
    _show(context, request.problem, result)
    if result.interrupted:
        return exits.INTERRUPTED
    return exits.UNEXPECTED if result.counterexample else exits.OK


def _stress_several(context: Context, request: StressRequest) -> int:
    result = stress_jointly(context.session, request, context.options, context.progress)
    _show_several(context, request.problem, result)
    if result.interrupted:
        return exits.INTERRUPTED
    errors = [finding.error for finding in result.findings if finding.error]
    if any(isinstance(error, JudgeError) for error in errors):
        return exits.JUDGE_ERROR
    if errors:
        return exits.BAD_USAGE
    return exits.UNEXPECTED if result.counterexamples else exits.OK


def _solutions(args: argparse.Namespace) -> list[Solution]:
    """Returns the solutions that are named or lie in a folder of `--each`, without repeats."""
    paths = [Path(name) for name in args.files]
    for folder in args.each:
        paths += [solution.path for solution in solutions_in(folder)]
    return [Solution.of(path, args.language) for path in dict.fromkeys(paths)]


def _request(context: Context) -> StressRequest:
    args = context.args
    problem = _load_problem(context)
    solutions = _solutions(args)
    default_seconds = max(_DEFAULT_SECONDS, _DEFAULT_SECONDS_PER_SOLUTION * len(solutions))
    return StressRequest(
        problem=problem,
        solution=solutions[0],
        others=tuple(solutions[1:]),
        seed=random.randrange(_RANDOM_SEEDS) if args.seed is None else args.seed,
        seconds=default_seconds if args.seconds is None else args.seconds,
        against=Solution.of(args.against) if args.against else None,
        format=arguments.format_text(args),
        generator=_generator(args.generator) if args.generator else None,
        save=args.save,
        checker_is_required=bool(args.checker),
        overrides=arguments.overrides_from(args),
    )


def _load_problem(context: Context) -> Problem:
    """Loads the problem that is named, or else the one whose tests lie near the solution."""
    args = context.args
    if args.problem and context.is_source(args.problem):
        fix = "To compare two programs: judge stress FILE --against FILE"
        if args.each or len(args.files) > 1:
            fix = "To test several programs, name their problem or folder of tests first."
        raise UsageError(f"'{args.problem}' is neither a problem nor a folder", fix)
    if args.problem:
        return context.load(args.problem, needs_format=True)
    if args.save and not _has_place_for_tests(args):
        raise UsageError("a problem is missing", "Write 'judge stress PROBLEM FOLDER'.")
    return context.problem_around(args.files[0], needs_tests=True)


def _has_place_for_tests(args: argparse.Namespace) -> bool:
    """Says whether a test could be saved. A solution that is a folder has no tests of its own."""
    return bool(args.problem) or not os.path.isdir(args.files[0])


def _generator(command: str) -> Helper:
    """Reads `--generator`: a path, which may hold spaces, or a path followed by arguments."""
    if os.path.exists(command):
        return Helper(Path(command))
    path, *words = command.split(" ")
    return Helper(Path(path), args=tuple(words))


def _show(context: Context, problem: Problem, result: StressResult) -> None:
    args = context.args
    lines = list(stress_lines(result, context.style, verbose=args.verbose))
    if result.saved:
        lines.append(_saved_line(context, problem, result))
    offer_save = not args.save and _has_place_for_tests(args)
    lines += next_step_lines(result, context.style, offer_save=offer_save)
    context.say(*lines)
    context.say_json(json_report.document(stress_fields(result)))


def _show_several(context: Context, problem: Problem, result: JointResult) -> None:
    args = context.args
    lines = ["\n\n".join(joint_paragraphs(result, context.style, verbose=args.verbose))]
    lines += [_saved_line(context, problem, saved) for saved in result.saved]
    lines += joint_next_step_lines(result, context.style, offer_save=not args.save)
    context.say(*lines)
    context.say_json(json_report.document(joint_fields(result)))


def _saved_line(context: Context, problem: Problem, result: StressResult) -> str:
    return saved_line(result, context.shown(problem.tests_folder / f"{result.saved}.in"))
