"""Judges what a solution printed, by the problem's comparison or its checker."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from judge.checking.canonical import ChunkSource, chunks_of
from judge.checking.compare import compare
from judge.checking.protocols import Call, CheckResult, adapter_for
from judge.engine.engine import Engine
from judge.model.problem import Helper, Problem, TestCase
from judge.model.results import Evidence
from judge.model.verdict import Verdict
from judge.workspace.text import open_test_file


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
    if not problem.checker:
        answer = file_chunks(problem, test.answer)
        difference = compare(answer, stream_chunks(output), problem.comparison)
        if difference is None:
            return CheckResult(Verdict.AC, share=1.0), Evidence()
        evidence = Evidence(expected=difference.expected, output=difference.output)
        return CheckResult(Verdict.WA, difference.message), evidence
    with contextlib.ExitStack() as stack:

        def call(checker: Helper) -> Call:
            output.seek(0)
            data = stack.enter_context(open_test_file(test.input, problem))
            expected = stack.enter_context(open_test_file(test.answer, problem))
            return adapter_for(checker).call(data, expected, output)

        result = engine.build_helper(problem, problem.checker).check(call)
    if result.doubt:
        engine.warn(f"{problem.checker.path.name} {result.doubt}")
    return result, Evidence()
