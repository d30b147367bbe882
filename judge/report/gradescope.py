"""A student's marks as the `results.json` that Gradescope shows."""

import json
from collections.abc import Sequence

from judge.model.marks import Work
from judge.model.names import is_sample
from judge.model.verdict import Verdict
from judge.report.failure import failure
from judge.report.style import Style, harmless_lines

_DECIMALS = 4


def results_json(works: Sequence[Work], style: Style) -> bytes:
    """Returns the file, in which each problem is what Gradescope calls a test."""
    tests = [
        {
            "name": work.mark.title,
            "score": round(work.mark.points or 0, _DECIMALS),
            "max_score": work.mark.worth,
            "status": "passed" if work.mark.state == Verdict.AC.value else "failed",
            "output": _explanation(work, style),
            "output_format": "text",
            "visibility": "visible",
        }
        for work in works
    ]
    score = round(sum(work.mark.points or 0 for work in works), _DECIMALS)
    return json.dumps({"score": score, "stdout_visibility": "hidden", "tests": tests}).encode()


def _explanation(work: Work, style: Style) -> str:
    """Returns what the student reads. Of a hidden test, that is only its verdict."""
    result = work.result
    lines = []
    if result.solution:
        lines.append(f"{result.solution}: {result.verdict.meaning}")
    if result.message:
        lines.append(harmless_lines(result.message))
    for subtask in result.subtasks:
        lines.append(f"{subtask.name}: {subtask.score:g} of {subtask.max_score:g}")
    hidden_verdicts = []
    for test in result.tests:
        if not is_sample(test.name):
            hidden_verdicts.append(test.verdict.value)
        elif test.verdict.failed:
            lines.append(failure(test, style))
    if hidden_verdicts:
        lines.append(f"Hidden tests: {' '.join(hidden_verdicts)}")
    return "\n".join(lines)
