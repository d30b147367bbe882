"""A program's children, and interpreters that stay: all are confined, counted and ended."""

import os
import signal

import pytest

from tests.support import COUNTER, PAIR, SUM, burn, processes_with, wait_until

pytestmark = pytest.mark.usefixtures("either_executor")


def residing(statement):
    """A solution that runs the statement only in an interpreter that has run it before."""
    return f"import os\nif hasattr(os, 'ran'):\n    exec({statement!r})\nos.ran = True\n{SUM}"


def stress_words(scene, reference, last):
    """The search ends at the input numbered `last`: load could cut a timed one short."""
    wrong = f"{PAIR}print(a + b + (a == {last}))"
    scene.files(".", {"a.py": wrong, "b.py": reference, "g.py": COUNTER})
    sources = "--against", "b.py", "--generator", "g.py"
    return "stress", "a.py", *sources, "--seed", "0", "--seconds", "200"


@pytest.mark.slow
def test_an_interpreter_that_stays_is_confined(scene):
    target = scene.root / "written"
    words = stress_words(scene, residing(f"open('{target}', 'w')"), 20)
    scene.judge(*words, code=1)
    assert not target.exists() and not os.listdir(scene.env["TMPDIR"])
    scene.judge(*words, "--no-sandbox", code=1)
    assert target.exists()


def forking(count, child):
    """It waits for its children: after a fixed pause, load would decide how far they had got."""
    return f"""
import contextlib, os, time
for _ in range({count}):
    if not os.fork():
        exec({child!r}); os._exit(0)
with contextlib.suppress(ChildProcessError):
    while True: os.wait()
print(3)
"""


@pytest.mark.slow
def test_childrens_time_counts(scene):
    ignoring = "import signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN)"
    solutions = {
        "reaped.py": forking(4, burn(0.25)),
        "forgotten.py": ignoring + forking(4, burn(0.4)),
        "forgotten_in_turn.py": ignoring + forking(1, burn(0.4)) * 4,
    }
    scene.problem("time_limit: 0.6", solutions=solutions)
    assert scene.verdicts() == dict.fromkeys(solutions, "TLE")


def test_childrens_memory_counts_and_shared_pages_once(scene):
    solutions = {
        "own.py": forking(4, "x = b'x' * (40 << 20); time.sleep(99)"),
        "shared.py": "x = b'x' * (60 << 20)" + forking(4, "time.sleep(1)"),
    }
    scene.problem("time_limit: 5\nmemory_limit: 128", solutions=solutions)
    assert scene.verdicts() == {"own.py": "MLE", "shared.py": "AC"}


def test_threads_and_children_are_limited_in_number(scene):
    threads = "import threading, time\nfor _ in range(300): threading.Thread(target=time.sleep, args=[99]).start()"
    for source in (threads, forking(300, "time.sleep(99)")):
        test = scene.test(source, "--time-limit", "9", "--memory-limit", "2GiB")
        assert test["verdict"] == "RE" and "256" in test["message"]


def lingering(marker):
    """A grandchild that leaves its session and holds the standard streams."""
    return f"""
import os
if not os.fork():
    os.setsid()
    if not os.fork():
        os.execv("/bin/sleep", ["sleep", "{marker}"])
    os._exit(0)
"""


@pytest.mark.parametrize("withheld", ["", "seccomp"])
def test_nothing_outlives_the_test(scene, withheld):
    scene.env["JUDGE_WITHHOLD"] = withheld
    marker = f"100.{os.getpid()}1"
    assert (
        scene.test(lingering(marker) + "import time; time.sleep(0.2); print(3)")["verdict"] == "AC"
    )
    assert processes_with(marker) == []


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
@pytest.mark.parametrize("command", ["submit", "stress"])
def test_nothing_outlives_the_judge(scene, command, number, code):
    marker = f"100.{os.getpid()}2"
    scene.write("a.py", lingering(marker) + "import time; time.sleep(100)")
    words = "submit", "p", "a.py", "--time-limit", "50"
    if command == "stress":
        once = lingering(marker).replace(
            "if not", "os.runs = getattr(os, 'runs', 0) + 1\nif os.runs == 9 and not", 1
        )
        # A second worker might be killed between making its folder and starting the launcher that
        # removes it. Such a folder is left for the next judge.
        words = (*stress_words(scene, once + SUM, 10**9), "-j", "1")
    with scene.start(*words) as judge:
        wait_until(lambda: processes_with(marker))
        judge.send_signal(number)
        assert judge.wait(30) == code
    wait_until(lambda: not processes_with(marker) and not processes_with(scene.env["TMPDIR"]), 20)
    wait_until(lambda: not os.listdir(scene.env["TMPDIR"]), 20)
