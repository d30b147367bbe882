"""Runs a problem's generators.

A generator prints one input, and gets a seed as its last argument. A Python generator is started
through `programs/choices.py`, which seeds `random` and can record or replay its random choices.
"""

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
_WRAPPED_NAME = "generator_.py"


class GeneratorRequest(NamedTuple):
    """What a generator is asked for. Only a Python generator can record and replay choices."""

    seed: int
    record: bool = False
    """Whether its random choices are to be returned with the input."""
    replay: Sequence[int] | None = None
    """The choices that it is to make, in place of random ones."""

    def call(self, generator: Helper) -> Call:
        """Returns the arguments of the run, and the files through which the recorder is told."""
        files: dict[str, BinaryIO | None] = {}
        if self.record:
            files["record"] = io.BytesIO()
        if self.replay is not None:
            files["replay"] = io.BytesIO(" ".join(map(str, self.replay)).encode())
        files_to_collect = ("choices",) if self.record else ()
        return Call((*generator.args, str(self.seed)), files, files_to_collect)


def generate(
    engine: Engine, problem: Problem, generator: Helper, request: GeneratorRequest
) -> Generated:
    """Runs a generator once. Raises JudgeError if it fails."""
    program = build_generator(engine, problem, generator)
    with program.run(request.call(generator)) as outcome:
        if not outcome.succeeded or program.lost_a_thread(outcome):
            raise program.fault(outcome)
        return read_generated(problem, outcome)


def build_generator(engine: Engine, problem: Problem, generator: Helper) -> HelperProgram:
    return engine.build_helper(problem, generator, _with_recorder)


def _with_recorder(sources: Sources, language: Language) -> Sources:
    """Makes the recorder a Python generator's main file. Other sources stay as they are."""
    is_in_subfolder = "/" in sources.main  # moving it would break its imports
    if not language.family.is_python or is_in_subfolder:
        return sources
    files = {
        **sources.files,
        _WRAPPED_NAME: sources.files[sources.main],
        "main.py": _RECORDER.read_bytes(),
    }
    return sources._replace(
        files=files, main="main.py", units=(_WRAPPED_NAME,), shown=_WRAPPED_NAME
    )


def read_generated(problem: Problem, outcome: Outcome) -> Generated:
    """Returns the input that a generator printed, with any choices that it recorded."""
    data = outcome.stdout.read()
    if not problem.test_files.raw:
        data = text.clean(data)
    lines = outcome.files["choices"].readlines() if outcome.files else []
    choices = tuple(Choice(*map(int, line.split())) for line in lines)
    return Generated(data, choices)
