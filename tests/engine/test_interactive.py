import pytest

from tests.support import busy_cores

# Says 1, and accepts only the reply 2.
INTERACTOR = """
import sys
print(1, flush=True)
reply = sys.stdin.readline().strip()
{pause}
if not reply: raise EOFError
print("bye", flush=True)
sys.exit({accept} if reply == "2" else {reject})
"""
CODES = {"testlib": {"accept": 0, "reject": 1}, "kattis": {"accept": 42, "reject": 43}}
RACES = {
    "right.py": ("input(); print(2)", "AC"),
    "wrong_then_eof.py": ("input(); print(5, flush=True); input(); input()", "WA"),
    "wrong_then_floods.py": ("input()\nwhile True: print(5, flush=True)", "WA"),
    "wrong_then_crashes.py": ("import os; os.write(1, b'5\\n'); os.abort()", "WA"),
    "right_then_crashes.py": ("import os; os.write(1, b'2\\n'); os.abort()", "RE"),
    "crashes.py": ("import os; os._exit(1)", "RE"),
}


def interactive(ws, protocol="testlib", pause="", tests=1, solutions=None):
    spec = f"time_limit: 0.3\ninteractor: {{program: i.py, protocol: {protocol}, time_limit: 1}}"
    source = INTERACTOR.format(pause=pause, **CODES[protocol])
    return ws.problem(spec, {str(n): ("",) for n in range(tests)}, solutions, {"i.py": source})


@pytest.mark.slow
@pytest.mark.parametrize("protocol", CODES)
def test_races_end_the_same_way_every_time(ws, protocol):
    interactive(ws, protocol, tests=100, solutions={name: s for name, (s, _) in RACES.items()})
    with busy_cores(1):
        results = ws.json("run", "-j4")["results"]
    seen = {each["solution"]: {test["verdict"] for test in each["tests"]} for each in results}
    assert seen == {name: {verdict} for name, (_, verdict) in RACES.items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    "pause", ["import time; time.sleep(1.5)", "import select; select.select([], [], [], 1.5)"]
)
def test_a_slow_rejection_still_comes_before_the_crash(ws, pause):
    interactive(ws, pause=pause)
    assert ws.test(RACES["wrong_then_crashes.py"][0])["verdict"] == "WA"


def test_a_stall_hints_at_flushing(ws):
    test = interactive(ws).test("import sys; input(); print(2); sys.stdin.readline()")
    assert test["verdict"] == "TLE" and "flush" in test["message"]


@pytest.mark.slow
@pytest.mark.parametrize("pause", ["1/0", "while True: pass"])
def test_a_broken_interactor_is_je(ws, pause):
    assert interactive(ws, pause=pause).test("input(); print(2); input()")["verdict"] == "JE"


def test_a_failure_shows_both_directions(ws):
    interactive(ws).write("a.py", RACES["wrong_then_eof.py"][0])
    assert "  < 1\n  > 5\n  < bye\n" in ws.judge("submit", "p", "a.py", code=1).stdout


@pytest.mark.slow
def test_a_long_dialogue_is_shortened(ws):
    talker = "for n in range(5000): print(n, flush=True); input()\nexit(1)"
    ws.problem("interactor: i.py", {"1": ("",)}, beside={"i.py": talker})
    ws.write("a.py", "while True: print(input())")
    shown = ws.judge("submit", "p", "a.py", code=1).stdout
    assert "> 4999" in shown and "9,984 lines left out" in shown


def test_the_checker_judges_what_a_testlib_interactor_wrote(ws):
    beside = {
        "i.py": "import sys; open(sys.argv[2], 'w').write(input())",
        "c.py": "import sys; sys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read().strip())",
    }
    ws.problem(
        "interactor: i.py\nchecker: c.py", None, {"3.py": "print(3)", "4.py": "print(4)"}, beside
    )
    assert ws.verdicts() == {"3.py": "AC", "4.py": "WA"}


def test_the_solution_never_sees_the_input(ws):
    ws.problem("interactor: i.py", beside={"i.py": "import sys; sys.exit(input() != '[]')"})
    assert ws.test("import os; print(os.listdir())")["verdict"] == "AC"


def test_an_interactor_may_close_its_output(ws):
    talker = "import os; os.write(1, b'1 2'); os.close(1); exit(input() != '3')"
    ws.problem("interactor: i.py", beside={"i.py": talker})
    assert ws.test("print(sum(map(int, open(0).read().split())))")["verdict"] == "AC"
    assert ws.test("print(len(open(0).read().split()))")["verdict"] == "WA"


SLOW_READERS = {
    "busy": "import sys\nfor line in sys.stdin: sum(range(9999))",
    "asleep": "import sys, time\nfor line in sys.stdin: time.sleep(0.01)",
    "answering": "import sys\nfor line in sys.stdin: print(line * 9, flush=True)",
}
FLOOD = "while True: print('1\\n' * 999)"


def flooded(ws, interactor):
    spec = "time_limit: 0.3\noutput_limit: 1\ninteractor: {program: i.py, time_limit: 0.4}"
    return ws.problem(spec, beside={"i.py": interactor})


@pytest.mark.slow
@pytest.mark.parametrize("reader", SLOW_READERS)
def test_a_flood_at_a_slow_interactor_is_the_solutions_fault(ws, reader):
    flooded(ws, SLOW_READERS[reader]).write("solutions/p/a.py", FLOOD)
    assert ws.verdicts() == {"a.py": "OLE"}


@pytest.mark.slow
def test_a_long_answer_to_a_slow_interactor_is_not(ws):
    source = "import sys; print('1\\n' * 200_000, flush=True)\nwhile not sys.stdin.read(1): pass"
    flooded(ws, SLOW_READERS["busy"]).write("solutions/p/a.py", source)
    assert ws.verdicts() == {"a.py": "JE"}


@pytest.mark.parametrize("interactor", ["input(); 1/0", "while True: pass"])
def test_a_flood_does_not_hide_a_broken_interactor(ws, interactor):
    flooded(ws, interactor).write("solutions/p/a.py", FLOOD)
    assert ws.verdicts() == {"a.py": "JE"}


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["", "interactor: i.py"])
def test_a_flood_on_stderr_is_named(ws, spec):
    ws.problem(f"time_limit: 0.2\n{spec}", beside={"i.py": "input()"})
    test = ws.test("import os\nwhile True: os.write(2, bytes(1 << 16))")
    assert test["verdict"] == "TLE" and test["message"].startswith("flooded stderr with ")


def test_sleep_after_much_on_stderr_is_idleness(ws):
    source = "import sys, time; sys.stderr.write('x' * (2 << 20)); time.sleep(99)"
    assert ws.problem("time_limit: 0.2").test(source)["message"].startswith("idle")
