"""What to judge, and how."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from judge.model.expectation import Expectation
from judge.model.problem import Problem
from judge.model.programs import Solution


class Job(NamedTuple):
    """A solution to judge on a problem, and what it should get."""

    problem: Problem
    solution: Solution
    expectation: Expectation = Expectation()
    first: Sequence[str] = ()
    """The tests to run before the others."""
    explain: bool = False
    """Whether to spend more runs on saying why the first failure failed."""
    is_required: bool = False
    """Whether SKIP is an unexpected result, even if this is one of the problem's solutions."""
    fail_fast: bool = False
    """Whether any failure skips this job's remaining tests, whatever the options say."""


class Options(NamedTuple):
    """The choices that change how solutions are judged."""

    cold: bool = False
    """Whether every Python run gets a new interpreter."""
    sanitize: bool = False
    """Whether C and C++ are built with sanitizers."""
    debug: bool = False
    """Whether to build with the debug flags, and to report warnings and all of stderr."""
    run_all: bool = False
    """Whether the tests after a TLE run too."""
    fail_fast: bool = False
    """Whether any failure skips the remaining tests."""
    validate: bool = False
    """Whether the stored tests are validated first."""
    for_pages: bool = False
    """Whether every failure gets its dialogue, and the longer evidence that a web page shows."""
    checks_stability: bool = False
    """Whether tests are run again, to notice a program whose verdict depends on chance."""
    keeps_to_one_worker: bool = False
    """Whether a job must never hold up another, as on a server. It then gets no help with its
    tests, and a run near the time limit is repeated without waiting for a quiet machine."""
    compile_limit_s: float = math.inf
    """A limit on the compiler's wall-clock time, besides its usual limits."""
    tests: tuple[str, ...] = ()
    """The globs that choose the tests to run; none means all."""
