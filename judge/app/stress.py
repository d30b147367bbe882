"""The use case of `stress`: finding a failing input."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from judge.app.infer import no_format_error
from judge.app.overrides import Overrides
from judge.app.session import Session
from judge.authoring.call_generator import call_generator
from judge.authoring.generated_tests import refresh
from judge.authoring.placement import STRESS_STEM, names_in_subtasks
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.pool import core_count
from judge.format.infer.draft import Guess
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.job import Options
from judge.model.problem import Excerpt, Problem, TestCase
from judge.model.programs import Helper, Solution
from judge.model.results import StressResult
from judge.model.units import MIB
from judge.stress.guessing import guess_formats
from judge.stress.lone_checker import CheckerNeedsAnswerError
from judge.stress.stress_test import StressTest
from judge.workspace import store

# How much of the smallest tests is read to guess a format. `stress` should start quickly.
_BYTES_FOR_STRESS = MIB

_Result = TypeVar("_Result")


def best_jobs() -> int:
    """Returns the number of workers: one more than the cores, to fill the gaps between runs."""
    return core_count() + 1


class StressRequest(NamedTuple):
    """What to test, for how long, and what to use in place of the problem's own settings."""

    problem: Problem
    solution: Solution
    seed: int
    seconds: float
    against: Solution | None = None
    """The solution to compare with, in place of the problem's reference."""
    format: str | None = None
    """The input format, in place of the problem's format and generator."""
    generator: Helper | None = None
    """The program that prints inputs, in place of the problem's generator."""
    save: bool = False
    """Whether to store the counterexample as a test."""
    drafts: tuple[Guess, ...] = ()
    """Guessed formats, the narrowest first, for a problem that has no source of inputs."""
    checker_is_required: bool = False
    """Whether a checker that cannot be used is an error. Otherwise the search does without it."""
    overrides: Overrides = Overrides()
    """The caller's changes that `problem` already has, for a warning where one has no effect."""
    others: tuple[Solution, ...] = ()
    """Further solutions, which only `stress_jointly` tests."""


def with_drafts(session: Session, engine: Engine, request: StressRequest) -> StressRequest:
    """Returns the request with guessed formats, if nothing else says what an input looks like."""
    problem = _problem_to_search(session, request)
    if problem.inputs.generator or problem.inputs.format:
        return request
    engine.languages.of_solution(request.solution, problem)  # a wrong path is the first fault
    drafts = guess_formats(engine, problem, _BYTES_FOR_STRESS, request.solution)
    if not drafts:
        raise no_format_error(problem, _BYTES_FOR_STRESS)
    return request._replace(drafts=tuple(drafts))


def stress(
    session: Session,
    request: StressRequest,
    options: Options,
    on_event: Listener,
    on_guess: Callable[[str], None] = lambda format: None,
) -> StressResult:
    """Searches until the time is up, shrinks what it finds, and saves that if it is asked to.

    If the format has to be guessed, `on_guess` gets the narrowest draft after the compiling.
    """
    with session.engine(on_event, options) as engine:
        request = with_drafts(session, engine, request)
        problem = prepare_search(session, engine, request)

        def search(uses_lone_checker: bool) -> StressResult:
            test = StressTest(engine, problem, request.solution, request.drafts, uses_lone_checker)
            if request.drafts:
                on_guess(request.drafts[0].text)
            return test.run(request.seed, request.seconds)

        result = search_with_fallback(engine, request, search)
        if not (request.save and result.counterexample):
            return result
        obstacle = obstacle_to_saving(engine, request.problem, result)
        if obstacle:
            engine.warn(f"not saved, as {obstacle}")
            return result
        return save_counterexample(engine, request.problem, result)


def prepare_search(session: Session, engine: Engine, request: StressRequest) -> Problem:
    """Returns the problem to search, with its generated tests fresh, and warns of idle options."""
    problem = _problem_to_search(session, request)
    if problem.task.lacks_interactor:
        fix = "Give --interactor PROGRAM."
        raise UsageError(f"{problem.id} is interactive, and has no interactor", fix)
    refresh(engine, request.problem)
    if _calls_are_guessed(request):
        engine.emit(Notice("the calls are guessed from the tests; check that the task allows them"))
    for warning in _ignored_options(request, problem):
        engine.warn(warning)
    return problem


def _problem_to_search(session: Session, request: StressRequest) -> Problem:
    """Returns the problem with the request's reference and source of inputs."""
    reference = request.problem.solution_rules.reference
    if request.against:
        reference = request.against
    elif reference and is_same_program(reference, request.solution):
        reference = None  # it would only agree with itself
    inputs = request.problem.inputs
    if request.format is not None:
        inputs = inputs._replace(format=Excerpt(request.format), generator=None)
    if request.generator:
        session.languages().of_helper(request.generator)  # raises if it is no program
        path = Path(os.path.abspath(request.generator.path))
        inputs = inputs._replace(generator=request.generator._replace(path=path))
    if _calls_are_guessed(request):
        assert request.problem.task.function
        generator = call_generator(request.problem, request.problem.task.function)
        inputs = inputs._replace(generator=generator)
    return replace(request.problem.with_reference(reference), inputs=inputs)


def _calls_are_guessed(request: StressRequest) -> bool:
    inputs = request.problem.inputs
    stated = (request.format, request.generator, inputs.format, inputs.generator)
    return request.problem.task.function is not None and not any(stated)


def is_same_program(one: Solution, other: Solution) -> bool:
    """Says whether two solutions are the same file, folder or text."""
    if one.source or other.source:
        return one.source == other.source
    return os.path.realpath(one.path) == os.path.realpath(other.path)


def _ignored_options(request: StressRequest, problem: Problem) -> Iterator[str]:
    """Yields a warning for each option that does less than the user would expect of it."""
    # Beside a checker or an interactor, these options get their warning when the problem is loaded.
    if not problem.judging_programs and not problem.solution_rules.reference:
        for option in request.overrides.comparison_options():
            yield f"{option} has no effect on random inputs without a reference; give --against"
    if request.against and not problem.has_answers:
        yield "--against has no effect, since this problem's own program judges without an answer"
    elif request.against and is_same_program(request.against, request.solution):
        yield "--against names the solution itself, so a wrong answer cannot be noticed"
    if request.generator and request.format is not None:
        yield "--generator makes the inputs; --format only validates and shrinks them"


def search_with_fallback(
    engine: Engine, request: StressRequest, search: Callable[[bool], _Result]
) -> _Result:
    """Runs a search, and again without the checker if that turns out to need answers.

    `search` is told whether it may use a checker although there is no reference.
    """
    try:
        return search(True)
    except CheckerNeedsAnswerError as error:
        if request.checker_is_required:
            raise
        engine.warn(f"only crashes and limits are looked for, as {error.problem}")
    return search(False)


def save_counterexample(engine: Engine, problem: Problem, result: StressResult) -> StressResult:
    """Stores a counterexample that may become a test, and returns the result with the test's name.

    `problem` has its own format here, since that of the request may allow more.
    """
    counterexample = result.counterexample
    assert counterexample
    data = counterexample.input
    existing = store.same_input(problem, data, exactly=True)
    if existing:
        return result._replace(saved=existing, was_stored=True)
    stems = names_in_subtasks(InputValidator(engine, problem), problem, STRESS_STEM, data)
    stem = stems[0] if stems else STRESS_STEM
    answer = counterexample.expected if problem.has_answers and result.compared else None
    added = store.add_test(problem, lambda: store.free_name(problem, stem), data, answer)
    return result._replace(saved=added.name)


def obstacle_to_saving(engine: Engine, problem: Problem, result: StressResult) -> str | None:
    """Returns why a result's counterexample must not become a test, or None."""
    assert result.counterexample
    test = TestCase("", result.counterexample.input)
    reason = InputValidator(engine, problem).format_error(test)
    if reason:
        return f"the problem does not allow it: {reason}"
    if result.may_be_forbidden:
        return "it goes beyond what the tests show; state the --format"
    if result.is_unanswered:
        return "the reference cannot answer it"
    if not result.compared and not problem.checking.answers_optional:
        return "there is no reference to answer it"
    return None
