"""The jury's decisions about the course of a contest, and its rejudgings.

Each function raises RefusedError if it is not the time for its decision.
"""

from collections.abc import Sequence
from typing import NamedTuple

from judge.contest.contest import Contest, now
from judge.contest.errors import Ground, RefusedError
from judge.contest.records import Judgement, Rejudging, Submission
from judge.contest.timetable import Phase

_WRONG_PHASE = {
    Phase.WAITING: "The contest has not started.",
    Phase.RUNNING: "The contest is running.",
    Phase.ENDED: "The contest has ended.",
}


def _require_phase(contest: Contest, phase: Phase) -> None:
    if contest.phase is not phase:
        raise RefusedError(_WRONG_PHASE[contest.phase], Ground.FORBIDDEN)


def set_start(contest: Contest, start: float | None) -> None:
    """Sets the start of a contest that has not begun. None puts it off until further notice."""
    with contest.lock:
        _require_phase(contest, Phase.WAITING)
        contest.decide(contest.decisions._replace(start=start, is_postponed=start is None))


def extend(contest: Contest, seconds: float) -> None:
    """Moves the end. A freeze that has begun stays, or it would give its verdicts away."""
    with contest.lock:
        # After the end, teams have talked, and their later submissions would begin to count.
        _require_phase(contest, Phase.RUNNING)
        if contest.timetable.end is None:
            raise RefusedError("The contest has no end to move.")
        old = contest.decisions
        new = old._replace(extension_s=old.extension_s + seconds)
        if contest.timetable.is_frozen(now()):
            new = new._replace(frozen_extension_s=old.frozen_extension_s + seconds)
        contest.decide(new)


def end_now(contest: Contest) -> None:
    with contest.lock:
        _require_phase(contest, Phase.RUNNING)
        contest.decide(contest.decisions._replace(early_end=now()))


def thaw(contest: Contest, moment: float) -> None:
    """Has the frozen scoreboard revealed at this moment, which must not be before the end."""
    with contest.lock:
        timetable = contest.timetable
        if timetable.freeze is None or not timetable.hides(timetable.freeze, now()):
            raise RefusedError("The scoreboard has nothing to reveal.", Ground.FORBIDDEN)
        if timetable.phase(moment) is not Phase.ENDED:
            raise RefusedError("The scoreboard stays frozen until the end.", Ground.FORBIDDEN)
        contest.decide(contest.decisions._replace(thaw=moment))


def finalize(contest: Contest) -> None:
    """Declares the results final, which a resolver waits for."""
    with contest.lock:
        _require_phase(contest, Phase.ENDED)
        _require_open_results(contest)
        counted = filter(contest.counts, contest.current_submissions())
        if any(map(contest.needs_judging, counted)):
            raise RefusedError("Some submissions have yet to be judged.", Ground.FORBIDDEN)
        contest.decide(contest.decisions._replace(finalized=now()))


def _require_open_results(contest: Contest) -> None:
    if contest.decisions.finalized:
        raise RefusedError("The results are final.", Ground.FORBIDDEN)


def may_show_counterexamples(contest: Contest) -> bool:
    """Says whether the contest is over, or is only practice."""
    return contest.phase is Phase.ENDED or contest.settings.path is None


def show_counterexamples(contest: Contest, *, are_shown: bool) -> None:
    with contest.lock:
        if are_shown and not may_show_counterexamples(contest):
            raise RefusedError("The contest has not ended.", Ground.FORBIDDEN)
        contest.decide(contest.decisions._replace(shows_counterexamples=are_shown))


def rejudge(contest: Contest, subject: str, submissions: Sequence[Submission]) -> Rejudging:
    """Puts submissions back into the queue. Their old verdicts hold until the new ones come."""
    with contest.lock:
        if any(map(contest.counts, submissions)):
            _require_open_results(contest)
        return contest.add_rejudging(subject, submissions)


class ChangedVerdict(NamedTuple):
    """A submission whose verdict or score a rejudging has changed."""

    submission: Submission
    old: Judgement
    new: Judgement


class RejudgingOutcome(NamedTuple):
    """How far a rejudging has come."""

    judged: int
    waiting: int
    changes: list[ChangedVerdict]


def outcome_of(contest: Contest, rejudging: Rejudging) -> RejudgingOutcome:
    judged = 0
    changes = []
    earlier: dict[int, Judgement] = {}
    for judgement in list(contest.judgements.values()):
        old = earlier.get(judgement.submission)
        earlier[judgement.submission] = judgement
        submission = contest.submissions[judgement.submission]
        if judgement.rejudging != rejudging.id or not contest.is_current(submission):
            continue
        judged += 1
        has_new_score = (
            old is not None and contest.settings.is_scored and old.score != judgement.score
        )
        if old and (old.verdict is not judgement.verdict or has_new_score):
            changes.append(ChangedVerdict(submission, old, judgement))
    included = [each for each in contest.current_submissions() if each.rejudging == rejudging.id]
    return RejudgingOutcome(judged, sum(map(contest.needs_judging, included)), changes)
