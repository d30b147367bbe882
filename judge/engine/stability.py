"""Notices a program whose verdict depends on chance, by running its tests again.

That is worth the time only where chance has a way in: through memory that C leaves unset, or
through a source that mentions random numbers, the clock or threads.
"""

import re
from collections.abc import Sequence
from itertools import cycle, islice

from judge.engine.runner import Runner
from judge.languages.sources import Sources
from judge.model.hints import Hint, HintKind
from judge.model.problem import TestCase
from judge.model.results import TestResult
from judge.model.verdict import Verdict

UNSTABLE = "its result changes between runs, as with an unset variable or with random numbers"

_MENTIONS_CHANCE = re.compile(rb"(?i)rand|secrets|uuid|\btime\b|clock|\bdate|thread|getpid|\bid\(")
_LEAST_RUNS = 20
_MOST_S = 1.0
_NOT_NEAR_A_LIMIT = (Verdict.AC, Verdict.WA, Verdict.PA, Verdict.RE)


def instability(
    runner: Runner, sources: Sources, tests: Sequence[TestCase], results: Sequence[TestResult]
) -> Hint | None:
    """Returns a hint if a test gets another verdict when it is run again."""
    is_native = runner.program.language.family.is_native
    if not (is_native or any(map(_MENTIONS_CHANCE.search, sources.files.values()))):
        return None
    pairs = zip(tests, results, strict=True)
    repeatable = [(test, result) for test, result in pairs if result.verdict in _NOT_NEAR_A_LIMIT]
    spent_s = 0.0
    for test, first in islice(cycle(repeatable), max(_LEAST_RUNS, len(repeatable))):
        again = runner.judge(test)
        if again.verdict not in (first.verdict, Verdict.JE):
            return Hint(HintKind.UNSTABLE, UNSTABLE)
        spent_s += again.time_s
        if spent_s > _MOST_S:
            break
    return None
