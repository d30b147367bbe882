"""Finds generators that do not repeat their output for the same seed."""

import re
import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from judge.authoring.generated_tests import seed_of
from judge.authoring.generators import GeneratorRequest, generate
from judge.engine.engine import Engine
from judge.model.events import Stage
from judge.model.problem import Problem
from judge.model.programs import Helper
from judge.workspace import generated

REMEDY = "Take all its randomness from the seed, which is its last argument."

_MENTIONS_CLOCK = rb"(?i)time|clock|date|now"
"""Words in a source that suggest that it reads the clock."""
_CLOCK_LAG_S = 0.02
"""How far the coarse clock behind C's `time()` may be behind the exact one."""


def unrepeatable_tests(engine: Engine, problem: Problem) -> dict[Path, list[str]]:
    """Generates the tests again, and returns those that differ, by their generator's path.

    The stored tests must be up to date.
    """
    commands = problem.inputs.generated
    if not commands:
        return {}
    engine.emit(Stage(f"checking that the generators of {problem.id} repeat"))
    _let_clock_tick(engine, problem, commands.values())
    repeats = engine.map(partial(_repeats, engine, problem), commands)
    differing: dict[Path, list[str]] = {}
    for name, is_repeated in zip(commands, repeats, strict=True):
        if not is_repeated:
            differing.setdefault(commands[name].path, []).append(name)
    return differing


def is_repeatable(engine: Engine, problem: Problem, generator: Helper, seed: int) -> bool:
    """Says whether two runs of a generator with this seed print the same."""

    def run() -> bytes:
        return generate(engine, problem, generator, GeneratorRequest(seed)).data

    first = engine.run_on_a_worker(run)
    _let_clock_tick(engine, problem, [generator])
    return engine.run_on_a_worker(run) == first


def _repeats(engine: Engine, problem: Problem, name: str) -> bool:
    """Says whether a test's generator prints the stored input again."""
    stored = generated.planned_test(problem, name).input
    assert isinstance(stored, Path)
    generator = problem.inputs.generated[name]
    again = generate(engine, problem, generator, GeneratorRequest(seed_of(name)))
    return again.data == stored.read_bytes()


def _let_clock_tick(engine: Engine, problem: Problem, generators: Iterable[Helper]) -> None:
    """Waits for the next second if that could matter, as `srand(time(0))` repeats within one."""
    by_path = {generator.path: generator for generator in generators}
    for generator in by_path.values():
        sources, _ = engine.read_helper(problem, generator)
        if any(re.search(_MENTIONS_CLOCK, content) for content in sources.files.values()):
            time.sleep(1 - time.time() % 1 + _CLOCK_LAG_S)
            return
