"""A student's marks as the `results.json` that Gradescope shows."""

import json
from collections.abc import Iterator, Sequence

from judge.model.marks import Work
from judge.model.names import is_sample
from judge.report.failure import failure
from judge.report.style import Style, harmless_lines


def _explanation(work: Work, style: Style) -> Iterator[str]:
    result = work.result
    if result.solution:
        yield f"{result.solution}: {result.verdict.meaning}"
    yield harmless_lines(result.message)
    yield from (f"{s.name}: {s.score:g} of {s.max_score:g}" for s in result.subtasks)
    yield from (failure(t, style) for t in result.tests if is_sample(t.name) and t.verdict.failed)
    # As on the feedback page, a hidden test shows only its verdict.
    if hidden := [test.verdict.value for test in result.tests if not is_sample(test.name)]:
        yield f"Hidden tests: {' '.join(hidden)}"


def results_json(works: Sequence[Work], style: Style) -> bytes:
    tests = [
        {
            "name": work.mark.title,
            "score": round(work.mark.points or 0, 4),
            "max_score": work.mark.worth,
            "status": "passed" if work.mark.state == "AC" else "failed",
            "output": "\n".join(filter(None, _explanation(work, style))),
            "output_format": "text",
            "visibility": "visible",
        }
        for work in works
    ]
    score = round(sum(work.mark.points or 0 for work in works), 4)
    return json.dumps({"score": score, "stdout_visibility": "hidden", "tests": tests}).encode()
