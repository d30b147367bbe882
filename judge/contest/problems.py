"""A problem as it stands in a contest."""

from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from judge.model.problem import Problem, Scoring
from judge.model.programs import NOWHERE


class ContestProblem(NamedTuple):
    """A loaded problem, with its label and its statement."""

    label: str
    title: str
    statement: Markup
    problem: Problem
    public: Problem
    """The problem without its hidden tests. Whatever comes of a run on it may be shown."""

    @property
    def id(self) -> str:
        return self.problem.id


def without_hidden_tests(problem: Problem) -> Problem:
    """Returns a problem with only the samples, and with no way to read or write the others."""
    return replace(
        problem,
        tests=tuple(test for test in problem.tests if test.is_sample),
        tests_folder=NOWHERE / "tests",
        scoring=Scoring(),
        inputs=problem.inputs._replace(generated={}),
    )
