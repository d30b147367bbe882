import os
import shlex
import shutil
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from wcwidth import wcswidth

from judge.model.hints import HintKind
from tests.cli.terminal import on_terminal
from tests.support import ROOT, SUM, need, wait_until


@pytest.mark.parametrize("kind", ["standard", "checker", "interactive"])
def test_a_new_problem_works(ws, kind):
    ws.judge("new", "first", "--kind", kind)
    assert ws.verdicts(code=0) == {"reference.py": "AC"}
    assert "exists already" in ws.refusal("new", "first")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["rnu"], "Did you mean 'run'?"),
        (["run", "q"], "neither a problem nor a folder"),
        (["run", "-j", "0"], "from 1 to"),
        (["run", "--time-limit", "soon"], "such as 2"),
        (["run", "--test", "nothing"], "no test of p fits"),
        (["run", "--junit", "problems"], "is a folder"),
        (["submit", "p", "b.py"], "no such file"),
        (["submit", "p", "problems/p/problem.yaml"], "--language"),
        (["submit", "p", "solutions/p/a.py", "--language", "pyton"], "Did you mean 'python'?"),
        (["new", "../out"], "not a usable id"),
        (["-C", "nowhere", "run"], "no such folder"),
        (["add-test", "p", "--input", "solutions/p/a.py"], "--output"),
        (["add-test", "p", "--name", "1", "--output", os.devnull], "exists already"),
        (["add-test", "p", "--name", "../x", "--output", os.devnull], "not a usable"),
        (["add-test", "p", "--output", os.devnull], "is empty"),
    ],
)
def test_bad_usage(ws, words, message):
    assert message in ws.problem(solutions={"a.py": SUM}).refusal(*words)


def test_any_folder_of_tests_will_do(ws):
    ws.files("my [tests]", {"1.in": "1 2", "1.out": "3.001"})
    assert ws.submit(SUM, problem="my [tests]")["verdict"] == "WA"
    assert ws.submit(SUM, "--tolerance", "0.01", problem="./my [tests]/")["verdict"] == "AC"


def test_the_workspace_is_found_from_below_and_the_id_wins(ws):
    ws.problem(solutions={"a.py": SUM}).files("deep/p", {"1.in": "", "1.out": "other"})
    assert "1/1" in ws.judge("-C", "deep", "run", "p").stdout


def test_json_keeps_the_order_of_the_arguments(ws):
    ws.problem().files(".", {"z.py": "import time; time.sleep(0.3)", "a.py": SUM})
    report = ws.json("submit", "p", "z.py", "a.py", code=1)
    assert (report["format"], report["ok"]) == (1, False)
    assert [(r["solution"], r["score"]) for r in report["results"]] == [("z.py", 0), ("a.py", 100)]
    fields = {"name", "verdict", "time_s", "wall_s", "memory_mib", "message"}
    assert fields <= set(report["results"][0]["tests"][0])


def test_json_has_the_hints_of_tests_and_of_solutions(ws):
    ws.problem(tests={"1": ("", "YES\n")})
    test = ws.test("print('yes')")
    [hint] = test["hints"]
    assert hint["kind"] == "letter-case" and test["message"].endswith("\n" + hint["text"])
    result = ws.submit("print(open('input.txt').read())")
    [hint] = result["hints"]
    assert hint["kind"] == "named-files" and hint["text"] in result["message"]
    result = ws.submit("print('YES')")
    assert result["hints"] == result["tests"][0]["hints"] == []


def test_every_kind_of_hint_is_in_the_manual():
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert [kind for kind in HintKind if f"`{kind.value}`" not in manual] == []


def test_junit_fails_only_the_unexpected(ws):
    solutions = {"a.py": SUM, "expected.py": "", "wrong.py": "print('<\\x00&')", "broken.py": "("}
    ws.problem("expect: {expected.py: WA}", solutions=solutions)
    ws.judge("run", "--junit", "out/j.xml", code=1)
    root = ElementTree.parse(ws.root / "out/j.xml").getroot()
    failing = {suite.get("name") for suite in root if suite.get("failures") == "1"}
    assert (failing, root.get("tests")) == ({"p/wrong.py", "p/broken.py"}, "4")


def test_keep_copies_only_what_passes_and_never_overwrites(ws):
    ws.problem(solutions={"a.py": "# older"}).files(".", {"a.py": SUM, "b.py": ""})
    for _ in range(2):
        ws.judge("submit", "p", "a.py", "b.py", "--keep", code=1)
    kept = {path.name: path.read_text() for path in (ws.root / "solutions/p").iterdir()}
    assert kept == {"a.py": "# older", "a-2.py": SUM}


def test_a_failure_is_explained_and_can_be_run_again(ws):
    tests = {str(n): (f"{n} 1\n", f"{n + 1}\n") for n in range(50)} | {
        "it's [x]": ("5 5\n", "7 10\n")
    }
    ws.problem(tests=tests).write("my sol.py", f"import sys; print('note', file=sys.stderr)\n{SUM}")
    shown = ws.judge("submit", "p", "my sol.py", "--time-limit", "3", code=1).stdout
    assert "(50 tests)" in shown
    assert (
        "input\n  1 │ 5 5\nexpected\n  1 │ 7 10\n      ^\noutput\n  1 │ 10\n      ^\nstderr\n  note"
        in shown
    )
    command = shlex.split(shown.split("Run this test again:\n")[1].splitlines()[0])
    again = ws.judge(*command[3:], code=1).stdout
    assert "0/1 passed" in again and "3 s" in again


def test_tables_fit_and_align_with_wide_characters(ws):
    solutions = {"풀이.py": SUM, "连连看" * 20 + ".py": "", "plain.py": SUM}
    ws.problem("title: " + "뿌요" * 50, solutions=solutions)
    lines = ws.judge("run", code=1).stdout.splitlines()
    assert max(map(wcswidth, lines)) <= 80
    assert len({wcswidth(line.split("python")[0]) for line in lines if "python" in line}) == 1


@pytest.mark.slow
def test_colour_and_progress_only_on_a_terminal(ws):
    ws.problem(solutions={"a.py": f"import time; time.sleep(1)\n{SUM}"})
    ws.env["TERM"] = "xterm"
    assert "\x1b" not in ws.judge("run").stdout
    shown = on_terminal(ws, "run")
    assert "\x1b[32m" in shown and "0/1" in shown
    ws.env["NO_COLOR"] = "1"
    assert "\x1b[32m" not in on_terminal(ws, "run")


def test_add_test_from_a_pipe_a_file_and_a_paste(ws):
    ws.problem("input: 'a: 1..9, b: 1..9'", solutions={"reference.py": SUM, "three.py": "print(3)"})
    assert "three.py: WA" in ws.judge("add-test", "p", stdin="4 5\n").stdout
    ws.write("edge.txt", "2 1\r\n")
    for _ in range(2):
        assert "no stored solution" in ws.judge("add-test", "p", "--input", "edge.txt").stdout
    assert "Ctrl-D" in on_terminal(ws, "add-test", "p", "--name", "a/b", typed=b"9 9\n\x04")
    folder = ws.root / "testcases/p"
    answers = {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.out")}
    assert answers == {
        **dict.fromkeys(["1.out", "edge.out", "edge-2.out"], "3\n"),
        "added-1.out": "9\n",
        "a/b.out": "18\n",
    }
    assert "line 1, value 2: b = 0, expected 1..9" in ws.refusal("add-test", "p", stdin="1 0\n")


def test_add_test_adds_nothing_if_the_reference_fails(ws):
    ws.problem(solutions={"reference.py": SUM})
    assert "reference.py fails" in ws.refusal("add-test", "p", stdin="x\n")


def test_watch_judges_each_save_with_failures_first(ws, tmp_path):
    ws.problem(tests={"1": ("1 2", "3"), "2": ("2 2", "4")}).write("a.py", "print(3)")
    log = tmp_path / "log"

    def after_round(number):
        wait_until(lambda: log.read_text().count("watching") >= number)
        return log.read_text().split("watching")[number - 1]

    with log.open("w") as file, ws.start("submit", "p", "a.py", "--watch", stdout=file) as judge:
        assert "1/2 passed" in after_round(1)
        ws.write("draft", SUM).rename(ws.root / "a.py")
        assert "failed before, now AC: 2" in after_round(2)
        ws.write("draft", "titel: x").rename(ws.root / "problems/p/problem.yaml")
        assert "unknown key" in after_round(3)
        judge.send_signal(signal.SIGTERM)
        assert judge.wait(20) == 130


def test_make_passes_any_path_as_it_is(ws):
    need("make")
    ws.problem(solutions={"reference.py": SUM}).files(".", {"it's $a; `b`.py": SUM, "i n": "2 2"})
    shutil.copy(ROOT / "Makefile", ws.root)
    ws.files(".", {"pyproject.toml": "", ".venv/.installed": ""})
    ws.write(".venv/bin/judge", f'#!/bin/sh\nexec {sys.executable} -m judge "$@"\n').chmod(0o755)
    ws.command = ["make"]
    assert "AC (accepted)" in ws.judge("submit", "P=p", "FILE=it's $a; `b`.py").stdout
    assert "answers: 4" in ws.judge("add-test", "P=p", "IN=i n").stdout
    assert "2/2" in ws.judge("judge").stdout


@pytest.mark.slow
def test_the_wheel_holds_all_that_the_package_needs(ws, tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "judge", source / "judge", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    install = ["install", "-qq", "--no-deps", "--no-compile", "--target", tmp_path / "lib", source]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def contents(folder):
        return {path.relative_to(folder) for path in (folder / "judge").rglob("*")}

    assert contents(tmp_path / "lib") == contents(source)
    ws.command, ws.env = [tmp_path / "lib/bin/judge"], {"PYTHONPATH": str(tmp_path / "lib")}
    ws.judge("new", "first")
    assert ws.verdicts(code=0) == {"reference.py": "AC"}


def test_keep_takes_a_files_headers_along(ws):
    need("gcc")
    ws.problem().write("q.h", '#define Q "3"')
    ws.submit('#include "q.h"\nint main() { __builtin_puts(Q); }', "--keep", name="mine.c")
    assert ws.verdicts() == {"mine": "AC"}


def test_a_subtask_can_be_given_its_first_test(ws):
    ws.problem("subtasks: [{name: s, points: 9, tests: 's/*'}]", {}, {"reference.py": SUM})
    ws.judge("add-test", "p", "--name", "s/1", stdin="1 1\n")
    assert ws.scores() == {"reference.py": 9}
