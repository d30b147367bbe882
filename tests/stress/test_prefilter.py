"""Predictions from interpreters that stay: right for ordinary programs, and harmless when wrong."""

import io
from unittest import mock

import pytest

from judge.stress.differential import DifferentialTester
from tests.support import COUNTER, PAIR, need, python_command

ORDINARY = {
    "input": "print(input())",
    "buffer": "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())",
    "open0": "print(open(0).read())",
    "fstat": "import os; os.write(1, os.read(0, os.fstat(0).st_size))",
    "device": "print(open('/dev/stdin').read())",
    "main": "if __name__ == '__main__': print(input(), 'seen' in globals()); seen = 1",
    "exit": "print(input()); exit(0); print('never')",
    "closed": "import sys; print(input()); sys.stdout.close(); sys.stdin.close()",
    "unclosed": "out = open(1, 'w'); out.write(input())",
    "rewrapped": "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.detach()); print(input())",
    "atexit": "import atexit; atexit.register(print, input())",
    "thread": "import threading as t; t.stack_size(1 << 26); t.Thread(target=lambda: print(input())).start()",
    "builtins": "import builtins; text = input(); builtins.input = None; print(text)",
    "recursion": "import sys; print(sys.getrecursionlimit(), input()); sys.setrecursionlimit(10**6)",
    "reopened": "import sys; sys.stdin = open(0); sys.stdout = open(1, 'w'); print(input())",
    "decimal": "from decimal import *; print(1 / Decimal(3), input()); getcontext().prec = 5",
    "digits": "import sys; print(sys.get_int_max_str_digits(), input()); sys.set_int_max_str_digits(0)",
    "destructor": "class A:\n    def __del__(self): print(text)\ntext = input(); a = A()",
    "stderr": "import sys; print('x' * 10**5, file=sys.stderr); print(input())",
    "files": "import os; print(os.listdir(), input()); open('note', 'w').close()",
    "moved": "import os; print(os.listdir(), input()); open('note', 'w').close(); os.chdir('/')",
}
INPUTS = [f"{'9' * (5 - n)} {n}\n한\n".encode() for n in range(5)]

ADD = PAIR + "print(a + b)"
# Never true in a real run, and not in the first runs of a persistent interpreter, which are checked.
STALE = "import os; os.runs = getattr(os, 'runs', 0) + 1; stale = os.runs > 2\n"


@pytest.fixture
def compared(engine):
    """For each input, the prediction and the output of a real run; None for a failure."""

    def compared(source, warm=True):
        command = python_command(engine, source, warm=warm)

        def commands():
            return [command._replace(stdin=io.BytesIO(data)) for data in INPUTS]

        predictions = engine.sandbox.predict(commands(), checked_every=200)
        real = map(engine.sandbox.run, commands())
        return [
            (prediction and prediction.stdout.read(), run.stdout.read() if run.succeeded else None)
            for prediction, run in zip(predictions, real, strict=True)
        ]

    return compared


@pytest.fixture
def patient(monkeypatch):
    """However busy the machine is."""
    monkeypatch.setattr("judge.sandbox.posix.persistent._TIMEOUT_S", 10)
    monkeypatch.setattr("judge.sandbox.posix.persistent._FIRST_TIMEOUT_S", 10)


@pytest.mark.usefixtures("patient")
@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_program_is_predicted_right(compared, name):
    assert all(prediction and prediction == real for prediction, real in compared(ORDINARY[name]))


@pytest.mark.usefixtures("patient")
@pytest.mark.parametrize(
    ("source", "exit_code", "output"),
    [
        ("print(1); exit(42)", 42, b"1\n"),
        ("exit('refused')", 1, b""),
        ("assert input() == 'valid'", 1, b""),
        ("import os; print(1, flush=True); print(2); os._exit(42)", 42, b"1\n"),
        ("import os\ntry: os._exit(43)\nexcept BaseException: print(1)", 43, b""),
        ("import os, sys; sys.excepthook = lambda *_: os._exit(43); 1 / 0", 43, b""),
    ],
)
def test_the_exit_code_of_a_validator_is_predicted(engine, source, exit_code, output):
    command = python_command(engine, source, warm=True)
    commands = [command._replace(stdin=io.BytesIO(data)) for data in INPUTS]
    predictions = engine.sandbox.predict(commands, checked_every=200)
    assert {(each.exit_code, each.stdout.read()) for each in predictions} == {(exit_code, output)}


@pytest.mark.usefixtures("patient")
@pytest.mark.parametrize(
    "source",
    [
        "import os; print(hasattr(os, 'seen')); os.seen = 1",
        "import os; print(os.urandom(16))",
        "import os, threading; threading.Thread(target=os._exit, args=[0]).start()",
        "import os; exit(hasattr(os, 'seen') or setattr(os, 'seen', 1))",
        "print(1); x = b'x' * (150 << 20)",
    ],
)
def test_a_program_that_cannot_be_predicted_is_not(compared, source):
    assert {prediction for prediction, _ in compared(source)} == {None}


@pytest.mark.usefixtures("patient")
def test_a_cold_program_gets_no_prediction(compared):
    assert {prediction for prediction, _ in compared("print(1)", warm=False)} == {None}


@pytest.fixture
def ws(ws, monkeypatch):
    """Predictions for the solution begin after 4 inputs, which saves each test seconds."""
    monkeypatch.setattr("judge.stress.plan._BEFORE_STORED", 4)
    return ws


def stress(ws, solution, *options, spec="", reference=ADD, beside=None, code=1):
    beside = {"g.py": COUNTER, **(beside or {})}
    ws.problem(f"generator: g.py\n{spec}", {}, {"reference.py": reference}, beside)
    ws.write("a.py", solution)
    return ws.json("stress", "p", "a.py", "--seed", "0", "--seconds", "200", *options, code=code)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mistake", "verdict"),
    [
        ("print(0)", "WA"),
        ("1 / 0", "RE"),
        ("exit(3)", "RE"),
        ("import os, sys; sys.stdout.flush(); os.abort()", "RE"),
        ("import time\n  while time.process_time() < 99: pass", "TLE"),
        ("x = b'x' * (70 << 20)", "MLE"),
        ("print(' ' * 2000)", "OLE"),
    ],
)
def test_a_rare_failure_is_found_among_predictions(ws, mistake, verdict):
    limits = "time_limit: 0.3\nmemory_limit: 64\noutput_limit: 1KiB"
    report = stress(ws, f"{ADD}\nif a == 36:\n  {mistake}", spec=limits)
    assert (report["verdict"], report["input"], report["tries"]) == (verdict, "36 1\n", 37)


@pytest.mark.slow
@pytest.mark.parametrize(
    "stateful",
    [
        {"solution": STALE + PAIR + "print(a + b + stale + (a == 36))"},
        {"reference": STALE + PAIR + "print(a + b - stale)"},
        {"reference": STALE + PAIR + "print(a + b // (not stale))"},
        {
            "beside": {
                "g.py": STALE
                + "import sys; print(sys.argv[-1], 'x' * (stale and os.runs % 9 == 0) + '1')"
            }
        },
        {"spec": "validator: v.py", "beside": {"v.py": STALE + "exit(stale)"}},
    ],
    ids=["solution", "reference", "failing reference", "generator", "validator"],
)
def test_a_wrong_prediction_is_never_reported(ws, stateful):
    report = stress(ws, **{"solution": PAIR + "print(a + b + (a == 36))", **stateful})
    assert (report["input"], report["expected"], report["output"]) == ("36 1\n", "37\n", "38\n")


@pytest.mark.usefixtures("patient")
def test_a_mistake_that_predictions_hide_is_found_by_their_checks(ws):
    solution = STALE + PAIR + "print(a + b + (a > 36 and not stale))"
    assert stress(ws, solution, "-j", "1")["tries"] < 90


@pytest.mark.usefixtures("patient")
def test_predictions_spare_real_runs(ws):
    real = DifferentialTester.counterexample
    with mock.patch.object(
        DifferentialTester, "counterexample", autospec=True, side_effect=real
    ) as runs:
        assert stress(ws, PAIR + "print(a + b + (a == 99))")["tries"] == 100
    assert runs.call_count < 30


def test_a_solutions_own_modules_start_afresh(ws):
    ws.problem("generator: g.py", {}, {"reference.py": ADD}, {"g.py": COUNTER})
    main = PAIR + "from lib import memo\nprint(a + b + (a == 36 and not memo.seen)); memo.seen = 1"
    ws.files("mine", {"main.py": main, "lib/memo.py": "seen = 0"})
    assert ws.json("stress", "p", "mine", "--seed", "0", "--seconds", "200")["tries"] == 37


@pytest.mark.parametrize(
    ("faulty", "words"),
    [
        ({"g.py": COUNTER + "; 1 / (sys.argv[-1] != '36')"}, "generator fails with seed 36"),
        ({"v.py": PAIR + "exit(a == 36)"}, "invalid input for seed 36"),
        ({"r.py": ADD + "; 1 / (a - 36)"}, "Seed 0. The input starts:\n36 1"),
    ],
)
def test_a_rare_fault_of_another_program_is_named(ws, faulty, words):
    programs = {"g.py": COUNTER, "v.py": "", "r.py": ADD, **faulty}
    ws.problem("generator: g.py\nvalidator: v.py", beside=programs).write("a.py", ADD)
    options = ["--against", "problems/p/r.py", "--seed", "0", "--seconds", "200"]
    assert words in ws.refusal("stress", "p", "a.py", *options)


@pytest.mark.parametrize("refusal", ["exit(1)", "print('partially correct (0)', file=sys.stderr)"])
def test_a_checker_has_its_say(ws, refusal):
    checker = f"import sys\nif open(sys.argv[1]).read() == '36 1\\n': {refusal}"
    assert stress(ws, ADD, spec="checker: c.py", beside={"c.py": checker})["input"] == "36 1\n"


def test_named_files(ws):
    files = "import sys; sys.stdin = open('a.in'); sys.stdout = open('a.out', 'x')\n"
    solution = files + PAIR + "print(a + b + (a == 36))"
    report = stress(ws, solution, spec="io: {input: a.in, output: a.out}", reference=files + ADD)
    assert (report["input"], report["output"]) == ("36 1\n", "38\n")


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["flags: -I", "program: pypy3, warm: false"])
def test_a_python_that_cannot_stay_is_run_as_usual(ws, setting):
    need("pypy3")
    ws.write("judge.yaml", f"languages: {{python: {{{setting}}}}}")
    assert stress(ws, PAIR + "print(a + b + (a == 9))")["input"] == "9 1\n"


@pytest.mark.slow
def test_the_result_is_the_same_with_any_workers(ws):
    generator = "from random import randint; print(randint(0, 999), randint(0, 999))"
    solution = PAIR + "print(a + b + (a > 800 and b > 900))"
    one, many = (stress(ws, solution, "-j", jobs, beside={"g.py": generator}) for jobs in "15")
    assert one == many and one["tries"] > 20 and one["input"] == "801 901\n"


def test_without_the_sandbox_a_program_that_changes_folder_loses_nobody_a_file(ws):
    kept = ws.write("elsewhere/kept", "mine")
    wandering = f"import os; os.chdir('{kept.parent}')\n{ADD}"
    stress(ws, PAIR + "print(a + b + (a == 9))", "--no-sandbox", reference=wandering)
    assert kept.read_text() == "mine"
