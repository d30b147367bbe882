"""The results of judging: of one test, of a subtask, of a solution, and of a stress test."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from judge.model.hints import Hint
from judge.model.names import is_sample
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict

KEPT_OUTPUT_BYTES = 4096
_STORED_EVIDENCE_CHARACTERS = 400_000


class Snippet(NamedTuple):
    """A few lines of a longer text, decoded for display."""

    lines: tuple[str, ...] = ()
    first_line: int = 1
    """The number of the first of these lines in the whole text."""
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
    """The lines that the solution wrote (`> ...`) and read (`< ...`) in an interactive test."""
    crash: str = ""
    """The place and the cause of a crash, as the sanitizers reported them."""
    case: str = ""
    """For a test of many cases, a sentence that says which case the snippets show."""
    query: Snippet | None = None
    """For a long input, the lines that the first wrong line of output probably answers."""


@dataclass(frozen=True)
class TestResult:
    """The result of one solution on one test."""

    name: str
    verdict: Verdict
    time_s: float = 0.0
    """The CPU time of all the solution's processes."""
    wall_s: float = 0.0
    memory_mib: float = 0.0
    message: str = ""
    """Why it got this verdict, followed by a line for each of `hints`."""
    share: float = 0.0
    """The part of the test's points that was earned, from 0 to 1."""
    close_to_limit: bool = False
    evidence: Evidence | None = None
    output: str = field(default="", repr=False)
    """The first `KEPT_OUTPUT_BYTES` of what the solution printed."""
    unchecked: bool = False
    """Whether the solution ran well, but the test has no answer. The verdict is then SKIP."""
    unknown: Unknown | None = None
    """Why the judge cannot tell whether the test passed. The verdict is then JE or SKIP."""
    hints: tuple[Hint, ...] = ()

    __test__ = False  # keeps pytest from collecting it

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
    """What a search for a failing input tried, and what it found."""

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
    worst_case: str = ""
    """The known worst case on which the failure was found, in words that complete "TLE on"."""
    replay_seed: int | None = None
    """A seed that tries the failing input first, if `seed` alone might not lead to it again."""
    validated: bool = False
    """Whether the problem's validator programs accepted each input."""
    refused: int = 0
    """The number of random inputs that a validator refused."""
    few_inputs: bool = False
    """Whether nothing was found, but too few inputs were tried for that to mean much."""
    unreached: tuple[str, ...] = ()
    """If nothing was found, the stated maxima that no random input reached, as in `n = 5000`."""
    is_stored_test: bool = False
    """Whether the counterexample is one of the problem's tests, unchanged."""
    untried_worst_cases: tuple[str, ...] = ()
    """If nothing was found, the names of the worst cases that were not run at the largest size."""
    oddities: tuple[str, ...] = ()
    """Under a guessed format, what the counterexample does that no test does, as `n is only 1`."""
    is_repeatable: bool = True
    """False if the generator ignores its seed."""
    uncompared: int = 0
    """The number of further inputs on which the solution ran alone, as the reference is slow."""
    is_unanswered: bool = False
    """Whether the counterexample is too hard for the reference. `compared` is then False."""
    slowest_s: float | None = None
    """If nothing was found, the CPU time of the slowest run, if that is over half the limit."""

    @property
    def may_be_forbidden(self) -> bool:
        """Says whether the counterexample goes beyond the tests, with no validator to vouch."""
        return self.beyond_samples and not self.validated

    @property
    def seed_to_repeat(self) -> int:
        return self.seed if self.replay_seed is None else self.replay_seed


class SubtaskResult(NamedTuple):
    """The result of one solution on the tests of one subtask."""

    name: str
    verdict: Verdict
    score: float
    max_score: float
    passed: int
    total: int
    message: str = ""
    """The required subtasks that were not passed, if that cost this one its points."""


@dataclass(frozen=True)
class SolutionResult:
    """The result of one solution on the tests of one problem."""

    problem: str
    solution: str
    language: str
    verdict: Verdict
    score: float = 0.0
    max_score: float = 100.0
    message: str = ""
    """Why it got CE, JE or SKIP, followed by a line for each of `hints`."""
    tests: tuple[TestResult, ...] = ()
    subtasks: tuple[SubtaskResult, ...] = ()
    time_limit_s: float = 0.0
    expected: str = "AC"
    """The expected result, in the short form that tables show."""
    ok: bool = False
    """Whether the result is the expected one."""
    unknown: Unknown | None = None
    """Why the judge cannot tell whether the solution is right. The verdict is then JE or SKIP."""
    hints: tuple[Hint, ...] = ()
    """The hints about the solution's source, as opposed to those about one test."""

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
        """Returns the failed test that decided the verdict, if a test did."""
        if self.verdict.failed:
            for test in self.tests:
                if test.verdict is self.verdict:
                    return test
        return None


def abridged(result: SolutionResult) -> SolutionResult:
    """Returns a result that is small enough to store.

    It has no outputs, and has evidence only for the samples and for the first failed tests.
    """
    tests = []
    room = _STORED_EVIDENCE_CHARACTERS
    for test in result.tests:
        evidence = None
        if is_sample(test.name) or (test.verdict.failed and room > 0):
            evidence = test.evidence
            room -= len(repr(evidence))
        tests.append(replace(test, output="", evidence=evidence))
    return replace(result, tests=tuple(tests))
