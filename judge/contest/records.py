"""The rows of a contest's database. Every time is in seconds since the epoch."""

from collections.abc import Mapping
from typing import NamedTuple

from judge.model.verdict import Verdict

JURY = "jury"
"""The jury's user name. Its own submissions count as those of a team that nobody else sees."""


class Account(NamedTuple):
    """A team, or the jury."""

    username: str
    name: str
    password_hash: str
    listed_hash: str | None = None
    """The hash of its password in the file of teams, "" if it has none there, or None if it is
    not from that file. This tells an edit of the file from a password that the jury has reset."""
    is_active: bool = True
    """False for a team that was taken out of that file. Its submissions stay."""

    @property
    def is_jury(self) -> bool:
        return self.username == JURY


class Login(NamedTuple):
    """A browser that has logged in."""

    token_digest: str
    username: str
    expires: float


class Submission(NamedTuple):
    """A program that a team has sent in. Its files are stored beside this row."""

    id: int
    team: str
    problem: str
    language: str
    time: float
    entry_point: str = ""
    is_trial: bool = False
    """Whether it is only run on the samples. It then counts for nothing."""
    rejudging: int = 0
    """The id of the latest rejudging that includes it, or 0."""


class Judgement(NamedTuple):
    """The verdict of one submission, which is never JE. The tests' results are stored beside it."""

    id: int
    submission: int
    rejudging: int
    """The submission's `rejudging` when this judging began."""
    started: float
    ended: float
    verdict: Verdict
    scores: Mapping[str, float]
    """The score on each subtask. A problem without subtasks has one, whose name is ""."""
    slowest_s: float

    @property
    def score(self) -> float:
        return sum(self.scores.values())


class Rejudging(NamedTuple):
    """The jury's order to judge some submissions again."""

    id: int
    time: float
    subject: str
    """What it covers, in words such as `problem A`."""


class Clarification(NamedTuple):
    """A team's question, the jury's answer, or an announcement."""

    id: int
    time: float
    text: str
    sender: str | None = None
    """The team that asks. None is the jury."""
    recipient: str | None = None
    """The team that the jury writes to. None is everybody."""
    reply_to: int | None = None
    problem: str | None = None


class Finding(NamedTuple):
    """What a stress test of a submission came to."""

    judgement: int
    """The id of the submission's judgement at that time. A new judgement needs a new search."""
    tries: int = 0
    error: str = ""
    """Why the search failed. It may quote the jury's programs, so only the jury may read it."""
    verdict: str = ""
    """The verdict on the counterexample, or "" if there is none."""
    message: str = ""
    input: str = ""
    expected: str = ""
    output: str = ""
    is_cut: bool = False
    """Whether the input or the answer was too long to be stored whole."""
    is_guess: bool = False
    """Whether the input's format was guessed, so that the problem may forbid the input."""


class Decisions(NamedTuple):
    """What the jury has decided about the course of the contest."""

    start: float | None = None
    """The start, in place of the one in contest.yaml."""
    is_postponed: bool = False
    """Whether the start in contest.yaml is withdrawn."""
    extension_s: float = 0.0
    frozen_extension_s: float = 0.0
    """The part of the extension that was given during the freeze, and so does not move it."""
    early_end: float | None = None
    thaw: float | None = None
    finalized: float | None = None
    shows_counterexamples: bool = False
