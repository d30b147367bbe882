"""`judge stress`: searches random inputs for one on which a solution fails."""

import argparse
import os
import random
from pathlib import Path

from judge.app.companions import with_companions
from judge.app.stress import StressRequest, best_jobs, stress, with_drafts
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Problem
from judge.model.programs import Helper, Solution
from judge.model.results import StressResult
from judge.model.units import parse_seconds
from judge.report import json_report
from judge.report.stress import (
    guessed_format_lines,
    next_step_lines,
    saved_line,
    stress_fields,
    stress_lines,
)

EXAMPLES = (
    (
        "judge stress a.cpp --against brute.py",
        "compare two programs on inputs that are shaped like the tests of a.cpp",
    ),
    (
        "judge stress a.cpp --against brute.py --format 'n: 1..100; a[n]: 1..10^9'",
        "the same, on inputs of this format",
    ),
)

_RANDOM_SEEDS = 1_000_000
"""A seed that is chosen at random is below this, so that it is short enough to type."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "problem",
        nargs="?",
        metavar="PROBLEM",
        help="an id, or a folder of tests (default: the file's own)",
    )
    parser.add_argument("file", metavar="FILE", help="the solution to test")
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
        default=10.0,
        help="how long to search (default: 10)",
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
    request = with_companions(context.session, _request(context), context.progress)
    request = with_drafts(context.session, request)
    try:
        result = stress(context.session, request, context.options, context.progress)
    except (JudgeError, UsageError):
        if request.drafts:  # a wrong guess may be the cause
            context.say(*guessed_format_lines(request.drafts[0]))
        raise
    _show(context, request.problem, result)
    if result.interrupted:
        return exits.INTERRUPTED
    return exits.UNEXPECTED if result.counterexample else exits.OK


def _request(context: Context) -> StressRequest:
    args = context.args
    return StressRequest(
        problem=_load_problem(context),
        solution=Solution.of(args.file, args.language),
        seed=random.randrange(_RANDOM_SEEDS) if args.seed is None else args.seed,
        seconds=args.seconds,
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
        raise UsageError(f"'{args.problem}' is neither a problem nor a folder", fix)
    if args.problem:
        return context.load(args.problem, needs_format=True)
    if args.save and not _has_place_for_tests(args):
        raise UsageError("a problem is missing", "Write 'judge stress PROBLEM FOLDER'.")
    return context.problem_around(args.file, needs_tests=True)


def _has_place_for_tests(args: argparse.Namespace) -> bool:
    """Says whether a test could be saved. A solution that is a folder has no tests of its own."""
    return bool(args.problem) or not os.path.isdir(args.file)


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
        lines.append(saved_line(result, context.shown(problem.tests_folder / f"{result.saved}.in")))
    offer_save = not args.save and _has_place_for_tests(args)
    lines += next_step_lines(result, context.style, offer_save=offer_save)
    context.say(*lines)
    context.say_json(json_report.document(stress_fields(result)))
