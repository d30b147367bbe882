"""`judge stress`"""

import argparse
import os
import random
from pathlib import Path

from judge.app.stress import StressRequest, best_jobs, stress
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.errors import UsageError
from judge.model.problem import Helper, Problem, Solution
from judge.model.results import Counterexample, Evidence, StressResult
from judge.model.units import count_of, parse_seconds
from judge.report import failure, json_report
from judge.report.style import harmless
from judge.report.terminal import painted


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
    )
    result = stress(context.session, request, context.options, context.progress)
    found = result.counterexample
    fields = {"found": False, "tries": result.tries, "distinct": result.distinct, "seed": seed}
    if found is None:
        inputs = count_of(result.distinct, "distinct input")
        largest = count_of(result.largest, "byte")
        context.say(f"No difference on {inputs}, the largest of {largest} (seed {seed}).")
        context.say_json(json_report.document(fields))
        return exits.OK
    _show(context, result, found)
    texts = {
        name: getattr(found, name).decode(errors="backslashreplace")
        for name in ("input", "expected", "output")
    }
    details = {"found": True, "verdict": found.result.verdict, "message": found.result.message}
    if result.saved:
        texts["saved"] = result.saved
        path = context.shown(request.problem.tests_folder / f"{result.saved}.in")
        twin = f"The test {harmless(result.saved)} is this input already."
        context.say(twin if result.was_stored else f"Saved as {path}")
    context.say_json(json_report.document({**fields, **details, **texts}))
    return exits.UNEXPECTED


def _show(context: Context, result: StressResult, found: Counterexample) -> None:
    style = context.style
    test = found.result
    evidence = test.evidence or Evidence()
    how = f"shrunk from {result.origin}" if result.shrunk else f"{result.origin}, not shrunk"
    context.say(
        f"{painted(test.verdict, style)}: {style.wrap(test.message)}",
        failure.evidence(evidence, style),
        style.wrap(f"Seed {result.seed}, {count_of(result.tries, 'input')} tried; {how}."),
    )
    if not result.shrunk:
        context.say("To shrink it, describe the input with --format.")
