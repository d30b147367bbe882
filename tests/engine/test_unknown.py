"""Where the judge cannot tell whether a solution is right, it says so and gives no verdict."""

import os
import signal
import subprocess

import pytest

import judge
from judge.model.unknown import Unknown
from tests.support import JUDGE, SUM, need, processes_with, wait_until

CMS_CHECKER = """
import sys
one, other = (open(path).read().split() for path in sys.argv[2:4])
print("1.0" if one == other else "0.0")
"""
PRINTS_MISMATCH = CMS_CHECKER.replace('"1.0"', '"Fine"').replace('"0.0"', '"Mismatch"')
NEVER_CALLED = "def check(output, answer):\n    return output == answer\n"
NEEDS_THE_OPTIMUM = """
import sys
output, answer = (open(path).read().split() for path in sys.argv[2:4])
if [str(len(output))] != answer:
    sys.exit("not optimal")
"""
SPLITS = """
import sys
parts = [int(x) for x in open(sys.argv[2]).read().split()]
if sum(parts) != int(open(sys.argv[1]).read()):
    sys.exit("the parts do not add up")
"""
SHORTEST = """
import sys
output, answer = (open(path).read().split() for path in sys.argv[2:4])
if len(output) > len(answer) or int(answer[0]) < 0:
    sys.exit("too long")
"""


@pytest.mark.parametrize(
    "checker", [CMS_CHECKER, "print(100)", "print('WRONG')", PRINTS_MISMATCH, NEVER_CALLED]
)
def test_a_checker_that_may_speak_another_protocol_gives_no_verdict(ws, checker):
    result = ws.problem("checker: c.py", beside={"c.py": checker}).submit("print(4)")
    assert (result["verdict"], result["unknown"]) == ("JE", "unclear-checker")
    assert "protocol" in result["message"] or "exit with 1" in result["message"]


def test_a_checker_that_prints_a_score_but_rejects_by_its_exit_code_is_believed(ws):
    ws.problem("checker: c.py", beside={"c.py": CMS_CHECKER + "sys.exit(one != other)"})
    assert [ws.submit(source)["verdict"] for source in (SUM, "print(4)")] == ["AC", "WA"]


def test_a_stated_protocol_is_believed(ws):
    ws.problem("checker: {program: c.py, protocol: testlib}", beside={"c.py": "print(1)"})
    assert ws.submit(SUM)["verdict"] == "AC"


def test_a_checker_that_prints_its_usage_has_rejected_nothing(ws):
    checker = "import argparse; argparse.ArgumentParser().parse_args()"
    result = ws.problem("checker: c.py", beside={"c.py": checker}).submit(SUM)
    assert (result["verdict"], result["unknown"]) == ("JE", "judge-error")


def test_a_checker_that_never_checks_is_named(ws):
    ws.problem("checker: c.py", None, {"a.py": SUM}, {"c.py": "import sys; open(sys.argv[2])"})
    assert "c.py also accepts nonsense" in ws.judge("run").stderr
    ws.problem("checker: c.py", {"1": ("3", "3")}, {"a.py": "print(3)"}, {"c.py": SPLITS})
    assert ws.judge("run").stderr == ""


@pytest.mark.parametrize(
    ("checker", "printed", "verdict", "unknown"),
    [
        (SPLITS, "1 3", "WA", None),
        (SPLITS, "1 4", "SKIP", "no-answer"),
        (SHORTEST, "1 1 1 1 1", "SKIP", "no-answer"),
        (SHORTEST, "", "SKIP", "no-answer"),
        (NEEDS_THE_OPTIMUM, "1 4", "SKIP", "no-answer"),
    ],
)
def test_without_an_answer_a_checker_can_reject_but_not_accept(
    ws, checker, printed, verdict, unknown
):
    tests = {"1": ("5",), "2": ("2", "2")}
    ws.problem("{checker: c.py, answers_optional: true}", tests, None, {"c.py": checker})
    test = ws.test(f"print({printed!r})")
    assert (test["verdict"], test["unknown"]) == (verdict, unknown)


@pytest.mark.parametrize(("answer", "verdict"), [("[1,\n 2]", "AC"), ("[1, 2", "JE"), ("", "JE")])
def test_an_answer_that_is_not_json_is_no_fault_of_the_solution(ws, answer, verdict):
    ws.problem("compare: json", {"1": ("", answer)})
    assert ws.submit("print([1, 2])")["verdict"] == verdict


@pytest.mark.parametrize("edit", ["replace", "remove"])
def test_a_test_that_is_edited_during_a_job_gives_no_verdict(ws, edit):
    ws.problem(tests={"1": ("1 2", "3"), "2": ("2 2", "4")})
    problem = judge.load_problem("p", ws.root)

    def edit_second_test(event):
        if isinstance(event, judge.TestJudged) and event.result.name == "1":
            if edit == "replace":
                ws.write("testcases/p/2.out", "10\n")
            else:
                (ws.root / "testcases/p/2.out").unlink()

    with judge.Session(jobs=1) as session:
        result = session.judge(problem, judge.Source(SUM, "python"), on_event=edit_second_test)
        assert (result.verdict, result.unknown) == ("JE", Unknown.TEST_CHANGED)
        ws.files("testcases/p", {"2.in": "5 5", "2.out": "10"})
        assert session.judge(problem, judge.Source(SUM, "python")).verdict == "AC"


def test_a_solution_that_somebody_kills_is_run_again(ws):
    marker = f"marker-{os.urandom(4).hex()}"
    waits = f"""
import os, sys
os.execv(sys.executable, [sys.executable, "-c", "import time; time.sleep(1); print(3)", "{marker}"])
"""
    ws.problem(solutions={"a.py": waits})
    with ws.start("run") as process:
        (victim,) = wait_until(lambda: processes_with(marker))
        os.kill(victim, signal.SIGKILL)
        assert process.wait() == 0, process.stdout.read()


def test_a_solution_that_kills_itself_gets_re(ws):
    assert ws.problem().submit("import os; os.kill(os.getpid(), 9)")["verdict"] == "RE"


def test_all_tests_can_be_run_after_a_tle():
    problem = judge.make_problem([("1", "1"), ("2", "2")], time_limit=0.1)
    source = judge.Source("n = input()\nwhile n == '1': pass\nprint(n)", "python")
    with judge.Session() as session:
        verdicts = [test.verdict for test in session.judge(problem, source, run_all=True).tests]
    assert verdicts == ["TLE", "AC"]


@pytest.mark.slow
@pytest.mark.parametrize("room", ["size=500k", "nr_inodes=6"])
def test_a_full_temporary_folder_is_the_machines_fault(ws, room):
    writes = """
import os
try:
    os.write(os.open("a.out", os.O_WRONLY | os.O_CREAT), b"3\\n" * 500_000)
except OSError:
    pass
"""
    ws.problem("io: {output: a.out}", {"1": ("", "3\n" * 500_000)}, {"a.py": writes})
    assert ws.verdicts() == {"a.py": "AC"}
    (ws.root / "tmp").mkdir()
    script = f'mount -t tmpfs -o {room} tmpfs tmp && TMPDIR=$PWD/tmp exec "$@" run --json -j1'
    namespace = [need("unshare"), "-m" if os.geteuid() == 0 else "-rm"]
    command = [*namespace, "sh", "-c", script, "sh", *JUDGE]
    done = subprocess.run(command, capture_output=True, text=True, **ws.options())
    assert done.returncode == 3, done.stdout + done.stderr
    assert '"unknown": "machine"' in done.stdout
