"""What `judge batch` does with whole files: pass@k, bad rows, carrying on, and a cluster."""

import gzip
import json
import os
import sqlite3
import subprocess
import sys

import pytest

from tests.classroom.test_grade import cluster, stored  # noqa: F401
from tests.datasets.test_sets import batch, lines
from tests.support import SUM, wait_until

PROBLEM = {"id": "a", "tests": [{"input": "1 2", "output": "3"}]}


def samples(*codes, task="a"):
    return lines({"task_id": task, "code": code} for code in codes)


def test_pass_at_k_and_the_order_of_results(ws):
    ws.write("p.gz", gzip.compress(lines([PROBLEM, PROBLEM | {"id": "b"}]).encode("utf-8-sig")))
    ws.write(
        "s.jsonl",
        samples(SUM, task="b") + samples("1", SUM, None, SUM, "") + samples(SUM, task="b"),
    )
    results, summary, said = batch(ws, "--k", "1,2,3", problems="p.gz")
    assert "".join(each["task_id"] for each in results) == "baaaaab"
    assert (summary["pass@1"], summary["pass@2"]) == pytest.approx((0.7, 0.85))
    assert "pass@3" not in summary
    assert "pass@3 is left out" in said


def test_mixed_up_files_are_refused(ws):
    ws.files(".", {"p.jsonl": lines([PROBLEM]), "results.jsonl": samples(SUM)})
    assert "problems first" in ws.refusal("batch", "results.jsonl", "p.jsonl", "--out", "out")
    assert "would replace" in ws.refusal("batch", "p.jsonl", "results.jsonl", "--out", ".")


def test_parquet(ws):
    pyarrow = pytest.importorskip("pyarrow")
    from pyarrow import parquet

    parquet.write_table(pyarrow.Table.from_pylist([PROBLEM]), ws.root / "p.parquet")
    ws.write("s.jsonl", samples(SUM, "1"))
    assert batch(ws, problems="p.parquet")[1]["verdicts"] == {"AC": 1, "WA": 1}


def test_a_bad_row_costs_only_itself(ws):
    ws.write("p.jsonl", "{oops\n" + lines([{"id": "b", "tests": [{}]}, PROBLEM]))
    ws.write("s.jsonl", samples(SUM) + "[\n" + samples(SUM, task="b") + samples(SUM, task="c"))
    results, summary, said = batch(ws, code=2)
    assert [each["verdict"] for each in results] == ["AC", "SKIP", "SKIP", "SKIP"]
    assert summary["pass@1"] == 1
    assert all(place in said for place in ("p.jsonl:1", "p.jsonl:2", "s.jsonl:2", "s.jsonl:4"))


def test_a_judge_error_is_no_failure_of_the_sample(ws):
    broken = {"id": "b", "official_tests": PROBLEM["tests"], "generated_checker": "1 / 0"}
    ws.write("p.jsonl", lines([PROBLEM, broken]))
    ws.write("s.jsonl", samples(SUM) + samples(SUM, task="b"))
    summary = batch(ws, code=3)[1]
    assert (summary["pass@1"], summary["problems"], summary["not_judged"]) == (1, 1, 1)


def test_a_changed_problem_is_judged_again(ws):
    ws.files(".", {"p.jsonl": lines([PROBLEM]), "s.jsonl": samples(SUM)})
    assert [batch(ws)[1]["judged"] for _ in range(2)] == [1, 0]
    ws.write("p.jsonl", lines([PROBLEM]).replace('"3"', '"4"'))
    assert batch(ws)[1]["pass@1"] == 0


@pytest.mark.slow
def test_carries_on_after_a_kill(ws):
    codes = [f"import time; time.sleep(0.1); print({n % 4})" for n in range(80)]
    ws.files(".", {"p.jsonl": lines([PROBLEM]), "s.jsonl": samples(*codes)})

    def has_rows():
        try:
            book = sqlite3.connect(f"file:{ws.root}/out/results.sqlite?mode=ro", uri=True)
            return book.execute("SELECT count(*) FROM results").fetchone()[0]
        except sqlite3.Error:
            return False

    with ws.start("batch", "p.jsonl", "s.jsonl", "--out", "out"):
        wait_until(has_rows)
    summary = batch(ws)[1]
    assert 0 < summary["reused"] < 80
    assert summary["verdicts"] == {"WA": 60, "AC": 20}


@pytest.mark.slow
def test_a_worker_that_joins_late_with_another_version_judges_nothing(ws, cluster):  # noqa: F811
    address, workers = cluster
    workers([])
    ws.write("old/sitecustomize.py", "import judge; judge.__version__ = '0.9'")
    codes = [f"import time; time.sleep(0.4); print(3) # {n}" for n in range(40)]
    ws.files(".", {"p.jsonl": lines([PROBLEM]), "s.jsonl": samples(*codes)})
    with ws.start("batch", "p.jsonl", "s.jsonl", "--out", "out", "--scheduler", address) as run:
        wait_until((ws.root / "out/results.sqlite").exists)
        workers([f"PYTHONPATH={ws.root / 'old'}"])
        said = run.communicate(timeout=200)[0]
    assert "it has judge 0.9" in said
    assert "40 AC" in said


@pytest.mark.slow
def test_on_a_cluster(ws, cluster):  # noqa: F811
    address, workers = cluster
    workers([])
    checked = {"id": "b", "official_tests": PROBLEM["tests"], "generated_checker": "print(1)"}
    ws.write("p.jsonl", lines([PROBLEM, checked]))
    ws.write("s.jsonl", samples(SUM, "1") + samples("print(9)", task="b"))
    assert [r["verdict"] for r in batch(ws, "--scheduler", address)[0]] == ["AC", "WA", "AC"]
    assert json.loads((ws.root / "out/summary.json").read_text())["format"] == 1


@pytest.mark.slow
def test_a_worker_that_joins_late_with_another_toolchain_judges_nothing(ws, cluster):  # noqa: F811
    address, workers = cluster
    for name in ("early", "late"):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", ws.root / name], check=True)
        (ws.root / name / "bin/snake").symlink_to("python")
    ws.write("judge.yaml", "languages: {python: {program: snake}}")
    next(ws.root.glob("late/lib/*/site-packages")).joinpath("library.py").touch()
    workers([f"PATH={ws.root}/early/bin:{os.environ['PATH']}"])
    codes = [f"import time; time.sleep(0.4); print(3) # {n}" for n in range(40)]
    ws.files(".", {"p.jsonl": lines([PROBLEM]), "s.jsonl": samples(*codes)})
    with ws.start("batch", "p.jsonl", "s.jsonl", "--out", "out", "--scheduler", address) as run:
        wait_until(lambda: stored(ws) >= 1 or run.poll() is not None)
        workers([f"PATH={ws.root}/late/bin:{os.environ['PATH']}"])
        said = run.communicate(timeout=200)[0]
    assert "another toolchain" in said
    assert "40 AC" in said


def test_a_sample_finds_only_the_common_modules_that_it_may_need_imported_already(ws):
    ws.write("p.jsonl", lines([{"id": "a", "tests": [{"input": "", "output": "nothing"}]}]))
    report = (
        "import sys; sys.exit(str([m for m in ('heapq', 'json', 'random') if m in sys.modules]))\n"
    )
    imports = ["", "import math", "from typing import List", "import random"]
    ws.write("s.jsonl", samples(*(report + line for line in imports)))
    loaded = [each["message"].split("; ")[-1] for each in batch(ws)[0]]
    assert loaded == ["[]", "['heapq']", "['heapq', 'json']", "['heapq', 'json', 'random']"]


def test_a_python_with_commands_of_its_own_runs_the_source(ws):
    ws.write("judge.yaml", "languages: {python: {run: '{program} -O {build}/{main}'}}")
    ws.write("p.jsonl", lines([PROBLEM]))
    ws.write("s.jsonl", samples(f"assert False\n{SUM}"))
    assert batch(ws)[1]["verdicts"] == {"AC": 1}
