"""Makes the mutants of a reference, in whichever language it is written."""

from functools import lru_cache

from judge.audit.findings import AuditLog
from judge.audit.mutants import python
from judge.audit.mutants.mutant import MOST_MUTANTS, Mutant, Mutants
from judge.engine.engine import Engine
from judge.languages.program import Program
from judge.languages.sources import CompileError, Sources
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.workspace.warnings import listed

_NO_MUTANTS = Mutants([], lambda mutant: None)
_CACHED_PROGRAMS = 64
_LISTED_LINES = 8
_LISTED_FILES = 3


def mutants_of(
    engine: Engine, problem: Problem, reference: Solution, seed: int, log: AuditLog
) -> Mutants:
    """Returns the mutants, and logs which parts of the reference they leave unchecked."""
    sources = engine.read(problem, reference)
    language = engine.languages.of_solution(reference, problem)
    try:
        if language.family.is_python:
            mutants = _python_mutants(engine, problem, reference, sources, seed)
        elif language.family.is_native:
            mutants = _c_mutants(engine, problem, reference, sources, seed, log)
        else:
            log.skip("mutants", f"the reference {reference.name} is not Python, C or C++")
            return _NO_MUTANTS
    except SyntaxError:
        log.skip("mutants", "the reference needs a newer Python")
        return _NO_MUTANTS
    except CompileError as error:
        log.skip("mutants", f"they do not compile together ({_first_error(str(error))})")
        return _NO_MUTANTS

    if not mutants.chosen:
        log.skip("mutants", f"nothing in {reference.name} could be changed")
    if mutants.left_out:
        log.skip(f"{mutants.left_out} mutants", f"they are capped at {MOST_MUTANTS}")
    other_files = sorted(set(sources.files) - {sources.names[0]} - sources.supplied)
    if other_files:
        log.skip("mutants of the reference's other files", listed(other_files, _LISTED_FILES))
    return mutants


def _first_error(compiler_output: str) -> str:
    for line in compiler_output.split("\n"):
        if "error" in line:
            return line
    return compiler_output


def _python_mutants(
    engine: Engine, problem: Problem, reference: Solution, sources: Sources, seed: int
) -> Mutants:
    name = sources.names[0]

    @lru_cache(maxsize=_CACHED_PROGRAMS)
    def program(mutant: Mutant) -> Program | None:
        files = {**sources.files, name: mutant.edit.applied(sources.files[name])}
        try:
            return engine.build(problem, reference, sources=sources._replace(files=files))
        except CompileError:  # the user's Python is older than the judge's
            return None

    chosen, left_out = python.mutants(sources.files[name], seed)
    return Mutants(chosen, program, left_out)


def _c_mutants(
    engine: Engine,
    problem: Problem,
    reference: Solution,
    sources: Sources,
    seed: int,
    log: AuditLog,
) -> Mutants:
    from judge.audit.mutants import schemata  # tree-sitter is slow to import

    mutants, unread_lines = schemata.build(engine, problem, reference, sources, seed)
    if unread_lines:
        lines = listed([str(line) for line in unread_lines], _LISTED_LINES)
        log.skip(f"mutants of {reference.name}, line {lines}", "constexpr, or not understood")
    return mutants
