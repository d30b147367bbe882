"""`judge try`"""

import argparse
import codecs
import os
import signal
import stat
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from judge.app.trying import LIMITS, Live, TryRequest, debugger_for, try_once
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.errors import UsageError
from judge.model.events import Notice
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.units import format_seconds
from judge.model.verdict import Verdict
from judge.report.style import Style, harmless_lines
from judge.report.terminal import painted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a source file or folder")
    add("--input", metavar="FILE", help="default: a pipe or the keyboard")
    add("--test", metavar="NAME", dest="chosen", help="take the input of one of its tests")
    add("--debugger", action="store_true", help="open gdb, lldb or pdb, outside the sandbox")
    shared = ("--debug", "--sanitize", "--io", "--time-limit", "--memory-limit", "--language")
    arguments.add_shared(parser, *shared, "--encoding", "--no-sandbox")


def main(context: Context) -> int:
    args = context.args
    problem = context.problem_around(args.file, needs_tests=bool(args.chosen))
    data = _input(context, problem)
    problem = arguments.overridden(replace(problem, limits=LIMITS), args)
    request = TryRequest(problem, Solution.of(args.file, args.language), data)
    if args.debugger:
        return _debug(context, request)
    on_terminal = sys.stdout.isatty()
    stdout, stderr = _Relay(sys.stdout), _Relay(sys.stderr, "dim")
    if isinstance(data, int) and os.isatty(data):
        context.progress(Notice("type the input; Ctrl-D ends it"))
    live = Live(stdout, stderr, like_terminal=on_terminal)
    result = try_once(context.session, request, live, context.options, context.progress)
    style = Style.of(sys.stderr)
    used = f"{format_seconds(result.time_s)}, {result.memory_mib:.1f} MiB"
    lines = [""] if stderr.mid_line or (on_terminal and stdout.mid_line) else []
    if result.verdict is not Verdict.AC:
        joint = "\n" if result.verdict is Verdict.CE else " "
        lines.append(f"{painted(result.verdict, style)}:{joint}{harmless_lines(result.message)}")
    elif result.message:
        lines.append(harmless_lines(result.message))
    if result.verdict is not Verdict.CE:
        lines.append(style.paint(used, "dim"))
    context.progress.write("\n".join(lines), sys.stderr)
    return exits.OK if result.verdict is Verdict.AC else exits.UNEXPECTED


def _input(context: Context, problem: Problem) -> Path | bytes | int:
    args = context.args
    if args.chosen and args.input:
        raise UsageError("--test and --input both give the input", "Leave one of them out.")
    if args.chosen:
        return (
            replace(problem, task=problem.task._replace(is_marked_interactive=False))
            .chosen_tests([args.chosen])[0]
            .input
        )
    if args.input not in (None, "-"):
        return Path(args.input)
    is_file = stat.S_ISREG(os.fstat(descriptor := sys.stdin.fileno()).st_mode)
    # A file stays a file, as in a test, for programs that ask for its size.
    return Path("/dev/stdin") if is_file else descriptor


class _Relay:
    """Passes output on: as it is to a file or a pipe, and made harmless to a terminal."""

    def __init__(self, stream: TextIO, *looks: str) -> None:
        self.mid_line = False
        self._stream = stream
        self._decode: Callable[[bytes], str] = codecs.getincrementaldecoder("utf-8")(
            "backslashreplace"
        ).decode
        self._looks = looks

    def __call__(self, data: bytes) -> None:
        self.mid_line = not data.endswith(b"\n")
        if self._stream.isatty():
            text = harmless_lines(self._decode(data).replace("\r\n", "\n"))
            data = Style.of(self._stream).paint(text, *self._looks).encode()
        try:
            self._stream.buffer.write(data)
            self._stream.flush()
        except BrokenPipeError:  # as an OSError it would pass for a fault of the sandbox
            raise SystemExit(128 + signal.SIGPIPE) from None


def _debug(context: Context, request: TryRequest) -> int:
    with debugger_for(context.session, request, context.options, context.progress) as start:
        context.progress(Notice("the debugger runs the program outside the sandbox"))
        # An input from a pipe has used up stdin, so the debugger gets any terminal there is.
        is_piped = not (context.args.input or context.args.chosen or sys.stdin.isatty())
        keyboard = os.open("/dev/tty", os.O_RDONLY) if is_piped and sys.stdout.isatty() else None
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the debugger
        code = subprocess.call(start.argv, cwd=start.folder, env=start.env, stdin=keyboard)
    return exits.UNEXPECTED if code else exits.OK
