"""Results as JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from judge.model.results import SolutionResult, TestResult

FORMAT = 1


def _number(value: float) -> float:
    return int(value) if value == int(value) else round(value, 6)


def _test(test: TestResult) -> dict[str, object]:
    return {
        "name": test.name,
        "verdict": test.verdict.value,
        "time_s": round(test.time_s, 4),
        "wall_s": round(test.wall_s, 4),
        "memory_mib": round(test.memory_mib, 1),
        "message": test.message,
        "share": _number(test.share),
        "close_to_limit": test.close_to_limit,
        "stderr": test.stderr,
        "unknown": test.unknown,
        **({"unchecked": True, "output": test.output} if test.unchecked else {}),
    }


def result_fields(result: SolutionResult) -> dict[str, object]:
    return {
        "problem": result.problem,
        "solution": result.solution,
        "language": result.language,
        "verdict": result.verdict.value,
        "expected": result.expected,
        "ok": result.ok,
        "score": _number(result.score),
        "max_score": _number(result.max_score),
        "message": result.message,
        "unknown": result.unknown,
        "subtasks": [
            {
                **subtask._asdict(),
                "score": _number(subtask.score),
                "max_score": _number(subtask.max_score),
            }
            for subtask in result.subtasks
        ],
        "tests": [_test(test) for test in result.tests],
    }


def document(fields: Mapping[str, object]) -> str:
    """Returns JSON in ASCII, which is safe on a terminal and the same in every locale."""
    return json.dumps({"format": FORMAT, **fields})


def streamed_document(fields: Mapping[str, object], results: Iterable[object]) -> Iterator[str]:
    """Yields a document a piece at a time, for results too many to hold."""
    yield document({**fields, "results": []}).removesuffix("]}")
    for index, result in enumerate(results):
        yield ", " * bool(index) + json.dumps(result)
    yield "]}\n"


def results_document(results: Sequence[SolutionResult], protections: Mapping[str, bool]) -> str:
    ok = all(result.ok for result in results)
    fields = [result_fields(result) for result in results]
    return document({"ok": ok, "protections": protections, "results": fields})
