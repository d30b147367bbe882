"""What a student gets, once the points, any lateness and the teacher's own word are counted."""

from collections.abc import Mapping
from typing import NamedTuple

from judge.model.results import SolutionResult

MISSING = "missing"
"""The state of a mark for which no program was handed in."""
UNGRADED = "ungraded"
"""The state of a mark that the judge could not give."""


class Mark(NamedTuple):
    """One student's mark for one problem. The fields appear in JSON."""

    problem: str
    title: str
    points: float | None
    """None where the judge could not grade, which is not a zero."""
    worth: float
    """The most points that the problem gives."""
    state: str
    """The verdict, or MISSING or UNGRADED."""
    notes: tuple[str, ...] = ()
    """Why it is not simply what the tests gave."""


class Marks(NamedTuple):
    """One student's marks for all the problems."""

    student: str
    marks: tuple[Mark, ...]

    @property
    def total(self) -> float | None:
        """Returns the sum of the points, or None if any mark is blank."""
        points = [mark.points for mark in self.marks if mark.points is not None]
        return sum(points) if len(points) == len(self.marks) else None

    @property
    def worth(self) -> float:
        return sum(mark.worth for mark in self.marks)


class Work(NamedTuple):
    """A mark with all that lies behind it."""

    mark: Mark
    result: SolutionResult
    sources: Mapping[str, str] = {}
    """The text of the student's files, by name."""
