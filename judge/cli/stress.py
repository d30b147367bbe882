"""`judge stress`"""

import argparse
import os
import random
import shlex
from pathlib import Path

from judge.app.stress import StressRequest, best_jobs, stress, with_drafts
from judge.cli import arguments, exits
from judge.cli.comparison import comparison_options
from judge.cli.context import Context
from judge.model.errors import UsageError
from judge.model.problem import Problem
from judge.model.programs import Helper, Solution
from judge.model.units import parse_seconds
from judge.report import json_report
from judge.report.stress import stress_fields, stress_lines
from judge.report.style import harmless, harmless_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "problem",
        nargs="?",
        metavar="PROBLEM",
        help="an id, or a folder of tests (default: the file's own)",
    )
    add("file", metavar="FILE", help="the solution to test")
    add("--against", metavar="FILE", help="a correct solution (default: the reference)")
    add("--generator", metavar="FILE", help="prints an input; its last argument is a seed")
    add("--seed", metavar="N", type=arguments.whole_number(0, 1 << 64), help="default: a new one")
    add("--seconds", metavar="N", type=arguments.typed(parse_seconds), default=10.0, help="(10)")
    add("--save", action="store_true", help="add the input that is found as a test")
    shared = (
        "--json",
        "--language",
        "--sanitize",
        "--debug",
        *arguments.SPEC,
        *arguments.OVERRIDES,
        *arguments.ENGINE,
    )
    arguments.add_shared(parser, *shared)
    parser.set_defaults(jobs=best_jobs())


def _stored_problem(context: Context) -> Problem:
    args = context.args
    if args.problem and context.is_source(args.problem):
        fix = "To compare two programs: judge stress FILE --against FILE"
        raise UsageError(f"'{args.problem}' is neither a problem nor a folder", fix)
    if args.problem:
        return context.load(args.problem, needs_format=True)
    if args.save and os.path.isdir(args.file):
        raise UsageError("a problem is missing", "Write 'judge stress PROBLEM FOLDER'.")
    return context.problem_around(args.file, needs_tests=True)


def _generator(command: str) -> Helper:
    path, *words = [command] if os.path.exists(command) else command.split(" ")
    return Helper(Path(path), args=tuple(words))


def main(context: Context) -> int:
    args = context.args
    seed = random.randrange(1_000_000) if args.seed is None else args.seed
    request = StressRequest(
        _stored_problem(context),
        Solution.of(args.file, args.language),
        seed,
        args.seconds,
        Solution.of(args.against) if args.against else None,
        arguments.format_text(args),
        _generator(args.generator) if args.generator else None,
        args.save,
        checker_is_required=bool(args.checker),
        comparison_options=comparison_options(args),
    )
    request = with_drafts(context.session, request)
    if request.drafts:
        context.say(
            "The input format is a guess from the tests. To correct it, pass:",
            _as_option(request.drafts[0]),
        )
    result = stress(context.session, request, context.options, context.progress)
    context.say(*stress_lines(result, context.style))
    if result.beyond_samples and result.input_format:
        context.say(_as_option(result.input_format))
    if result.saved:
        path = context.shown(request.problem.tests_folder / f"{result.saved}.in")
        twin = f"The test {harmless(result.saved)} is this input already."
        context.say(twin if result.was_stored else f"Saved as {path}")
    context.say_json(json_report.document(stress_fields(result)))
    if result.interrupted:
        return exits.INTERRUPTED
    return exits.UNEXPECTED if result.counterexample else exits.OK


def _as_option(format: str) -> str:
    return harmless_lines(f"--format {shlex.quote(format)}")
