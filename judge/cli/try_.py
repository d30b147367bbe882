"""`judge try`: runs a program once and shows its output as it comes, or opens a debugger on it."""

import argparse
import codecs
import os
import signal
import stat
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from judge.app.trying import LIMITS, Live, TryInput, TryRequest, debugger_for, try_once
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.errors import UsageError
from judge.model.events import Notice
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import TestResult
from judge.model.units import format_seconds
from judge.model.verdict import Verdict
from judge.report.style import Style, harmless_lines
from judge.report.terminal import painted

EXAMPLES = (
    ("judge try a.cpp --debug", "type the input; build with warnings and sanitizers"),
    ("judge try a.cpp --test a-1 --debugger", "open gdb or lldb on the input of the test a-1"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a source file or folder")
    parser.add_argument("--input", metavar="FILE", help="default: a pipe or the keyboard")
    # This is not the shared --test, which takes globs and is stored as `args.test`.
    parser.add_argument(
        "--test", metavar="NAME", dest="test_name", help="take the input of one of its tests"
    )
    parser.add_argument(
        "--debugger", action="store_true", help="open gdb, lldb or pdb, outside the sandbox"
    )
    shared = ("--debug", "--sanitize", "--io", "--time-limit", "--memory-limit", "--language")
    arguments.add_shared(parser, *shared, "--encoding", "--no-sandbox")


def main(context: Context) -> int:
    args = context.args
    problem = context.problem_around(args.file, needs_tests=bool(args.test_name))
    program_input = _choose_input(args, problem)
    # The problem's own limits do not apply to a try, but those on the command line do.
    problem = arguments.overridden(replace(problem, limits=LIMITS), args)
    request = TryRequest(problem, Solution.of(args.file, args.language), program_input)
    if args.debugger:
        return _open_debugger(context, request)
    return _run_once(context, request)


def _choose_input(args: argparse.Namespace, problem: Problem) -> TryInput:
    if args.test_name and args.input:
        raise UsageError("--test and --input both give the input", "Leave one of them out.")
    if args.test_name:
        # A problem that lacks its interactor cannot be judged, but its inputs can still be used.
        problem = replace(problem, task=problem.task._replace(is_marked_interactive=False))
        return problem.chosen_tests([args.test_name])[0].input
    if args.input not in (None, "-"):
        return Path(args.input)
    descriptor = sys.stdin.fileno()
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        # A file stays a file, as in a test, for programs that ask for its size.
        return Path("/dev/stdin")
    return descriptor


class _Relay:
    """Passes a program's output on: unchanged to a file or a pipe, made harmless to a terminal."""

    def __init__(self, stream: TextIO, *looks: str) -> None:
        self.is_mid_line = False
        """Whether the output so far ends without a newline."""
        self._stream = stream
        self._looks = looks
        # A chunk may end in the middle of a character.
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def __call__(self, chunk: bytes) -> None:
        self.is_mid_line = not chunk.endswith(b"\n")
        if self._stream.isatty():
            text = harmless_lines(self._decoder.decode(chunk).replace("\r\n", "\n"))
            chunk = Style.of(self._stream).paint(text, *self._looks).encode()
        try:
            self._stream.buffer.write(chunk)
            self._stream.flush()
        except BrokenPipeError:  # as an OSError it would pass for a fault of the sandbox
            raise SystemExit(exits.BROKEN_PIPE) from None


def _run_once(context: Context, request: TryRequest) -> int:
    on_terminal = sys.stdout.isatty()
    stdout = _Relay(sys.stdout)
    stderr = _Relay(sys.stderr, "dim")
    if request.reads_keyboard:
        context.progress(Notice("type the input; Ctrl-D ends it"))
    live = Live(stdout, stderr, like_terminal=on_terminal)
    result = try_once(context.session, request, live, context.options, context.progress)

    summary = _summary(result, Style.of(sys.stderr))
    if stderr.is_mid_line or (on_terminal and stdout.is_mid_line):
        summary = "\n" + summary
    context.progress.write(summary, sys.stderr)
    return exits.OK if result.verdict is Verdict.AC else exits.UNEXPECTED


def _summary(result: TestResult, style: Style) -> str:
    """Says how the run ended, and what time and memory it took."""
    verdict = painted(result.verdict, style)
    message = harmless_lines(result.message)
    if result.verdict is Verdict.CE:
        return f"{verdict}:\n{message}"
    usage = style.paint(f"{format_seconds(result.time_s)}, {result.memory_mib:.1f} MiB", "dim")
    if result.verdict is not Verdict.AC:
        return f"{verdict}: {message}\n{usage}"
    if message:
        return f"{message}\n{usage}"
    return usage


def _open_debugger(context: Context, request: TryRequest) -> int:
    limits = {"--time-limit": context.args.time_limit, "--memory-limit": context.args.memory_limit}
    for option, value in limits.items():
        if value:
            context.warn(f"{option} does nothing beside --debugger, which sets no limits")
    with debugger_for(context.session, request, context.options, context.progress) as start:
        context.progress(Notice("the debugger runs the program outside the sandbox"))
        stdin = _debugger_stdin(context.args)
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the debugger
        code = subprocess.call(start.argv, cwd=start.folder, env=start.env, stdin=stdin)
    return exits.UNEXPECTED if code else exits.OK


def _debugger_stdin(args: argparse.Namespace) -> int | None:
    """Returns the descriptor from which the debugger reads commands, or None for our stdin."""
    # An input from a pipe has used up stdin, so the debugger gets the terminal, if there is one.
    is_input_piped = not (args.input or args.test_name or sys.stdin.isatty())
    if is_input_piped and sys.stdout.isatty():
        return os.open("/dev/tty", os.O_RDONLY)
    return None
