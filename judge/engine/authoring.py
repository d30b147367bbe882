"""Runs the programs that make tests: generators, validators and the reference."""

import contextlib
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from judge.checking.protocols import Call, adapter_for
from judge.engine.builds import shortened
from judge.engine.hints import thread_failure
from judge.inputs.choices import Choice, Generated
from judge.languages.language import Language
from judge.languages.program import Program
from judge.languages.sources import CompileError, Sources
from judge.model.errors import JudgeError, UsageError
from judge.model.names import matches
from judge.model.problem import Helper, Problem, Solution, TestCase
from judge.model.verdict import Verdict
from judge.sandbox.command import Outcome
from judge.workspace import text

if TYPE_CHECKING:
    from judge.engine.engine import Engine

_SHIM = Path(__file__).parent / "programs" / "choices.py"


class Order(NamedTuple):
    """What a generator is asked for. Only a Python generator can record and replay choices."""

    seed: int
    record: bool = False
    replay: Sequence[int] | None = None


class ReferenceFailedError(UsageError):
    """The reference gives no answer."""

    verdict = Verdict.CE


def _behind_shim(files: Sources, language: Language) -> Sources:
    if language.kind != "python" or "/" in files.main:
        return files
    moved = {**files.files, "generator_.py": files.files[files.main], "main.py": _SHIM.read_bytes()}
    return files._replace(
        files=moved, main="main.py", units=("generator_.py",), shown="generator_.py"
    )


def generate(engine: "Engine", problem: Problem, generator: Helper, order: Order) -> Generated:
    """Raises JudgeError if the generator fails."""
    program = engine.builds.helper(problem, generator, _behind_shim)
    call = _generator_call(generator, order)
    with contextlib.closing(engine.builds.run(program, generator, call)) as outcome:
        if not outcome.succeeded or program.language.lost_a_thread(outcome.stderr):
            raise engine.builds.fault(program, generator, outcome)
        return _generated(problem, outcome, guessed=False)


def guess_generated(
    engine: "Engine", problem: Problem, generator: Helper, orders: Iterable[Order]
) -> list[Generated | None]:
    """What `generate` would probably give for each order; None where there is no guess."""
    program = engine.builds.helper(problem, generator, _behind_shim)
    calls = (_generator_call(generator, order) for order in orders)
    outcomes = engine.builds.guess(program, generator, calls)
    return [each and _generated(problem, each, guessed=True) for each in outcomes]


def _generator_call(generator: Helper, order: Order) -> Call:
    files: dict[str, BinaryIO | None] = {"record": io.BytesIO()} if order.record else {}
    if order.replay is not None:
        files["replay"] = io.BytesIO(" ".join(map(str, order.replay)).encode())
    collect = ("choices",) if order.record else ()
    return Call((*generator.args, str(order.seed)), files, collect)


def _generated(problem: Problem, outcome: Outcome, guessed: bool) -> Generated:
    data = outcome.stdout.read()
    lines = outcome.files["choices"].readlines() if outcome.files else []
    choices = tuple(Choice(*map(int, line.split())) for line in lines)
    return Generated(data if problem.raw else text.clean(data), choices, guessed)


def guess_valid(engine: "Engine", problem: Problem, inputs: Sequence[bytes]) -> list[bool]:
    """For each input without a name, whether the validators are all guessed to take it."""
    valid = [True] * len(inputs)
    for validator in problem.validators:
        if matches("", validator.tests):
            program = engine.builds.helper(problem, validator)
            calls = (Call(validator.args, {}, stdin=io.BytesIO(data)) for data in inputs)
            outcomes = zip(valid, engine.builds.guess(program, validator, calls), strict=True)
            valid = [
                bool(so_far and each and _accepts(program, validator, each))
                for so_far, each in outcomes
            ]
    return valid


def _accepts(program: Program, validator: Helper, outcome: Outcome) -> bool:
    accepted = adapter_for(validator).accepts_input(outcome.exit_code)
    return accepted and not program.language.lost_a_thread(outcome.stderr)


def validators_objection(engine: "Engine", problem: Problem, test: TestCase) -> str | None:
    """Why the problem's validators refuse the test's input; None if they take it."""
    for validator in problem.validators:
        if not matches(test.name, validator.tests):
            continue
        program = engine.builds.helper(problem, validator)
        with text.open_test_file(test.input, problem) as data:
            outcome = engine.builds.run(program, validator, Call(validator.args, {}, stdin=data))
        with contextlib.closing(outcome):
            if outcome.stopped:
                raise engine.builds.fault(program, validator, outcome)
            if not _accepts(program, validator, outcome):
                # A failed assertion is a common way to refuse, so a crash counts as a refusal.
                said = program.in_users_terms(outcome.stderr or outcome.stdout.read(1000))
                return f"{validator.path.name}: {shortened(said.strip(), 600) or 'refused'}"
    return None


def reference_of(problem: Problem, fix: str = "") -> Solution:
    if problem.reference is None:
        place = f"solutions/{problem.id}/reference.py"
        fix = fix or f"Add {place}, or name a solution under 'reference:'."
        raise UsageError(f"{problem.id} has no reference solution", fix)
    return problem.reference


def build_reference(engine: "Engine", problem: Problem, reference: Solution) -> Program:
    try:
        return engine.builds.solution(problem, reference)
    except CompileError as error:
        message = f"the reference does not compile:\n{error}"
        raise ReferenceFailedError(message, path=reference.path) from None


def answer(engine: "Engine", problem: Problem, reference: Program, test: TestCase) -> bytes:
    """The reference's output. Raises ReferenceFailedError."""
    problem = problem.for_test(test.name)
    with contextlib.closing(engine.runner.execute(problem, reference, test)) as run:
        if run.ruling and run.ruling.verdict is Verdict.JE:
            raise JudgeError(run.ruling.message)
        failure = run.ruling or thread_failure(reference, run.outcome)
        if failure and failure.verdict is not Verdict.AC:
            said = shortened(reference.in_users_terms(run.outcome.stderr), 600)
            error = ReferenceFailedError(
                f"the reference {reference.names[1]} fails on {test.name or 'this input'}: "
                f"{failure.verdict}, {failure.message}\n{said}".strip(),
                "Correct the input, or the reference.",
            )
            error.verdict = failure.verdict
            raise error
        output = run.output.read()
    if problem.comparison.mode == "exact" and not problem.raw and text.clean(output) != output:
        message = "the reference prints CRLF or a byte-order mark, which a stored answer loses"
        raise UsageError(message, "Set 'raw: true' in the spec.", problem.spec_path)
    return output
