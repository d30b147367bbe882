"""A computation in another process gives what it would give here, and never outlives its use."""

import math
import os
import signal
import sys
import threading
import time
from functools import partial

import psutil
import pytest

from judge.format.budget import OutOfBudgetError
from judge.format.generate.proposer import Wish
from judge.format.worst_cases.arrays import Sorted
from judge.model.errors import JudgeError, UsageError
from judge.stress import apart
from judge.stress.apart import computed_apart
from judge.stress.format_work import is_read_back, made_input
from tests.format.test_format import parsed
from tests.support import started, wait_until


def never():
    return math.inf


@pytest.mark.parametrize("family", [None, Sorted])
def test_an_input_is_the_same_as_one_that_is_made_here(family):
    format = parsed("n: 1..900\na[n]: 1..10^9\ntree n\nrepeat 9: w: /[a-z]+-[0-9]/")
    make = partial(made_input, format, 7, Wish(500), family, None)
    data = computed_apart(make, never)
    assert data == make()
    assert computed_apart(partial(is_read_back, format, data), never)
    assert not computed_apart(partial(is_read_back, format, data + b"1\n"), never)


def test_a_users_file_in_the_current_folder_is_not_imported(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert computed_apart(os.getpid, never) != os.getpid()


def test_a_format_without_inputs_gives_its_own_error():
    format = parsed("n: 1..9 where n*n == 2")
    with pytest.raises(UsageError, match="found no input that satisfies it"):
        computed_apart(partial(made_input, format, 0, Wish(5), None, None), never)


def test_a_process_that_dies_is_a_judge_error():
    with pytest.raises(JudgeError, match="status 9"):
        computed_apart(partial(os._exit, 9), never)
    with pytest.raises(JudgeError, match="out of memory"):
        computed_apart(partial(signal.raise_signal, signal.SIGKILL), never)


def test_the_process_ends_when_the_deadline_is_brought_forward():
    before = psutil.Process().children()
    deadlines = iter([math.inf, math.inf, -math.inf])
    with pytest.raises(OutOfBudgetError):
        computed_apart(partial(time.sleep, 600), deadlines.__next__)
    assert set(psutil.Process().children()) <= set(before)


def test_the_deadline_holds_while_every_slot_is_taken(monkeypatch):
    monkeypatch.setattr(apart, "_PROCESS_SLOTS", threading.Semaphore(0))
    with pytest.raises(OutOfBudgetError):
        computed_apart(os.getpid, lambda: -math.inf)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_process_ends_when_the_judge_is_killed():
    script = (
        "import functools, math, time; from judge.stress.apart import computed_apart;"
        "computed_apart(functools.partial(time.sleep, 600), lambda: math.inf)"
    )
    with started([sys.executable, "-c", script]) as judge:
        [process] = wait_until(psutil.Process(judge.pid).children)
        judge.kill()
    wait_until(lambda: has_ended(process))
