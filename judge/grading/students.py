"""Joins a download with a roster, so that each student is there once, under a name of their own."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from judge.grading.download import Download
from judge.grading.platforms import Attempt
from judge.grading.roster import Enrolled, Roster
from judge.model.errors import UsageError
from judge.model.names import natural_key
from judge.workspace.warnings import listed


class Student(NamedTuple):
    name: str
    attempt: Attempt | None
    enrolled: Enrolled | None = None

    @property
    def time(self) -> datetime | None:
        """Returns when the work was handed in, by the download or else the roster."""
        return next(
            (each.time for each in (self.attempt, self.enrolled) if each and each.time), None
        )

    @property
    def ids(self) -> tuple[str, ...]:
        enrolled = (*self.enrolled.ids, self.enrolled.name) if self.enrolled else ()
        return (*enrolled, *self.attempt.ids, self.attempt.name) if self.attempt else enrolled


def students_of(download: Download, roster: Roster | None) -> list[Student]:
    found = list(_joined(download, roster))
    names = Counter(each.name for each in found)
    taken: set[str] = set()
    for place, each in enumerate(found):
        name = each.name if names[each.name] == 1 else f"{each.name} ({each.ids[0]})"
        while name in taken:
            name += "'"
        taken.add(name)
        found[place] = each._replace(name=name)
    return sorted(found, key=lambda each: natural_key(each.name))


def _joined(download: Download, roster: Roster | None) -> Iterator[Student]:
    attempts = download.last_attempts
    owners = roster.matches(attempts) if roster else {}
    if roster and not owners:
        seen = listed([" ".join((each.name, *each.ids[:1])) for each in attempts], 3)
        raise UsageError(
            f"no hand-in is of anyone on the roster: {seen}", "Give this task's roster."
        )
    claims = Counter(owner for own in owners.values() for owner in own)
    for attempt in attempts:
        own = [owner for owner in owners.get(attempt.key, ()) if claims[owner] == 1]
        yield from [Student(o.name, attempt, o) for o in own] or [Student(attempt.name, attempt)]
    absent = (each for each in (roster.students if roster else ()) if not claims[each])
    yield from (Student(each.name, None, each) for each in absent)
