"""`judge try`, `--debug` and debuggers."""

import re
import subprocess

import pytest

from tests.cli.terminal import on_terminal, terminal
from tests.support import JUDGE, ROOT, SUM, need

CRASH = """#include "lib/h.h"
#include <cstdio>
int main() {
    int n, idle; std::scanf("%d", &n);
#ifdef LOCAL
    std::fprintf(stderr, "n is %d\\n", n);
#endif
    int a[3] = {}; std::printf("%d", 3 + a[n - 1]);
}
"""


@pytest.fixture(autouse=True)
def real_streams(ws):
    ws.command = JUDGE


def test_a_pipe_a_file_and_a_test(ws):
    ws.files(
        ".",
        {"a.py": f"import sys; print('note', file=sys.stderr); {SUM}", "a1.in": "\ufeff5 6\r\n"},
    )
    done = ws.judge("try", "a.py", stdin="1 2\n")
    assert done.stdout == "3\n" and re.fullmatch(r"note\n\d+ ms, [\d.]+ MiB\n", done.stderr)
    for options in (["--input", "a1.in"], ["--test", "a1"]):
        assert ws.judge("try", "a.py", *options).stdout == "11\n"
    with open(ws.root / "a1.in") as file, ws.start("try", "a.py", stdin=file) as process:
        assert "11\n" in process.communicate()[0]


def test_much_input_and_output_pass_whole(ws):
    ws.write("a.py", "import sys\nfor line in sys.stdin: print(line, end='')")
    data = "123456789\n" * 300_000
    assert ws.judge("try", "a.py", stdin=data).stdout == data
    ws.write("a.py", "print(1)")
    assert ws.judge("try", "a.py", stdin=data).stdout == "1\n"


def test_playing_by_hand(ws):
    ws.write(
        "a.py",
        "import sys\nprint('ask \\x1b[2J')\nprint('got', sys.stdin.readline())\nprint(repr(sys.stdin.read()))",
    )
    with terminal(ws, "try", "a.py") as screen:
        screen.read_until("ask \\x1b[2J")
        screen.type(b"7\n")
        screen.read_until("got 7")
        screen.type(b"\x04")
        assert "''" in screen.read_until("MiB")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("1 / 0", 'File "src/a.py", line 1'),
        ("print(", "CE"),
        ("while True: pass", "TLE"),
        ("open('ROOT/secret')", "sandbox"),
    ],
)
def test_a_failure_is_named(ws, source, words):
    ws.files(".", {"src/a.py": source.replace("ROOT", str(ws.root)), "secret": ""})
    assert words in ws.judge("try", "src/a.py", "--time-limit", "0.2", code=1).stderr


def test_named_files(ws):
    ws.write("a.py", "print(open('x.in').read() * 2, file=open('x.out', 'w'))")
    assert ws.judge("try", "a.py", "--io", "x.in", "x.out", stdin="ab").stdout == "abab\n"


def test_debug_shows_warnings_and_output_at_real_paths(ws):
    need("g++")
    ws.files(
        "my src",
        {"a.cpp": CRASH, "lib/h.h": "void f() { int spare; }", "a1.in": "1", "a1.out": "3"},
    )
    done = ws.judge("my src/a.cpp")
    assert "n is" not in done.stdout and done.stderr == ""
    ws.files("my src", {"a2.in": "4", "a2.out": "3"})
    done = ws.judge("my src/a.cpp", "--debug", code=1)
    assert (
        re.search(r"(?m)^my src/a.cpp:4:\d+: warning", done.stderr)
        and "\nmy src/lib/h.h:1:" in done.stderr
    )
    assert all(words in done.stdout for words in ("n is 1", "n is 4", "my src/a.cpp:8: index 3"))


def test_pdb_reads_the_keyboard_and_the_program_its_input(ws):
    ws.files(".", {"a.py": "n = int(input())\nprint(1 / (n - 41))", "in": "41"})
    shown = on_terminal(
        ws, "try", "a.py", "--debugger", "--input", "in", typed=b"c\np n * 100003\nq\n"
    )
    assert "ZeroDivisionError" in shown and "4100123" in shown


@pytest.mark.slow
@pytest.mark.parametrize(("debugger", "stop"), [("gdb", "break a.cpp:8"), ("lldb", "b a.cpp:8")])
def test_a_native_debugger_knows_the_real_file(ws, debugger, stop):
    need(debugger)
    if debugger == "lldb":
        languages = (ROOT / "judge/languages/languages.yaml").read_text()
        ws.write(
            "judge.yaml",
            f"languages: {{cpp: {{debuggers: [{re.search(r'.lldb, .*', languages)[0]}]}}}}",
        )
    ws.files(".", {"a.cpp": CRASH, "lib/h.h": "", "in": "2"})
    with terminal(ws, "try", "a.cpp", "--debugger", "--input", "in") as screen:
        screen.read_until("exited")
        screen.type(f"{stop}\nrun\n".encode())
        shown = screen.read_until("printf")
    assert shown.count("n is 2") == 2


@pytest.mark.slow
def test_the_recipe_for_vim_jumps_to_an_error(ws):
    recipe = re.search(r"```vim\n(.*)", (ROOT / "docs/contest.md").read_text())[1]
    ws.files(".", {"src/a b.cpp": "int main() {\n  oops;\n}", "src/a b.in": ""})
    report = "call writefile([expand('%'), line('.')], 'place')"
    command = [need("vim"), "-Nesu", "NONE", "--cmd", "filetype on", "--cmd", recipe, "src/a b.cpp"]
    subprocess.run(
        [*command, "+1", "+make", f"+{report}", "+qa!"],
        timeout=60,
        stdin=subprocess.DEVNULL,
        **ws.options(),
    )
    assert (ws.root / "place").read_text() == "src/a b.cpp\n2\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shell", "start"),
    [
        ("bash --norc", 'eval "$(judge completion bash)"'),
        ("zsh -f", 'autoload compinit; compinit -Du; eval "$(judge completion zsh)"'),
        ("fish -N", "judge completion fish | source"),
    ],
)
def test_completion(ws, shell, start):
    need(shell.split()[0])
    ws.files(".", {"zebra.py": "", "zebra1.in": ""})
    ws.command, ws.env = (
        ["setsid", "-c", *shell.split(), "-i"],
        {"TERM": "xterm", "HOME": str(ws.root)},
    )
    with terminal(ws) as screen:
        screen.type(f"{start}; echo rea''dy now\n".encode())
        screen.read_until("ready now")
        for typed, completed in (
            ("add-", "test"),
            ("zebra.", "py"),
            ("zebra.py --fail", "-fast"),
            ("try zebra.", "py"),
        ):
            screen.shown = ""
            screen.type(f"judge {typed}\t".encode())
            screen.read_until(completed if completed not in typed else typed + completed)
            screen.type(b"\x15")


def test_a_closed_pipe_ends_it_quietly(ws):
    ws.write("a.py", "while True: print(1)")
    with ws.start("try", "a.py", stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as judge:
        judge.stdout.readline()
        judge.stdout.close()
        assert (judge.stderr.read(), judge.wait()) == ("", 141)


def test_a_limit_beside_the_debugger_gets_a_warning(ws):
    ws.write("a.py", "print(1)")
    warnings = ws.judge("try", "a.py", "--debugger", "--time-limit", "1", code=None).stderr
    assert "--time-limit does nothing beside --debugger" in warnings
    assert "--memory-limit" not in warnings
