"""A contest's state: every row in memory for reading, and written through to the database.

Writers take turns under `lock`. Readers take no lock: a row never changes, and each collection is
copied in one step before anybody loops over it.
"""

import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from judge.bulk.serialise import decode_result, encode_result
from judge.contest.database import Database
from judge.contest.errors import Ground, RefusedError
from judge.contest.problems import ContestProblem
from judge.contest.records import (
    Account,
    Clarification,
    Decisions,
    Finding,
    Judgement,
    Rejudging,
    Submission,
)
from judge.contest.settings import ContestSettings
from judge.contest.timetable import Phase, Timetable, timetable_of
from judge.languages.language import Language
from judge.model.results import SolutionResult


class Topic(Enum):
    """What a change is about."""

    TEAM = "team"
    SUBMISSION = "submission"
    JUDGEMENT = "judgement"
    CLARIFICATION = "clarification"
    SETUP = "setup"
    """The timetable or the problems, on which everything else depends."""


class Change(NamedTuple):
    """An entry in the log that the event feed follows."""

    topic: Topic
    record: Account | Submission | Judgement | Clarification | None = None


def now() -> float:
    """Returns the time, to the millisecond that the Contest API can show."""
    return round(time.time(), 3)


class Contest:
    """One contest. Its methods store what they are given; the checks are their callers'."""

    def __init__(self, settings: ContestSettings, database: Database) -> None:
        self.settings = settings
        self.database = database
        self.problems: Mapping[str, ContestProblem] = {}
        self.languages: Mapping[str, Language] = {}
        """The languages that teams may use, by their ids."""
        self.decisions = Decisions(**(database.note("decisions") or {}))
        self.timetable: Timetable = timetable_of(settings, self.decisions)

        self.accounts = {account.username: account for account in database.all(Account)}
        self.submissions = {each.id: each for each in database.all(Submission)}
        self.judgements = {each.id: each for each in database.all(Judgement)}
        self.rejudgings = {each.id: each for each in database.all(Rejudging)}
        self.clarifications = {each.id: each for each in database.all(Clarification)}
        self._latest = {each.submission: each for each in self.judgements.values()}
        self.troubles: dict[int, str] = {}
        """For each submission that is to be tried again after a judge error, the message."""

        self.lock = threading.Condition()
        """Held by whoever changes something, and notified afterwards."""
        self.changes: list[Change] = []
        """What has happened since the server started."""
        self.version = 0
        """Grows with every change."""
        self._versions: dict[str | None, int] = {None: 0}

    @property
    def phase(self) -> Phase:
        return self.timetable.phase(now())

    def teams(self) -> list[Account]:
        """Returns the teams that take part."""
        return [
            each for each in list(self.accounts.values()) if each.is_active and not each.is_jury
        ]

    def problem(self, problem_id: str) -> ContestProblem:
        """Returns the problem with this id. Raises RefusedError."""
        if problem_id not in self.problems:
            raise RefusedError("There is no such problem.", Ground.NOT_FOUND)
        return self.problems[problem_id]

    def current_submissions(self) -> list[Submission]:
        """Returns the submissions whose problem and team are still in the contest, oldest first."""
        return [each for each in list(self.submissions.values()) if self.is_current(each)]

    def is_current(self, submission: Submission) -> bool:
        return submission.problem in self.problems and self.accounts[submission.team].is_active

    def counts(self, submission: Submission) -> bool:
        """Says whether a submission is part of the standings."""
        if submission.is_trial or self.accounts[submission.team].is_jury:
            return False
        return self.timetable.counts(submission.time) and self.is_current(submission)

    def judgement_of(self, submission: Submission) -> Judgement | None:
        """Returns the judgement that holds, or None while the submission is pending.

        During a rejudging the old one holds.
        """
        return self._latest.get(submission.id)

    def needs_judging(self, submission: Submission) -> bool:
        latest = self._latest.get(submission.id)
        return latest is None or latest.rejudging < submission.rejudging

    def result_of(self, judgement: Judgement) -> SolutionResult:
        """Returns a judgement's whole result, which holds parts of the hidden tests."""
        return decode_result(self.database.attachment(judgement))

    def finding_of(self, judgement: Judgement) -> Finding | None:
        return self.database.one(Finding, judgement.id)

    def version_for(self, username: str) -> int:
        """Returns a number that grows whenever something changes on this team's own pages."""
        return max(self._versions[None], self._versions.get(username, 0))

    def set_problems(self, problems: Iterable[ContestProblem]) -> None:
        with self.lock:
            self.problems = {**self.problems, **{problem.id: problem for problem in problems}}
            self._announce(Change(Topic.SETUP), team=None)

    def decide(self, decisions: Decisions) -> None:
        with self.lock:
            self.database.put_note("decisions", decisions._asdict())
            self.decisions = decisions
            self.timetable = timetable_of(self.settings, decisions)
            self._announce(Change(Topic.SETUP), team=None)

    def put_accounts(self, *accounts: Account) -> None:
        with self.lock:
            self.database.put(*accounts)
            for account in accounts:
                self.accounts[account.username] = account
                self._announce(Change(Topic.TEAM, account), account.username)

    def add_submission(self, draft: Submission, zipped_files: bytes) -> Submission:
        """Stores a submission under the next id, and returns it."""
        with self.lock:
            submission = draft._replace(id=len(self.submissions) + 1)
            self.database.put(submission, attachment=zipped_files)
            self.submissions[submission.id] = submission
            self._announce(Change(Topic.SUBMISSION, submission), submission.team)
        return submission

    def add_judgement(self, submission: Submission, started: float, result: SolutionResult) -> None:
        """Stores the result of judging `submission`, as that was when the judging began."""
        scores = {subtask.name: subtask.score for subtask in result.subtasks} or {"": result.score}
        with self.lock:
            judgement = Judgement(
                id=len(self.judgements) + 1,
                submission=submission.id,
                rejudging=submission.rejudging,
                started=started,
                ended=now(),
                verdict=result.verdict,
                scores=scores,
                slowest_s=result.slowest_s,
            )
            self.database.put(judgement, attachment=encode_result(result))
            self.judgements[judgement.id] = judgement
            self._latest[submission.id] = judgement
            self.troubles.pop(submission.id, None)
            self._announce(Change(Topic.JUDGEMENT, judgement), submission.team)

    def add_trouble(self, submission: Submission, message: str) -> None:
        with self.lock:
            self.troubles[submission.id] = message
            self._announce(None, submission.team)

    def add_rejudging(self, subject: str, submissions: Iterable[Submission]) -> Rejudging:
        with self.lock:
            rejudging = Rejudging(len(self.rejudgings) + 1, now(), subject)
            marked = {each.id: each._replace(rejudging=rejudging.id) for each in submissions}
            self.database.put_rejudging(rejudging, marked)
            self.rejudgings[rejudging.id] = rejudging
            self.submissions.update(marked)
            self._announce(None, team=None)
        return rejudging

    def add_clarification(self, draft: Clarification) -> Clarification:
        """Stores a clarification under the next id, and returns it."""
        with self.lock:
            clarification = draft._replace(id=len(self.clarifications) + 1)
            self.database.put(clarification)
            self.clarifications[clarification.id] = clarification
            team = clarification.sender or clarification.recipient
            self._announce(Change(Topic.CLARIFICATION, clarification), team)
        return clarification

    def add_findings(self, findings: Sequence[Finding]) -> None:
        with self.lock:
            self.database.put(*findings)
            for finding in findings:
                submission = self.submissions[self.judgements[finding.judgement].submission]
                self._announce(None, submission.team)

    def _announce(self, change: Change | None, team: str | None) -> None:
        """Tells the pages and the judges of a change, which concerns this team or everybody."""
        if change:
            self.changes.append(change)
        self.version += 1
        self._versions[team] = self.version
        self.lock.notify_all()
