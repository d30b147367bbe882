"""Searches for an input on which a solution fails, and may store it as a test."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.app.session import Session
from judge.authoring.generated_tests import refresh
from judge.authoring.placement import names_in_subtasks
from judge.authoring.samples import draft_formats
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.pool import core_count
from judge.model.errors import UsageError
from judge.model.events import Listener
from judge.model.job import Options
from judge.model.problem import Excerpt, Problem, TestCase
from judge.model.programs import Helper, Solution
from judge.model.results import StressResult
from judge.stress.lone_checker import CheckerNeedsAnswerError
from judge.stress.stress_test import StressTest
from judge.workspace import store

_INFERRED_BYTES = 16 << 20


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
    drafts: tuple[str, ...] = ()
    """Guessed formats, the narrowest first, for a problem that has no source of inputs."""
    checker_is_required: bool = False
    """Whether a checker that cannot be used is an error. Otherwise the search does without it."""
    comparison_options: tuple[str, ...] = ()
    """The options that changed the problem's comparison, for a warning where it is not used."""


def infer(session: Session, problem: Problem) -> str:
    """Returns a draft of the input format, which stays inside what the tests show."""
    return _drafts(session, problem, _INFERRED_BYTES)[0]


def with_drafts(session: Session, request: StressRequest) -> StressRequest:
    """Returns the request with guessed formats, if nothing else says what an input looks like."""
    problem = _problem_of(session, request)
    if request.drafts or problem.inputs.generator or problem.inputs.format:
        return request
    session.languages().of_solution(request.solution, problem)  # a wrong path is the first fault
    largest_size = 1000 if problem.solution_rules.reference else 200_000
    drafts = _drafts(
        session, problem, _INFERRED_BYTES // 16, request.solution, largest_size=largest_size
    )
    return request._replace(drafts=tuple(drafts))


def _drafts(
    session: Session, problem: Problem, most_bytes: int, *others: Solution, largest_size: int = 1000
) -> list[str]:
    drafts = draft_formats(
        session.languages(), problem, most_bytes, *others, largest_size=largest_size
    )
    if not drafts:
        why = (
            "its tests fit no shape that the judge knows"
            if problem.tests
            else "it has no tests to guess from"
        )
        fix = "Describe it with --format 'n: 1..100', or give stress a --generator FILE."
        raise UsageError(f"nothing says what an input of {problem.id} looks like, and {why}", fix)
    return drafts


def _problem_of(session: Session, request: StressRequest) -> Problem:
    """Returns the problem with the request's reference and source of inputs."""
    problem, own = request.problem, request.problem.solution_rules.reference
    if own and _is_same_program(own, request.solution):
        own = None  # it would only agree with itself
    problem = replace(
        problem, solution_rules=problem.solution_rules._replace(reference=request.against or own)
    )
    if request.format is not None:
        problem = replace(
            problem, inputs=problem.inputs._replace(format=Excerpt(request.format), generator=None)
        )
    if generator := request.generator:
        session.languages().of_helper(generator)
        problem = replace(
            problem,
            inputs=problem.inputs._replace(
                generator=generator._replace(path=Path(os.path.abspath(generator.path)))
            ),
        )
    return problem


def _ignored_options(request: StressRequest, problem: Problem) -> Iterator[str]:
    """Yields a warning for each option that does less than the user would expect of it."""
    for option in request.comparison_options:
        if problem.judging_programs:
            yield f"{option} has no effect, since a checker or an interactor judges the output"
        elif not problem.solution_rules.reference:
            yield f"{option} has no effect on random inputs without a reference; give --against"
    if request.against and not problem.has_answers:
        yield "--against has no effect, since this problem's own program judges without an answer"
    elif request.against and _is_same_program(request.against, request.solution):
        yield "--against names the solution itself, so a wrong answer cannot be noticed"
    if request.generator and request.format is not None:
        yield "--generator makes the inputs; --format only validates and shrinks them"


def _is_same_program(one: Solution, other: Solution) -> bool:
    return os.path.realpath(one.path) == os.path.realpath(other.path)


def _search(engine: Engine, problem: Problem, request: StressRequest) -> StressResult:
    try:
        test = StressTest(engine, problem, request.solution, request.drafts)
        return test.run(request.seed, request.seconds)
    except CheckerNeedsAnswerError as error:
        if request.checker_is_required:
            raise
        engine.warn(f"only crashes and limits are looked for, as {error.problem}")
    test = StressTest(engine, problem, request.solution, request.drafts, uses_lone_checker=False)
    return test.run(request.seed, request.seconds)


def stress(
    session: Session, request: StressRequest, options: Options, on_event: Listener
) -> StressResult:
    """Searches until the time is up, and shrinks what it finds."""
    request = with_drafts(session, request)
    stored, problem = request.problem, _problem_of(session, request)
    if problem.task.is_marked_interactive and not problem.task.interactor:
        fix = "Give --interactor PROGRAM."
        raise UsageError(f"{problem.id} is interactive, and has no interactor", fix)
    with session.engine(on_event, options) as engine:
        refresh(engine, stored)
        for warning in _ignored_options(request, problem):
            engine.warn(warning)
        result = _search(engine, problem, request)
        found = result.counterexample
        if not (found and request.save):
            return result
        # The request's format may allow what the problem does not.
        validator = InputValidator(engine, stored)
        if invalid := validator.format_error(TestCase("", found.input)):
            engine.warn(f"not saved, as the problem does not allow it: {invalid}")
            return result
        if result.beyond_samples:
            engine.warn("not saved, as it goes beyond what the tests show; state the --format")
            return result
        if not (result.compared or problem.checking.answers_optional):
            engine.warn("not saved, as there is no reference to answer it")
            return result
        stem, *_ = names_in_subtasks(validator, stored, "stress", found.input) or ["stress"]
    if twin := store.same_input(problem, found.input, exactly=True):
        return result._replace(saved=twin, was_stored=True)
    answer = found.expected if problem.has_answers and result.compared else None
    added = store.add_test(problem, lambda: store.free_name(problem, stem), found.input, answer)
    return result._replace(saved=added.name)
