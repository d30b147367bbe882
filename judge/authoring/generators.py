"""Runs a problem's generators."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from judge.checking.protocols import Call
from judge.engine.engine import Engine
from judge.engine.helper_program import HelperProgram
from judge.format.shrink.by_choices import Choice, Generated
from judge.languages.language import Language
from judge.languages.sources import Sources
from judge.model.problem import Problem
from judge.model.programs import Helper
from judge.sandbox.command import Outcome
from judge.workspace import text

_RECORDER = Path(__file__).parent / "programs" / "choices.py"


class GeneratorRequest(NamedTuple):
    """What a generator is asked for. Only a Python generator can record and replay choices."""

    seed: int
    record: bool = False
    replay: Sequence[int] | None = None

    def call(self, generator: Helper) -> Call:
        files: dict[str, BinaryIO | None] = {"record": io.BytesIO()} if self.record else {}
        if self.replay is not None:
            files["replay"] = io.BytesIO(" ".join(map(str, self.replay)).encode())
        return Call((*generator.args, str(self.seed)), files, ("choices",) * self.record)


def _behind_recorder(files: Sources, language: Language) -> Sources:
    if not language.family.is_python or "/" in files.main:
        return files
    moved = {"generator_.py": files.files[files.main], "main.py": _RECORDER.read_bytes()}
    return files._replace(
        files={**files.files, **moved},
        main="main.py",
        units=("generator_.py",),
        shown="generator_.py",
    )


def build_generator(engine: Engine, problem: Problem, generator: Helper) -> HelperProgram:
    return engine.build_helper(problem, generator, _behind_recorder)


def read_generated(problem: Problem, outcome: Outcome) -> Generated:
    """Returns the input that a generator printed, with any choices that it recorded."""
    data = outcome.stdout.read()
    lines = outcome.files["choices"].readlines() if outcome.files else []
    choices = tuple(Choice(*map(int, line.split())) for line in lines)
    return Generated(data if problem.test_files.raw else text.clean(data), choices)


def generate(
    engine: Engine, problem: Problem, generator: Helper, request: GeneratorRequest
) -> Generated:
    """Runs a generator once. Raises JudgeError if it fails."""
    program = build_generator(engine, problem, generator)
    with program.run(request.call(generator)) as outcome:
        if not outcome.succeeded or program.lost_a_thread(outcome):
            raise program.fault(outcome)
        return read_generated(problem, outcome)
