"""What a student gets, once the points, any lateness and the teacher's own word are counted."""

from collections.abc import Mapping
from typing import NamedTuple

from judge.model.results import SolutionResult


class Mark(NamedTuple):
    problem: str
    title: str
    points: float | None
    """None where the judge could not grade, which is not a zero."""
    worth: float
    state: str
    """The verdict, or `missing` or `ungraded`."""
    notes: tuple[str, ...] = ()
    """Why it is not simply what the tests gave."""


class Marks(NamedTuple):
    student: str
    marks: tuple[Mark, ...]

    @property
    def total(self) -> float | None:
        points = [mark.points for mark in self.marks]
        return None if None in points else sum(filter(None, points))

    @property
    def worth(self) -> float:
        return sum(mark.worth for mark in self.marks)


class Work(NamedTuple):
    """A mark with all that lies behind it."""

    mark: Mark
    result: SolutionResult
    sources: Mapping[str, str] = {}
