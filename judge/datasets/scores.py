"""Computes pass@k, the chance that at least one of k samples solves a problem."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class SampleTally(NamedTuple):
    """How many of one problem's samples were judged, and how many of those passed."""

    judged: int
    passed: int


class PassRates(NamedTuple):
    """The mean pass@k of some problems."""

    problems: int
    by_k: dict[int, float]
    too_large: list[int]
    """The values of k that have no rate, because a problem has fewer judged samples."""


def pass_at(k: int, tally: SampleTally) -> float:
    """Returns the chance that k of the samples, drawn at random, hold one that passes.

    If 2 of 5 samples pass, 3 of the 10 possible pairs hold only failures, so pass@2 is 0.7.
    """
    return 1 - math.comb(tally.judged - tally.passed, k) / math.comb(tally.judged, k)


def pass_rates(ks: Sequence[int], tallies: Iterable[SampleTally]) -> PassRates:
    problems = 0
    sums = dict.fromkeys(ks, 0.0)
    for tally in tallies:
        problems += 1
        sums = {k: total + pass_at(k, tally) for k, total in sums.items() if k <= tally.judged}
    if not problems:
        return PassRates(0, {}, [])
    means = {k: total / problems for k, total in sums.items()}
    return PassRates(problems, means, too_large=[k for k in ks if k not in means])
