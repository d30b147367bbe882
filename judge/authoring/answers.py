"""Gets a test's answer from the reference solution."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from judge.engine.engine import Engine
from judge.engine.hints import thread_failure
from judge.engine.runner import Runner
from judge.files import write_file
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution
from judge.model.verdict import Verdict
from judge.workspace import text


class ReferenceFailedError(UsageError):
    """The reference gives no answer."""

    verdict = Verdict.CE


def reference_of(problem: Problem, fix: str = "") -> Solution:
    """Returns the reference. If there is none, it raises UsageError with this `fix`."""
    if problem.solution_rules.reference is None:
        place = f"solutions/{problem.id}/reference.py"
        fix = fix or f"Add {place}, or name a solution under 'reference:'."
        raise UsageError(f"{problem.id} has no reference solution", fix)
    return problem.solution_rules.reference


def build_reference(engine: Engine, problem: Problem, fix: str = "") -> Runner:
    """Builds the reference. Raises UsageError if it is missing or does not compile."""
    reference = reference_of(problem, fix)
    try:
        return Runner(engine, problem, engine.call(lambda: engine.build(problem, reference)))
    except CompileError as error:
        message = f"the reference does not compile:\n{error}"
        raise ReferenceFailedError(message, path=reference.path) from None


def answer(reference: Runner, test: TestCase) -> bytes:
    """Returns the reference's output. Raises ReferenceFailedError."""
    problem, program = reference.task(test).problem, reference.program
    with reference.execute(test) as run:
        if run.result and run.result.verdict is Verdict.JE:
            raise JudgeError(run.result.message)
        failure = run.result or thread_failure(program, run.outcome)
        if failure and failure.verdict is not Verdict.AC:
            error = ReferenceFailedError(
                f"the reference {program.names[1]} fails on {test.name or 'this input'}: "
                f"{failure.verdict}, {failure.message}\n{program.said(run.outcome, 600)}".strip(),
                "Correct the input, or the reference.",
            )
            error.verdict = failure.verdict
            raise error
        output = run.output.read()
    if (
        problem.checking.comparison.mode == "exact"
        and not problem.test_files.raw
        and text.clean(output) != output
    ):
        message = "the reference prints CRLF or a byte-order mark, which a stored answer loses"
        raise UsageError(message, "Set 'raw: true' in the spec.", problem.location.spec_path)
    return output


def answer_stored_inputs(engine: Engine, problem: Problem, invalid: Collection[str]) -> list[str]:
    """Writes the answer beside each input that has none, and returns the names of those tests."""
    lone = [test for test in problem.tests if test.answer is None and problem.has_answers]
    if not lone or (problem.checking.answers_optional and not problem.solution_rules.reference):
        return []
    reference = build_reference(engine, problem)
    paths = {
        test: test.input.with_suffix(".out")
        for test in lone
        if isinstance(test.input, Path) and test.input.suffix.lower() in (".in", ".inp")
        if test.name not in invalid
    }
    for path, content in zip(
        paths.values(), engine.map(partial(answer, reference), paths), strict=True
    ):
        write_file(path, content)
    for test in (each for each in lone if each not in paths):
        why = "it is invalid" if test.name in invalid else "its name does not end in .in"
        raise UsageError(f"was not answered, as {why}", "Correct that.", str(test.input))
    return [test.name for test in paths]
