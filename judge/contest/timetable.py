"""When a contest starts, freezes and ends, given its settings and the jury's decisions."""

from enum import Enum
from typing import NamedTuple

from judge.contest.records import Decisions
from judge.contest.settings import ContestSettings


class Phase(Enum):
    """Where a contest stands."""

    WAITING = "waiting"
    RUNNING = "running"
    ENDED = "ended"


class Timetable(NamedTuple):
    """A contest's moments. Each is None if it is not known, or will never come."""

    start: float | None = None
    end: float | None = None
    freeze: float | None = None
    thaw: float | None = None

    def phase(self, now: float) -> Phase:
        if self.start is None or now < self.start:
            return Phase.WAITING
        if self.end is None or now < self.end:
            return Phase.RUNNING
        return Phase.ENDED

    def counts(self, submitted: float) -> bool:
        """Says whether a submission at this time counts for the standings."""
        return self.phase(submitted) is Phase.RUNNING

    def is_frozen(self, now: float) -> bool:
        return self.hides(now, now)

    def hides(self, submitted: float, now: float) -> bool:
        """Says whether the freeze still hides the verdict of a submission at that time."""
        if self.freeze is None or submitted < self.freeze:
            return False
        return self.thaw is None or now < self.thaw

    def elapsed_s(self, moment: float) -> float:
        """Returns the contest time of a moment. Without a start, that is 0."""
        if self.start is None:
            return 0.0
        return round(moment - self.start, 3)

    def minute_of(self, moment: float) -> int:
        return int(self.elapsed_s(moment) // 60)


def timetable_of(settings: ContestSettings, decisions: Decisions) -> Timetable:
    """Returns the timetable as it stands after the jury's decisions."""
    start = decisions.start
    if start is None and not decisions.is_postponed:
        start = settings.start
    if start is None:
        return Timetable()
    if settings.duration_s is None:
        return Timetable(start, decisions.early_end)

    planned_end = round(start + settings.duration_s + decisions.extension_s, 3)
    end = min(planned_end, decisions.early_end or planned_end)
    freeze = round(planned_end - settings.freeze_s - decisions.frozen_extension_s, 3)
    if freeze >= end:
        return Timetable(start, end)
    # A thaw that was planned for the end must wait for a later end too.
    thaw = None if decisions.thaw is None else max(decisions.thaw, end)
    return Timetable(start, end, freeze, thaw)
