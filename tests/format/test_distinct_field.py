"""`distinct` on a single value inside a repeat or a graph."""

import subprocess
import sys

import pytest

from judge.exchange.kattis.writer.format_program import validator_source
from judge.format.generate.generator import generate
from judge.format.generate.proposer import LARGEST_SIZE, Wish
from judge.format.shrink.by_format import Shrinker
from judge.format.validate.validator import read_values, validate
from judge.model.errors import UsageError
from tests.format.test_format import complaint, parsed

PEOPLE = "n: 1..9\nrepeat n: name: [a-z]{1..9} distinct, age: 1..99"
QUERIES = 'repeat 3:\n  one of:\n    "add", x: 1..9 distinct\n    "ask", y: 1..9'


@pytest.mark.parametrize(
    ("text", "data", "message"),
    [
        (PEOPLE, "3\nann 5\nbo 5\nann 6", "line 4, value 1: name = ann again"),
        ("repeat 4: x: 0..9, y: 0..9 distinct", "1 1\n2 2\n3 3\n4 2", "line 4, value 2: y = 2"),
        ("repeat 2: x: 0..1 decimals 2 distinct", "0.5\n0.50", "line 2, value 1: x = 0.5 again"),
        ("repeat 2:\n  x: 1..9 distinct\n  repeat 1: y: 1..9", "1\n2\n1\n3", "line 3, value 1"),
        (QUERIES, "add 1\nask 2\nadd 1", "line 3, value 2: x = 1 again"),
        ("tree 3, w: 1..9 distinct", "1 2 5\n2 3 5", "line 2, value 3: w = 5 again"),
    ],
)
def test_a_repeated_value_is_refused_where_it_stands(text, data, message):
    assert message in complaint(text, data.encode())


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (PEOPLE, "2\nann 5\nbo 5"),
        (QUERIES, "add 1\nask 1\nask 1"),
        ("repeat 2:\n  repeat 2: x: 1..9 distinct", "1\n2\n2\n1"),
        ("repeat 2: a[2]: 1..9 distinct", "1 2\n1 2"),
        ('repeat 2:\n  one of:\n    x: 1..9 distinct, "a"\n    y: 1..9, "b"', "1 b\n1 a"),
    ],
)
def test_other_fields_arrays_and_later_passes_may_repeat_it(text, data):
    assert complaint(text, data.encode()) is None


@pytest.mark.parametrize(
    "text", ["x: 1..9 distinct", "one of:\n  x: 1..9 distinct", "repeat 2: x: 1..9 sorted"]
)
def test_a_flag_that_could_mean_nothing_is_refused(text):
    with pytest.raises(UsageError, match="only several values"):
        parsed(text)


def test_the_exported_validator_refuses_a_repeated_value(tmp_path):
    program = tmp_path / "format.py"
    program.write_text(validator_source(parsed(PEOPLE)))
    command = [sys.executable, "-IS", program]
    done = subprocess.run(command, input="2\nbo 1\nbo 2\n", capture_output=True, text=True)
    assert done.returncode == 43 and "name = bo again" in done.stderr


@pytest.mark.parametrize("line", ["x: 1..n distinct, y: x..n", "x: 1..index distinct"])
def test_a_field_can_use_up_its_whole_range(line):
    format = parsed(f"n: 1000..1000\nrepeat n: {line}")
    lines = format.render(generate(format, 0, Wish(LARGEST_SIZE))).splitlines()[1:]
    assert sorted(int(line.split()[0]) for line in lines) == list(range(1, 1001))


def test_too_few_values_are_reported():
    with pytest.raises(UsageError, match="found no input"):
        generate(parsed("repeat 4: x: 1..3 distinct, y: x..9"), 0, Wish(3))


def test_shrinking_reaches_the_simplest_different_values():
    format = parsed("n: 1..9\nrepeat n: x: 1..999 distinct")

    def first_failing(inputs):
        for position, data in enumerate(inputs):
            validate(format, data)
            if int(data.split()[0]) >= 3:
                return position
        return None

    start = read_values(format, b"5\n700\n31\n512\n90\n8\n")
    count, *values = format.render(Shrinker(format, start, first_failing).shrink()).split()
    assert (count, sorted(values)) == (b"3", [b"1", b"2", b"3"])
