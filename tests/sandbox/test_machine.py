"""What the machine withholds is never the solution's fault."""

import csv
import os

import pytest

from tests.support import JUDGE, SUM, need

DEEP = """
int down(int n) { volatile char b[100]; b[0] = 0; return n ? down(n - 1) + b[0] : 3; }
int main() { __builtin_printf("%d", down(500000)); }"""
WORDY = "print(3, ' ' * 2_000_000)"
THREADS = """
import threading
gate = threading.Event()
try:
    for _ in range(100): threading.Thread(target=gate.wait).start()
finally:
    gate.set()
print(3)"""
# Right programs, each with a limit that it does not fit under.
CASES = {
    "memory": ("v 400000", "a.py", "x = bytes(500 << 20); print(3)"),
    "data": ("d 400000", "a.py", "x = bytes(500 << 20); print(3)"),
    "memory in a thread": (
        "v 1500000",
        "a.py",
        "import threading; threading.Thread(target=lambda: print(3 + bytes(2 << 30)[0])).start()",
    ),
    "a global array": (
        "v 400000",
        "a.c",
        "char a[1 << 30]; int main() { a[9] = 51; __builtin_puts(a + 9); }",
    ),
    "a silent exit": (
        "v 400000",
        "a.py",
        "try: x = bytes(500 << 20)\nexcept MemoryError: exit(1)\nprint(3)",
    ),
    "output": ("f 1000", "a.py", WORDY),
    "an unheeded write": ("f 1000", "a.py", "import os; os.write(1, b' ' * 2_000_000 + b'3')"),
    "a build": (
        "f 1000",
        "a.c",
        'char a[2 << 20] = "3"; int main() { __builtin_puts(a); }',
    ),
    "stack": ("s 8192", "a.c", DEEP),
    "raising the stack": (
        "s 8192",
        "a.py",
        "import resource as r; r.setrlimit(r.RLIMIT_STACK, (1 << 26, 1 << 26)); print(3)",
    ),
    "time": ("t 2", "a.py", "import time\nwhile time.process_time() < 2.2: pass\nprint(3)"),
    "files": ("n 64", "a.py", "x = [open(__file__) for _ in range(200)]; print(3)"),
}


def under(ws, limit, soft=False):
    script = f'ulimit -{"S" * soft}{limit} && exec "$@"'
    ws.command = [need("bash"), "-c", script, "bash", *(ws.command or JUDGE)]
    return ws


def assert_blamed(result, limit):
    assert result["verdict"] == "JE" and f"(ulimit -{limit[0]})" in result["message"], result


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_a_hard_limit_is_named_and_a_soft_one_lifted(ws, case):
    limit, name, source = CASES[case]
    need("gcc")
    usual = ws.problem("time_limit: 9\nmemory_limit: 1GiB").command
    assert_blamed(under(ws, limit).submit(source, name=name), limit)
    ws.command = usual
    if case != "time":  # which would only burn it again
        assert under(ws, limit, soft=True).submit(source, name=name)["verdict"] == "AC"


def test_soft_limits_do_not_reach_programs(ws):
    source = """
        from resource import *
        print(3 * all(len(set(getrlimit(n))) == 1 for n in (RLIMIT_NPROC, RLIMIT_DATA)) * (getrlimit(RLIMIT_CPU)[0] > 9))"""
    ws.problem("time_limit: 9")
    assert under(under(ws, "t 5", True), "u 2000", True).submit(source)["verdict"] == "AC"


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="this user's count of processes is unknown")
@pytest.mark.parametrize("scene", ["nobody"], indirect=True)
def test_too_few_processes(scene):
    assert_blamed(under(scene, "u 60").submit(THREADS), "u")


def test_other_verdicts_stand_under_hard_limits(ws):
    solutions = {
        "AC.py": SUM,
        "WA.py": "print('out of memory')",
        "RE.py": "1 / 0",
        "CE.py": "print(",
        "TLE.py": "while True: pass",
        "MLE.py": "x = b'x' * (100 << 20)",
        "OLE.py": "while True: print('x' * 999)",
    }
    ws.problem("time_limit: 0.3\nmemory_limit: 64\noutput_limit: 100KiB", solutions=solutions)
    under(ws, "v 2000000 -d 2000000 -f 1000 -s 8192 -t 20 -n 256")
    assert ws.verdicts() == {name: name[:-3] for name in solutions}


@pytest.mark.slow
@pytest.mark.parametrize("interactive", [False, True])
def test_a_jvm_that_cannot_start(ws, interactive):
    need("javac")
    source = "class A { public static void main(String[] a) { System.out.println(3); } }"
    ws.problem("interactor: i.py" * interactive, beside={"i.py": "exit(input() != '3')"})
    assert ws.submit(source, name="a.java")["verdict"] == "AC"
    assert_blamed(under(ws, "v 1000000").submit(source, name="a.java"), "v")


def test_an_input_that_is_too_large_a_file(ws):
    ws.problem(tests={"1": ("1 2" + " " * 2_000_000, "3")})
    assert_blamed(under(ws, "f 1000").submit(SUM), "f")


def test_a_mark_is_left_blank_and_then_made_up(ws):
    ws.problem().files("class", {"ann/p.py": WORDY, "bob/p.py": "print(4)"})

    def totals():
        ws.judge("grade", "class", "--out", "out", code=None)
        with open(ws.root / "out/grades.csv", encoding="utf-8-sig") as file:
            return [row["p"] for row in csv.DictReader(file)]

    usual = ws.command
    under(ws, "f 1000")
    assert totals() == ["", "0"]
    ws.command = usual
    assert totals() == ["100", "0"]
