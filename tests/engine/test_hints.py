"""A failure names its likely cause, and only on evidence."""

import pytest

from judge.checking.near_miss import near_miss
from judge.model.checking import Comparison, Tolerance
from tests.support import SUM, need


@pytest.mark.parametrize(
    ("answer", "output", "words"),
    [
        ("0.3333333333", "0.3333333333333333", "--tolerance 1e-6"),
        ("7 3", "7 3.0", "--tolerance 1e-6"),
        ("0.33", "0.33333", "--tolerance 1e-2"),
        ("YES\nNO", "Yes\nNo", "--ignore-case"),
        ("3", "Two numbers: 3", "prompt"),
        ("3\n4", "n?3\nn?4", "prompt"),
        ("3", "Enter number 1\n3\nPress any key", "prompt"),
        ("1\xa02", "1 2", "no-break"),
        ("1000000000", "1000000001", ""),
        ("0.50", "0.51", ""),
        ("0.33 5", "0.333 6", ""),
        ("YES NO", "Yes Yes", ""),
        ("3", "Two numbers: 13", ""),
        ("3", "x: 5\n3", ""),
        ("NO", "YES NO", ""),
    ],
)
def test_near_misses(answer, output, words):
    hint = near_miss(answer.encode(), output.encode(), Comparison())
    assert (words in hint.text) if words else (hint is None)


def test_a_hint_fits_the_comparison_in_force():
    assert (
        "more than the tolerance"
        in near_miss(b"0.3333", b"0.33", Comparison(tolerance=Tolerance(1e-6))).text
    )
    assert "--compare tokens" in near_miss(b"1 2", b"1\n2", Comparison("lines")).text


def test_a_hint_reaches_the_terminal(ws):
    ws.problem(solutions={"a.py": "print(sum(map(int, input('Numbers: ').split())))"})
    assert "prompt" in ws.judge("run", code=1).stdout
    assert "prompt" in ws.judge("submit", "p", "solutions/p/a.py", code=1).stdout


@pytest.mark.parametrize(
    ("name", "source", "named"),
    [
        (
            "a.c",
            '#include <stdio.h>\nint main() { freopen("sum.in", "r", stdin); puts("0"); }',
            True,
        ),
        ("a.py", "print(open('sum.in').read())", True),
        ("a.py", "print(3, file=open('sum.out', 'w'))", True),
        (
            "a.c",
            '#include <stdio.h>\nint main() {\n#ifndef ONLINE_JUDGE\nfreopen("sum.in", "r", stdin);\n#endif\n}',
            False,
        ),
        ("a.c", '#include <stdio.h>\nint main() { // freopen("sum.in", "r", stdin);\n}', False),
        (
            "a.c",
            '#include <stdio.h>\nint main() { if (fopen("sum.in", "r")) { freopen("sum.in", "r", stdin); } }',
            False,
        ),
    ],
)
def test_named_files(ws, name, source, named):
    need("gcc")
    ws.problem().write(name, source)
    assert ("it opens sum." in ws.judge("submit", "p", name, code=1).stdout) == named


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("a.c", "int main() {\n\xa0\xa0return 0;\n}", "line 2 has no-break spaces"),
        ("a.py", "if 1:\n\xa0 pass", "line 2 has no-break spaces"),
        ("a.c", "#include <atcoder/all>", "'include:' in judge.yaml"),
        ("a.c", "#include <bits/stdc++.h>", "comes only with GCC"),
    ],
)
def test_compile_errors(ws, name, source, words):
    need("gcc")
    assert words in ws.problem().submit(source, name=name)["message"].splitlines()[-1]


def test_an_input_with_no_break_spaces(ws):
    ws.problem(tests={"1": ("1\xa02", "3")})
    assert "no-break" in ws.test("print(sum(map(int, input().split(' '))))")["message"]


def test_the_table_keeps_what_the_solution_printed(ws):
    ws.problem(tests={"1": ("", "1" * 35)}).write("a.py", "print('2' * 35)")
    table = ws.judge("submit", "p", "a.py", code=1).stdout.partition("WA on")[0]
    assert f"got {'2' * 35}" in table


@pytest.mark.parametrize(
    ("work", "verdict"),
    [("1 / 0", "RE"), ("bytes(1 << 60)", "MLE"), ("(print(3), 1 / 0)", "AC"), ("print(4)", "WA")],
)
def test_an_exception_in_a_worker_thread(ws, work, verdict):
    source = f"import threading\nthreading.Thread(target=lambda: {work}).start()"
    assert ws.problem().submit(source)["verdict"] == verdict


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "name", "source"),
    [
        (
            "javac",
            "a.java",
            "class A { public static void main(String[] a) { new Thread(() -> { a[9] = null; }).start(); } }",
        ),
        ("rustc", "a.rs", "fn main() { let _ = std::thread::spawn(|| panic!()).join(); }"),
    ],
)
def test_a_worker_thread_in_other_languages(ws, program, name, source):
    need(program)
    assert ws.problem().submit(source, name=name)["verdict"] == "RE"


def test_a_traceback_that_was_handled_is_no_crash(ws):
    source = "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()"
    assert ws.problem().submit(source)["verdict"] == "WA"


@pytest.mark.parametrize(
    ("dying", "code"),
    [("problems/p/g.py", 3), ("problems/p/v.py", 2), ("solutions/p/reference.py", 2)],
)
def test_no_test_is_made_by_a_program_that_died_in_a_thread(ws, dying, code):
    beside = {"g.py": "print(1, 2)", "v.py": ""}
    ws.problem(
        "validator: v.py\ngenerate: {g: g.py}", solutions={"reference.py": SUM}, beside=beside
    )
    ws.write(dying, "import threading\nthreading.Thread(target=lambda: 1 / 0).start()")
    assert "ZeroDivisionError" in ws.judge("generate", code=code).stderr
