"""What counts as odd about an input, given the samples."""

import pytest

from judge.format.infer.habits import Habits, Likeness
from judge.format.syntax.parser import parse_format
from judge.format.validate.validator import read_values
from judge.model.problem import Excerpt

ARRAY = "n: 1..9\na[n]: 0..999"
QUERIES = 'n: 1..9, q: 1..9\nrepeat q:\n  one of:\n    "+", x: 1..99\n    "?"'
SEGMENT = "a: 1..9, b: 1..9, c: 1..9, d: 1..9"
SEGMENTS = f"repeat 2: {SEGMENT}"
PAIRS = "repeat 3: a: 1..9, b: 1..9"
LISTED = "a[3]: 1..99\nx: 1..99"
EVENTS = 'repeat 3:\n  one of:\n    "in", s: 1..9\n    "out", t: 1..9'
MAZE = "n: 1..9\nrepeat n:\n  s: [.#S]{3}"


def as_input(text):
    return text.replace("|", "\n").encode() + b"\n"


def likeness(format_text, samples, data):
    format = parse_format(Excerpt(format_text))
    frames = [read_values(format, as_input(sample)) for sample in samples]
    return Habits(format, frames).likeness_of(as_input(data))


@pytest.mark.parametrize(
    ("format", "samples", "data", "oddities"),
    [
        (ARRAY, ["3|7 20 9", "4|9 8 30 1"], "3|9 30 7", []),
        (ARRAY, ["3|7 20 9", "4|9 8 30 1"], "3|9 7 9", ["a has a value twice"]),
        (ARRAY, ["3|7 20 9", "4|9 8 30 1"], "1|9", ["n is only 1"]),
        (ARRAY, ["3|7 20 9", "4|9 8 30 1"], "3|9 0 7", ["a is 0"]),
        (ARRAY, ["3|7 9 20"], "3|9 7 20", ["a is not sorted"]),
        (ARRAY, ["6|70 20 90 40 30 80"], "4|70 20 90 40", []),
        (QUERIES, ["5 2|+ 5|?", "5 3|?|+ 2|?"], "5 2|+ 6|?", ["x is above n"]),
        (MAZE, ["2|.S#|#.."], "2|.#.|#..", ['s has no "S"']),
        (ARRAY, ["3|7 20 9", "4|9 8 30 1"], "3|9 500 7", ["a goes beyond 30"]),
        (ARRAY, ["3|7 20 9", "4|9 8 30 1"], "3|9 30 1", []),
        ("x: 1..10^18", ["7"], "1000000000", ["x goes beyond 7"]),
        ("x: 1..10^18", ["7"], "1000000001", ["x goes beyond 7", "x is above 10^9"]),
        ("x: 1..10^18", ["2000000000"], "1000000001", ["x is below 2000000000"]),
        ("a[3]: -1..9", ["-1 4 2"], "-1 0 2", ["a is 0"]),
        ("n: 1..9, unit: [a-z]{1..9}", ["3 days", "5 week"], "3 day", ["unit is a new word"]),
        ("l: 1..9, r: 1..9", ["1 2", "3 5"], "4 4", ["r equals l"]),
        (SEGMENT, ["1 2 1 3", "1 1 2 1", "2 1 1 1"], "1 1 1 1", ["a, b equal c, d"]),
        (EVENTS, ["in 1|out 5|in 9"], "in 1|out 9|in 5", ["value 2 of the lines is not sorted"]),
        (
            SEGMENTS,
            ["1 2 1 3|1 1 2 1", "1 1 1 2|2 1 2 2"],
            "1 2 1 3|1 1 2 2",
            ["a, b all differ from c, d"],
        ),
        (PAIRS, ["1 2|3 4|5 7"], "1 2|3 5|5 7", ["a is not above the b before it"]),
        (
            PAIRS,
            ["1 1|2 1|1 1", "1 1|1 2|2 2"],
            "1 1|1 1|2 2",
            ["the same a, b come twice in a row"],
        ),
        (LISTED, ["10 50 30|50", "20 70 90|20"], "10 50 30|30", []),
        (LISTED, ["10 50 30|50", "20 70 90|20"], "10 50 30|40", ["x is no value of a"]),
        ("s: [ab]{1..9}", ["abab"], "abba", ["s has a letter twice in a row"]),
    ],
)
def test_an_oddity_is_what_no_sample_does(format, samples, data, oddities):
    found = likeness(format, samples, data).oddities
    assert [oddity.description for oddity in found] == oddities


def test_somewhat_larger_values_are_an_excess_and_no_oddity():
    assert likeness(ARRAY, ["3|7 15 9"], "3|7 63 9") == Likeness(excess=2)


def test_nothing_is_odd_without_samples():
    assert likeness(ARRAY, [], "1|0") == Likeness()


def test_a_large_input_is_doubtful_without_being_surveyed():
    large = likeness("s: [ab]{1..10^6}", ["ab"], "a" * 10**6)
    assert large.doubt and not large.oddities


def test_a_new_word_is_odd_only_if_the_samples_repeat_theirs():
    format = "repeat 2: s: [a-z]{1..9}"
    assert not likeness(format, ["red|blue", "tan|pink"], "red|mint").oddities
    [oddity] = likeness(format, ["red|blue", "tan|red"], "red|mint").oddities
    assert oddity.description == "s is a new word"
