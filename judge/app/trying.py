"""Runs a program once for a person to watch, or readies it for a debugger."""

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
from judge.engine.sanitizer import describe_crash
from judge.engine.tasks.plain import PlainTask
from judge.files import write_file
from judge.languages import debugger
from judge.languages.sources import CompileError, Sources
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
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
    """Builds and runs a solution. The verdict is AC if it ends well, whatever it prints.

    The message holds the cause of a failure, and the hints that judging would give.
    """
    problem, solution, data = request
    if isinstance(data, int) and not problem.task.input_file:
        live, data = live._replace(stdin=data), b""
    with session.engine(on_event, options) as engine, _opened(problem, data) as file:
        sources = None
        try:
            sources = engine.read(problem, solution)
            program = engine.build(problem, solution, options.sanitize, sources)
        except CompileError as error:
            encodings = hints.about_encodings(sources) if sources else []
            return TestResult("", Verdict.CE, message="\n".join([str(error), *encodings]))
        if options.debug and program.warnings:
            engine.emit(Notice(f"the compiler warns:\n{program.warnings}"))
        task = PlainTask(engine, replace(problem, language_limits={}), program)
        command = task.command_for(file, careful=True)
        command = command._replace(caps=command.caps._replace(idle_s=_FOREVER_S))
        has_printed = False

        def on_stdout(chunk: bytes) -> None:
            nonlocal has_printed
            has_printed = True
            live.on_stdout(chunk)

        def on_stderr(chunk: bytes) -> None:
            live.on_stderr(program.in_users_terms(chunk).encode())

        relayed = live._replace(on_stdout=on_stdout, on_stderr=on_stderr)
        with contextlib.closing(engine.sandbox.run_live(command, relayed)) as outcome:
            failure = task.failure(outcome)
            for name, written in outcome.files.items():
                engine.emit(Notice(f"it wrote {name}:"))
                for chunk in chunks_of(written):
                    on_stdout(chunk)
    verdict, message, *_ = failure or (Verdict.AC, "")
    crash = describe_crash(program, outcome.stderr) if failure and program.sanitized else ""
    output = None if has_printed else Snippet()
    evidence = Evidence(output=output, stderr=program.said(outcome))
    lines = [crash or message, *_hints(request, sources, verdict, evidence)]
    memory_mib = outcome.memory_bytes / MIB
    message = "\n".join(filter(None, lines))
    return TestResult("", verdict, outcome.cpu_s, outcome.wall_s, memory_mib, message)


def _hints(
    request: TryRequest, sources: Sources, verdict: Verdict, evidence: Evidence
) -> list[str]:
    problem, solution, data = request
    if verdict is Verdict.AC:
        # Nothing checks the output here, so it may be wrong for the reason that the hint names.
        suspect = TestResult("", Verdict.WA, evidence=evidence)
        return [hints.about_named_files(problem, sources, suspect)]
    lines = [hints.about_named_files(problem, sources, TestResult("", verdict, evidence=evidence))]
    if verdict is Verdict.RE:
        lines += hints.about_neighbours(solution.path, sources)
        can_be_read_again = isinstance(data, bytes) or (isinstance(data, Path) and data.is_file())
        if can_be_read_again and not isinstance(data, int):
            lines.append(hints.about_test(problem, TestCase("", data), verdict, io.BytesIO(), b""))
    return lines + hints.about_encodings(sources)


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
        name = "/dev/tty"
        if not (isinstance(data, int) and os.isatty(data) and not problem.task.input_file):
            name = problem.task.input_file or "input"
            with _opened(problem, data) as given, open(Path(folder, name), "wb") as copy:
                shutil.copyfileobj(given, copy)
        for each, content in program.data.items():
            write_file(Path(folder, each), content)
        yield debugger.start(template, program, solution.path, folder, name)
