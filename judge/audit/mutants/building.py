"""Makes the mutants of a reference, in whichever language it is."""

from functools import lru_cache

from judge.audit.mutants import python
from judge.audit.mutants.mutant import MOST_MUTANTS, Mutant, Mutants
from judge.engine.engine import Engine
from judge.languages.program import Program
from judge.languages.sources import CompileError, Sources
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.workspace.warnings import listed

_NONE = Mutants([], lambda _: None)


def mutants_of(
    engine: Engine, problem: Problem, reference: Solution, seed: int
) -> tuple[Mutants, list[str]]:
    """Returns the mutants, and what of the reference they leave unchecked."""
    sources = engine.read(problem, reference)
    language = engine.languages.of_solution(reference, problem)
    unchecked = []
    try:
        if language.family.is_python:
            mutants = _of_python(engine, problem, reference, sources, seed)
        elif language.family.is_native:
            from judge.audit.mutants import schemata

            mutants, unread = schemata.build(engine, problem, reference, sources, seed)
            if unread:
                lines = listed([*map(str, unread)], 8)
                unchecked.append(
                    f"mutants of {reference.name}, line {lines}: constexpr, or not understood"
                )
        else:
            return _NONE, [f"mutants: the reference {reference.name} is not Python, C or C++"]
    except SyntaxError:
        return _NONE, ["mutants: the reference needs a newer Python"]
    except CompileError as error:
        errors = (line for line in str(error).split("\n") if "error" in line)
        return _NONE, [f"mutants: they do not compile together ({next(errors, error)})"]
    if not mutants.chosen:
        unchecked.append(f"mutants: nothing in {reference.name} could be changed")
    if mutants.left_out:
        unchecked.append(f"{mutants.left_out} mutants: they are capped at {MOST_MUTANTS}")
    if others := sorted(set(sources.files) - {sources.names[0]} - sources.supplied):
        unchecked.append(f"mutants of the reference's other files: {listed(others, 3)}")
    return mutants, unchecked


def _of_python(
    engine: Engine, problem: Problem, reference: Solution, sources: Sources, seed: int
) -> Mutants:
    name = sources.names[0]

    @lru_cache(maxsize=64)
    def program(mutant: Mutant) -> Program | None:
        files = {**sources.files, name: mutant.edit.applied(sources.files[name])}
        try:
            return engine.build(problem, reference, sources=sources._replace(files=files))
        except CompileError:  # the user's Python is older than the judge's
            return None

    chosen, left_out = python.mutants(sources.files[name], seed)
    return Mutants(chosen, program, left_out)
