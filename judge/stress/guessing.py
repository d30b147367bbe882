"""Guesses the input format for a stress test, from the tests and from the solutions."""

from functools import partial

from judge.authoring.samples import source_texts, stored_inputs
from judge.engine.engine import Engine
from judge.format.infer.clues import clues_in
from judge.format.infer.draft import Guess, guesses
from judge.languages.sources import CompileError
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.stress.reading import Reader
from judge.workspace.text import read_test_file


def guess_formats(
    engine: Engine, problem: Problem, most_bytes: float, solution: Solution
) -> list[Guess]:
    """Returns drafts of the format, the narrowest first, from the smallest tests."""
    inputs = [read_test_file(test.input, problem) for test in stored_inputs(problem, most_bytes)]
    if not inputs:
        return []
    clues = clues_in(source_texts(engine.languages, problem, solution))
    reference = problem.solution_rules.reference
    solutions = [reference, solution] if reference else [solution]
    readers = list(engine.map(partial(_reader_of, engine, problem), solutions))
    reader = next(filter(None, readers), None)
    has_reference = reference is not None
    return engine.run_on_a_worker(partial(guesses, inputs, clues, has_reference, reader))


def _reader_of(engine: Engine, problem: Problem, solution: Solution) -> Reader | None:
    try:
        program = engine.build(problem, solution)
    except CompileError:  # the stress test reports it
        return None
    return Reader.of(engine, problem, program)
