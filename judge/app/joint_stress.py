"""The use case of `stress` with several solutions: one search for all, and tests to reject them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.app.session import Session
from judge.app.stress import (
    StressRequest,
    is_same_program,
    obstacle_to_saving,
    prepare_search,
    save_counterexample,
    search_with_fallback,
    with_drafts,
)
from judge.engine.engine import Engine
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Event, Listener, Notice, Stage
from judge.model.job import Options
from judge.model.joint_results import JointResult, SolutionFinding, nothing_tried
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import StressResult
from judge.stress.builds import build_solution
from judge.stress.cover import greedy_cover
from judge.stress.joint import JointStressTest
from judge.workspace.workspace import find_solutions


def solutions_in(folder: Path) -> tuple[Solution, ...]:
    """Lists a folder as a problem's `solutions/` is read: each file or subfolder is one."""
    if not folder.is_dir():
        raise UsageError("is not a folder", "Give --each a folder of solutions.", folder)
    solutions = find_solutions(folder, named=())
    if not solutions:
        raise UsageError("holds no solutions", "Give --each a folder of solutions.", folder)
    return solutions


def stress_jointly(
    session: Session, request: StressRequest, options: Options, on_event: Listener
) -> JointResult:
    """Searches for the request's `solution` and its `others` at once.

    A solution that cannot be built or judged gets a finding with an error, and the rest go on.
    """
    solutions = [request.solution, *request.others]
    with session.engine(_without_repeated_notices(on_event), options) as engine:
        engine.emit(Stage("compiling"))
        untested = list(engine.map(partial(_finding_if_untestable, engine, request), solutions))
        testable = [each for each, finding in zip(solutions, untested, strict=True) if not finding]
        result = JointResult(request.seed, findings=())
        if testable:
            result = _search(session, engine, request, testable)
        tested = iter(result.findings)
        result = result._replace(findings=tuple(finding or next(tested) for finding in untested))
        if request.save:
            return _save_cover(engine, request.problem, result)
        return result


def _without_repeated_notices(on_event: Listener) -> Listener:
    """Returns a listener that passes each notice on once, though every round would give it."""
    seen: set[str] = set()

    def listen(event: Event) -> None:
        if isinstance(event, Notice):
            if event.text in seen:
                return
            seen.add(event.text)
        on_event(event)

    return listen


def _finding_if_untestable(
    engine: Engine, request: StressRequest, solution: Solution
) -> SolutionFinding | None:
    """Builds a solution. Returns its finding if it is the reference, or if it cannot be built."""
    problem = request.problem
    untested = SolutionFinding(solution, nothing_tried(request.seed))
    reference = request.against or problem.solution_rules.reference
    if reference and problem.has_answers and is_same_program(reference, solution):
        return untested._replace(is_reference=True)
    try:
        build_solution(engine, problem, solution, sanitize=engine.options.sanitize)
    except (UsageError, JudgeError) as error:
        return untested._replace(error=error)
    except OSError as error:
        return untested._replace(error=UsageError(error.strerror or str(error), "", solution.path))
    return None


def _search(
    session: Session, engine: Engine, request: StressRequest, solutions: Sequence[Solution]
) -> JointResult:
    request = with_drafts(session, engine, request._replace(solution=solutions[0]))
    problem = prepare_search(session, engine, request)

    def search(uses_lone_checker: bool) -> JointResult:
        test = JointStressTest(engine, problem, solutions, request.drafts, uses_lone_checker)
        return test.run(request.seed, request.seconds)

    return search_with_fallback(engine, request, search)


def _save_cover(engine: Engine, problem: Problem, result: JointResult) -> JointResult:
    """Saves a few counterexamples that between them reject all the solutions that they can."""
    savable = _savable_counterexamples(engine, problem, result)
    findings = list(result.findings)
    catches = {
        data: [index for index, finding in enumerate(findings) if data in finding.fails_on]
        for data in savable
    }
    saved = []
    for data, _ in greedy_cover(catches, size_of=len):
        stored = save_counterexample(engine, problem, savable[data])
        saved.append(stored)
        for index in catches[data]:
            findings[index] = _with_saved_test(findings[index], stored, data)
        if not stored.was_stored:
            problem = _without_tests_of_editor(problem)
    for finding in findings:
        if finding.fails_on and not finding.rejected_by:
            obstacle = obstacle_to_saving(engine, problem, finding.result)
            engine.warn(f"the input for {finding.solution.path} is not saved, as {obstacle}")
    return result._replace(findings=tuple(findings), saved=tuple(saved))


def _savable_counterexamples(
    engine: Engine, problem: Problem, result: JointResult
) -> dict[bytes, StressResult]:
    return {
        found.counterexample.input: found
        for found in result.counterexamples
        if found.counterexample and not obstacle_to_saving(engine, problem, found)
    }


def _with_saved_test(
    finding: SolutionFinding, stored: StressResult, data: bytes
) -> SolutionFinding:
    """Notes that a saved test with this input rejects the solution."""
    own = finding.result
    if own.counterexample and own.counterexample.input == data:
        own = own._replace(saved=stored.saved, was_stored=stored.was_stored)
        return finding._replace(result=own, rejected_by=stored.saved)
    return finding._replace(rejected_by=finding.rejected_by or stored.saved)


def _without_tests_of_editor(problem: Problem) -> Problem:
    """Drops the tests from an editor's store, which are written out with the first new test."""
    tests = tuple(test for test in problem.tests if isinstance(test.input, Path))
    return replace(problem, tests=tests)
