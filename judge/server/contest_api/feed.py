"""The event feed: all that a viewer may see, and then each change, a line at a time.

The feed keeps no history, so it offers no tokens. A client that reconnects is sent everything
again, which the API allows. Whenever the timetable moves on, the feed looks at everything once
more, and sends what has come into view.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from judge.contest.contest import Change, Topic
from judge.contest.records import Account, Clarification, Judgement, Submission
from judge.server.contest_api.objects import ApiView, Json
from judge.server.site import ContestSite

_PAUSE_S = 0.25
_KEEP_ALIVE_S = 30
_LINES_PER_CHUNK = 500


class _Feed:
    """What one client has been sent."""

    def __init__(self, view: ApiView) -> None:
        self.has_ended = False
        self._view = view
        self._contest = view.contest
        self._position = 0
        """How much of the contest's log of changes has been sent."""
        self._state: Json | None = None
        self._sent: dict[str, dict[str, int]] = {kind: {} for kind in view.collections}
        """For each collection, a hash of each object as it was last sent, by its id."""
        self._judgement_ids: dict[int, int] = {}
        """For each submission, the judgement that was last sent."""

    def has_news(self) -> bool:
        return self._position < len(self._contest.changes) or self._state != self._view.state()

    def news(self) -> Iterator[str]:
        """Yields the lines that bring the client up to date."""
        changes = self._contest.changes[self._position :]
        self._position += len(changes)
        state = self._view.state()
        if state != self._state or any(change.topic is Topic.SETUP for change in changes):
            yield from self._everything(state)
            return
        for change in changes:
            yield from self._change(change)
        yield from self._collection("awards")

    def _everything(self, state: Json) -> Iterator[str]:
        yield _line("contest", None, self._view.contest_object())
        # Clients stop reading at the end of the updates, so that comes last of all.
        yield _line("state", None, {**state, "finalized": None, "end_of_updates": None})
        for kind in self._view.collections:
            if kind == "submissions":
                for submission in list(self._contest.submissions.values()):
                    yield from self._submission(submission)
            elif kind not in ("judgements", "runs"):
                yield from self._collection(kind)
        if state["finalized"]:
            yield _line("state", None, state)
        self._state = state
        self.has_ended = state["end_of_updates"] is not None

    def _change(self, change: Change) -> Iterator[str]:
        record, view = change.record, self._view
        if isinstance(record, Account):
            yield from self._objects("teams", [view.team(record)])
            yield from self._objects("accounts", [view.account(record)])
        elif isinstance(record, Submission):
            yield from self._submission(record)
        elif isinstance(record, Judgement):
            yield from self._submission(self._contest.submissions[record.submission])
        elif isinstance(record, Clarification):
            yield from self._objects("clarifications", [view.clarification(record)])

    def _submission(self, submission: Submission) -> Iterator[str]:
        """Yields the news of a submission and of its judgement, if it is part of the standings."""
        if not self._contest.counts(submission):
            return
        yield from self._objects(
            "teams", [self._view.team(self._contest.accounts[submission.team])]
        )
        yield from self._objects("submissions", [self._view.submission(submission)])
        judgement = self._contest.judgement_of(submission)
        data = self._view.judgement(judgement) if judgement else None
        sent_id = self._judgement_ids.get(submission.id)
        if judgement is None or data is None or sent_id == judgement.id:
            return
        if sent_id is not None:
            for run in self._view.runs_of(self._contest.judgements[sent_id]):
                yield _line("runs", run["id"], None)
            yield _line("judgements", str(sent_id), None)
        self._judgement_ids[submission.id] = judgement.id
        yield _line("judgements", data["id"], data)
        for run in self._view.runs_of(judgement):
            yield _line("runs", run["id"], run)

    def _collection(self, kind: str) -> Iterator[str]:
        return self._objects(kind, self._view.collections[kind]())

    def _objects(self, kind: str, objects: Iterable[Json | None]) -> Iterator[str]:
        """Yields a line for each of these objects that the client lacks in this form."""
        sent = self._sent[kind]
        for data in filter(None, objects):
            line = _line(kind, data["id"], data)
            if sent.get(data["id"]) != hash(line):
                sent[data["id"]] = hash(line)
                yield line


def _line(kind: str, object_id: str | None, data: Json | None) -> str:
    return json.dumps({"type": kind, "id": object_id, "data": data}) + "\n"


async def event_feed(
    site: ContestSite, view: ApiView, is_still_allowed: Callable[[], bool], *, waits: bool
) -> AsyncIterator[str]:
    """Yields the feed. Unless it `waits`, it ends once it has sent what there is."""
    feed = _Feed(view)
    silent_s = 0.0
    while not site.is_stopping() and is_still_allowed():
        if feed.has_news():
            lines = feed.news()
            while chunk := await site.in_thread(partial(_next_chunk, lines)):
                yield chunk
        if feed.has_ended or not waits:
            return
        await asyncio.sleep(_PAUSE_S)
        silent_s += _PAUSE_S
        if silent_s >= _KEEP_ALIVE_S:
            silent_s = 0
            yield "\n"


def _next_chunk(lines: Iterator[str]) -> str:
    return "".join(islice(lines, _LINES_PER_CHUNK))
