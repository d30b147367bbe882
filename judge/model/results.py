"""What judging found."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from judge.model.names import is_sample
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict

KEPT_OUTPUT_BYTES = 4096
_KEPT_EVIDENCE = 400_000


class Snippet(NamedTuple):
    """A few lines of a longer text, decoded for display."""

    lines: tuple[str, ...] = ()
    first_line: int = 1
    more: bool = False
    """Whether the text goes on after these lines."""
    mark: tuple[int, int] | None = None
    """The index into `lines`, and the column, of the first difference."""


class Evidence(NamedTuple):
    """What a person needs to understand a failed test. It is never large."""

    input: Snippet | None = None
    expected: Snippet | None = None
    output: Snippet | None = None
    stderr: str = ""
    dialogue: tuple[str, ...] = ()
    crash: str = ""
    """The place and cause of a crash, as the sanitizers saw it."""
    case: str = ""
    """Which of the test's many cases the texts are of, if not all."""
    query: Snippet | None = None
    """Of a long input, the lines that the first wrong line of output probably answers."""


@dataclass(frozen=True)
class TestResult:
    """One solution on one test."""

    name: str
    verdict: Verdict
    time_s: float = 0.0
    wall_s: float = 0.0
    memory_mib: float = 0.0
    message: str = ""
    share: float = 0.0
    """The part of the test's points that was earned, from 0 to 1."""
    close_to_limit: bool = False
    evidence: Evidence | None = None
    output: str = field(default="", repr=False)
    """The first `KEPT_OUTPUT_BYTES` of what the solution printed."""
    unknown: Unknown | None = None
    """Why the judge cannot tell whether the test passed. The verdict is then JE or SKIP."""

    __test__ = False  # keeps pytest from collecting it

    @property
    def unchecked(self) -> bool:
        """Says whether the solution ran well on a test that has no answer to compare with."""
        return self.unknown is Unknown.NO_ANSWER

    @property
    def stderr(self) -> str:
        """Returns the standard error; if that is long, its first and last 1,000 characters."""
        return self.evidence.stderr if self.evidence else ""


class Counterexample(NamedTuple):
    """An input on which a solution fails."""

    input: bytes
    expected: bytes
    output: bytes
    result: TestResult


class StressResult(NamedTuple):
    seed: int
    tries: int = 0
    distinct: int = 0
    largest: int = 0
    """The size of the largest input that was tried, in bytes."""
    counterexample: Counterexample | None = None
    origin: str = ""
    """Where the input came from before it was shrunk, and its size then."""
    shrunk: bool = False
    growth: str = ""
    """For a TLE, how the time grows with the size."""
    interrupted: bool = False
    compared: bool = True
    """Whether answers were checked, by a reference or an interactor."""
    input_format: str | None = None
    inferred: bool = False
    beyond_samples: bool = False
    """Whether the counterexample needed a guessed format wider than the tests show."""
    saved: str = ""
    """The name of the test that holds it, if it was to be saved."""
    was_stored: bool = False
    """Whether that test was there already."""


class SubtaskResult(NamedTuple):
    name: str
    verdict: Verdict
    score: float
    max_score: float
    passed: int
    total: int
    message: str = ""


@dataclass(frozen=True)
class SolutionResult:
    """One solution on the tests of one problem."""

    problem: str
    solution: str
    language: str
    verdict: Verdict
    score: float = 0.0
    max_score: float = 100.0
    message: str = ""
    tests: tuple[TestResult, ...] = ()
    subtasks: tuple[SubtaskResult, ...] = ()
    time_limit_s: float = 0.0
    expected: str = "AC"
    ok: bool = False
    """Whether the result is the expected one."""
    unknown: Unknown | None = None
    """Why the judge cannot tell whether the solution is right. The verdict is then JE or SKIP."""

    @property
    def passed(self) -> int:
        return sum(test.verdict is Verdict.AC for test in self.tests)

    @property
    def slowest_s(self) -> float:
        return max((test.time_s for test in self.tests), default=0.0)

    @property
    def peak_mib(self) -> float:
        return max((test.memory_mib for test in self.tests), default=0.0)

    @property
    def first_failure(self) -> TestResult | None:
        """Returns the test that decided the verdict."""
        if not self.verdict.failed:
            return None
        return next((test for test in self.tests if test.verdict is self.verdict), None)


def abridged(result: SolutionResult) -> SolutionResult:
    """Returns the result without outputs, and with no more evidence than is worth storing."""
    tests, room = [], _KEPT_EVIDENCE
    for test in result.tests:
        is_kept = is_sample(test.name) or (test.verdict.failed and room > 0)
        room -= len(repr(test.evidence)) * is_kept
        tests.append(replace(test, output="", evidence=test.evidence if is_kept else None))
    return replace(result, tests=tuple(tests))
