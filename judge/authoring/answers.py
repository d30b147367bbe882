"""Gets a test's answer from the reference solution."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from judge.engine.engine import Engine
from judge.engine.limits import thread_failure
from judge.engine.runner import Runner
from judge.files import write_file
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution
from judge.model.verdict import Verdict
from judge.workspace import text

_SHOWN_STDERR = 600
_INPUT_SUFFIXES = (".in", ".inp")


class ReferenceFailedError(UsageError):
    """The reference gives no answer: it does not compile, or it crashes or breaks a limit."""

    verdict = Verdict.CE


def reference_of(problem: Problem, fix: str = "") -> Solution:
    """Returns the reference. If there is none, it raises UsageError with this `fix`."""
    reference = problem.solution_rules.reference
    if reference is None:
        usual_path = f"solutions/{problem.id}/reference.py"
        usual_fix = f"Add {usual_path}, or name a solution under 'reference:'."
        raise UsageError(f"{problem.id} has no reference solution", fix or usual_fix)
    return reference


def build_reference(engine: Engine, problem: Problem, fix: str = "") -> Runner:
    """Builds the reference. Raises UsageError if it is missing or does not compile."""
    reference = reference_of(problem, fix)
    try:
        program = engine.run_on_a_worker(lambda: engine.build(problem, reference))
    except CompileError as error:
        message = f"the reference does not compile:\n{error}"
        raise ReferenceFailedError(message, path=reference.path) from None
    return Runner(engine, problem, program)


def answer(reference: Runner, test: TestCase) -> bytes:
    """Runs the reference on a test, and returns its output. Raises ReferenceFailedError."""
    program = reference.program
    with reference.execute(test) as run:
        if run.result and run.result.verdict is Verdict.JE:
            raise JudgeError(run.result.message)
        failure = run.result or thread_failure(program, run.outcome)
        if failure and failure.verdict is not Verdict.AC:
            _, shown_name = program.names
            stderr = program.said(run.outcome, _SHOWN_STDERR)
            message = (
                f"the reference {shown_name} fails on {test.name or 'this input'}: "
                f"{failure.verdict}, {failure.message}\n{stderr}"
            )
            error = ReferenceFailedError(message.strip(), "Correct the input, or the reference.")
            error.verdict = failure.verdict
            raise error
        output = run.output.read()
    _require_storable(reference.task(test).problem, output)
    return output


def _require_storable(problem: Problem, output: bytes) -> None:
    """Refuses an output that an exact comparison would reject once it is read from a file."""
    if problem.checking.comparison.mode != "exact" or problem.test_files.raw:
        return
    if text.clean(output) != output:
        message = "the reference prints CRLF or a byte-order mark, which a stored answer loses"
        raise UsageError(message, "Set 'raw: true' in the spec.", problem.location.spec_path)


def answer_stored_inputs(engine: Engine, problem: Problem, invalid: Collection[str]) -> list[str]:
    """Writes the answer beside each input that has none, and returns the names of those tests.

    `invalid` names the tests that must not be answered. If a test is left without an answer,
    UsageError is raised after the others have been written.
    """
    unanswered = [test for test in problem.tests if test.answer is None]
    if not unanswered or not problem.has_answers:
        return []
    if problem.checking.answers_optional and not problem.solution_rules.reference:
        return []
    reference = build_reference(engine, problem)

    paths = {}
    for test in unanswered:
        path = _answer_path(test)
        if path and test.name not in invalid:
            paths[test] = path
    outputs = engine.map(partial(answer, reference), paths)
    for path, output in zip(paths.values(), outputs, strict=True):
        write_file(path, output)

    for test in unanswered:
        if test not in paths:
            reason = "it is invalid" if test.name in invalid else "its name does not end in .in"
            raise UsageError(f"was not answered, as {reason}", "Correct that.", str(test.input))
    return [test.name for test in paths]


def _answer_path(test: TestCase) -> Path | None:
    if isinstance(test.input, Path) and test.input.suffix.lower() in _INPUT_SUFFIXES:
        return test.input.with_suffix(".out")
    return None
