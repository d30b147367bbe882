"""What an audit reports. Each kind of fault is a small class that holds the facts about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from judge.audit.bounds import Bound
from judge.audit.mutants.mutant import Mutant
from judge.model.results import SolutionResult
from judge.model.time_limit import Timing, Timings
from judge.model.verdict import Verdict


class FindingKind(str, Enum):
    """The groups into which findings fall. The values are those of `kind` in the JSON."""

    MUTANT = "mutant"
    BOUND = "bound"
    INVALID_INPUT = "invalid-input"
    DUPLICATE = "duplicate"
    ANSWER = "answer"
    TIME_LIMIT = "time-limit"
    CHECKER = "checker"
    CHECK = "check"
    SOLUTION = "solution"
    GENERATOR = "generator"
    LARGE_TESTS = "large-tests"
    EMPTY_SUBTASK = "empty-subtask"


@dataclass(frozen=True)
class InvalidTest:
    """A test that the format or a validator refuses."""

    kind = FindingKind.INVALID_INPUT
    test: str
    reason: str


@dataclass(frozen=True)
class DuplicateTest:
    """A test with the same input as an earlier one."""

    kind = FindingKind.DUPLICATE
    test: str
    original: str


@dataclass(frozen=True)
class _ReferenceFailure:
    verdict: Verdict

    @property
    def kind(self) -> FindingKind:
        return FindingKind.TIME_LIMIT if self.verdict is Verdict.TLE else FindingKind.ANSWER


@dataclass(frozen=True)
class ReferenceFailsTest(_ReferenceFailure):
    """A stored test that the reference does not pass."""

    test: str
    detail: str


@dataclass(frozen=True)
class ReferenceFailsInput(_ReferenceFailure):
    """A valid random input on which the reference crashes or breaks a limit."""

    data: bytes
    description: str = ""
    """What kind of input it is, if it was built for a purpose."""


@dataclass(frozen=True)
class UnrepeatableGenerator:
    """A generator that prints different inputs for the same seed."""

    kind = FindingKind.GENERATOR
    generator: str


@dataclass(frozen=True)
class UnreachedBound:
    """A bound of the input format that no test reaches."""

    kind = FindingKind.BOUND
    bound: Bound
    subtask: str | None
    """The subtask whose tests miss it. None stands for the whole problem."""
    fix_was_tried: bool


@dataclass(frozen=True)
class EmptySubtask:
    """A subtask whose globs fit no test."""

    kind = FindingKind.EMPTY_SUBTASK
    subtask: str
    globs: tuple[str, ...]
    can_be_filled: bool
    """Whether `--fix`, which has not been tried, knows what inputs belong in it."""


@dataclass(frozen=True)
class RepetitiveLargeTests:
    """Tests that are all small or repetitive, although a large and varied input is valid."""

    kind = FindingKind.LARGE_TESTS
    test_bytes: int
    """The largest size that a test's input has when it is compressed."""
    possible_bytes: int
    subtask: str | None


@dataclass(frozen=True)
class QuickLargeTests:
    """Tests that all take the reference far less time than some valid input does."""

    kind = FindingKind.LARGE_TESTS
    test_seconds: float
    possible_seconds: float
    description: str
    """What kind of input takes that long."""
    subtask: str | None


@dataclass(frozen=True)
class SurvivingMutant:
    """A mutant of the reference that is known to be wrong, and yet passes every test."""

    kind = FindingKind.MUTANT
    mutant: Mutant
    reference: str
    subtask: str | None
    """The subtask whose tests it passes. None stands for the whole problem."""


@dataclass(frozen=True)
class UnjudgedSolution:
    """A stored solution on which the checker, the interactor or the machine failed."""

    kind = FindingKind.SOLUTION
    solution: str
    reason: str


@dataclass(frozen=True)
class UnexpectedResult:
    """A stored solution that does not get what the spec expects of it."""

    kind = FindingKind.SOLUTION
    solution: str
    verdict: Verdict
    score: float | None
    """Its score, if the spec expects a particular one."""
    expected: str


@dataclass(frozen=True)
class BarelyInTime:
    """A solution that should pass, and comes too close to the time limit."""

    kind = FindingKind.TIME_LIMIT
    timing: Timing


@dataclass(frozen=True)
class BarelyTooSlow:
    """A solution that should be too slow, and is not far enough over the time limit."""

    kind = FindingKind.TIME_LIMIT
    timing: Timing


class Damage(Enum):
    """The ways in which a whole output is spoiled to test a checker."""

    EMPTY = "empty"
    TRUNCATED = "truncated"
    JUNK = "junk"
    JUNK_VALUES = "junk-values"
    """Each value is replaced by junk, so the output keeps its shape."""


@dataclass(frozen=True)
class AcceptsDamage:
    """A checker or an interactor that accepts a spoiled output."""

    kind = FindingKind.CHECKER
    program: str
    damage: Damage
    test: str


@dataclass(frozen=True)
class CrashesOnDamage:
    """A checker or an interactor that fails on a spoiled output, which it should reject."""

    kind = FindingKind.CHECKER
    program: str
    damage: Damage
    test: str
    error: str


@dataclass(frozen=True)
class IgnoresValue:
    """A checker that accepts nonsense in place of one value of the answer."""

    kind = FindingKind.CHECKER
    program: str
    test: str
    position: int
    """The value's place in the answer, counted from 1."""
    value_count: int


@dataclass(frozen=True)
class IgnoresLaterHalf:
    """A checker that accepted every small change to a number in the later half of an answer."""

    kind = FindingKind.CHECKER
    program: str


class CheckFault(Enum):
    """The ways in which one of the setter's `checks/` can fail."""

    STRAY_FILE = "stray-file"
    MISSING_FILES = "missing-files"
    NEEDS_DIALOGUE = "needs-dialogue"
    CHECKER_FAILED = "checker-failed"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


@dataclass(frozen=True)
class FailedCheck:
    """One of the setter's `checks/` that does not hold, or cannot be run."""

    kind = FindingKind.CHECK
    path: str
    fault: CheckFault
    detail: str = ""
    """The names of the missing files, or what the checker said."""


Finding = (
    InvalidTest
    | DuplicateTest
    | ReferenceFailsTest
    | ReferenceFailsInput
    | UnrepeatableGenerator
    | UnreachedBound
    | EmptySubtask
    | RepetitiveLargeTests
    | QuickLargeTests
    | SurvivingMutant
    | UnjudgedSolution
    | UnexpectedResult
    | BarelyInTime
    | BarelyTooSlow
    | AcceptsDamage
    | CrashesOnDamage
    | IgnoresValue
    | IgnoresLaterHalf
    | FailedCheck
)


class Unchecked(NamedTuple):
    """Something that the audit could not check, and why."""

    subject: str
    reason: str


class FixNote(Enum):
    """What the setter should know about the work of `--fix`."""

    ANSWERS_IN_DOUBT = "answers-in-doubt"
    """Nothing was added, because the reference contradicts a stored answer."""
    TESTS_WITHOUT_POINTS = "tests-without-points"
    """Some of the added tests lie in no subtask."""


@dataclass
class AuditLog:
    """Collects what the steps of an audit find, and what they cannot check."""

    findings: list[Finding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)

    def add(self, finding: Finding) -> None:
        self.findings.append(finding)

    def extend(self, findings: Iterable[Finding]) -> None:
        self.findings.extend(findings)

    def skip(self, subject: str, reason: str, subtask: str | None = None) -> None:
        if subtask is not None:
            subject = f"in subtask {subtask}, {subject}"
        self.unchecked.append(Unchecked(subject, reason))

    def skip_for_time(self, subject: str, subtask: str | None = None) -> None:
        self.skip(subject, "its share of the time ran out; raise --seconds", subtask)

    def include(self, other: "AuditLog") -> None:
        self.findings += other.findings
        self.unchecked += other.unchecked


class MutantCounts(NamedTuple):
    """What became of the mutants that were run."""

    total: int = 0
    killed: int = 0
    no_difference: tuple[Mutant, ...] = ()
    """Those that pass every test, and that no random input told from the reference."""

    @property
    def wrong_but_passing(self) -> int:
        return self.total - self.killed - len(self.no_difference)


class Audit(NamedTuple):
    """The result of auditing one problem."""

    problem: str
    findings: tuple[Finding, ...]
    unchecked: tuple[Unchecked, ...]
    mutants: MutantCounts
    timings: Timings
    added: tuple[str, ...]
    """The names of the tests that `--fix` added."""
    notes: tuple[FixNote, ...]
    results: tuple[SolutionResult, ...]
    """The results of the stored solutions."""

    @property
    def is_clean(self) -> bool:
        """Says whether everything was checked and nothing was found."""
        return not self.findings and not self.unchecked
