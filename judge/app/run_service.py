"""Builds and runs the programs that a training framework sends, as SandboxFusion would.

Unlike in judging, the limits are on wall-clock time, and an interpreted program has no build, so a
syntax error is a run that fails.
"""

import contextlib
import io
import math
import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from judge.app.session import Session
from judge.bulk.resumable import require_sandbox
from judge.digests import digest_of
from judge.engine.engine import Engine
from judge.engine.memo import Memo
from judge.engine.pool import core_count as core_count  # for the front end
from judge.languages.errors import CompileError
from judge.languages.language import Language, Languages
from judge.languages.program import Program
from judge.languages.quick_python import MODULE_GROUPS
from judge.languages.sources import Sources
from judge.model.errors import UsageError
from judge.model.events import Listener, ignore
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.programs import NOWHERE, Solution, Source
from judge.model.units import MIB
from judge.sandbox.command import Caps, Outcome
from judge.sandbox.diagnosis import how_it_ended

MOST_OUTPUT_BYTES = 64 * MIB

_KEPT_BUILDS = 128  # each holds a descriptor
_KEPT_STDERR_BYTES = MIB
_NO_PROBLEM = Problem("run", NOWHERE)
_TIME_STOPS = ("cpu", "idle", "stderr")


class RunOrder(NamedTuple):
    """A program to build and run once."""

    source: Source
    stdin: bytes
    compile_s: float
    run_s: float
    memory_bytes: int
    files: Mapping[str, bytes]
    """Further files for its build and its working folder, by their relative paths."""
    fetched: tuple[str, ...]
    """The files to take from that folder afterwards."""


class Step(NamedTuple):
    """How a build or a run went."""

    exit_code: int | None
    """None if it ran out of time."""
    wall_s: float
    cpu_s: float | None = None
    stdout: str = ""
    stderr: str = ""


class OrderReport(NamedTuple):
    """What came of an order."""

    build: Step | None
    """None for a language that needs no build."""
    run: Step | None
    """None if the build failed."""
    files: Mapping[str, bytes] = {}


class _Build(NamedTuple):
    step: Step
    program: Program | None


class RunService:
    """Carries orders out, on whichever threads call it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        settings = session.settings()
        adapted = {name: _adapted(each) for name, each in settings.languages.by_id.items()}
        self._settings = settings._replace(languages=Languages(adapted))
        # A trainer sends the same code for each test, often at once. Failures are kept too.
        self._builds = Memo(_KEPT_BUILDS)

    def language_named(self, name: str) -> Language | None:
        language = self._settings.languages.by_id.get(name)
        return language if language and language.family.is_for_solutions else None

    def engine_for(self, order: RunOrder) -> Engine:
        """Returns an engine for one order, through which another thread can cancel it."""
        options = Options(compile_limit_s=order.compile_s)
        return self._session.engine(ignore, options, self._settings)

    def carry_out(self, engine: Engine, order: RunOrder) -> OrderReport:
        """Raises JudgeError if the machine fails, and UsageError if a toolchain is missing."""
        key = digest_of((order.source, sorted(order.files.items()), order.compile_s))
        step, program = self._builds.get(key, lambda: _build(engine, order))
        if step.exit_code is None:  # a busy machine may have caused that
            self._builds.forget(key)
        if program is None:
            return OrderReport(step, None)
        command = program.command(_caps(order))
        command = command._replace(stdin=io.BytesIO(order.stdin), collect=order.fetched)
        with contextlib.closing(engine.sandbox.run(command)) as outcome:
            build = step if program.language.compile else None
            return OrderReport(build, _step_of(outcome, program, order), _fetched(outcome))


@contextlib.contextmanager
def open_run_service(session: Session, on_event: Listener) -> Iterator[RunService]:
    """Raises UsageError unless the whole sandbox is in force, or has been turned off."""
    with session.engine(on_event) as engine:
        require_sandbox(engine)
        yield RunService(session)


def _adapted(language: Language) -> Language:
    if language.id == "python":
        return language._replace(compile=(), preloads=MODULE_GROUPS)
    if language.family.loads_modules_at_run_time:
        return language._replace(compile=())
    if language.id == "java":  # tests in Java are often assertions
        return language._replace(run=(language.run[0], "-ea", *language.run[1:]))
    return language


def _build(engine: Engine, order: RunOrder) -> _Build:
    started = time.monotonic()
    solution = Solution.of(order.source)
    try:
        sources = _with_files(engine.read(_NO_PROBLEM, solution), order)
        program = engine.build(_NO_PROBLEM, solution, sources=sources)
    except CompileError as error:
        exit_code = None if error.has_timed_out else 1
        return _Build(Step(exit_code, time.monotonic() - started, stderr=error.whole), None)
    return _Build(Step(0, time.monotonic() - started, stderr=program.warnings), program)


def _with_files(sources: Sources, order: RunOrder) -> Sources:
    """Adds the order's files, both beside the source and to the working folder."""
    taken = {path.partition("/")[0] for path in order.files}
    name = sources.main
    while name in taken:  # the program's own name means nothing to its sender
        name = f"_{name}"
    if name != sources.main:
        files = {name: sources.files[sources.main]}
        sources = sources._replace(files=files, main=name, units=(name,), shown=name)
    files = {**order.files, **sources.files}
    if order.source.language == "javascript":  # or Node would look for one in the folders above
        files.setdefault("package.json", b"{}")
    return sources._replace(files=files, data=tuple(order.files), name=sources.main)


def _caps(order: RunOrder) -> Caps:
    return Caps(
        cpu_s=math.ceil(order.run_s * core_count()),
        idle_s=order.run_s,
        memory_bytes=order.memory_bytes,
        output_bytes=MOST_OUTPUT_BYTES,
        wall_s=order.run_s,
        kept_stderr_bytes=_KEPT_STDERR_BYTES,
    )


def _step_of(outcome: Outcome, program: Program, order: RunOrder) -> Step:
    exit_code: int | None = outcome.exit_code
    stderr = program.in_users_terms(outcome.stderr)
    if outcome.stopped in _TIME_STOPS or outcome.wall_s > order.run_s:
        exit_code = None
    elif outcome.stopped or outcome.memory_bytes > order.memory_bytes:
        # The protocol has no word for another limit, so it is a crash with an explanation.
        exit_code = exit_code or 1
        reason = how_it_ended(outcome) if outcome.stopped else "used too much memory"
        stderr += f"\njudge: the program {reason}\n"
    stdout = outcome.stdout.read(MOST_OUTPUT_BYTES).decode(errors="replace")
    return Step(exit_code, outcome.wall_s, outcome.cpu_s, stdout, stderr)


def _fetched(outcome: Outcome) -> dict[str, bytes]:
    files = {}
    room = MOST_OUTPUT_BYTES
    for name, file in outcome.files.items():
        files[name] = file.read(room + 1)
        room -= len(files[name])
        if room < 0:
            raise UsageError("the files to fetch hold more than 64 MiB")
    return files
