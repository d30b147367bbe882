"""Judges what a solution printed, by the problem's comparison or its checker."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from judge.checking.canonical import ChunkSource, chunks_of
from judge.checking.compare import compare
from judge.checking.protocols import Call, CheckResult, adapter_for
from judge.engine.engine import Engine
from judge.model.errors import JudgeError, MachineError, UnclearCheckerError
from judge.model.problem import Problem, TestCase
from judge.model.programs import Helper
from judge.model.results import Evidence
from judge.model.verdict import Verdict
from judge.workspace.text import open_test_file

_NONSENSE = b"-987654321 nonsense\n"


def file_chunks(problem: Problem, source: Path | bytes | None) -> ChunkSource:
    def chunks() -> Iterator[bytes]:
        with open_test_file(source, problem) as file:
            yield from chunks_of(file)

    return chunks


def stream_chunks(stream: BinaryIO) -> ChunkSource:
    def chunks() -> Iterator[bytes]:
        stream.seek(0)
        yield from chunks_of(stream)

    return chunks


def check_output(
    engine: Engine, problem: Problem, test: TestCase, output: BinaryIO
) -> tuple[CheckResult, Evidence]:
    """Judges an output, by the checker if there is one. Raises JudgeError."""
    if not problem.checking.checker:
        answer = file_chunks(problem, test.answer)
        difference = compare(answer, stream_chunks(output), problem.checking.comparison)
        if difference is None:
            return CheckResult(Verdict.AC, share=1.0), Evidence()
        evidence = Evidence(expected=difference.expected, output=difference.output)
        return CheckResult(Verdict.WA, difference.message), evidence
    result = _run_checker(engine, problem, problem.checking.checker, test, output)
    if result.doubt:
        engine.warn(f"{problem.checking.checker.path.name} {result.doubt}")
    elif result.verdict is Verdict.AC and not result.message:
        _warn_if_it_accepts_anything(engine, problem, problem.checking.checker, test)
    return result, Evidence()


def check_without_answer(
    engine: Engine, problem: Problem, test: TestCase, output: BinaryIO
) -> CheckResult:
    """Judges an output for a test that has no answer. The verdict is WA or SKIP, never AC.

    A checker is given the output as the answer too. If it rejects the output even then, the output
    is wrong whatever the real answer is. If it accepts it, a better answer may still exist.
    """
    if not problem.checking.checker:
        return CheckResult(Verdict.SKIP, "it has no answer")
    output.seek(0)
    answered = test._replace(answer=output.read())
    try:
        result = _run_checker(engine, problem, problem.checking.checker, answered, output)
    except (MachineError, UnclearCheckerError):
        raise
    except JudgeError:  # testlib checkers fail on purpose when the answer is invalid
        return CheckResult(Verdict.SKIP, "it has no answer, and the checker failed without one")
    if result.verdict is Verdict.WA:
        return result
    return CheckResult(Verdict.SKIP, "it has no answer; the checker found no fault without one")


def _run_checker(
    engine: Engine, problem: Problem, checker: Helper, test: TestCase, output: BinaryIO
) -> CheckResult:
    with contextlib.ExitStack() as stack:

        def call(helper: Helper) -> Call:
            output.seek(0)
            data = stack.enter_context(open_test_file(test.input, problem))
            expected = stack.enter_context(open_test_file(test.answer, problem))
            return adapter_for(helper).call(data, expected, output)

        return engine.build_helper(problem, checker).check(call)


def _warn_if_it_accepts_anything(
    engine: Engine, problem: Problem, checker: Helper, test: TestCase
) -> None:
    """Tries a checker on nonsense, once in a job, if all that it does to accept is to exit with 0.

    So does a program that never checks at all, such as a `check` function that nothing calls.
    """
    if checker.protocol != "testlib" or checker.is_protocol_stated:
        return
    if not engine.is_first_time(("nonsense", checker.path, checker.source)):
        return
    try:
        result = _run_checker(engine, problem, checker, test, io.BytesIO(_NONSENSE))
    except JudgeError:
        return  # it did read the output, then
    if result.verdict is Verdict.AC:
        engine.warn(
            f"{checker.path.name} also accepts nonsense as the output, so its AC means nothing; "
            "it is called with INPUT OUTPUT ANSWER, and must exit with 1 to reject"
        )
