"""A problem's settings for how an output is judged."""

from typing import Literal, NamedTuple

from judge.model.names import matches
from judge.model.programs import Helper

Mode = Literal[
    "tokens", "lines", "unordered-lines", "exact", "numbers", "json", "decimal-lines", "yes-no"
]
"""The built-in comparisons, by their names in a spec."""


class Tolerance(NamedTuple):
    """How far a number may be from the answer. It is accepted if either error is small enough."""

    absolute: float = 0.0
    relative: float = 0.0
    exact_integers: bool = False
    """Whether a number that the answer writes as an integer must be met exactly."""


class Comparison(NamedTuple):
    """How an output is compared with the answer when the problem has no checker."""

    mode: Mode = "tokens"
    ignore_case: bool = False
    tolerance: Tolerance | None = None
    extract: str = ""
    """A regular expression. If there is one, only its matches in both texts are compared."""


class Override(NamedTuple):
    """How some tests are checked differently from the rest. None leaves a setting as it is."""

    tests: tuple[str, ...]
    """Globs for the names of those tests."""
    comparison: Comparison | None = None
    args: tuple[str, ...] | None = None
    full_points: float | None = None

    def applied_to(self, helper: Helper) -> Helper:
        """Returns a checker or an interactor with this override's arguments and points."""
        if self.args is not None:
            helper = helper._replace(args=self.args)
        if self.full_points is not None:
            helper = helper._replace(full_points=self.full_points)
        return helper


class Checking(NamedTuple):
    """How a problem's outputs are judged: by a checker if it has one, else by a comparison."""

    comparison: Comparison = Comparison()
    checker: Helper | None = None
    overrides: tuple[Override, ...] = ()
    answers_optional: bool = False
    """Whether a test without an answer is run and shown as unchecked, instead of being an error."""

    def override_for(self, test_name: str) -> Override | None:
        """Returns the first override that fits the test."""
        for override in self.overrides:
            if matches(test_name, override.tests):
                return override
        return None
