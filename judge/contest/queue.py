"""Chooses the submission to judge next, so that teams take turns.

The queue is simply the submissions that need a judgement, so a restart has nothing to recover.
New submissions come before rejudgings. Among those, the team that was served longest ago goes
first. No team gets every slot, so one is always left for the others during a flood.
"""

import time
from collections import Counter
from itertools import islice

from judge.contest.contest import Contest
from judge.contest.records import Submission

_FIRST_RETRY_S = 2
_LONGEST_RETRY_S = 60
_LOOK_AGAIN_S = 0.5


class JudgingQueue:
    """Hands a contest's submissions to the threads that judge them."""

    def __init__(self, contest: Contest, slots: int) -> None:
        self._contest = contest
        self._most_per_team = max(1, slots - 1)
        self._is_closed = False
        self._waiting: set[int] = set()
        self._running: dict[int, str] = {}
        """The team of each submission that is being judged."""
        self._seen_submissions = 0
        self._seen_rejudgings = 0
        self._last_served: dict[str, float] = {}
        self._failures: Counter[int] = Counter()
        self._retry_times: dict[int, float] = {}

    def length(self) -> int:
        """Returns how many submissions are waiting or being judged."""
        with self._contest.lock:
            self._catch_up()
            return len(self._waiting)

    def is_idle(self) -> bool:
        """Says whether nothing can be judged now. A submission may wait for its next attempt."""
        with self._contest.lock:
            return not self._running and self._next() is None

    def take(self) -> Submission | None:
        """Waits for a submission to judge. Returns None once the queue is closed."""
        with self._contest.lock:
            while not self._is_closed:
                submission = self._next()
                if submission:
                    self._running[submission.id] = submission.team
                    self._last_served[submission.team] = time.monotonic()
                    return submission
                self._contest.lock.wait(_LOOK_AGAIN_S)
        return None

    def release(self, submission: Submission, *, has_failed: bool) -> None:
        """Ends a turn. After a failure, the submission waits longer each time for its next."""
        contest = self._contest
        with contest.lock:
            del self._running[submission.id]
            if has_failed:
                pause_s = min(_FIRST_RETRY_S << self._failures[submission.id], _LONGEST_RETRY_S)
                self._failures[submission.id] += 1
                self._retry_times[submission.id] = time.monotonic() + pause_s
            elif not contest.needs_judging(contest.submissions[submission.id]):
                self._waiting.remove(submission.id)
            contest.lock.notify_all()

    def close(self) -> None:
        with self._contest.lock:
            self._is_closed = True
            self._contest.lock.notify_all()

    def _next(self) -> Submission | None:
        self._catch_up()
        busy = Counter(self._running.values())
        moment = time.monotonic()
        waiting = (self._contest.submissions[each] for each in self._waiting - self._running.keys())
        ready = [
            submission
            for submission in waiting
            if busy[submission.team] < self._most_per_team
            and self._retry_times.get(submission.id, 0) <= moment
        ]

        def place(submission: Submission) -> tuple[bool, int, float, int]:
            has_verdict = self._contest.judgement_of(submission) is not None
            team = submission.team
            return has_verdict, busy[team], self._last_served.get(team, 0), submission.id

        return min(ready, key=place, default=None)

    def _catch_up(self) -> None:
        """Adds the submissions that are new, or that a new rejudging has put back."""
        contest = self._contest
        if self._seen_rejudgings < len(contest.rejudgings):
            self._seen_rejudgings = len(contest.rejudgings)
            self._seen_submissions = 0
            self._retry_times.clear()  # the jury may have mended the cause of the failures
        unseen = len(contest.submissions) - self._seen_submissions
        for submission in islice(reversed(contest.submissions.values()), unseen):
            if contest.is_current(submission) and contest.needs_judging(submission):
                self._waiting.add(submission.id)
        self._seen_submissions = len(contest.submissions)
