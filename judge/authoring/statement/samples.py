"""The samples that a statement shows: inputs with answers, or dialogues."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from judge.authoring.answers import build_reference
from judge.engine.engine import Engine
from judge.model.names import is_sample, natural_key
from judge.model.problem import Problem
from judge.workspace.text import read_test_file


class Sample(NamedTuple):
    input: str = ""
    answer: str = ""
    dialogue: tuple[str, ...] = ()
    """Lines that start with `<` for the judge and `>` for the solution; `---` ends a pass."""


def _stored_dialogues(problem: Problem) -> dict[str, Path]:
    """Returns them by name, less those of hidden tests."""
    folder, hidden = problem.tests_folder, {t.name for t in problem.tests if not t.is_sample}
    named = ((str(p.relative_to(folder).with_suffix("")), p) for p in folder.rglob("*.interaction"))
    return {name: path for name, path in named if name not in hidden and is_sample(name)}


def samples_of(engine: Engine, problem: Problem) -> dict[str, Sample]:
    """Returns them by name. Where no dialogue is stored, that of the reference is recorded."""

    def read(source: Path | bytes | None) -> str:
        return read_test_file(source, problem).decode(errors="replace")

    stored = _stored_dialogues(problem).items()
    found = {name: Sample(dialogue=tuple(read(path).splitlines())) for name, path in stored}
    for test in (each for each in problem.tests if each.is_sample and each.name not in found):
        if not problem.task.has_dialogue:
            found[test.name] = Sample(read(test.input), read(test.answer))
        elif problem.solution_rules.reference:
            reference = build_reference(engine, problem)
            with engine.call(partial(reference.execute, test, record=True)) as run:
                lines = [line[0] + line[2:] if line[0] in "<>" else line for line in run.dialogue]
            if any(line.startswith("...") or line.endswith(("...", "…")) for line in lines):
                engine.warn(f"{test.name}: its dialogue is cut; write {test.name}.interaction")
            found[test.name] = Sample(dialogue=tuple(lines))
        else:
            engine.warn(f"{test.name} is not shown; add a reference or {test.name}.interaction")
    return {name: found[name] for name in sorted(found, key=natural_key)}
