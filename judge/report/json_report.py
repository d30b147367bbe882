"""Results as JSON. Programs rely on these fields, so one may be added but never changed."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from judge.model.hints import Hint
from judge.model.results import SolutionResult, SubtaskResult, TestResult

FORMAT = 1
"""The version of the documents, which each gives in its field `format`."""


def document(fields: Mapping[str, object]) -> str:
    """Returns JSON in ASCII, which is safe on a terminal and the same in every locale."""
    return json.dumps({"format": FORMAT, **fields})


def streamed_document(fields: Mapping[str, object], results: Iterable[object]) -> Iterator[str]:
    """Yields a document with a field `results` in pieces, for results too many to hold at once."""
    ending = "]}"
    yield document({**fields, "results": []}).removesuffix(ending)
    separator = ""
    for result in results:
        yield separator + json.dumps(result)
        separator = ", "
    yield ending + "\n"


def results_document(results: Sequence[SolutionResult], protections: Mapping[str, bool]) -> str:
    """Returns the document of `run` and `submit`."""
    return document(
        {
            "ok": all(result.ok for result in results),
            "protections": protections,
            "results": [result_fields(result) for result in results],
        }
    )


def result_fields(result: SolutionResult) -> dict[str, object]:
    """Returns one solution's entry in a list of `results`."""
    return {
        "problem": result.problem,
        "solution": result.solution,
        "language": result.language,
        "verdict": result.verdict.value,
        "expected": result.expected,
        "ok": result.ok,
        "score": _tidy(result.score),
        "max_score": _tidy(result.max_score),
        "message": result.message,
        "hints": [_hint_fields(hint) for hint in result.hints],
        "unknown": result.unknown,
        "subtasks": [_subtask_fields(subtask) for subtask in result.subtasks],
        "tests": [_test_fields(test) for test in result.tests],
    }


def _subtask_fields(subtask: SubtaskResult) -> dict[str, object]:
    return {
        "name": subtask.name,
        "verdict": subtask.verdict.value,
        "score": _tidy(subtask.score),
        "max_score": _tidy(subtask.max_score),
        "passed": subtask.passed,
        "total": subtask.total,
        "message": subtask.message,
    }


def _test_fields(test: TestResult) -> dict[str, object]:
    fields: dict[str, object] = {
        "name": test.name,
        "verdict": test.verdict.value,
        "time_s": round(test.time_s, 4),
        "wall_s": round(test.wall_s, 4),
        "memory_mib": round(test.memory_mib, 1),
        "message": test.message,
        "hints": [_hint_fields(hint) for hint in test.hints],
        "share": _tidy(test.share),
        "close_to_limit": test.close_to_limit,
        "stderr": test.stderr,
        "unknown": test.unknown,
    }
    if test.unchecked:
        fields["unchecked"] = True
        fields["output"] = test.output
    return fields


def _hint_fields(hint: Hint) -> dict[str, str]:
    return {"kind": hint.kind.value, "text": hint.text}


def _tidy(number: float) -> float:
    """Returns a whole number as an int, so that it has no `.0`, and rounds any other."""
    if number == int(number):
        return int(number)
    return round(number, 6)
