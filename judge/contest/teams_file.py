"""Reads the file of teams that contest.yaml names."""

from pathlib import Path
from typing import NamedTuple

from judge.classroom.sheet import Sheet
from judge.contest.records import JURY
from judge.contest.settings import IDENTIFIER, IDENTIFIER_RULE
from judge.model.errors import UsageError

_USERNAME_HEADINGS = ("username", "user name", "user", "login")
_NAME_HEADINGS = ("name", "team", "team name")


class ListedTeam(NamedTuple):
    """A row of the file."""

    username: str
    name: str
    password: str
    """It is "" if one is to be generated."""


def read_teams(path: Path, encoding: str | None) -> list[ListedTeam]:
    """Returns the teams in a CSV file. Raises UsageError, with the line, for any fault."""
    sheet = Sheet(path, encoding, known=_USERNAME_HEADINGS)
    sheet.require_single(*_USERNAME_HEADINGS, *_NAME_HEADINGS, "password")
    sheet.require_headings_for_all_cells()
    usernames = sheet.column(*_USERNAME_HEADINGS)
    if usernames is None:
        fix = "Start it with the line: username,name,password"
        raise UsageError("has no column 'username'", fix, path, sheet.line(0))
    names, passwords = sheet.column(*_NAME_HEADINGS), sheet.column("password")

    teams: dict[str, ListedTeam] = {}
    for row in range(1, len(sheet.rows)):
        username = sheet.cell(row, usernames)
        key = username.casefold()
        if not IDENTIFIER.fullmatch(username):
            trouble = f"'{username}' cannot be a user name"
            raise UsageError(trouble, IDENTIFIER_RULE, path, sheet.line(row))
        if key in teams or key == JURY:
            trouble = f"the user name '{username}' is taken"
            raise UsageError(trouble, "Choose another.", path, sheet.line(row))
        name = " ".join(sheet.cell(row, names).split()) or username
        teams[key] = ListedTeam(username, name, sheet.cell(row, passwords))
    return list(teams.values())
