"""Searches for an input on which a solution fails, and may store it as a test."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.app.session import Session
from judge.authoring.generated_tests import refresh
from judge.authoring.validation import InputValidator
from judge.engine.pool import core_count
from judge.model.events import Listener
from judge.model.job import Options
from judge.model.problem import Excerpt, Helper, Problem, Solution, TestCase
from judge.model.results import StressResult
from judge.stress.search import StressSearch
from judge.workspace import store


def best_jobs() -> int:
    """Returns one more than the cores, since that fills the gaps between such short runs."""
    return core_count() + 1


class StressRequest(NamedTuple):
    problem: Problem
    solution: Solution
    seed: int
    seconds: float
    against: Solution | None = None
    """Like the next two, it stands in for the problem's own."""
    format: str | None = None
    generator: Helper | None = None
    save: bool = False


def stress(
    session: Session, request: StressRequest, options: Options, on_event: Listener
) -> StressResult:
    """Searches until the time is up, and shrinks what it finds."""
    stored = request.problem
    problem = replace(stored, reference=request.against or stored.reference)
    if request.format is not None:
        problem = replace(problem, input_format=Excerpt(request.format), generator=None)
    if generator := request.generator:
        session.languages().of_helper(generator)
        path = Path(os.path.abspath(generator.path))
        problem = replace(problem, generator=generator._replace(path=path))
    with session.engine(on_event, options) as engine:
        refresh(engine, stored)
        result = StressSearch(engine, problem, request.solution).run(request.seed, request.seconds)
        found = result.counterexample
        if not (found and request.save):
            return result
        # The request's format may allow what the problem does not.
        if invalid := InputValidator(engine, stored).format_error(TestCase("", found.input)):
            engine.warn(f"not saved, as the problem does not allow it: {invalid}")
            return result
    if twin := store.same_input(problem, found.input, exactly=True):
        return result._replace(saved=twin, was_stored=True)
    answer = found.expected if problem.has_answers else None
    test = store.add_test(problem, lambda: store.free_name(problem, "stress"), found.input, answer)
    return result._replace(saved=test.name)
