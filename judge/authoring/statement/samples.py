"""The samples that a statement shows: inputs with answers, or dialogues."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from judge.authoring.answers import build_reference
from judge.engine.engine import Engine
from judge.model.names import natural_key
from judge.model.problem import Problem
from judge.workspace.text import read_test_file


class Sample(NamedTuple):
    input: str = ""
    answer: str = ""
    dialogue: tuple[str, ...] = ()
    """Lines that start with `<` for the judge and `>` for the solution; `---` ends a pass."""


def stored_dialogues(problem: Problem) -> list[Path]:
    return sorted(problem.tests_folder.rglob("*.interaction"), key=lambda p: natural_key(str(p)))


def samples_of(engine: Engine, problem: Problem) -> Iterator[Sample]:
    """Unless dialogues are stored, those of the reference are recorded."""

    def read(source: Path | bytes | None) -> str:
        return read_test_file(source, problem).decode(errors="replace")

    tests = [test for test in problem.tests if test.is_sample]
    if dialogues := stored_dialogues(problem):
        yield from (Sample(dialogue=tuple(read(path).splitlines())) for path in dialogues)
    elif not problem.has_dialogue:
        yield from (Sample(read(test.input), read(test.answer)) for test in tests)
    elif tests and problem.reference:
        reference = build_reference(engine, problem)
        for test in tests:
            with engine.call(partial(reference.execute, test, record=True)) as run:
                lines = [line[0] + line[2:] if line[0] in "<>" else line for line in run.dialogue]
            if any(line.startswith("...") or line.endswith(("...", "…")) for line in lines):
                engine.warn(f"{test.name}: its dialogue is cut; write {test.name}.interaction")
            yield Sample(dialogue=tuple(lines))
    elif tests:
        engine.warn(f"{problem.id}: no sample is shown; add a reference or NAME.interaction")
