"""The comparison in C may be unsure, but must never accept what the one in Python rejects."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.checking import native_tokens
from judge.checking.compare import compare
from judge.model.checking import Comparison, Tolerance
from tests.checking.test_compare import source
from tests.support import need

GAPS = st.text(" \t\n\r\v\f", min_size=1, max_size=3)
NUMBERS = st.from_regex(r"[-+]?[0-9]{0,22}(\.[0-9]{0,22})?", fullmatch=True).filter(bool)
WORDS = st.text("ab1.e-\0\x1c", min_size=1, max_size=20)
ERRORS = st.sampled_from([0, 1e-9, 1e-6, 0.1, 1])
TOLERANCES = st.builds(Tolerance, ERRORS, ERRORS, st.booleans())


@st.composite
def similar_texts(draw):
    """Two texts with mostly the same tokens and gaps. Some numbers differ in one digit."""
    expected = actual = ""
    for _ in range(draw(st.integers(0, 8))):
        token, gap = draw(NUMBERS | WORDS), draw(GAPS)
        index = draw(st.integers(0, len(token)))
        changed = token[:index] + draw(st.sampled_from("019")) + token[index + 1 :]
        expected += token + gap
        actual += draw(st.sampled_from([token, token, changed])) + draw(st.just(gap) | GAPS)
    return expected.encode(), (actual + draw(st.sampled_from(["", "", "", "1", " "]))).encode()


@pytest.fixture(autouse=True)
def built():
    need("cc", "gcc")
    assert native_tokens.library()


@settings(max_examples=300)
@given(similar_texts(), TOLERANCES, st.booleans(), st.sampled_from([1, 7, 1000]))
def test_what_c_accepts_python_accepts(texts, tolerance, same_spacing, size):
    expected, actual = (source(text, size) for text in texts)
    comparison = Comparison("exact" if same_spacing else "tokens", tolerance=tolerance)
    is_right = compare(expected, actual, comparison) is None
    assert is_right or not native_tokens.surely_match(expected(), actual(), tolerance, same_spacing)


@given(similar_texts(), st.sampled_from([1, 7, 1000]))
def test_without_a_tolerance_both_agree(texts, size):
    expected, actual = (source(text, size) for text in texts)
    is_sure = native_tokens.surely_match(expected(), actual(), Tolerance(), same_spacing=False)
    assert is_sure == (texts[0].split() == texts[1].split())


@pytest.mark.parametrize(
    ("expected", "actual", "is_sure"),
    [
        (b"1.5 -2.25", b"1.5000002 -2.2499999", True),
        (b"123456789012345678901234.5", b"123456789012345000000000", True),
        (b"0.3", b"0.300001", False),  # exactly at the tolerance, which is for Python to decide
        (b"1.5", b"-1.5", False),
        (b"1.5", b"1.5x", False),
        (b"0.0", b".", False),
    ],
)
def test_close_numbers(expected, actual, is_sure):
    assert native_tokens.surely_match([expected], [actual], Tolerance(1e-6, 1e-6), False) == is_sure


@pytest.mark.parametrize("mode", ["tokens", "lines", "exact"])
def test_a_large_output_is_wrong_if_its_last_number_is(mode):
    answer, output = b"1.25 2.5\n" * 100_000, b"1.2500001 2.5\n" * 100_000
    comparison = Comparison(mode, tolerance=Tolerance(1e-6))
    assert compare(source(answer), source(output), comparison) is None
    difference = compare(source(answer + b"3\n"), source(output + b"3.1\n"), comparison)
    assert difference.message.startswith("line 100001:")
