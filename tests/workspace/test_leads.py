"""Tests that lie nearby are used, or else named."""

import json

import msgpack
import pytest

from tests.support import SUM


@pytest.mark.parametrize(
    ("files", "named"),
    [
        (["samples.zip"], "unpack it: samples.zip"),
        (["tests/all.tar.gz"], "tests/all.tar.gz"),
        (["1/input.txt", "1/output.txt"], "judge submit . a.py"),
        (["in/1.txt", "out/1.txt"], "judge submit . a.py"),
        (["examples/1.in", "examples/1.out"], "judge submit examples a.py"),
        (["../tests/1.in", "../tests/1.out"], "judge submit ../tests a.py"),
        (["a.py:tests"], "a.py:tests"),
        ([".cph/.old.py_00.prob"], ".old.py_00.prob"),
        (["tests/first.txt", "tests/second.txt"], "tests/first.txt"),
        (["numbers.dat"], "numbers.dat"),
    ],
)
def test_what_may_be_the_tests_is_named(ws, files, named):
    ws.files(".", {"a.py": SUM, **dict.fromkeys(files, "1 2")})
    assert named in ws.refusal("a.py")


def test_tests_in_the_wrong_folder_of_a_workspace(ws):
    ws.problem(tests={}, solutions={"a.py": SUM}, beside={"data/1.in": "", "data/1.out": ""})
    ws.files("tests/p", {"1.in": "", "1.out": ""})
    message = ws.refusal("run")
    assert "problems/p/data/" in message
    assert "tests/p/" in message


def test_an_archive_given_as_the_tests(ws):
    ws.files(".", {"a.py": SUM, "samples.zip": "PK"})
    assert "Unpack it" in ws.refusal("submit", "samples.zip", "a.py")


@pytest.mark.parametrize("version", ["a_brute.py", "a.py"])
def test_another_version_gets_the_editors_tests_and_limits(ws, version):
    store = {"timeLimit": 7000, "tests": [{"input": "1 2", "output": "3"}]}
    ws.files(".", {"a.cpp": "", version: SUM, ".cph/.a.cpp_00.prob": json.dumps(store)})
    printed = ws.judge(version).stdout
    assert "1/1 passed" in printed
    assert "7 s" in printed


def test_another_version_gets_the_folder_of_tests(ws):
    ws.files(".", {"A.cpp": "", "A_slow.py": SUM, "A/1.in": "1 2", "A/1.out": "3"})
    assert "1/1 passed" in ws.judge("A_slow.py").stdout


def test_competitest_leaves_out_what_is_empty(ws):
    store = msgpack.packb({0: {"output": "0"}, 1: []})
    ws.files(".", {"a.py": "print(len(open(0).read()))", "a.testcases": store})
    tests = ws.json("submit", "a.py", code=0)["results"][0]["tests"]
    assert [test["verdict"] for test in tests] == ["AC", "SKIP"]
