"""Lists the known worst cases that fit a format, and makes inputs of them."""

import math
import random
from collections.abc import Callable
from typing import NamedTuple

from judge.format.generate.generator import generate
from judge.format.generate.proposer import Wish
from judge.format.syntax.tree import Format, Frame
from judge.format.worst_cases import (
    arrays,
    graphs,
    grids,
    hash_keys,
    intervals,
    numbers,
    points,
    queries,
    strings,
)
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Layout

FAMILIES: tuple[type[InputFamily], ...] = (
    graphs.Path,
    queries.FullRange,
    strings.RepeatedLetter,
    strings.NestedBrackets,
    graphs.SlowSpfa,
    graphs.SlowReversedSpfa,
    graphs.Star,
    grids.Snake,
    intervals.Chain,
    arrays.Sorted,
    points.Circle,
    arrays.AllEqual,
    arrays.Reversed,
    intervals.Nested,
    numbers.Corners,
    numbers.Maxima,
    arrays.Consecutive,
    arrays.Opposed,
    intervals.Disjoint,
    grids.Checkerboard,
    strings.NearMatches,
    hash_keys.UnorderedMapKeys,
    numbers.Primes,
    strings.ThueMorse,
    graphs.Clique,
    strings.Periodic,
    intervals.Staircase,
    arrays.AlternatingExtremes,
    numbers.LargeFactors,
    arrays.Mountain,
    arrays.AllDistinct,
    hash_keys.PythonDictKeys,
    numbers.HighlyComposite,
    graphs.Caterpillar,
    graphs.Grid,
    strings.NearCopies,
    queries.SameQuery,
    graphs.BinaryTree,
    numbers.PowersOfTwo,
    numbers.Squares,
    strings.Fibonacci,
    arrays.NearlyEqual,
    queries.SinglePoint,
    graphs.Cliques,
    hash_keys.PythonSetKeys,
)
"""Every family. Those that defeat the commonest mistakes come first."""


class WorstCase(NamedTuple):
    """One family of inputs that is known to defeat some programs."""

    name: str
    """A slug for a test's name, as "sorted"."""
    description: str
    """Completes "TLE on ...", as "keys that collide in unordered_map"."""
    family: type[InputFamily]


def worst_cases(format: Format) -> list[WorstCase]:
    """Returns the worst cases that fit a format, the most promising first."""
    layout = Layout(format)
    fitting = [family for family in FAMILIES if family.fits(layout)]
    return [WorstCase(family.name, family.description, family) for family in fitting]


def generate_in_family(
    format: Format,
    family: type[InputFamily],
    seed: int,
    wish: Wish,
    deadline: Callable[[], float] = lambda: math.inf,
) -> Frame:
    """Returns a valid input of a family that fits the format.

    Raises UsageError if none turns up, and OutOfBudgetError after the deadline.
    """
    layout = Layout(format)
    is_first_attempt = True

    def make_proposer(_: Format, chance: random.Random, wish: Wish) -> InputFamily:
        nonlocal is_first_attempt
        proposer = family(layout, chance, wish)
        if not is_first_attempt:  # the planned counts may be what broke a rule
            proposer.plan.lower_counts(chance)
        is_first_attempt = False
        return proposer

    return generate(format, seed, wish, deadline=deadline, make_proposer=make_proposer)
