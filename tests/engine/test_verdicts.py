import pytest

from tests.support import SUM, burn, busy_cores, need

pytestmark = pytest.mark.usefixtures("either_executor")


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        (SUM, "AC", ""),
        ("print(4)", "WA", "expected 3, got 4"),
        ("print(3); exit(3)", "RE", "code 3"),
        ("import os; os.abort()", "RE", "SIGABRT"),
        ("def f(): f()\nf()", "RE", "code 1"),
        ("while True: pass", "TLE", "limit 300 ms"),
        ("import time; time.sleep(3600)", "TLE", "idle"),
        ("x = b'x' * (200 << 20)", "MLE", "limit 64 MiB"),
        ("x = bytearray(1 << 50)", "MLE", "more memory"),
        ("while True: print('x' * 9999)", "OLE", "1 MiB"),
        ("import os\nwhile True: os.write(2, b'x' * 9999)", "TLE", ""),
        ("import sys; sys.stderr.write('x' * 10**7); print(3)", "AC", ""),
        ("print('3'.ljust((1 << 20) - 1))", "AC", ""),
        ("print('3'.ljust(1 << 20))", "OLE", ""),
    ],
)
def test_verdict(ws, source, verdict, words):
    # On a virtual machine, merely touching 64 MiB can take longer than the short limit.
    time_limit = 0.3 if verdict == "TLE" else 10
    ws.problem(f"time_limit: {time_limit}\nmemory_limit: 64\noutput_limit: 1")
    test = ws.test(source)
    assert test["verdict"] == verdict
    assert words in test["message"]
    assert len(test["stderr"]) < 3000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "verdicts"),
    [
        ("volatile char a[1 << 30]; int main() { for (auto& c : a) c = 1; }", ["MLE"]),
        ("volatile char a[1L << 44]; int main() { a[1] = 1; }", ["MLE"]),
        ("int main() { auto p = new volatile char[1L << 44]; p[0] = 1; }", ["MLE"]),
        (
            "volatile char a[3L << 30], b[3L << 30]; int main() { for (auto& c : a) c = b[0]; }",
            ["MLE"],
        ),
        ('char a[1 << 30]; int main() { __builtin_puts("3"); }', ["AC"]),
        (
            "int f(int n) { volatile int x = n; return f(n + 1) + x; } int main() { return f(0); }",
            ["RE", "MLE"],
        ),
        (
            "int f(int n) { volatile char a[64]; a[0] = 0; return n ? f(n - 1) + a[0] : 3; }"
            'int main() { __builtin_printf("%d", f(1000000)); }',
            ["AC"],
        ),
    ],
)
def test_memory_and_stack_in_cpp(ws, source, verdicts):
    need("g++")
    assert ws.problem("time_limit: 5", solutions={"a.cpp": source}).verdicts()["a.cpp"] in verdicts


def test_a_syntax_error_is_ce_under_the_users_own_name(ws):
    result = ws.problem().submit("print(", name="mine.py")
    assert result["verdict"] == "CE"
    assert "mine.py" in result["message"] and "SyntaxError" in result["message"]


def test_language_limits_apply(ws):
    ws.problem("time_limit: 0.1\nlanguage_limits: {python: {time: 3x+1}}")
    assert ws.test(burn(0.3) + "print(3)")["verdict"] == "AC"


def test_the_judges_memory_is_not_charged(ws):
    ws.problem(tests={"1": ("1 " * 50_000_000, ""), "2": ("", "")})
    need("gcc")
    tests = ws.submit("int main() {}", "-j1", name="a.c")["tests"]
    assert max(test["memory_mib"] for test in tests) < 8


@pytest.mark.parametrize("mode", [[], ["--cold"]])
def test_figures_are_the_programs_own(ws, mode):
    # It leaves nothing to do after its report, for that would be charged but not reported.
    report = """
import os, sys
peak = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
del x
print(time.process_time(), peak, file=sys.stderr, flush=True)
os._exit(0)
"""
    test = ws.problem().test(f"x = b'x' * (60 << 20)\n{burn(0.5)}{report}", *mode)
    seconds, kib = map(float, test["stderr"].split())
    assert test["time_s"] == pytest.approx(seconds, rel=0.05, abs=0.02)
    assert test["memory_mib"] == pytest.approx(kib / 1024, abs=8)


@pytest.mark.slow
def test_load_changes_no_verdict(ws):
    solutions = {f"{share}.py": burn(share / 200) + "print(3)" for share in (80, 120)}
    with busy_cores(4):
        results = ws.problem("time_limit: 0.5", solutions=solutions).json("run")["results"]
    tests = [result["tests"][0] for result in results]
    assert [(t["verdict"], t["close_to_limit"]) for t in tests] == [("AC", False), ("TLE", True)]


def test_a_borderline_time_is_settled_in_a_new_interpreter(ws):
    source = (
        burn(0.46)
        + "import gc, sys; print(3); print(gc.get_freeze_count() > 2000, file=sys.stderr)"
    )
    near = ws.problem("time_limit: 0.5").test(source)
    assert (near["close_to_limit"], near["stderr"]) == (True, "False")
    assert ws.test(source, "--time-limit", "5")["stderr"] == "True"


@pytest.mark.parametrize(
    ("options", "verdicts"),
    [
        (["-j1"], "AC WA TLE SKIP SKIP"),
        (["-j5"], "AC WA TLE SKIP SKIP"),
        (["--all"], "AC WA TLE RE AC"),
        (["--fail-fast", "-j5"], "AC WA SKIP SKIP SKIP"),
    ],
)
def test_cut_offs_do_not_depend_on_workers(ws, options, verdicts):
    bodies = ["print(1)", "print(2)", "while 1: pass", "1/0", "print(1)"]
    ws.problem("time_limit: 0.2", {str(n): (body, "1") for n, body in enumerate(bodies)})
    result = ws.submit("exec(input())", *options)
    assert " ".join(test["verdict"] for test in result["tests"]) == verdicts
    assert result["verdict"] == "WA"


def test_named_files(ws):
    solutions = {
        "files.py": "open('a.out', 'w').write(str(sum(map(int, open('a.in').read().split()))))",
        "prints.py": "print(3)",
        "links.py": f"import os; os.symlink('{ws.root}/testcases/p/1.out', 'a.out')",
        "pipe.py": "import os; os.mkfifo('a.out')",
        "large.py": "open('a.out', 'w').write('3' + ' ' * (2 << 20))",
    }
    ws.problem("io: {input: a.in, output: a.out}\noutput_limit: 1", solutions=solutions)
    assert ws.verdicts() == dict(zip(solutions, ["AC", "WA", "WA", "WA", "OLE"], strict=True))
