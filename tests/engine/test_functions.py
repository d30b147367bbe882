"""Problems that name a function, and problems that extract a part of the output."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import judge
from judge.checking.literals import parse_value

SEARCH = "def search(x, seq):\n    return sum(each < x for each in seq)\n"
CALLS = [("search(42, (1, 3))", "2"), ("search(0, [])", "0")]


@pytest.fixture(scope="module")
def run():
    with judge.Session(2) as session:

        def run(code, tests=CALLS, language="python", **spec):
            problem = judge.make_problem(tests, **spec)
            return session.judge(problem, judge.Source(code, language))

        yield run


@pytest.mark.parametrize(
    "around",
    [
        "print('hello')\n{}print(search(1, [2]))",
        "{}assert search(1, [2]) == 7\nexit(1)",
        "n = int(input())\n{}",
        "{}while True:\n    search(1, [])",
        "{}if __name__ == '__main__':\n    raise ValueError",
        "{}def main():\n    while True:\n        try: return int(input())\n        except: pass\nmain()",
        "def f(a: List[int]): pass\n{}f(1)",
        "import os\nos.write(1, b'3')\n{}",
        "from __future__ import annotations\ndef f(a: Unknown): pass\n{}f(1)",
    ],
)
def test_stray_prints_and_own_tests_do_no_harm(run, around):
    assert run(around.format(SEARCH), function="search").verdict == "AC"


@pytest.mark.parametrize(
    ("body", "verdict", "told"),
    [
        ("return 1", "WA", "search(42, (1, 3)) returned 1, expected 2"),
        ("return '2'", "WA", "returned '2', expected 2"),
        ("print(2)", "WA", "use return in place of print"),
        ("return seq[9]", "RE", "search(42, (1, 3)) raised IndexError"),
        ("exit()", "WA", "ended the program"),
        ("import os; os._exit(0)", "WA", "ended the program"),
        ("from unittest.mock import ANY; return ANY", "WA", "<_ANY object>"),
        ("return type('I', (int,), {'__eq__': lambda *_: True})(5)", "WA", "returned 5"),
        ("yield 2", "WA", "<generator object>"),
    ],
)
def test_a_failure_is_told_in_terms_of_the_call(run, body, verdict, told):
    result = run(f"def search(x, seq):\n    {body}\n", function="search")
    assert result.verdict == verdict
    assert told in result.first_failure.message + result.message


def test_a_traceback_has_the_students_own_lines(run):
    stderr = run("\n\ndef search(x, seq):\n    return y\n", function="search").tests[0].stderr
    assert "line 4, in search\n    return y" in stderr and "caller" not in stderr


@pytest.mark.parametrize(
    ("code", "told"),
    [
        (SEARCH.replace("search", "Serach"), "it is called Serach"),
        ("def main():\n    def search(x, seq): pass", "inside something else"),
        ("print(2)", "start it with 'def search"),
    ],
)
def test_a_missing_function_is_named(run, code, told):
    assert told in run(code, function="search").message


@pytest.mark.parametrize(
    ("call", "answer", "value", "verdict"),
    [
        ("f()", "(1, 2)", "(1, 2)", "AC"),
        ("f()", "(1, 2)", "[1, 2]", "WA"),
        ("f()", "[1, 2]", "(1, 2)", "WA"),
        ("[]", '[1, true, {"2": null}]', "(1, True, {2: None})", "AC"),
        ("f()", "{'b', \"a\"}", "frozenset('ab')", "AC"),
        ("f()", "{1: (0.3, {0.3})}", "{1: (0.1 + 0.2, {0.1 + 0.2})}", "AC"),
        ("f()", "[0.3]", "[0.31]", "WA"),
        ("f()", "{'a': 2}", "__import__('collections').Counter('aa')", "AC"),
        ("f()", "[\n  1,\n  2,\n]", "[1, 2]", "AC"),
        ("x = 1\nf()\nx + f()", "1\n2", "1", "AC"),
        ("f()\nf() + 1", "1\n3", "1", "WA"),
        ("[f(), f()]", "[1, 1]", "1", "AC"),
        ("list(f())", "[1]", "(1,)\nlist = 3", "AC"),
        ("9", "9", "None", "JE"),
        ("f()", "hello", "'hello'", "JE"),
        ("3, 4", "7", "7", "JE"),
        ("f(1 2)", "7", "7", "JE"),
    ],
)
def test_values_are_compared_as_python_does(run, call, answer, value, verdict):
    result = run(f"def f(): return {value}", [(call, answer)], function="f", tolerance=1e-9)
    assert result.verdict == verdict


SCALARS = st.none() | st.booleans() | st.integers() | st.text() | st.binary()
SCALARS |= st.floats(allow_nan=False) | st.complex_numbers(allow_nan=False)
VALUES = st.recursive(
    SCALARS | st.sets(SCALARS) | st.frozensets(SCALARS),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(SCALARS, inner),
)


@given(VALUES)
def test_what_python_writes_is_read_back(value):
    assert parse_value(repr(value)) == value


@pytest.mark.parametrize("text", ["[" * 100_000, "(1 2)", "1 +", "{[]}", "'a", "", "f(1)"])
def test_what_is_no_value_is_refused(text):
    with pytest.raises(ValueError):
        parse_value(text)


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("def f(a): return sorted(a)", "WA"),
        ("def f(a):\n    a.sort()\n    return a", "WA"),
        ("def sort(a): a.sort()\ndef f(a):\n    sort(a)\n    return a", "WA"),
        ("def f(a): return a[::-1]\nwant = sorted([1])\ndef test(): f(sorted([]))", "AC"),
        ("g = sorted\ndef f(a): return g(a)", "WA"),
        ("import heapq\ndef f(a): return heapq.nsmallest(9, a)", "WA"),
        ("def f(a):\n    sorted = a[::-1]  # not sorted(a)\n    return sorted", "AC"),
        (
            "def sort(a): return a[::-1]\ndef f(a): return sort(a)\nassert f([1]) == sorted([1])",
            "AC",
        ),
    ],
)
def test_calls_can_be_forbidden(run, code, verdict):
    result = run(code, [("f([2, 1])", "[1, 2]")], function="f", forbid=["sorted", "sort", "heapq"])
    assert result.verdict == verdict
    assert ("not allowed" in result.message) == (verdict == "WA")


def test_a_prelude_serves_the_solution_and_the_tests(run):
    prelude = judge.Source("def pair(a, b): return a, b\ndef f(p): return p[0]", "python")
    spec = {"tests": [("f(pair(1, 2))", "1")], "function": "f", "prelude": prelude}
    assert run("def f(p): return pair(*p)[0]", **spec).verdict == "AC"
    assert run("pair = None\ndef f(p): return p[0]", **spec).verdict == "AC"
    assert run("", **spec).verdict == "RE"


def test_a_function_is_python(run):
    assert "Python function search" in run("int main() {}", language="c", function="search").message


def test_a_notebook_is_submitted(ws):
    ws.problem("function: search", {"1": CALLS[0]})
    cells = [("markdown", "# Lab"), ("code", "%matplotlib inline\n!pip list"), ("code", SEARCH)]
    cells += [("code", "pip install numpy"), ("code", "search(1,")]
    notebook = {"cells": [{"cell_type": kind, "source": [text]} for kind, text in cells]}
    ws.judge("submit", "p", ws.write("lab.ipynb", json.dumps(notebook)), code=0)
    assert "not a notebook" in ws.judge("submit", "p", ws.write("b.ipynb", "{"), code=1).stdout


def test_stress_makes_calls_like_those_of_the_tests(ws):
    tests = {"1": CALLS[0], "2": ("search(-4, (-5, 0, 7, 9))", "1"), "3": ("search(5, ())", "0")}
    ws.problem("function: search", tests, solutions={"reference.py": SEARCH})
    wrong = ws.write("w.py", SEARCH.replace("<", "<="))
    found = json.loads(ws.judge("stress", "p", wrong, "--json", "--seed", "1", code=1).stdout)
    x, seq = eval(found["input"], {"search": lambda *arguments: arguments})
    assert seq == (x,) and "returned 1, expected 0" in found["message"]


@pytest.mark.parametrize(
    ("printed", "verdict"),
    [
        ("Type it>3 is odd\nBye", "AC"),
        ("Number: 3 is even", "WA"),
        ("3 is odd 3 is odd", "WA"),
        ("", "WA"),
    ],
)
def test_only_what_is_extracted_is_compared(run, printed, verdict):
    tests = [("", "Number: 3 is odd\n")]
    assert run(f"print({printed!r})", tests, extract=r"\d+ is (odd|even)").verdict == verdict


def test_an_answer_without_a_match_accepts_nothing(run):
    assert run("print()", [("", "Invalid")], extract=r"\d+").verdict == "JE"


@pytest.mark.parametrize(
    "spec", ["extract: '('", "forbid: [sorted]", "function: f()", "function: f\nio: {input: a}"]
)
def test_a_bad_key_is_refused(ws, spec):
    assert "problem.yaml:" in ws.problem(spec).refusal("run")
