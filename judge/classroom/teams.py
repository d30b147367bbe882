"""Reads the teacher's list of teams, and finds the team that a hand-in is named for."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from judge.classroom.names import id_key, name_key, squeezed
from judge.classroom.roster import Enrolled
from judge.classroom.sheet import Sheet
from judge.model.errors import UsageError, suggest
from judge.model.names import folded

Teams = Mapping[str, Sequence[Enrolled]]
"""The members, by the team's name."""

# With those of the file that Canvas exports for a group set.
_TEAM = ("team", "group", "group_name")
_MEMBER = ("student", "canvas_user_id", "id", "username", "email", "name")


def read_teams(path: Path, encoding: str | None, people: Sequence[Enrolled], closed: bool) -> Teams:
    """Reads a CSV with a line for each member.

    If the list of `people` is `closed`, as a roster is, a member who is not on it is an error.
    """
    sheet = Sheet(path, encoding)
    sheet.require_headings_for_all_cells()
    team_column, member_column = sheet.column(*_TEAM), sheet.column(*_MEMBER)
    if team_column is None or member_column is None:
        fix = "Start it with 'team,student', and give each member a line."
        raise UsageError("lacks a column", fix, path, sheet.line(0))
    for heading in (_TEAM, _MEMBER):
        sheet.require_single(*heading)
    directory = _Directory(people, closed)
    spellings: dict[str, str] = {}
    team_of: dict[Enrolled, str] = {}
    for row in range(1, len(sheet.rows)):
        team, who = sheet.cell(row, team_column), sheet.cell(row, member_column)
        if not who:
            raise UsageError("names no student", "Give each member a line.", path, sheet.line(row))
        if not team:
            continue  # the student stays outside all teams, and so never gets a zero unseen
        team = spellings.setdefault(folded(team), team)
        member = directory.find(who, path, sheet.line(row))
        if team_of.setdefault(member, team) != team:
            raise UsageError(f"'{who}' is in two teams", "Keep one line.", path, sheet.line(row))
    if not team_of:
        raise UsageError("lists no teams", "Give each member a line.", path)
    return grouped(team_of.items())


class _Directory:
    def __init__(self, people: Sequence[Enrolled], closed: bool) -> None:
        self._people = people
        self._closed = closed
        self._by_id: dict[str, set[Enrolled]] = {}
        self._by_name: dict[str, set[Enrolled]] = {}
        for person in people:
            self._by_name.setdefault(name_key(person.name), set()).add(person)
            for each in person.ids:
                self._by_id.setdefault(id_key(each), set()).add(person)

    def find(self, who: str, path: Path, line: int) -> Enrolled:
        found = self._by_id.get(id_key(who)) or self._by_name.get(name_key(who), set())
        if len(found) > 1:
            raise UsageError(f"'{who}' is several students", "Write the id.", path, line)
        if found:
            return next(iter(found))
        if self._closed:
            fix = suggest(who, [each.name for each in self._people])
            raise UsageError(f"'{who}' is not on the roster", fix, path, line)
        return Enrolled(0, who, ())


def grouped(memberships: Iterable[tuple[Enrolled, str]]) -> Teams:
    """Returns the teams, given each student's. An empty name is no team."""
    teams: dict[str, list[Enrolled]] = {}
    for member, team in memberships:
        if team:
            teams.setdefault(team, []).append(member)
    return teams


class TeamFinder:
    """Finds a team by its name in a download, where spaces and punctuation may be missing."""

    def __init__(self, teams: Teams) -> None:
        self._teams = teams
        self._names: dict[str, list[str]] = {}
        for name in teams:
            self._names.setdefault(squeezed(name), []).append(name)

    def members(self, name: str) -> Sequence[Enrolled]:
        fitting = self._names.get(squeezed(name), [])
        if len(fitting) > 1:  # such as `1-11` and `11-1`
            fitting = [each for each in fitting if folded(each).replace("_", " ") == folded(name)]
        return self._teams[fitting[0]] if len(fitting) == 1 else ()
