"""Runs a program once for a person to watch, or readies it for a debugger."""

import contextlib
import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from judge.app.session import Session
from judge.checking.canonical import chunks_of
from judge.engine.sanitizer import describe_crash
from judge.engine.tasks.plain import PlainTask
from judge.files import write_file
from judge.languages import debugger
from judge.languages.sources import CompileError
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.job import Options
from judge.model.problem import Limits, Problem, Solution
from judge.model.results import TestResult
from judge.model.units import MIB
from judge.model.verdict import Verdict
from judge.sandbox.command import Live
from judge.workspace.text import as_test_data, open_test_file

__all__ = ["LIMITS", "Live", "TryRequest", "debugger_for", "try_once"]

LIMITS = Limits(60, 4096 * MIB, 1024 * MIB)
"""A try is not judged, so these only end a program that has run away."""
_FOREVER_S = 1e6


class TryRequest(NamedTuple):
    problem: Problem
    solution: Solution
    input: Path | bytes | int
    """A file, its content, or a descriptor to be read while the program runs."""


def try_once(
    session: Session, request: TryRequest, live: Live, options: Options, on_event: Listener
) -> TestResult:
    """Builds and runs a solution. The verdict is AC if it ends well, whatever it prints."""
    problem, solution, data = request
    if isinstance(data, int) and not problem.input_file:
        live, data = live._replace(stdin=data), b""
    with session.engine(on_event, options) as engine, _opened(problem, data) as file:
        try:
            program = engine.build(problem, solution, options.sanitize)
        except CompileError as error:
            return TestResult("", Verdict.CE, message=str(error))
        if options.debug and program.warnings:
            engine.emit(Notice(f"the compiler warns:\n{program.warnings}"))
        task = PlainTask(engine, replace(problem, language_limits={}), program)
        command = task.command_for(file, careful=True)
        command = command._replace(caps=command.caps._replace(idle_s=_FOREVER_S))
        relayed = live._replace(
            on_stderr=lambda said: live.on_stderr(program.in_users_terms(said).encode())
        )
        with contextlib.closing(engine.sandbox.run_live(command, relayed)) as outcome:
            failure = task.failure(outcome)
            for name, written in outcome.files.items():
                engine.emit(Notice(f"it wrote {name}:"))
                for chunk in chunks_of(written):
                    live.on_stdout(chunk)
    verdict, message, *_ = failure or (Verdict.AC, "")
    crash = describe_crash(program, outcome.stderr) if failure and program.sanitized else ""
    return TestResult(
        "", verdict, outcome.cpu_s, outcome.wall_s, outcome.memory_bytes / MIB, crash or message
    )


def _opened(problem: Problem, data: Path | bytes | int) -> BinaryIO:
    if isinstance(data, int):
        with open(data, "rb", closefd=False) as stream:
            return io.BytesIO(as_test_data(stream.read(), problem, None))
    return open_test_file(data, problem)


@contextlib.contextmanager
def debugger_for(
    session: Session, request: TryRequest, options: Options, on_event: Listener
) -> Iterator[debugger.Start]:
    """Builds a solution, and yields how to start its debugger, which no sandbox confines."""
    problem, solution, data = request
    with session.engine(on_event, options) as engine, tempfile.TemporaryDirectory() as folder:
        language = engine.languages.of_solution(solution, problem)
        template = debugger.installed(language)
        sources = debugger.with_real_paths(engine.read(problem, solution), language)
        try:
            program = engine.build(
                problem, solution, options.sanitize, sources, debugger.unoptimised
            )
        except CompileError as error:
            raise UsageError(f"CE: it does not compile:\n{error}", path=solution.path) from None
        name = "/dev/tty"
        if not (isinstance(data, int) and os.isatty(data) and not problem.input_file):
            name = problem.input_file or "input"
            with _opened(problem, data) as given, open(Path(folder, name), "wb") as copy:
                shutil.copyfileobj(given, copy)
        for each, content in program.data.items():
            write_file(Path(folder, each), content)
        yield debugger.start(template, program, solution.path, Path(folder), name)
