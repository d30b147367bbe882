"""What a stored solution is expected to get."""

from typing import NamedTuple

from judge.model.names import matches
from judge.model.results import SolutionResult
from judge.model.units import format_score
from judge.model.verdict import Verdict

SCORE_SLACK = 1e-4
"""Scores are shown to four decimals, and a score copied from a table must match."""


class Rule(NamedTuple):
    """A promise about single tests: all get a permitted verdict, and one a required verdict."""

    tests: tuple[str, ...] = ("*",)
    permitted: tuple[Verdict, ...] = ()
    required: tuple[Verdict, ...] = ()

    def holds(self, result: SolutionResult, partial: bool) -> bool:
        seen = {test.verdict for test in result.tests if matches(test.name, self.tests)}
        seen.discard(Verdict.SKIP)
        if self.permitted and not seen <= set(self.permitted):
            return False
        return partial or not self.required or not seen.isdisjoint(self.required)


class Expectation(NamedTuple):
    """All parts must hold. With no verdicts listed, any that comes from running will do."""

    verdicts: tuple[Verdict, ...] = (Verdict.AC,)
    score: tuple[float, float] | None = None
    rules: tuple[Rule, ...] = ()

    def __str__(self) -> str:
        parts = ["/".join(self.verdicts)]
        if self.score:
            parts.append("..".join(dict.fromkeys(map(format_score, self.score))))
        parts += ["/".join(rule.required or rule.permitted) for rule in self.rules[:1]]
        return " ".join(filter(None, parts)) or "any"

    @property
    def is_accepted(self) -> bool:
        return self.verdicts == (Verdict.AC,)

    @property
    def is_too_slow(self) -> bool:
        return (Verdict.TLE,) in (self.verdicts, *(rule.required for rule in self.rules))

    def met_by(self, result: SolutionResult, partial: bool = False) -> bool:
        """Says whether a result is as expected. If `partial`, a promised failure need not show."""
        if result.verdict is Verdict.JE:
            return False
        if result.verdict is Verdict.CE:
            return Verdict.CE in self.verdicts
        if not all(rule.holds(result, partial) for rule in self.rules):
            return False
        if partial:
            return not self.is_accepted or result.verdict is Verdict.AC
        if self.verdicts and result.verdict not in self.verdicts:
            return False
        low, high = self.score or (result.score, result.score)
        return low - SCORE_SLACK <= result.score <= high + SCORE_SLACK
