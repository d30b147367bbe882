import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.checking.compare import compare
from judge.checking.numbers import first_far, is_close
from judge.model.checking import Comparison, Tolerance


def source(data, size=1 << 18):
    return lambda: (data[start : start + size] for start in range(0, len(data), size))


def difference(answer, output, *comparison, size=1 << 18):
    return compare(source(answer, size), source(output, size), Comparison(*comparison))


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (b"12", "line 1: expected 1, got 12"),
        (b"1 2 3", "line 1: the answer ended, but the output goes on with 3"),
        (b"1", "line 1: the output ended early; expected 2"),
        (b"", "line 1: the output is empty, so it ended early; expected 1"),
        (b"1\n\n23", "line 3: expected 2, got 23"),
        (b"1 \xff", "line 1: expected 2, got \\xff"),
    ],
)
def test_says_what_differs(output, message):
    assert difference(b"1 2\n", output).message == message


@pytest.mark.parametrize(("output", "shown"), [(b"1 2 \n", '"1 2 \\n"'), (b"1 2", '"1 2"')])
def test_only_exact_minds_invisible_differences(output, shown):
    assert difference(b"1 2\n", output) is None
    assert difference(b"1 2\n", output, "lines") is None
    assert difference(b"1 2\n", output, "exact").message.endswith(f'expected "1 2\\n", got {shown}')


@pytest.mark.parametrize(
    ("answer", "output", "accepted"),
    [
        (b"1", b"nan", False),
        (b"1", b"inf", False),
        (b"10", b"1_0", False),
        (b"16", b"0x10", False),
        (b"inf", b"inf", True),
        (b"inf", b"1e999", False),
        (b"1e999", b"2e999", False),
        (b"1", b"1e99999999999999999999999", False),
        (b"0", b"-0.000", True),
        (b"0.3", b"0.300001", True),
        (b"0.3", b"0.3000010000000000001", False),
        (b"700", b"700.0007", True),
        (b"1000000000 0.5", b"1000000001 0.5", True),
        (b"x 1", b"y 1", False),
        (b"1 2", b"1.0", False),
    ],
)
@pytest.mark.parametrize("mode", ["tokens", "lines", "exact"])
def test_tolerance(answer, output, accepted, mode):
    assert (difference(answer, output, mode, False, Tolerance(1e-6, 1e-6)) is None) == accepted


@pytest.mark.parametrize(
    ("output", "accepted"),
    [
        (b"1000000000 0.5000001", True),
        (b"1000000000.0 0.5", True),
        (b"1000000001 0.5", False),
        (b"01000000000 0.5", False),
    ],
)
def test_a_tolerance_can_leave_integers_exact(output, accepted):
    tolerance = Tolerance(1e-6, 1e-6, exact_integers=True)
    assert (difference(b"1000000000 0.5", output, "tokens", False, tolerance) is None) == accepted


NUMBERS = st.sampled_from(
    b"0 -0 1 1.0 1. 1.000001 1.0000011 1e0 1e9 1000000001 1000000000 1e999 1_0 - e nan .3 0.300001".split()
)


@given(st.lists(st.tuples(NUMBERS, NUMBERS), max_size=3), st.booleans())
def test_many_numbers_at_once_are_as_close_as_one_by_one(pairs, exact_integers):
    tolerance = Tolerance(1e-6, 1e-6, exact_integers)
    far = (n for n, (a, b) in enumerate(pairs) if a != b and not is_close(a, b, tolerance))
    assert first_far([a for a, _ in pairs], [b for _, b in pairs], tolerance) == next(far, None)


def test_absolute_and_relative_are_separate():
    assert difference(b"1000", b"1001", "tokens", False, Tolerance(absolute=0.01))
    assert not difference(b"1000", b"1001", "tokens", False, Tolerance(relative=0.01))
    assert difference(b"0", b"0.001", "tokens", False, Tolerance(relative=0.01))


def test_marks_a_difference_deep_in_one_long_line():
    line = b"7" * 5_000_000
    found = difference(line + b"1", line + b"2")
    index, column = found.output.mark
    assert found.output.lines[index][column - 1 :].startswith("7")
    assert found.message.endswith("772") and len(found.message) < 120


def test_shows_a_few_of_many_wrong_lines():
    found = difference(b"1\n" * 200_000, b"1\n" * 1000 + b"2\n" * 199_000, "lines")
    assert found.message == 'line 1001: expected "1", got "2"'
    assert (found.output.first_line, found.output.lines[2], found.output.more) == (999, "2", True)


def test_an_empty_line_counts_in_any_place():
    assert difference(b"\n1\n", b"1\n\n", "unordered-lines") is None
    assert difference(b"1\n\n", b"\n1", "unordered-lines") is None
    assert difference(b"\n1\n", b"1\n", "unordered-lines").message.endswith("1 time, got 0 times")
    assert difference(b"1\n2\n", b"2\n\n1\n", "unordered-lines")


def plain_lines(data):
    return [line.rstrip() for line in data.rstrip().split(b"\n")]


NAIVE = {
    "tokens": bytes.split,
    "lines": plain_lines,
    "unordered-lines": lambda data: sorted(filter(None, plain_lines(data))),
    "exact": bytes,
}
TEXTS = st.lists(
    st.sampled_from([b"a", b"A", b"\0", b" ", b" ", b"\n", b"\n", b"\r", b"\t"]), max_size=9
)


@settings(max_examples=1500)
@given(TEXTS, st.data(), st.sampled_from(sorted(NAIVE)), st.booleans(), st.integers(1, 5))
def test_streaming_agrees_with_its_naive_twin(pieces, data, mode, ignore_case, size):
    other = list(pieces)
    place = data.draw(st.integers(0, len(other)))
    other[place : place + data.draw(st.integers(0, 2))] = data.draw(TEXTS)[:2]
    answer, output = b"".join(pieces), b"".join(other)
    ours, theirs = (NAIVE[mode](text.lower() if ignore_case else text) for text in (answer, output))
    found = difference(answer, output, mode, ignore_case, size=size)
    if mode == "unordered-lines" and b"" in plain_lines(answer) + plain_lines(output):
        assert found or ours == theirs
    else:
        assert (found is None) == (ours == theirs)
    assert found == difference(answer, output, mode, ignore_case)
    if mode != "unordered-lines":  # with no numbers, a tolerance changes nothing
        tolerant = difference(answer, output, mode, ignore_case, Tolerance(1, 1), size=size)
        assert (tolerant is None) == (found is None)
