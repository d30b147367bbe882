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

# These include the headings of the file that Canvas exports for a group set.
_TEAM_HEADINGS = ("team", "group", "group_name")
_MEMBER_HEADINGS = ("student", "canvas_user_id", "id", "username", "email", "name")


def read_teams(
    path: Path, encoding: str | None, people: Sequence[Enrolled], *, is_roster: bool
) -> Teams:
    """Reads a CSV with a line for each member.

    If the `people` are a roster, a member who is not among them is an error.
    """
    sheet = Sheet(path, encoding)
    team_column, member_column = _find_columns(sheet)
    directory = _Directory(people, is_roster=is_roster)
    first_spellings: dict[str, str] = {}
    team_of: dict[Enrolled, str] = {}
    for row in range(1, len(sheet.rows)):
        line = sheet.line(row)
        team = sheet.cell(row, team_column)
        label = sheet.cell(row, member_column)
        if not label:
            raise UsageError("names no student", "Give each member a line.", path, line)
        if not team:
            continue  # the student stays outside all teams, and so never gets a zero unseen
        team = first_spellings.setdefault(folded(team), team)
        member = directory.find(label, path, line)
        if team_of.get(member, team) != team:
            raise UsageError(f"'{label}' is in two teams", "Keep one line.", path, line)
        team_of[member] = team
    if not team_of:
        raise UsageError("lists no teams", "Give each member a line.", path)
    return grouped(team_of.items())


def _find_columns(sheet: Sheet) -> tuple[int, int]:
    """Returns the columns of the team and of the member. Raises UsageError."""
    sheet.require_headings_for_all_cells()
    team_column = sheet.column(*_TEAM_HEADINGS)
    member_column = sheet.column(*_MEMBER_HEADINGS)
    if team_column is None or member_column is None:
        fix = "Start it with 'team,student', and give each member a line."
        raise UsageError("lacks a column", fix, sheet.path, sheet.line(0))
    sheet.require_single(*_TEAM_HEADINGS, *_MEMBER_HEADINGS)
    return team_column, member_column


class _Directory:
    """Finds a person by an id or a name."""

    def __init__(self, people: Sequence[Enrolled], *, is_roster: bool) -> None:
        self._people = people
        self._is_roster = is_roster
        self._by_id: dict[str, set[Enrolled]] = {}
        self._by_name: dict[str, set[Enrolled]] = {}
        for person in people:
            self._by_name.setdefault(name_key(person.name), set()).add(person)
            for person_id in person.ids:
                self._by_id.setdefault(id_key(person_id), set()).add(person)

    def find(self, label: str, path: Path, line: int) -> Enrolled:
        """Returns the person or, without a roster, a new one. `path` and `line` are for errors."""
        people = self._by_id.get(id_key(label)) or self._by_name.get(name_key(label), set())
        if len(people) > 1:
            raise UsageError(f"'{label}' is several students", "Write the id.", path, line)
        if people:
            [person] = people
            return person
        if self._is_roster:
            fix = suggest(label, [person.name for person in self._people])
            raise UsageError(f"'{label}' is not on the roster", fix, path, line)
        return Enrolled(row=0, name=label, ids=())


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
        """Returns the members of the one team with this name, or nobody."""
        teams = self._names.get(squeezed(name), [])
        if len(teams) > 1:  # such as `1-11` and `11-1`
            teams = [team for team in teams if folded(team).replace("_", " ") == folded(name)]
        return self._teams[teams[0]] if len(teams) == 1 else ()
