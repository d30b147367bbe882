"""Predicts many runs of a C or C++ program in one run of the sandbox."""

import contextlib
import io
import struct
import sys
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judge.engine.engine import Engine
from judge.languages.language import Language
from judge.languages.program import Program
from judge.languages.sources import CompileError
from judge.model.problem import Problem
from judge.model.programs import Solution, Source
from judge.model.units import MIB
from judge.sandbox.command import Command, Outcome

_LIBRARY = Path(__file__).parent / "programs" / "batch.c"
_LARGEST_INPUT = 60_000
_LONGEST_S = 0.1
_REPLY = struct.Struct("3l")


def _as_library(language: Language) -> Language:
    return language._replace(flags=("-O2", "-shared", "-fPIC"), standards=(), fast_flags=())


class NativeBatches:
    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine = engine
        self._problem = problem
        self._lock = threading.Lock()
        self._libraries: list[Program | None] = []

    def library_for(self, program: Program) -> Program | None:
        """Returns the library that forks this program, or None if it cannot have one."""
        is_native = program.language.family.is_native and not program.sanitized
        if not is_native or self._engine.options.cold or sys.platform != "linux":
            return None
        with self._lock:
            if not self._libraries:
                source = Solution.of(
                    Source(_LIBRARY.read_text(encoding="utf-8"), program.language.id)
                )
                try:
                    self._libraries.append(
                        self._engine.build(
                            replace(self._problem, task=self._problem.task._replace(supplied=None)),
                            source,
                            adapt=_as_library,
                        )
                    )
                except CompileError:
                    self._libraries.append(None)
        return self._libraries[0]

    def predict(self, library: Program, commands: Sequence[Command]) -> list[Outcome | None]:
        """Predicts commands that differ only in their standard input."""
        command, caps = commands[0], commands[0].caps
        inputs = [each.stdin.read(_LARGEST_INPUT + 1) if each.stdin else b"" for each in commands]
        numbers = [number for number, data in enumerate(inputs) if len(data) <= _LARGEST_INPUT]
        packed = b"".join(struct.pack("l", len(inputs[n])) + inputs[n] for n in numbers)
        # The caps allow half as much again as the limit, so this is at most half of that.
        microseconds = str(int(min(_LONGEST_S, caps.cpu_s / 3) * 1e6))
        batch = command._replace(
            stdin=io.BytesIO(packed),
            env=(
                *command.env,
                ("LD_PRELOAD", f"{library.entry.files}/main"),
                ("BATCH_MICROSECONDS", microseconds),
            ),
            readable=(*command.readable, str(library.entry.files)),
            caps=caps._replace(cpu_s=2, output_bytes=64 * MIB),
        )
        predictions: list[Outcome | None] = [None] * len(commands)
        with contextlib.closing(self._engine.sandbox.run(batch)) as outcome:
            for number in numbers:
                reply = outcome.stdout.read(_REPLY.size)
                status, peak_kib, size = (
                    _REPLY.unpack(reply) if len(reply) == _REPLY.size else (0, 0, -1)
                )
                # A program that is linked statically ignores the library, and prints anything.
                if not 0 <= size <= MIB or len(printed := outcome.stdout.read(size)) < size:
                    break
                if (
                    not status % 256
                    and size <= caps.output_bytes
                    and peak_kib << 11 <= caps.memory_bytes
                ):
                    predictions[number] = Outcome(
                        status >> 8, None, 0, 0, 0, io.BytesIO(printed), b"", {}
                    )
        return predictions
