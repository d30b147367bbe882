"""The result that a stored solution is expected to get, from `expect` in the spec."""

from typing import NamedTuple

from judge.model.names import matches
from judge.model.results import SolutionResult
from judge.model.units import format_score
from judge.model.verdict import Verdict

SCORE_SLACK = 1e-4
"""Scores are shown to four decimals, and a score copied from a table must match."""

_ALL_TESTS = ("*",)


class Rule(NamedTuple):
    """An expectation about the verdicts of single tests."""

    tests: tuple[str, ...] = _ALL_TESTS
    """Globs for the tests that the rule is about."""
    permitted: tuple[Verdict, ...] = ()
    """Each of those tests must get one of these verdicts. If empty, any will do."""
    required: tuple[Verdict, ...] = ()
    """At least one of those tests must get one of these verdicts, unless this is empty."""

    def holds(self, result: SolutionResult, partial: bool) -> bool:
        """Says whether a result keeps the rule. If `partial`, a required verdict need not show."""
        seen = {test.verdict for test in result.tests if matches(test.name, self.tests)}
        seen.discard(Verdict.SKIP)
        if self.permitted and not seen.issubset(self.permitted):
            return False
        if self.required and not partial:
            return not seen.isdisjoint(self.required)
        return True


class Expectation(NamedTuple):
    """The expected result of a solution. All of its parts must hold."""

    verdicts: tuple[Verdict, ...] = (Verdict.AC,)
    """The verdicts that the solution may get. If empty, any but CE and JE will do."""
    score: tuple[float, float] | None = None
    """The lowest and the highest score that it may get."""
    rules: tuple[Rule, ...] = ()

    def __str__(self) -> str:
        """Returns the short form that tables show, such as `WA/RE` or `TLE 30..60`."""
        parts = []
        if self.verdicts:
            parts.append("/".join(self.verdicts))
        if self.score:
            lowest, highest = map(format_score, self.score)
            parts.append(lowest if lowest == highest else f"{lowest}..{highest}")
        if self.rules:
            parts.append("/".join(self.rules[0].required or self.rules[0].permitted))
        return " ".join(parts) or "any"

    @property
    def is_accepted(self) -> bool:
        return self.verdicts == (Verdict.AC,)

    @property
    def is_too_slow(self) -> bool:
        """Says whether the solution must get TLE."""
        only_timeout = (Verdict.TLE,)
        if self.verdicts == only_timeout:
            return True
        return any(rule.required == only_timeout for rule in self.rules)

    @property
    def needs_tests_after_timeout(self) -> bool:
        """Says whether a required verdict might show only on a test that comes after a TLE."""
        for rule in self.rules:
            is_met_by_any_timeout = Verdict.TLE in rule.required and rule.tests == _ALL_TESTS
            if rule.required and not is_met_by_any_timeout:
                return True
        return False

    def met_by(self, result: SolutionResult, partial: bool = False) -> bool:
        """Says whether a result is as expected.

        If `partial`, only some tests were run, so an expected failure need not show.
        """
        if result.verdict is Verdict.JE:
            return False
        if result.verdict is Verdict.CE:
            return Verdict.CE in self.verdicts
        if not all(rule.holds(result, partial) for rule in self.rules):
            return False
        if partial:
            return result.verdict is Verdict.AC or not self.is_accepted
        if self.verdicts and result.verdict not in self.verdicts:
            return False
        return self._allows_score(result.score)

    def _allows_score(self, score: float) -> bool:
        if self.score is None:
            return True
        lowest, highest = self.score
        return lowest - SCORE_SLACK <= score <= highest + SCORE_SLACK
