"""What a contestant is told of a submission: as JSON on the server, and as text at the client."""

from typing import TYPE_CHECKING, Any

from judge.model.units import format_score
from judge.model.verdict import Verdict
from judge.report.style import Style, harmless_lines
from judge.report.terminal import painted

if TYPE_CHECKING:
    from judge.contest.visibility import SubmissionFeedback


def feedback_fields(feedback: "SubmissionFeedback | None") -> dict[str, Any]:
    """Returns the fields of the feedback. While there is none, the verdict is null."""
    if feedback is None:
        return {"verdict": None, "score": None, "message": "", "subtasks": [], "tests": []}
    tests = [
        {
            "number": test.number,
            "verdict": test.verdict.value,
            "message": test.details.message if test.details else "",
        }
        for test in feedback.tests
    ]
    return {
        "verdict": feedback.verdict.value,
        "score": feedback.score,
        "message": feedback.message,
        "subtasks": [subtask._asdict() for subtask in feedback.subtasks],
        "tests": tests,
    }


def feedback_lines(fields: dict[str, Any], style: Style) -> list[str]:
    """Returns the lines for the fields of a judged submission. The verdict comes last."""
    lines = [harmless_lines(fields["message"])] if fields["message"] else []
    for subtask in fields["subtasks"]:
        points = f"{format_score(subtask['score'])} of {format_score(subtask['max_score'])}"
        lines.append(style.wrap(f"{subtask['name']}: {points}"))
    failed = [test for test in fields["tests"] if Verdict(test["verdict"]).failed]
    for test in failed[:1]:
        reason = f": {test['message']}" if test["message"] else ""
        lines.append(style.wrap(f"{test['verdict']} on test {test['number']}{reason}"))
    verdict = Verdict(fields["verdict"])
    summary = f"{painted(verdict, style)} ({verdict.meaning})"
    if fields["score"] is not None:
        summary += f", {format_score(fields['score'])} points"
    return [*lines, summary]
