"""Nothing is lost to an interruption, a full disk or another judge."""

import errno
import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.files import write_file
from tests.support import JUDGE, SUM, wait_until

# Runs the judge, and sends it a signal just after its nth renaming of anything in the workspace.
INTERRUPTED = """
import os, sys
from judge.cli.main import console
number, left, real = int(sys.argv.pop(1)), int(sys.argv.pop(1)), os.rename
def rename(old, new, **options):
    global left
    real(old, new, **options)
    left -= ".judge-" in f"{old}{new}"
    if not left:
        left = -1
        os.kill(os.getpid(), number)
os.rename = rename
import pathlib
if hasattr(pathlib, "_NormalAccessor"):
    pathlib._NormalAccessor.rename = staticmethod(rename)
console()
"""


def interrupt(ws, number, step, *words, stdin=""):
    ws.command = [sys.executable, "-c", INTERRUPTED, str(number.value), str(step)]
    ws.judge(*words, stdin=stdin, code=130 if number == signal.SIGINT else -number)
    ws.command = JUDGE


@pytest.mark.slow
@pytest.mark.parametrize("step", [1, 2, 3])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_tests_two_files_appear_together(ws, number, step):
    ws.problem(solutions={"reference.py": SUM})
    interrupt(ws, number, step, "add-test", "p", "--name", "x", stdin="5 6\n")
    ws.judge("list")
    added = ["x.in", "x.out"] if number == signal.SIGKILL else []
    assert sorted(os.listdir(ws.root / "testcases/p")) == ["1.in", "1.out", *added]


@pytest.mark.slow
@pytest.mark.parametrize("step", [1, 2, 3])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_problems_three_folders_appear_together(ws, number, step):
    interrupt(ws, number, step, "new", "q")
    ws.judge("list", code=None)
    parts = ["problems", "solutions", "testcases"] if number == signal.SIGKILL else []
    assert sorted(os.listdir(ws.root)) == parts
    assert all(os.listdir(ws.root / part / "q") for part in parts)


def test_a_strangers_leftovers_write_nowhere_else(ws, tmp_path):
    ws.problem().write("testcases/p/.judge-ready-0/link/planted", "x")
    (tmp_path / "elsewhere").mkdir()
    (ws.root / "testcases/p/link").symlink_to(tmp_path / "elsewhere")
    ws.judge("list")
    assert os.listdir(tmp_path / "elsewhere") == []


def test_a_failed_write_keeps_the_old_file(tmp_path):
    def chunks():
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "report"
    path.write_bytes(b"old")
    with pytest.raises(OSError, match="report"):
        write_file(path, chunks())
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("report", b"old")]


def test_a_file_keeps_its_link_and_its_mode(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_file(tmp_path / "link", b"new")
    assert ((tmp_path / "real").read_bytes(), (tmp_path / "real").stat().st_mode & 0o777) == (
        b"new",
        0o600,
    )


def test_a_report_that_does_not_fit_leaves_the_last_one(ws):
    ws.problem(solutions={"a.py": SUM}).judge("run", "--html", "r.html")
    before = ws.snapshot()
    ws.command = JUDGE
    ws.env["PYTHONDONTWRITEBYTECODE"] = "1"  # under the limit, Python would keep half a .pyc
    ws.user = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))}
    assert "r.html" in ws.judge("run", "--html", "r.html", code=2).stderr
    assert ws.snapshot() == before


@pytest.mark.slow
def test_commands_at_once_all_succeed(ws):
    ws.problem(solutions={"reference.py": SUM}).write("class/al/p.py", SUM)
    ws.command = JUDGE
    commands = [*[("add-test", "p")] * 4, ("new", "a"), ("new", "b"), ("run", "p")]
    commands += [("grade", "class", "--out", "out", "--problem", "p")] * 2
    with ThreadPoolExecutor(len(commands)) as pool:
        list(pool.map(lambda words: ws.judge(*words, stdin="4 5\n"), commands))
    tests = {each["id"]: each["tests"] for each in ws.json("list")["problems"]}
    assert tests == {
        "a": ["sample-1"],
        "b": ["sample-1"],
        "p": ["1", *(f"added-{n}" for n in (1, 2, 3, 4))],
    }


def test_add_test_says_when_the_input_is_a_test_already(ws):
    ws.problem(solutions={"reference.py": SUM})
    assert "already a test: 1" in ws.judge("add-test", "p", stdin="1 2\r\n\r\n").stderr
    assert "already" not in ws.judge("add-test", "p", stdin="1\n").stderr


def test_ctrl_c_does_not_wait_for_work_that_never_ends(ws, tmp_path):
    endless = (
        "import judge.engine.output_check as check, pathlib, time\n"
        f"check.compare = lambda *_: (pathlib.Path('{tmp_path}/begun').touch(), time.sleep(999))\n"
        "from judge.cli.main import console; console()"
    )
    ws.problem(solutions={"a.py": SUM}).command = [sys.executable, "-c", endless]
    with ws.start("run") as judge:
        wait_until((tmp_path / "begun").exists)
        judge.send_signal(signal.SIGINT)
        assert judge.wait(60) == 130


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("run >&-", 0),
        ("run 2>&-", 0),
        ("run <&- >&- 2>&-", 0),
        ("add-test p <&-", 2),
        ("run >/dev/full", 2),
        ("run q 2>/dev/full", 2),
    ],
)
def test_a_closed_or_full_stream_gives_no_traceback(ws, words, code):
    ws.problem(solutions={"reference.py": SUM})
    done = subprocess.run(
        ["sh", "-c", f'"$@" {words}', "sh", *JUDGE], capture_output=True, **ws.options()
    )
    assert (done.returncode, b"Traceback" in done.stderr, b"ignored" in done.stderr) == (
        code,
        False,
        False,
    )


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-100], lambda data: data[:-20] + bytes(20), lambda data: data[:5000]],
)
def test_a_damaged_gradebook_is_named(ws, damage):
    ws.problem().write("class/al/p.py", SUM)
    ws.judge("grade", "class", "--out", "out")
    ws.write("out/results.sqlite", damage((ws.root / "out/results.sqlite").read_bytes()))
    assert "is damaged" in ws.judge("grade", "class", "--out", "out", code=2).stderr


def test_a_report_goes_to_a_redirected_stream_without_replacing_it(ws):
    ws.problem(solutions={"a.py": SUM})
    with (
        open(ws.root / "log", "ab") as log,
        ws.start("run", "--junit", "/dev/stdout", stdout=log) as run,
    ):
        assert run.wait() == 0
    assert all(words in (ws.root / "log").read_text() for words in ("1 as expected", "<testsuite"))
