"""Compiles every program that a stress test needs, in parallel and before its clock starts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from judge.authoring.answers import build_reference, reference_of
from judge.authoring.generators import build_generator
from judge.authoring.samples import stored_inputs
from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.languages.program import Program
from judge.languages.sources import CompileError
from judge.model.errors import UsageError
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.stress.differential import DifferentialTester
from judge.stress.lone_checker import LoneChecker
from judge.stress.reading import Reader
from judge.stress.stand_ins import StandIns, build_stand_ins
from judge.stress.state import Failure
from judge.stress.validators import Witnesses, validator_choices
from judge.workspace.text import read_test_file

if TYPE_CHECKING:
    from judge.stress.panel import Panel

_SANITIZED_TESTS_BYTES = 20_000


class Builds(NamedTuple):
    """The solution that is being tested, and what it is tested against."""

    solution: Program
    sanitized: Program | None
    """A second build with sanitizers, which helps to find crashes where nothing is compared."""
    tester: DifferentialTester
    stand_ins: StandIns = StandIns()
    panel: "Panel | None" = None
    """The solutions that are tested in place of this one, if there are several."""
    witnesses: Witnesses | None = None
    """What tells which inputs are forbidden, if the format is a guess and nothing validates it."""

    def first_failure(self, check: Callable[["Builds"], Failure | None]) -> Failure | None:
        """Applies `check` to the builds of each solution that is being tested, until one fails."""
        return self.panel.first_failure(check) if self.panel else check(self)


def build_all(
    engine: Engine,
    problem: Problem,
    solution: Solution,
    *,
    uses_lone_checker: bool,
    with_stand_ins: bool = False,
    is_guess: bool = False,
) -> Builds:
    """Builds the solution, the reference and the helpers. Raises UsageError if one is faulty.

    `is_guess` says whether the inputs will come from a guessed format.
    """
    has_reference = problem.has_answers and problem.solution_rules.reference is not None
    pending_reference = engine.submit(build_reference, engine, problem) if has_reference else None
    pending_sanitized = None
    if has_reference and is_guess and not validator_choices(problem):
        pending_sanitized = engine.submit(_build_sanitized_reference, engine, problem)

    if has_reference or problem.task.has_dialogue or engine.options.sanitize:
        build = partial(build_solution, engine, problem, solution, sanitize=engine.options.sanitize)
        program, sanitized = engine.run_on_a_worker(build), None
    else:
        program, sanitized = _build_with_and_without_sanitizers(engine, problem, solution)

    reference = pending_reference.result() if pending_reference else None
    tester = _tester_for(engine, problem, reference, uses_lone_checker=uses_lone_checker)
    _build_helpers(engine, problem)
    builds = Builds(program, sanitized, tester)
    if reference and pending_sanitized:
        reader = engine.run_on_a_worker(partial(Reader.of, engine, problem, reference.program))
        builds = builds._replace(witnesses=Witnesses(pending_sanitized.result(), reader))
    if with_stand_ins:
        stand_ins = engine.run_on_a_worker(partial(build_stand_ins, engine, problem, solution))
        builds = builds._replace(stand_ins=stand_ins)
    return builds


def _tester_for(
    engine: Engine, problem: Problem, reference: Runner | None, *, uses_lone_checker: bool
) -> DifferentialTester:
    tester = DifferentialTester(engine, problem, reference)
    if problem.task.function:  # its caller takes over the streams, which a predictor must keep
        tester.uses_predictions = False
    if uses_lone_checker and problem.checking.checker and problem.has_answers and not reference:
        tester.lone_checker = LoneChecker(engine, problem)
    return tester


def _build_sanitized_reference(engine: Engine, problem: Problem) -> Program | None:
    """Returns None if it cannot be had, or crashes on one of the problem's tests."""
    reference = reference_of(problem)
    if not engine.languages.of_solution(reference, problem).sanitize_flags:
        return None
    try:
        program = engine.build(problem, reference, sanitize=True)
    except CompileError:  # this compiler has no sanitizers
        return None
    tester = DifferentialTester(engine, problem, reference=None)
    for test in stored_inputs(problem, _SANITIZED_TESTS_BYTES):
        if tester.crash(program, read_test_file(test.input, problem)):
            return None
    return program


def build_solution(engine: Engine, problem: Problem, solution: Solution, sanitize: bool) -> Program:
    """Builds a solution. Raises UsageError if it does not compile."""
    try:
        return engine.build(problem, solution, sanitize)
    except CompileError as error:
        raise UsageError(f"CE: it does not compile:\n{error}", path=solution.path) from None


def _build_with_and_without_sanitizers(
    engine: Engine, problem: Problem, solution: Solution
) -> tuple[Program, Program | None]:
    """Returns the normal build, and one with sanitizers if the language and compiler have them."""
    builds = engine.map(partial(build_solution, engine, problem, solution), [False, True])
    program = next(builds)
    try:
        second = next(builds)
    except UsageError:  # this compiler has no sanitizers
        return program, None
    return program, second if second.sanitized else None


def _build_helpers(engine: Engine, problem: Problem) -> None:
    helpers = (*problem.judging_programs, *problem.inputs.validators)
    list(engine.map(partial(engine.build_helper, problem), helpers))
    if problem.inputs.generator:
        build_generator(engine, problem, problem.inputs.generator)
