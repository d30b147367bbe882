"""Joins a download with a roster and teams, so that each student is there once, by one name.

A student without a hand-in gets a zero only if nothing suggests that they made one. Otherwise they
carry a `doubt`, and their mark stays blank.
"""

import os
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.classroom.download import Download
from judge.classroom.matching import Owners, match
from judge.classroom.names import is_named_after, name_key
from judge.classroom.platforms import Attempt, Platform
from judge.classroom.roster import Enrolled, Roster
from judge.classroom.teams import TeamFinder, Teams, grouped, read_teams
from judge.model.blanks import Blank, Reason
from judge.model.errors import UsageError
from judge.model.names import natural_key
from judge.workspace.warnings import listed


class Student(NamedTuple):
    """One row of the class's marks."""

    name: str
    """A name that no other student has."""
    attempt: Attempt | None
    enrolled: Enrolled | None = None
    """Their entry in the roster or the list of teams."""
    doubt: Blank | None = None
    """For a student without a hand-in, why it is not certain that they made none."""

    @property
    def time(self) -> datetime | None:
        """Returns when the work was handed in, by the download or else the roster."""
        if self.attempt and self.attempt.time:
            return self.attempt.time
        return self.enrolled.time if self.enrolled else None

    @property
    def is_time_a_whole_day(self) -> bool:
        """Says whether `time` is only a date, and so stands for any moment of that day."""
        if self.attempt and self.attempt.time:
            return False
        return self.enrolled is not None and not self.enrolled.has_time_of_day

    @property
    def ids(self) -> list[str]:
        """Returns all that the roster and the download call this student, the surest first."""
        ids: list[str] = []
        if self.enrolled:
            ids += (*self.enrolled.ids, self.enrolled.name)
        if self.attempt:
            ids += (*self.attempt.ids, self.attempt.name)
        return ids


def students_of(
    download: Download, roster: Roster | None, teams_file: Path | None, encoding: str | None
) -> list[Student]:
    """Returns the class, sorted by name."""
    if roster:
        students = _join_roster(download, roster, teams_file, encoding)
    elif teams_file:
        students = _join_teams(download, teams_file, encoding)
    else:
        students = [Student(attempt.name, attempt) for attempt in download.last_attempts]
    return sorted(_with_unique_names(students), key=lambda student: natural_key(student.name))


def _with_unique_names(students: Sequence[Student]) -> list[Student]:
    """Tells namesakes apart by their ids, as in `J Li (17)`, and if need be by apostrophes."""
    name_counts = Counter(student.name for student in students)
    by_name: dict[str, Student] = {}
    for student in students:
        name = student.name
        if name_counts[name] > 1:
            name += f" ({student.ids[0]})"
        while name in by_name:
            name += "'"
        by_name[name] = student._replace(name=name)
    return list(by_name.values())


def _join_roster(
    download: Download, roster: Roster, teams_file: Path | None, encoding: str | None
) -> list[Student]:
    teams: Teams = {}
    if teams_file:
        teams = read_teams(teams_file, encoding, roster.students, is_roster=True)
    elif "team" in roster.columns.stated:
        teams = grouped((person, person.team) for person in roster.students)
    owners = match(download, roster, teams)
    if not any(owners.values()):
        names = [" ".join((attempt.name, *attempt.ids[:1])) for attempt in download.last_attempts]
        fix = "Give this task's roster. For teams, add --teams FILE or --heading team=NAME."
        raise UsageError(f"no hand-in is of anyone on the roster: {listed(names, 3)}", fix)
    return _Join(download, roster.students, owners, teams).students()


def _join_teams(download: Download, teams_file: Path, encoding: str | None) -> list[Student]:
    """Returns a class without a roster: those who handed in, and those in the list of teams."""
    attempts = download.last_attempts
    senders = [Enrolled(row, attempt.name, attempt.ids) for row, attempt in enumerate(attempts, 1)]
    teams = read_teams(teams_file, encoding, senders, is_roster=False)
    finder = TeamFinder(teams)
    in_a_team = {member for members in teams.values() for member in members}
    owners: Owners = {}
    for attempt, sender in zip(attempts, senders, strict=True):
        members = finder.members(attempt.name)
        if members and sender in in_a_team and sender not in members:
            trouble = f"'{attempt.name}' is both a team and a student of another team"
            raise UsageError(trouble, "Give the teams other names.", teams_file)
        owners[attempt.key] = members or [sender]
    people = [person for group in (*owners.values(), *teams.values()) for person in group]
    return _Join(download, list(dict.fromkeys(people)), owners, teams).students()


class _Join:
    """Gives each person their hand-in, or says why having none may not deserve a zero."""

    def __init__(
        self, download: Download, people: Sequence[Enrolled], owners: Owners, teams: Teams
    ) -> None:
        self._download = download
        self._in_listed_team = {member for members in teams.values() for member in members}
        self._attempts = _attempts_by_person(download, people, owners)
        for members in teams.values():
            self._share_among(members)
        self._unmatched = self._find_unmatched()
        self._teams_with_hand_in = {person.team for person in people if self._attempts[person]}
        self._unused_by_key = {
            name_key(os.path.splitext(name)[0]): name for name in download.unused
        }
        self._doubt_about_all = self._doubt_from_strays() or self._doubt_from_canvas_groups()

    def students(self) -> list[Student]:
        """Returns a student for each person, and one for each hand-in that has no owner."""
        students = []
        for person, attempts in self._attempts.items():
            if len(attempts) == 1:
                students.append(Student(person.name, attempts[0], person))
            else:
                students.append(Student(person.name, None, person, self._doubt_about(person)))
        return students + [Student(attempt.name, attempt) for attempt in self._unmatched]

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

    def _find_unmatched(self) -> list[Attempt]:
        """Returns the hand-ins that are not the one hand-in of any person."""
        matched = {attempts[0].key for attempts in self._attempts.values() if len(attempts) == 1}
        return [attempt for attempt in self._download.last_attempts if attempt.key not in matched]

    def _doubt_from_strays(self) -> Blank | None:
        strays = [attempt.name for attempt in self._unmatched] + list(self._download.strays)
        return Blank(Reason.UNMATCHED_HAND_IN, listed(strays, 3)) if strays else None

    def _doubt_from_canvas_groups(self) -> Blank | None:
        """Returns a doubt if some hand-in may be that of a group whose members are not listed.

        Canvas gives such a hand-in the group's name, and the number of just one member. If the
        roster has no names to compare, any hand-in may be one.
        """
        if self._download.platform is not Platform.CANVAS:
            return None
        for person, attempts in self._attempts.items():
            if not attempts or person in self._in_listed_team:
                continue
            if not is_named_after(attempts[0].name, person.name):
                return Blank(Reason.UNKNOWN_TEAM, attempts[0].name)
        return None

    def _doubt_about(self, person: Enrolled) -> Blank | None:
        """Returns why a person without exactly one hand-in gets no zero, or None if they do."""
        attempts = self._attempts[person]
        if attempts:
            return Blank(Reason.SEVERAL_HAND_INS, listed([attempt.name for attempt in attempts], 3))
        if person.has_handed_in:
            return Blank(Reason.NOT_IN_DOWNLOAD)
        for key in map(name_key, (person.name, *person.ids)):
            if key in self._unused_by_key:
                return Blank(Reason.UNMATCHED_HAND_IN, self._unused_by_key[key])
        if self._may_be_in_a_team(person):
            return Blank(Reason.UNKNOWN_TEAM, person.team)
        return self._doubt_about_all

    def _may_be_in_a_team(self, person: Enrolled) -> bool:
        """Says whether the list of teams omits the person, or their roster's team handed in."""
        if self._in_listed_team:
            return person not in self._in_listed_team
        return bool(person.team) and person.team in self._teams_with_hand_in


def _attempts_by_person(
    download: Download, people: Sequence[Enrolled], owners: Owners
) -> dict[Enrolled, list[Attempt]]:
    attempts: dict[Enrolled, list[Attempt]] = {person: [] for person in people}
    for attempt in download.last_attempts:
        for owner in owners.get(attempt.key, ()):
            attempts[owner].append(attempt)
    return attempts
