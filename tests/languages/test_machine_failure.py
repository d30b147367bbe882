"""A build that the machine spoils is JE, and is not remembered."""

import json

import pytest

from tests.support import SUM_CPP, need


def with_compiler(ws, script, more=""):
    """A language whose compiler is this shell script, and whose programs print 3."""
    command = json.dumps(["sh", "-c", script, "sh", "{flags}"])
    entry = f"{{extensions: [.odd], compile: {command}, run: echo 3, {more}}}"
    return ws.problem().write("judge.yaml", f"languages: {{odd: {entry}}}")


@pytest.mark.parametrize(
    "script",
    [
        "kill -9 $$",
        "exit 137",
        "echo 'g++: fatal error: Killed signal terminated program cc1plus' >&2; exit 1",
        "echo 'collect2: fatal error: ld terminated with signal 9 [Killed]' >&2; exit 1",
        "echo 'virtual memory exhausted: Cannot allocate memory' >&2; exit 1",
        "echo 'There is insufficient memory for the Java Runtime Environment'; exit 1",
        "echo 'ld: final link failed: Disk quota exceeded' >&2; exit 1",
        "echo 'a.cpp:9:1: fatal error: error writing to x.s: No space left on device' >&2; exit 1",
        "echo 'as: No space left on device' >&2; exit 1",
    ],
)
def test_a_spoilt_build_is_a_judge_error(ws, script):
    with_compiler(ws, script)
    assert ws.submit("", name="a.odd")["verdict"] == "JE"


def test_a_killed_compiler_is_no_reason_for_an_older_standard(ws):
    with_compiler(ws, '[ "$1" != -std=new ] || kill -9 $$', "standards: -std=new")
    assert [ws.submit("", name="a.odd")["verdict"] for _ in range(2)] == ["JE", "JE"]


def test_a_failure_under_the_older_standard_counts_too(ws):
    with_compiler(ws, '[ "$1" = -std=new ] && exit 1; kill -9 $$', "standards: -std=new")
    assert ws.submit("", name="a.odd")["verdict"] == "JE"


@pytest.mark.parametrize(
    "line", ["#error No space left on device", 'static_assert(false, "disk " "full");']
)
def test_the_words_of_a_source_do_not_blame_the_machine(ws, line):
    need("g++")
    source = f"{line}\n{SUM_CPP}"
    assert ws.problem().submit(source, name="a.cpp")["verdict"] == "CE"


def test_a_toolchain_that_is_killed_is_not_taken_for_missing(ws):
    with_compiler(ws, "true", "locate: [-c, kill -9 $$]")
    ws.write("solutions/p/a.odd")
    assert ws.verdicts(code=3) == {"a.odd": "JE"}
