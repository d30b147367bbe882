"""The results of a joint search: one stress test of several solutions."""

from typing import NamedTuple

from judge.model.errors import JudgeError, UsageError
from judge.model.programs import Solution
from judge.model.results import StressResult


def nothing_tried(seed: int) -> StressResult:
    """Returns the result of a solution that was not tested."""
    return StressResult(seed, compared=False, few_inputs=True)


class SolutionFinding(NamedTuple):
    """What a joint search found out about one solution."""

    solution: Solution
    result: StressResult
    """The result, with the smallest of all the counterexamples that the solution fails on."""
    fails_on: tuple[bytes, ...] = ()
    """The inputs of all those counterexamples."""
    error: UsageError | JudgeError | None = None
    """Why the solution could not be checked. It is None if there is a counterexample."""
    is_reference: bool = False
    """Whether the solution gave the answers, and so was not tested."""
    rejected_by: str = ""
    """The name of a saved test that the solution fails."""


class JointResult(NamedTuple):
    """The findings of a joint search, in the order in which the solutions were given."""

    seed: int
    findings: tuple[SolutionFinding, ...]
    counterexamples: tuple[StressResult, ...] = ()
    """For each shrunk input, the result of the solution for which it was first found."""
    saved: tuple[StressResult, ...] = ()
    """Those of the `counterexamples` that were saved, each with the name of its test."""
    interrupted: bool = False

    def groups(self) -> list[list[SolutionFinding]]:
        """Groups the failed solutions by their smallest input. The largest group comes first."""
        by_input: dict[bytes, list[SolutionFinding]] = {}
        for finding in self.findings:
            if finding.result.counterexample:
                by_input.setdefault(finding.result.counterexample.input, []).append(finding)
        return sorted(by_input.values(), key=len, reverse=True)
