"""Who may see what. Every page and every route of the API asks here.

A viewer is an account, or None for the public. A stored result holds hidden inputs, answers,
stderr and checker messages, and `feedback_of` is the only way from one to a contestant.
"""

from typing import NamedTuple

from judge.contest.contest import Contest, now
from judge.contest.records import Account, Clarification, Submission
from judge.contest.settings import ContestSettings
from judge.contest.timetable import Phase
from judge.model.names import is_sample
from judge.model.results import SolutionResult, TestResult
from judge.model.verdict import Verdict

Viewer = Account | None


def is_jury(viewer: Viewer) -> bool:
    return viewer is not None and viewer.is_jury


def may_see_problems(contest: Contest, viewer: Viewer) -> bool:
    return is_jury(viewer) or contest.phase is not Phase.WAITING


def may_open(viewer: Viewer, submission: Submission) -> bool:
    """Says whether the viewer may read a submission's source and its feedback."""
    return viewer is not None and (viewer.is_jury or viewer.username == submission.team)


def may_know_of(contest: Contest, viewer: Viewer, submission: Submission) -> bool:
    """Says whether the viewer may learn that a team has submitted, as a scoreboard shows."""
    if not (contest.is_current(submission) and may_see_problems(contest, viewer)):
        return False
    return may_open(viewer, submission) or contest.counts(submission)


def may_see_verdict(contest: Contest, viewer: Viewer, submission: Submission) -> bool:
    if not may_know_of(contest, viewer, submission):
        return False
    return may_open(viewer, submission) or not contest.timetable.hides(submission.time, now())


def may_see_clarification(viewer: Viewer, clarification: Clarification) -> bool:
    team = clarification.sender or clarification.recipient
    if team is None or is_jury(viewer):
        return True
    return viewer is not None and viewer.username == team


def may_see_counterexample(contest: Contest, viewer: Viewer, submission: Submission) -> bool:
    """Says whether the viewer may be shown an input that breaks a submission."""
    if is_jury(viewer):
        return True
    is_allowed = contest.decisions.shows_counterexamples and may_open(viewer, submission)
    return is_allowed and is_rejected(contest, submission)


def is_rejected(contest: Contest, submission: Submission) -> bool:
    """Says whether a submission ran on the real tests, and failed."""
    judgement = contest.judgement_of(submission)
    if judgement is None or submission.is_trial:
        return False
    return judgement.verdict not in (Verdict.AC, Verdict.CE)


class TestFeedback(NamedTuple):
    """What somebody is told of one test."""

    number: int
    verdict: Verdict
    details: TestResult | None
    """All that is known of the run, unless the test is hidden from this viewer."""


class SubtaskFeedback(NamedTuple):
    name: str
    score: float
    max_score: float


class SubmissionFeedback(NamedTuple):
    """What somebody is told of a judged submission."""

    verdict: Verdict
    score: float | None
    """None in a contest without scores."""
    message: str
    subtasks: tuple[SubtaskFeedback, ...]
    tests: tuple[TestFeedback, ...]


def feedback_of(
    result: SolutionResult, submission: Submission, viewer: Account, settings: ContestSettings
) -> SubmissionFeedback:
    """Returns the part of a result that its team, or the jury, may see.

    Of a hidden test, a team gets at most the number and the verdict: not the name, nor the time
    or the memory, in which a program could spell out its input.
    """
    sees_all = viewer.is_jury or submission.is_trial
    tests = [
        TestFeedback(number, test.verdict, test if sees_all or is_sample(test.name) else None)
        for number, test in enumerate(result.tests, 1)
    ]
    if not sees_all and settings.feedback != "all":
        failed = [test for test in tests if test.verdict.failed]
        tests = failed[:1] if settings.feedback == "first-failure" else []
    has_score = settings.is_scored and not submission.is_trial
    subtasks = [SubtaskFeedback(each.name, each.score, each.max_score) for each in result.subtasks]
    return SubmissionFeedback(
        verdict=result.verdict,
        score=result.score if has_score else None,
        # Any other message may draw on a hidden test's stderr.
        message=result.message if sees_all or result.verdict is Verdict.CE else "",
        subtasks=tuple(subtasks) if has_score else (),
        tests=tuple(tests),
    )
