"""A long input is read in blocks, which must change nothing."""

import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.format.validate import pieces
from judge.format.validate.validator import validate
from tests.format.test_format import complaint, parsed

SHAPES = [("a[50001]: 1..999", b" "), ("repeat 50001: a: 1..999", b"\n")]


@given(st.text("ab \t\n").map(str.encode), st.integers(0, 9), st.integers(0, 30))
def test_pieces_are_those_of_a_plain_split(text, start, stop):
    lines = text.removesuffix(b"\n").split(b"\n") if text else []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "_BLOCK_BYTES", 2)
        for lazy, plain in ((pieces.tokens_of(text), text.split()), (pieces.lines_of(text), lines)):
            assert (len(lazy), [*lazy], lazy[start:stop]) == (len(plain), plain, plain[start:stop])


def test_short_slices_do_not_split_their_block_again():
    lines = pieces.lines_of(b"12 34\n" * 20_000)
    assert lines[0:3][2] is lines[2:5][0]


@pytest.mark.parametrize(("text", "separator"), SHAPES)
@pytest.mark.parametrize("place", [20_000, 20_001, 50_001])
def test_a_value_far_in_is_seen(text, separator, place):
    values, reached = [b"500"] * 50_001, set()
    values[place - 1] = b"999"
    validate(parsed(text), separator.join(values), reached)
    assert [mark for _, mark in reached] == ["max"]
    values[place - 1] = b"1000"
    where = f"line 1, value {place}" if separator == b" " else f"line {place}, value 1"
    assert complaint(text, separator.join(values)).startswith(f"{where}: a = 1000")


@pytest.mark.parametrize(("text", "separator"), SHAPES)
def test_no_string_is_held_for_each_value(text, separator):
    format, data = parsed(text.replace("50001", "300000")), separator.join([b"99"] * 300_000)
    tracemalloc.start()
    try:
        validate(format, data)
        assert tracemalloc.get_traced_memory()[1] < 35 * 300_000
    finally:
        tracemalloc.stop()
