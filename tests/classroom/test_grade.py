import contextlib
import csv
import glob
import json
import re
import resource
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import unicodedata
import zipfile
import zlib

import pytest

from judge.bulk.store import open_store
from tests.support import JUDGE, ROOT, SUM, need, started, wait_until

TESTS = {"sample-1": ("1 2\n", "3\n"), "secret-name": ("31337 1\n", "31338\n")}


def grade(ws, *options, path="class", code=0):
    return ws.json("grade", path, "--out", "out", *options, code=code)


def marks(ws, out="out"):
    with open(ws.root / out / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def stored(ws):
    if not (ws.root / "out/results.sqlite").exists():
        return 0
    with contextlib.closing(sqlite3.connect(ws.root / "out/results.sqlite")) as connection:
        try:
            return connection.execute("SELECT count(*) FROM results").fetchone()[0]
        except sqlite3.OperationalError:
            return 0


def slow_class(ws, size):
    sources = (
        f"import os, time; time.sleep(0.05); os.write(2, os.urandom(1900).hex().encode())\n{SUM if n % 3 else 'print(3)'} # {n}"
        for n in range(size)
    )
    ws.problem("scoring: sum", TESTS).files(
        "class", {f"s{n}/p.py": s for n, s in enumerate(sources)}
    )


def test_every_student_has_a_row_and_every_zero_a_reason(ws):
    handed_in = {
        "good/P.PY": SUM,
        "good/p.txt": "notes",
        unicodedata.normalize("NFD", "김철수/hw1/p.py"): SUM,
        "project/p/main.py": "import lib",
        "project/p/lib.py": SUM,
        "broken/p.py": "(",
        "absent/other.py": SUM,
        "word/p.docx": "",
        "two/p.py": SUM,
        "two/old/p.py": SUM + " # old",
        "junk.zip": "not a zip",
        "=1+1/p.py": "while True: pass",
    }
    ws.problem("time_limit: 0.2", TESTS, {"reference.py": SUM}).files("class/wrapper", handed_in)
    (ws.root / "class/wrapper/linker").mkdir()
    (ws.root / "class/wrapper/linker/p.py").symlink_to(ws.root / "solutions/p/reference.py")
    with zipfile.ZipFile(ws.root / "class/wrapper/zipped.zip", "w") as archive:
        archive.writestr("hw/p.py", SUM)
    results = {each["student"]: each for each in grade(ws, code=2)["results"]}
    assert {name for name, each in results.items() if each["score"]} == {
        "good",
        "김철수",
        "project",
        "zipped",
    }
    reasons = {
        "broken": "SyntaxError",
        "absent": "no file",
        "word": "unknown language",
        "two": "several candidate",
        "junk": "neither a folder nor a zip",
        "linker": "is a link",
    }
    assert [name for name, words in reasons.items() if words not in results[name]["message"]] == []
    assert (ws.root / "out/grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,p,total\r\n")
    assert ["junk", "", ""] in marks(ws)
    assert ["김철수", "100", "100"] in marks(ws) and ["'=1+1", "0", "0"] in marks(ws)
    assert len(list((ws.root / "out/feedback").iterdir())) == len(results) == len(marks(ws)) - 1


def test_a_zip_of_single_files_with_legacy_names(ws):
    ws.problem(tests=TESTS).problem(name="other")
    names = ["hw/XXXXXX.py", "hw/lee/main.py", "__MACOSX/hw/._a.py", "../escaped.py"]
    with zipfile.ZipFile(ws.root / "class.zip", "w") as archive:
        for name in names:
            archive.writestr(name, SUM)
    ws.write(
        "class.zip",
        (ws.root / "class.zip").read_bytes().replace(b"XXXXXX", "김철수".encode("cp949")),
    )
    grade(ws, "--problem", "p", path="class.zip")
    assert marks(ws) == [["student", "p", "total"], ["lee", "100", "100"], ["김철수", "100", "100"]]


def test_feedback_leaks_nothing_of_a_hidden_test(ws):
    spy = "import sys; n = int(input().split()[0]); print(f'<b>{n}'); print(n, file=sys.stderr); exit(n % 200 - 1)"
    ws.problem(tests=TESTS).write("class/spy/p.py", spy)
    grade(ws)
    page = (ws.root / "out/feedback/spy.html").read_text().partition("<body>")[2]
    assert "&lt;b&gt;1" in page and "<b>1" not in page and ">runtime error<" in page
    assert re.findall("3133|secret-name|136", page) == []


def test_only_what_changed_is_judged_again(ws):
    ws.problem(tests=TESTS).files("class", {"a/p.py": SUM, "b/p.py": "print(3)"})
    changes = [
        ("problems/p/statement.md", "words", 2),
        ("problems/p/problem.yaml", "title: New", 0),
        ("class/b/p.py", "print(4)", 1),
        ("testcases/p/sample-1.in", "2 1\n", 2),
        ("problems/p/problem.yaml", "time_limit: 3", 2),
        ("judge.yaml", "languages: {python: {flags: -O}}", 2),
    ]
    for name, content, judged in changes:
        ws.write(name, content)
        assert grade(ws)["judged"] == judged, name


def test_what_is_not_the_students_fault_is_blank_and_never_reused(ws):
    ws.problem("checker: c.py", beside={"c.py": "exit(3)"}).write("class/a/p.py", SUM)
    assert [grade(ws, code=3)["judged"] for _ in range(2)] == [1, 1]
    assert marks(ws)[1] == ["a", "", ""]
    ws.problem().files(
        ".", {"class/b/p.cpp": "", "judge.yaml": "languages: {cpp: {program: absent}}"}
    )
    assert "absent is not installed" in ws.judge("grade", "class", "--out", "out", code=2).stderr
    assert marks(ws)[1:] == [["a", "100", "100"], ["b", "", ""]]


def test_it_wants_the_sandbox(ws):
    ws.problem().write("class/a/p.py", SUM)
    ws.env["JUDGE_WITHHOLD"] = "landlock"
    assert "--no-sandbox" in ws.refusal("grade", "class", "--out", "out")
    assert grade(ws, "--no-sandbox")["ok"]


@pytest.mark.slow
@pytest.mark.parametrize("mishap", ["kill -9", "no more room"])
def test_it_carries_on(ws, mishap):
    slow_class(ws, 24)
    ws.judge("grade", "class", "--out", "whole")
    if mishap == "kill -9":
        with ws.start("grade", "class", "--out", "out"):
            wait_until(lambda: stored(ws) >= 3)
    else:
        ws.env["PYTHONDONTWRITEBYTECODE"] = "1"  # under the limit, Python would keep half a .pyc
        limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))  # noqa: E731
        with ws.start("grade", "class", "--out", "out", preexec_fn=limit) as judge:
            assert "same command again" in judge.communicate()[0]
    assert 0 < grade(ws)["reused"] < 24
    assert marks(ws) == marks(ws, "whole")


def test_a_gradebook_of_version_1_opens_whole(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "results.sqlite")) as connection:
        connection.executescript((ROOT / "tests/fixtures/gradebook-1.sql").read_text())
    with open_store(tmp_path) as store:
        result, graded = store.get("ann", "p")
    assert (graded, result.score, result.subtasks[0].name) == (True, 50, "all")
    assert result.first_failure.evidence.expected.lines == ("4",)


def test_a_gradebook_of_version_2_opens_whole(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "results.sqlite")) as connection:
        connection.executescript((ROOT / "tests/fixtures/gradebook-2.sql").read_text())
    with open_store(tmp_path) as store:
        results = {name: store.get(name, "p").result for name in ("ann", "bob", "cy", "di")}
    scores = [(each.verdict.value, each.score) for each in results.values()]
    assert scores == [("WA", 40), ("AC", 100), ("CE", 0), ("SKIP", 0)]
    assert [(each.name, each.score) for each in results["ann"].subtasks] == [
        ("small", 40),
        ("large", 0),
    ]
    assert "251" in results["ann"].first_failure.evidence.expected.lines
    assert "SyntaxError" in results["cy"].message


def test_a_result_is_stored_with_the_fields_of_version_2(ws):
    def fields(connection):
        query = "SELECT details FROM results WHERE student = 'ann'"
        result = json.loads(zlib.decompress(connection.execute(query).fetchone()[0]))
        return set(result), set(result["tests"][0])

    ws.problem().write("class/ann/p.py", f"print('Enter two numbers:')\n{SUM}")
    grade(ws)
    with (
        contextlib.closing(sqlite3.connect(":memory:")) as released,
        contextlib.closing(sqlite3.connect(ws.root / "out/results.sqlite")) as written,
    ):
        released.executescript((ROOT / "tests/fixtures/gradebook-2.sql").read_text())
        assert fields(written) == fields(released)


def test_a_judge_with_other_code_judges_again(ws, tmp_path):
    ws.problem().write("class/a/p.py", SUM)
    copy = shutil.copytree(ROOT / "judge", tmp_path / "copy/judge")
    assert grade(ws)["judged"] == 1
    ws.command, ws.env["PYTHONPATH"] = JUDGE, str(copy.parent)
    assert grade(ws)["judged"] == 0
    with open(copy / "checking/compare.py", "a") as file:
        file.write("# a fix\n")
    assert grade(ws)["judged"] == 1


def test_installing_a_missing_library_judges_again(ws, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    ws.problem().write("class/a/p.py", f"import rare_library\n{SUM}")
    ws.write("judge.yaml", f"languages: {{python: {{program: {tmp_path}/venv/bin/python}}}}")
    grade(ws)
    assert marks(ws)[1] == ["a", "0", "0"]
    next(tmp_path.glob("venv/lib/*/site-packages")).joinpath("rare_library.py").touch()
    grade(ws)
    assert marks(ws)[1] == ["a", "100", "100"]


def test_a_run_that_the_wall_clock_stopped_is_not_reused(ws):
    ws.problem("time_limit: 0.2")
    ws.files("class", {"a/p.py": "import time; time.sleep(60)", "b/p.py": "while True: pass"})
    assert [grade(ws)["judged"] for _ in range(2)] == [2, 1]


@pytest.mark.parametrize("name", ["testcases/p/1.out", "problems/p/c.py"])
def test_an_edit_during_grading_leaves_no_result_under_the_old_fingerprint(ws, name):
    checker = "import sys; exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())"
    ws.problem("checker: c.py", beside={"c.py": checker})
    ws.files(
        "class", {f"s{n}/p.py": f"import time; time.sleep(0.3)\n{SUM} # {n}" for n in range(8)}
    )
    original = (ws.root / name).read_bytes()
    with ws.start("grade", "class", "--out", "out", "-j", "1") as judge:
        wait_until(lambda: stored(ws) >= 1)
        ws.write(name, "exit(1)\n")
        assert "edited while" in judge.communicate()[0]
    ws.write(name, original)
    assert grade(ws)["reused"] >= 1
    assert [row[1] for row in marks(ws)[1:]] == ["100"] * 8


def test_a_gradebook_from_the_future_is_left_alone(ws):
    ws.problem().files(".", {"class/a/p.py": SUM, "out/results.sqlite": ""})
    with contextlib.closing(sqlite3.connect(ws.root / "out/results.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    assert "newer judge" in ws.refusal("grade", "class", "--out", "out")


@pytest.fixture
def cluster(ws, tmp_path):
    """A real scheduler on loopback. Gives its address, and a way to start workers."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": tmp_path}
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", tmp_path / "scheduler.json"]
    with contextlib.ExitStack() as stack:
        stack.enter_context(started([need("dask"), "scheduler", "--port", "0", *common], **quiet))
        announced = lambda: common[-1].exists() and common[-1].read_text().endswith("}")  # noqa: E731
        wait_until(announced)
        address = json.loads(common[-1].read_text())["address"]

        def workers(*environments):
            from distributed import Client

            command = [
                "dask",
                "worker",
                "--nthreads",
                "1",
                "--no-nanny",
                "--local-directory",
                tmp_path,
                *common,
            ]
            processes = [
                stack.enter_context(started(["env", *each, *command], **quiet))
                for each in environments
            ]
            with Client(address) as client:
                client.wait_for_workers(len(processes), timeout=90)
            return processes

        yield address, workers


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_marks(ws, cluster):
    address, workers = cluster
    slow_class(ws, 24)
    checker = "import sys, same; exit(same.read(sys.argv[2]) != same.read(sys.argv[3]))"
    ws.problem(
        "scoring: sum\nchecker: c.py",
        TESTS,
        beside={"c.py": checker, "same.py": "def read(p): return open(p).read()"},
    )
    ws.judge("grade", "class", "--out", "local")
    doomed, _ = workers([], [])
    with ws.start("grade", "class", "--out", "out", "--scheduler", address) as judge:
        wait_until(lambda: stored(ws) >= 2 or judge.poll() is not None)
        shutil.rmtree(ws.root / "testcases")  # the workers have their own copy
        doomed.kill()
        assert stored(ws) < 24
        said = judge.communicate(timeout=120)[0]
    assert judge.returncode == 0, said
    assert marks(ws) == marks(ws, "local")


@pytest.mark.slow
def test_a_workers_warning_reaches_the_teacher_once(ws, cluster):
    address, workers = cluster
    ws.problem("checker: {program: c.py, protocol: testlib}", beside={"c.py": "print(0)"})
    ws.files("class", {"a/p.py": SUM, "b/p.py": SUM})
    workers([])
    said = ws.judge("grade", "class", "--out", "out", "--scheduler", address).stderr
    assert said.count("protocol: cms") == 1


@pytest.mark.slow
def test_unfit_workers_cost_no_student_a_mark(ws, cluster):
    address, workers = cluster
    ws.problem().files(".", {"class/a/p.py": SUM, "class/b/p.cpp": ""})
    ws.write("judge.yaml", "languages: {cpp: {program: absent}}")
    workers([], ["JUDGE_WITHHOLD=landlock"])
    said = ws.judge("grade", "class", "--out", "out", "--scheduler", address, code=2).stderr
    assert "without Landlock" in said and "no worker can run C++" in said
    assert marks(ws)[1:] == [["a", "100", "100"], ["b", "", ""]]


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_nothing_on_a_worker_after_the_next(ws, cluster, tmp_path, number):
    import psutil

    address, workers = cluster
    slow_class(ws, 40)
    ws.write("one/a/p.py", SUM)
    [worker] = workers([])
    processes = psutil.Process(worker.pid).children
    before = processes(recursive=True)
    # Unlike `Path.glob`, `glob.glob` passes over the folders that the worker removes meanwhile.
    copied_tests = f"{tmp_path}/**/judge-temporary-*/content/*/tests/0.in"
    with ws.start("grade", "class", "--out", "out", "--scheduler", address) as judge:
        wait_until(lambda: stored(ws) >= 1)
        assert glob.glob(copied_tests, recursive=True)
        judge.send_signal(number)
        judge.wait()
    ws.judge("grade", "one", "--out", "next", "--scheduler", address)
    assert not glob.glob(copied_tests, recursive=True)
    wait_until(lambda: processes(recursive=True) == before)


def test_an_unreachable_scheduler(ws, monkeypatch):
    monkeypatch.setattr("judge.bulk.cluster._CONNECT_S", 1)
    ws.problem().write("class/a/p.py", SUM)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        assert "cannot reach" in ws.refusal(
            "grade", "class", "--out", "out", "--scheduler", address
        )


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["README.txt", "hw/p.py", "hw/al/p.py", "hw/bo/p.py"], ["al", "bo"]),
        (["al/src/p.py", "al/docs/notes.txt"], ["al"]),
        (["al/p/p.py", "al/p/brute.py", "bo/p.py", "bo/p/in.txt", "bo/old/p.py"], ["al", "bo"]),
        (["al/p.py", "bo/p.py", "earlier/results.sqlite"], ["al", "bo"]),
    ],
)
def test_untidy_layouts(ws, files, students):
    ws.problem().files("class", dict.fromkeys(files, SUM))
    grade(ws)
    assert marks(ws)[1:] == [[student, "100", "100"] for student in students]
