"""Columns that the stored tests have in order are found, and are sorted in new inputs."""

import pytest

from judge.format.generate.proposer import Wish
from judge.format.generate.sorted_columns import keys_of_sorted_columns
from judge.format.validate.validator import read_values, validate
from judge.stress.format_work import made_input
from tests.format.test_format import parsed

EVENTS = "n: 1..50\nrepeat n: start: 1..99, kind: 1..9, end: start..99"


def sorted_names(text, *tests):
    format = parsed(text)
    keys = keys_of_sorted_columns(format, [read_values(format, test) for test in tests])
    return {item.name for item in format.items() if item.key in keys}


def sorted_input(text, names, seed):
    """Returns the numbers on each line of an input, after checking that it is valid."""
    format = parsed(text)
    keys = frozenset(item.key for item in format.items() if item.name in names)
    data = made_input(format, seed, Wish(12, keys_to_sort=keys), family=None, original=None)
    validate(format, data)
    return [list(map(int, line.split())) for line in data.splitlines()]


def test_a_column_counts_as_sorted_if_it_rises_somewhere_and_falls_in_no_test():
    first, second = b"2\n1 5 7\n2 5 8\n", b"2\n3 1 9\n3 1 4\n"
    assert sorted_names(EVENTS, first) == {"start", "end"}
    assert sorted_names(EVENTS, first, second) == {"start"}


def test_each_test_case_is_in_order_by_itself():
    text = "repeat 2:\n  n: 1..9\n  repeat n: time: 1..9"
    assert sorted_names(text, b"2\n5\n6\n2\n1\n2\n") == {"time"}


@pytest.mark.parametrize("seed", range(20))
def test_both_ends_of_intervals_are_sorted(seed):
    _, *lines = sorted_input(EVENTS, {"start", "end"}, seed)
    starts, _, ends = map(list, zip(*lines, strict=True))
    assert starts == sorted(starts) and ends == sorted(ends)


def test_points_are_sorted_by_one_column_and_stay_the_same_points():
    text = "repeat 9: x: 1..99, y: 1..99"
    for seed in range(20):
        points = sorted_input(text, set(), seed)
        assert sorted_input(text, {"x", "y"}, seed) == sorted(points, key=lambda point: point[0])


@pytest.mark.parametrize(
    "text",
    [
        "repeat 9: a: 1..9, b: 10-a..9",
        "repeat 9: a: 1..9, b: a..9, c: 1..b",
        "repeat 9: a: 1..9, b: 1..index",
        "repeat 4 distinct: a: 1..4, b: a..5",
    ],
)
def test_an_input_is_left_unsorted_only_if_sorting_would_make_it_invalid(text):
    inputs = [sorted_input(text, {"a", "b"}, seed) for seed in range(100)]
    columns = [[line[0] for line in lines] for lines in inputs]
    assert {column == sorted(column) for column in columns} == {True, False}
