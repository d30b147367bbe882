"""Judges what a solution printed, by the problem's comparison or by its checker."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from judge.checking.canonical import ChunkSource, chunks_of
from judge.checking.compare import compare
from judge.checking.protocols import CheckResult
from judge.engine.engine import Engine
from judge.model.problem import Problem, RequiredFunction, TestCase
from judge.model.results import Evidence
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict
from judge.workspace.text import open_test_file, read_test_file


def file_chunks(problem: Problem, source: Path | bytes | None) -> ChunkSource:
    """Returns a test's input or answer as a text that can be read several times."""

    def chunks() -> Iterator[bytes]:
        with open_test_file(source, problem) as file:
            yield from chunks_of(file)

    return chunks


def stream_chunks(stream: BinaryIO) -> ChunkSource:
    """Returns an open file as a text that can be read several times."""

    def chunks() -> Iterator[bytes]:
        stream.seek(0)
        yield from chunks_of(stream)

    return chunks


def check_output(
    engine: Engine, problem: Problem, test: TestCase, output: BinaryIO
) -> tuple[CheckResult, Evidence]:
    """Returns the verdict for an output, and where it first differs. Raises JudgeError."""
    if problem.checking.checker:
        from judge.engine.checker import Checker

        return Checker(engine, problem, problem.checking.checker).check(test, output), Evidence()
    if problem.task.function:
        return _check_values(problem, problem.task.function, test, output), Evidence()
    answer = file_chunks(problem, test.answer)
    difference = compare(answer, stream_chunks(output), problem.checking.comparison)
    if difference is None:
        return CheckResult(Verdict.AC, share=1.0), Evidence()
    evidence = Evidence(expected=difference.expected, output=difference.output)
    return CheckResult(Verdict.WA, difference.message), evidence


def _check_values(
    problem: Problem, function: RequiredFunction, test: TestCase, output: BinaryIO
) -> CheckResult:
    from judge.checking.calls import difference_in_values

    output.seek(0)
    texts = read_test_file(test.input, problem), read_test_file(test.answer, problem), output.read()
    calls, answer, returned = (text.decode(errors="replace") for text in texts)
    comparison = problem.checking.comparison
    message = difference_in_values(function, calls, answer, returned, comparison)
    return CheckResult(Verdict.WA, message) if message else CheckResult(Verdict.AC, share=1.0)


def check_without_answer(
    engine: Engine, problem: Problem, test: TestCase, output: BinaryIO
) -> CheckResult:
    """Judges an output for a test that has no answer. The verdict is WA or SKIP, never AC."""
    if problem.checking.checker:
        from judge.engine.checker import Checker

        return Checker(engine, problem, problem.checking.checker).check_without_answer(test, output)
    return CheckResult(Verdict.SKIP, "it has no answer", unknown=Unknown.NO_ANSWER)
