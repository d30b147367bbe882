"""Runs a program once for a person to watch, or readies it for a debugger.

Nothing checks the output of such a run. Apart from that, it is built, confined and explained as a
run on a test would be.
"""

import contextlib
import io
import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from judge.app.session import Session
from judge.checking.canonical import chunks_of
from judge.engine import hints
from judge.engine.engine import Engine
from judge.engine.sanitizer import describe_crash
from judge.engine.tasks.plain import PlainTask
from judge.files import write_file
from judge.languages import debugger
from judge.languages.program import Program
from judge.languages.sources import CompileError, Sources
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.hints import Hint, with_hints
from judge.model.job import Options
from judge.model.limits import Limits
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution
from judge.model.results import Evidence, Snippet, TestResult
from judge.model.units import MIB
from judge.model.verdict import Verdict
from judge.sandbox.command import Live
from judge.temporary import temporary_folder
from judge.workspace.text import as_test_data, open_test_file

__all__ = ["LIMITS", "Live", "TryInput", "TryRequest", "debugger_for", "try_once"]

LIMITS = Limits(time_s=60, memory_bytes=4096 * MIB, output_bytes=1024 * MIB)
"""A try is not judged, so these only end a program that has run away."""
_IDLE_TIMEOUT_S = 1e6
"""In effect no timeout, because the program may be waiting for a person to type."""

TryInput = Path | bytes | int
"""A file, the content of one, or a file descriptor such as that of a pipe or a terminal."""


class TryRequest(NamedTuple):
    """A program to run once, and its input."""

    problem: Problem
    """It gives the limits, the named files and the files that are added to a solution."""
    solution: Solution
    input: TryInput

    @property
    def reads_keyboard(self) -> bool:
        return isinstance(self.input, int) and os.isatty(self.input)


def try_once(
    session: Session, request: TryRequest, live: Live, options: Options, on_event: Listener
) -> TestResult:
    """Builds and runs a solution. The verdict is AC if it ends well, whatever it prints.

    Its output goes to `live` as it comes. The result's message holds the cause of a failure, and
    the hints that judging would give.
    """
    problem = request.problem
    program_input = request.input
    if isinstance(program_input, int) and not problem.task.input_file:
        # The program reads the descriptor while it runs, so that a person can answer it.
        live = live._replace(stdin=program_input)
        program_input = b""
    with session.engine(on_event, options) as engine, _open(program_input, problem) as input_file:
        sources = None
        try:
            sources = engine.read(problem, request.solution)
            program = engine.build(problem, request.solution, options.sanitize, sources)
        except CompileError as error:
            return _compile_error(error, sources)
        if options.debug and program.warnings:
            engine.emit(Notice(f"the compiler warns:\n{program.warnings}"))
        result = _run(engine, problem, program, input_file, live)
    causes = _hints(request, sources, result)
    return replace(result, message=with_hints(result.message, causes), hints=tuple(causes))


def _compile_error(error: CompileError, sources: Sources | None) -> TestResult:
    causes = hints.about_encodings(sources) if sources else []
    return TestResult("", Verdict.CE, message=with_hints(str(error), causes), hints=tuple(causes))


class _Output:
    """Hands a program's output on to a `Live`, and notes whether there was any."""

    def __init__(self, live: Live, program: Program) -> None:
        self.is_empty = True
        self._live = live
        self._program = program

    def on_stdout(self, chunk: bytes) -> None:
        self.is_empty = False
        self._live.on_stdout(chunk)

    def on_stderr(self, chunk: bytes) -> None:
        """Hands on stderr, with the user's own paths in place of those in the build folder."""
        self._live.on_stderr(self._program.in_users_terms(chunk).encode())


def _run(
    engine: Engine, problem: Problem, program: Program, input_file: BinaryIO, live: Live
) -> TestResult:
    """Runs the program in the sandbox. An output file that it writes is shown after its stdout."""
    task = PlainTask(engine, replace(problem, language_limits={}), program)
    command = task.command_for(input_file, careful=True)
    command = command._replace(caps=command.caps._replace(idle_s=_IDLE_TIMEOUT_S))
    output = _Output(live, program)
    relayed = live._replace(on_stdout=output.on_stdout, on_stderr=output.on_stderr)
    with contextlib.closing(engine.sandbox.run_live(command, relayed)) as outcome:
        failure = task.failure(outcome)
        for name, written in outcome.files.items():
            engine.emit(Notice(f"it wrote {name}:"))
            for chunk in chunks_of(written):
                output.on_stdout(chunk)

    message = failure.message if failure else ""
    if failure and program.sanitized:
        message = describe_crash(program, outcome.stderr) or message
    # The hints need to know only whether the output was empty.
    empty_output = Snippet() if output.is_empty else None
    return TestResult(
        name="",
        verdict=failure.verdict if failure else Verdict.AC,
        time_s=outcome.cpu_s,
        wall_s=outcome.wall_s,
        memory_mib=outcome.memory_bytes / MIB,
        message=message,
        evidence=Evidence(output=empty_output, stderr=program.said(outcome)),
    )


def _hints(request: TryRequest, sources: Sources, result: TestResult) -> list[Hint]:
    """Returns the hints that judging would give for this run."""
    problem = request.problem
    if result.verdict is Verdict.AC:
        # Nothing checks the output here, so it may be wrong for the reason that the hint names.
        hint = hints.about_named_files(problem, sources, replace(result, verdict=Verdict.WA))
        return [hint] if hint else []
    causes = hints.about_source(problem, request.solution.path, sources, result)
    test = _as_test(request.input)
    if test and result.verdict is Verdict.RE:
        hint = hints.about_test(problem, test, result.verdict, io.BytesIO(), b"")
        if hint:
            causes.append(hint)
    return causes


def _as_test(program_input: TryInput) -> TestCase | None:
    """Returns the input as a test, or None if it cannot be read a second time."""
    if isinstance(program_input, int):
        return None
    if isinstance(program_input, Path) and not program_input.is_file():
        return None
    return TestCase("", program_input)


def _open(program_input: TryInput, problem: Problem) -> BinaryIO:
    """Opens the input as a test's input is opened. A descriptor is read to its end."""
    if isinstance(program_input, int):
        with open(program_input, "rb", closefd=False) as stream:
            return io.BytesIO(as_test_data(stream.read(), problem, None))
    return open_test_file(program_input, problem)


@contextlib.contextmanager
def debugger_for(
    session: Session, request: TryRequest, options: Options, on_event: Listener
) -> Iterator[debugger.Start]:
    """Builds a solution, and yields how to start its debugger, which no sandbox confines."""
    problem = request.problem
    solution = request.solution
    with session.engine(on_event, options) as engine, temporary_folder() as folder:
        language = engine.languages.of_solution(solution, problem)
        template = debugger.installed(language)
        sources = debugger.with_real_paths(engine.read(problem, solution), language)
        try:
            program = engine.build(
                problem, solution, options.sanitize, sources, debugger.unoptimised
            )
        except CompileError as error:
            raise UsageError(f"CE: it does not compile:\n{error}", path=solution.path) from None
        input_name = _place_input(request, folder)
        for name, content in program.data.items():
            write_file(folder / name, content)
        yield debugger.start(template, program, solution.path, folder, input_name)


def _place_input(request: TryRequest, folder: Path) -> str:
    """Copies the input to the debugger's folder, and returns the name to read it under."""
    input_file = request.problem.task.input_file
    if request.reads_keyboard and not input_file:
        return "/dev/tty"
    name = input_file or "input"
    with _open(request.input, request.problem) as original, open(folder / name, "wb") as copy:
        shutil.copyfileobj(original, copy)
    return name
