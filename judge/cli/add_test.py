"""`judge add-test`: stores a new test, and tells which solutions fail on it.

Its argument is a problem or a source file. A source file is run on the new test too, and its
result is shown in full.
"""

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

EXAMPLES = (
    ("judge add-test a.cpp", "paste an input and its answer, and run a.cpp on them"),
    ("judge add-test puyo-11559 --input field.txt", "add a test that the reference answers"),
)

_STDIN = "-"
_PREVIEW_BYTES = 400
_PREVIEW_WIDTH = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "problem", metavar="PROBLEM", help="an id, a folder of tests, or a source file"
    )
    parser.add_argument("--input", metavar="FILE", default=_STDIN, help="default: standard input")
    parser.add_argument("--output", metavar="FILE", help="default: the reference's answer")
    parser.add_argument("--name", help="default: the input file's name, or added-N")
    arguments.add_shared(
        parser, "--json", "--language", *arguments.SPEC, *arguments.OVERRIDES, *arguments.ENGINE
    )


def main(context: Context) -> int:
    problem = _load_problem(context)
    answer_source = _answer_source(context, problem)
    new_test = _read_test(context, problem, answer_source)
    added = add_test(context.session, problem, new_test, context.options, context.progress)

    files = [part for part in (added.test.input, added.test.answer) if isinstance(part, Path)]
    context.say(f"Added {' and '.join(map(context.shown, files))}")
    if added.answer and not answer_source:
        context.say(context.style.wrap(f"The reference answers: {_preview(added.answer)}"))

    results = list(added.results)
    _show_results(context, problem, results)
    context.say_json(_json_document(added.test.name, results))
    if any(result.verdict is Verdict.JE for result in results):
        return exits.JUDGE_ERROR
    return exits.OK


def _load_problem(context: Context) -> Problem:
    """Loads the problem. If the argument is a source file, that becomes its first solution."""
    args = context.args
    problem = context.with_format(context.load(args.problem, unfinished=True, needs_format=True))
    if not context.is_source(args.problem):
        if args.language:
            context.warn("--language does nothing here; it is for 'judge add-test FILE'")
        return problem
    source = Solution.of(args.problem, args.language)
    others = [stored for stored in problem.solutions if not stored.path.samefile(source.path)]
    return replace(problem, solutions=(source, *others))


def _answer_source(context: Context, problem: Problem) -> str | None:
    """Returns the file to read the answer from, `-` for stdin, or None if the user gives none."""
    given: str | None = context.args.output
    if given:
        return given
    # At a terminal, an answer that no reference can give is pasted after the input.
    if problem.has_answers and not problem.solution_rules.reference and sys.stdin.isatty():
        return _STDIN
    return None


def _read_test(context: Context, problem: Problem, answer_source: str | None) -> NewTest:
    args = context.args
    check_request(problem, args.name, has_answer=bool(answer_source))
    if args.input == _STDIN and answer_source == _STDIN and not sys.stdin.isatty():
        raise UsageError("only one of the two can come from a pipe", "Give the other as a file.")
    test_input = _path_or_stdin(context, args.input, "input")
    answer = None
    if answer_source:
        answer = _path_or_stdin(context, answer_source, "answer")
    if answer == b"" and problem.checking.answers_optional:
        answer = None  # pasting nothing is how the user says that the answer is not known
    return NewTest(input=test_input, answer=answer, name=args.name)


def _path_or_stdin(context: Context, source: str, part_name: str) -> Path | bytes:
    """Returns the path of one part of the test or, for `-`, what is piped or pasted."""
    if source != _STDIN:
        return Path(source)
    if sys.stdin.isatty():
        context.progress(Notice(f"paste the {part_name}, then press Ctrl-D on an empty line"))
    return sys.stdin.buffer.read()


def _preview(answer: bytes) -> str:
    """Returns the start of an answer, on one line."""
    tokens = answer[:_PREVIEW_BYTES].split()
    return shorten(b" ".join(tokens), _PREVIEW_WIDTH)


def _show_results(context: Context, problem: Problem, results: list[SolutionResult]) -> None:
    if context.is_source(context.args.problem):
        source_result, *stored_results = results
        context.say(_full_result(source_result, context.style))
        _list_broken_solutions(context, problem, stored_results)
    elif any(result.verdict.failed for result in results):
        _list_broken_solutions(context, problem, results)
    elif results:
        context.say("It breaks no stored solution.")


def _full_result(result: SolutionResult, style: Style) -> str:
    """Shows how a solution did on the new test, or why it could not be run."""
    if not result.tests:
        return f"{painted(result.verdict, style)}:\n{harmless_lines(result.message)}"
    return failure.failure(result.tests[0], style)


def _list_broken_solutions(
    context: Context, problem: Problem, results: list[SolutionResult]
) -> None:
    """Lists the solutions that fail on the new test, and points out those that should pass."""
    style = context.style
    broken = [result for result in results if result.verdict.failed]
    if broken:
        context.say("It breaks:")
    should_have_passed = []
    for result in broken:
        message = result.tests[0].message if result.tests else result.message
        first_line = message.partition("\n")[0]
        line = style.wrap(f"{result.solution}: {result.verdict}, {first_line}", "  ")
        if result.tests and problem.expectation_of(result.solution).is_accepted:
            should_have_passed.append(result.solution)
            line = style.paint(line, "red")
        context.say(line)
    if should_have_passed:
        names = ", ".join(should_have_passed)
        context.say(style.wrap(f"Check the test, or correct what should get AC: {names}"))


def _json_document(test_name: str, results: list[SolutionResult]) -> str:
    return json_report.document(
        {
            "name": test_name,
            "breaks": [result.solution for result in results if result.verdict.failed],
            "results": [json_report.result_fields(result) for result in results],
        }
    )
