import ast
import re
import subprocess
import sys
import zlib
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.audit.bounds import bounds_of, input_reaching
from judge.audit.budget import Budget
from judge.exchange.kattis.writer.format_program import COPIED_MODULES, validator_source
from judge.format.budget import OutOfBudgetError
from judge.format.generate.generator import generate
from judge.format.generate.proposer import Wish
from judge.format.shrink.by_format import Shrinker
from judge.format.syntax.parser import parse_format
from judge.format.validate.validator import InvalidInputError, read_values, validate
from judge.model.errors import UsageError
from judge.model.problem import Excerpt
from tests.support import ROOT, need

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
    "n: 2..10^5, q: 1..10^5\nrepeat q: u: 1..n, v: 1..n where u != v",
    "n: 2..99\np[n-1]: 1..index\na[n]: 1..n where a != index\nd[n]: permutation where d != index",
    "x: -9..-1 | 1..9, y: 0 | 5..9 | x+20, z[3]: 1..2|8..9 distinct",
    "x: 0..1 decimals 6, y: -2.5..3 decimals 2 where abs(y) >= x and not y == 0.5",
    'note: /[A-G]#?[3-5]/, "->", more[2]: /(do|re)+\\d{2}[^a-y]/ distinct\n""\n"the end"',
    "n: 1..5, name: [a-z ]{1..100}\ns: brackets{2..100}, t: brackets{1..3}",
    "a[1..10]: 1..9\nk: 1..len(a), b[0..k]: min(a)..a[k] where b % 2 == a[k] % 2",
    "n: 1..20\nrepeat n distinct: x: 0..5, y: -2..2",
    'repeat 1..100 until "0 0":\n  n: 0..9, m: 0..9\n  a[n]: 1..index\nrepeat 0..100: s: [ab]{1..3}',
    'n: 1..10^5, q: 1..10^5\nrepeat q:\n  one of:\n    "1", i: 1..n, x: -9..9 where x != 0\n    "2", l: 1..n, r: l..n',
    "n: 1..99\ntree n from 0\nrequire max(degree) <= 3",
    "n: 2..30, m: 0..60\ngraph n m simple directed acyclic, w: 1..u+v",
    "n: 2..9, m: 0..72\ngraph n m simple, directed, from 0\nk: 0..n-1\ngraph n k acyclic where u < v",
    'h: 1..50, w: 2..50\nrepeat h: row: [.#ST]{w}\nrequire count(row, "S") == 1 and count(row, "T") == 1',
    "t: 1..9\nrepeat t:\n  n: 1..50, k: n..10^6\n  a[n]: 1..10^6\n  require sum(a) == k\nrequire max(n) >= 2",
    "a: 1..10^9, b: 1..10^9, c: 1..10^10 where c == a + b, d: 1..10^9 where d % 1000 == 7",
    'index: 1..5, u: 1..9\nrepeat index: s: [ab]{1..index} where len(s) == 1 or s != "ab"',
]
UNREACHED_BOUNDS = {
    # These contradict c == a + b, and d % 1000 == 7.
    FORMATS[26]: ["c-min", "c-max", "d-min", "d-max"],
}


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
        ("u: 1..9, v: 1..9 where u != v", "3 3", "value 2: v = 3, expected u != v"),
        ("p[3]: 1..index", "1 2 4", "value 3: p = 4, expected 1..index (here 1..3)"),
        ("repeat 3: x: 1..index", "1\n3\n1", "line 2, value 1: x = 3"),
        ("x: -9..-1 | 1..9", "0", "x = 0"),
        *(("x: 0..1 decimals 2", bad, f"x = {bad}") for bad in ("0.125", "1.01", ".5", "1.")),
        ('"->", x: 1..9', "=> 1", 'found =>, expected "->"'),
        ("s: /[A-G]#?[3-5]/", "A#6", "s = A#6"),
        ("n: 1..9, s: [a-z ]{1..3}", "1 a bc", "s = a bc"),
        ("s: brackets{2..9}", "())(", "s = ())("),
        ("a[1..2]: 1..9", "1 2 3", "a has 3 values, expected 1..2"),
        ("repeat 3 distinct: x: 1..9, y: 1..9", "1 2\n2 1\n1  2", "line 3: this is there already"),
        ("repeat 1..2: x: 1..9", "1\n2\n3", "line 3: expected at most 2 rounds"),
        ('repeat 1..9 until "0 0": x: 1..9', "1\n2", "ends before the line 0 0"),
        ('one of:\n  "1", x: 1..5\n  "2", y: 6..9', "2 5", "value 2: y = 5"),
        ('one of:\n  "1", x: 1..5\n  "2", y: 6..9', "3 5", "fits no line"),
        ("tree 2 from 0", "1 2", "v = 2, expected 0..1"),
        ("graph 3 3 directed acyclic", "1 2\n2 3\n3 1", "has a cycle"),
        ("graph 3 3 simple directed", "1 2\n2 1\n1 2", "line 3: the edge 1 2 is repeated"),
        ("graph 9 3 acyclic", "1 2\n2 3\n3 1", "expected a forest"),
        ('repeat 2: r: [.S]{2}\nrequire count(r, "S") == 1', "S.\n.S", "does not hold"),
        (
            "repeat 2:\n  repeat 3: x: 1..9\n  require sum(x) < 9",
            "1\n1\n1\n3\n3\n3",
            "line 6: sum(x) < 9",
        ),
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
        ("n: 1..10^9 where n * n == 2", 1, 0, "found no input"),
        ("n: 9..10^5\nrepeat n distinct: x: 1..8", 2, 0, "found no input"),
        ("n: 1..10^5\na[n]: 1..9\nrequire sum(a) < n", 3, 0, "found no input"),
        ("n: 1..9 where n", 1, 14, "not a condition"),
        ('n: 1..9 where n == "a"', 1, 14, "which is a word"),
        ("a[1..3]: 1..9, b: 1..9", 1, 15, "rest of the line"),
        ("repeat 1..3: a: 1..9\nb: 1..9", 1, 0, "to the end of the input"),
        ("s: /a{2,1}/", 1, 3, "not a regular expression"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_in_a_format_is_pointed_at(text, line, column, words):
    with pytest.raises(UsageError) as caught:
        generate(parsed(text), 0, Wish(5))
    error = caught.value
    assert words in error.problem
    assert (error.line, error.fix.split("\n")[1].index("^") - 4) == (line, column)


@settings(max_examples=800)
@given(st.sampled_from(FORMATS), st.integers(0, 10**9), st.sampled_from([0, 1, 3, 8, 60]))
def test_whatever_is_generated_validates(text, seed, size):
    format = parsed(text)
    frame = generate(format, seed, Wish(size))
    assert read_values(format, format.render(frame)) == frame
    mutant = generate(format, seed, Wish(size), original=frame)
    assert read_values(format, format.render(mutant)) == mutant


@pytest.mark.slow
@settings(max_examples=150)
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

    start = generate(format, seed, Wish(8))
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
        ("n: 1..99\np[2*n]: 0..9", lambda data: b" 7 7" in b" " + data.split(b"\n")[1][-3:], 1 + 2),
        (FORMATS[20], lambda data: re.search(rb"\n2 (\d+) (?!\1\n)", data), 2 + 3),
        (FORMATS[24], lambda data: b"#" in data, 2 + 1),
        (FORMATS[19], lambda data: b"ab" in data, 2 + 2 + 1),
    ],
)
def test_shrinking_reaches_the_least_input(text, fails, values):
    format = parsed(text)
    start = next(
        f for seed in range(999) if fails(format.render(f := generate(format, seed, Wish(30))))
    )

    def first_failing(inputs):
        return next((position for position, data in enumerate(inputs) if fails(data)), None)

    assert len(format.render(Shrinker(format, start, first_failing).shrink()).split()) == values


@pytest.mark.parametrize("python", [sys.executable, pytest.param("pypy3", marks=pytest.mark.slow)])
def test_the_exported_validator_agrees(tmp_path, python):
    text = "\n".join(FORMATS[index] for index in (14, 15, 21, 24))
    source = validator_source(parsed(text))
    ast.parse(source, feature_version=(3, 8))
    (tmp_path / "v.py").write_text(source)
    valid = parsed(text).render(generate(parsed(text), 1, Wish(4)))
    for data, code in ((valid, 42), (valid.replace(b"S", b"."), 43)):
        done = subprocess.run(
            [need(python), "-IS", tmp_path / "v.py"], input=data, capture_output=True
        )
        assert (done.returncode, done.stderr.decode().strip()) == (
            code,
            complaint(text, data) or "",
        )


@pytest.mark.parametrize("module", COPIED_MODULES)
def test_an_exported_module_needs_only_python_3_8(module):
    source = (ROOT / f"{module.replace('.', '/')}.py").read_text()
    tree = ast.parse(source, feature_version=(3, 8))
    imported = {node.module for node in tree.body if isinstance(node, ast.ImportFrom)}
    imported |= {node.names[0].name for node in tree.body if isinstance(node, ast.Import)}
    assert imported - sys.stdlib_module_names <= set(COPIED_MODULES[: COPIED_MODULES.index(module)])


@pytest.mark.parametrize(
    "text",
    [
        'n: 1..3\nw[n]: [ab]{1..2}\nrequire w[1] == "b"',
        's: /[ab]{4}/\nrequire count(s, "a") == 3',
        's: [ab]{4}\nrequire count(s, "z") == 1 or count(s, "a") == 4',
    ],
)
def test_a_require_on_words_is_met_with_allowed_letters(text):
    for seed in range(20):
        validate(parsed(text), parsed(text).render(generate(parsed(text), seed, Wish(3))))


@pytest.mark.parametrize("text", FORMATS[11:])
def test_the_audit_reaches_every_bound_but_the_listed_ones(text):
    format = parsed(re.sub(r"10\^[56]", "50", text))
    validator = SimpleNamespace(format=format, program_error=lambda test: None)
    endless = Budget.of(float("inf"))
    missed = [each for each in bounds_of(format) if not input_reaching(validator, each, 1, endless)]
    assert [bound.label for bound in missed] == UNREACHED_BOUNDS.get(text, [])


@pytest.mark.parametrize("number", range(10))
def test_the_manuals_shapes_make_valid_inputs(number):
    page = (ROOT / "docs/format.md").read_text()
    shapes = page.split("```text\n")[1].split("```")[0].split("\n\n")
    format = parse_format(Excerpt(shapes[number]))
    for size in (0, 3, 40):
        validate(format, format.render(generate(format, number, Wish(size))))


@pytest.mark.parametrize(("kind", "values"), [("[a-z]{1..9}", b"abcde fghij"), ("1..9", b"5 5")])
def test_a_sum_may_be_over_an_array(kind, values):
    format = parse_format(Excerpt(f"n: 1..9\nw[n]: {kind}\nsum w <= 9"))
    with pytest.raises(InvalidInputError, match="sum w = 10"):
        validate(format, b"2\n" + values)
    for seed in range(20):
        validate(format, format.render(generate(format, seed, Wish(seed))))


@pytest.mark.parametrize(
    ("text", "data"), [("b: (|[ # or ] maybe", b"["), ("len: 2..5\ngraph len (len-1)", b"2\n1 2")]
)
def test_newer_syntax_takes_nothing_from_format_1(text, data):
    assert read_values(parse_format(Excerpt(text)), data)


def test_a_word_that_must_be_an_earlier_one_is_generated():
    format = parsed(
        "names[9]: [a-z]{8} distinct\n"
        "repeat 9: a: [a-z]{8} where a == names[index], b: [a-z]{8} where count(names, b) == 1"
    )
    for seed in range(5):
        validate(format, format.render(generate(format, seed, Wish(5))))


def test_a_reach_is_not_passed_because_a_number_has_a_high_lower_bound():
    format = parsed("n: 900..10^18, m: n..10^18")
    inputs = [format.render(generate(format, seed, Wish(5, reach=1000))) for seed in range(200)]
    assert max(int(word) for data in inputs for word in data.split()) == 1000
