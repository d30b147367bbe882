"""Ranks the teams, by the rules of the ICPC or of the IOI.

In `pass-fail`, more solved problems come first, then less time, and then the earlier last accepted
submission. A solved problem costs its minute, and the penalty for each earlier rejection but CE.
In `score`, a problem is worth the sum of the team's best scores on its subtasks.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judge.contest.contest import Contest, now
from judge.contest.records import Account, Judgement
from judge.contest.settings import ContestSettings
from judge.model.names import natural_key
from judge.model.verdict import Verdict

_SCORE_DECIMALS = 6


class CountedSubmission(NamedTuple):
    """A submission, as far as the standings depend on it."""

    team: str
    problem: str
    time: float
    minute: int
    judgement: Judgement | None
    """None if it is pending, or frozen for this viewer."""


class Cell(NamedTuple):
    """One team's standing on one problem. In `pass-fail`, it ignores what came after an AC."""

    judged: int = 0
    pending: int = 0
    rejections: int = 0
    """The judged submissions that cost a penalty if the problem is solved."""
    is_solved: bool = False
    score: float = 0.0
    minute: int | None = None
    """When it was solved or, in `score`, when the score last rose."""
    is_first: bool = False
    """Whether no team solved the problem earlier."""


class Standing(NamedTuple):
    """One team's row."""

    rank: int
    team: str
    name: str
    solved: int
    minutes: int
    score: float
    last_minute: int | None
    cells: tuple[Cell, ...]


def standings_of(contest: Contest, *, sees_frozen: bool) -> list[Standing]:
    """Returns the standings now, as the jury or as the public sees them."""
    timetable, moment = contest.timetable, now()
    attempts = []
    for submission in filter(contest.counts, list(contest.submissions.values())):
        is_hidden = not sees_frozen and timetable.hides(submission.time, moment)
        judgement = None if is_hidden else contest.judgement_of(submission)
        minute = timetable.minute_of(submission.time)
        attempts.append(
            CountedSubmission(
                submission.team, submission.problem, submission.time, minute, judgement
            )
        )
    return ranked(contest.teams(), list(contest.problems), attempts, contest.settings)


def ranked(
    teams: Iterable[Account],
    problem_ids: Sequence[str],
    attempts: Iterable[CountedSubmission],
    settings: ContestSettings,
) -> list[Standing]:
    """Returns the teams' rows in order. Attempts at the same moment count in the given order."""
    in_order = sorted(attempts, key=lambda attempt: attempt.time)
    by_cell: dict[tuple[str, str], list[CountedSubmission]] = defaultdict(list)
    for attempt in in_order:
        by_cell[attempt.team, attempt.problem].append(attempt)
    cell_of = _scored_cell if settings.is_scored else _pass_fail_cell
    cells = {key: cell_of(its_attempts) for key, its_attempts in by_cell.items()}
    for key in _first_solves(in_order):
        cells[key] = cells[key]._replace(is_first=True)

    untried = Cell()
    rows = []
    for team in teams:
        its_cells = tuple(cells.get((team.username, problem), untried) for problem in problem_ids)
        rows.append(_row(team, its_cells, settings))
    return _with_ranks(rows, settings)


def _pass_fail_cell(attempts: Sequence[CountedSubmission]) -> Cell:
    judged = pending = rejections = 0
    for attempt in attempts:
        if attempt.judgement is None:
            pending += 1
            continue
        judged += 1
        if attempt.judgement.verdict is Verdict.AC:
            return Cell(judged, pending, rejections, is_solved=True, minute=attempt.minute)
        if attempt.judgement.verdict is not Verdict.CE:
            rejections += 1
    return Cell(judged, pending, rejections)


def _scored_cell(attempts: Sequence[CountedSubmission]) -> Cell:
    judged = 0
    is_solved = False
    minute = None
    best: dict[str, float] = defaultdict(float)
    for attempt in attempts:
        if attempt.judgement is None:
            continue
        judged += 1
        is_solved = is_solved or attempt.judgement.verdict is Verdict.AC
        for subtask, score in attempt.judgement.scores.items():
            if score > best[subtask]:
                best[subtask] = score
                minute = attempt.minute
    score = round(sum(best.values()), _SCORE_DECIMALS)
    return Cell(judged, len(attempts) - judged, 0, is_solved, score, minute if score else None)


def _first_solves(in_order: Sequence[CountedSubmission]) -> set[tuple[str, str]]:
    """Returns the teams and problems of the first solves. A pending attempt may yet be one."""
    first_times: dict[str, float] = {}
    firsts = set()
    for attempt in in_order:
        judgement = attempt.judgement
        if judgement and judgement.verdict is not Verdict.AC:
            continue
        is_earliest = first_times.setdefault(attempt.problem, attempt.time) == attempt.time
        if judgement and is_earliest:
            firsts.add((attempt.team, attempt.problem))
    return firsts


def _row(team: Account, cells: tuple[Cell, ...], settings: ContestSettings) -> Standing:
    solved = [cell for cell in cells if cell.is_solved]
    minutes = sum(
        (cell.minute or 0) + cell.rejections * settings.penalty_minutes for cell in solved
    )
    score = round(sum(cell.score for cell in cells), _SCORE_DECIMALS)
    last_minute = max((cell.minute for cell in cells if cell.minute is not None), default=None)
    return Standing(0, team.username, team.name, len(solved), minutes, score, last_minute, cells)


def _with_ranks(rows: list[Standing], settings: ContestSettings) -> list[Standing]:
    def merit(row: Standing) -> tuple[float, ...]:
        if settings.is_scored:
            return (-row.score,)
        return -row.solved, row.minutes, row.last_minute or 0

    ranks: dict[tuple[float, ...], int] = {}
    in_order = sorted(rows, key=lambda row: (merit(row), natural_key(row.name)))
    return [
        row._replace(rank=ranks.setdefault(merit(row), place))
        for place, row in enumerate(in_order, 1)
    ]
