"""What an audit reports."""

from typing import Literal, NamedTuple

from judge.audit.mutants.mutant import Mutant
from judge.model.results import SolutionResult
from judge.model.time_limit import Timings

Kind = Literal[
    "mutant",
    "bound",
    "invalid-input",
    "duplicate",
    "answer",
    "time-limit",
    "checker",
    "check",
    "solution",
    "generator",
]


class Finding(NamedTuple):
    kind: Kind
    message: str
    remedy: str


class Mutation(NamedTuple):
    total: int = 0
    killed: int = 0
    no_difference: tuple[Mutant, ...] = ()


class Audit(NamedTuple):
    problem: str
    findings: tuple[Finding, ...]
    mutation: Mutation
    timings: Timings
    notes: tuple[str, ...]
    added: tuple[str, ...]
    unchecked: tuple[str, ...]
    """What could not be checked, each with the reason after a colon."""
    results: tuple[SolutionResult, ...]
    """Those of the stored solutions."""

    @property
    def is_clean(self) -> bool:
        return not (self.findings or self.unchecked)
