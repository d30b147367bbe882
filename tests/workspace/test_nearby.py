"""`judge FILE`: which tests belong to a source file."""

import json
import os

import msgpack
import pytest

from tests.cli.terminal import on_terminal, terminal
from tests.support import SUM, need

RIGHT, WRONG = ("1 2\n", "3\n"), ("1 2\n", "4\n")


def pairs(texts, *names):
    return {
        f"{name}.{end}": text
        for name in names
        for end, text in zip(("in", "out"), texts, strict=True)
    }


def cph(**more):
    tests = [{"id": 7, "input": "1 2\r\n", "output": "3"}]
    return {".cph/.a.py_0123abcd.prob": json.dumps({"tests": tests, **more})}


def judged(ws, *options, code=0, file="a.py"):
    done = ws.judge(file, "--json", *options, code=code)
    return {
        test["name"]: test["verdict"] for test in json.loads(done.stdout)["results"][0]["tests"]
    }


@pytest.fixture(autouse=True)
def sources(ws):
    ws.files(".", {"a.py": SUM, "b.cpp": "", "ab.py": "", **pairs(WRONG, "b1", "ab", "tests/b/1")})


@pytest.mark.parametrize(
    ("files", "names", "origin"),
    [
        (pairs(RIGHT, "a", "a1", "a-2", "A_big"), ["a", "a1", "a-2", "A_big"], "a*"),
        ({"a.in1": "1 2", "a.out1": "3"}, ["a1"], "a*"),
        (pairs(RIGHT, "samples/1"), ["1"], "samples/"),
        ({"input.txt": "1 2", "output.txt": "9", "expected.txt": "3"}, ["test"], "beside"),
        ({"a_1.in": "1 2", "a_1.ans": "3"}, ["a_1"], "a*"),
        ({"a_input0.txt": "1 2", "a_output0.txt": "3"}, ["a0"], "a*"),
        (
            {"a.testcases": msgpack.packb({0: {"input": "1 2", "output": "3"}})},
            ["a-1"],
            "a.testcases",
        ),
        (cph(), ["a-1"], ".cph/"),
        (pairs(RIGHT, "a/1"), ["1"], "a/"),
        (pairs(RIGHT, "tests/a/1"), ["1"], "tests/a/"),
        (pairs(RIGHT, "test/sample-1") | {"sample.py": ""}, ["sample-1"], "test/"),
        (pairs(RIGHT, "tests/1"), ["1"], "tests/"),
        (pairs(RIGHT, "tests/a1") | pairs(WRONG, "tests/b1"), ["a1"], "tests/a*"),
        (
            pairs(RIGHT, "1", "2") | {"a.out": b"\x7fELF", "a": b"\x7fELF", "LICENSE": ""},
            ["1", "2"],
            "beside",
        ),
        ({"input.txt": "1 2", "output.txt": "3", "notes.txt": ""}, ["test"], "beside"),
        (pairs(RIGHT, "testcases/a/1") | {"problems/a/problem.yaml": ""}, ["1"], "testcases/a/"),
    ],
)
def test_each_place(ws, files, names, origin):
    ws.files(".", files)
    ws.write("a.py", SUM)
    assert judged(ws) == dict.fromkeys(names, "AC")
    done = ws.judge("-v", "a.py")
    assert origin in done.stdout.split("\n")[1] and done.stderr == ""


def test_the_first_place_wins_and_the_others_are_named(ws):
    ws.files(".", pairs(RIGHT, "a1") | pairs(WRONG, "test/sample-1", "1", "a2") | {"a2.py": ""})
    said = ws.judge("submit", "a.py").stderr
    assert all(name in said for name in ("sample-1.in", " 1.in", "a2.in"))


def test_a_stored_solution_answers_its_own_problem(ws):
    ws.problem(solutions={"a.py": SUM}).problem(tests={"1": WRONG}, name="a")
    assert judged(ws, file="solutions/p/a.py") == {"1": "AC"}


def test_a_second_version_and_a_numbered_source(ws):
    ws.files(".", pairs(RIGHT, "a1", "1", "2") | {"a_brute.py": SUM, "1.py": SUM, "p-v2.py": SUM})
    assert [list(judged(ws, file=name)) for name in ("a_brute.py", "1.py")] == [["a1"], ["1", "2"]]
    assert judged(ws.problem(tests={"own": RIGHT}), file="p-v2.py") == {"own": "AC"}


def test_a_mistyped_answer_is_named(ws):
    ws.files(".", pairs(RIGHT, "a1") | {"a2.in": "1 2", "a2.ou": "4"})
    assert "a2.ou" in ws.judge("a.py").stderr


def test_several_files_each_get_their_own(ws):
    ws.files(".", pairs(RIGHT, "a1") | {"ab.py": "print(4)"})
    assert ws.judge("a.py", "ab.py").stdout.count("AC (accepted), 1/1") == 2


@pytest.mark.parametrize(
    ("files", "file", "words"),
    [
        ({}, "a.py", "add-test a.py"),
        ({}, "aa.py", "Did you mean"),
        ({"a1.out": "", "a2.in": ""}, "a.py", "answer with no input"),
        ({".cph/.a.py_00.prob": "[1]"}, "a.py", "damaged"),
        ({"a.testcases": b"\xc1"}, "a.py", "damaged"),
        (cph(interactive=True), "a.py", "judge try"),
    ],
)
def test_refusals(ws, files, file, words):
    ws.files(".", files)
    assert words in ws.refusal(file)


def test_an_input_without_an_answer_is_shown_but_proves_nothing(ws):
    ws.write("a1.in", "20 22\n")
    shown = ws.judge("a.py", code=1).stdout
    assert "unchecked" in shown and "42" in shown and "accepted" not in shown
    ws.files(".", pairs(RIGHT, "a2"))
    assert "1/1 passed, 1 unchecked" in ws.judge("a.py").stdout
    ws.judge("a.py", "--test", "a1", code=1)
    ws.write("a1.in", "twenty")
    assert judged(ws, code=1) == {"a1": "RE", "a2": "AC"}


def test_a_program_cannot_read_the_answer_beside_it(ws):
    ws.files(".", pairs(RIGHT, "a1") | {"a.py": f"print(open('{ws.root}/a1.out').read())"})
    assert judged(ws, code=1) == {"a1": "RE"}


def test_pasting_a_test(ws):
    ws.env["NO_COLOR"] = "1"
    assert "AC on a-1" in on_terminal(ws, "add-test", "a.py", typed=b"1 2\n\x043\n\x04")
    assert "42" in on_terminal(ws, "add-test", "a.py", "--name", "big", typed=b"20 22\n\x04\x04")
    assert judged(ws) == {"a-1": "AC", "a-big": "SKIP"}


@pytest.mark.parametrize("files", [cph(timeLimit=1500), pairs(RIGHT, "1"), pairs(RIGHT, "test/1")])
def test_a_new_test_hides_none_of_the_others(ws, files):
    ws.files(".", files).joinpath("../answer").write_text("4")
    before = ws.snapshot()
    ws.judge("add-test", "a.py", "--output", "../answer", stdin="2 2\n")
    assert list(judged(ws).values()) == ["AC", "AC"] and before.items() <= ws.snapshot().items()
    done = ws.judge("a.py")
    assert done.stderr == "" and ("1.5 s" in done.stdout) == any("cph" in name for name in files)


def test_stress_saves_beside_the_file(ws):
    ws.write("brute.py", "print(0)")
    ws.judge(
        "stress", "a.py", "--against", "brute.py", "--format", "a: 1..9, b: 1..9", "--save", code=1
    )
    assert judged(ws, code=1) == {"a-stress-1": "WA"}


def test_programs_and_files_on_the_command_line(ws):
    ws.files(
        ".", {"yes.py": "exit(42)", "no.py": "exit(1)", "i.py": "print(1, 2); exit(input() != '3')"}
    )
    assert judged(ws, "--interactor", "i.py") == {"empty": "AC"}
    ws.files(".", pairs(WRONG, "a1"))
    assert judged(ws, "--checker", "yes.py", "--protocol", "kattis") == {"a1": "AC"}
    done = ws.judge("a.py", "--validator", "no.py", code=1)
    assert "a1 is invalid" in done.stderr and "a.py --validator no.py --test a1" in done.stdout
    assert "invalid input" in ws.refusal("add-test", "a.py", "--validator", "no.py", stdin="1")
    ws.write("a.py", "print(len(open('x.in').read()), file=open('x.out', 'w'))")
    assert judged(ws, "--io", "x.in", "x.out") == {"a1": "AC"}
    assert "no file 'absent.py'" in ws.refusal("a.py", "--checker", "absent.py")


@pytest.mark.slow
def test_watching_sees_a_new_answer(ws):
    ws.write("a_input1.txt", "1 2")
    with terminal(ws, "a.py", "--watch") as screen:
        screen.read_until("watching")
        ws.write("a_output1.txt", "3")
        screen.read_until("accepted")
        ws.files(".", {"lib/deep.py": "print(3)", "a.py": "import lib.deep"})
        screen.shown = ""
        screen.read_until("accepted")
        screen.read_until("watching")
        ws.write("lib/deep.py", "print(4)")
        screen.read_until("wrong answer")


def test_the_users_settings_lie_beneath_the_workspaces(ws, tmp_path):
    need("gcc")
    ws.env["XDG_CONFIG_HOME"] = str(tmp_path)
    settings = "include: lib\nlanguages: {c: {flags: -DN=1 -Imore}}"
    ws.files(
        "../judge", {"judge.yaml": settings, "lib/m.h": "int m = 1;", "more/k.h": "int k = 1;"}
    )
    source = '#include <m.h>\n#include <k.h>\nint main() { __builtin_printf("%d", N + m + k); }'
    ws.files(".", pairs(RIGHT, "c1") | {"c.c": source})
    assert judged(ws, file="c.c") == {"c1": "AC"}
    ws.files(
        ".", {"judge.yaml": "include: own\nlanguages: {c: {flags: -DN=2}}", "own/k.h": "int k;"}
    )
    assert judged(ws, file="c.c") == {"c1": "AC"}


def test_files_that_are_no_tests_block_nothing(ws):
    ws.files(".", {**pairs(RIGHT, "a1"), "a-res.out": "", "a.testcases": "damaged"})
    warnings = ws.judge("a.py").stderr
    assert "a-res.out" in warnings and "a.testcases: is damaged" in warnings
    ws.files("t", {**pairs(RIGHT, "1"), "1.in2": "", "x.in2": ""})
    assert "1.in2, x.in2" in ws.judge("submit", "t", "a.py").stderr


def test_an_answer_that_the_program_may_have_written_gets_a_warning(ws):
    ws.files(".", {"input.txt": "1 2", "output.txt": "3"})
    os.utime(ws.root / "a.py", (0, 0))
    assert "output.txt, which a run by hand writes" in ws.judge("a.py").stderr


def test_a_test_added_to_a_shared_folder_stays_its_sources(ws):
    ws.files(".", {**pairs(RIGHT, "test/sample-1"), **pairs(WRONG, "test/d/1", "new"), "c.py": SUM})
    ws.judge("add-test", "c.py", "--input", "new.in", "--output", "new.out", code=None)
    assert judged(ws) == {"sample-1": "AC"}
    ws.write("more.in", "5 5")
    ws.judge("add-test", "c.py", "--input", "more.in", "--output", "new.out", code=None)
    assert judged(ws) == {"sample-1": "AC"}
    assert judged(ws, file="c.py", code=1)["sample-1"] == "AC"


def test_a_folder_that_is_only_called_problems_hides_nothing(ws):
    ws.files("problems/c", {"c.py": SUM, **pairs(RIGHT, "test/1")})
    assert judged(ws, file="problems/c/c.py") == {"1": "AC"}


@pytest.mark.parametrize("name", ["a.py", "a1.out"])
def test_a_report_never_replaces_a_source_or_a_test(ws, name):
    ws.files(".", pairs(RIGHT, "a1"))
    assert "would be overwritten" in ws.refusal("a.py", "--html", name)
