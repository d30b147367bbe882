"""What an audit reports."""

from typing import Literal, NamedTuple

from judge.audit.mutation import Mutant

Kind = Literal["mutant", "bound", "invalid-input", "duplicate", "answer", "time-limit", "checker"]


class Finding(NamedTuple):
    kind: Kind
    message: str
    remedy: str


class Timing(NamedTuple):
    solution: str
    seconds: float
    limit_s: float
    stopped: bool = False

    @property
    def share(self) -> float:
        return self.seconds / self.limit_s


class Timings(NamedTuple):
    limit_s: float
    slowest_accepted: Timing | None = None
    fastest_too_slow: Timing | None = None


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
