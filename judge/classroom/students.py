"""Joins a download with a roster and teams, so that each student is there once, by one name."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.classroom.download import Download
from judge.classroom.matching import Owners, bears_name, match
from judge.classroom.names import name_key
from judge.classroom.platforms import CANVAS, Attempt
from judge.classroom.roster import Enrolled, Roster
from judge.classroom.teams import TeamFinder, Teams, grouped, read_teams
from judge.model.blanks import Blank, Reason
from judge.model.errors import UsageError
from judge.model.names import natural_key
from judge.workspace.warnings import listed


class Student(NamedTuple):
    name: str
    attempt: Attempt | None
    enrolled: Enrolled | None = None
    doubt: Blank | None = None
    """For a student without a hand-in, why it is not certain that they made none."""

    @property
    def time(self) -> datetime | None:
        """Returns when the work was handed in, by the download or else the roster."""
        if self.attempt and self.attempt.time:
            return self.attempt.time
        return self.enrolled.time if self.enrolled else None

    @property
    def ids(self) -> tuple[str, ...]:
        enrolled = (*self.enrolled.ids, self.enrolled.name) if self.enrolled else ()
        return (*enrolled, *self.attempt.ids, self.attempt.name) if self.attempt else enrolled


def students_of(
    download: Download, roster: Roster | None, teams_file: Path | None, encoding: str | None
) -> list[Student]:
    if roster:
        joined = _join_roster(download, roster, teams_file, encoding)
    elif teams_file:
        joined = _join_teams(download, teams_file, encoding)
    else:
        return _named_apart([Student(each.name, each) for each in download.last_attempts])
    return _named_apart(list(joined.students()))


def _named_apart(students: Sequence[Student]) -> list[Student]:
    names = Counter(each.name for each in students)
    found: dict[str, Student] = {}
    for each in students:
        name = each.name if names[each.name] == 1 else f"{each.name} ({each.ids[0]})"
        while name in found:
            name += "'"
        found[name] = each._replace(name=name)
    return sorted(found.values(), key=lambda each: natural_key(each.name))


def _join_roster(
    download: Download, roster: Roster, teams_file: Path | None, encoding: str | None
) -> "_Join":
    teams: Teams = {}
    if teams_file:
        teams = read_teams(teams_file, encoding, roster.students, closed=True)
    elif "team" in roster.columns.stated:
        teams = grouped((each, each.team) for each in roster.students)
    owners = match(download, roster, teams)
    if not any(owners.values()):
        seen = listed([" ".join((each.name, *each.ids[:1])) for each in download.last_attempts], 3)
        fix = "Give this task's roster. For teams, add --teams FILE or --heading team=NAME."
        raise UsageError(f"no hand-in is of anyone on the roster: {seen}", fix)
    return _Join(download, roster.students, owners, teams)


def _join_teams(download: Download, teams_file: Path, encoding: str | None) -> "_Join":
    """Without a roster, the class is those who handed in and those in the list of teams."""
    attempts = download.last_attempts
    senders = [Enrolled(place, each.name, each.ids) for place, each in enumerate(attempts, 1)]
    teams = read_teams(teams_file, encoding, senders, closed=False)
    finder = TeamFinder(teams)
    owners: Owners = {
        attempt.key: finder.members(attempt.name) or [sender]
        for attempt, sender in zip(attempts, senders, strict=True)
    }
    people = [person for group in (*owners.values(), *teams.values()) for person in group]
    return _Join(download, list(dict.fromkeys(people)), owners, teams)


class _Join:
    """Gives each person their hand-in, or says why having none may not deserve a zero."""

    def __init__(
        self, download: Download, people: Sequence[Enrolled], owners: Owners, teams: Teams
    ) -> None:
        self._download = download
        self._team_of = {member: team for team, members in teams.items() for member in members}
        self._attempts: dict[Enrolled, list[Attempt]] = {person: [] for person in people}
        for attempt in download.last_attempts:
            for owner in owners.get(attempt.key, ()):
                self._attempts[owner].append(attempt)
        for members in teams.values():
            self._share_among(members)
        placed = {own[0].key for own in self._attempts.values() if len(own) == 1}
        self._unmatched = [each for each in download.last_attempts if each.key not in placed]
        self._active_teams = {each.team for each in people if self._attempts[each]} - {""}
        self._unused = {name_key(os.path.splitext(name)[0]): name for name in download.unused}
        self._doubt_about_all = self._doubt_about_every_zero()

    def _share_among(self, members: Sequence[Enrolled]) -> None:
        """Gives the team's hand-ins to the members who have none of their own."""
        distinct = {
            tuple(attempt.files.values()): attempt
            for member in members
            for attempt in self._attempts[member]
        }
        for member in members:
            if not self._attempts[member]:
                self._attempts[member] = list(distinct.values())

    def students(self) -> Iterator[Student]:
        for person, own in self._attempts.items():
            if len(own) == 1:
                yield Student(person.name, own[0], person)
            else:
                yield Student(person.name, None, person, self._doubt_about(person))
        for attempt in self._unmatched:
            yield Student(attempt.name, attempt)

    def _doubt_about_every_zero(self) -> Blank | None:
        if strays := [each.name for each in self._unmatched] + list(self._download.strays):
            return Blank(Reason.UNMATCHED_HAND_IN, listed(strays, 3))
        if self._download.platform == CANVAS:
            # A group's hand-in has the group's name, and the number of just one member.
            for person, own in self._attempts.items():
                if own and person not in self._team_of and not bears_name(own[0], person):
                    return Blank(Reason.UNKNOWN_TEAM, own[0].name)
        return None

    def _doubt_about(self, person: Enrolled) -> Blank | None:
        if own := self._attempts[person]:
            return Blank(Reason.SEVERAL_HAND_INS, listed([each.name for each in own], 3))
        if person.has_handed_in:
            return Blank(Reason.NOT_IN_DOWNLOAD)
        for key in map(name_key, (person.name, *person.ids)):
            if key in self._unused:
                return Blank(Reason.UNMATCHED_HAND_IN, self._unused[key])
        if person not in self._team_of and (self._team_of or person.team in self._active_teams):
            return Blank(Reason.UNKNOWN_TEAM, person.team)
        return self._doubt_about_all
