"""Decides whose each hand-in is, by a list of rules that goes from the surest to the least sure.

A rule sees only the hand-ins that have no owner yet, and cannot take a student whom an earlier
rule has matched. What no rule is sure of stays unmatched.
"""

from collections.abc import Callable, Iterable, Sequence

from judge.classroom.columns import Kind
from judge.classroom.download import Download
from judge.classroom.names import id_key, is_named_after, name_key
from judge.classroom.platforms import CANVAS, MOODLE, Attempt
from judge.classroom.roster import Enrolled, Roster
from judge.classroom.teams import TeamFinder, Teams, grouped
from judge.model.names import folded

Owners = dict[str, Sequence[Enrolled]]
"""The students to whom each hand-in belongs, by the hand-in's key."""


def match(download: Download, roster: Roster, teams: Teams) -> Owners:
    matcher = _Matcher(download, roster)
    matcher.by_listed_team(teams)
    matcher.by_repository()
    if download.platform in (MOODLE, CANVAS):
        matcher.by_platform_number()
    else:
        matcher.by_id()
    matcher.by_team_column()
    matcher.by_name()
    return matcher.owners


def bears_name(attempt: Attempt, student: Enrolled) -> bool:
    """Says whether the hand-in has the student's name, or the roster has no name to compare."""
    return student.name in student.ids or is_named_after(attempt.name, student.name)


class _Matcher:
    def __init__(self, download: Download, roster: Roster) -> None:
        self._download = download
        self._roster = roster
        self._is_own_roster = roster.columns.kind.value == download.platform
        """Whether both are Moodle's or both Canvas's, so that their numbers mean the same."""
        self.owners: Owners = {}

    def _unmatched(self) -> list[Attempt]:
        return [each for each in self._download.last_attempts if each.key not in self.owners]

    def _match_singly(
        self,
        student_keys: Callable[[Enrolled], Iterable[str]],
        attempt_keys: Callable[[Attempt], Iterable[str]],
        agrees: Callable[[Attempt, Enrolled], bool] = lambda *_: True,
    ) -> None:
        """Matches each hand-in to the one student, if there is just one, who shares a key."""
        table: dict[str, list[Enrolled]] = {}
        for student in self._roster.students:
            for key in set(student_keys(student)) - {""}:
                table.setdefault(key, []).append(student)
        taken = {student for owners in self.owners.values() for student in owners}
        for attempt in self._unmatched():
            for key in attempt_keys(attempt):
                found = table.get(key, [])
                if len(found) == 1 and found[0] not in taken and agrees(attempt, found[0]):
                    self.owners[attempt.key] = found
                    break

    def by_listed_team(self, teams: Teams) -> None:
        finder = TeamFinder(teams)
        for attempt in self._unmatched():
            members = finder.members(attempt.name)
            if members and self._download.platform == CANVAS and self._is_own_roster:
                # Canvas gives one member's number. If that is an outsider's, the list is wrong.
                is_member = any(each.ids[:1] == attempt.ids for each in members)
                self.owners[attempt.key] = members if is_member else ()
            elif members:
                self.owners[attempt.key] = members

    def by_repository(self) -> None:
        sharers = grouped((each, folded(each.repository)) for each in self._roster.students)
        for attempt in self._unmatched():
            if members := sharers.get(folded(attempt.ids[0] if attempt.ids else attempt.name)):
                self.owners[attempt.key] = members

    def by_platform_number(self) -> None:
        """Matches the number that Moodle or Canvas puts into a file's name."""

        def agrees(attempt: Attempt, student: Enrolled) -> bool:
            if not self._is_own_roster:
                return bears_name(attempt, student)
            # Canvas's number is always a student's. Moodle's may be a team's, or be from the
            # worksheet of another assignment, so the name has to confirm it.
            is_canvas = self._download.platform == CANVAS
            return is_canvas or self._roster.is_blind or is_named_after(attempt.name, student.name)

        if self._is_own_roster:
            self._match_singly(lambda each: each.ids[:1], lambda each: each.ids, agrees)
        else:
            self._match_singly(lambda each: each.ids, lambda each: each.ids, agrees)

    def by_id(self) -> None:
        def ids(attempt: Attempt) -> tuple[str, ...]:
            return attempt.ids or (attempt.name,)

        self._match_singly(lambda s: map(folded, s.ids[:1]), lambda a: map(folded, ids(a)))
        self._match_singly(lambda s: map(folded, s.ids), lambda a: map(folded, ids(a)))
        self._match_singly(lambda s: map(id_key, s.ids), lambda a: map(id_key, ids(a)))

    def by_team_column(self) -> None:
        column = self._roster.columns.of("team")
        if column is None and self._is_own_roster and self._roster.columns.kind is Kind.MOODLE:
            column = self._column_of_team_names()
        if column is None:
            return
        finder = self._teams_in(column)
        for attempt in self._unmatched():
            if members := finder.members(attempt.name):
                self.owners[attempt.key] = members

    def _teams_in(self, column: int) -> TeamFinder:
        sheet = self._roster.sheet
        return TeamFinder(grouped((s, sheet.cell(s.row, column)) for s in self._roster.students))

    def _column_of_team_names(self) -> int | None:
        """Returns the one column of a translated worksheet that has the name of every hand-in."""
        if self.owners:
            return None
        fitting = []
        for column in range(2, self._roster.marks_column):  # after the number and the name
            finder = self._teams_in(column)
            if all(finder.members(each.name) for each in self._unmatched()):
                fitting.append(column)
        return fitting[0] if len(fitting) == 1 else None

    def by_name(self) -> None:
        # Where ids do match, a hand-in whose id does not is a stranger's, whatever its name.
        ids_tell = self._is_own_roster or any(
            each.ids and each.key in self.owners for each in self._download.last_attempts
        )

        def names(attempt: Attempt) -> list[str]:
            return [] if ids_tell and attempt.ids else [name_key(attempt.name)]

        self._match_singly(lambda each: [name_key(each.name)], names)
