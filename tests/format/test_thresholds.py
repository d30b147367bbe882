"""The search for two neighbouring inputs that have different answers."""

import math
import random

import pytest

from judge.format.generate.thresholds import ThresholdSearch, has_thresholds
from judge.format.validate.validator import read_values, validate
from tests.format.test_format import parsed


def pair_of(text, start, answer, seed=0, reach=None):
    """Returns the numbers of both inputs, after checking that they are valid."""
    format = parsed(text)

    def answer_of(data):
        result = answer(*map(int, data.split()))
        return None if result is None else str(result).encode()

    search = ThresholdSearch(format, read_values(format, start.encode()), answer_of)
    pair = search.pair(random.Random(seed), reach)
    for data in pair or ():
        validate(format, data)
    return pair and sorted([*map(int, data.split())] for data in pair)


@pytest.mark.parametrize("seed", range(10))
def test_a_square_is_found_among_huge_numbers(seed):
    [below], [square] = pair_of("n: 1..10^18", "10\n", math.isqrt, seed)
    assert square == below + 1 == math.isqrt(square) ** 2 > 2**53


def test_one_value_of_an_array_is_moved_to_where_a_sum_is_reached():
    def is_reached(goal, *values):
        return sum(values) >= goal

    text = "goal: 777777..777777\na[2]: 1..10^9"
    below, reaching = pair_of(text, "777777\n500 500\n", is_reached)
    assert (sum(below[1:]), sum(reaching[1:])) == (777776, 777777)


def test_values_that_depend_on_the_number_are_kept_valid():
    pair = pair_of("l: 1..10^9, r: l..10^9", "5 6\n", lambda left, right: left > 123456)
    assert pair == [[123456, 123456], [123457, 123457]]


@pytest.mark.parametrize("seed", range(10))
def test_a_number_that_is_too_much_for_the_reference_does_not_end_the_search(seed):
    def answer(a, b):
        return None if a > 10**6 else b > 777

    assert pair_of("a: 1..10^9, b: 1..10^9", "5 6\n", answer, seed) == [[5, 777], [5, 778]]


def test_the_number_stays_within_the_reach():
    _, [square] = pair_of("n: 1..10^18", "10\n", math.isqrt, reach=10_000)
    assert square <= 10_000


@pytest.mark.parametrize("answer", [lambda n: n, lambda n: 7, lambda n: 0 if n < 99 else None])
def test_there_is_no_threshold_if_the_answer_changes_everywhere_or_nowhere(answer):
    assert pair_of("n: 1..10^9", "10\n", answer) is None


@pytest.mark.parametrize(
    "text", ["x: 1..99", "x: 0.0..1000000.0", "n: 1..10^5\na[n]: 1..n", "x: 1..10^100"]
)
def test_counts_positions_reals_and_narrow_or_boundless_numbers_are_left_alone(text):
    assert not has_thresholds(parsed(text))
