import pytest

from tests.support import SUM, need


def judged_by(ws, checker, settings="", **options):
    spec = f"checker: {{program: c.py, time_limit: 0.5, {settings}}}"
    return ws.problem(spec, beside={"c.py": f"import sys\n{checker}"}).submit(SUM, **options)


@pytest.mark.parametrize(
    ("said", "code", "settings", "verdict", "score"),
    [
        ("ok", 0, "", "AC", 100),
        ("wrong answer", 1, "", "WA", 0),
        ("wrong output format", 2, "", "WA", 0),
        ("FAIL", 3, "", "JE", 0),
        ("odd", 5, "", "JE", 0),
        ("points 0.25 so-so", 7, "", "PA", 25),
        ("points 1", 7, "", "AC", 100),
        ("points 0", 7, "", "WA", 0),
        ("points 4", 7, "full_points: 10", "PA", 40),
        ("points 4", 7, "", "JE", 0),
        ("points nan", 7, "", "JE", 0),
        ("nothing", 7, "", "JE", 0),
        ("partially correct (0)", 0, "", "WA", 0),
        ("partially correct (30)", 30, "", "PA", 30),
        ("reading\npartially correct (0)", 0, "", "WA", 0),
        ("reading...partially correct (4)", 4, "", "PA", 4),
        ("case 2: wrong answer\npartially correct (8)", 8, "", "PA", 8),
        ("reading\npartially correct (1)", 1, "", "PA", 1),
        ("partially correct (100) is not 3", 1, "", "WA", 0),
        ("expected 3, got partially correct (1)", 1, "", "WA", 0),
        ("reading\npartially correct (30)", 80, "", "PA", 30),
        ("wrong answer found\npartially correct (1)", 1, "", "WA", 0),
        ("points so far: 2\npoints 0.5", 7, "", "PA", 50),
        ("points 40", 7, "full_points: 0", "AC", 100),
    ],
)
def test_testlib_protocol(ws, said, code, settings, verdict, score):
    result = judged_by(ws, f"print({said!r}, file=sys.stderr); sys.exit({code})", settings)
    assert (result["verdict"], result["score"]) == (verdict, score)
    assert said in result["tests"][0]["message"]


@pytest.mark.parametrize(
    ("files", "code", "verdict", "score"),
    [
        ({}, 42, "AC", 100),
        ({}, 43, "WA", 0),
        ({}, 0, "JE", 0),
        ({"score.txt": 1}, 42, "PA", 25),
        ({"score_multiplier.txt": 0.5}, 42, "PA", 50),
        ({"score.txt": 5}, 42, "JE", 0),
        ({"score.txt": 1}, 43, "JE", 0),
        ({"score.txt": 1, "score_multiplier.txt": 1}, 42, "JE", 0),
    ],
)
def test_kattis_protocol(ws, files, code, verdict, score):
    checker = f"for n, v in {files}.items(): open(sys.argv[3] + n, 'w').write(str(v))\nexit({code})"
    result = judged_by(ws, checker, "protocol: kattis, full_points: 4")
    assert (result["verdict"], result["score"]) == (verdict, score)


def test_each_protocol_gets_its_files_in_its_own_order(ws):
    texts = "[open(name).read().strip() for name in sys.argv[1:{}]]"
    ws.problem(tests={"1": ("1 2", "answer")})
    ws.write("problems/p/t.py", f"import sys; sys.exit(str({texts.format(4)}))")
    ws.write(
        "problems/p/k.py",
        f"import sys; print({texts.format(3)}, input(), sys.argv[4:], "
        "file=open(sys.argv[3] + 'judgemessage.txt', 'w')); exit(43)",
    )
    ws.write("problems/p/problem.yaml", "checker: t.py")
    assert ws.test(SUM)["message"] == "['1 2', '3', 'answer']"
    ws.write("problems/p/problem.yaml", "checker: {program: k.py, protocol: kattis, args: a b}")
    assert ws.test(SUM)["message"] == "['1 2', 'answer'] 3 ['a', 'b']"


@pytest.mark.parametrize(
    ("checker", "words"),
    [
        ("raise ValueError('oops')", "ValueError: oops"),
        ("print('case 1: ', end='', file=sys.stderr); 1/0", "ZeroDivisionError"),
        ("while True: pass", "ran out of time"),
        ("import time; time.sleep(99)", "idle"),
        ("import os; os.abort()", "SIGABRT"),
        ("import threading; threading.Thread(target=lambda: 1 / 0).start()", "in a thread"),
        ("def", "does not compile"),
    ],
)
def test_a_broken_checker_is_never_the_solutions_fault(ws, monkeypatch, checker, words):
    monkeypatch.setattr("judge.engine.helper_program._IDLE_S", 0.5)
    result = judged_by(ws, checker)
    assert result["verdict"] == "JE" and words in result["message"]
    ws.judge("submit", "p", "sol.py", code=3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "name", "source"),
    [
        ("node", "c.js", "throw new Error('oops')"),
        ("javac", "c.java", "class C { public static void main(String[] a) { a[9] = null; } }"),
        ("go", "c.go", 'package main\nfunc main() { panic("oops") }'),
    ],
)
def test_an_exception_in_any_language_is_je(ws, program, name, source):
    need(program)
    assert ws.problem(f"checker: {name}", beside={name: source}).submit(SUM)["verdict"] == "JE"


def test_what_lies_beside_a_checker_is_found(ws):
    need("g++")
    beside = {"c.cpp": '#include "testlib.h"\nint main() { return OK; }', "testlib.h": "int OK;"}
    assert ws.problem("checker: c.cpp", beside=beside).submit("")["verdict"] == "AC"
    beside = {"c.py": "import sys, common", "common.py": "from lib import a", "lib/a.py": ""}
    assert ws.problem("checker: c.py", beside=beside).submit("")["verdict"] == "AC"


@pytest.mark.parametrize(
    ("printed", "code", "verdict", "score"),
    [
        ("1.0", 0, "AC", 100),
        ("0.25", 0, "PA", 25),
        ("0", 0, "WA", 0),
        ("", 0, "JE", 0),
        ("2", 0, "JE", 0),
        ("1", 1, "JE", 0),
    ],
)
def test_cms_protocol(ws, printed, code, verdict, score):
    order = "assert sys.argv[1:] == ['input', 'answer', 'output']"
    result = judged_by(ws, f"{order}\nprint({printed!r}); exit({code})", "protocol: cms")
    assert (result["verdict"], result["score"]) == (verdict, score)


def test_a_stated_testlib_checker_that_only_prints_a_number_is_warned_of_once(ws):
    tests = dict.fromkeys("123", ("", ""))
    spec = "checker: {program: c.py, protocol: testlib}"
    ws.problem(spec, tests, {"a.py": "", "b.py": ""}, {"c.py": "print(0.0)"})
    assert ws.judge("run").stderr.count("protocol: cms") == 1
    ws.write("problems/p/c.py", "print('ok, 3 numbers')")
    assert ws.judge("run").stderr == ""


# As in testlib, a report file takes the message, and stderr then has no verdict.
REPORTING = """
if len(sys.argv) < 5:
    print({words!r}, "so-so", file=sys.stderr)
elif "-appes" in sys.argv:
    open(sys.argv[4], "w").write('<?xml version="1.0"?><result outcome = {outcome}>so-so</result>')
else:
    open(sys.argv[4], "w").write({bare!r})
exit({code})
"""


@pytest.mark.parametrize("args", ["report.txt", "report.xml -appes"])
@pytest.mark.parametrize(
    ("words", "outcome", "code", "score"),
    [
        ("ok", '"accepted"', 0, 100),
        ("wrong answer", '"wrong-answer"', 1, 0),
        ("partially correct (0)", '"partially-correct" pctype = "0"', 0, 0),
        ("partially correct (3)", '"partially-correct" pctype = "3"', 3, 3),
        ("partially correct (50)", '"partially-correct" pctype = "50"', 50, 50),
        ("points 0.5", '"points" points = "0.5"', 7, 50),
    ],
)
def test_testlib_with_a_report_file(ws, args, words, outcome, code, score):
    bare = "0.5 so-so" if code == 7 else "so-so"
    checker = REPORTING.format(words=words, outcome=outcome, bare=bare, code=code)
    result = judged_by(ws, checker, f"args: {args}")
    assert (result["score"], result["verdict"] == "JE") == (score, False)
    assert "so-so" in result["tests"][0]["message"]


@pytest.mark.parametrize(
    ("spec", "checker", "words"),
    [
        ("checker: checker.py", "print(0); print('the sum is wrong')", "protocol: cms"),
        ("checker: checker.py", "print('WRONG')", "make it exit with 1"),
        ("checker: checker.py", "exit(42)", "protocol: kattis"),
        ("checker: checker.py\ntolerance: 1e-6", "", "do nothing beside a checker"),
        ("", "", "checker.py is not used"),
    ],
)
def test_a_checker_that_is_set_up_wrongly_is_named(ws, spec, checker, words):
    done = ws.problem(spec, None, {"a.py": SUM}, {"checker.py": checker}).judge("run", code=None)
    assert words in done.stdout + done.stderr
