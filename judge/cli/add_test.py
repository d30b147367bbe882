"""`judge add-test`"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.engine import authoring
from judge.engine.engine import Engine, Job
from judge.engine.validity import Validity
from judge.model.errors import UsageError
from judge.model.events import Notice
from judge.model.problem import Problem, TestCase
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report import json_report
from judge.workspace import store, text
from judge.workspace.spec import is_test_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="an id, or a folder of tests")
    parser.add_argument("--input", metavar="FILE", default="-", help="default: standard input")
    parser.add_argument("--output", metavar="FILE", help="default: the reference's answer")
    parser.add_argument("--name", help="default: the input file's name, or added-N")
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(args: argparse.Namespace) -> int:
    context = Context(args)
    problem = context.load(args.problem, unfinished=True, needs_format=True)
    name = _name(problem, args)
    # At a terminal, an answer that no reference can give is pasted too.
    pasted = problem.has_answers and not problem.reference and sys.stdin.isatty()
    output = args.output or ("-" if pasted else None)
    if problem.has_answers and not output:
        authoring.reference_of(problem, "Give the answer with --output FILE.")
    if args.input == output == "-" and not sys.stdin.isatty():
        raise UsageError("only one of the two can come from a pipe", "Give the other as a file.")
    data = _read(context, problem, args.input, "input")
    if not data and args.input == "-":
        raise UsageError("the input is empty", "Pipe or paste it, or give --input FILE.")
    answer = _read(context, problem, output, "answer") if output else None

    with context.engine() as engine:
        draft = TestCase(name, data)
        if objection := engine.pool.call(lambda: Validity(engine, problem).objection(draft)):
            source = None if args.input == "-" else args.input
            raise UsageError(
                f"invalid input: {objection}", "Correct it; nothing was added.", source
            )
        if answer is None and problem.has_answers:
            answer = engine.pool.call(lambda: _reference_answer(engine, problem, draft))
        if twin := store.same_input(problem, data):
            context.warn(f"this input is already a test: {twin}")
        test = store.add_test(problem, lambda: _name(problem, args), data, answer)
        files = [path for path in (test.input, test.answer) if isinstance(path, Path)]
        context.say(f"Added {' and '.join(map(context.shown, files))}")
        if answer and not output:
            context.say(context.style.wrap(f"The reference answers: {_glimpse(answer)}"))
        alone = replace(problem, tests=(test,))
        results = list(engine.judge_all(Job(alone, solution) for solution in problem.solutions))
    return _report(context, problem, test.name, results)


def _name(problem: Problem, args: argparse.Namespace) -> str:
    if args.name is not None:
        name: str = args.name.removesuffix(".in")
        store.check_new_name(problem, name)
        return name
    path = Path(args.input)
    if path.is_file() and path.parts[:2] != ("/", "dev") and is_test_name(path.stem):
        return store.free_name(problem, path.stem, always_number=False)
    return store.free_name(problem, "added")


def _read(context: Context, problem: Problem, source: str, what: str) -> bytes:
    if source == "-" and sys.stdin.isatty():
        context.progress(Notice(f"paste the {what}, then press Ctrl-D on an empty line"))
    data = sys.stdin.buffer.read() if source == "-" else text.read_file(Path(source))
    return text.as_test_data(data, problem, None if source == "-" else Path(source))


def _reference_answer(engine: Engine, problem: Problem, test: TestCase) -> bytes:
    reference = authoring.build_reference(engine, problem, authoring.reference_of(problem))
    return authoring.answer(engine, problem, reference, test)


def _glimpse(answer: bytes) -> str:
    words = " ".join(answer[:200].decode(errors="replace").split())
    return words if len(words) <= 50 else f"{words[:50]}…"


def _report(context: Context, problem: Problem, name: str, results: list[SolutionResult]) -> int:
    broken = [result for result in results if result.verdict.failed]
    surprises = [
        result
        for result in broken
        if result.tests and problem.expectation_of(result.solution).is_accepted
    ]
    if broken:
        context.say("It breaks:")
    elif results:
        context.say("It breaks no stored solution.")
    for result in broken:
        detail = (result.tests[0].message if result.tests else result.message).partition("\n")[0]
        line = context.style.wrap(f"{result.solution}: {result.verdict}, {detail}", "  ")
        context.say(context.style.paint(line, "red") if result in surprises else line)
    if surprises:
        names = ", ".join(result.solution for result in surprises)
        context.say(context.style.wrap(f"Check the test, or correct what should get AC: {names}"))
    fields = [json_report.result_fields(result) for result in results]
    breaks = [result.solution for result in broken]
    context.say_json(json_report.document({"name": name, "breaks": breaks, "results": fields}))
    return exits.JUDGE_ERROR if any(r.verdict is Verdict.JE for r in results) else exits.OK
