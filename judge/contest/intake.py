"""Takes in submissions and clarifications, if the rules allow them."""

import re
from typing import NamedTuple

from judge.contest.contest import Contest, now
from judge.contest.errors import Ground, RefusedError
from judge.contest.rate_limit import RateLimit
from judge.contest.records import Account, Clarification, Submission
from judge.contest.timetable import Phase
from judge.contest.uploads import Files, zip_of
from judge.contest.visibility import may_see_clarification, may_see_problems
from judge.languages.language import Language, Languages
from judge.model.errors import UsageError
from judge.model.text import shorten

LONGEST_CLARIFICATION = 4000

_QUESTIONS_PER_MINUTE = 6
_LONGEST_ENTRY_POINT = 200


class SubmissionRequest(NamedTuple):
    """A program that somebody wants judged."""

    problem: str
    files: Files
    """The files, once `uploads` has checked them."""
    language: str = ""
    """The language's id. If it is "", the files' names decide."""
    entry_point: str = ""
    is_trial: bool = False
    team: str | None = None
    """The team whose submission it is, if that is not the sender. Only the jury may say so."""
    time: float | None = None
    """When it counts as made, if that is not now. Only the jury may say so."""


class Intake:
    """The checks on what people send to one contest."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        per_minute = contest.settings.submissions_per_minute
        self._submissions = RateLimit(per_minute, "submission")
        self._trials = RateLimit(2 * per_minute, "trial")
        self._questions = RateLimit(_QUESTIONS_PER_MINUTE, "question")

    def submit(self, sender: Account, request: SubmissionRequest) -> Submission:
        """Stores a submission, which is then in the queue. Raises RefusedError."""
        contest = self._contest
        if not may_see_problems(contest, sender):
            raise RefusedError("The contest has not started.", Ground.FORBIDDEN)
        if request.problem not in contest.problems:
            raise RefusedError(f"There is no problem {shorten(request.problem)!a}.")
        if request.is_trial and not contest.problem(request.problem).public.tests:
            raise RefusedError("This problem has no samples to try.")
        if len(request.entry_point) > _LONGEST_ENTRY_POINT or not request.entry_point.isprintable():
            raise RefusedError("The entry point is not the name of a file or a class.")
        language = self.language_for(request.language, list(request.files))
        zipped = zip_of(request.files.items())
        time = self._time_of(sender, request)  # before any wait for the lock, which may be long

        limit = self._trials if request.is_trial else self._submissions
        with contest.lock:
            if not sender.is_jury:
                limit.check(sender.username)
            draft = Submission(
                id=0,
                team=self._team_of(sender, request),
                problem=request.problem,
                language=language.id,
                time=time,
                entry_point=request.entry_point,
                is_trial=request.is_trial,
            )
            if contest.decisions.finalized and contest.counts(draft):
                raise RefusedError("The results are final.", Ground.FORBIDDEN)
            submission = contest.add_submission(draft, zipped)
            limit.record(sender.username)
        return submission

    def language_for(self, name: str, file_names: list[str]) -> Language:
        """Returns the allowed language with this name or, for "", that of the files."""
        allowed = Languages(self._contest.languages)
        choices = f"Choose from: {', '.join(allowed.by_id)}."
        if name:
            try:
                return allowed.named(name)
            except UsageError:
                raise RefusedError(f"{shorten(name)!a} is not a language here. {choices}") from None
        names = [re.sub(r"\.ipynb$", ".py", each) for each in file_names]
        found = {language.id for language in map(allowed.of_file, names) if language}
        if len(found) != 1:
            raise RefusedError(f"Say which language the program is in. {choices}")
        return allowed.by_id[found.pop()]

    def _team_of(self, sender: Account, request: SubmissionRequest) -> str:
        if request.team in (None, sender.username):
            return sender.username
        if not sender.is_jury:
            raise RefusedError("A team can submit only for itself.", Ground.FORBIDDEN)
        return self._known_team(request.team)

    def _time_of(self, sender: Account, request: SubmissionRequest) -> float:
        if request.time is None:
            return now()
        if not sender.is_jury:
            raise RefusedError("Only the jury can give a submission's time.", Ground.FORBIDDEN)
        if not self._contest.timetable.counts(request.time):
            raise RefusedError("That time is not within the contest.")
        return request.time

    def _known_team(self, username: str | None) -> str:
        account = self._contest.accounts.get(username or "")
        if account is None or not account.is_active:
            raise RefusedError(f"There is no team {shorten(username or '')!a}.")
        return account.username

    def clarify(self, author: Account, draft: Clarification) -> Clarification:
        """Stores a team's question, or the jury's answer or announcement. Raises RefusedError."""
        contest = self._contest
        text = draft.text.replace("\r\n", "\n").strip()
        if not text:
            raise RefusedError("The message is empty.")
        if len(text) > LONGEST_CLARIFICATION:
            message = f"A message may have {LONGEST_CLARIFICATION:,} characters at most."
            raise RefusedError(message, Ground.TOO_LARGE)
        self._check_references(author, draft)
        with contest.lock:
            if author.is_jury:
                return contest.add_clarification(self._from_jury(draft._replace(text=text)))
            if draft.recipient or draft.sender not in (None, author.username):
                raise RefusedError("A team can only ask the jury.", Ground.FORBIDDEN)
            self._questions.check(author.username)
            self._questions.record(author.username)
            return contest.add_clarification(draft._replace(text=text, sender=author.username))

    def _from_jury(self, draft: Clarification) -> Clarification:
        if draft.sender and draft.recipient:
            raise RefusedError("A team cannot write to another team.")
        for username in (draft.sender, draft.recipient):
            if username is not None:
                self._known_team(username)
        return draft

    def _check_references(self, author: Account, draft: Clarification) -> None:
        contest = self._contest
        is_hidden = contest.phase is Phase.WAITING and not author.is_jury
        if draft.problem is not None and (is_hidden or draft.problem not in contest.problems):
            raise RefusedError(f"There is no problem {shorten(draft.problem)!a}.")
        if draft.reply_to is not None:
            earlier = contest.clarifications.get(draft.reply_to)
            if earlier is None or not may_see_clarification(author, earlier):
                raise RefusedError("There is no such message to reply to.")
