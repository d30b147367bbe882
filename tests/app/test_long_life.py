"""What a session must bear when it lives as long as a server does."""

import gc
import os
import shutil
import signal
import tracemalloc

import pytest

import judge
from judge.sandbox.launcher import procfs
from tests.support import burn, wait_until

RIGHT = judge.Source("print(3)", "python")
ONE_TEST = [("", "3")]


def open_descriptors():
    gc.collect()
    return len(os.listdir("/proc/self/fd"))


@pytest.mark.parametrize("mishap", ["launchers killed", "folders cleaned"])
def test_an_idle_sessions_mishap_costs_no_job(tmp_path, monkeypatch, mishap):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    problem, others = judge.make_problem(ONE_TEST), set(procfs.descendants(os.getpid()))
    with judge.Session(jobs=1) as session:
        assert session.judge(problem, RIGHT).ok
        if mishap == "folders cleaned":
            for folder in tmp_path.iterdir():
                shutil.rmtree(folder)
        else:
            launchers = set(procfs.descendants(os.getpid())) - others
            for pid in launchers:
                os.kill(pid, signal.SIGKILL)
            wait_until(
                lambda: all(procfs.state(f"/proc/{pid}") in (b"Z", b"") for pid in launchers)
            )
        assert session.judge(problem, RIGHT).ok


def test_a_finished_future_holds_no_descriptor():
    problem = judge.make_problem(ONE_TEST, checker=judge.Source("pass", "python"))
    with judge.Session(jobs=1) as session:
        kept, counts = [], []
        for _ in range(30):
            kept.append(session.submit(problem, RIGHT, on_event=lambda _: None))
            assert kept[-1].result().ok
            counts.append(open_descriptors())
    assert counts[-1] < counts[4] + 10


@pytest.mark.slow
def test_memory_does_not_grow_with_the_folders_of_submissions(ws):
    problem, held = judge.make_problem(ONE_TEST), []
    tracemalloc.start()
    with judge.Session(jobs=1) as session:
        for number in range(1, 257):
            assert session.judge(problem, ws.write(f"{number}/a.py", "print(3)")).ok
            if number % 128 == 0:
                gc.collect()
                held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] - held[0] < 128 * 1000


def test_a_helping_worker_turns_to_a_waiting_job():
    slow_program, judged = judge.Source("import time; time.sleep(0.2); print(3)", "python"), []
    with judge.Session(jobs=2) as session:
        slow = session.submit(
            judge.make_problem(ONE_TEST * 300), slow_program, on_event=judged.append
        )
        wait_until(lambda: len(judged) > 3)
        assert session.judge(judge.make_problem(ONE_TEST), RIGHT).ok
        assert slow.cancel() and len(judged) < 200


def test_a_run_near_the_limit_does_not_wait_for_a_sleeping_stranger():
    with judge.Session(jobs=2) as session:
        sleep = judge.Source("import time; time.sleep(999)", "python")
        sleeper = session.submit(judge.make_problem(ONE_TEST, time_limit=100), sleep)
        near = judge.Source(burn(0.52) + "print(3)", "python")
        result = session.judge(judge.make_problem(ONE_TEST, time_limit=0.5), near)
        assert result.tests[0].close_to_limit and sleeper.cancel()
