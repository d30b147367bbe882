"""Decides whose each hand-in is, by a list of rules that goes from the surest to the least sure.

A rule sees only the hand-ins that have no owner yet, and cannot take a student whom an earlier
rule has matched. What no rule is sure of stays unmatched.
"""

from collections.abc import Callable, Iterable, Sequence

from judge.classroom.columns import FIRST_MOODLE_DETAIL
from judge.classroom.download import Download
from judge.classroom.names import id_key, is_named_after, name_key
from judge.classroom.platforms import Attempt, Platform
from judge.classroom.roster import Enrolled, Roster
from judge.classroom.teams import TeamFinder, Teams, grouped
from judge.model.names import folded

Owners = dict[str, Sequence[Enrolled]]
"""The students to whom each hand-in belongs, by the hand-in's key."""


def match(download: Download, roster: Roster, teams: Teams) -> Owners:
    matcher = _Matcher(download, roster)
    matcher.by_listed_team(teams)
    matcher.by_repository()
    if download.platform in (Platform.MOODLE, Platform.CANVAS):
        matcher.by_platform_number()
    else:
        matcher.by_id()
    matcher.by_team_column()
    matcher.by_name()
    return matcher.owners


def _ids_or_name(attempt: Attempt) -> tuple[str, ...]:
    """Returns the hand-in's ids. Without any, its name may be one, as a folder's is."""
    return attempt.ids or (attempt.name,)


class _Matcher:
    """The rules, each of which adds to `owners`."""

    def __init__(self, download: Download, roster: Roster) -> None:
        self.owners: Owners = {}
        self._download = download
        self._roster = roster
        self._is_same_platform = roster.columns.platform is download.platform
        """Whether both are Moodle's or both Canvas's, so that their numbers mean the same."""

    def by_listed_team(self, teams: Teams) -> None:
        """Matches a hand-in that is named after a team in the teacher's list."""
        finder = TeamFinder(teams)
        students_by_label = self._students_by_key(_labels)
        for attempt in self._unmatched():
            members = finder.members(attempt.name)
            if not members:
                continue
            if self._is_same_platform and self._download.platform is Platform.CANVAS:
                # Canvas gives one member's number. If that is an outsider's, the list is wrong.
                is_certain = any(member.first_id in attempt.ids for member in members)
            else:
                # The folder `2` may be that of team 2, or that of the student whose id is 2.
                namesakes = [
                    *students_by_label.get(id_key(attempt.name), ()),
                    *students_by_label.get(name_key(attempt.name), ()),
                ]
                is_certain = all(student in members for student in namesakes)
            self.owners[attempt.key] = members if is_certain else ()

    def by_repository(self) -> None:
        """Matches a GitHub repository to all the students whose row names it."""
        sharers = grouped(
            (student, folded(student.repository)) for student in self._roster.students
        )
        for attempt in self._unmatched():
            repository = folded(_ids_or_name(attempt)[0])
            if repository in sharers:
                self.owners[attempt.key] = sharers[repository]

    def by_platform_number(self) -> None:
        """Matches the number that Moodle or Canvas puts into a file's name."""

        def numbers(student: Enrolled) -> Iterable[str]:
            return [student.first_id] if self._is_same_platform else student.ids

        self._match_singly(numbers, lambda attempt: attempt.ids, self._name_confirms_number)

    def _name_confirms_number(self, attempt: Attempt, student: Enrolled) -> bool:
        if not self._is_same_platform:
            return not student.has_name or is_named_after(attempt.name, student.name)
        # Canvas's number is always a student's. Moodle's may be a team's, or be from the
        # worksheet of another assignment, so the name has to confirm it.
        if self._download.platform is Platform.CANVAS or self._roster.is_blind:
            return True
        return is_named_after(attempt.name, student.name)

    def by_id(self) -> None:
        """Matches the roster's first id, then any id, then any id that a spreadsheet changed."""

        def folded_ids(attempt: Attempt) -> Iterable[str]:
            return map(folded, _ids_or_name(attempt))

        def changed_ids(attempt: Attempt) -> Iterable[str]:
            return map(id_key, _ids_or_name(attempt))

        self._match_singly(lambda student: [folded(student.first_id)], folded_ids)
        self._match_singly(lambda student: map(folded, student.ids), folded_ids)
        self._match_singly(lambda student: map(id_key, student.ids), changed_ids)

    def by_team_column(self) -> None:
        """Matches a hand-in that is named after a team in one of the roster's columns."""
        column = self._roster.columns.of("team")
        if column is None and self._is_same_platform and self._roster.columns.is_moodle:
            column = self._column_of_team_names()
        if column is None:
            return
        finder = self._teams_in(column)
        for attempt in self._unmatched():
            members = finder.members(attempt.name)
            if members:
                self.owners[attempt.key] = members

    def by_name(self) -> None:
        """Matches the student's name, with its words in any order."""
        # Where ids do match, a hand-in whose id does not is a stranger's, whatever its name.
        ids_are_reliable = self._is_same_platform or any(
            attempt.ids and attempt.key in self.owners for attempt in self._download.last_attempts
        )

        def names(attempt: Attempt) -> list[str]:
            return [] if ids_are_reliable and attempt.ids else [name_key(attempt.name)]

        self._match_singly(lambda student: [name_key(student.name)], names)

    def _unmatched(self) -> list[Attempt]:
        attempts = self._download.last_attempts
        return [attempt for attempt in attempts if attempt.key not in self.owners]

    def _students_by_key(
        self, student_keys: Callable[[Enrolled], Iterable[str]]
    ) -> dict[str, list[Enrolled]]:
        table: dict[str, list[Enrolled]] = {}
        for student in self._roster.students:
            for key in set(student_keys(student)) - {""}:
                table.setdefault(key, []).append(student)
        return table

    def _match_singly(
        self,
        student_keys: Callable[[Enrolled], Iterable[str]],
        attempt_keys: Callable[[Attempt], Iterable[str]],
        agrees: Callable[[Attempt, Enrolled], bool] = lambda attempt, student: True,
    ) -> None:
        """Matches each hand-in to the one student, if there is just one, who shares a key."""
        table = self._students_by_key(student_keys)
        taken = {student for owners in self.owners.values() for student in owners}
        for attempt in self._unmatched():
            for key in attempt_keys(attempt):
                students = table.get(key, [])
                if len(students) == 1 and students[0] not in taken and agrees(attempt, students[0]):
                    self.owners[attempt.key] = students
                    break

    def _teams_in(self, column: int) -> TeamFinder:
        sheet = self._roster.sheet
        students = self._roster.students
        return TeamFinder(
            grouped((student, sheet.cell(student.row, column)) for student in students)
        )

    def _column_of_team_names(self) -> int | None:
        """Returns the one column of a translated worksheet that has the name of every hand-in."""
        if self.owners:
            return None
        columns = []
        for column in range(FIRST_MOODLE_DETAIL, self._roster.marks_column):
            finder = self._teams_in(column)
            if all(finder.members(attempt.name) for attempt in self._unmatched()):
                columns.append(column)
        return columns[0] if len(columns) == 1 else None


def _labels(student: Enrolled) -> list[str]:
    """Returns the keys of all that a student's own hand-in could be named after."""
    return [name_key(student.name), *map(id_key, student.ids)]
