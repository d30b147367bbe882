"""A judge that is held up, by Ctrl-Z or by load, does not blame the programs that wait for it."""

import json
import os
import signal
import time

import pytest

from tests.support import processes_with, wait_until

pytestmark = pytest.mark.usefixtures("either_executor")

pytestmark = pytest.mark.slow


def verdict_after_a_pause(ws, statement, seconds):
    """The solution runs the statement only once the judge is suspended."""
    marker = f"100.{os.getpid()}3"
    ws.write(
        "a.py", f"import subprocess, sys, time\nsubprocess.run(['sleep', '{marker}'])\n{statement}"
    )
    with ws.start("submit", "p", "a.py", "--json", "--time-limit", "0.5") as judge:
        [gate] = wait_until(lambda: processes_with(f"sleep\0{marker}"))
        judge.send_signal(signal.SIGSTOP)
        os.kill(gate, signal.SIGKILL)
        time.sleep(seconds)
        judge.send_signal(signal.SIGCONT)
        return json.loads(judge.communicate(timeout=60)[0])["results"][0]["verdict"]


def test_a_solution_may_wait_for_its_stderr_to_be_read(ws):
    assert verdict_after_a_pause(ws.problem(), "sys.stderr.write('x' * 10**7); print(3)", 3) == "AC"


def test_a_solution_may_wait_for_an_interactor_that_is_held_up(ws):
    beside = {"i.py": "import sys; input(); sys.stderr.write('x' * 10**7); print('bye')"}
    ws.problem("interactor: i.py", beside=beside)
    assert verdict_after_a_pause(ws, "print(3, flush=True); input()", 3) == "AC"


def test_sleeping_still_counts(ws):
    assert verdict_after_a_pause(ws.problem(), "time.sleep(4); print(3)", 4) == "TLE"
