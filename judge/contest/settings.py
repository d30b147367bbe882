"""Reads contest.yaml."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from judge.contest.times import parse_duration, parse_moment
from judge.model.errors import suggest
from judge.model.units import MIB, parse_bytes
from judge.workspace import yaml_files
from judge.workspace.nodes import Fields, Node

ScoreboardType = Literal["pass-fail", "score"]
Feedback = Literal["verdict", "first-failure", "all"]

IDENTIFIER = re.compile(r"[A-Za-z0-9_](?:[A-Za-z0-9_.-]{0,34}[A-Za-z0-9_-])?")
"""What the Contest API allows as an id."""
IDENTIFIER_RULE = "Use up to 36 of the letters a to z, digits, '_', '-' and '.'."

_KEYS = (
    *("id", "name", "formal_name", "start_time", "duration", "scoreboard_freeze_duration"),
    *("scoreboard_type", "penalty_time", "problems", "languages", "teams", "join_code"),
    *("feedback", "submissions_per_minute", "source_limit"),
)
_LARGEST_SOURCE_LIMIT = 4 * MIB
_LARGEST_COUNT = 100_000


class ContestSettings(NamedTuple):
    """What contest.yaml says. docs/serving.md describes the keys."""

    id: str
    name: str
    problems: tuple[str, ...]
    path: Path | None = None
    """The file. It is None for practice on all of a workspace's problems."""
    formal_name: str = ""
    start: float | None = None
    duration_s: float | None = None
    """None if the contest goes on until the jury ends it."""
    freeze_s: float = 0.0
    scoreboard_type: ScoreboardType = "pass-fail"
    penalty_minutes: int = 20
    languages: tuple[str, ...] = ()
    """The languages that teams may use. With none, they may use all that are installed."""
    teams_file: Path | None = None
    join_code: str = ""
    feedback: Feedback = "verdict"
    submissions_per_minute: int = 6
    source_limit_bytes: int = 256 * 1024

    @property
    def is_scored(self) -> bool:
        return self.scoreboard_type == "score"

    @property
    def lets_people_join(self) -> bool:
        """Says whether people can register themselves. Without a list of teams they must."""
        return bool(self.join_code) or self.teams_file is None


def practice_settings(problem_ids: Collection[str]) -> ContestSettings:
    """Returns the settings of `judge serve` without a file."""
    return ContestSettings("practice", "Practice", tuple(problem_ids), feedback="all")


def read_settings(
    path: Path, problem_ids: Collection[str], language_ids: Collection[str]
) -> ContestSettings:
    """Reads a contest.yaml. Raises UsageError, with the line, for any fault."""
    fields = yaml_files.load(path).fields(_KEYS)
    contest_id = fields.parse("id", _parse_id, "contest")
    usual = ContestSettings(contest_id, contest_id, tuple(problem_ids), path)
    settings = usual._replace(
        name=fields.read("name", Node.text, usual.name),
        formal_name=fields.read("formal_name", Node.text, ""),
        problems=_chosen(fields, "problems", problem_ids) or usual.problems,
        start=fields.parse("start_time", parse_moment, None),
        duration_s=fields.parse("duration", parse_duration, None),
        freeze_s=fields.parse("scoreboard_freeze_duration", parse_duration, usual.freeze_s),
        scoreboard_type=fields.read("scoreboard_type", _scoreboard_type, usual.scoreboard_type),
        penalty_minutes=fields.parse("penalty_time", _parse_minutes, usual.penalty_minutes),
        languages=_chosen(fields, "languages", language_ids),
        teams_file=fields.read("teams", _file_beside, None),
        join_code=fields.read("join_code", Node.text, "").strip(),
        feedback=fields.read("feedback", _feedback, usual.feedback),
        submissions_per_minute=fields.parse(
            "submissions_per_minute", _parse_rate, usual.submissions_per_minute
        ),
        source_limit_bytes=fields.parse("source_limit", _parse_size, usual.source_limit_bytes),
    )
    _check_lengths(settings, fields)
    return settings


def _check_lengths(settings: ContestSettings, fields: Fields) -> None:
    if settings.duration_s == 0:
        raise fields["duration"].error("is zero", "Leave it out for a contest without an end.")
    if settings.freeze_s > (settings.duration_s or 0):
        fix = "Give a 'duration' that is at least as long."
        raise fields["scoreboard_freeze_duration"].error("is longer than the contest", fix)


def _chosen(fields: Fields, key: str, known: Collection[str]) -> tuple[str, ...]:
    """Reads a list of ids, each of which must be known, and must come once."""
    chosen: list[str] = []
    for node in fields.entries(key):
        if node.text() not in known:
            raise node.error(f"there is no '{node.text()}'", suggest(node.text(), known))
        if node.text() in chosen:
            raise node.error(f"'{node.text()}' is listed twice", "Keep one of the two.")
        chosen.append(node.text())
    if key in fields and not chosen:
        raise fields[key].error("is empty", "Leave it out to take all.")
    return tuple(chosen)


def _scoreboard_type(node: Node) -> ScoreboardType:
    choices: tuple[ScoreboardType, ...] = get_args(ScoreboardType)
    return node.choice(choices)


def _feedback(node: Node) -> Feedback:
    choices: tuple[Feedback, ...] = get_args(Feedback)
    return node.choice(choices)


def _file_beside(node: Node) -> Path:
    assert node.path
    path = node.path.parent / node.text()
    if not path.is_file():
        raise node.error(f"there is no file '{node.text()}'", f"Put it beside {node.path.name}.")
    return path


def _parse_id(text: str) -> str:
    if not IDENTIFIER.fullmatch(text):
        raise ValueError(IDENTIFIER_RULE)
    return text


def _parse_minutes(text: str) -> int:
    if text.isdecimal() and int(text) <= _LARGEST_COUNT:
        return int(text)
    try:
        minutes, seconds = divmod(parse_duration(text), 60)
        if not seconds:
            return int(minutes)
    except ValueError:
        pass
    raise ValueError("Write a whole number of minutes, such as 20.")


def _parse_rate(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _LARGEST_COUNT):
        raise ValueError(f"Write a whole number from 1 to {_LARGEST_COUNT}.")
    return int(text)


def _parse_size(text: str) -> int:
    size = parse_bytes(text)
    if size > _LARGEST_SOURCE_LIMIT:
        raise ValueError("Write a size of at most 4MiB, such as 64KiB.")
    return size
