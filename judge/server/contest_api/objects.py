"""The objects of the Contest API, as one viewer may see them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from judge.contest import visibility
from judge.contest.contest import Contest, now
from judge.contest.records import Account, Clarification, Judgement, Submission
from judge.contest.standings import Cell, Standing
from judge.contest.times import format_duration, format_moment
from judge.contest.visibility import Viewer
from judge.model.verdict import Verdict
from judge.server.boards import LiveBoard

Json = dict[str, Any]

JUDGEMENT_TYPES = {
    Verdict.AC: "AC",
    Verdict.WA: "WA",
    Verdict.PA: "WA",  # the API has no partial verdict, but a judgement has its score
    Verdict.TLE: "TLE",
    Verdict.MLE: "MLE",
    Verdict.OLE: "OLE",
    Verdict.RE: "RTE",
    Verdict.CE: "CE",
}
_LANGUAGE_IDS = {"python": "python3"}
"""The API's names for those of our languages that it calls otherwise."""
_WITHOUT_END_S = 365 * 86400
"""The API demands a duration."""


def language_of(api_id: str) -> str:
    """Returns our id for a language of the API. Our own ids are taken too."""
    return next((ours for ours, theirs in _LANGUAGE_IDS.items() if theirs == api_id), api_id)


def _optional_moment(moment: float | None) -> str | None:
    return None if moment is None else format_moment(moment)


class ApiView:
    """A contest as one viewer sees it."""

    def __init__(self, contest: Contest, viewer: Viewer, board: LiveBoard) -> None:
        self.contest = contest
        self.viewer = viewer
        self._board = board
        self._is_jury = visibility.is_jury(viewer)
        self.collections: dict[str, Callable[[], Iterable[Json]]] = {
            "judgement-types": self._judgement_types,
            "languages": self._languages,
            "problems": self._problems,
            "groups": list,
            "organizations": list,
            "persons": list,
            "teams": self._teams,
            "accounts": self._accounts,
            "submissions": self._submissions,
            "judgements": self._judgements,
            "runs": self._runs,
            "clarifications": self._clarifications,
            "awards": self._awards,
        }
        """By its name, what lists each collection. None refers to one that comes after it."""

    def _times(self, moment: float, prefix: str = "") -> Json:
        elapsed = format_duration(self.contest.timetable.elapsed_s(moment), with_milliseconds=True)
        return {f"{prefix}time": format_moment(moment), f"{prefix}contest_time": elapsed}

    def contest_object(self) -> Json:
        settings, timetable = self.contest.settings, self.contest.timetable
        duration_s, freeze_s = settings.duration_s or _WITHOUT_END_S, settings.freeze_s
        if timetable.end is not None:
            duration_s = timetable.elapsed_s(timetable.end)
            freeze_s = timetable.end - (timetable.freeze or timetable.end)
        fields: Json = {
            "id": settings.id,
            "shortname": settings.id,  # which DOMjudge's client insists on
            "name": settings.name,
            "formal_name": settings.formal_name or settings.name,
            "start_time": _optional_moment(timetable.start),
            "duration": format_duration(duration_s, with_milliseconds=True),
            "scoreboard_freeze_duration": format_duration(freeze_s, with_milliseconds=True),
            "scoreboard_thaw_time": _optional_moment(timetable.thaw),
            "scoreboard_type": settings.scoreboard_type,
        }
        if not settings.is_scored:
            fields["penalty_time"] = settings.penalty_minutes
        return fields

    def state(self) -> Json:
        timetable, moment = self.contest.timetable, now()
        planned = {
            "started": timetable.start,
            "frozen": timetable.freeze,
            "ended": timetable.end,
            "thawed": timetable.thaw,
            "finalized": self.contest.decisions.finalized,
        }
        past = {name: each for name, each in planned.items() if each is not None and each <= moment}
        if "finalized" in past and not timetable.is_frozen(moment):
            past["end_of_updates"] = max(past.values()) + 0.001
        return {name: _optional_moment(past.get(name)) for name in (*planned, "end_of_updates")}

    def _judgement_types(self) -> Iterator[Json]:
        for verdict, type_id in JUDGEMENT_TYPES.items():
            if verdict is not Verdict.PA:
                yield {
                    "id": type_id,
                    "name": verdict.meaning,
                    "penalty": verdict not in (Verdict.AC, Verdict.CE),
                    "solved": verdict is Verdict.AC,
                }

    def _languages(self) -> Iterator[Json]:
        for language in self.contest.languages.values():
            extensions = [extension.lstrip(".") for extension in language.extensions]
            yield {
                "id": _LANGUAGE_IDS.get(language.id, language.id),
                "name": language.name,
                "entry_point_required": False,
                "extensions": extensions or [language.id],  # clients refuse an empty list
            }

    def _problems(self) -> Iterator[Json]:
        if not visibility.may_see_problems(self.contest, self.viewer):
            return
        for ordinal, entry in enumerate(self.contest.problems.values()):
            fields: Json = {
                "id": entry.id,
                "label": entry.label,
                "name": entry.title,
                "ordinal": ordinal,
                "time_limit": round(entry.problem.limits.time_s, 3),
                "test_data_count": len(entry.problem.tests),
            }
            if self.contest.settings.is_scored:
                fields["max_score"] = entry.problem.max_score
            yield fields

    def _teams(self) -> Iterator[Json]:
        return filter(None, map(self.team, list(self.contest.accounts.values())))

    def team(self, account: Account) -> Json | None:
        """Returns a team. The jury is a hidden one, and only once it has submitted something."""
        fields: Json = {"id": account.username, "label": account.username, "name": account.name}
        if not account.is_jury:
            return {**fields, "group_ids": []} if account.is_active else None
        submissions = list(self.contest.submissions.values())
        if self._is_jury and any(each.team == account.username for each in submissions):
            return {**fields, "group_ids": [], "hidden": True}
        return None

    def _accounts(self) -> Iterator[Json]:
        return filter(None, map(self.account, list(self.contest.accounts.values())))

    def account(self, account: Account) -> Json | None:
        is_own = self.viewer is not None and self.viewer.username == account.username
        if not (account.is_active and (is_own or self._is_jury)):
            return None
        fields = {"id": account.username, "username": account.username, "name": account.name}
        if account.is_jury:
            return {**fields, "type": "admin"}
        return {**fields, "type": "team", "team_id": account.username}

    def _submissions(self) -> Iterator[Json]:
        return filter(None, map(self.submission, list(self.contest.submissions.values())))

    def submission(self, submission: Submission) -> Json | None:
        if submission.is_trial or not visibility.may_know_of(self.contest, self.viewer, submission):
            return None
        fields: Json = {
            "id": str(submission.id),
            "language_id": _LANGUAGE_IDS.get(submission.language, submission.language),
            "problem_id": submission.problem,
            "team_id": submission.team,
            **self._times(submission.time),
            "entry_point": None,
            "files": [],
        }
        if visibility.may_open(self.viewer, submission):
            href = f"contests/{self.contest.settings.id}/submissions/{submission.id}/files"
            fields["files"] = [{"href": href, "filename": "files.zip", "mime": "application/zip"}]
            if submission.language not in ("c", "cpp"):
                fields["entry_point"] = submission.entry_point or None
        return fields

    def _judgements(self) -> Iterator[Json]:
        return filter(None, map(self.judgement, list(self.contest.judgements.values())))

    def judgement(self, judgement: Judgement) -> Json | None:
        """Returns a judgement, unless a later one has replaced it: clients expect only one."""
        contest = self.contest
        submission = contest.submissions[judgement.submission]
        if submission.is_trial or contest.judgement_of(submission) != judgement:
            return None
        if not visibility.may_see_verdict(contest, self.viewer, submission):
            return None
        # How long the judging took is a time on the hidden tests, so only the jury is told.
        started = judgement.started if self._is_jury else judgement.ended
        fields: Json = {
            "id": str(judgement.id),
            "submission_id": str(submission.id),
            "judgement_type_id": JUDGEMENT_TYPES[judgement.verdict],
            **self._times(started, "start_"),
            **self._times(judgement.ended, "end_"),
        }
        if contest.settings.is_scored:
            fields["score"] = round(judgement.score, 6)
        if self._is_jury:
            fields["max_run_time"] = round(judgement.slowest_s, 3)
        return fields

    def _runs(self) -> Iterator[Json]:
        for judgement in list(self.contest.judgements.values()):
            if self._is_jury and self.judgement(judgement):
                yield from self.runs_of(judgement)

    def runs_of(self, judgement: Judgement) -> Iterator[Json]:
        """Yields a judgement's results on each test, which only the jury gets here."""
        if not self._is_jury:
            return
        times = self._times(judgement.ended)
        for ordinal, test in enumerate(self.contest.result_of(judgement).tests, 1):
            if test.verdict in JUDGEMENT_TYPES:
                yield {
                    "id": f"{judgement.id}-{ordinal}",
                    "judgement_id": str(judgement.id),
                    "ordinal": ordinal,
                    "judgement_type_id": JUDGEMENT_TYPES[test.verdict],
                    **times,
                    "run_time": round(test.time_s, 3),
                }

    def _clarifications(self) -> Iterator[Json]:
        return filter(None, map(self.clarification, list(self.contest.clarifications.values())))

    def clarification(self, message: Clarification) -> Json | None:
        """Returns a clarification, without its references to what the viewer cannot see."""
        contest = self.contest
        team = contest.accounts.get(message.sender or message.recipient or "")
        if not visibility.may_see_clarification(self.viewer, message) or (
            team and not team.is_active
        ):
            return None
        earlier = contest.clarifications.get(message.reply_to or 0)
        sees_earlier = earlier is not None and self.clarification(earlier._replace(reply_to=None))
        sees_problems = visibility.may_see_problems(contest, self.viewer)
        sees_problem = sees_problems and message.problem in contest.problems
        return {
            "id": str(message.id),
            "from_team_id": message.sender,
            "to_team_id": message.recipient,
            "reply_to_id": str(message.reply_to) if sees_earlier else None,
            "problem_id": message.problem if sees_problem else None,
            "text": message.text,
            **self._times(message.time),
        }

    def _awards(self) -> Iterator[Json]:
        if not visibility.may_see_problems(self.contest, self.viewer):
            return
        rows = self._board.current().rows
        winners = [row.team for row in rows if row.rank == 1 and (row.solved or row.score)]
        yield {"id": "winner", "citation": "Contest winner", "team_ids": winners}
        for index, problem in enumerate(self.contest.problems.values()):
            yield {
                "id": f"first-to-solve-{problem.id}",
                "citation": f"First to solve problem {problem.label}",
                "team_ids": [row.team for row in rows if row.cells[index].is_first],
            }

    def scoreboard(self) -> Json:
        rows = [self._row(row) for row in self._board.current().rows]
        return {**self._times(now()), "state": self.state(), "rows": rows}

    def _row(self, row: Standing) -> Json:
        score: Json = {"num_solved": row.solved, "total_time": row.minutes}
        if self.contest.settings.is_scored:
            score = {"score": row.score}
        if row.last_minute is not None:
            score["time"] = row.last_minute
        problems = []
        if visibility.may_see_problems(self.contest, self.viewer):
            problems = list(map(self._cell, self.contest.problems, row.cells))
        return {"rank": row.rank, "team_id": row.team, "score": score, "problems": problems}

    def _cell(self, problem_id: str, cell: Cell) -> Json:
        fields: Json = {
            "problem_id": problem_id,
            "num_judged": cell.judged,
            "num_pending": cell.pending,
        }
        if self.contest.settings.is_scored:
            fields["score"] = cell.score
        else:
            fields["solved"] = cell.is_solved
        if cell.minute is not None:
            fields["time"] = cell.minute
        return fields
