"""Every option that affects checking either changes the result, or is named in a message."""

import argparse
import json

import pytest

import judge
from judge.cli.commands import COMMANDS, command_module
from tests.support import PAIR, SUM, burn, need

REJECTS = "import sys; sys.exit('never right')"
ACCEPTS = "import sys; print('ok', file=sys.stderr)"
TALKS = "print('1 2', flush=True); input(); import sys; print('ok', file=sys.stderr)"
SPEC = "input: 'a: 1..9, b: 1..9'\n"
OVERFLOW = """
#include <cstdio>
int main() { int a, b; scanf("%d %d", &a, &b); volatile int x = 2147483647; x = x + a;
             printf("%d\\n", a + b); }
"""
WORDS = PAIR + "print('sum', a + b, 0.5)"

# For each option: its value, a solution, and whether the option makes that fail or pass.
CASES = {
    "--time-limit": (["0.05"], burn(0.15) + WORDS, "fails"),
    "--memory-limit": (["24"], "x = b'a' * (60 << 20)\n" + WORDS, "fails"),
    "--compare": (["exact"], PAIR + "print('sum ', a + b, 0.5)", "fails"),
    "--ignore-case": ([], PAIR + "print('SUM', a + b, 0.5)", "passes"),
    "--tolerance": (["1e-3"], PAIR + "print('sum', a + b, 0.5001)", "passes"),
    "--checker": (["rejects.py"], WORDS, "fails"),
    "--interactor": (["rejects.py"], WORDS, "fails"),
    "--io": (["in.txt", "out.txt"], WORDS, "fails"),
    "--language": (["c"], WORDS, "fails"),
    "--sanitize": ([], OVERFLOW, "fails"),
    "--debug": ([], OVERFLOW, "fails"),
}
# These are tested on their own below, or choose tests and leave the checking of each as it is.
OTHER_OPTIONS = {"--validator", "--format", "--protocol", "--test", "--all", "--fail-fast"}
NOT_ABOUT_CHECKING = {"--json", "--junit", "--html", "--jobs", "--watch", "--verbose", "--cold"}
NOT_ABOUT_CHECKING |= {"--no-sandbox", "--encoding"}


def options_of(command):
    parser = argparse.ArgumentParser(add_help=False)
    command_module(command).add_arguments(parser)
    return {name for action in parser._actions for name in action.option_strings if name[1] == "-"}


def run_passes(ws, file, words):
    ws.write(f"solutions/p/{file}", (ws.root / file).read_text())
    return ws.verdicts("p", *words)[file] == "AC"


def submit_passes(ws, file, words):
    return ws.judge("submit", "p", file, *words, code=None).returncode == 0


def stress_passes(ws, file, words):
    done = ws.judge("stress", "p", file, "--seconds", "0.3", "--seed", "1", *words, code=None)
    return done.returncode == 0


def add_test_passes(ws, file, words):
    ws.write("new.in", "2 2\n")
    ws.write("new.out", "sum 4 0.5\n")
    source = ws.write(f"solutions/p/{file}", (ws.root / file).read_text())
    target = source if "--language" in words else "p"
    added = ws.json("add-test", target, "--input", "new.in", "--output", "new.out", *words)
    return file not in added["breaks"]


def audit_passes(ws, file, words):
    ws.write(f"solutions/p/{file}", (ws.root / file).read_text())
    findings = ws.json("audit", "p", *words)["problems"][0]["findings"]
    return not any(each["kind"] == "solution" and file in each["message"] for each in findings)


def grade_passes(ws, file, words):
    ws.write("class/ann/p.py", (ws.root / file).read_text())
    return ws.json("grade", "class", "--out", "marks", *words)["results"][0]["verdict"] == "AC"


def batch_passes(ws, file, words):
    ws.write("p.jsonl", json.dumps({"id": "p", "tests": [{"input": "1 2", "output": "sum 3 0.5"}]}))
    ws.write("s.jsonl", json.dumps({"task_id": "p", "code": (ws.root / file).read_text()}))
    return ws.json("batch", "p.jsonl", "s.jsonl", "--out", "out", *words)["pass@1"] == 1


PASSES = {
    "run": run_passes,
    "submit": submit_passes,
    "stress": stress_passes,
    "add-test": add_test_passes,
    "audit": audit_passes,
    "grade": grade_passes,
    "batch": batch_passes,
}
PAIRS = [
    pytest.param(command, option, marks=[pytest.mark.slow] if command != "submit" else [])
    for command in PASSES
    for option in sorted(options_of(command) & CASES.keys())
    if (command, option) != ("run", "--language")  # there it only swaps an interpreter
]


def test_every_shared_option_and_every_judging_command_is_covered_here():
    assert (
        options_of("submit") - {"--keep", "--server", "--problem"}
        == CASES.keys() | OTHER_OPTIONS | NOT_ABOUT_CHECKING
    )
    judging = {name for name in COMMANDS if "--tolerance" in options_of(name)}
    assert judging == PASSES.keys()


@pytest.mark.parametrize(("command", "option"), PAIRS)
def test_an_option_changes_the_verdict_in_every_command_that_takes_it(ws, command, option):
    value, source, effect = CASES[option]
    file = "mine.cpp" if source is OVERFLOW else "mine.py"
    if source is OVERFLOW or option == "--language":
        need("g++")
    ws.problem(SPEC, {"1": ("1 2\n", "sum 3 0.5\n")}, {"reference.py": WORDS})
    ws.write("rejects.py", REJECTS)
    ws.write(file, source.replace('"%d\\n"', '"sum %d 0.5\\n"'))
    assert PASSES[command](ws, file, []) == (effect == "fails")
    assert PASSES[command](ws, file, [option, *value]) == (effect == "passes")


def words_for(command):
    return {
        "run": ["p"],
        "submit": ["p", "mine.py"],
        "stress": ["p", "mine.py", "--seconds", "0.1"],
        "add-test": ["p", "--input", "testcases/p/1.in"],
        "grade": ["class", "--out", "marks"],
    }[command]


@pytest.mark.parametrize("command", ["run", "submit", "stress", "add-test", "grade"])
@pytest.mark.parametrize(
    ("spec", "words", "warning"),
    [
        ("checker: ok.py", ["--compare", "tokens"], "--compare does nothing beside a checker"),
        ("checker: ok.py", ["--ignore-case"], "--ignore-case does nothing beside a checker"),
        ("interactor: talks.py", ["--tolerance", "1e-6"], "--tolerance does nothing beside an"),
        ("language_limits: {python: {time: 3s}}", ["--time-limit", "1"], "nothing for python"),
        ("", ["--tolerance", "1e6"], "the tolerance 1e+06 accepts"),
        ("", ["--time-limit", "2000"], "write 2000ms"),
    ],
)
def test_an_option_that_cannot_work_is_named(ws, command, spec, words, warning):
    beside = {"ok.py": ACCEPTS, "talks.py": TALKS}
    ws.problem(SPEC + spec, None, {"reference.py": SUM}, beside)
    ws.write("mine.py", SUM)
    ws.write("class/ann/p.py", SUM)
    assert warning in ws.judge(command, *words_for(command), *words, code=None).stderr


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        (["--all", "--fail-fast"], "--all does nothing"),
        (["--sanitize"], "--sanitize does nothing for Python"),
        (["--test", "1", "--test", "typo"], "no test of p fits typo"),
        (["--validator", "rejects.py"], "the test 1 is invalid"),
        (["--format", "a: 5..9, b: 5..9"], "the test 1 is invalid"),
        (["--validator", "ok.py", "--protocol", "cms"], "--protocol cms is only for a checker"),
    ],
)
def test_submit_names_what_an_option_did_not_do(ws, words, warning):
    ws.problem().files(".", {"mine.py": SUM, "rejects.py": REJECTS, "ok.py": ACCEPTS})
    assert warning in ws.judge("submit", "p", "mine.py", *words).stderr


@pytest.mark.parametrize(
    ("spec", "warning"),
    [
        ({"tolerance": "1e6"}, "the tolerance 1e\\+06"),
        ({"tolerance": {"relative": 6}}, "the tolerance 6"),
        ({"memory_limit": 262144}, "write 262144KiB"),
        ({"io": {"streams_too": True}}, "streams_too does nothing"),
        ({"overrides": [{"tests": "1", "args": ["x"]}]}, "there is no checker"),
        ({"overrides": [{"tests": "*"}, {"tests": "1"}]}, "an earlier one fits"),
        ({"interactor": judge.Source(TALKS, "python"), "ignore_case": True}, "an interactor"),
        ({"input": "n: 1..9"}, "input, validator and generator do nothing"),
    ],
)
def test_a_spec_key_that_cannot_work_is_named(spec, warning):
    with pytest.warns(RuntimeWarning, match=warning):
        judge.make_problem([("1 2", "3")], **spec)


def test_a_sound_spec_gets_no_warning(ws):
    ws.problem("tolerance: 1e-2\ntime_limit: 20\nmemory_limit: 8GiB", None, {"a.py": SUM})
    assert ws.judge("run", "--tolerance", "1e-9").stderr == ""


def test_run_warns_of_a_language_that_fits_no_solution(ws):
    ws.problem(solutions={"a.py": SUM})
    assert "--language cpp does nothing" in ws.judge("run", "--language", "cpp").stderr
    assert ws.judge("run", "--language", "python").stderr == ""
