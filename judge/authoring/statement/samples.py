"""Collects the samples that a statement shows: inputs with answers, or dialogues."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from judge.authoring.answers import build_reference
from judge.engine.engine import Engine
from judge.model.names import is_sample, natural_key
from judge.model.problem import Problem, TestCase
from judge.workspace.text import read_test_file


class StatementSample(NamedTuple):
    """A sample as a statement shows it. It has an input and an answer, or else a dialogue."""

    input: str = ""
    answer: str = ""
    dialogue: tuple[str, ...] = ()
    """Lines that start with `<` for the judge and `>` for the solution; `---` ends a pass."""


def samples_of(engine: Engine, problem: Problem) -> dict[str, StatementSample]:
    """Returns the samples by name. Where no dialogue is stored, the reference's is recorded."""

    def read(source: Path | bytes | None) -> str:
        return read_test_file(source, problem).decode(errors="replace")

    samples = {}
    for name, path in _stored_dialogues(problem).items():
        samples[name] = StatementSample(dialogue=tuple(read(path).splitlines()))
    for test in problem.tests:
        if not test.is_sample or test.name in samples:
            continue
        if not problem.task.has_dialogue:
            samples[test.name] = StatementSample(read(test.input), read(test.answer))
        elif problem.solution_rules.reference:
            samples[test.name] = StatementSample(dialogue=_record_dialogue(engine, problem, test))
        else:
            engine.warn(f"{test.name} is not shown; add a reference or {test.name}.interaction")
    return {name: samples[name] for name in sorted(samples, key=natural_key)}


def _stored_dialogues(problem: Problem) -> dict[str, Path]:
    """Returns the samples' `.interaction` files by name. Those of hidden tests are left out."""
    hidden = {test.name for test in problem.tests if not test.is_sample}
    dialogues = {}
    for path in problem.tests_folder.rglob("*.interaction"):
        name = str(path.relative_to(problem.tests_folder).with_suffix(""))
        if is_sample(name) and name not in hidden:
            dialogues[name] = path
    return dialogues


def _record_dialogue(engine: Engine, problem: Problem, test: TestCase) -> tuple[str, ...]:
    reference = build_reference(engine, problem)
    with engine.run_on_a_worker(partial(reference.execute, test, record=True)) as run:
        lines = tuple(_without_space_after_mark(line) for line in run.dialogue)
    if any(line.startswith("...") or line.endswith(("...", "…")) for line in lines):
        engine.warn(f"{test.name}: its dialogue is cut; write {test.name}.interaction")
    return lines


def _without_space_after_mark(line: str) -> str:
    """Turns a recorded line, `< 5`, into the form of an `.interaction` file, `<5`."""
    return re.sub(r"^([<>]) ", r"\1", line)
