"""`judge stress`"""

import argparse
import os
import random
import re
from dataclasses import replace
from pathlib import Path

from judge.analysis.duel import Counterexample
from judge.analysis.stress import Stress, StressResult
from judge.checking.locate import opening
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.cli.submit import solution_at
from judge.engine.options import Options
from judge.engine.validity import Validity
from judge.model.errors import UsageError
from judge.model.problem import Excerpt, Helper, Problem, TestCase
from judge.model.results import Evidence
from judge.model.units import count_of, parse_seconds
from judge.report import failure, json_report
from judge.report.style import harmless
from judge.report.terminal import painted
from judge.workspace import store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problem", nargs="?", metavar="PROBLEM", help="an id, or a folder of tests")
    add("file", metavar="FILE", help="the solution to test")
    add("--against", metavar="FILE", help="a correct solution (default: the reference)")
    add("--format", metavar="TEXT", help="the input format; \\n or ; ends a line")
    add("--generator", metavar="FILE", help="prints an input; its last argument is a seed")
    add("--seed", metavar="N", type=arguments.whole_number(0, 1 << 64), help="default: a new one")
    add("--seconds", metavar="N", type=arguments.typed(parse_seconds), default=10.0, help="(10)")
    add("--save", action="store_true", help="add the input that is found as a test")
    shared = ("--json", "--language", "--sanitize", *arguments.OVERRIDES, *arguments.ENGINE)
    arguments.add_shared(parser, *shared)


def _stored_problem(context: Context) -> Problem:
    args = context.args
    if args.problem:
        return context.load(args.problem, needs_format=True)
    if args.save or not args.against:
        fix = "Write 'judge stress PROBLEM FILE', or give --against FILE without --save."
        raise UsageError("a problem is missing", fix)
    nowhere = Path(os.devnull)
    return arguments.overridden(Problem("this problem", nowhere, workspace=context.root), args)


def _with_choices(context: Context, problem: Problem) -> Problem:
    """The problem with the command line's reference and source of inputs."""
    args = context.args
    if args.against:
        problem = replace(problem, reference=solution_at(args.against))
    if args.format is not None:
        text = re.sub(r"\\n|;(?![^\[]*\]) ?", "\n", args.format)
        problem = replace(problem, input_format=Excerpt(text), generator=None)
    if args.generator:
        path, *words = (
            [args.generator] if os.path.exists(args.generator) else args.generator.split(" ")
        )
        context.languages.detect(Path(path))
        problem = replace(problem, generator=Helper(Path(os.path.abspath(path)), args=tuple(words)))
    return problem


def main(args: argparse.Namespace) -> int:
    # Runs are so short that one more worker than cores fills the gaps between them.
    args.jobs = args.jobs or Options().workers + 1
    context = Context(args)
    stored = _stored_problem(context)
    problem = _with_choices(context, stored)
    seed = random.randrange(1_000_000) if args.seed is None else args.seed
    with context.engine() as engine:
        engine.prepare(stored)
        stress = Stress(engine, problem, solution_at(args.file, args.language))
        result = stress.run(seed, args.seconds)
        found = result.counterexample
        # --format may allow what the problem does not.
        objection = found and Validity(engine, stored).format_objection(TestCase("", found.input))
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
    if args.save and objection:
        context.warn(f"not saved, as the problem does not allow it: {objection}")
    elif args.save:
        texts["saved"] = _save(context, problem, found)
    context.say_json(json_report.document({**fields, **details, **texts}))
    return exits.UNEXPECTED


def _show(context: Context, result: StressResult, found: Counterexample) -> None:
    style = context.style
    test = found.result
    evidence = (test.evidence or Evidence())._replace(input=opening([found.input], lines=60))
    how = f"shrunk from {result.origin}" if result.shrunk else f"{result.origin}, not shrunk"
    context.say(
        f"{painted(test.verdict, style)}: {style.wrap(test.message)}",
        failure.evidence(evidence, style),
        style.wrap(f"Seed {result.seed}, {count_of(result.tries, 'input')} tried; {how}."),
    )
    if not result.shrunk:
        context.say("To shrink it, describe the input with --format.")


def _save(context: Context, problem: Problem, found: Counterexample) -> str:
    if twin := store.same_input(problem, found.input):
        context.say(f"The test {harmless(twin)} is this input already.")
        return twin
    test = store.add_test(
        problem,
        lambda: store.free_name(problem, "stress"),
        found.input,
        found.expected if problem.has_answers else None,
    )
    context.say(f"Saved as {context.shown(problem.tests_folder / f'{test.name}.in')}")
    return test.name
