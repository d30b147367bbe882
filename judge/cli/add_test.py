"""`judge add-test`"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from judge.app.add_test import NewTest, add_test, check_request
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.errors import UsageError
from judge.model.events import Notice
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import SolutionResult
from judge.model.text import shorten
from judge.model.verdict import Verdict
from judge.report import failure, json_report
from judge.report.style import Style, harmless_lines
from judge.report.terminal import painted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "problem", metavar="PROBLEM", help="an id, a folder of tests, or a source file"
    )
    parser.add_argument("--input", metavar="FILE", default="-", help="default: standard input")
    parser.add_argument("--output", metavar="FILE", help="default: the reference's answer")
    parser.add_argument("--name", help="default: the input file's name, or added-N")
    arguments.add_shared(
        parser, "--json", "--language", *arguments.SPEC, *arguments.OVERRIDES, *arguments.ENGINE
    )


def main(context: Context) -> int:
    args = context.args
    problem = context.with_format(context.load(args.problem, unfinished=True, needs_format=True))
    own = Solution.of(args.problem, args.language) if context.is_source(args.problem) else None
    if args.language and not own:
        context.warn("--language does nothing here; it is for 'judge add-test FILE'")
    if own:
        others = (each for each in problem.solutions if not each.path.samefile(own.path))
        problem = replace(problem, solutions=(own, *others))
    # At a terminal, an answer that no reference can give is pasted too.
    pasted = problem.has_answers and not problem.solution_rules.reference and sys.stdin.isatty()
    output = args.output or ("-" if pasted else None)
    check_request(problem, args.name, bool(output))
    if args.input == output == "-" and not sys.stdin.isatty():
        raise UsageError("only one of the two can come from a pipe", "Give the other as a file.")
    data = _part(context, args.input, "input")
    given = _part(context, output, "answer") if output else None
    new = NewTest(
        data, None if problem.checking.answers_optional and given == b"" else given, args.name
    )
    test, answer, results = add_test(
        context.session, problem, new, context.options, context.progress
    )
    files = [path for path in (test.input, test.answer) if isinstance(path, Path)]
    context.say(f"Added {' and '.join(map(context.shown, files))}")
    if answer and not output:
        glimpse = shorten(b" ".join(answer[:400].split()), 50)
        context.say(context.style.wrap(f"The reference answers: {glimpse}"))
    return _report(context, problem, test.name, list(results))


def _part(context: Context, source: str, what: str) -> Path | bytes:
    if source != "-":
        return Path(source)
    if sys.stdin.isatty():
        context.progress(Notice(f"paste the {what}, then press Ctrl-D on an empty line"))
    return sys.stdin.buffer.read()


def _outcome(result: SolutionResult, style: Style) -> str:
    """Returns how a source did on its own new test."""
    if not result.tests:
        return f"{painted(result.verdict, style)}:\n{harmless_lines(result.message)}"
    return failure.failure(result.tests[0], style)


def _report(context: Context, problem: Problem, name: str, results: list[SolutionResult]) -> int:
    broken = [result for result in results if result.verdict.failed]
    surprises = [
        result
        for result in broken
        if result.tests and problem.expectation_of(result.solution).is_accepted
    ]
    if context.is_source(context.args.problem):
        context.say(_outcome(results[0], context.style))
        listed = [result for result in broken if result is not results[0]]
        surprises = [result for result in surprises if result in listed]
    else:
        listed = broken
        if results and not broken:
            context.say("It breaks no stored solution.")
    if listed:
        context.say("It breaks:")
    for result in listed:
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
