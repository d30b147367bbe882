"""Other systems, simulated by giving this one their known quirks."""

import os
import shutil
import sys

import pytest

from judge.sandbox.launcher import kernel
from judge.sandbox.linux import landlock
from tests.sandbox.test_machine import DEEP
from tests.support import JUDGE, ROOT, SUM, need

# Runs in the judge and in its launchers.
MACOS = """
import ctypes, os, resource, select, sys
from . import kernel

class Poll:
    def __init__(self, real=select.poll):
        self.events = real()
        self.poll, self.unregister = self.events.poll, self.events.unregister
    def register(self, descriptor, mask):
        if mask:
            self.events.register(descriptor, mask)

def proc_pid_rusage(pid, flavour, usage):
    with open(f"/proc/{pid}/statm") as file:
        usage[8] = int(file.read().split()[1]) * resource.getpagesize()

def setrlimit(kind, limits):  # a function pointer, for the launcher's list of calls
    return -1 if kind == resource.RLIMIT_STACK else real_setrlimit(kind, ctypes.c_void_p(limits))

real_setrlimit = kernel.libc.setrlimit
kernel.libc.setrlimit = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_void_p)(setrlimit)
select.poll, kernel.libc.proc_pid_rusage = Poll, proc_pid_rusage
del os.posix_spawn
from . import samplers
samplers.sys = type(sys)("sys")
samplers.sys.platform = "darwin"
"""


@pytest.fixture
def mac(ws, tmp_path):
    if sys.platform != "darwin":
        shutil.copytree(ROOT / "judge", tmp_path / "lib/judge")
        (tmp_path / "lib/judge/sandbox/launcher/__init__.py").write_text(MACOS)
        ws.command = JUDGE
        ws.env = {"PYTHONPATH": str(tmp_path / "lib"), "JUDGE_WITHHOLD": "linux"}
    return ws


def test_macos_gives_a_deep_stack(mac):
    need("gcc")
    source = DEEP.replace("500000", "150000")
    assert mac.problem().submit(source, name="a.c")["verdict"] == "AC"


def test_macos_stops_a_program_at_the_memory_limit(mac):
    source = "import sys, time; x = b'x' * (100 << 20); time.sleep(9); print('on', file=sys.stderr)"
    test = mac.problem("time_limit: 9\nmemory_limit: 64").test(source)
    assert (test["verdict"], test["stderr"]) == ("MLE", "")


def test_macos_sees_an_interactor_close_its_output(mac):
    talker = "import os; os.write(1, b'1 2'); os.close(1); exit(input() != '3')"
    mac.problem("interactor: i.py", beside={"i.py": talker})
    mac.write("a.py", "print(len(open(0).read().split()))")
    shown = mac.judge("submit", "p", "a.py", code=1).stdout
    assert "> 2" in shown and "run again" not in shown


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
def test_the_first_landlock_cannot_move_a_file(ws):
    solutions = {
        "rename.py": f"import os; os.mkdir('d'); open('a', 'w'); os.rename('a', 'd/a'); {SUM}",
        "move.py": f"import os, shutil; os.mkdir('d'); open('a', 'w'); shutil.move('a', 'd'); {SUM}",
    }
    assert ws.problem(solutions=solutions).verdicts() == {"move.py": "AC", "rename.py": "AC"}
    ws.env["JUDGE_WITHHOLD"] = "landlock=1"
    assert ws.verdicts() == {"move.py": "AC", "rename.py": "JE"}
    assert "Linux 5.19" in ws.submit(solutions["rename.py"])["message"]


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
def test_paths_on_9p_stay_open_while_their_rules_last(tmp_path, monkeypatch):
    def times_open():
        links = (f"/proc/self/fd/{number}" for number in os.listdir("/proc/self/fd"))
        return [os.path.realpath(link) for link in links].count(str(tmp_path))

    proc = os.open("/proc", os.O_PATH)
    assert kernel.file_system(proc) == 0x9FA0
    os.close(proc)
    rulesets = landlock.Rulesets(kernel.landlock_version())
    rulesets.descriptors((str(tmp_path),), (), 0)
    assert times_open() == 0
    monkeypatch.setattr(kernel, "file_system", lambda _: 0x01021997)
    for generation in (1, 2):
        rulesets.descriptors((str(tmp_path),), (), generation)
        assert times_open() == 1
    rulesets.close()
    assert times_open() == 0
