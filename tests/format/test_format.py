import contextlib
import io
import sys
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.exchange.format_program import validator_source
from judge.format.generate import generate
from judge.format.parser import parse_format
from judge.format.search import OutOfBudgetError
from judge.format.shrink import Shrinker
from judge.format.validate import InvalidInputError, read_values, validate
from judge.model.errors import UsageError
from judge.model.problem import Excerpt

FORMATS = [
    "n: 1..10^5, q: 1..50\na[n]: -10^9..10^9\nrepeat q:\n  l: 1..n, r: l..n",
    "n: 0..20\na[n]: 1..n+2 distinct sorted\np[n]: permutation",
    "x: 0.00..1.00, y: -1.5..2\nb[3]: -0.5..0.5, sorted",
    "h: 1..9, w: 1..9\nrepeat h:\n  row: [.#]{w}\ns: [a-z]{0..h*w}",
    "t: 1..10^4\nrepeat t:\n  n: 1..10^5\n  a[n]: 0..n\n  sum n <= 50",
    "t: 1..5\nsum n*m <= 30\nrepeat t:\n  n: 1..9, m: 1..9\n  repeat n:\n    g[m]: 0..1",
    "n: 1..10^5\nc[n]: 1..3\ntree n, w: 1..9",
    "n: 1..50, m: n-1..min(100, n*(n-1)/2)\ngraph n m simple connected\ns: 1..n",
    "n: 1..9, m: 0..30\ngraph n m, simple, op: add|del",
    "n: 2..9, m: 1..9\ngraph n m\nk: 1..3\nwords[k]: [가-다]{1..2} distinct",
    "k: 1..10^30, n: 1..2^4\nrepeat n/2: x: -k..k",
]


def parsed(text):
    return parse_format(Excerpt(text))


def complaint(text, data):
    try:
        validate(parsed(text), data)
    except InvalidInputError as error:
        return str(error)
    return None


@pytest.mark.parametrize(
    ("text", "data", "message"),
    [
        ("n: 1..9\na[n]: 1..10^9", "5\n1 2 3 4 0", "line 2, value 5: a = 0, expected 1..10^9"),
        ("l: 1..9, r: l..9", "5 4", "line 1, value 2: r = 4, expected l..9 (here 5..9)"),
        ("n: 1..9", "", "the input ends before n"),
        ("n: 1..9", "1 2", "value 2: expected the end of the line"),
        ("n: 1..9", "1\n2", "line 2: expected the end of the input"),
        ("a[3]: 1..9", "1 2", "expected 3 values but found 2"),
        *(
            ("a[2]: -99..99", f"1 {bad}", f"a = {bad}")
            for bad in ("+5", "07", "-0", "1_0", "1.0", "1-")
        ),
        ("x: 0.00..1.00", "0.5", "x = 0.5"),
        ("a[3]: 1..9 distinct", "1 2 1", "value 3: a = 1 again"),
        ("a[3]: 1..9 sorted", "1 3 2", "value 3: a = 2, expected sorted"),
        ("p[3]: permutation", "1 2 4", "p = 4"),
        ("s: [a-c]{2}", "ad", "s = ad"),
        ("op: add|del", "mul", "op = mul"),
        ("tree 4", "1 2\n2 3\n3 1", "line 3: the edge 3 1 closes a cycle"),
        ("graph 3 2 simple", "1 2\n2 1", "is repeated"),
        ("graph 3 3 connected", "1 2\n2 1\n1 1", "not connected"),
        ("repeat 2:\n  n: 1..9\nsum n <= 10", "5\n6", "line 2, value 1: sum n = 11"),
    ],
)
def test_invalid_input_is_located(text, data, message):
    assert message in complaint(text, data.encode())


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("n: 1..9\na[m]: 1..9", 2, 2, "unknown name 'm'"),
        ("n 1..9", 1, 2, "expected ':'"),
        ("n: 9..1", 1, 3, "no value fits"),
        ("n: 1..9^9^9^9", 1, 6, "absurdly large"),
        ("n: 1..10^9, m: 1..2^n", 1, 18, "absurdly large"),
        ("n: 1.." + "(" * 999, 1, 6, "absurdly long"),
        ("n: 1..1/0", 1, 6, "divides by zero"),
        ("n: 1..__import__('os')", 1, 6, "unknown name"),
        ("a[10^18]: 1..2", 1, 2, "absurdly large"),
        ("a[5]: 1..3 distinct", 1, 6, "distinct values"),
        ("a[2]: 1..3, b: 1..a", 1, 18, "not a single integer"),
        ("repeat 2:\nn: 1..2", 1, 0, "nothing to repeat"),
        ("repeat 2:\n  n: 1..2\nm: 1..n", 3, 6, "unknown name"),
        ("graph 3 4 simple", 1, 0, "no simple graph"),
        ("n: 1..9\nm: n+1..n", 2, 0, "found no input"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_in_a_format_is_pointed_at(text, line, column, words):
    with pytest.raises(UsageError) as caught:
        generate(parsed(text), 0, 5)
    error = caught.value
    assert words in error.problem
    assert (error.line, error.fix.split("\n")[1].index("^") - 4) == (line, column)


@settings(max_examples=300)
@given(st.sampled_from(FORMATS), st.integers(0, 10**9), st.sampled_from([0, 1, 3, 8, 60]))
def test_whatever_is_generated_validates(text, seed, size):
    format = parsed(text)
    frame = generate(format, seed, size)
    assert read_values(format, format.render(frame)) == frame


@settings(max_examples=80)
@given(st.sampled_from(FORMATS), st.integers(0, 10**9))
def test_whatever_is_shrunk_validates(text, seed):
    format = parsed(text)
    tried = []

    def first_failing(inputs):
        for position, data in enumerate(inputs):
            validate(format, data)
            tried.append(data)
            if len(tried) > 300:
                raise OutOfBudgetError
            if zlib.crc32(data) % 7 == 0:
                return position
        return None

    start = generate(format, seed, 8)
    shrunk = format.render(Shrinker(format, start, first_failing).shrink())
    assert shrunk == format.render(start) or zlib.crc32(shrunk) % 7 == 0


def has_a_hub(data):
    ends = [word for line in data.splitlines()[2:] for word in line.split()[:2]]
    return any(ends.count(vertex) >= 3 for vertex in ends)


@pytest.mark.parametrize(
    ("text", "fails", "values"),
    [
        (FORMATS[0], lambda data: sum(map(int, data.splitlines()[1].split())) >= 2**31, 2 + 3 + 2),
        (FORMATS[3], lambda data: b"#.#" in data, 2 + 1),
        (FORMATS[4], lambda data: b"3 3" in data, 1 + 1 + 3),
        (FORMATS[6], has_a_hub, 1 + 4 + 3 * 3),
    ],
)
def test_shrinking_reaches_the_least_input(text, fails, values):
    format = parsed(text)
    start = next(f for seed in range(999) if fails(format.render(f := generate(format, seed, 30))))

    def first_failing(inputs):
        return next((position for position, data in enumerate(inputs) if fails(data)), None)

    assert len(format.render(Shrinker(format, start, first_failing).shrink()).split()) == values


@settings(max_examples=300)
@given(st.sampled_from(FORMATS), st.integers(0, 999), st.data())
def test_the_exported_validator_agrees(text, seed, data):
    format = parsed(text)
    sample = bytearray(format.render(generate(format, seed, 4)))
    place = data.draw(st.integers(0, len(sample) - 1))
    sample[place : place + 1] = data.draw(
        st.sampled_from([b"", b"0", b"1", b"9", b"-", b" ", b"\n"])
    )
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ending:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(sample)))
        with contextlib.redirect_stderr(io.StringIO()):
            exec(validator_source(format), {})
    assert ending.value.code == (43 if complaint(text, bytes(sample)) else 42)
